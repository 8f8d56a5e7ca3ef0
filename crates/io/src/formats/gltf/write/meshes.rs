//! Meshes, with the values that glTF forbids mended.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use bytemuck::Pod;
use rastrum_math::{Vec3, Vec4};
use rastrum_mesh::{Indices, Mesh, Topology};
use rastrum_scene::animation::{Deformer, Influence, MorphTarget};
use rastrum_scene::{MeshId, Part, Scene};

use super::materials::uv_sets;
use super::output::{Output, Usage, mend};
use crate::formats::gltf::accessor::Component;
use crate::formats::gltf::indices::Mode;
use crate::formats::gltf::primitive::Further;
use crate::formats::gltf::schema::{self, Mapping, Primitive, Whole, push};
use crate::geometry::color;
use crate::saver::Saver;

/// How a node deforms its mesh. All primitives of a glTF mesh must agree in it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Deformation {
    pub target_count: usize,
    /// The size of the skin, or 0 without one.
    pub joint_count: usize,
}

type Choices = BTreeMap<(usize, usize), Vec<Whole>>;

/// All that decides a glTF mesh, with the one of the original file that it stands for.
type Content<'a> = (&'a [Part], Choices, Deformation, Option<Whole>);

/// Writes each mesh once, however many objects use it.
pub(super) struct Meshes<'a> {
    scene: &'a Scene,
    deformers: HashMap<MeshId, &'a Deformer>,
    primitives: HashMap<(MeshId, Deformation), Option<Primitive>>,
    /// For each object that variants change: each part, a material that it may get, and the variants that give that.
    variants: HashMap<usize, Choices>,
    written: HashMap<Content<'a>, Option<Whole>>,
}

impl<'a> Meshes<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let deformers = scene.rig.deformers.iter().map(|deformer| (deformer.mesh, deformer)).collect();
        let mut variants: HashMap<_, Choices> = HashMap::new();
        for (index, variant) in scene.variants.iter().enumerate() {
            for change in variant.changes.iter().filter(|change| change.material.0 < scene.materials.len()) {
                variants
                    .entry(change.object)
                    .or_default()
                    .entry((change.part, change.material.0))
                    .or_default()
                    .push(Whole(index));
            }
        }
        Self { scene, deformers, variants, primitives: HashMap::new(), written: HashMap::new() }
    }

    /// The glTF mesh of the object at `object`, or `None` if it draws nothing.
    pub fn index(
        &mut self,
        object: usize,
        deformation: Deformation,
        out: &mut Output<'a>,
        saver: &mut Saver,
    ) -> Option<Whole> {
        let (parts, choices) =
            (&self.scene.objects[object].parts, self.variants.remove(&object).unwrap_or_default());
        let origin = out.original.and_then(|original| original.meshes.get(object)).copied();
        *self.written.entry((parts, choices.clone(), deformation, origin)).or_insert_with(|| {
            let mut primitives = Vec::new();
            for (nth, part) in
                parts.iter().enumerate().filter(|(_, part)| part.mesh.0 < self.scene.meshes().len())
            {
                let mesh = self.scene.mesh(part.mesh);
                let deformer = self.deformers.get(&part.mesh).copied();
                let shared = self.primitives.entry((part.mesh, deformation));
                let Some(shared) = shared.or_insert_with(|| {
                    Some(with_further(primitive(mesh, deformer, deformation, out, saver)?, part.mesh, out))
                }) else {
                    continue;
                };
                let material = self.scene.materials.get(part.material.0);
                let choices = choices.range((nth, 0)..(nth + 1, 0));
                let materials = choices
                    .clone()
                    .map(|(&(_, material), _)| &self.scene.materials[material])
                    .chain(material);
                let sets = materials.map(uv_sets).fold(
                    2 * usize::from(
                        ["TEXCOORD_1", "TEXCOORD_2"].iter().any(|&set| shared.attributes.contains_key(set)),
                    ),
                    usize::max,
                );
                for &name in &["TEXCOORD_0", "TEXCOORD_1"][..sets] {
                    shared
                        .attributes
                        .entry(name.into())
                        .or_insert_with(|| out.zeros(mesh.positions.len(), Component::F32, 2));
                }
                let mut primitive = Primitive { material: material.map(|_| Whole(part.material.0)), ..shared.clone() };
                // Viewers make tangents only for a normal map.
                let needy = material.filter(|material| material.needs_tangents() && material.normal_map.is_none());
                if let Some(material) = needy.filter(|_| !shared.attributes.contains_key("TANGENT")) {
                    match made_tangents(mesh, material.clearcoat_normal_map.or(material.anisotropy_map)) {
                        Some(tangents) => _ = primitive.attributes.insert("TANGENT".into(), out.accessor(tangents.into(), Component::F32, Usage::Vertices)),
                        None => saver.warn("a material needs tangents, but its mesh lacks the normals or coordinates to make them of"),
                    }
                }
                let mappings = choices.map(|(&(_, material), variants)| Mapping {
                    material: Whole(material),
                    variants: variants.clone(),
                });
                primitive.extensions.variants.mappings = mappings.collect();
                primitives.push(primitive);
            }
            let mesh = (!primitives.is_empty())
                .then(|| push(&mut out.json.meshes, schema::Mesh { primitives, ..Default::default() }));
            out.descent.extend(origin.zip(mesh).map(|(origin, mesh)| ("meshes", origin.0, mesh.0)));
            mesh
        })
    }
}

/// `primitive`, with the attributes that the original file had beside those of `mesh`. Sets are numbered without gaps.
fn with_further(mut primitive: Primitive, mesh: MeshId, out: &mut Output) -> Primitive {
    let mut further: Vec<_> =
        out.original.and_then(|original| original.further.get(&mesh)).into_iter().flatten().collect();
    further.sort_by_key(|further| further.name.len());
    for Further { name, width, numbers } in further {
        let name = match name.split_once('_') {
            Some((kind @ ("TEXCOORD" | "COLOR"), _)) => {
                let mut names = (2 * usize::from(kind == "TEXCOORD")..).map(|set| format!("{kind}_{set}"));
                names.find(|name| !primitive.attributes.contains_key(name)).unwrap_or_default()
            }
            _ => name.clone(),
        };
        primitive.attributes.insert(name, out.floats(numbers, *width, Usage::Vertices));
    }
    primitive
}

/// A unit tangent for each vertex, along the coordinates at which `map` is read. One that would need several gets the first.
fn made_tangents(mesh: &Mesh, map: Option<rastrum_scene::Map>) -> Option<Vec<Vec4>> {
    let mut copy = Some(mesh.clone()).filter(|mesh| !mesh.normals.is_empty() && mesh.validate().is_ok())?;
    if let Some(map) = map {
        let set = if map.second_uvs && !mesh.second_uvs.is_empty() { &mesh.second_uvs } else { &mesh.uvs };
        copy.uvs = set.iter().map(|&uv| map.transform.transform_point2(uv)).collect();
    }
    copy.compute_tangents().ok()?;
    let unit = |tangent: &Vec4| tangent.truncate().normalize_or(Vec3::X).extend(1.0_f32.copysign(tangent.w));
    Some(copy.tangents.get(..mesh.positions.len())?.iter().map(unit).collect())
}

/// A primitive in the making.
struct Attributes<'a, 'b> {
    json: schema::Attributes,
    count: usize,
    out: &'b mut Output<'a>,
}

impl<'a> Attributes<'a, '_> {
    /// Adds a list that has a value for each vertex.
    fn add<T: Pod>(&mut self, name: &str, values: Cow<'a, [T]>, component: Component) {
        if values.len() == self.count {
            self.json.insert(name.into(), self.out.accessor(values, component, Usage::Vertices));
        }
    }

    /// Adds a list of vectors, with zeros for those that are not finite.
    fn add_finite<T: Pod>(&mut self, name: &str, vectors: &'a [T]) {
        let is_finite = |vector: T| bytemuck::cast_slice(&[vector]).iter().copied().all(f32::is_finite);
        self.add(name, mend(vectors, |vector| (!is_finite(vector)).then(T::zeroed)), Component::F32);
    }
}

/// A shape's list, or else the mesh's, which is then the same in every pose.
fn at_rest<'a, T>(of_shape: Option<&'a Vec<T>>, of_mesh: &'a [T]) -> &'a [T] {
    of_shape.filter(|list| !list.is_empty()).map_or(of_mesh, Vec::as_slice)
}

fn primitive<'a>(
    mesh: &'a Mesh,
    deformer: Option<&'a Deformer>,
    deformation: Deformation,
    out: &mut Output<'a>,
    saver: &mut Saver,
) -> Option<Primitive> {
    let count = mesh.positions.len();
    let shape = deformer.map(|deformer| &*deformer.shape).filter(|shape| shape.positions.len() == count);
    let (positions, normals, tangents) = match shape {
        Some(shape) => (&shape.positions, &shape.normals, &shape.tangents),
        None => (&mesh.positions, &mesh.normals, &mesh.tangents),
    };
    let mode = match mesh.topology {
        Topology::Points => Mode::Points,
        Topology::Lines => Mode::Lines,
        Topology::Triangles => Mode::Triangles,
    };
    let indices = indices(mesh, positions, out, saver)?;
    let mut attributes =
        Attributes { json: [("POSITION".into(), out.positions(positions, count))].into(), count, out };
    let unit = |normal: Vec3| (!normal.is_normalized()).then(|| normal.normalize_or(Vec3::Y));
    attributes.add("NORMAL", mend(normals, unit), Component::F32);
    if normals.len() == count {
        let signed =
            |old: Vec4| unit(old.truncate()).unwrap_or(old.truncate()).extend(1.0_f32.copysign(old.w));
        attributes.add(
            "TANGENT",
            mend(tangents, |old| Some(signed(old)).filter(|&new| new != old)),
            Component::F32,
        );
    }
    attributes.add_finite("TEXCOORD_0", at_rest(shape.map(|shape| &shape.uvs), &mesh.uvs));
    attributes.add_finite("TEXCOORD_1", at_rest(shape.map(|shape| &shape.second_uvs), &mesh.second_uvs));
    let colors = at_rest(shape.map(|shape| &shape.colors), &mesh.colors);
    attributes.add(
        "COLOR_0",
        mend(colors, |old| Some(old.map(color::unit)).filter(|&new| new != old)),
        Component::F32,
    );
    if deformation.joint_count > 0 {
        add_influences(
            shape.map_or(&[], |shape| &shape.influences),
            deformation.joint_count,
            &mut attributes,
        );
    }
    let targets = (0..deformation.target_count).map(|nth| shape.and_then(|shape| shape.targets.get(nth)));
    Some(Primitive {
        targets: targets.map(|target| morph_target(target, &mut attributes)).collect(),
        attributes: attributes.json,
        indices,
        mode: Some(Whole(mode as usize)),
        ..Primitive::default()
    })
}

/// The accessor of the indices, if the mesh needs one. `None` if it draws nothing.
fn indices<'a>(
    mesh: &'a Mesh,
    positions: &[Vec3],
    out: &mut Output<'a>,
    saver: &mut Saver,
) -> Option<Option<Whole>> {
    let corners = mesh.topology.corners();
    let is_drawn = |nth: usize| positions.get(mesh.index(nth) as usize).is_some_and(|at| at.is_finite());
    let is_sound = mesh.index_count().is_multiple_of(corners) && (0..mesh.index_count()).all(is_drawn);
    match &mesh.indices {
        _ if mesh.primitive_count() == 0 => None,
        Indices::None if is_sound => Some(None),
        // The greatest index of a type would restart a strip, so glTF forbids it.
        Indices::U16(list) if is_sound && !list.contains(&u16::MAX) => {
            Some(Some(out.accessor(list.into(), Component::U16, Usage::Indices)))
        }
        Indices::U32(list) if is_sound => {
            Some(Some(out.accessor(list.into(), Component::U32, Usage::Indices)))
        }
        _ => {
            let all =
                (0..mesh.primitive_count()).map(|primitive| primitive * corners..(primitive + 1) * corners);
            let list: Vec<_> =
                all.filter(|run| run.clone().all(is_drawn)).flatten().map(|nth| mesh.index(nth)).collect();
            if !is_sound {
                saver.warn("primitives with a corner that is missing or not finite are left out");
            }
            (!list.is_empty()).then(|| Some(out.accessor(list.into(), Component::U32, Usage::Indices)))
        }
    }
}

fn morph_target<'a>(target: Option<&'a MorphTarget>, base: &mut Attributes<'a, '_>) -> schema::Attributes {
    fn if_in<'a, T>(base: &schema::Attributes, name: &str, offsets: &'a [T]) -> &'a [T] {
        if base.contains_key(name) { offsets } else { &[] }
    }
    let positions = base.out.positions(target.map_or(&[], |target| &target.positions), base.count);
    let mut offsets =
        Attributes { json: [("POSITION".into(), positions)].into(), count: base.count, out: base.out };
    if let Some(target) = target {
        for (name, list) in [("NORMAL", &target.normals), ("TANGENT", &target.tangents)] {
            offsets.add_finite(name, if_in(&base.json, name, list));
        }
        for (name, list) in [("TEXCOORD_0", &target.uvs), ("TEXCOORD_1", &target.second_uvs)] {
            offsets.add_finite(name, if_in(&base.json, name, list));
        }
        offsets.add_finite("COLOR_0", if_in(&base.json, "COLOR_0", &target.colors));
    }
    offsets.json
}

/// glTF wants a vertex's weights to add up to 1, and joint 0 in each place that has none.
fn add_influences(sets: &[Vec<Influence>], joint_count: usize, attributes: &mut Attributes) {
    let pulls = |set: usize, vertex: usize| {
        let Influence { joints, weights } =
            sets.get(set).and_then(|set| set.get(vertex)).copied().unwrap_or_default();
        let counts = |nth: usize| {
            usize::from(joints[nth]) < joint_count && weights[nth] > 0.0 && weights[nth].is_finite()
        };
        let pulls = [0, 1, 2, 3].map(|nth| if counts(nth) { (joints[nth], weights[nth]) } else { (0, 0.0) });
        (pulls.map(|(joint, _)| joint), Vec4::from(pulls.map(|(_, weight)| weight)))
    };
    let total = |vertex| (0..sets.len()).map(|set| pulls(set, vertex).1.element_sum()).sum();
    let totals: Vec<f32> = (0..attributes.count).map(total).collect();
    for set in 0..sets.len().max(1) {
        let scaled = totals.iter().enumerate().map(|(vertex, &total)| {
            let (joints, weights) = pulls(set, vertex);
            let unbound = if set == 0 { Vec4::X } else { Vec4::ZERO };
            (joints, if total > 0.0 { weights / total } else { unbound })
        });
        let (joints, weights): (Vec<_>, Vec<_>) = scaled.unzip();
        attributes.add(&format!("JOINTS_{set}"), joints.into(), Component::U16);
        attributes.add(&format!("WEIGHTS_{set}"), weights.into(), Component::F32);
    }
}

//! A glTF primitive: first checked and priced as a [`Plan`], then decoded into a mesh.

use std::sync::Arc;

use rastrum_math::{Vec2, Vec3, Vec4};
use rastrum_mesh::{Indices, Mesh};
use rastrum_scene::animation::{Influence, MorphTarget, Shape};

use super::accessor::Accessor;
use super::buffers::Source;
use super::draco::Unpacked;
use super::indices::{self, Mode};
use super::schema::{Kind, Primitive};
use super::vertices::{Attribute, Vertices, make_unit};
use super::{Result, invalid};

/// With fewer vertices than this, a mesh is decoded on one thread.
const PARALLEL_VERTICES: usize = 1 << 16;

pub(super) struct Plan<'a> {
    mode: Mode,
    indices: Option<Accessor<'a>>,
    draco: Option<&'a [u8]>,
    positions: Attribute<'a>,
    normals: Option<Attribute<'a>>,
    tangents: Option<Attribute<'a>>,
    uvs: [Option<Attribute<'a>>; 2],
    colors: Option<Attribute<'a>>,
    further: Vec<(String, Attribute<'a>)>,
    /// Joints and their weights.
    influences: Vec<[Attribute<'a>; 2]>,
    /// The offsets to positions, normals, tangents, both sets of coordinates and colours.
    targets: Vec<[Option<Attribute<'a>>; 6]>,
    /// Whether only the vertices that the indices name are read.
    picks_vertices: bool,
    /// The bytes that decoding takes, at most.
    pub cost: u64,
}

pub(super) struct Decoded {
    pub mesh: Mesh,
    /// Only a primitive that is deformed has one.
    pub shape: Option<Arc<Shape>>,
    pub further: Vec<Further>,
}

/// An attribute that a mesh has no list for.
#[derive(Clone)]
pub(super) struct Further {
    pub name: String,
    /// So many for each vertex.
    pub width: usize,
    pub numbers: Vec<f32>,
}

/// Whether a mesh with these `uv_sets` has no list for the attribute `name`.
pub(super) fn is_further(name: &str, uv_sets: [usize; 2]) -> bool {
    match name.split_once('_').map(|(kind, set)| (kind, set.parse::<usize>())) {
        Some(("TEXCOORD", Ok(set))) => !uv_sets.contains(&set),
        Some(("COLOR", Ok(set))) => set > 0,
        _ => name.starts_with('_'),
    }
}

impl<'a> Plan<'a> {
    /// `uv_sets` become the mesh's two sets of coordinates. `is_shared` says that other primitives use
    /// the same positions, so that a copy of them all for each would swell. `is_whole` asks for the [`Further`] attributes.
    pub fn new(
        source: &'a Source,
        json: &Primitive,
        uv_sets: [usize; 2],
        is_shared: bool,
        is_whole: bool,
    ) -> Result<Self> {
        let draco = json.extensions.draco.as_ref();
        let attribute = |name: &str, kinds: &[Kind]| -> Result<_> {
            let packed = draco.and_then(|draco| draco.attributes.get(name).copied());
            let accessor =
                json.attributes.get(name).map(|&index| source.accessor(index, kinds)).transpose()?;
            Ok(accessor.map(|accessor| Attribute { accessor, packed }))
        };
        let Some(positions) = attribute("POSITION", &[Kind::Vec3])? else { invalid!("it has no positions") };
        let mut influences = Vec::new();
        while let [Some(joints), Some(weights)] = {
            let set = |name| attribute(&format!("{name}_{}", influences.len()), &[Kind::Vec4]);
            [set("JOINTS")?, set("WEIGHTS")?]
        } {
            influences.push([joints, weights]);
        }
        let mut further = Vec::new();
        for name in json.attributes.keys().filter(|name| is_whole && is_further(name, uv_sets)) {
            let found = attribute(name, &[Kind::Scalar, Kind::Vec2, Kind::Vec3, Kind::Vec4])?;
            further.extend(found.map(|found| (name.clone(), found)));
        }
        let [first_uvs, second_uvs] = uv_sets.map(|set| format!("TEXCOORD_{set}"));
        let targets = json.targets.iter().map(|target| {
            let offsets = |name: &str, kinds: &[Kind]| -> Result<_> {
                let accessor = target.get(name).map(|&index| source.accessor(index, kinds)).transpose()?;
                Ok(accessor.map(|accessor| Attribute { accessor, packed: None }))
            };
            let [positions, normals, tangents, colors] = ["POSITION", "NORMAL", "TANGENT", "COLOR_0"]
                .map(|name| offsets(name, &[Kind::Vec3, Kind::Vec4]));
            let [uvs, second_uvs] = [&first_uvs, &second_uvs].map(|name| offsets(name, &[Kind::Vec2]));
            Ok([positions?, normals?, tangents?, uvs?, second_uvs?, colors?])
        });
        let indices = json.indices.map(|index| source.accessor(index, &[Kind::Scalar])).transpose()?;
        if draco.is_none() {
            positions.accessor.backed()?;
            indices.map(Accessor::backed).transpose()?;
        }
        // A whole mesh has about six indices a vertex.
        let uses_few =
            indices.is_some_and(|indices| indices.layout.count / 3 < positions.accessor.layout.count);
        let mut plan = Self {
            mode: Mode::new(json.mode)?,
            indices,
            draco: draco.map(|draco| source.view(draco.buffer_view).map(|view| &*view.bytes)).transpose()?,
            positions,
            normals: attribute("NORMAL", &[Kind::Vec3])?,
            tangents: attribute("TANGENT", &[Kind::Vec4])?,
            uvs: [attribute(&first_uvs, &[Kind::Vec2])?, attribute(&second_uvs, &[Kind::Vec2])?],
            colors: attribute("COLOR_0", &[Kind::Vec4, Kind::Vec3])?,
            further,
            influences,
            targets: targets.collect::<Result<_>>()?,
            picks_vertices: is_shared && uses_few && draco.is_none(),
            cost: 0,
        };
        if let Some(colors) = &mut plan.colors {
            // Integer colours can mean nothing else, and some exporters leave it unsaid.
            colors.accessor.normalized = true;
        }
        plan.cost = plan.price()?;
        Ok(plan)
    }

    /// The vertices and indices that the accessors promise.
    fn stated_counts(&self) -> (usize, usize) {
        let vertices = self.positions.accessor.layout.count;
        let indices = self.indices.map_or(vertices, |indices| indices.layout.count);
        (if self.picks_vertices { vertices.min(indices) } else { vertices }, indices)
    }

    /// The most vertices and indices that are read.
    fn counts(&self) -> (usize, usize) {
        let (vertices, indices) = self.stated_counts();
        if self.draco.is_none() {
            return (vertices, indices);
        }
        // Some exporters state the counts from before Draco split the vertices at seams.
        let generous = |count: usize| count.saturating_mul(2).saturating_add(64);
        (generous(vertices), generous(indices.saturating_mul(if self.indices.is_some() { 1 } else { 3 })))
    }

    fn price(&self) -> Result<u64> {
        let (vertices, indices) = self.counts();
        let mut cost =
            (size_of::<Self>() + size_of_val(&*self.targets)) as u64 + self.mode.listed(indices) as u64 * 4;
        cost +=
            self.indices.map_or(0, |accessor| accessor.cost(0)) + self.draco.map_or(0, <[u8]>::len) as u64;
        let plain =
            [Some(self.positions), self.normals, self.tangents, self.uvs[0], self.uvs[1], self.colors];
        let optional = plain.iter().chain(self.targets.as_flattened()).flatten();
        for Attribute { accessor, packed } in optional
            .chain(self.influences.as_flattened())
            .chain(self.further.iter().map(|(_, further)| further))
        {
            let (count, needed) = (accessor.layout.count, self.positions.accessor.layout.count);
            if count != needed && packed.is_none() {
                invalid!("it has {needed} positions, but {count} of another attribute");
            }
            cost = cost.saturating_add(accessor.cost(vertices));
        }
        Ok(cost)
    }

    /// The primitives that are drawn, or the vertices if those are more.
    pub fn drawn(&self) -> u64 {
        let (vertices, indices) = self.stated_counts();
        vertices.max(self.mode.listed(indices) / self.mode.topology().corners()) as u64
    }

    pub fn has_joints(&self) -> bool {
        !self.influences.is_empty()
    }

    pub fn target_count(&self) -> usize {
        self.targets.len()
    }

    pub fn decode(&self, is_deformed: bool) -> Result<Decoded> {
        let (vertices, given) = self.vertices()?;
        let list = || self.list(given, vertices.count);
        let (indices, mesh) = if vertices.count < PARALLEL_VERTICES {
            (list(), self.vertex_lists(&vertices))
        } else {
            rayon::join(list, || self.vertex_lists(&vertices))
        };
        let mesh = Mesh { topology: self.mode.topology(), indices: indices?, ..mesh? };
        let shape = is_deformed.then(|| self.shape(&vertices, &mesh)).transpose()?;
        let further = self.further.iter().map(|(name, attribute)| {
            let (width, attribute) = (attribute.accessor.layout.width, Some(*attribute));
            let numbers = match width {
                1 => vertices.read(attribute, |[number]| number)?,
                2 => bytemuck::cast_vec(vertices.read(attribute, Vec2::from_array)?),
                3 => bytemuck::cast_vec(vertices.read(attribute, Vec3::from_array)?),
                _ => bytemuck::cast_slice(&vertices.read(attribute, Vec4::from_array)?).to_vec(),
            };
            Ok(Further { name: name.clone(), width, numbers })
        });
        Ok(Decoded { mesh, shape: shape.map(Arc::new), further: further.collect::<Result<_>>()? })
    }

    /// Where the vertices come from, and the indices if finding that out has given them.
    fn vertices(&self) -> Result<(Vertices, Option<Vec<u32>>)> {
        let count = self.positions.accessor.layout.count;
        if let Some(bytes) = self.draco {
            let (vertices, indices) = self.counts();
            // The data may hold attributes that are not read, and so not priced.
            let most_bytes = self.cost.saturating_mul(4);
            let unpacked = Unpacked::new(bytes, vertices, self.mode.listed(indices) / 3, most_bytes)?;
            let list = (self.mode != Mode::Points).then(|| unpacked.indices()).transpose()?;
            Ok((Vertices { count: unpacked.vertex_count(), chosen: None, draco: Some(unpacked) }, list))
        } else if let Some(indices) = self.indices.filter(|_| self.picks_vertices) {
            let (list, chosen) = indices::read_used(&indices, count)?;
            Ok((Vertices { count: chosen.len(), chosen: Some(chosen), draco: None }, Some(list)))
        } else {
            Ok((Vertices { count, chosen: None, draco: None }, None))
        }
    }

    /// The final indices, from those `given` or else from the accessor.
    fn list(&self, given: Option<Vec<u32>>, vertices: usize) -> Result<Indices> {
        let indices = match (given, &self.indices) {
            (Some(given), _) => Indices::U32(given),
            (None, Some(accessor)) if self.draco.is_none() => indices::read(accessor)?,
            (None, _) => Indices::None,
        };
        indices::check(&indices, vertices)?;
        match self.mode {
            // Draco always gives a list of triangles.
            Mode::TriangleStrip if self.draco.is_some() => Ok(indices),
            mode => mode.unroll(indices, vertices),
        }
    }

    fn vertex_lists(&self, vertices: &Vertices) -> Result<Mesh> {
        let mut normals = vertices.read(self.normals, Vec3::from_array)?;
        make_unit(&mut normals, |normal| *normal, |_, unit| unit);
        // The specification says to ignore tangents that come without normals.
        let mut tangents = vertices.read(self.tangents.filter(|_| !normals.is_empty()), Vec4::from_array)?;
        make_unit(
            &mut tangents,
            |tangent| tangent.truncate(),
            |old, unit| unit.extend(1.0_f32.copysign(old.w)),
        );
        Ok(Mesh {
            positions: vertices.read(Some(self.positions), Vec3::from_array)?,
            normals,
            tangents,
            uvs: vertices.read(self.uvs[0], Vec2::from_array)?,
            second_uvs: vertices.read(self.uvs[1], Vec2::from_array)?,
            colors: vertices.colors(self.colors, 1.0)?,
            ..Mesh::default()
        })
    }

    fn shape(&self, vertices: &Vertices, mesh: &Mesh) -> Result<Shape> {
        let targets = self.targets.iter().map(|&[positions, normals, tangents, uvs, second_uvs, colors]| {
            Ok(MorphTarget {
                positions: vertices.read(positions, Vec3::from_array)?,
                normals: vertices.read(normals, Vec3::from_array)?,
                tangents: vertices.read(tangents, Vec3::from_array)?,
                uvs: vertices.read(uvs, Vec2::from_array)?,
                second_uvs: vertices.read(second_uvs, Vec2::from_array)?,
                colors: vertices.colors(colors, 0.0)?,
            })
        });
        let influences = self.influences.iter().map(|set| {
            let [joints, weights] = set.map(|numbers| vertices.read(Some(numbers), Vec4::from_array));
            let pairs = joints?.into_iter().zip(weights?);
            Ok(pairs
                .map(|(joints, weights)| Influence {
                    joints: joints.to_array().map(|joint| joint as u16),
                    weights: weights.into(),
                })
                .collect())
        });
        Ok(Shape::new(mesh, targets.collect::<Result<_>>()?, influences.collect::<Result<_>>()?))
    }
}

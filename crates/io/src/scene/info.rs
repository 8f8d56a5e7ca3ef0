//! A summary of a scene.

use std::fmt::{self, Display};

use rastrum_math::{Bounds, DAffine3, DVec3};
use rastrum_mesh::{Mesh, Topology};
use rastrum_scene::{Scene, Unit};
use serde::{Serialize, Serializer};

use crate::parallel::{blocks, map_blocks};

/// What a scene holds. `Display` gives a table, and `Serialize` the fields under these names.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Info {
    /// Triangles drawn, with each instance counted.
    pub triangles: u64,
    /// Lines drawn.
    pub lines: u64,
    /// Points drawn.
    pub points: u64,
    /// Objects placed in the world.
    pub objects: usize,
    /// The least box around what is drawn, in the file's own coordinates. If empty, it is serialized as null.
    #[serde(serialize_with = "serialize_bounds")]
    pub bounds: Bounds,
    /// The sides of that box.
    pub size: [f64; 3],
    /// What lengths are in, as [`Unit::symbol`] has it, if the file says.
    pub units: Option<&'static str>,
    /// The area of the triangles.
    pub area: f64,
    /// Whether they enclose a volume: see [`Mesh::is_closed`]. Gaps of a millionth of the size do not count.
    pub closed: bool,
    /// That volume. Where solids overlap, each counts in full.
    pub volume: Option<f64>,
    /// The name of each material, which may be empty.
    pub materials: Vec<String>,
    /// The name of each material variant.
    pub variants: Vec<String>,
    /// Each image that materials use.
    pub textures: Vec<TextureInfo>,
    /// Each animation.
    pub animations: Vec<AnimationInfo>,
    /// The name of each camera, which may be empty.
    pub cameras: Vec<String>,
    /// How many lights there are.
    pub lights: usize,
}

/// An image in an [`Info`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct TextureInfo {
    /// What the file calls it.
    pub name: String,
    /// Texels across.
    pub width: u32,
    /// Texels down.
    pub height: u32,
}

/// An animation in an [`Info`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct AnimationInfo {
    /// What the file calls it.
    pub name: String,
    /// How long it lasts.
    pub seconds: f64,
}

impl Info {
    /// Just [`Self::bounds`], which takes far less time.
    pub fn bounds_of(scene: &Scene) -> Bounds {
        exact_bounds(scene)
    }

    /// Sums up `scene` as it is posed. It decodes no texture.
    pub fn of(scene: &Scene) -> Self {
        let textures = scene.images.iter().map(|image| {
            let size = image.source().size();
            TextureInfo { name: image.name().into(), width: size.x, height: size.y }
        });
        let clips = scene.rig.clips.iter();
        let (bounds, (area, volume)) = (exact_bounds(scene), super::solidity::of(scene));
        Self {
            triangles: scene.primitive_count(Topology::Triangles),
            lines: scene.primitive_count(Topology::Lines),
            points: scene.primitive_count(Topology::Points),
            objects: scene.objects.len(),
            bounds,
            size: if bounds.is_empty() { [0.0; 3] } else { tidy(bounds.size(), &bounds) },
            units: scene.unit.map(Unit::symbol),
            area,
            closed: volume.is_some(),
            volume,
            materials: scene.materials.iter().map(|material| material.name.clone()).collect(),
            variants: scene.variants.iter().map(|variant| variant.name.clone()).collect(),
            textures: textures.collect(),
            animations: clips
                .map(|clip| AnimationInfo { name: clip.name.clone(), seconds: clip.duration() })
                .collect(),
            cameras: scene.cameras.iter().map(|camera| camera.name.clone()).collect(),
            lights: scene.lights.len(),
        }
    }
}

fn exact_bounds(scene: &Scene) -> Bounds {
    let meshes: Vec<_> = scene.meshes().map(|mesh| (mesh, bounds_of(mesh, &DAffine3::IDENTITY))).collect();
    let parts = scene.shown().flat_map(|(_, object)| object.parts.iter().map(move |part| (object, part)));
    let placed = parts.filter_map(|(object, part)| Some((&object.transform, meshes.get(part.mesh.0)?)));
    let mut placed: Vec<_> =
        placed.map(|(transform, (mesh, own))| (own.transformed(transform), *mesh, transform)).collect();
    // With the outermost instances first, the loose boxes of most others add nothing.
    let middle = scene.rough_bounds().center();
    let reach = |loose: &Bounds| loose.center().distance(middle) + loose.radius();
    placed.sort_by(|a, b| reach(&b.0).total_cmp(&reach(&a.0)));
    placed.into_iter().fold(Bounds::EMPTY, |all, (loose, mesh, transform)| {
        let keeps_axes = transform.matrix3.to_cols_array().iter().filter(|&&entry| entry != 0.0).count() <= 3
            && transform.matrix3.determinant() != 0.0;
        match all.union(loose) {
            grown if grown == all || (keeps_axes && loose.size().is_finite() && !loose.is_empty()) => grown,
            _ => all.union(bounds_of(mesh, transform)),
        }
    })
}

/// The box around the vertices that are used.
fn bounds_of(mesh: &Mesh, transform: &DAffine3) -> Bounds {
    let boxes = map_blocks(blocks(mesh.index_count()), |corners| {
        let positions = corners.filter_map(|nth| mesh.positions.get(mesh.index(nth) as usize));
        let placed = positions.map(|position| transform.transform_point3(position.as_dvec3()));
        placed.filter(|position| position.is_finite()).fold(Bounds::EMPTY, Bounds::including)
    });
    boxes.into_iter().fold(Bounds::EMPTY, Bounds::union)
}

/// `point` without the digits that `f32` vertices cannot have meant, in a model of `bounds`.
fn tidy(point: DVec3, bounds: &Bounds) -> [f64; 3] {
    let size = bounds.size().max_element();
    let decimals = if size > 0.0 { 7.0 - size.log10().floor() } else { 7.0 };
    point.to_array().map(|exact| {
        let shortest = (exact as f32).to_string().parse().unwrap_or(exact);
        let rounded = format!("{exact:.*}", decimals as usize).parse().unwrap_or(exact);
        0.0 + if (shortest - exact).abs() <= 2e-7 * size { shortest } else { rounded }
    })
}

fn serialize_bounds<S: Serializer>(bounds: &Bounds, serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Corners {
        min: [f64; 3],
        max: [f64; 3],
    }
    let corners = || Corners { min: tidy(bounds.min, bounds), max: tidy(bounds.max, bounds) };
    (!bounds.is_empty()).then(corners).serialize(serializer)
}

impl Display for Info {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { triangles, lines, points, objects, bounds, lights, .. } = self;
        writeln!(
            out,
            "triangles   {triangles}\nlines       {lines}\npoints      {points}\nobjects     {objects}"
        )?;
        if !bounds.is_empty() {
            for (label, point) in [("min", bounds.min), ("max", bounds.max), ("size", bounds.size())] {
                let [x, y, z] = tidy(point, bounds);
                writeln!(out, "{label:12}{x} {y} {z}")?;
            }
        }
        self.units.iter().try_for_each(|units| writeln!(out, "units       {units}"))?;
        if *triangles > 0 {
            writeln!(
                out,
                "area        {}\nclosed      {}",
                self.area as f32,
                if self.closed { "yes" } else { "no" }
            )?;
            self.volume.iter().try_for_each(|&volume| writeln!(out, "volume      {}", volume as f32))?;
        }
        // Names are quoted and escaped, so that none can pass for a line of the table.
        let name = |name: &String| if name.is_empty() { "(no name)".into() } else { format!("{name:?}") };
        let textures =
            self.textures.iter().map(|it| format!("{} {}x{}", name(&it.name), it.width, it.height));
        let animations =
            self.animations.iter().map(|it| format!("{} {} s", name(&it.name), it.seconds as f32));
        let lists: [(_, Vec<String>); 5] = [
            ("materials", self.materials.iter().map(name).collect()),
            ("variants", self.variants.iter().map(name).collect()),
            ("textures", textures.collect()),
            ("animations", animations.collect()),
            ("cameras", self.cameras.iter().map(name).collect()),
        ];
        for (label, entries) in lists {
            writeln!(out, "{label:12}{}", entries.len())?;
            entries.iter().try_for_each(|entry| writeln!(out, "  {entry}"))?;
        }
        write!(out, "lights      {lights}")
    }
}

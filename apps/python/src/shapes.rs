//! The shapes of rastrum-mesh, by name.

use bytemuck::cast_slice;
use numpy::PyReadonlyArray2;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rastrum_capture::words::choice;
use rastrum_io::Cause;
use rastrum_math::{Vec2, Vec3};
use rastrum_mesh::Shape;
use rastrum_mesh::shapes::*;

use crate::meshes::scene_of;
use crate::scene::Scene;
use crate::{checked, raised};

const SOLIDS: &[(&str, Solid)] = &[
    ("tetrahedron", Solid::Tetrahedron),
    ("octahedron", Solid::Octahedron),
    ("dodecahedron", Solid::Dodecahedron),
    ("icosahedron", Solid::Icosahedron),
];
const REGIONS: &[(&str, Region)] =
    &[("cube", Region::Cube), ("ball", Region::Ball), ("sphere", Region::Sphere)];

/// The keywords of a shape.
struct Options<'py>(Bound<'py, PyDict>);

impl<'py> Options<'py> {
    fn get<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<T> {
        let named =
            |error: PyErr| raised(Cause::invalid(format_args!("{name}: {}", error.value(self.0.py()))));
        self.0.as_any().get_item(name)?.extract().map_err(Into::into).map_err(named)
    }

    fn points<P: bytemuck::Pod>(&self, name: &str) -> PyResult<Vec<P>> {
        Ok(cast_slice(self.get::<PyReadonlyArray2<f32>>(name)?.as_slice()?).into())
    }
}

#[pyfunction]
pub fn shape(name: &str, options: Bound<PyDict>) -> PyResult<Scene> {
    let options = Options(options);
    /// Builds a shape whose listed fields are the keywords of their names, and whose others are those of `$rest`.
    macro_rules! build {
        ($Shape:ident: $($field:ident)*) => { build!($Shape: $($field)*, $Shape::default()) };
        ($Shape:ident: $($field:ident)*, $rest:expr) => {{
            let mut shape = $rest;
            $(shape.$field = options.get(stringify!($field))?;)*
            shape.build()
        }};
    }
    let crease_angle = || options.get("crease_angle").map(f32::to_radians);
    let size = || options.get::<[f32; 2]>("size").map(Vec2::from);
    let mesh = match name {
        "cube" => Cube { size: options.get::<[f32; 3]>("size")?.into(), ..Cube::default() }.build(),
        "pyramid" => build!(Pyramid: width height base),
        "sphere" => build!(Sphere: radius slices stacks),
        "icosphere" => build!(Icosphere: radius subdivisions),
        "disc" => build!(Disc: radius inner_radius slices),
        "cylinder" => build!(Cylinder: radius top_radius height slices stacks caps),
        "cone" => build!(Cone: radius height slices stacks base),
        "capsule" => build!(Capsule: radius length slices stacks),
        "torus" => build!(Torus: radius tube_radius slices sides),
        "torus_knot" => build!(TorusKnot: p q radius tube_radius segments sides),
        "plane" => build!(Plane: columns rows, Plane { size: size()?, ..Plane::default() }),
        "height_map" => {
            HeightMap { heights: &options.points("heights")?, width: options.get("width")?, size: size()? }
                .build()
        }
        "points" => {
            let region = checked("region", options.get::<String>("region")?, |text| choice(REGIONS, text))?;
            build!(PointCloud: count radius seed, PointCloud { region, ..PointCloud::default() })
        }
        "tube" => {
            let path: Vec<Vec3> = options.points("path")?;
            build!(Tube: radius sides closed caps, Tube { curve: Curve::Points(&path), ..Tube::default() })
        }
        "lathe" => Lathe {
            profile: &options.points("profile")?,
            slices: options.get("slices")?,
            crease_angle: crease_angle()?,
        }
        .build(),
        "extrusion" => {
            let (outline, holes) =
                (options.points("outline")?, options.get::<Vec<PyReadonlyArray2<f32>>>("holes")?);
            let holes =
                holes.iter().map(|hole| Ok(cast_slice(hole.as_slice()?))).collect::<PyResult<Vec<_>>>()?;
            build!(Extrusion: depth caps, Extrusion { holes: &holes, crease_angle: crease_angle()?, ..Extrusion::new(&outline) })
        }
        "surface" => {
            let (points, [columns, rows]): (Vec<Vec3>, [u32; 2]) =
                (options.points("points")?, options.get("cells")?);
            let point = |u: f32, v: f32| {
                let [column, row] = [(u, columns), (v, rows)]
                    .map(|(at, cells)| ((at * cells as f32).round() as u32).min(cells) as usize);
                points[row * (columns as usize + 1) + column]
            };
            Surface { columns, rows, ..Surface::new(point) }.build()
        }
        solid => Platonic {
            solid: checked("shape", solid, |text| choice(SOLIDS, text))?,
            radius: options.get("radius")?,
        }
        .build(),
    };
    Ok(scene_of(mesh.map_err(|error| raised(Cause::invalid(error)))?))
}

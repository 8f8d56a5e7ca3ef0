//! `rastrum mesh`.

mod flat;
mod round;
mod swept;

use std::path::PathBuf;

use rastrum_io::{Format, Inputs};
use rastrum_math::DAffine3;
use rastrum_mesh::shapes::Solid;
use rastrum_mesh::{Mesh, MeshError};
use rastrum_scene::{Material, Scene, Up};

use crate::{Outcome, terminal};

/// Write a generated shape as a model file
#[derive(clap::Args)]
#[command(
    subcommand_value_name = "SHAPE",
    subcommand_help_heading = "Shapes",
    disable_help_subcommand = true
)]
pub struct Generate {
    #[command(subcommand)]
    shape: Shape,
    /// The file to write, which must be given: .obj, .stl, .ply, .glb or .gltf
    #[arg(long, short, global = true, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,
    /// Give each triangle its own normal
    #[arg(long, global = true, help_heading = "Output")]
    flat: bool,
    /// Wind the triangles clockwise, and leave the normals pointing outwards
    #[arg(long, global = true, help_heading = "Output")]
    clockwise: bool,
    /// Keep Y as up in an STL, whose up is Z
    #[arg(long, global = true)]
    keep_axes: bool,
}

#[derive(clap::Subcommand)]
enum Shape {
    /// A cube or box
    Cube(flat::CubeOptions),
    /// A pyramid that stands on y = 0
    Pyramid(flat::PyramidOptions),
    /// The regular solid of 4 triangles
    Tetrahedron(flat::PlatonicOptions),
    /// The regular solid of 8 triangles
    Octahedron(flat::PlatonicOptions),
    /// The regular solid of 12 pentagons
    Dodecahedron(flat::PlatonicOptions),
    /// The regular solid of 20 triangles
    Icosahedron(flat::PlatonicOptions),
    /// A globe of slices and stacks
    Sphere(round::SphereOptions),
    /// A sphere of nearly equal triangles
    Icosphere(round::IcosphereOptions),
    /// A disc or flat ring that faces +Y
    Disc(round::DiscOptions),
    /// A cylinder, or a cone with its tip cut off
    Cylinder(round::CylinderOptions),
    /// A cone that points along +Y
    Cone(round::ConeOptions),
    /// A cylinder with round ends
    Capsule(round::CapsuleOptions),
    /// A ring around the Y axis
    Torus(round::TorusOptions),
    /// A knotted tube
    TorusKnot(swept::KnotOptions),
    /// A tube along a Bézier curve or a path
    Tube(swept::TubeOptions),
    /// A profile turned about the Y axis
    Lathe(swept::LatheOptions),
    /// An outline on the XY plane, given a depth
    Extrusion(swept::ExtrusionOptions),
    /// A rectangle that faces +Y
    Plane(flat::PlaneOptions),
    /// A height field of ripples
    Waves(flat::WavesOptions),
    /// A parametric surface that coils
    Seashell(swept::SeashellOptions),
    /// A cloud of random points
    Points(flat::PointsOptions),
}

type Built = Result<Mesh, MeshError>;

impl Shape {
    fn build(self) -> Built {
        match self {
            Self::Cube(options) => options.build(),
            Self::Pyramid(options) => options.build(),
            Self::Tetrahedron(options) => options.build(Solid::Tetrahedron),
            Self::Octahedron(options) => options.build(Solid::Octahedron),
            Self::Dodecahedron(options) => options.build(Solid::Dodecahedron),
            Self::Icosahedron(options) => options.build(Solid::Icosahedron),
            Self::Sphere(options) => options.build(),
            Self::Icosphere(options) => options.build(),
            Self::Disc(options) => options.build(),
            Self::Cylinder(options) => options.build(),
            Self::Cone(options) => options.build(),
            Self::Capsule(options) => options.build(),
            Self::Torus(options) => options.build(),
            Self::TorusKnot(options) => options.build(),
            Self::Tube(options) => options.build(),
            Self::Lathe(options) => options.build(),
            Self::Extrusion(options) => options.build(),
            Self::Plane(options) => options.build(),
            Self::Waves(options) => options.build(),
            Self::Seashell(options) => options.build(),
            Self::Points(options) => options.build(),
        }
    }
}

impl Generate {
    pub fn run(self) -> Outcome {
        // clap cannot require an option that may come on either side of the shape.
        let output =
            self.output.unwrap_or_else(|| terminal::usage_error("name the file to write with --output FILE"));
        let format = Format::of_path(&output)?;
        // An extrusion lies flat already.
        let stands_on_y = !self.keep_axes && !matches!(self.shape, Shape::Extrusion(_));
        let mut mesh = self.shape.build().map_err(|error| format!("{}: {error}", output.display()))?;
        if self.flat {
            mesh.compute_flat_normals();
        }
        if self.clockwise {
            mesh.reverse_winding();
        }
        if let Some(up) = format.up().filter(|&up| stands_on_y && up != Up::Y) {
            mesh.transform(DAffine3::from_mat3(Up::Y.turn_to(up)).as_affine3a());
        }
        if matches!(format, Format::Stl | Format::ThreeMf) {
            // Nobody asked for these, so their loss is worth no warning.
            (mesh.normals, mesh.uvs) = Default::default();
        }
        let warnings = if matches!(format, Format::Glb | Format::Gltf | Format::ThreeMf) {
            // As the other formats are drawn, so that an open shape shows from both sides.
            let own = Material { double_sided: true, ..Material::default() };
            let material = if format == Format::ThreeMf { rastrum_io::plain_material() } else { own };
            let mut scene = Scene::default();
            scene.up = format.up().unwrap_or_default();
            let (mesh, material) = (scene.add_mesh(mesh), scene.add_material(material));
            scene.place("shape", mesh, material, DAffine3::IDENTITY);
            rastrum_io::save(&scene, &output, &Inputs::default())?
        } else {
            rastrum_io::write_mesh(&mesh, &output)?
        };
        terminal::warnings(&output, warnings);
        Ok(())
    }
}

//! Every shape that `rastrum_mesh` makes.

use std::f32::consts::{PI, TAU};

use rastrum_math::{Affine3A, DAffine3, DMat3, DVec3, Vec2, Vec3, dvec3, vec3};
use rastrum_mesh::Shape;
use rastrum_mesh::shapes::*;
use rastrum_raster::Target;
use rastrum_scene::{Material, Scene, Settings, Shading};

use crate::paint::{self, PALETTE};
use crate::{Demo, Result, Stage};

const COLUMNS: usize = 6;

pub struct Shapes {
    stage: Stage,
}

fn moebius_strip(u: f32, v: f32) -> Vec3 {
    let across = 0.6 * (v - 0.5) * Vec2::from_angle(PI * u);
    let around = (0.8 + across.x) * Vec2::from_angle(TAU * u);
    vec3(around.x, across.y, around.y)
}

impl Shapes {
    pub fn new() -> Result<Self> {
        let solid = |solid| Platonic { solid, radius: 1.1 };
        let helix = |t: f32| vec3(0.6 * (20.0 * t).cos(), 1.7 * t - 0.85, 0.6 * (20.0 * t).sin());
        let ripples = |x: f32, z: f32| 0.15 * (8.0 * x.hypot(z)).cos();
        let heights: Vec<_> = (0..144_u8)
            .map(|nth| 0.4 * paint::hills(0.4 * vec3((nth % 12).into(), 2.0, (nth / 12).into())))
            .collect();
        let star = (0..10_u8)
            .map(|nth| Vec2::from_angle(TAU * f32::from(nth) / 10.0).perp() / f32::from(1 + nth % 2));
        let star: Vec<_> = star.collect();
        let shapes: [(&str, &dyn Shape); 24] = [
            ("cube", &Cube { size: Vec3::splat(1.4), ..Cube::default() }),
            ("pyramid", &Pyramid { width: 1.5, height: 1.6, ..Pyramid::default() }),
            ("sphere", &Sphere::default()),
            ("cylinder", &Cylinder { radius: 0.7, height: 1.6, ..Cylinder::default() }),
            ("cone", &Cone { radius: 0.8, height: 1.7, ..Cone::default() }),
            ("capsule", &Capsule::default()),
            ("tetrahedron", &solid(Solid::Tetrahedron)),
            ("hexahedron", &solid(Solid::Hexahedron)),
            ("octahedron", &solid(Solid::Octahedron)),
            ("dodecahedron", &solid(Solid::Dodecahedron)),
            ("icosahedron", &solid(Solid::Icosahedron)),
            ("icosphere", &Icosphere::default()),
            ("torus", &Torus::default()),
            ("torus knot", &TorusKnot::default()),
            ("Bézier tube", &Tube::default()),
            ("tube", &Tube { curve: Curve::Function(&helix), radius: 0.14, segments: 96, ..Tube::default() }),
            ("lathe", &Lathe::default()),
            ("extrusion", &Extrusion::new(&star)),
            ("plane", &Plane { size: Vec2::splat(1.7), ..Plane::default() }),
            ("disc", &Disc { inner_radius: 0.4, ..Disc::default() }),
            ("surface", &Surface { columns: 64, rows: 4, ..Surface::new(moebius_strip) }),
            ("height field", &HeightField { height: ripples, size: Vec2::splat(1.7), columns: 32, rows: 32 }),
            ("height map", &HeightMap { heights: &heights, width: 12, size: Vec2::splat(1.7) }),
            ("point cloud", &PointCloud { count: 400, region: Region::Ball, ..PointCloud::default() }),
        ];

        let mut scene = Scene::default();
        let colors =
            PALETTE.map(|color| scene.add_material(Material { double_sided: true, ..paint::plastic(color) }));
        for (nth, (name, shape)) in shapes.into_iter().enumerate() {
            let (mesh, column, row) = (shape.build()?, nth % COLUMNS, nth / COLUMNS);
            let centring = Affine3A::from_translation(-mesh.bounds().center().as_vec3());
            let mesh = scene.add_mesh(mesh.transformed(centring));
            let place = dvec3(3.0 * (column as f64 - 2.5), 2.5 * (1.45 - row as f64), 0.0);
            scene.place(name, mesh, colors[(column + row) % colors.len()], DAffine3::from_translation(place));
        }
        let settings = Settings { shading: Shading::HalfLambert, point_size: 2.0, ..Settings::default() };
        Ok(Self { stage: Stage::new(scene, settings, dvec3(0.0, 0.0, 20.5), DVec3::ZERO) })
    }
}

impl Demo for Shapes {
    fn update(&mut self, seconds: f64) -> Result {
        let turn = DMat3::from_rotation_x(0.45) * DMat3::from_rotation_y(0.5 + 0.4 * seconds);
        for shape in &mut self.stage.scene.objects {
            shape.transform.matrix3 = turn;
        }
        Ok(())
    }

    fn draw(&mut self, target: Target<'_>) -> Result {
        self.stage.draw(target)
    }

    fn stage(&self) -> Option<&Stage> {
        Some(&self.stage)
    }
}

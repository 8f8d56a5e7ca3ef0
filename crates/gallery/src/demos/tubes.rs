//! Tubes along Bézier curves. Each frame moves the control points, and sweeps the tubes into the same meshes.

use std::f32::consts::TAU;

use rastrum_math::{DAffine3, Vec3, dvec3, vec3};
use rastrum_mesh::shapes::{Curve, Sphere, Tube};
use rastrum_mesh::{Mesh, Shape};
use rastrum_raster::Target;
use rastrum_scene::{MeshId, Scene, Settings};

use crate::paint::{self, PALETTE};
use crate::{Demo, Result, Stage};

const ARMS: usize = 12;

pub struct Tubes {
    stage: Stage,
    arms: Vec<MeshId>,
}

impl Tubes {
    pub fn new() -> Result<Self> {
        let mut scene = Scene::default();
        let body = scene.add_mesh(Sphere { radius: 0.55, ..Sphere::default() }.build()?);
        let cream = scene.add_material(paint::plastic(0xfaf3e3));
        scene.place("body", body, cream, DAffine3::IDENTITY);

        let colors = PALETTE.map(|color| scene.add_material(paint::plastic(color)));
        let arms: Vec<_> = (0..ARMS).map(|_| scene.add_mesh(Mesh::default())).collect();
        for (nth, &arm) in arms.iter().enumerate() {
            scene.place(format!("arm {}", nth + 1), arm, colors[nth % colors.len()], DAffine3::IDENTITY);
        }
        Ok(Self {
            stage: Stage::new(scene, Settings::default(), dvec3(0.0, 4.5, 10.0), dvec3(0.0, 0.9, 0.0)),
            arms,
        })
    }
}

impl Demo for Tubes {
    fn update(&mut self, seconds: f64) -> Result {
        for (nth, &arm) in self.arms.iter().enumerate() {
            let around = TAU * nth as f32 / ARMS as f32;
            let outwards = vec3(around.cos(), 0.0, around.sin());
            // Each control point wanders a little later than the one before, so waves run along the arm.
            let wander = |delay: f64| {
                let phase = seconds + 2.4 * nth as f64 - delay;
                dvec3((1.1 * phase).sin(), (1.4 * phase).cos(), (0.9 * phase).cos()).as_vec3()
            };
            let curve = Curve::Bezier([
                0.3 * outwards,
                2.0 * outwards + 0.7 * wander(0.0),
                1.8 * outwards + 1.2 * Vec3::Y + 1.1 * wander(1.5),
                3.0 * outwards + 1.9 * Vec3::Y + 0.8 * wander(3.0),
            ]);
            let tube =
                Tube { curve, radius: 0.2, taper: &|t| 1.0 - 0.9 * t * t, uvs: false, ..Tube::default() };
            tube.build_into(self.stage.scene.mesh_mut(arm))?;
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

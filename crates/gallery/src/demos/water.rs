//! Two height fields: the land is made once, and the sea, with its normals, in every frame.

use std::f64::consts::TAU;

use rastrum_math::{DAffine3, Vec2, Vec4, dvec3, srgb_to_linear, vec3};
use rastrum_mesh::shapes::HeightField;
use rastrum_mesh::{Indices, Mesh, Shape};
use rastrum_raster::Target;
use rastrum_scene::{Material, MeshId, Scene, Settings};

use crate::{Demo, Result, Stage, paint};

const SIZE: Vec2 = Vec2::splat(6.0);
const STEPS: u32 = 96;

pub struct Water {
    stage: Stage,
    sea: MeshId,
    /// The sea's colour at each vertex, which shows how deep it is there.
    depths: Vec<Vec4>,
}

fn land(x: f32, z: f32) -> f32 {
    let island = (-0.3 * (x * x + z * z)).exp();
    0.95 * island - 0.42 + (0.15 + 0.42 * island) * paint::hills(vec3(1.4 * x + 2.0, 0.8, 1.4 * z + 1.0))
}

fn color(height: f32) -> Vec4 {
    paint::gradient(paint::LAND, height).map(srgb_to_linear).extend(1.0)
}

impl Water {
    pub fn new() -> Result<Self> {
        let mut terrain = HeightField { height: land, size: SIZE, columns: STEPS, rows: STEPS }.build()?;
        let depths = terrain.positions.iter().map(|position| color(position.y.min(-0.02))).collect();
        terrain.colors = terrain.positions.iter().map(|position| color(position.y.max(0.01))).collect();
        // Land that no wave uncovers is never seen.
        let shows =
            |triangle: &[u32; 3]| triangle.iter().any(|&corner| terrain.positions[corner as usize].y > -0.08);
        terrain.indices = Indices::narrowed(terrain.triangles().filter(shows).flatten().collect());

        let mut scene = Scene::default();
        let (terrain, sea) = (scene.add_mesh(terrain), scene.add_mesh(Mesh::default()));
        let matte = scene.add_material(Material::default());
        let wet = scene.add_material(Material { roughness: 0.2, ..Material::default() });
        scene.place("land", terrain, matte, DAffine3::IDENTITY);
        scene.place("sea", sea, wet, DAffine3::IDENTITY);
        let stage = Stage::new(scene, Settings::default(), dvec3(5.8, 4.2, 7.1), dvec3(0.0, -0.4, 0.0));
        Ok(Self { stage, sea, depths })
    }
}

impl Demo for Water {
    fn update(&mut self, seconds: f64) -> Result {
        // Wrapped before it is narrowed, so that the waves stay smooth for ever.
        let [swell, chop, rings] = [1.6, 2.3, 2.0].map(|speed| (speed * seconds % TAU) as f32);
        let height = |x: f32, z: f32| {
            0.035 * (3.0 * x + 2.0 * z + swell).sin()
                + 0.018 * (7.0 * z - 4.0 * x + chop).sin()
                + 0.025 * (8.0 * (x * x + z * z).sqrt() + rings).sin()
        };
        let sea = self.stage.scene.mesh_mut(self.sea);
        HeightField { height, size: SIZE, columns: STEPS, rows: STEPS }.build_into(sea)?;
        sea.colors.clone_from(&self.depths);
        Ok(())
    }

    fn draw(&mut self, target: Target<'_>) -> Result {
        self.stage.draw(target)
    }

    fn stage(&self) -> Option<&Stage> {
        Some(&self.stage)
    }
}

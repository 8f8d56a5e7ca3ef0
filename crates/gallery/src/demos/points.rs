//! A cloud of points, and the two ways to flatten it onto a screen.

use rastrum_math::{Camera, DAffine3, DVec3, Projection, Vec3};
use rastrum_mesh::Shape;
use rastrum_mesh::shapes::{Cube, PointCloud};
use rastrum_raster::Target;
use rastrum_scene::{Material, Renderer, Scene, Settings, Shading};

use crate::{Demo, Key, Result};

/// Lengths are in the pixels of a screen of this side, which is then scaled to fit the target.
const SCREEN: f64 = 600.0;
const RADIUS: f32 = 150.0;

pub struct Points {
    scene: Scene,
    renderer: Renderer,
    /// 0, 1 or 2, for X, Y or Z.
    axis: usize,
    is_central: bool,
    distance: f64,
    offset: f64,
}

impl Points {
    pub fn new() -> Result<Self> {
        let mut cloud = PointCloud { count: 4000, radius: RADIUS, ..PointCloud::default() }.build()?;
        cloud.colors = cloud
            .positions
            .iter()
            .map(|point| (point / RADIUS * 0.47 + 0.53).powf(2.0).extend(1.0))
            .collect();
        let cage = Cube { size: Vec3::splat(2.0 * RADIUS), wire: true, ..Cube::default() }.build()?;

        let mut scene = Scene::default();
        let white = scene.add_material(Material::default());
        for (name, mesh) in [("cloud", cloud), ("cage", cage)] {
            let mesh = scene.add_mesh(mesh);
            scene.place(name, mesh, white, DAffine3::IDENTITY);
        }
        Ok(Self {
            scene,
            renderer: Renderer::new(),
            axis: 1,
            is_central: true,
            distance: 700.0,
            offset: 700.0,
        })
    }
}

impl Demo for Points {
    fn update(&mut self, seconds: f64) -> Result {
        for object in &mut self.scene.objects {
            object.transform = DAffine3::from_axis_angle(DVec3::AXES[self.axis], 0.4 + 0.5 * seconds);
        }
        Ok(())
    }

    fn draw(&mut self, target: Target<'_>) -> Result {
        let scale = f64::from(target.size().min_element()) / SCREEN;
        let projection = if self.is_central {
            // A point `d` behind the origin is scaled by `distance / (d + offset)`.
            Projection::Pinhole {
                distance: self.distance * scale,
                offset: self.offset,
                near: 1.0,
                far: f64::INFINITY,
            }
        } else {
            // Depth is simply dropped.
            Projection::Orthographic {
                height: f64::from(target.size().y) / scale,
                near: -SCREEN,
                far: SCREEN,
            }
        };
        let point_size = (3.0 * scale as f32).max(1.0);
        let settings = Settings { shading: Shading::Unlit, point_size, ..Settings::default() };
        Ok(self.renderer.render(
            &self.scene,
            &Camera { pose: DAffine3::IDENTITY, projection },
            &settings,
            target,
        )?)
    }

    fn keys(&self) -> Vec<Key> {
        vec![
            Key::new("r", format!("axis of rotation: {}", ["X", "Y", "Z"][self.axis])),
            Key::new("p", if self.is_central { "projection: central" } else { "projection: parallel" }),
            Key::new("[ ]", format!("viewing distance: {}", self.distance)),
            Key::new(", .", format!("offset: {}", self.offset)),
        ]
    }

    fn press(&mut self, key: char) -> bool {
        match key {
            'r' => self.axis = (self.axis + 1) % 3,
            'p' => self.is_central = !self.is_central,
            '[' => self.distance = (self.distance - 50.0).max(50.0),
            ']' => self.distance += 50.0,
            ',' => self.offset = (self.offset - 50.0).max(0.0),
            '.' => self.offset += 50.0,
            _ => return false,
        }
        true
    }
}

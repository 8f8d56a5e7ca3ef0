//! How a sphere is made: a globe builds up in the order of its indices.

use std::f32::consts::{FRAC_PI_2, TAU};

use rastrum_math::{DAffine3, DVec3, dvec3};
use rastrum_mesh::shapes::{Axis, Order, Sphere};
use rastrum_mesh::{Indices, Mesh, Shape};
use rastrum_raster::Target;
use rastrum_scene::{Material, MeshId, Scene, Settings, Shading};

use crate::{Demo, Key, Result, Stage, paint};

/// Seconds that the globe takes to build, and until it starts again.
const BUILDING: f64 = 6.0;
const CYCLE: f64 = 10.0;

pub struct Globe {
    stage: Stage,
    sphere: Sphere,
    surface: MeshId,
    scaffold: MeshId,
}

impl Globe {
    pub fn new() -> Result<Self> {
        let mut scene = Scene::default();
        let map = Some(scene.add_image(paint::planet()).into());
        let planet =
            scene.add_material(Material { base_color_map: map, double_sided: true, ..Material::default() });
        let grey = scene.add_material(Material { unlit: true, ..paint::plastic(0x66788a) });
        let (surface, scaffold) = (scene.add_mesh(Mesh::default()), scene.add_mesh(Mesh::default()));
        scene.place("globe", surface, planet, DAffine3::IDENTITY);
        scene.place("scaffold", scaffold, grey, DAffine3::IDENTITY);

        let settings = Settings { shading: Shading::HalfLambert, ..Settings::default() };
        let mut stage = Stage::new(scene, settings, dvec3(0.0, 1.5, 4.2), DVec3::ZERO);
        stage.aspect = 1.0;
        Ok(Self { stage, sphere: Sphere::default(), surface, scaffold })
    }
}

impl Demo for Globe {
    fn update(&mut self, seconds: f64) -> Result {
        let scene = &mut self.stage.scene;
        let scaffold = Sphere { radius: 0.99, wire: true, slice_range: None, ..self.sphere.clone() };
        scaffold.build_into(scene.mesh_mut(self.scaffold))?;

        let surface = scene.mesh_mut(self.surface);
        self.sphere.build_into(surface)?;
        let built = (surface.primitive_count() as f64 * seconds.rem_euclid(CYCLE) / BUILDING) as usize + 1;
        surface.indices =
            Indices::narrowed(surface.corners().take(built * surface.topology.corners()).collect());

        for object in &mut scene.objects {
            object.transform = DAffine3::from_rotation_y(0.3 * seconds);
        }
        Ok(())
    }

    fn keys(&self) -> Vec<Key> {
        let sphere = &self.sphere;
        vec![
            Key::new("[ ]", format!("slices: {}", sphere.slices)),
            Key::new(", .", format!("stacks: {}", sphere.stacks)),
            Key::new(
                "o",
                if sphere.order == Order::StackMajor { "order: by stack" } else { "order: by slice" },
            ),
            Key::new("p", format!("pole axis: {:?}", sphere.pole)),
            Key::new("j", format!("seam: {:.0} degrees", sphere.seam.to_degrees())),
            Key::new("u", if sphere.reverse_u { "u runs: west" } else { "u runs: east" }),
            Key::new("w", if sphere.wire { "wire: on" } else { "wire: off" }),
            Key::new(
                "i",
                if sphere.slice_range.is_some() { "single slice: on" } else { "single slice: off" },
            ),
        ]
    }

    fn press(&mut self, key: char) -> bool {
        let sphere = &mut self.sphere;
        match key {
            '[' => sphere.slices = (sphere.slices - 1).max(3),
            ']' => sphere.slices = (sphere.slices + 1).min(256),
            ',' => sphere.stacks = (sphere.stacks - 1).max(2),
            '.' => sphere.stacks = (sphere.stacks + 1).min(128),
            'o' if sphere.order == Order::StackMajor => sphere.order = Order::SliceMajor,
            'o' => sphere.order = Order::StackMajor,
            'p' => {
                sphere.pole = match sphere.pole {
                    Axis::X => Axis::Y,
                    Axis::Y => Axis::Z,
                    Axis::Z => Axis::X,
                }
            }
            'j' => sphere.seam = (sphere.seam + FRAC_PI_2) % TAU,
            'u' => sphere.reverse_u = !sphere.reverse_u,
            'w' => sphere.wire = !sphere.wire,
            'i' => sphere.slice_range = sphere.slice_range.is_none().then_some(0..1),
            _ => return false,
        }
        true
    }

    fn draw(&mut self, target: Target<'_>) -> Result {
        self.stage.draw(target)
    }

    fn stage(&self) -> Option<&Stage> {
        Some(&self.stage)
    }
}

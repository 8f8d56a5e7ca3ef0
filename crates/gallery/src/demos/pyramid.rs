//! A mesh of one's own, whose faces index positions, colours and UVs separately.

use rastrum_math::{DAffine3, DMat3, DVec3, Vec3, dvec3, vec2, vec3};
use rastrum_mesh::{Binding, MeshBuilder, Normals, Winding};
use rastrum_raster::Target;
use rastrum_scene::{Material, MeshId, Object, Part, Scene, Settings, Shading};

use crate::paint::{self, PALETTE};
use crate::{Demo, Result, Stage};

/// The apex, and then the base.
const POSITIONS: [Vec3; 5] = [
    vec3(0.0, 1.3, 0.0),
    vec3(-1.0, -0.7, 1.0),
    vec3(1.0, -0.7, 1.0),
    vec3(1.0, -0.7, -1.0),
    vec3(-1.0, -0.7, -1.0),
];

pub struct Pyramids {
    stage: Stage,
    /// For the sides and for the base: the mesh, and how it follows the positions.
    bindings: Vec<(MeshId, Binding)>,
}

impl Pyramids {
    pub fn new() -> Result<Self> {
        let mut builder = MeshBuilder::new(POSITIONS);
        builder.colors = [PALETTE[2], PALETTE[0], PALETTE[4]].map(paint::linear).into();
        builder.uvs = vec![vec2(0.0, 0.0), vec2(2.0, 0.0), vec2(2.0, 2.0), vec2(0.0, 2.0)];
        builder.winding = Winding::Clockwise;
        builder.shading = Normals::Flat;
        for side in [[0, 2, 1], [0, 3, 2], [0, 4, 3], [0, 1, 4]] {
            builder.face(side).colors([0, 1, 2]);
        }
        builder.face([1, 2, 3, 4]).uvs([0, 1, 2, 3]).material(1);

        let mut scene = Scene::default();
        let materials =
            [Material::default(), paint::tiled(&mut scene)].map(|material| scene.add_material(material));
        let (mut parts, mut bindings) = (Vec::new(), Vec::new());
        for built in builder.build_parts()? {
            let mesh = scene.add_mesh(built.mesh);
            parts.push(Part { mesh, material: materials[built.material] });
            bindings.push((mesh, built.binding));
        }
        // All six share the two meshes.
        for nth in 0..6 {
            let place = dvec3(3.8 * f64::from(nth % 3 - 1), 1.6 - 3.3 * f64::from(nth / 3), 0.0);
            let transform = DAffine3::from_translation(place);
            scene.objects.push(Object {
                name: format!("pyramid {}", nth + 1),
                transform,
                parts: parts.clone(),
                hidden: false,
            });
        }
        let settings = Settings { shading: Shading::HalfLambert, ..Settings::default() };
        Ok(Self { stage: Stage::new(scene, settings, dvec3(0.0, 0.0, 13.5), DVec3::ZERO), bindings })
    }
}

impl Demo for Pyramids {
    fn update(&mut self, seconds: f64) -> Result {
        let (sin, cos) = (2.0 * seconds).sin_cos();
        let mut positions = POSITIONS;
        positions[0] += 0.6 * dvec3(cos, 0.0, sin).as_vec3();
        for (mesh, binding) in &self.bindings {
            binding.update(&positions, self.stage.scene.mesh_mut(*mesh));
        }
        // Each leans further back than the one before, until the last shows its base.
        for (nth, pyramid) in self.stage.scene.objects.iter_mut().enumerate() {
            let lean = DMat3::from_rotation_x(0.6 - 0.38 * nth as f64);
            pyramid.transform.matrix3 = lean * DMat3::from_rotation_y(0.3 * seconds + 0.5 + nth as f64);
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

//! Five ways to draw a cube.

use rastrum_math::{DAffine3, DMat3, DVec3, dvec3};
use rastrum_mesh::Shape;
use rastrum_mesh::shapes::{Cube, CubeColors};
use rastrum_raster::Target;
use rastrum_scene::{Material, Scene, Settings, Shading};

use crate::paint::{self, PALETTE};
use crate::{Demo, Result, Stage};

pub struct Cubes {
    stage: Stage,
}

impl Cubes {
    pub fn new() -> Result<Self> {
        let mut scene = Scene::default();
        let tiles = paint::tiled(&mut scene);
        let unlit = scene.add_material(Material { unlit: true, ..Material::default() });
        let lit = scene.add_material(paint::plastic(PALETTE[1]));
        let textured = scene.add_material(tiles);

        // Each corner's place is its colour, so this one is the RGB cube.
        let corners = CubeColors::PerCorner(Cube::CORNERS.map(|corner| ((corner + 1.0) / 2.0).extend(1.0)));
        let faces = CubeColors::PerFace(PALETTE.map(paint::linear));
        let cube = Cube::default();
        for (name, cube, material, x, y) in [
            ("wire", Cube { wire: true, ..cube }, unlit, -4.4, 1.8),
            ("colour per vertex", Cube { shared: true, colors: corners, ..cube }, unlit, 0.0, 1.8),
            ("colour per face", Cube { colors: faces, ..cube }, unlit, 4.4, 1.8),
            ("corner normals", Cube { shared: true, ..cube }, lit, -2.2, -1.8),
            ("textured", cube, textured, 2.2, -1.8),
        ] {
            let mesh = scene.add_mesh(cube.build()?);
            scene.place(name, mesh, material, DAffine3::from_translation(dvec3(x, y, 0.0)));
        }
        let settings = Settings { shading: Shading::HalfLambert, line_width: 2.0, ..Settings::default() };
        Ok(Self { stage: Stage::new(scene, settings, dvec3(0.0, 0.0, 15.0), DVec3::ZERO) })
    }
}

impl Demo for Cubes {
    fn update(&mut self, seconds: f64) -> Result {
        let turn = DMat3::from_rotation_x(0.55 + 0.2 * (0.8 * seconds).sin())
            * DMat3::from_rotation_y(0.45 * seconds - 0.75);
        for cube in &mut self.stage.scene.objects {
            cube.transform.matrix3 = turn;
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

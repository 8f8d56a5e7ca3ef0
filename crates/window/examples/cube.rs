//! A spinning, lit, textured cube.

use rastrum_mesh::{Shape, shapes::Cube};
use rastrum_scene::{Framing, Image, Material, Renderer, Scene, Settings};
use rastrum_window::Window;
use rastrum_window::math::{DAffine3, DVec3, dvec3, uvec2};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut scene = Scene::default();
    let squares = scene.add_image(Image::from_fn("squares", uvec2(256, 256), |x, y| {
        if (x / 64 + y / 64) % 2 == 0 { [240, 90, 60, 255] } else { [250, 240, 220, 255] }
    }));
    let paint = scene.add_material(Material { base_color_map: Some(squares.into()), ..Material::default() });
    let mesh = scene.add_mesh(Cube::default().build()?);
    let cube = scene.place("cube", mesh, paint, DAffine3::IDENTITY);

    let mut renderer = Renderer::new();
    Window::new("Cube")?.animate(|frame| {
        scene.objects[cube].transform = DAffine3::from_rotation_y(frame.time());
        let camera = scene.camera_at(dvec3(0.0, 3.5, 7.0), DVec3::ZERO, &Framing::default());
        Ok(renderer.render(&scene, &camera, &Settings::default(), frame.target())?)
    })?;
    Ok(())
}

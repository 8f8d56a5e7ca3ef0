//! Draws the README's two pictures: `cargo run --release -p rastrum-gallery --example pictures -- assets`.

use std::error::Error;
use std::f64::consts::PI;
use std::fs::File;
use std::path::{Path, PathBuf};

use rastrum_gallery::DEMOS;
use rastrum_math::{Affine3A, DAffine3, DMat3, DVec3, Quat, Ray, Vec3, dvec3, uvec2, vec3};
use rastrum_mesh::shapes::{Lathe, Platonic, Solid, Sphere, Surface, TorusKnot};
use rastrum_mesh::{Mesh, Shape};
use rastrum_raster::{Canvas, Format, Target};
use rastrum_scene::{Framing, Material, Renderer, Scene, Settings, Viewpoint};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

fn main() -> Outcome {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("give the folder to write to")?);
    save(&folder.join("gallery.png"), &contact_sheet()?)?;
    save(&folder.join("hero.png"), &still_life()?)
}

fn save(path: &Path, canvas: &Canvas) -> Outcome {
    let mut encoder = png::Encoder::new(File::create(path)?, canvas.size().x, canvas.size().y);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::High);
    let rgb: Vec<u8> = canvas.rgba().iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect();
    Ok(encoder.write_header()?.write_image_data(&rgb)?)
}

/// The demos in rows of four, each drawn straight into its part of the sheet.
fn contact_sheet() -> Outcome<Canvas> {
    let (cell, gap) = (uvec2(408, 256), 4);
    let size = (cell + gap) * uvec2(4, DEMOS.len().div_ceil(4) as u32) - gap;
    let mut pixels = vec![[0x20_u8, 0x28, 0x30, 0xff]; size.element_product() as usize];
    for (entry, nth) in DEMOS.iter().zip(0..) {
        let corner = (cell + gap) * uvec2(nth % 4, nth / 4);
        let part = &mut pixels[(corner.y * size.x + corner.x) as usize..];
        let mut demo = entry.open()?;
        demo.update(3.5)?;
        demo.draw(Target::with_stride(part, cell, Format::Rgba8Srgb, 4 * size.x as usize)?)?;
    }
    let mut sheet = Canvas::new(size, Format::Rgba8Srgb)?;
    for (row, drawn) in sheet.target().rows_mut().zip(pixels.chunks(size.x as usize)) {
        row.copy_from_slice(drawn.as_flattened());
    }
    Ok(sheet)
}

fn still_life() -> Outcome<Canvas> {
    let finish = |color: Vec3, metallic, roughness| Material {
        base_color: color.extend(1.0),
        metallic,
        roughness,
        ..Material::default()
    };
    let ball = |radius| Sphere { radius, slices: 96, stacks: 48, ..Sphere::default() }.build();
    let knot =
        TorusKnot { radius: 1.05, tube_radius: 0.26, segments: 384, sides: 48, ..TorusKnot::default() };
    let vase: Vec<_> = (0..=64_u8)
        .map(|nth| f32::from(nth) / 64.0)
        .map(|t| [0.42 + 0.24 * (5.6 * t + 0.1).sin() * (1.0 - 0.2 * t), 2.3 * t].into())
        .collect();
    let knot = knot.build()?.transformed(Affine3A::from_rotation_x(1.25));
    let vase = Lathe { profile: &vase, slices: 96, ..Lathe::default() }.build()?;
    let lying = |solid, radius| {
        let mesh = Platonic { solid, radius }.build()?;
        let turn = Quat::from_rotation_y(0.5) * Quat::from_rotation_arc(mesh.normals[0], Vec3::NEG_Y);
        Outcome::Ok(mesh.transformed(Affine3A::from_quat(turn)))
    };
    let things = [
        (knot, finish(vec3(1.0, 0.71, 0.29), 1.0, 0.22), 0.0, 0.0),
        (vase, finish(vec3(0.02, 0.25, 0.55), 0.0, 0.15), -2.8, -0.5),
        (ball(0.85)?, finish(Vec3::splat(0.92), 1.0, 0.12), 2.9, 0.0),
        (ball(0.42)?, finish(vec3(0.75, 0.04, 0.03), 0.0, 0.2), -1.6, 1.7),
        (ball(0.3)?, finish(vec3(0.9, 0.87, 0.8), 0.0, 0.3), 3.9, 1.5),
        (lying(Solid::Dodecahedron, 0.62)?, finish(vec3(0.95, 0.52, 0.38), 1.0, 0.3), -3.8, 1.2),
        (lying(Solid::Icosahedron, 0.52)?, finish(vec3(0.06, 0.5, 0.25), 0.0, 0.3), 1.5, 1.9),
    ];
    let mut scene = Scene::default();
    for (mesh, material, x, z) in things {
        let standing = DAffine3::from_translation(dvec3(x, -mesh.bounds().min.y, z));
        let (mesh, material) =
            (scene.add_mesh(mesh), scene.add_material(Material { double_sided: true, ..material }));
        scene.place("", mesh, material, standing);
    }
    let (floor, unlit) =
        (floor(&scene)?, scene.add_material(Material { unlit: true, ..Material::default() }));
    let floor = scene.add_mesh(floor);
    scene.place("floor", floor, unlit, DAffine3::IDENTITY);

    let camera = scene.camera_at(
        dvec3(0.0, 4.2, 13.0),
        dvec3(0.0, 1.45, 0.3),
        &Framing { fov_y: 0.37, ..Framing::default() },
    );

    Ok(Renderer::new().picture(&scene, &camera, &Settings::default(), uvec2(1600, 760))?)
}

/// A pool of light that fades into the background, with soft shadows that rays bake into its vertex colours.
fn floor(scene: &Scene) -> Outcome<Mesh> {
    let plane = Surface::new(|u, v| vec3(14.0 * u - 7.0, 0.0, 10.0 * v - 5.5));
    let mut floor = Surface { columns: 280, rows: 200, ..plane }.build()?;
    let lean = DMat3::from_rotation_x(-PI / 36.0) * DMat3::from_rotation_z(PI / 12.0);
    let sky =
        Viewpoint::default().sphere(1600).into_iter().map(|viewpoint| viewpoint.turn(scene.up) * DVec3::Z);
    let sky: Vec<_> = sky.filter(|direction| direction.y > 0.7).map(|direction| lean * direction).collect();
    let [red, green, blue, _] = Settings::default().background.map(f32::from);
    let background = (vec3(red, green, blue) / 255.0).map(rastrum_math::srgb_to_linear);
    let color = |position: &Vec3| {
        let origin = position.as_dvec3().with_y(-1e-3);
        let open = sky.iter().filter(|&&direction| scene.pick(&Ray { origin, direction }).is_none()).count();
        let pool =
            (1.0 - ((position - vec3(0.0, 0.0, -0.5)) / vec3(7.0, 1.0, 5.0)).length_squared()).max(0.0);
        (background * (1.0 + 3.5 * pool * pool) * (0.08 + 0.92 * open as f32 / sky.len() as f32)).extend(1.0)
    };
    floor.colors = floor.positions.iter().map(color).collect();
    Ok(floor)
}

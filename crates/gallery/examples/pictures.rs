//! Draws the README's two pictures: `cargo run --release -p rastrum-gallery --example pictures -- assets`.

use std::error::Error;
use std::fs::File;
use std::path::{Path, PathBuf};

use rastrum_gallery::DEMOS;
use rastrum_math::{Affine3A, DAffine3, Quat, Vec3, dvec3, uvec2, vec3};
use rastrum_mesh::Shape;
use rastrum_mesh::shapes::{Lathe, Platonic, Solid, Sphere, TorusKnot};
use rastrum_raster::{Canvas, Format, Target};
use rastrum_scene::{Framing, Ground, Material, Quality, Renderer, Scene, Settings};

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
    let glass = |attenuation_color| Material {
        transmission: 1.0,
        thickness: 1.0,
        attenuation_color,
        attenuation_distance: 1.0,
        ..finish(Vec3::ONE, 0.0, 0.0)
    };
    let lacquer = Material { clearcoat: 1.0, ..finish(vec3(0.02, 0.2, 0.55), 0.3, 0.45) };
    let velvet = Material {
        sheen_color: vec3(1.0, 0.35, 0.4),
        sheen_roughness: 0.5,
        ..finish(vec3(0.4, 0.01, 0.02), 0.0, 1.0)
    };
    let things = [
        (knot, finish(vec3(1.0, 0.71, 0.29), 1.0, 0.22), 0.0, 0.0),
        (vase, lacquer, -2.8, -0.5),
        (ball(0.85)?, finish(Vec3::splat(0.92), 1.0, 0.04), 2.9, 0.0),
        (ball(0.42)?, velvet, -1.6, 1.7),
        (ball(0.42)?, glass(Vec3::ONE), 3.7, 1.6),
        (lying(Solid::Dodecahedron, 0.62)?, finish(vec3(0.95, 0.52, 0.38), 1.0, 0.3), -3.8, 1.2),
        (lying(Solid::Icosahedron, 0.52)?, glass(vec3(0.15, 0.7, 0.4)), 1.5, 1.9),
    ];
    let mut scene = Scene::default();
    for (mesh, material, x, z) in things {
        let standing = DAffine3::from_translation(dvec3(x, -mesh.bounds().min.y, z));
        let (mesh, material) =
            (scene.add_mesh(mesh), scene.add_material(Material { double_sided: true, ..material }));
        scene.place("", mesh, material, standing);
    }
    let camera = scene.camera_at(
        dvec3(0.0, 4.2, 13.0),
        dvec3(0.0, 1.45, 0.3),
        &Framing { fov_y: 0.37, ..Framing::default() },
    );
    let (quality, ground, background) = (Quality::High, Some(Ground::Beneath), [0xdf, 0xe4, 0xea, 0xff]);
    let settings = Settings { quality, ground, background, ..Settings::default() };
    Ok(Renderer::new().picture(&scene, &camera, &settings, uvec2(1600, 760))?)
}

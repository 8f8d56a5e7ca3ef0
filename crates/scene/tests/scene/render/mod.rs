//! Pictures against formulas and exact geometry.

mod bounds;
mod culling;
mod environments;
mod faces;
mod materials;
mod own_draws;
mod parts;
mod placing;
mod shading;
mod shadows;
mod transparency;

use rastrum_math::{
    Camera, DAffine3, DVec3, Projection, UVec2, Vec2, Vec3, Vec4, dvec2, dvec3, linear_to_srgb, uvec2, vec2,
    vec3, vec4,
};
use rastrum_mesh::shapes::{Cube, Sphere};
use rastrum_mesh::{Indices, Mesh, Shape};
use rastrum_scene::*;

const SIZE: UVec2 = uvec2(32, 32);
const LIGHT: Vec3 = vec3(0.36, 0.8, 0.48);

/// From -1 to 1 in the plane z = 0, facing +Z.
fn square() -> Mesh {
    let uvs = vec![Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X];
    let positions = uvs.iter().map(|uv| ((uv - 0.5) * vec2(2.0, -2.0)).extend(0.0)).collect();
    Mesh {
        positions,
        normals: vec![Vec3::Z; 4],
        uvs,
        indices: Indices::U16(vec![0, 1, 2, 0, 2, 3]),
        ..Mesh::default()
    }
}

fn add(scene: &mut Scene, mesh: Mesh, material: Material, transform: DAffine3) {
    let (mesh, material) = (scene.add_mesh(mesh), scene.add_material(material));
    scene.place("", mesh, material, transform);
}

fn scene_of(mesh: Mesh, material: Material) -> Scene {
    let mut scene = Scene::default();
    add(&mut scene, mesh, material, DAffine3::IDENTITY);
    scene
}

fn with_image(
    mesh: Mesh,
    material: impl Fn(Map) -> Material,
    size: UVec2,
    texel: impl Fn(u32, u32) -> [u8; 4],
) -> Scene {
    let mut scene = scene_of(mesh, material(Map { sampler: Sampler::NEAREST, ..ImageId(0).into() }));
    scene.add_image(Image::from_fn("test", size, texel));
    scene
}

/// A camera in which the square just fills the picture, from its front if `side` is 1.
fn facing(side: f64) -> Camera {
    Camera::look_at(
        DVec3::Z * 5.0 * side,
        DVec3::ZERO,
        DVec3::Y,
        Projection::Orthographic { height: 2.0, near: 1.0, far: 9.0 },
    )
}

fn sunlit(shading: Shading) -> Settings {
    let lighting = Lighting::Sun { towards: LIGHT.as_dvec3(), ambient: 0.0 };
    Settings { shading, lighting, tone_map: ToneMap::None, background: [0, 0, 0, 255], ..Settings::default() }
}

const QUALITIES: [Quality; 3] = [Quality::Draft, Quality::Standard, Quality::High];

/// Linear light, under an environment with this `radiance` that is also the background.
fn within(radiance: impl Fn(Vec3) -> Vec3, quality: Quality) -> Settings {
    let environment = Some(Environment::from_fn(64, radiance));
    Settings { quality, environment, shows_environment: true, tone_map: ToneMap::None, ..Settings::default() }
}

fn ball() -> Mesh {
    Sphere { slices: 64, stacks: 32, ..Sphere::default() }.build().unwrap()
}

/// Each pixel's premultiplied colour before it is rounded.
fn floats(scene: &Scene, camera: &Camera, settings: &Settings, size: UVec2) -> Vec<Vec4> {
    let mut pixels = vec![Vec4::ZERO; size.element_product() as usize];
    Renderer::new()
        .render(scene, camera, settings, Target::new(&mut pixels, size, Format::Rgba32Float).unwrap())
        .unwrap();
    pixels
}

fn mean(pixels: &[Vec4]) -> Vec3 {
    pixels.iter().sum::<Vec4>().truncate() / pixels.len() as f32
}

fn picture(scene: &Scene, camera: &Camera, settings: &Settings) -> Vec<[u8; 4]> {
    Renderer::new().picture(scene, camera, settings, SIZE).unwrap().rgba().to_vec()
}

/// The colour in the middle before it is rounded: linear for PBR, and otherwise sRGB.
fn middle(scene: &Scene, camera: &Camera, settings: &Settings) -> Vec3 {
    floats(scene, camera, settings, uvec2(33, 33))[16 * 33 + 16].truncate()
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3, tolerance: f32) {
    assert!(found.abs_diff_eq(expected, tolerance), "{found}, not {expected}");
}

//! Twelve scenes, each of which loads another part of a rasterizer.

use std::f32::consts::{PI, TAU};

use fastrand::Rng;
use rastrum_math::{
    Affine3A, Camera, DAffine3, DQuat, DVec3, Projection, Quat, UVec2, Vec2, Vec3, dvec3, vec3,
};
use rastrum_mesh::shapes::{HeightField, Plane, Surface};
use rastrum_mesh::{Mesh, Shape, Topology};
use rastrum_scene::{AlphaMode, Framing, Image, Material, Samples, Scene, Settings, Shading};

use crate::{FULL_HD, cameras, classic, cube, sphere};

/// A scene, and how it is seen.
#[derive(Clone, Debug)]
pub struct Workload {
    /// What it is made of.
    pub name: String,
    /// What is drawn.
    pub scene: Scene,
    /// How it is drawn.
    pub settings: Settings,
    /// Of its pictures.
    pub size: UVec2,
    /// One for each frame.
    pub cameras: Vec<Camera>,
}

impl Workload {
    /// `scene` in half-Lambert shading, from six sides.
    pub fn new(name: &str, scene: Scene) -> Self {
        let cameras = cameras(&scene, &Framing::default(), FULL_HD);
        Self { name: name.into(), scene, settings: classic(), size: FULL_HD, cameras }
    }

    /// Seen from six places on a circle of this `radius` and `height`, towards `target`.
    fn circled(self, radius: f64, height: f64, target: DVec3) -> Self {
        let lens = Projection::Perspective { fov_y: 0.85, near: radius / 100.0, far: radius * 5.0 };
        let eye = |nth| DQuat::from_rotation_y(0.3 + f64::from(nth)) * dvec3(0.0, height, radius);
        Self {
            cameras: (0..6).map(|nth| Camera::look_at(eye(nth), target, DVec3::Y, lens)).collect(),
            ..self
        }
    }

    fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }
}

/// All twelve, made one at a time. `seed` varies their shapes and textures.
pub fn workloads(seed: u64) -> impl Iterator<Item = Workload> {
    let makers: [fn(&mut Rng) -> Workload; 12] = [
        |rng| Workload::new("12 large textured triangles", textured(cube(), Material::default(), 256, rng)),
        globe,
        |rng| {
            globe(rng)
                .with(|it| (it.name, it.settings.samples) = ("The same with 4x MSAA".into(), Samples::Four))
        },
        |rng| {
            let scene = textured(rock(20_000, rng), Material::default(), 512, rng);
            Workload::new("20,000 triangles at 256x256", scene).with(|it| it.size = UVec2::splat(256))
        },
        |rng| Workload::new("2 million triangles", plain(rock(2_000_000, rng))),
        hills,
        boulders,
        leaves,
        sprites,
        |rng| {
            Workload::new("150,000 lines", plain(Mesh { normals: Vec::new(), ..rock(100_000, rng).edges() }))
        },
        cloud,
        metal,
    ];
    makers.into_iter().map(move |make| make(&mut Rng::with_seed(seed)))
}

fn globe(rng: &mut Rng) -> Workload {
    Workload::new("100,000 textured triangles", textured(sphere(100_000), Material::default(), 2048, rng))
}

fn hills(rng: &mut Rng) -> Workload {
    let swell = swell(rng);
    let height = |x: f32, z: f32| 3.0 * swell(vec3(x, 0.0, z) / 40.0);
    let mut mesh = built(HeightField { height, size: Vec2::splat(200.0), columns: 500, rows: 500 });
    mesh.uvs.iter_mut().for_each(|uv| *uv *= 20.0);
    let scene = textured(mesh, Material::default(), 1024, rng);
    Workload::new("500,000 triangles at grazing angles", scene).circled(60.0, 7.0, DVec3::NEG_Y * 12.0)
}

fn boulders(rng: &mut Rng) -> Workload {
    let mut scene = Scene::default();
    for _ in 0..50 {
        let base_color_map = Some(scene.add_image(noise(256, |_| 1.0, rng)).into());
        let material = scene.add_material(Material { base_color_map, ..Material::default() });
        let mesh = scene.add_mesh(rock(600, rng));
        for _ in 0..100 {
            let (size, place) =
                (DVec3::splat(0.7 + rng.f64()), (vector(rng) * vec3(60.0, 4.0, 60.0)).as_dvec3());
            scene.place(
                "",
                mesh,
                material,
                DAffine3::from_scale_rotation_translation(size, turn(rng).as_dquat(), place),
            );
        }
    }
    Workload::new("5,000 objects, 3 million triangles", scene).circled(90.0, 18.0, DVec3::NEG_Y * 8.0)
}

fn leaves(rng: &mut Rng) -> Workload {
    let place =
        |_| Affine3A::from_rotation_translation(turn(rng), (vector(rng) + vector(rng)) * vec3(3.5, 1.5, 3.5));
    let material = Material { alpha_mode: AlphaMode::Mask(0.5), double_sided: true, ..Material::default() };
    let scene = textured(squares(20_000, 0.3, place), material, 256, rng);
    Workload::new("20,000 masked leaves", scene).circled(11.0, 2.0, DVec3::ZERO)
}

/// They lie from the bottom up, and are seen from above.
fn sprites(rng: &mut Rng) -> Workload {
    let place = |nth| {
        let place = (vector(rng) * 4.0).with_y(nth as f32 / 150.0 - 3.0);
        Affine3A::from_rotation_translation(Quat::from_rotation_y(TAU * rng.f32()), place)
    };
    let material = Material { alpha_mode: AlphaMode::Blend, unlit: true, ..Material::default() };
    let scene = textured(squares(600, 1.2, place), material, 256, rng);
    Workload::new("600 large blended sprites", scene).circled(2.0, 7.0, DVec3::ZERO)
}

fn cloud(rng: &mut Rng) -> Workload {
    let Mesh { mut positions, .. } = rock(4_000_000, rng);
    rng.shuffle(&mut positions);
    let colors = positions.iter().map(|position| (position.normalize() * 0.5 + 0.5).extend(1.0)).collect();
    let points = Mesh { topology: Topology::Points, positions, colors, ..Mesh::default() };
    Workload::new("2 million points in no order", plain(points))
}

fn metal(rng: &mut Rng) -> Workload {
    let mut mesh = rock(25_000, rng);
    mesh.compute_tangents().expect("it has normals and coordinates");
    let mut scene =
        textured(mesh, Material { metallic: 1.0, roughness: 1.0, ..Material::default() }, 2048, rng);
    let maps = [(); 2].map(|()| Some(scene.add_image(noise(2048, |_| 1.0, rng)).into()));
    [scene.materials[0].metallic_roughness_map, scene.materials[0].normal_map] = maps;
    let close = Workload::new("PBR with three 2048x2048 maps", scene).circled(2.0, 0.5, DVec3::ZERO);
    close.with(|it| it.settings.shading = Shading::Pbr)
}

fn built(shape: impl Shape) -> Mesh {
    shape.build().expect("the shape is sound")
}

/// A point in the cube from -1 to 1.
fn vector(rng: &mut Rng) -> Vec3 {
    vec3(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0
}

fn turn(rng: &mut Rng) -> Quat {
    Quat::from_scaled_axis(vector(rng) * PI)
}

/// A smooth field, within -1 and 1.
fn swell(rng: &mut Rng) -> impl Fn(Vec3) -> f32 + use<> {
    let waves =
        [2.0, 3.0, 6.0, 12.0, 24.0].map(|number| (vector(rng).normalize() * number, TAU * rng.f32(), number));
    move |at| waves.iter().map(|&(way, phase, number)| (at.dot(way) + phase).sin() * 0.85 / number).sum()
}

/// A lumpy ball of about this many triangles.
fn rock(triangles: u32, rng: &mut Rng) -> Mesh {
    let (swell, rows) = (swell(rng), (f64::from(triangles) / 4.0).sqrt() as u32);
    let point = |u: f32, v: f32| {
        let way = Quat::from_rotation_y(TAU * u) * vec3(0.0, (PI * v).cos(), (PI * v).sin());
        way * (1.0 + 0.25 * swell(way))
    };
    built(Surface { columns: 2 * rows, rows, closed_u: true, ..Surface::new(point) })
}

/// One mesh of `count` level squares, each moved to its `place`.
fn squares(count: usize, side: f32, place: impl FnMut(usize) -> Affine3A) -> Mesh {
    let (square, mut all) = (built(Plane { size: Vec2::splat(side), ..Plane::default() }), Mesh::default());
    for place in (0..count).map(place) {
        all.merge(&square.clone().transformed(place)).expect("all are triangles");
    }
    all
}

/// Colours with detail in every mip level. Blue is high, so that they also serve as normals. `alpha` is given the
/// distance from the middle.
fn noise(side: u32, alpha: fn(f32) -> f32, rng: &mut Rng) -> Image {
    let seed = rng.u64(..) >> 8;
    Image::from_fn("noise", UVec2::splat(side), |x, y| {
        let square =
            |octave: u32| u64::from(x >> octave) << 40 ^ u64::from(y >> octave) << 16 ^ u64::from(octave);
        let sum: Vec3 = (0..6).map(|octave| vector(&mut Rng::with_seed(seed ^ square(octave)))).sum();
        let distance = (UVec2::new(x, y).as_vec2() / side as f32 * 2.0 - 1.0).length();
        ((sum * 0.08 + vec3(0.5, 0.5, 0.85)).extend(alpha(distance)) * 255.0)
            .to_array()
            .map(|value| value as u8)
    })
}

fn plain(mesh: Mesh) -> Scene {
    crate::single(mesh, 0)
}

/// Unless `material` is opaque, its texture fades out in a circle.
fn textured(mesh: Mesh, material: Material, side: u32, rng: &mut Rng) -> Scene {
    let mut scene = plain(mesh);
    let alpha = match material.alpha_mode {
        AlphaMode::Opaque => |_| 1.0,
        AlphaMode::Mask(_) => |distance| 1.25 - distance,
        AlphaMode::Blend => |distance| 0.8 - 0.8 * distance,
    };
    let base_color_map = Some(scene.add_image(noise(side, alpha, rng)).into());
    scene.materials[0] = Material { base_color_map, ..material };
    scene
}

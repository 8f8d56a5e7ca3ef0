//! The scenes and the clock that the whole-frame benchmarks share.

mod workloads;

use std::time::Instant;

use fastrand::Rng;
use rastrum_math::{Camera, DAffine3, DQuat, DVec3, UVec2, Vec3, dvec3, uvec2};
use rastrum_mesh::shapes::{Cube, Sphere};
use rastrum_mesh::{Mesh, Shape};
use rastrum_scene::{
    AlphaMode, Framing, Image, Lighting, Material, Quality, Samples, Scene, Settings, Shading, ToneMap,
    Viewpoint,
};

pub use self::workloads::{Workload, workloads};

/// The size of most pictures.
pub const FULL_HD: UVec2 = uvec2(1920, 1080);
/// Towards the light.
pub const LIGHT: DVec3 = dvec3(0.36, 0.8, 0.48);

/// The share of the base colour that PBR shading adds to it.
pub const AMBIENT: f32 = 0.2;

/// Half-Lambert shading, without anti-aliasing.
pub fn classic() -> Settings {
    Settings {
        quality: Quality::Draft,
        shading: Shading::HalfLambert,
        lighting: Lighting::Sun { towards: LIGHT, ambient: AMBIENT },
        tone_map: ToneMap::None,
        samples: Samples::One,
        ..Settings::default()
    }
}

/// Six cameras round `scene`, in each of which it fills the picture.
pub fn cameras(scene: &Scene, framing: &Framing, size: UVec2) -> Vec<Camera> {
    Viewpoint::default()
        .turntable(6)
        .into_iter()
        .map(|viewpoint| scene.frame(viewpoint, framing, size))
        .collect()
}

/// The milliseconds that each of `jobs` takes for one of `views`: the mean over the views of the best of several
/// rounds. The jobs take turns, so that a busy moment slows them alike.
pub fn race<const N: usize>(views: usize, mut jobs: [&mut dyn FnMut(usize); N]) -> [f64; N] {
    let mut best = [(); N].map(|()| vec![f64::INFINITY; views]);
    for _round in 0..5 {
        for (job, best) in jobs.iter_mut().zip(&mut best) {
            for (view, best) in best.iter_mut().enumerate() {
                let start = Instant::now();
                job(view);
                *best = best.min(start.elapsed().as_secs_f64() * 1000.0);
            }
        }
    }
    best.map(|times| times.iter().sum::<f64>() / views as f64)
}

/// A sphere of about this many triangles.
pub fn sphere(triangles: u32) -> Mesh {
    let stacks = (f64::from(triangles) / 4.0).sqrt() as u32 + 1;
    Sphere { slices: 2 * stacks, stacks, ..Sphere::default() }.build().expect("the sphere is sound")
}

/// A cube with a whole texture on each face.
pub fn cube() -> Mesh {
    Cube::default().build().expect("the cube is sound")
}

/// A scene of one `mesh`, with a texture of `side` texels that has detail at every scale, or none if that is 0.
pub fn single(mesh: Mesh, side: u32) -> Scene {
    let mut scene = Scene::default();
    let wave = |x: u32, y: u32, channel: u32| {
        let octave =
            |octave: u32| (((x * (channel + 1) + y * (octave + 2)) as f32) / (2 << octave) as f32).sin();
        (128.0 + 18.0 * (0..6).map(octave).sum::<f32>()) as u8
    };
    let image =
        Image::from_fn("waves", UVec2::splat(side), |x, y| [0, 1, 2, 3].map(|channel| wave(x, y, channel)));
    let base_color_map = (side > 0).then(|| scene.add_image(image).into());
    let (mesh, material) =
        (scene.add_mesh(mesh), scene.add_material(Material { base_color_map, ..Material::default() }));
    scene.place("", mesh, material, DAffine3::IDENTITY);
    scene
}

/// `count` turned copies of a textured `mesh`, strewn through a box that holds about as much as they do.
pub fn crowd(mesh: Mesh, count: usize, alpha_mode: AlphaMode) -> Scene {
    let (mut scene, mut rng) = (single(mesh, 256), Rng::with_seed(0));
    scene.materials[0].alpha_mode = alpha_mode;
    if let AlphaMode::Mask(_) = alpha_mode {
        // Round holes. Where alpha wavers about the cutoff, two right renderers disagree all over.
        let (colors, middle) = (scene.images[0].source().decode().expect("it is in memory"), 32.0);
        scene.images[0] = Image::from_fn("holes", colors.size, |x, y| {
            let (texel, place) = (colors.texels().nth((y * colors.size.x + x) as usize), uvec2(x, y) % 64);
            let color = |channel| texel.map_or(0, |texel: &[u8]| texel[channel]);
            [color(0), color(1), color(2), (5.0 * (place.as_vec2() - middle).length()) as u8]
        });
    }
    let (first, side) = (scene.objects.remove(0), (count as f64).cbrt());
    let mut vector = || dvec3(rng.f64(), rng.f64(), rng.f64());
    for _ in 0..count {
        let (turn, place) = (DQuat::from_scaled_axis(vector() * 3.0), vector() * dvec3(8.0, 3.0, 8.0) * side);
        scene.objects.push(rastrum_scene::Object {
            transform: DAffine3::from_rotation_translation(turn, place),
            ..first.clone()
        });
    }
    scene
}

/// The vertices of a sphere, as coloured points.
pub fn points(count: u32) -> Mesh {
    let Mesh { positions, .. } = sphere(2 * count);
    let colors = positions.iter().map(|position: &Vec3| (position * 0.5 + 0.5).extend(1.0)).collect();
    Mesh { topology: rastrum_mesh::Topology::Points, positions, colors, ..Mesh::default() }
}

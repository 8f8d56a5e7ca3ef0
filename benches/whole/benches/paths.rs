//! Times each feature beside the plain frame that it is added to, and how time and memory grow.
//!
//! `cargo bench -p rastrum-benches --bench paths`

use std::sync::Arc;

use rastrum_benches::{FULL_HD, LIGHT, cameras, classic, crowd, cube, points, race, single, sphere};
use rastrum_math::{DAffine3, DQuat};
use rastrum_mesh::{Indices, Mesh};
use rastrum_raster::prelude::*;
use rastrum_scene::animation::{
    Attached, Attachment, Deformer, Influence, Joint, Node, Placement, Shape, Skin,
};
use rastrum_scene::{
    AlphaMode, Channel, Framing, Ground, Material, MeshId, Quality, Renderer, Scene, Settings, Shading,
    Viewpoint,
};

/// Something to draw, from any of six cameras.
#[derive(Clone)]
struct Shot {
    scene: Scene,
    settings: Settings,
    framing: Framing,
    size: UVec2,
    channel: Option<Channel>,
}

impl Shot {
    fn of(scene: Scene) -> Self {
        Self { scene, settings: classic(), framing: Framing::default(), size: FULL_HD, channel: None }
    }

    fn with(&self, change: impl FnOnce(&mut Self)) -> Self {
        let mut changed = self.clone();
        change(&mut changed);
        changed
    }

    fn job(self) -> impl FnMut(usize) {
        let Self { mut scene, settings, framing, size, channel } = self;
        let (cameras, mut renderer) = (cameras(&scene, &framing, size), Renderer::new());
        let mut canvas = Canvas::new(size, Format::Rgba8Srgb).unwrap();
        move |view: usize| {
            if !scene.rig.deformers.is_empty() {
                scene.rig.nodes[1].placement =
                    Placement::Matrix(DAffine3::from_quat(DQuat::from_rotation_y(view as f64 / 9.0)));
                scene.rest();
            }
            match channel {
                None => renderer.render(&scene, &cameras[view], &settings, canvas.target()).unwrap(),
                Some(channel) => {
                    canvas = renderer.measure(&scene, &cameras[view], &settings, size, channel).unwrap()
                }
            }
        }
    }
}

fn row(name: &str, mut before: impl FnMut(usize), mut after: impl FnMut(usize)) {
    let [before, after] = race(6, [&mut before, &mut after]);
    println!("{name:<44} {before:>9.3} {after:>9.3} {:>8.3}x", after / before);
}

fn change(name: &str, shot: &Shot, change: impl FnOnce(&mut Shot)) {
    row(name, shot.clone().job(), shot.with(change).job());
}

fn main() {
    println!("{:<44} {:>9} {:>9} {:>9}", "ms a frame", "before", "after", "ratio");
    // These come first, while the peak memory is still their own.
    frame_memory("20 million triangles", Shot::of(crowd(sphere(100_000), 200, AlphaMode::Opaque)));
    frame_memory(
        "8192x8192, 4x MSAA",
        Shot::of(single(sphere(100_000), 0))
            .with(|shot| (shot.size, shot.settings.samples) = (UVec2::splat(8192), Samples::Four)),
    );

    let globe = Shot::of(single(sphere(100_000), 1024));
    row("globe: a user's own shader", globe.clone().job(), own_shader(&globe));
    change("globe: orthographic", &globe, |shot| shot.framing.orthographic = true);
    change("globe: skinned every frame", &globe, |shot| skin(&mut shot.scene));
    change("globe: edges", &globe, |shot| shot.settings.edges = Some([0; 3]));
    change("globe: 1000x1000 texture", &globe, |shot| shot.scene = single(sphere(100_000), 1000));
    change("globe: PBR in the studio", &globe, |shot| {
        shot.settings = Settings { quality: Quality::Draft, samples: Samples::One, ..Settings::default() }
    });
    let mut studio = Shot::of(crowd(sphere(5000), 30, AlphaMode::Opaque));
    studio.settings = Settings { quality: Quality::Draft, ..Settings::default() };
    change("30 balls, draft: standard", &studio, |shot| shot.settings.quality = Quality::Standard);
    change("30 balls, draft: standard on the ground", &studio, |shot| {
        (shot.settings.quality, shot.settings.ground) = (Quality::Standard, Some(Ground::Beneath))
    });
    change("30 balls, draft at 512x512: high", &studio.with(|shot| shot.size = UVec2::splat(512)), |shot| {
        shot.settings.quality = Quality::High
    });
    for channel in [Channel::Depth, Channel::Normals, Channel::Ids] {
        change(&format!("globe: {channel:?}, into new memory"), &globe, |shot| shot.channel = Some(channel));
    }
    change("100,000 points: 8 pixels wide", &Shot::of(single(points(100_000), 0)), |shot| {
        shot.settings.point_size = 8.0
    });
    change("30,000 lines: 5 pixels wide", &Shot::of(single(sphere(20_000).edges(), 0)), |shot| {
        shot.settings.line_width = 5.0
    });
    let mut blended = Shot::of(crowd(cube(), 500, AlphaMode::Blend));
    blended.scene.materials[0].unlit = true;
    change("500 blended cubes: in sRGB", &blended, |shot| shot.settings.shading = Shading::Pbr);

    let dense = Shot::of(single(sphere(2_000_000), 0));
    row("triangles: 200,000 to 2 million", Shot::of(single(sphere(200_000), 0)).job(), dense.clone().job());
    change("triangles: 2 to 20 million", &dense, |shot| shot.scene = single(sphere(20_000_000), 0));
    change("pixels: 2 to 20 million", &globe, |shot| shot.size = uvec2(6072, 3415));
    change("draws: 1,000 to 10,000", &Shot::of(crowd(cube(), 1000, AlphaMode::Opaque)), |shot| {
        shot.scene = crowd(cube(), 10_000, AlphaMode::Opaque)
    });
    change("draws: 10,000 to 100,000", &Shot::of(crowd(cube(), 10_000, AlphaMode::Opaque)), |shot| {
        shot.scene = crowd(cube(), 100_000, AlphaMode::Opaque)
    });
    change("cube: 64x64", &Shot::of(single(cube(), 256)), |shot| shot.size = UVec2::splat(64));
    for (name, [few, many]) in [
        (
            "behind a wall: 1,000 to 10,000 objects",
            [1000, 10_000].map(|count| crowd(sphere(600), count, AlphaMode::Opaque)),
        ),
        (
            "behind a wall: 1 to 10 million triangles",
            [1_000_000, 10_000_000].map(|count| single(sphere(count), 0)),
        ),
    ] {
        row(name, behind_a_wall(few), behind_a_wall(many));
    }
}

/// Draws `scene` from behind a wall that hides it.
fn behind_a_wall(mut scene: Scene) -> impl FnMut(usize) {
    let camera = scene.frame(Viewpoint::default(), &Framing::default(), FULL_HD);
    let (near, far) = camera.projection.depth_range();
    let camera = Camera { projection: camera.projection.with_depth_range(near / 4.0, far), ..camera };
    let shape = DAffine3::from_scale_rotation_translation(
        dvec3(1.0, 1.0, 0.01) * near,
        DQuat::IDENTITY,
        DVec3::NEG_Z * near / 2.0,
    );
    let (wall, material) = (scene.add_mesh(cube()), scene.add_material(Material::default()));
    scene.place("wall", wall, material, camera.pose * shape);
    let (mut renderer, mut canvas) = (Renderer::new(), Canvas::new(FULL_HD, Format::Rgba8Srgb).unwrap());
    move |_| renderer.render(&scene, &camera, &classic(), canvas.target()).unwrap()
}

/// Prints how much the process's peak memory grows in drawing, beyond the scene and the picture.
fn frame_memory(name: &str, shot: Shot) {
    let kilobytes = |field: &str| -> Option<f64> {
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        status.lines().find_map(|line| line.strip_prefix(field))?.trim().trim_end_matches(" kB").parse().ok()
    };
    let (picture, mut job) = (4.0 * f64::from(shot.size.element_product()) / 1024.0, shot.job());
    let before = kilobytes("VmRSS:");
    (0..6).for_each(&mut job);
    if let (Some(before), Some(peak)) = (before, kilobytes("VmHWM:")) {
        println!("{name}: {:.1} MB of working memory", (peak - before - picture) / 1024.0);
    }
}

/// Binds the top of the first mesh to a joint that turns.
fn skin(scene: &mut Scene) {
    let Mesh { positions, normals, .. } = scene.mesh(MeshId(0)).clone();
    let pull = |position: &Vec3| Influence {
        joints: [0, 1, 0, 0],
        weights: [1.0 - position.y, 1.0 + position.y, 0.0, 0.0],
    };
    let shape = Shape {
        influences: vec![positions.iter().map(pull).collect()],
        positions,
        normals,
        ..Shape::default()
    };
    scene.rig.nodes = vec![Node::default(); 2];
    scene
        .rig
        .skins
        .push(Skin { joints: [0, 1].map(|node| Joint { node, inverse_bind: DAffine3::IDENTITY }).into() });
    scene.rig.attachments.push(Attachment { node: 0, attached: Attached::Skinned { object: 0, skin: 0 } });
    scene.rig.deformers.push(Deformer { mesh: MeshId(0), shape: Arc::new(shape), node: 0, skin: Some(0) });
}

/// The stock half-Lambert shader, as a user would write it in a crate of their own.
struct HalfLambert<'a> {
    to_clip: Mat4,
    mesh: &'a Mesh,
    texture: &'a Texture,
}

impl Shader for HalfLambert<'_> {
    type Vertex = Vec3;
    type Varyings<S: Simd> = (Vec2s<S>, Vec3s<S>);

    #[inline(always)]
    fn position<S: Simd>(&self, vertices: Vertices<'_, S, Vec3>) -> Vec4s<S> {
        self.to_clip * vertices.values().extend(1.0)
    }

    #[inline(always)]
    fn varyings<S: Simd>(&self, vertices: Vertices<'_, S, Vec3>) -> Self::Varyings<S> {
        (vertices.fetch(&self.mesh.uvs), vertices.fetch(&self.mesh.normals))
    }

    #[inline(always)]
    fn fragment<S: Simd>(&self, fragments: &mut Fragments<'_, S, Self>) -> Vec4s<S> {
        let texel = fragments.sample(self.texture, &Sampler::TRILINEAR, |(uv, _)| uv);
        let light = fragments.get(|(_, normal)| normal).normalize().dot(LIGHT.as_vec3()) * 0.5 + 0.5;
        (texel.truncate() * light).extend(1.0)
    }
}

fn own_shader(shot: &Shot) -> impl FnMut(usize) {
    let (mesh, texture) =
        (shot.scene.mesh(MeshId(0)), shot.scene.images[0].texture(ColorSpace::Unorm).unwrap());
    let Indices::U16(indices) = &mesh.indices else { panic!("the globe has 16-bit indices") };
    let (cameras, mut rasterizer) = (cameras(&shot.scene, &shot.framing, shot.size), Rasterizer::new());
    let mut canvas = Canvas::new(shot.size, Format::Rgba8Unorm).unwrap();
    move |view| {
        let shader = HalfLambert { to_clip: cameras[view].to_clip(shot.size).as_mat4(), mesh, texture };
        let draw = Draw::new(shader, &mesh.positions)
            .indices(indices)
            .state(State { cull_mode: CullMode::Back, ..State::default() });
        rasterizer.render(Pass::new(canvas.target()), &[draw]).unwrap();
    }
}

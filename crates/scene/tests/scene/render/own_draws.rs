//! Draws of the user's own in a stock frame, against the same objects drawn by the stock shaders.

use rastrum_raster::prelude::*;

use super::{DAffine3, Mesh, Shape, Sphere, add, facing, scene_of, square, sunlit};
use rastrum_scene::{
    AlphaMode, Channel, DrawList, Error, Material, Phase, Renderer, Scene, Settings, Shading,
};

const SIZE: UVec2 = uvec2(90, 70);
const ORANGE: Vec4 = vec4(0.9, 0.2, 0.02, 1.0);

struct Plain(Mat4, Vec4);

impl Shader for Plain {
    type Vertex = Vec3;
    type Varyings<S: Simd> = ();

    fn position<S: Simd>(&self, vertices: Vertices<'_, S, Vec3>) -> Vec4s<S> {
        self.0 * vertices.values().extend(1.0)
    }

    fn varyings<S: Simd>(&self, _: Vertices<'_, S, Vec3>) {}

    fn fragment<S: Simd>(&self, fragments: &mut Fragments<'_, S, Self>) -> Vec4s<S> {
        Vec4s::splat(fragments.simd(), self.1)
    }
}

fn unlit(base_color: Vec4) -> Material {
    let alpha_mode = if base_color.w < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque };
    Material { base_color, alpha_mode, unlit: true, double_sided: true, ..Material::default() }
}

fn drawn(list: &DrawList) -> Canvas {
    let mut canvas = Canvas::new(SIZE, Format::Rgba8Srgb).unwrap();
    Renderer::new().draw(list, canvas.target()).unwrap();
    canvas
}

#[track_caller]
fn assert_alike(found: &Canvas, expected: &Canvas) {
    let differs = |(a, b): &(&[u8; 4], &[u8; 4])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 1);
    assert!(found.rgba().iter().zip(expected.rgba()).filter(differs).count() <= 1);
}

#[test]
fn an_own_draw_cuts_through_a_stock_object_as_a_stock_one_does_sample_for_sample() {
    let ball = Sphere::default().build().unwrap();
    let slant = DAffine3::from_rotation_y(0.9) * DAffine3::from_scale(DVec3::splat(1.3));
    let lenses = [
        Projection::Perspective { fov_y: 0.7, near: 1.0, far: 9.0 },
        // Ordinary depth would have only a few steps across the ball.
        Projection::Perspective { fov_y: 0.7, near: 1e-5, far: f64::INFINITY },
        Projection::Orthographic { height: 3.0, near: 0.0, far: 9.0 },
    ];
    for (lens, shading) in
        lenses.into_iter().flat_map(|lens| [(lens, Shading::Pbr), (lens, Shading::HalfLambert)])
    {
        let camera = Camera::look_at(dvec3(0.3, 0.8, 5.0), DVec3::ZERO, DVec3::Y, lens);
        // A stock object would cast a shadow.
        let settings = Settings { quality: rastrum_scene::Quality::Draft, ..sunlit(shading) };
        let (mut scene, square) = (scene_of(ball.clone(), Material::default()), square());
        let mut list = DrawList::new(&scene, &camera, &settings, SIZE).unwrap();
        list.add(rastrum_scene::draw_mesh(Plain((camera.to_clip(SIZE) * slant).as_mat4(), ORANGE), &square));
        let found = drawn(&list);
        drop(list);

        add(&mut scene, square, unlit(ORANGE), slant);
        assert_alike(&found, &Renderer::new().picture(&scene, &camera, &settings, SIZE).unwrap());
    }
}

#[test]
fn an_own_draw_is_sorted_among_the_transparent_parts() {
    let (panes, square) = ([(1.0, Vec4::X), (0.0, Vec4::Y), (-1.0, Vec4::Z)], square());
    let place = |z: f64| DAffine3::from_translation(DVec3::Z * z);
    let mut scene = Scene::default();
    panes.iter().for_each(|(z, color)| add(&mut scene, square.clone(), unlit(color.with_w(0.5)), place(*z)));
    let settings = sunlit(Shading::Pbr);
    let mut list = DrawList::new(&scene, &facing(1.0), &settings, SIZE).unwrap();
    let expected = drawn(&list);

    let middle = list.parts.remove(1);
    assert_eq!((middle.object(), middle.material().base_color.y), (Some(1), 1.0));
    list.add_to(
        Phase::Transparent(DVec3::ZERO),
        middle.draw(Plain(middle.to_clip(), middle.material().base_color)),
    );
    assert_alike(&drawn(&list), &expected);
}

#[test]
fn a_stock_part_can_write_the_stencil_that_an_own_draw_tests() {
    let (mut scene, settings) = (Scene::default(), sunlit(Shading::Unlit));
    add(&mut scene, square(), unlit(Vec4::ONE), DAffine3::from_scale(DVec3::splat(0.5)));
    let (square, mut list) = (square(), DrawList::new(&scene, &facing(1.0), &settings, SIZE).unwrap());
    list.parts[0].state.stencil = Some(StencilState::replace(3));
    let state = State { stencil: Some(StencilState::test(CompareFunction::NotEqual, 3)), ..State::default() };
    let in_front = list.to_clip(DAffine3::from_translation(DVec3::Z));
    list.add(rastrum_scene::draw_mesh(Plain(in_front, Vec4::W + Vec4::X), &square).state(state));
    let picture = drawn(&list);
    assert_eq!([picture.rgba()[35 * 90 + 45], picture.rgba()[35 * 90 + 20]], [[255; 4], [255, 0, 0, 255]]);

    let mut small = Canvas::new(uvec2(9, 7), Format::Rgba8Srgb).unwrap();
    assert_eq!(Renderer::new().draw(&list, small.target()), Err(Error::TargetSize(SIZE, uvec2(9, 7))));
}

#[test]
fn a_mesh_keeps_its_topology_in_a_new_state() {
    let lines: Mesh = square().edges();
    let draw = || rastrum_scene::draw_mesh(Plain(Mat4::IDENTITY, ORANGE), &lines);
    let topology = |state| draw().state(state).current_state().topology;
    assert_eq!(topology(State { line_width: 3.0, ..State::default() }), rastrum_raster::Topology::LineList);
    let points = rastrum_raster::Topology::PointList;
    assert_eq!(topology(State { topology: points, ..State::default() }), points);
}

#[test]
fn depth_normals_and_ids_come_from_one_pass_into_the_callers_buffers() {
    let mut scene = Scene::default();
    add(&mut scene, square(), Material::default(), DAffine3::from_translation(DVec3::X * 99.0));
    add(&mut scene, square(), Material::default(), DAffine3::from_rotation_y(0.5));
    let (mut depth, mut normals, mut ids) = (vec![9.0_f32; 6300], vec![Vec3::ONE; 6300], vec![9_u32; 6300]);
    let (mut renderer, camera) = (Renderer::new(), facing(1.0));
    renderer.start_counting();
    let outputs = [
        (Channel::Ids, Target::new(&mut ids, SIZE, Format::R32Uint).unwrap()),
        (Channel::Normals, Target::new(&mut normals, SIZE, Format::Rgb32Float).unwrap()),
        (Channel::Depth, Target::new(&mut depth, SIZE, Format::R32Float).unwrap()),
    ];
    renderer.measure_into(&scene, &camera, &Settings::default(), outputs).unwrap();
    assert_eq!(renderer.stop_counting().passes, 1);
    for column in 0..90 {
        let (x, at) = ((column as f32 - 44.5) / 35.0, 20 * 90 + column);
        let expected = match x.abs() < 0.5_f32.cos() {
            true => (2, vec3(0.5_f32.sin(), 0.0, 0.5_f32.cos()), 5.0 + x * 0.5_f32.tan()),
            false => (0, Vec3::ZERO, 0.0),
        };
        assert!(
            ids[at] == expected.0
                && normals[at].abs_diff_eq(expected.1, 1e-5)
                && (depth[at] - expected.2).abs() < 1e-3
        );
    }
    let wrong = [(Channel::Depth, Target::new(&mut ids, SIZE, Format::Rgba8Srgb).unwrap())];
    let refusal = renderer.measure_into(&scene, &camera, &Settings::default(), wrong);
    assert_eq!(refusal, Err(Error::ChannelFormat(Channel::Depth, Format::Rgba8Srgb)));
}

//! What is left out because it cannot show, which must change no pixel.

use rastrum_raster::CompareFunction;

use super::*;

#[test]
fn a_large_mesh_looks_the_same_once_it_is_culled_in_clusters() {
    // The shell is open, so back faces that are wrongly kept or dropped would show.
    let shell =
        Sphere { slices: 640, stacks: 40, slice_range: Some(0..512), ..Sphere::default() }.build().unwrap();
    let lenses = [
        Projection::Perspective { fov_y: 0.5, near: 0.1, far: 9.0 },
        Projection::Orthographic { height: 1.5, near: 0.1, far: 9.0 },
    ];
    for case in 0..16 {
        let mut scene =
            scene_of(shell.clone(), Material { double_sided: case & 1 == 1, ..Material::default() });
        let scale = if case & 2 == 0 { DVec3::ONE } else { dvec3(-1.4, 0.6, 1.0) };
        scene.objects[0].transform = DAffine3::from_rotation_y(case as f64) * DAffine3::from_scale(scale);
        let camera =
            Camera::look_at(dvec3(1.0, 0.7, 2.5), dvec3(0.6, 0.2, 0.0), DVec3::Y, lenses[case >> 2 & 1]);
        let settings = Settings { edges: (case % 3 == 1).then_some([255, 0, 0]), ..sunlit(Shading::Normals) };
        let draw = || Renderer::new().picture(&scene, &camera, &settings, uvec2(90, 70)).unwrap();
        let first = draw();
        assert!(first.rgba().iter().filter(|pixel| **pixel != [0, 0, 0, 255]).count() > 300);
        assert!((0..6).all(|_| draw() == first), "case {case}");
    }
}

#[test]
fn a_mesh_that_is_far_finer_than_the_pixels_looks_the_same_once_its_groups_are_culled() {
    let mut fine = Sphere { slices: 480, stacks: 160, ..Sphere::default() }.build().unwrap();
    fine.positions.iter_mut().for_each(|at| *at *= 1.0 + 0.1 * (9.0 * at.x).sin() * (7.0 * at.y).cos());
    let lenses = [
        Projection::Perspective { fov_y: 1.3, near: 0.1, far: 99.0 },
        Projection::Orthographic { height: 5.0, near: 0.1, far: 99.0 },
    ];
    for case in 0..4 {
        let mut scene = scene_of(fine.clone(), Material::default());
        scene.objects[0].transform =
            DAffine3::from_rotation_z(case as f64) * DAffine3::from_scale(dvec3(-1.4, 0.8, 1.0));
        let camera = Camera::look_at(dvec3(1.0, 0.7, 3.0), DVec3::X, DVec3::Y, lenses[case & 1]);
        let settings =
            Settings { samples: [Samples::One, Samples::Four][case >> 1], ..sunlit(Shading::Normals) };
        let faces = || Renderer::new().measure(&scene, &camera, &settings, SIZE, Channel::Faces).unwrap();
        let first = (picture(&scene, &camera, &settings), faces());
        assert!(first.1.words().iter().filter(|&&face| face > 0).count() > 100);
        assert!((0..4).all(|_| (picture(&scene, &camera, &settings), faces()) == first), "case {case}");
    }
}

/// 200 balls behind two walls, which leave a gap that is narrower than a pixel, and end before the picture does.
fn walled(wall: Material) -> Scene {
    let (mut scene, mut rng) = (Scene::default(), fastrand::Rng::with_seed(2));
    let small = scene.add_mesh(Sphere { slices: 16, stacks: 8, ..Sphere::default() }.build().unwrap());
    let material = scene.add_material(Material::default());
    for _ in 0..200 {
        let place = dvec3(rng.f64() * 6.0 - 3.0, rng.f64() * 4.0 - 2.0, -0.05 - 2.0 * rng.f64());
        scene.place(
            "",
            small,
            material,
            DAffine3::from_translation(place) * DAffine3::from_scale(DVec3::splat(0.1)),
        );
    }
    for x in [-4.004, 1.004] {
        let place = DAffine3::from_translation(DVec3::X * (x + 1.0))
            * DAffine3::from_scale(dvec3(if x < 0.0 { 4.0 } else { 1.0 }, 3.0, 1.0));
        add(&mut scene, square(), wall.clone(), place);
    }
    scene
}

/// A picture, and how many primitives its passes were given.
fn counted(list: &DrawList, size: UVec2) -> (Canvas, u64) {
    let (mut renderer, mut canvas) = (Renderer::new(), Canvas::new(size, Format::Rgba8Srgb).unwrap());
    renderer.start_counting();
    renderer.draw(list, canvas.target()).unwrap();
    (canvas, renderer.stop_counting().primitives)
}

#[test]
fn what_lies_behind_a_wall_is_left_out_and_the_picture_stays_the_same() {
    let (scene, size) = (walled(Material::default()), uvec2(403, 251));
    let lenses = [
        Projection::Perspective { fov_y: 0.8, near: 0.1, far: f64::INFINITY },
        Projection::Orthographic { height: 4.5, near: 0.1, far: 99.0 },
    ];
    for case in 0..8 {
        let camera =
            Camera::look_at(dvec3(0.1 * case as f64, 0.3, 5.0), DVec3::ZERO, DVec3::Y, lenses[case & 1]);
        let (samples, edges) =
            ([Samples::One, Samples::Four][case >> 1 & 1], (case > 3).then_some([255, 0, 0]));
        let settings = Settings { samples, edges, line_width: 3.0, ..sunlit(Shading::Normals) };
        let mut list = DrawList::new(&scene, &camera, &settings, size).unwrap();
        let (culled, fewer) = counted(&list, size);
        // A state that is changed, however harmlessly, turns culling off.
        list.parts[0].state.point_size = 2.0;
        let (whole, all) = counted(&list, size);
        assert!(culled == whole && 2 * fewer < all, "case {case}: {fewer} of {all}");
    }
}

#[test]
fn nothing_is_left_out_behind_glass_or_a_veil_or_if_a_part_ignores_depth() {
    let (size, settings) = (uvec2(403, 251), Settings { quality: Quality::Draft, ..Settings::default() });
    let camera = Camera::look_at(
        DVec3::Z * 5.0,
        DVec3::ZERO,
        DVec3::Y,
        Projection::Orthographic { height: 4.5, near: 0.1, far: 99.0 },
    );
    let veil = Material { alpha_mode: AlphaMode::Blend, base_color: Vec4::splat(0.5), ..Material::default() };
    for (wall, ignores_depth) in [
        (Material { transmission: 1.0, ..Material::default() }, false),
        (veil, false),
        (Material::default(), true),
    ] {
        let scene = walled(wall);
        let mut list = DrawList::new(&scene, &camera, &settings, size).unwrap();
        if ignores_depth {
            list.parts[0].state.depth_compare = CompareFunction::Always;
        }
        let all: usize = list.parts.iter().map(|part| part.mesh().primitive_count()).sum();
        assert!(counted(&list, size).1 >= all as u64);
    }
}

//! Fitted cameras, judged by projecting every vertex.

use rastrum_math::{Camera, DAffine3, DQuat, DVec2, DVec3, UVec2, Vec3, dvec3, uvec2, vec3};
use rastrum_mesh::shapes::{Plane, PointCloud, Pyramid, TorusKnot};
use rastrum_mesh::{Indices, Mesh, Shape, Topology};
use rastrum_scene::{Framing, Material, Renderer, Scene, Settings, Up, Viewpoint};

const SIZE: UVec2 = uvec2(400, 300);

fn framings() -> [Framing; 3] {
    let default = Framing::default();
    [default, Framing { fov_y: 1.5, margin: 0.1, ..default }, Framing { orthographic: true, ..default }]
}

fn scene_of(mesh: Mesh, transforms: impl IntoIterator<Item = DAffine3>) -> Scene {
    let mut scene = Scene::default();
    let (mesh, material) = (scene.add_mesh(mesh), scene.add_material(Material::default()));
    transforms.into_iter().for_each(|transform| _ = scene.place("", mesh, material, transform));
    scene
}

/// The shares of the picture that stay empty at its top left and bottom right. All vertices must be between the planes.
fn gaps(scene: &Scene, camera: &Camera, size: UVec2) -> [DVec2; 2] {
    let (mut gaps, (near, far)) = ([DVec2::INFINITY; 2], camera.projection.depth_range());
    for object in &scene.objects {
        for position in &scene.mesh(object.parts[0].mesh).positions {
            let seen = camera.project(object.transform.transform_point3(position.as_dvec3()), size).unwrap();
            assert!(0.0 <= near && near < seen.z && seen.z < far, "{} is outside {near}..{far}", seen.z);
            let share = seen.truncate() / size.as_dvec2();
            gaps = [gaps[0].min(share), gaps[1].min(1.0 - share)];
        }
    }
    gaps
}

fn varied_scenes() -> Vec<Scene> {
    let scattered = (0..40).map(|nth| {
        let nth = f64::from(nth);
        let place = dvec3(7.0 * nth.sin(), (2.0 * nth).cos(), 0.1 * nth);
        DAffine3::from_scale_rotation_translation(dvec3(-1.0, 0.5, 2.0), DQuat::from_rotation_x(nth), place)
    });
    let pyramid = || Pyramid::default().build().unwrap();
    vec![
        scene_of(TorusKnot::default().build().unwrap(), scattered),
        scene_of(PointCloud { count: 3000, ..PointCloud::default() }.build().unwrap(), [DAffine3::IDENTITY]),
        scene_of(Plane::default().build().unwrap(), [DAffine3::IDENTITY]),
        scene_of(pyramid(), [DAffine3::from_scale(DVec3::splat(1e-12))]),
        scene_of(pyramid(), [DAffine3::from_scale(dvec3(1e12, 1e14, 1e12))]),
        scene_of(pyramid(), [DAffine3::from_translation(dvec3(4e6, -5e7, 300.0))]),
    ]
}

#[test]
fn a_single_view_touches_the_margin_and_is_centred() {
    for (scene, framing) in
        varied_scenes().iter().flat_map(|scene| framings().map(|framing| (scene, framing)))
    {
        for size in [SIZE, uvec2(100, 500)] {
            let [before, after] = gaps(scene, &scene.frame(Viewpoint::default(), &framing, size), size);
            assert!((before.min(after).min_element() - framing.margin).abs() < 1e-6, "{before} {after}");
            assert!(before.abs_diff_eq(after, 0.005), "{before} {after}");
        }
    }
}

#[test]
fn a_very_wide_lens_keeps_the_scene_centred_and_within_the_margin() {
    for (scene, degrees) in
        varied_scenes().iter().flat_map(|scene| [120.0, 140.0, 170.0].map(|fov| (scene, fov)))
    {
        let framing = Framing { fov_y: f64::to_radians(degrees), ..Framing::default() };
        let [before, after] = gaps(scene, &scene.frame(Viewpoint::default(), &framing, SIZE), SIZE);
        assert!(before.min_element() > framing.margin - 1e-6, "{degrees}: {before}");
        assert!(before.abs_diff_eq(after, 1e-6), "{degrees}: {before} {after}");
    }
}

#[test]
fn one_fit_holds_for_every_view_and_is_tight_for_one() {
    for (scene, framing) in
        varied_scenes().iter().flat_map(|scene| framings().map(|framing| (scene, framing)))
    {
        for viewpoints in [Viewpoint::default().turntable(7), Viewpoint::default().sphere(7)] {
            let fit = scene.fit(&viewpoints, &framing, SIZE);
            let all = viewpoints.iter().flat_map(|&viewpoint| gaps(scene, &fit.camera(viewpoint), SIZE));
            let least = all.map(DVec2::min_element).fold(1.0, f64::min);
            assert!((least - framing.margin).abs() < 1e-6, "{least}");
        }
    }
}

#[test]
fn vertices_that_are_not_drawn_do_not_count() {
    let corners = [Vec3::X, Vec3::Y, Vec3::Z];
    let strays = [Vec3::splat(100.0), Vec3::NAN, vec3(f32::INFINITY, 0.0, 0.0)];
    let frame = |positions: Vec<Vec3>, indices: Vec<u16>| {
        let scene =
            scene_of(Mesh::new(Topology::Points, positions, Indices::U16(indices)), [DAffine3::IDENTITY]);
        scene.frame(Viewpoint::default(), &Framing::default(), SIZE)
    };
    assert_eq!(frame([corners, strays].concat(), vec![0, 1, 2, 4, 5]), frame(corners.into(), vec![0, 1, 2]));
}

#[test]
fn scenes_without_extent_get_a_usable_camera() {
    let points =
        |points: &[Vec3]| scene_of(Mesh::new(Topology::Points, points, Indices::None), [DAffine3::IDENTITY]);
    let (end_on, settings) =
        (Viewpoint::from_degrees(0.0, 0.0), Settings { point_size: 2.0, ..Settings::default() });
    for framing in framings() {
        for (scene, shows) in [
            (points(&[]), false),
            (points(&[Vec3::splat(1e6)]), true),
            (points(&[Vec3::ZERO, Vec3::Z]), true),
        ] {
            let size = UVec2::splat(9);
            let picture = Renderer::new()
                .picture(&scene, &scene.frame(end_on, &framing, size), &settings, size)
                .unwrap();
            assert_eq!(picture.rgba()[4 * 9 + 4] != settings.background, shows);
        }
    }
}

#[test]
fn angles_count_from_the_front_about_the_up_axis() {
    let towards_eye =
        |azimuth, elevation, up| Viewpoint::from_degrees(azimuth, elevation).turn(up) * DVec3::Z;
    assert!(towards_eye(0.0, 0.0, Up::Y).abs_diff_eq(DVec3::Z, 1e-12));
    assert!(towards_eye(0.0, 0.0, Up::Z).abs_diff_eq(DVec3::NEG_Y, 1e-12));
    assert!(towards_eye(90.0, 0.0, Up::Y).abs_diff_eq(DVec3::X, 1e-12));
    assert!(towards_eye(90.0, 0.0, Up::Z).abs_diff_eq(DVec3::X, 1e-12));
    for up in [Up::X, Up::Y, Up::Z, Up::NegX, Up::NegY, Up::NegZ] {
        assert!(towards_eye(70.0, 90.0, up).abs_diff_eq(up.vector(), 1e-12));
    }
}

//! Outlines and sections.

use rastrum_math::Allowance;

use super::*;

/// How many pixels' worth of black ink each row of a white picture has.
fn ink(scene: &Scene, quality: Quality, shading: Shading) -> Vec<f32> {
    let settings =
        Settings { outline: Some([0; 3]), line_width: 3.0, background: [255; 4], quality, ..sunlit(shading) };
    let camera =
        Camera { projection: Projection::Orthographic { height: 4.0, near: 1.0, far: 9.0 }, ..facing(1.0) };
    let pixels = floats(scene, &camera, &settings, uvec2(128, 128));
    pixels.chunks(128).map(|row| row.iter().map(|pixel| 1.0 - pixel.x.min(1.0)).sum()).collect()
}

fn white() -> Material {
    Material { emissive: Vec3::ONE, ..Material::default() }
}

/// The area of the cap.
fn cut(mut scene: Scene, axis: Up, position: Option<f64>) -> f64 {
    let count = scene.objects.len();
    scene.cut(Section { axis, position }, &Allowance::default()).unwrap();
    scene
        .objects
        .get(count)
        .map_or(0.0, |cap| scene.mesh(cap.parts[0].mesh).area() * cap.transform.x_axis.length_squared())
}

fn cube(side: f32) -> Mesh {
    let mut cube = Cube::default().build().unwrap();
    let scale = side / cube.bounds().size().x as f32;
    cube.positions.iter_mut().for_each(|at| *at *= scale);
    cube
}

#[test]
fn a_ball_has_a_ring_of_the_width_that_was_asked_for() {
    let radius = ball().bounds().max.y as f32 * 32.0;
    for (quality, shading) in
        QUALITIES.map(|quality| (quality, Shading::Pbr)).into_iter().chain([(Quality::Draft, Shading::Unlit)])
    {
        let total: f32 = ink(&scene_of(ball(), white()), quality, shading).iter().sum();
        assert!((total / (std::f32::consts::TAU * radius * 3.0) - 1.0).abs() < 0.06, "{quality:?}: {total}");
    }
}

#[test]
fn no_line_runs_between_the_materials_of_one_face() {
    let half = |corners| Mesh { indices: Indices::U16(corners), ..square() };
    let mut scene = scene_of(half(vec![0, 1, 2]), white());
    let part = Part { mesh: scene.add_mesh(half(vec![0, 2, 3])), material: scene.add_material(white()) };
    scene.objects[0].parts.push(part);
    assert_eq!(ink(&scene, Quality::Draft, Shading::Unlit)[50], 6.0);
    // Once that half has moved away, the diagonal is a border.
    scene.mesh_mut(part.mesh).positions.iter_mut().for_each(|at| at.x += 100.0);
    let found = ink(&scene, Quality::Draft, Shading::Unlit)[50];
    assert!((found - 3.0 - 3.0 * 2_f32.sqrt()).abs() < 0.3, "{found}");
}

#[test]
fn a_cap_covers_solids_and_leaves_their_hollows() {
    let (mut hollow, mut hole) = (cube(4.0), cube(2.0));
    hole.reverse_winding();
    hollow.merge(&hole).unwrap();
    let mut scene = scene_of(hollow, white());
    assert!((cut(scene.clone(), Up::Z, None) - 12.0).abs() < 1e-4);
    assert!((cut(scene.clone(), Up::NegX, Some(1.5)) - 16.0).abs() < 1e-4);
    assert_eq!(cut(scene.clone(), Up::Y, Some(2.5)), 0.0);
    // A mirrored solid that overlaps the wall by half adds its other half.
    add(
        &mut scene,
        cube(1.0),
        white(),
        DAffine3::from_translation(DVec3::X * 2.0) * DAffine3::from_scale(dvec3(-1.0, 1.0, 1.0)),
    );
    assert!((cut(scene, Up::Z, Some(0.0)) - 12.5).abs() < 1e-4);
}

#[test]
fn a_cap_survives_reversed_faces_and_small_gaps_but_not_an_open_sheet() {
    let (mut broken, mut random) = (cube(2.0), fastrand::Rng::with_seed(1));
    broken.unweld();
    broken.positions.iter_mut().for_each(|at| *at += vec3(random.f32(), random.f32(), random.f32()) * 1e-4);
    broken.positions.chunks_mut(3).step_by(5).for_each(<[Vec3]>::reverse);
    for axis in [Up::X, Up::Y, Up::NegZ] {
        assert!((cut(scene_of(broken.clone(), white()), axis, Some(0.2)) - 4.0).abs() < 0.01, "{axis:?}");
    }
    assert_eq!(cut(scene_of(square(), white()), Up::X, None), 0.0);
}

#[test]
fn the_lower_side_stays_and_its_cap_faces_the_view() {
    for (axis, [low, high]) in [(Up::Z, [1e6 - 1.0, 1e6 + 0.25]), (Up::NegZ, [1e6 + 0.25, 1e6 + 1.0])] {
        let (mut scene, section) = (Scene::default(), Section { axis, position: Some(1e6 + 0.25) });
        add(&mut scene, cube(2.0), white(), DAffine3::from_translation(DVec3::splat(1e6)));
        scene.cut(section, &Allowance::default()).unwrap();
        let bounds = scene.rough_bounds();
        assert!((bounds.min.z - low).abs() < 1e-5 && (bounds.max.z - high).abs() < 1e-5, "{bounds:?}");
        let camera = scene.frame(section.viewpoint(scene.up), &Framing::default(), SIZE);
        assert_eq!(scene.pick(&camera.ray(dvec2(16.0, 20.0), SIZE)).unwrap().object, 1);
    }
}

//! Where objects land, and what is refused.

use super::*;

#[test]
fn a_mirrored_or_squashed_instance_shows_its_outside() {
    let mut scene = scene_of(
        Sphere { slices: 200, stacks: 100, ..Sphere::default() }.build().unwrap(),
        Material::default(),
    );
    for scale in [dvec3(-1.0, 1.0, 1.0), dvec3(-1.0, -1.0, -1.0), dvec3(1.0, 0.8, -0.3)] {
        scene.objects[0].transform = DAffine3::from_scale(scale);
        let normals = Renderer::new()
            .measure(&scene, &facing(1.0), &Settings::default(), SIZE, Channel::Normals)
            .unwrap();
        let at = dvec2(20.5, 10.5) / 16.0 - 1.0;
        let on_sphere = dvec2(at.x, -at.y) / scale.truncate().abs();
        let exact = (on_sphere.extend((1.0 - on_sphere.length_squared()).sqrt()) / scale.abs()).normalize();
        assert_near(Vec3::from_slice(&normals.floats()[4 * (10 * 32 + 20)..]), exact.as_vec3(), 0.002);
    }
}

#[test]
fn a_model_far_from_the_origin_looks_as_it_does_at_the_origin() {
    let view = |vertex_offset: Vec3, object_offset: DVec3| {
        let mut cube = Cube::default().build().unwrap();
        cube.positions.iter_mut().for_each(|position| *position += vertex_offset);
        let (mut scene, center) = (Scene::default(), vertex_offset.as_dvec3() + object_offset);
        add(&mut scene, cube, Material::default(), DAffine3::from_translation(object_offset));
        let lens = Projection::Perspective { fov_y: 0.7, near: 1.0, far: 9.0 };
        picture(
            &scene,
            &Camera::look_at(center + dvec3(3.1, 2.3, 4.2), center, DVec3::Y, lens),
            &Settings::default(),
        )
    };
    let near = view(Vec3::ZERO, DVec3::ZERO);
    for far in [view(Vec3::splat(4e6), DVec3::ZERO), view(Vec3::ZERO, DVec3::splat(-3e9))] {
        assert!(
            far.as_flattened().iter().zip(near.as_flattened()).all(|(far, near)| far.abs_diff(*near) <= 1)
        );
    }
}

#[test]
fn edges_highlights_and_moved_vertices_show() {
    let mut scene = scene_of(square(), Material { unlit: true, ..Material::default() });
    let highlights = vec![Highlight { object: 0, color: vec4(1.0, 0.0, 0.0, 1.0) }];
    let settings =
        Settings { edges: Some([0, 0, 255]), samples: Samples::One, highlights, ..sunlit(Shading::Pbr) };
    let pixels = picture(&scene, &facing(1.0), &settings);
    assert!(
        (1..31).all(|step| pixels[33 * step] == [0, 0, 255, 255]) && pixels[32 * 5 + 20] == [255, 0, 0, 255]
    );

    // Out of view and back again, so that stale bounds would cull it.
    for (shift, expected) in [(50.0, Vec3::ZERO), (-50.0, Vec3::ONE)] {
        scene.mesh_mut(MeshId(0)).positions.iter_mut().for_each(|position| position.x += shift);
        assert_near(middle(&scene, &facing(1.0), &sunlit(Shading::Unlit)), expected, 1e-6);
    }
}

#[test]
fn a_damaged_image_is_named_and_left_out_and_an_unsound_scene_is_an_error() {
    let mut scene =
        scene_of(square(), Material { base_color_map: Some(ImageId(0).into()), ..Material::default() });
    scene.add_image(Image::new("oak", Pixels { size: SIZE, has_alpha: true, bytes: vec![0; 7] }));
    assert_eq!(
        scene.prepare(&Settings::default()),
        ["the image oak is left out: the buffer has 7 bytes, but 4096 are needed"]
    );
    assert_near(middle(&scene, &facing(1.0), &sunlit(Shading::Unlit)), Vec3::ONE, 1e-6);

    let error = |scene: &Scene, camera| {
        Renderer::new().picture(scene, &camera, &Settings::default(), SIZE).unwrap_err()
    };
    assert_eq!(error(&scene, facing(f64::NAN)), Error::Camera);
    let endless = Projection::Orthographic { height: 2.0, near: 1.0, far: f64::INFINITY };
    assert_eq!(error(&scene, Camera { projection: endless, ..facing(1.0) }), Error::Camera);
    scene.mesh_mut(MeshId(0)).positions.pop();
    assert!(matches!(
        error(&scene, facing(1.0)),
        Error::Raster(raster::Error::IndexOutOfRange { vertex: 3, .. })
    ));
    scene.materials.clear();
    assert_eq!(error(&scene, facing(1.0)), Error::MissingPart(0));
}

#[test]
fn an_object_that_is_squashed_flat_keeps_its_front() {
    let mut scene = scene_of(square(), Material { unlit: true, ..Material::default() });
    for step in 0..40 {
        let turn = |seed: f64| DAffine3::from_axis_angle(dvec3(seed.sin(), seed.cos(), 0.3).normalize(), 0.4);
        scene.objects[0].transform =
            turn(step.into()) * DAffine3::from_scale(dvec3(1.0, 1.0, 0.0)) * turn(f64::from(step) * 1.7);
        assert_near(middle(&scene, &facing(1.0), &Settings::default()), Vec3::ONE, 1e-6);
    }
}

#[test]
fn an_object_that_is_nowhere_leaves_the_others_and_their_bounds_alone() {
    let mut scene = scene_of(square(), Material::default());
    let (bounds, alone) = (scene.rough_bounds(), picture(&scene, &facing(1.0), &Settings::default()));
    for scale in [f64::NAN, f64::INFINITY] {
        add(&mut scene, square(), Material::default(), DAffine3::from_scale(DVec3::splat(scale)));
    }
    assert_eq!((scene.rough_bounds(), picture(&scene, &facing(1.0), &Settings::default())), (bounds, alone));
}

#[test]
fn a_wide_line_reaches_in_from_outside_the_view() {
    let positions = vec![vec3(1.25, -1.0, 0.0), vec3(1.25, 1.0, 0.0)];
    let scene =
        scene_of(Mesh { topology: mesh::Topology::Lines, positions, ..Mesh::default() }, Material::default());
    let pixels = picture(&scene, &facing(1.0), &Settings { line_width: 12.0, ..Settings::default() });
    assert_eq!(pixels.iter().filter(|pixel| **pixel == [255; 4]).count(), 2 * 32);
}

//! Pictures against the formulas of glTF and of the classic modes.

use std::f32::consts::PI;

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

fn picture(scene: &Scene, camera: &Camera, settings: &Settings) -> Vec<[u8; 4]> {
    Renderer::new().picture(scene, camera, settings, SIZE).unwrap().rgba().to_vec()
}

/// The colour in the middle before it is rounded: linear for PBR, and otherwise sRGB.
fn middle(scene: &Scene, camera: &Camera, settings: &Settings) -> Vec3 {
    let mut canvas = Canvas::new(uvec2(33, 33), Format::Rgba32Float).unwrap();
    Renderer::new().render(scene, camera, settings, canvas.target()).unwrap();
    Vec3::from_slice(&canvas.floats()[4 * (16 * 33 + 16)..])
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3, tolerance: f32) {
    assert!(found.abs_diff_eq(expected, tolerance), "{found}, not {expected}");
}

/// Appendix B of the glTF 2.0 specification, times the cosine.
fn brdf(material: &Material, normal: Vec3, view: Vec3, light: Vec3) -> Vec3 {
    let (base, half, a2) =
        (material.base_color.truncate(), (view + light).normalize(), material.roughness.powi(4));
    let distribution = a2 / (PI * (normal.dot(half).powi(2) * (a2 - 1.0) + 1.0).powi(2));
    let (nl, nv) = (normal.dot(light), normal.dot(view));
    let visibility =
        0.5 / (nv * (a2 + (1.0 - a2) * nl * nl).sqrt() + nl * (a2 + (1.0 - a2) * nv * nv).sqrt());
    let (specular, schlick) = (Vec3::splat(distribution * visibility), (1.0 - view.dot(half)).powi(5));
    let dielectric = (base / PI).lerp(specular, 0.04 + 0.96 * schlick);
    dielectric.lerp(specular * (base + (1.0 - base) * schlick), material.metallic) * nl
}

#[test]
fn pbr_follows_the_specification_for_each_kind_of_light() {
    let (eye, lens) = (dvec3(-1.0, -3.0, 2.0), Projection::Perspective { fov_y: 0.3, near: 1.0, far: 9.0 });
    let (camera, view) = (Camera::look_at(eye, DVec3::ZERO, DVec3::Z, lens), eye.normalize().as_vec3());
    let sun = Light::sun(LIGHT.as_dvec3());
    let bulb = Light {
        kind: LightKind::Point,
        pose: DAffine3::from_translation(LIGHT.as_dvec3() * 2.0) * sun.pose,
        ..sun
    };
    let spot = |inner_angle, outer_angle, turn| Light {
        kind: LightKind::Spot { inner_angle, outer_angle },
        pose: bulb.pose * DAffine3::from_rotation_x(turn),
        ..bulb
    };
    let fade = ((0.4_f32.cos() - 0.6_f32.cos()) / (0.2_f32.cos() - 0.6_f32.cos())).powi(2);
    let lights = [
        (sun, 1.0),
        (bulb, 0.25),
        (Light { range: 4.0, ..bulb }, 0.25 * 15.0 / 16.0),
        (spot(0.2, 0.6, 0.4), 0.25 * fade),
        (spot(0.1, 0.3, 0.4), 0.0),
    ];
    for (metallic, roughness) in [(0.0, 1.0), (0.0, 0.3), (1.0, 0.5), (0.4, 0.7)] {
        let material =
            Material { base_color: vec4(0.8, 0.4, 0.1, 1.0), metallic, roughness, ..Material::default() };
        let mut scene = scene_of(square(), material.clone());
        for (light, share) in lights {
            scene.lights = vec![light];
            let found = middle(
                &scene,
                &camera,
                &Settings { lighting: Lighting::Scene { ambient: 0.1 }, ..sunlit(Shading::Pbr) },
            );
            assert_near(
                found,
                brdf(&material, Vec3::Z, view, LIGHT) * PI * share + 0.1 * material.base_color.truncate(),
                0.003,
            );
        }
    }
}

#[test]
fn half_lambert_shades_encoded_colours_on_either_side_with_or_without_normals() {
    let material =
        Material { base_color: vec4(0.2, 0.5, 1.0, 1.0), double_sided: true, ..Material::default() };
    for normals in [square().normals, Vec::new()] {
        let scene =
            scene_of(Mesh { normals, colors: vec![Vec4::splat(0.5); 4], ..square() }, material.clone());
        for side in [1.0, -1.0] {
            let base = material.base_color.truncate().map(linear_to_srgb) * linear_to_srgb(0.5);
            assert_near(
                middle(&scene, &facing(side), &sunlit(Shading::HalfLambert)),
                base * (0.5 + 0.24 * side as f32),
                0.001,
            );
        }
    }
}

#[test]
fn unlit_texels_and_the_background_keep_their_bytes_in_every_mode() {
    let texel = |x: u32, y: u32| [(8 * x + y % 8) as u8, 255 - x as u8, y as u8, 255];
    let scene = with_image(
        square(),
        |map| Material { base_color_map: Some(map), unlit: true, ..Material::default() },
        SIZE,
        texel,
    );
    for shading in [Shading::Pbr, Shading::HalfLambert, Shading::Unlit] {
        let settings = Settings { shading, background: [250, 3, 129, 255], ..Settings::default() };
        assert!(
            picture(&scene, &facing(1.0), &settings)
                .into_iter()
                .eq((0..1024).map(|index| texel(index % 32, index / 32)))
        );
        assert_eq!(picture(&scene, &facing(-1.0), &settings), [settings.background; 1024]);
    }
}

#[test]
fn a_normal_map_tilts_alike_with_tangents_and_without_even_when_mirrored() {
    // Green points to the texture's top.
    let tilt = vec3(51.0, 153.0, 195.0) / 255.0;
    for tangents in [vec![vec4(1.0, 0.0, 0.0, 1.0); 4], Vec::new()] {
        let material = |map| Material { normal_map: Some(map), ..Material::default() };
        let mut scene =
            with_image(Mesh { tangents, ..square() }, material, UVec2::ONE, |_, _| [153, 204, 225, 255]);
        for mirror in [Vec3::ONE, vec3(-1.0, 1.0, 1.0), vec3(1.0, -1.0, 1.0)] {
            scene.objects[0].transform = DAffine3::from_scale(mirror.as_dvec3());
            let expected =
                brdf(&Material::default(), (tilt * mirror).normalize(), Vec3::Z, LIGHT).max(Vec3::ZERO) * PI;
            assert_near(middle(&scene, &facing(1.0), &sunlit(Shading::Pbr)), expected, 0.002);
        }
    }
}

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
fn transparent_output_has_straight_alpha_and_no_dark_fringe() {
    for (shading, alpha_mode) in [
        (Shading::Pbr, AlphaMode::Opaque),
        (Shading::Unlit, AlphaMode::Opaque),
        (Shading::Pbr, AlphaMode::Blend),
    ] {
        let material = Material {
            base_color: vec4(1.0, 0.214, 0.0, 0.6),
            unlit: true,
            alpha_mode,
            ..Material::default()
        };
        let mut scene = scene_of(square(), material);
        scene.objects[0].transform = DAffine3::from_rotation_z(0.4) * DAffine3::from_scale(DVec3::splat(0.6));
        let pixels =
            picture(&scene, &facing(1.0), &Settings { shading, background: [0; 4], ..Settings::default() });
        assert!(pixels.iter().filter(|pixel| (1..150).contains(&pixel[3])).count() > 20);
        assert!(
            pixels
                .iter()
                .all(|pixel| pixel[3] == 0
                    || (pixel[0] >= 252 && pixel[1].abs_diff(127) <= 3 && pixel[2] == 0))
        );
    }
}

#[test]
fn transparent_objects_blend_back_to_front_and_a_two_sided_ones_back_comes_first() {
    let half = |color: Vec3| Material {
        base_color: color.extend(0.5),
        unlit: true,
        alpha_mode: AlphaMode::Blend,
        double_sided: true,
        ..Material::default()
    };
    let mut scene = Scene::default();
    for (color, z) in [(Vec3::X, 1.0), (Vec3::Z, -1.0), (Vec3::Y, 0.0)] {
        add(&mut scene, square(), half(color), DAffine3::from_translation(DVec3::Z * z));
    }
    assert_near(middle(&scene, &facing(1.0), &sunlit(Shading::Pbr)), vec3(0.5, 0.25, 0.125), 1e-5);
    assert_near(middle(&scene, &facing(-1.0), &sunlit(Shading::Pbr)), vec3(0.125, 0.25, 0.5), 1e-5);

    let mut cube = Cube::default().build().unwrap();
    cube.colors = cube
        .normals
        .iter()
        .map(|normal| if normal.z > 0.0 { Vec3::X } else { Vec3::Z }.extend(1.0))
        .collect();
    let scene = scene_of(cube, half(Vec3::ONE));
    assert_near(middle(&scene, &facing(1.0), &sunlit(Shading::Pbr)), vec3(0.5, 0.0, 0.25), 1e-5);
    assert_near(middle(&scene, &facing(-1.0), &sunlit(Shading::Pbr)), vec3(0.25, 0.0, 0.5), 1e-5);
}

#[test]
fn glass_shows_what_is_behind_it() {
    let mut scene =
        scene_of(square(), Material { base_color: Vec3::X.extend(1.0), unlit: true, ..Material::default() });
    add(
        &mut scene,
        square(),
        Material { transmission: 1.0, roughness: 0.0, ..Material::default() },
        DAffine3::from_translation(DVec3::Z),
    );
    for shading in [Shading::Pbr, Shading::HalfLambert] {
        let color = middle(&scene, &facing(1.0), &Settings { shading, ..Settings::default() });
        assert!(color.x - color.y > 0.7, "{color}");
    }
}

#[test]
fn a_mask_cuts_holes_in_the_picture_and_in_depth_and_ids() {
    let masked = |map| Material {
        base_color_map: Some(map),
        alpha_mode: AlphaMode::Mask(0.5),
        unlit: true,
        ..Material::default()
    };
    let mut scene = with_image(square(), masked, uvec2(2, 1), |x, _| [255, 255, 255, 127 + x as u8]);
    add(&mut scene, square(), Material::default(), DAffine3::from_translation(dvec3(0.0, 1.0, -2.0)));
    let measure =
        |channel| Renderer::new().measure(&scene, &facing(1.0), &Settings::default(), SIZE, channel).unwrap();
    let (depth, ids, colors) = (
        measure(Channel::Depth),
        measure(Channel::Ids),
        picture(&scene, &facing(1.0), &sunlit(Shading::Pbr)),
    );
    for (index, color) in colors.into_iter().enumerate() {
        let expected = match (index % 32, index / 32) {
            (16.., _) => (5.0, 1),
            (_, ..16) => (7.0, 2),
            _ => (0.0, 0),
        };
        assert_eq!(
            (depth.floats()[index], ids.words()[index], color == [255; 4]),
            (expected.0, expected.1, expected.1 == 1)
        );
    }
}

#[test]
fn neutral_tone_mapping_has_the_specifications_values() {
    let cases = [
        (vec3(0.54, 0.3, 0.14), vec3(0.5, 0.26, 0.1)),
        (Vec3::splat(0.04), Vec3::splat(0.01)),
        (vec3(4.0, 0.0, 0.0), vec3(0.98345, 0.30636, 0.30636)),
    ];
    for (emissive, expected) in cases {
        let scene = scene_of(square(), Material { emissive, ..Material::default() });
        assert_near(
            middle(
                &scene,
                &facing(1.0),
                &Settings { lighting: Lighting::Scene { ambient: 0.0 }, ..Settings::default() },
            ),
            expected,
            1e-4,
        );
    }
}

#[test]
fn in_the_studio_no_side_of_a_metal_is_black_and_a_blinding_light_is_dimmed() {
    for roughness in [0.0, 0.4, 1.0] {
        let mut scene = scene_of(
            Sphere::default().build().unwrap(),
            Material { metallic: 1.0, roughness, ..Material::default() },
        );
        scene.objects[0].transform = DAffine3::from_scale(DVec3::splat(1.45));
        assert!(picture(&scene, &facing(1.0), &Settings::default()).iter().all(|pixel| pixel[0] > 60));
    }
    let mut scene = scene_of(square(), Material { base_color: Vec4::splat(0.3), ..Material::default() });
    let unlit = middle(&scene, &facing(1.0), &Settings::default()).x;
    scene.lights.push(Light { intensity: 1e5, ..Light::sun(DVec3::Z) });
    assert!((unlit + 0.1..0.6).contains(&middle(&scene, &facing(1.0), &Settings::default()).x));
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
    scene.mesh_mut(MeshId(0)).positions.pop();
    assert!(matches!(
        error(&scene, facing(1.0)),
        Error::Raster(raster::Error::IndexOutOfRange { vertex: 3, .. })
    ));
    scene.materials.clear();
    assert_eq!(error(&scene, facing(1.0)), Error::MissingPart(0));
}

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
        let draw =
            || Renderer::new().picture(&scene, &camera, &sunlit(Shading::Normals), uvec2(90, 70)).unwrap();
        let first = draw();
        assert!(first.rgba().iter().filter(|pixel| **pixel != [0, 0, 0, 255]).count() > 300);
        assert!((0..6).all(|_| draw() == first), "case {case}");
    }
}

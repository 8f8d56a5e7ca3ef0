//! The formulas of glTF and of the classic modes.

use std::f32::consts::PI;

use super::*;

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
        let pixels = picture(&scene, &facing(1.0), &Settings::default());
        assert!(
            pixels.iter().all(|pixel| pixel[0] > 25)
                && pixels.iter().filter(|pixel| pixel[0] > 100).count() > 800
        );
    }
    let mut scene = scene_of(square(), Material { base_color: Vec4::splat(0.3), ..Material::default() });
    let unlit = middle(&scene, &facing(1.0), &Settings::default()).x;
    scene.lights.push(Light { intensity: 1e5, ..Light::sun(DVec3::Z) });
    assert!((unlit + 0.1..0.6).contains(&middle(&scene, &facing(1.0), &Settings::default()).x));
}

#[test]
fn a_line_without_normals_shows_its_base_colour_plus_what_it_emits() {
    let line =
        Mesh { topology: mesh::Topology::Lines, positions: vec![Vec3::NEG_X, Vec3::X], ..Mesh::default() };
    let scene = scene_of(
        line,
        Material { base_color: vec4(0.25, 0.0, 0.0, 1.0), emissive: Vec3::Y, ..Material::default() },
    );
    assert_near(middle(&scene, &facing(1.0), &Settings::default()), vec3(0.25, 1.0, 0.0), 1e-6);
}

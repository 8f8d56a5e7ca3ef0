//! Masks, blending, glass and transparent backgrounds.

use super::*;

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
fn where_a_blended_material_is_solid_it_hides_its_own_far_side() {
    // In one mesh: a red square that is solid on the left and half clear on the right, and then a blue one behind it.
    let (near, far) = (square(), square());
    let positions =
        near.positions.iter().copied().chain(far.positions.iter().map(|at| at - Vec3::Z)).collect();
    let (uvs, colors) = (
        [near.uvs, vec![Vec2::ZERO; 4]].concat(),
        [[vec4(1.0, 0.0, 0.0, 1.0); 4], [vec4(0.0, 0.0, 1.0, 1.0); 4]].concat(),
    );
    let mesh = Mesh {
        positions,
        uvs,
        colors,
        indices: Indices::U16(vec![0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7]),
        ..Mesh::default()
    };
    let blended = |map| Material {
        base_color_map: Some(map),
        alpha_mode: AlphaMode::Blend,
        unlit: true,
        ..Material::default()
    };
    let scene = with_image(mesh, blended, uvec2(2, 1), |x, _| [255, 255, 255, [255, 128][x as usize]]);
    let pixels = picture(&scene, &facing(1.0), &Settings::default());
    assert_eq!([pixels[32 * 9 + 4], pixels[32 * 9 + 28]], [[255, 0, 0, 255], [188, 0, 187, 255]]);
}

#[test]
fn panes_that_cross_are_in_order_at_each_pixel() {
    let mut scene = Scene::default();
    for (color, turn) in [(Vec3::X, 0.5), (Vec3::Z, -0.5)] {
        let pane = Material {
            base_color: color.extend(0.5),
            unlit: true,
            alpha_mode: AlphaMode::Blend,
            ..Material::default()
        };
        add(&mut scene, square(), pane, DAffine3::from_rotation_y(turn));
    }
    for shading in [Shading::Pbr, Shading::HalfLambert, Shading::Unlit] {
        let pixels = floats(&scene, &facing(1.0), &sunlit(shading), SIZE);
        assert_near(pixels[16 * 32 + 8].truncate(), vec3(0.5, 0.0, 0.25), 1e-3);
        assert_near(pixels[16 * 32 + 24].truncate(), vec3(0.25, 0.0, 0.5), 1e-3);
    }
}

#[test]
fn a_cutout_keeps_its_coverage_and_colour_from_afar() {
    let twigs = |map| Material {
        base_color_map: Some(Map { sampler: Sampler::TRILINEAR, ..map }),
        alpha_mode: AlphaMode::Mask(0.5),
        emissive: Vec3::Y * 0.5,
        ..Material::default()
    };
    let scene = with_image(square(), twigs, uvec2(512, 512), |x, y| {
        if (x + y / 3) % 5 == 0 { [255, 0, 0, 160] } else { [0, 0, 255, 40] }
    });
    for quality in [Quality::Standard, Quality::High] {
        let settings = Settings {
            quality,
            lighting: Lighting::Scene { ambient: 1.0 },
            background: [0; 4],
            ..sunlit(Shading::Pbr)
        };
        let sum: Vec4 = floats(&scene, &facing(1.0), &settings, SIZE).iter().sum();
        assert!((sum.w / 1024.0 - 0.2).abs() < 0.01, "{sum}");
        assert_near(sum.truncate() / sum.w, vec3(1.0, 0.5, 0.0), 0.05);
    }
}

#[test]
fn picking_finds_what_is_seen() {
    let masked =
        |map| Material { base_color_map: Some(map), alpha_mode: AlphaMode::Mask(0.5), ..Material::default() };
    let mut scene = with_image(square(), masked, uvec2(2, 1), |x, _| [255, 255, 255, 255 * x as u8]);
    add(
        &mut scene,
        square(),
        Material::default(),
        DAffine3::from_translation(DVec3::NEG_Z) * DAffine3::from_rotation_y(std::f64::consts::PI),
    );
    let pick = |x, double_sided| {
        let hit = Renderer::new().pick(
            &scene,
            &facing(1.0),
            &Settings { double_sided, ..Settings::default() },
            SIZE,
            dvec2(x, 4.0),
        );
        hit.unwrap().map(|hit| (hit.object, hit.triangle, (hit.point * 1e6).round() / 1e6))
    };
    assert_eq!(pick(24.0, None), Some((0, 1, dvec3(0.5, 0.75, 0.0))));
    assert_eq!(pick(8.0, None), None);
    assert_eq!(pick(8.0, Some(true)), Some((1, 1, dvec3(-0.5, 0.75, -1.0))));
}

#[test]
fn a_translucent_background_keeps_its_bytes() {
    for shading in [Shading::Pbr, Shading::Unlit] {
        let settings = Settings { shading, background: [51, 102, 153, 8], ..Settings::default() };
        assert_eq!(picture(&Scene::default(), &facing(1.0), &settings), [settings.background; 1024]);
    }
}

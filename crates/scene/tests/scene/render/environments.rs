//! Light from all around.

use std::f32::consts::PI;

use super::*;

fn matte() -> Material {
    Material { specular: 0.0, ..Material::default() }
}

#[test]
fn a_mirror_and_the_background_show_each_direction_however_the_environment_is_turned() {
    let mirror = scene_of(square(), Material { metallic: 1.0, roughness: 0.0, ..Material::default() });
    for quality in QUALITIES {
        for (degrees, behind_camera) in [(0.0, Vec3::Z), (90.0, Vec3::NEG_X)] {
            let settings = Settings {
                environment_rotation: f64::to_radians(degrees),
                ..within(|direction| direction + 1.0, quality)
            };
            assert_near(middle(&mirror, &facing(1.0), &settings), 1.0 + behind_camera, 0.02);
            assert_near(middle(&Scene::default(), &facing(1.0), &settings), 1.0 - behind_camera, 0.02);
        }
    }
    let mut lying = Scene::default();
    lying.up = Up::Z;
    assert_near(
        middle(&lying, &facing(1.0), &within(|direction| direction + 1.0, Quality::Draft)),
        1.0 - Vec3::Y,
        0.04,
    );
}

#[test]
fn a_panorama_starts_at_minus_x_and_turns_through_minus_z() {
    let columns = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::ONE];
    let environment = Environment::new(uvec2(64, 1), (0..64).map(|x| columns[(x + 8) / 16 % 4]).collect());
    let settings = Settings { environment, ..within(|_| Vec3::ZERO, Quality::Draft) };
    for (towards, expected) in [DVec3::NEG_X, DVec3::NEG_Z, DVec3::X, DVec3::Z].into_iter().zip(columns) {
        let camera = Camera::look_at(
            DVec3::ZERO,
            towards,
            DVec3::Y,
            Projection::Perspective { fov_y: 0.2, near: 1.0, far: 2.0 },
        );
        assert_near(middle(&Scene::default(), &camera, &settings), expected, 0.01);
    }
}

/// Under a sky of radiance 1 and a black ground, a matte surface shows the fraction of the sky that it sees.
#[test]
fn a_tilted_surface_gets_its_view_factor() {
    let mut scene = scene_of(square(), matte());
    for degrees in [-60.0, 0.0, 30.0, 60.0_f32] {
        scene.objects[0].transform = DAffine3::from_rotation_x((-degrees).to_radians().into());
        for quality in QUALITIES {
            let found = middle(
                &scene,
                &facing(1.0),
                &within(|direction| Vec3::splat(f32::from(direction.y > 0.0)), quality),
            );
            assert_near(found, Vec3::splat((1.0 + degrees.to_radians().sin()) / 2.0), 0.015);
        }
    }
}

#[test]
fn a_sun_of_one_texel_keeps_its_energy() {
    let (size, texel) = (uvec2(512, 256), uvec2(400, 100));
    let mut radiance = vec![Vec3::splat(0.1); 512 * 256];
    radiance[(texel.y * size.x + texel.x) as usize] += 40_000.0;
    let [around, down] = ((texel.as_vec2() + 0.5) * PI / 256.0 - Vec2::X * PI).to_array();
    let irradiance = 40_000.0 * (PI / 256.0).powi(2) * down.sin() * (down.sin() * around.sin());
    for quality in QUALITIES {
        let settings = Settings {
            environment: Environment::new(size, radiance.clone()),
            ..within(|_| Vec3::ZERO, quality)
        };
        assert_near(
            middle(&scene_of(square(), matte()), &facing(1.0), &settings),
            Vec3::splat(0.1 + irradiance / PI),
            0.02,
        );
    }
}

#[test]
fn odd_environments_draw_finite_pictures() {
    let scene = scene_of(ball(), Material { roughness: 0.3, ..Material::default() });
    for value in [0.0, 1e-30, 1e30, -1.0, f32::NAN, f32::INFINITY] {
        for (size, quality) in [UVec2::ONE, uvec2(3, 7), uvec2(9, 2)].into_iter().zip(QUALITIES) {
            let environment =
                Environment::new(size, vec![Vec3::splat(value); size.element_product() as usize]);
            let pixels = floats(
                &scene,
                &facing(1.0),
                &Settings { environment, ..within(|_| Vec3::ZERO, quality) },
                SIZE,
            );
            assert!(pixels.iter().all(|pixel| pixel.is_finite()), "{value} at {size}");
        }
    }
    assert_eq!(Environment::new(uvec2(2, 2), vec![Vec3::ONE; 3]), None);
}

#[test]
fn in_the_studio_a_light_that_points_away_changes_nothing() {
    let mut scene = scene_of(square(), Material::default());
    scene.lights.push(Light { color: Vec3::X, intensity: 1.0, ..Light::sun(DVec3::Z) });
    let settings = Settings { quality: Quality::Draft, ..Settings::default() };
    let before = picture(&scene, &facing(1.0), &settings);
    let kind = LightKind::Spot { inner_angle: 0.1, outer_angle: 0.2 };
    let pose = DAffine3::from_translation(DVec3::Z) * Light::sun(DVec3::NEG_Z).pose;
    scene.lights.push(Light { kind, pose, intensity: 1e6, ..Light::sun(DVec3::Z) });
    assert_eq!(picture(&scene, &facing(1.0), &settings), before);
    assert_ne!(picture(&scene, &facing(1.0), &Settings { scene_lights: false, ..settings }), before);
}

#[test]
fn aces_has_the_values_of_hills_fit() {
    for (emissive, expected) in
        [(Vec3::splat(0.18), Vec3::splat(0.2131)), (vec3(2.0, 0.5, 0.1), vec3(0.9823, 0.6044, 0.2244))]
    {
        let scene = scene_of(square(), Material { emissive, ..Material::default() });
        let settings = Settings {
            lighting: Lighting::Scene { ambient: 0.0 },
            tone_map: ToneMap::Aces,
            ..Settings::default()
        };
        assert_near(middle(&scene, &facing(1.0), &settings), expected, 1e-3);
    }
}

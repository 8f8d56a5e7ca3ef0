//! Shadows, occlusion and bounced light, against exact geometry.

use std::sync::{Arc, Mutex};

use rastrum_math::Cancel;
use rastrum_mesh::shapes::Plane;

use super::*;

const WIDE: UVec2 = uvec2(96, 96);

fn matte(albedo: f32) -> Material {
    Material { base_color: Vec3::splat(albedo).extend(1.0), specular: 0.0, ..Material::default() }
}

/// A black ball of radius 1, whose centre is 2 above a white floor in the plane z = 0.
fn ball_over_floor(place: DAffine3) -> Scene {
    let mut scene = Scene::default();
    add(&mut scene, ball(), matte(0.0), place * DAffine3::from_translation(DVec3::Z * 2.0));
    add(&mut scene, square(), matte(1.0), place * DAffine3::from_scale(DVec3::splat(50.0)));
    scene
}

/// Sees the floor from -4 to 4, from below the ball.
fn over_floor(place: DAffine3) -> Camera {
    let scale = place.matrix3.x_axis.length();
    let lens = Projection::Orthographic { height: 8.0 * scale, near: 0.1 * scale, far: 2.0 * scale };
    Camera::look_at(place.transform_point3(DVec3::Z * 0.9), place.translation, DVec3::Y, lens)
}

/// The point of the floor in each pixel of such a picture.
fn floor_points() -> impl Iterator<Item = Vec3> + Clone {
    (0..96 * 96)
        .map(|nth| ((uvec2(nth % 96, nth / 96).as_vec2() + 0.5 - 48.0) * vec2(1.0, -1.0) / 12.0).extend(0.0))
}

#[test]
fn the_shadow_of_a_ball_is_its_ellipse_at_any_scale_and_place() {
    let towards = vec3(0.6, 0.0, 0.8);
    for (scale, offset) in [(1.0, 0.0), (1e-6, 0.0), (1e7, 0.0), (1.0, 1e8)] {
        let place =
            DAffine3::from_translation(DVec3::splat(offset)) * DAffine3::from_scale(DVec3::splat(scale));
        for quality in [Quality::Standard, Quality::High] {
            let settings = Settings {
                quality,
                lighting: Lighting::Sun { towards: towards.as_dvec3(), ambient: 0.0 },
                ..sunlit(Shading::Pbr)
            };
            let (pixels, mut area) =
                (floats(&ball_over_floor(place), &over_floor(place), &settings, WIDE), 0.0);
            for (pixel, point) in pixels.iter().zip(floor_points()) {
                let (off_axis, lit) = ((Vec3::Z * 2.0 - point).cross(towards).length(), pixel.x / towards.z);
                assert!(
                    (off_axis > 0.7 || lit < 0.01) && (off_axis < 1.35 || (lit - 1.0).abs() < 0.01),
                    "{lit} at {point}, {scale} {quality:?}"
                );
                area += (1.0 - lit) / 144.0;
            }
            assert!(
                (area * towards.z / std::f32::consts::PI - 1.0).abs() < 0.02,
                "{area}, {scale} {quality:?}"
            );
        }
    }
}

/// A ball of radius r whose centre is at the distance d and the height h hides h r² / d³ of the light.
#[test]
fn a_ball_hides_its_form_factor_of_an_even_sky() {
    for (quality, tolerance) in [(Quality::Standard, 0.07), (Quality::High, 0.05)] {
        let place = DAffine3::IDENTITY;
        let mut scene = ball_over_floor(place);
        // So dark that nothing bounces.
        scene.materials[1] = matte(0.01);
        let pixels = floats(
            &scene,
            &over_floor(place),
            &Settings { exposure: 100.0, ..within(|_| Vec3::ONE, quality) },
            WIDE,
        );
        let errors = pixels
            .iter()
            .zip(floor_points())
            .map(|(pixel, point)| pixel.x - 1.0 + 2.0 / point.distance(Vec3::Z * 2.0).powi(3));
        let (worst, mean) =
            (errors.clone().map(f32::abs).fold(0.0, f32::max), errors.sum::<f32>() / pixels.len() as f32);
        assert!(worst < tolerance && mean.abs() < 0.01, "{quality:?}: {worst}, {mean}");
    }
}

#[test]
fn a_coarse_convex_shape_does_not_shadow_itself() {
    let scene = scene_of(Sphere { slices: 12, stacks: 6, ..Sphere::default() }.build().unwrap(), matte(0.8));
    for settings in [sunlit(Shading::Pbr), Settings::default()] {
        let [draft, standard] = [Quality::Draft, Quality::Standard]
            .map(|quality| floats(&scene, &facing(1.0), &Settings { quality, ..settings.clone() }, WIDE));
        let worst = draft
            .iter()
            .zip(standard)
            .map(|(draft, standard)| (draft.x - standard.x).abs())
            .fold(0.0, f32::max);
        assert!(worst < 0.03, "{worst}");
    }
}

#[test]
fn the_ground_catches_the_shadow_into_alpha() {
    let mut scene = ball_over_floor(DAffine3::IDENTITY);
    (scene.up, scene.objects[1].hidden) = (Up::Z, true);
    for quality in QUALITIES {
        let lighting = Lighting::Sun { towards: DVec3::Z, ambient: 0.0 };
        let settings = Settings {
            quality,
            lighting,
            ground: Some(Ground::At(0.0)),
            background: [0; 4],
            ..Settings::default()
        };
        for (pixel, point) in
            floats(&scene, &over_floor(DAffine3::IDENTITY), &settings, WIDE).iter().zip(floor_points())
        {
            assert!(
                pixel.truncate() == Vec3::ZERO
                    && (point.length() > 0.6 || pixel.w > 0.98)
                    && (point.length() < 1.5 || pixel.w < 0.002),
                "{pixel} at {point}"
            );
        }
    }
    assert!((scene.lowest() - 1.0).abs() < 1e-6);
}

#[test]
fn masks_and_glass_let_their_share_of_light_through() {
    let blinds = |map| Material {
        base_color_map: Some(map),
        alpha_mode: AlphaMode::Mask(0.5),
        double_sided: true,
        ..Material::default()
    };
    let mut scene = with_image(square(), blinds, uvec2(2, 1), |x, _| [0, 0, 0, 255 * x as u8]);
    scene.objects[0].transform =
        DAffine3::from_translation(DVec3::Z * 1.5) * DAffine3::from_scale(DVec3::splat(5.0));
    let pane = Material {
        base_color: vec4(1.0, 0.5, 0.0, 1.0),
        transmission: 1.0,
        roughness: 0.0,
        double_sided: true,
        ..Material::default()
    };
    add(
        &mut scene,
        square(),
        pane,
        DAffine3::from_translation(DVec3::Z * 2.0) * DAffine3::from_scale(DVec3::splat(5.0)),
    );
    add(&mut scene, square(), matte(1.0), DAffine3::from_scale(DVec3::splat(5.0)));
    let settings =
        Settings { lighting: Lighting::Sun { towards: DVec3::Z, ambient: 0.0 }, ..sunlit(Shading::Pbr) };
    let pixels = floats(&scene, &over_floor(DAffine3::IDENTITY), &settings, SIZE);
    assert_near(pixels[16 * 32 + 6].truncate(), vec3(0.96, 0.48, 0.0), 0.01);
    assert_near(pixels[16 * 32 + 26].truncate(), Vec3::ZERO, 0.01);
}

/// Inside a ball that glows with 1 and reflects ρ, the light is 1 / (1 - ρ).
#[test]
fn light_bounces_to_its_geometric_series() {
    let mut room = ball();
    room.flip();
    let mut scene = scene_of(room, Material { emissive: Vec3::splat(0.25), ..matte(0.5) });
    scene.objects[0].transform = DAffine3::from_scale(DVec3::splat(7.0));
    let camera = Camera::look_at(
        DVec3::ZERO,
        DVec3::X,
        DVec3::Y,
        Projection::Perspective { fov_y: 1.0, near: 1.0, far: 9.0 },
    );
    assert_near(
        mean(&floats(&scene, &camera, &within(|_| Vec3::ZERO, Quality::High), SIZE)),
        Vec3::splat(0.5),
        0.01,
    );

    // The studio reaches in all the same.
    scene.materials[0].emissive = Vec3::ZERO;
    for quality in QUALITIES {
        assert!(
            mean(&floats(&scene, &camera, &Settings { quality, ..Settings::default() }, SIZE)).x > 0.15,
            "{quality:?}"
        );
    }
}

#[test]
fn a_fine_mesh_casts_the_shadow_of_a_coarse_one() {
    let pictures = [32, 300].map(|stacks| {
        let mut scene = ball_over_floor(DAffine3::IDENTITY);
        *scene.mesh_mut(MeshId(0)) =
            Sphere { slices: 2 * stacks, stacks, ..Sphere::default() }.build().unwrap();
        floats(&scene, &over_floor(DAffine3::IDENTITY), &sunlit(Shading::Pbr), WIDE)
    });
    assert!(pictures[0].iter().zip(&pictures[1]).all(|(coarse, fine)| coarse.abs_diff_eq(*fine, 0.08)));
}

#[test]
fn a_picture_depends_on_neither_threads_nor_the_frames_before_it() {
    let mut scene = ball_over_floor(DAffine3::IDENTITY);
    scene.objects.pop();
    scene.materials[0] =
        Material { transmission: 0.7, thickness: 1.0, roughness: 0.2, ..Material::default() };
    for tilt in [1.0, -1.0] {
        add(
            &mut scene,
            Plane { columns: 40, rows: 40, ..Plane::default() }.build().unwrap(),
            matte(0.5),
            DAffine3::from_rotation_x(tilt),
        );
    }
    let camera = scene.frame(Viewpoint::default(), &Framing::default(), SIZE);
    for quality in QUALITIES {
        let settings =
            Settings { quality, edges: Some([0; 3]), ground: Some(Ground::Beneath), ..Settings::default() };
        let mut fresh = scene.clone();
        (0..4).for_each(|mesh| _ = fresh.mesh_mut(MeshId(mesh)));
        let pictures = [1, 3, 2, 5, 2, 2].map(|threads| {
            rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap()
                .install(|| picture(&fresh, &camera, &settings))
        });
        assert!(pictures.iter().all(|other| *other == pictures[0]), "{quality:?}");
    }
}

#[test]
fn tracing_tells_its_progress_and_can_be_cancelled() {
    let (scene, done, mut renderer) =
        (ball_over_floor(DAffine3::IDENTITY), Arc::new(Mutex::new(0.0)), Renderer::new());
    let (settings, camera, heard) = (
        Settings { quality: Quality::High, ..Settings::default() },
        over_floor(DAffine3::IDENTITY),
        done.clone(),
    );
    renderer.set_progress(Progress::new(move |fraction| *heard.lock().unwrap() += fraction));
    renderer.picture(&scene, &camera, &settings, SIZE).unwrap();
    assert_eq!(*done.lock().unwrap(), 1.0);

    let cancel = Cancel::new();
    renderer.set_cancel(cancel.clone());
    renderer.set_progress(Progress::new(move |_| cancel.cancel()));
    assert_eq!(renderer.picture(&scene, &camera, &settings, SIZE), Err(raster::Error::Cancelled.into()));
}

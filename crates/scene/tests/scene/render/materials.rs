//! glTF's extensions for materials, against physics.

use std::f32::consts::TAU;

use super::*;

fn glass() -> Material {
    Material { transmission: 1.0, roughness: 0.0, ..Material::default() }
}

/// What absorbs nothing vanishes in an even light.
#[test]
fn each_white_material_passes_the_furnace_test() {
    for roughness in [0.0, 0.4, 1.0] {
        let white = Material { roughness, ..Material::default() };
        let materials = [
            ("plastic", white.clone()),
            ("metal", Material { metallic: 1.0, ..white.clone() }),
            ("half metal", Material { metallic: 0.5, ..white.clone() }),
            ("ior", Material { ior: 2.4, ..white.clone() }),
            ("specular", Material { specular: 0.5, specular_color: Vec3::splat(3.0), ..white.clone() }),
            ("clearcoat", Material { clearcoat: 1.0, clearcoat_roughness: roughness, ..white.clone() }),
            (
                "sheen",
                Material { sheen_color: Vec3::ONE, sheen_roughness: roughness.max(0.3), ..white.clone() },
            ),
            ("iridescence", Material { iridescence: 1.0, metallic: 1.0, ..white.clone() }),
            ("anisotropy", Material { anisotropy: 0.8, metallic: 1.0, ..white.clone() }),
            ("thin glass", Material { roughness, ..glass() }),
            ("thick glass", Material { roughness, thickness: 2.0, ..glass() }),
            ("dispersion", Material { roughness, thickness: 2.0, dispersion: 5.0, ..glass() }),
            (
                "diffuse transmission",
                Material { diffuse_transmission: 0.5, double_sided: true, ..white.clone() },
            ),
        ];
        for (name, material) in materials {
            // Light would bounce about within a ball for longer than any path is followed.
            let scene =
                scene_of(if material.diffuse_transmission > 0.0 { square() } else { ball() }, material);
            for quality in QUALITIES {
                let found = mean(&floats(&scene, &facing(1.0), &within(|_| Vec3::ONE, quality), SIZE));
                assert!(found.abs_diff_eq(Vec3::ONE, 0.03), "{name} at {roughness}, {quality:?}: {found}");
            }
        }
    }
}

#[test]
fn a_black_dielectric_reflects_what_fresnel_says() {
    for (ior, specular, expected) in
        [(1.5, 1.0, 0.04), (2.42, 1.0, 0.1724), (1.33, 0.5, 0.01), (1.0, 1.0, 0.0)]
    {
        let scene = scene_of(
            square(),
            Material { base_color: Vec4::W, roughness: 0.0, ior, specular, ..Material::default() },
        );
        for quality in QUALITIES {
            assert_near(
                mean(&floats(&scene, &facing(1.0), &within(|_| Vec3::ONE, quality), SIZE)),
                Vec3::splat(expected),
                0.002,
            );
        }
    }
    // At 80°, Fresnel's equations give 0.388 for glass, and Schlick's approximation 0.410.
    let mut scene =
        scene_of(square(), Material { base_color: Vec4::W, roughness: 0.0, ..Material::default() });
    scene.objects[0].transform =
        DAffine3::from_rotation_y(80_f64.to_radians()) * DAffine3::from_scale(DVec3::splat(3.0));
    assert_near(
        middle(&scene, &facing(1.0), &within(|_| Vec3::ONE, Quality::Draft)),
        Vec3::splat(0.41),
        0.01,
    );
}

#[test]
fn a_volume_absorbs_by_the_law_of_beer_and_lambert() {
    let attenuation_color = vec3(0.8, 0.5, 0.2);
    let material =
        Material { thickness: 2.0, attenuation_color, attenuation_distance: 1.5, ior: 1.0, ..glass() };
    let mut scene = scene_of(Cube::default().build().unwrap(), material);
    for scale in [0.75, 1.5] {
        scene.objects[0].transform = DAffine3::from_scale(DVec3::splat(scale));
        for quality in QUALITIES {
            let expected = attenuation_color.powf(2.0 * scale as f32 / 1.5);
            assert_near(middle(&scene, &facing(1.0), &within(|_| Vec3::ONE, quality)), expected, 0.01);
        }
    }
}

#[test]
fn a_tilted_slab_shifts_what_is_behind_it_by_snells_law() {
    let (tilt, ior, size) = (45_f32.to_radians(), 1.5, uvec2(64, 64));
    let inside = (tilt.sin() / ior).asin();
    let (path, shift) = (0.8 / inside.cos(), 0.8 * (tilt - inside).sin() / inside.cos());
    // A wall that is white for x above 0.
    let mut scene = Scene::default();
    add(
        &mut scene,
        square(),
        Material { unlit: true, ..Material::default() },
        DAffine3::from_translation(dvec3(1.0, 0.0, -3.0)),
    );
    let slab = Cube::default().build().unwrap().transformed(math::Affine3A::from_scale(vec3(3.0, 3.0, 0.4)));
    add(
        &mut scene,
        slab,
        Material { thickness: path, ior, ..glass() },
        DAffine3::from_rotation_y(tilt.into()),
    );
    for quality in QUALITIES {
        let settings =
            Settings { quality, lighting: Lighting::Scene { ambient: 0.0 }, ..sunlit(Shading::Pbr) };
        let row = &floats(&scene, &facing(1.0), &settings, size)[32 * 64..][..64];
        let edge = row.iter().position(|pixel| pixel.x > 0.4).unwrap() as f32 / 32.0 - 1.0;
        assert!((edge - shift).abs() < 0.04, "{quality:?}: {edge}, not {shift}");
    }
}

#[test]
fn glass_tints_any_background_and_what_lies_behind_more_glass() {
    let tinted = |color: Vec3| Material { base_color: color.extend(1.0), ior: 1.0, ..glass() };
    let mut scene = scene_of(square(), tinted(vec3(1.0, 0.5, 0.0)));
    add(&mut scene, square(), tinted(vec3(0.5, 0.5, 1.0)), DAffine3::from_translation(DVec3::NEG_Z));
    for quality in QUALITIES {
        let on = |background| {
            floats(&scene, &facing(1.0), &Settings { quality, background, ..Settings::default() }, SIZE)[528]
        };
        let (white, clear) = (on([255; 4]), on([0; 4]));
        assert_near(white.truncate(), vec3(0.5, 0.25, 0.0), 0.02);
        assert_near(clear.truncate() + (1.0 - clear.w), white.truncate(), 0.01);
    }
}

/// Airy's sum for a film in air, at the wavelength that each channel stands for.
#[test]
fn a_soap_film_has_the_colours_of_interference() {
    for thickness in [100.0, 200.0, 250.0] {
        let film = Material {
            iridescence: 1.0,
            iridescence_ior: 1.33,
            iridescence_thickness_max: thickness,
            ..Material::default()
        };
        let scene = scene_of(square(), Material { base_color: Vec4::W, roughness: 0.0, ior: 1.0, ..film });
        let expected = vec3(610.0, 545.0, 452.0).map(|wavelength| {
            let finesse = 4.0 * 0.02 / 0.98_f32.powi(2) * (TAU * 1.33 * thickness / wavelength).sin().powi(2);
            finesse / (1.0 + finesse)
        });
        assert_near(middle(&scene, &facing(1.0), &within(|_| Vec3::ONE, Quality::Draft)), expected, 0.012);
    }
}

#[test]
fn anisotropy_stretches_a_highlight_along_its_direction() {
    for (anisotropy_rotation, axis) in [(0.0, 0), (TAU / 4.0, 1)] {
        let brushed = Material {
            metallic: 1.0,
            roughness: 0.3,
            anisotropy: 0.7,
            anisotropy_rotation,
            ..Material::default()
        };
        let lit_from = |axis: usize| {
            let lighting = Lighting::Sun { towards: DVec3::Z + DVec3::AXES[axis] * 0.6, ambient: 0.0 };
            middle(
                &scene_of(square(), brushed.clone()),
                &facing(1.0),
                &Settings { lighting, ..sunlit(Shading::Pbr) },
            )
            .x
        };
        assert!(lit_from(axis) > 20.0 * lit_from(1 - axis));
    }
}

#[test]
fn a_leaf_glows_with_the_light_behind_it() {
    let diffuse_transmission_color = vec3(0.2, 1.0, 0.0);
    let leaf = Material {
        diffuse_transmission: 0.5,
        diffuse_transmission_color,
        specular: 0.0,
        double_sided: true,
        ..Material::default()
    };
    for quality in QUALITIES {
        let found = middle(
            &scene_of(square(), leaf.clone()),
            &facing(-1.0),
            &Settings { quality, ..sunlit(Shading::Pbr) },
        );
        assert_near(found, diffuse_transmission_color * 0.5 * LIGHT.z, 0.005);
    }
}

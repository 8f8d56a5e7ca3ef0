//! Drawing within a budget of memory, and what a picture costs.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rastrum_math::{Cancel, MemoryBudget};

use super::*;

/// Noise that counts how often it is decoded.
#[derive(Debug)]
struct Counted(UVec2, Arc<AtomicUsize>);

impl ImageSource for Counted {
    fn size(&self) -> UVec2 {
        self.0
    }

    fn decode(&self) -> Result<Pixels, String> {
        self.1.fetch_add(1, Relaxed);
        let mut bytes = vec![0; 3 * self.0.element_product() as usize];
        fastrand::Rng::with_seed(1).fill(&mut bytes);
        Ok(Pixels { size: self.0, has_alpha: false, bytes })
    }
}

fn papered(size: UVec2) -> (Scene, Arc<AtomicUsize>) {
    let (material, count) =
        (Material { base_color_map: Some(ImageId(0).into()), ..Material::default() }, Arc::default());
    let mut scene = scene_of(square(), material);
    scene.add_image(Image::new("paper", Counted(size, Arc::clone(&count))));
    (scene, count)
}

fn close_up(height: f64) -> Camera {
    Camera { projection: Projection::Orthographic { height, near: 1.0, far: 9.0 }, ..facing(1.0) }
}

#[test]
fn large_mip_levels_are_decoded_only_when_needed_and_the_picture_is_the_same() {
    for size in [uvec2(16384, 64), uvec2(9001, 34), uvec2(37, 8191)] {
        let (settings, (whole, _), (partial, count)) = (sunlit(Shading::Pbr), papered(size), papered(size));
        whole.prepare(&settings);
        for (height, decodings) in [(2.0, 1), (1.0, 1), (1e-3, 2), (0.01, 2), (2.0, 2)] {
            assert!(
                picture(&partial, &close_up(height), &settings)
                    == picture(&whole, &close_up(height), &settings)
            );
            assert_eq!(count.load(Relaxed), decodings, "{size} at {height}");
        }
    }
}

#[test]
fn too_little_memory_gives_an_error_and_never_another_picture() {
    let (size, settings, camera) = (uvec2(16384, 64), sunlit(Shading::Pbr), close_up(1e-3));
    let expected = picture(&papered(size).0, &camera, &settings);
    let outcomes = [1, 6, 20].map(|megabytes| {
        let (scene, mut renderer) = (papered(size).0, Renderer::new());
        renderer.set_memory(MemoryBudget::new(megabytes << 20));
        let outcome = renderer
            .picture(&scene, &camera, &settings, SIZE)
            .map(|canvas| assert!(canvas.rgba() == expected));
        assert!(picture(&scene, &camera, &settings) == expected, "a failure is not remembered");
        outcome.map_err(|error| matches!(error, Error::Memory(_)))
    });
    assert_eq!(outcomes, [Err(true), Err(true), Ok(())]);
}

#[test]
fn a_damaged_emissive_map_leaves_the_surface_dark() {
    let material = Material {
        base_color: Vec4::W,
        specular: 0.0,
        emissive: Vec3::ONE,
        emissive_map: Some(ImageId(0).into()),
        ..Material::default()
    };
    let mut scene = scene_of(square(), material);
    scene.add_image(Image::new("glow", Pixels { size: SIZE, has_alpha: false, bytes: Vec::new() }));
    assert_near(middle(&scene, &facing(1.0), &sunlit(Shading::Pbr)), Vec3::ZERO, 1e-3);
}

#[test]
fn work_grows_with_the_layers_that_are_shaded_and_an_estimate_is_near_the_count() {
    let stack = Mesh { indices: Indices::U16([0, 1, 2, 0, 2, 3].repeat(20_000)), ..square() };
    for (alpha_mode, steps_each) in [(AlphaMode::Opaque, 1.0), (AlphaMode::Blend, 32.0)] {
        let (scene, settings, size) = (
            scene_of(stack.clone(), Material { alpha_mode, ..Material::default() }),
            Settings::default(),
            uvec2(1024, 1024),
        );
        let counted = Cost::count(&scene, &facing(1.0), &settings, size, &Cancel::default());
        for cost in [counted, Cost::estimate(&scene, &facing(1.0), &settings, size)] {
            assert!((cost.work as f64 / (20_000.0 * 1_048_576.0 * steps_each) - 1.0).abs() < 0.1, "{cost:?}");
        }
    }
}

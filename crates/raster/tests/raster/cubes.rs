//! Cube maps against Vulkan's table of faces, and against smooth functions of the direction.

use rastrum_raster::prelude::*;

use crate::probe::*;

#[test]
fn faces_and_their_texels_lie_as_vulkans_table_says() {
    let texels: Vec<f32> = (0..6 * 4_u8).map(f32::from).collect();
    let cube = CubeTexture::new(2, Format::R32Float, &texels).unwrap();
    let mut inputs = Vec::new();
    for face in 0..6 {
        for (s, t) in [(-0.5, -0.5), (0.5, -0.5), (-0.5, 0.5), (0.5, 0.5)] {
            let table =
                [[1.0, -t, -s], [-1.0, -t, s], [s, 1.0, t], [s, -1.0, -t], [s, -t, 1.0], [-s, -t, -1.0]];
            inputs.push((Vec3::from(table[face]) * 7.0).extend(0.0));
        }
    }
    assert!(
        CubeTexture::directions(2)
            .zip(&inputs)
            .all(|(found, input)| found.abs_diff_eq(input.truncate().normalize(), 1e-6))
    );
    for mut rasterizer in rasterizers() {
        let found: Vec<f32> =
            sample_at(&mut rasterizer, Show::CubeLevel(&cube), &inputs).iter().map(|color| color.x).collect();
        assert_eq!(found, texels);
    }
}

#[test]
fn filtering_follows_a_smooth_function_and_has_no_seam_in_any_level() {
    let color = |direction: Vec3| (direction * 0.5 + 0.5).extend(1.0);
    let mut rasterizers = rasterizers();
    for_seeds(12, |rng| {
        let (side, format) = (
            pick(rng, &[15, 16, 33]),
            pick(rng, &[Format::Rgba32Float, Format::Rgb9e5Ufloat, Format::Rgba8Srgb]),
        );
        let (cube, level) =
            (CubeTexture::from_fn(side, format, color).unwrap(), rng.usize(..rasterizers.len()));
        // Most of these lie on an edge or a corner.
        let directions: Vec<Vec3> = (0..200)
            .map(|_| Vec3::from([(); 3].map(|()| between(rng, -2.0, 2.0).clamp(-1.0, 1.0))))
            .collect();
        let mut at = |level_of_detail: f32, nudge: Vec3| {
            let inputs: Vec<Vec4> =
                directions.iter().map(|direction| (direction + nudge).extend(level_of_detail)).collect();
            sample_at(&mut rasterizers[level], Show::CubeLevel(&cube), &inputs)
        };
        for (found, direction) in at(0.0, Vec3::ZERO).into_iter().zip(&directions) {
            assert!(
                found.abs_diff_eq(color(direction.normalize()), 0.012),
                "{format:?} {side} {direction}: {found}"
            );
        }
        for level_of_detail in [0.0, 1.5, 3.0, 9.0] {
            let nudge = vec3(1e-4, 0.0, -1e-4);
            let sides = at(level_of_detail, nudge).into_iter().zip(at(level_of_detail, -nudge));
            sides.for_each(|(a, b)| {
                assert!(a.abs_diff_eq(b, 0.005), "{format:?} {side} {level_of_detail}: {a} {b}")
            });
        }
    });
}

#[test]
fn the_level_follows_the_derivatives_of_the_direction() {
    let levels = [0, 1, 2, 3].map(|level| vec![level as f32; 6 * (64 >> level) * (64 >> level)]);
    let cube = CubeTexture::from_levels(64, Format::R32Float, &levels).unwrap();
    // Eight pixels span half of a face, which is 32 texels.
    let vertices = cover_all(|corner| vec4(corner.x - 0.5, -1.0, corner.y - 0.5, 0.0) * 3.0);
    let found = floats(
        &mut Rasterizer::new(),
        uvec2(8, 8),
        Draw::new(showing(Show::Cube(&cube)), &vertices).state(strip()),
    );
    assert!(found.iter().all(|color| (color.x - 2.0).abs() < 0.01), "{found:?}");
}

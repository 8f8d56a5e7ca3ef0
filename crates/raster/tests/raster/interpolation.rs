//! Varyings, their derivatives and depth, against rays cast at the same triangles.

use rastrum_raster::math::{DVec2, dvec2};
use rastrum_raster::prelude::*;

use crate::probe::*;

#[test]
fn varyings_derivatives_and_depth_are_those_of_the_point_that_a_ray_hits() {
    let size = uvec2(150, 110);
    let camera = Camera::look_at(
        DVec3::ZERO,
        DVec3::NEG_Z,
        DVec3::Y,
        Projection::Perspective { fov_y: 1.2, near: 0.5, far: 20.0 },
    );
    let (mut rasterizers, mut compared) = (rasterizers(), 0);
    for_seeds(20, |rng| {
        // Many of these reach behind the camera.
        let corners =
            [(); 3].map(|()| dvec3(rng.f64() * 12.0 - 6.0, rng.f64() * 12.0 - 6.0, rng.f64() * -14.0 + 3.0));
        let colors = [Vec4::Z, Vec4::X, Vec4::Y];
        let vertices = [0, 1, 2].map(|i| Vertex {
            position: (camera.to_clip(size) * corners[i].extend(1.0)).as_vec4(),
            color: colors[i],
        });
        let shares = |pixel: DVec2| {
            camera.ray(pixel, size).hit_triangle(corners).map(|hit| dvec2(hit.weights.y, hit.weights.z))
        };
        for rasterizer in &mut rasterizers {
            let shown = [Show::Color, Show::Barycentric, Show::Derivatives, Show::Position];
            let [color, barycentric, derivatives, position] =
                shown.map(|show| floats(rasterizer, size, Draw::new(showing(show), &vertices)));
            for (index, pixel) in pixels(size).enumerate().step_by(7) {
                let center = pixel.as_dvec2() + 0.5;
                let around = [DVec2::ZERO, DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y]
                    .map(|step| shares(center + step * 0.05));
                let [Some(here), Some(right), Some(left), Some(below), Some(above)] = around else {
                    continue;
                };
                let (ddx, ddy) = ((right - left) * 10.0, (below - above) * 10.0);
                // Snapping moves a corner by up to a 512th of a pixel.
                let steepness = ddx.length() + ddy.length();
                let near = |found: Vec4, expected: DVec2, tolerance| {
                    dvec2(found.x.into(), found.y.into()).abs_diff_eq(expected, tolerance)
                };
                assert!(
                    near(color[index], here, 0.02 * steepness)
                        && near(barycentric[index], here, 0.02 * steepness),
                    "{pixel}"
                );
                let along_y = vec4(derivatives[index].z, derivatives[index].w, 0.0, 0.0);
                assert!(
                    near(derivatives[index], ddx, 0.01 * steepness) && near(along_y, ddy, 0.01 * steepness),
                    "{pixel}"
                );
                let point =
                    corners[0] + (corners[1] - corners[0]) * here.x + (corners[2] - corners[0]) * here.y;
                assert!(
                    (f64::from(position[index].z) - camera.to_clip(size).project_point3(point).z).abs()
                        < 1e-3,
                    "{pixel}"
                );
                compared += 1;
            }
        }
    });
    assert!(compared > 3000, "only {compared} pixels were hit");
}

#[test]
fn a_wide_texture_lands_texel_on_pixel() {
    // An approximate reciprocal of w would be off by whole texels at the far end.
    let size = uvec2(8192, 2);
    let texture = Texture::from_fn(size, ColorSpace::Unorm, |x, _| x.to_le_bytes()).unwrap();
    let mut vertices = cover_all(|corner| corner.extend(0.0).extend(0.0));
    vertices.iter_mut().for_each(|vertex| vertex.position *= 3.7);
    for mut rasterizer in rasterizers() {
        let draw = Draw::new(showing(Show::Texture(&texture, Sampler::NEAREST)), &vertices).state(strip());
        let canvas = render(&mut rasterizer, size, Format::Rgba8Unorm, Samples::One, &[draw]);
        assert!(pixels(size).map(|pixel| pixel.x).eq(canvas.words().iter().copied()));
    }
}

#[test]
fn a_sliver_that_covers_a_sample_far_from_the_centre_keeps_its_varyings_near_their_range() {
    // The first sample is at a height of 0.125. At the centre, the plane of red would have risen to 12.
    let corners = [(vec2(-9.0, 0.109_375), 0.0), (vec2(9.0, 0.109_375), 0.0), (vec2(0.0, 0.140_625), 1.0)];
    let vertices = corners.map(|(pixel, red)| vertex_at(pixel, UVec2::ONE, 0.5, 1.0, Vec4::splat(red)));
    let draws = [Draw::new(Probe::default(), &vertices)];
    let red =
        4.0 * render(&mut Rasterizer::new(), UVec2::ONE, Format::R32Float, Samples::Four, &draws).floats()[0];
    assert!((1.0..=3.0).contains(&red), "{red}");
}

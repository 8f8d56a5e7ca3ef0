//! A mesh gives each sample to exactly one triangle: no pinholes, and no edge drawn twice.

use fastrand::Rng;
use rastrum_raster::prelude::*;
use rastrum_raster::{MAX_SIZE, Scissor};

use crate::probe::*;

/// A jittered grid of triangles over -1..1, in mixed windings, with each corner where `place` puts it.
fn jittered_mesh(rng: &mut Rng, cells: u32, place: impl Fn(Vec2) -> Vec4) -> (Vec<Vertex>, Vec<u32>) {
    let vertices = pixels(UVec2::splat(cells + 1)).map(|corner| {
        let is_inner = corner.min_element() > 0 && corner.max_element() < cells;
        let jitter = if is_inner { (vec2(rng.f32(), rng.f32()) - 0.5) * 0.45 } else { Vec2::ZERO };
        Vertex { position: place((corner.as_vec2() + jitter) / cells as f32 * 2.0 - 1.0), color: Vec4::ONE }
    });
    let vertices = vertices.collect();
    let indices = pixels(UVec2::splat(cells)).flat_map(|cell| {
        let (a, c) = (cell.y * (cells + 1) + cell.x, (cell.y + 1) * (cells + 1) + cell.x);
        if rng.bool() { [a, a + 1, c, a + 1, c, c + 1] } else { [a, c + 1, c, a, a + 1, c + 1] }
    });
    (vertices, indices.collect())
}

/// For each pixel, how often its samples are covered on average.
fn counts(
    rasterizer: &mut Rasterizer,
    size: UVec2,
    samples: Samples,
    (vertices, indices): &(Vec<Vertex>, Vec<u32>),
) -> Vec<f32> {
    let draw = Draw::new(showing(Show::FlatColor), vertices).indices(indices).state(counting());
    render(rasterizer, size, Format::R32Float, samples, &[draw]).floats().to_vec()
}

fn any_target(rng: &mut Rng) -> (UVec2, Samples) {
    (uvec2(rng.u32(1..200), rng.u32(1..200)), pick(rng, &[Samples::One, Samples::Four]))
}

#[test]
fn a_jittered_mesh_covers_every_sample_once() {
    let mut rasterizers = rasterizers();
    for_seeds(40, |rng| {
        let ((size, samples), cells) = (any_target(rng), pick(rng, &[1, 3, 20, 90]));
        // The larger ones reach far past the guard band.
        let scale = pick(rng, &[1.0, 1.0, 1.3, 300.0, 1e5]);
        let mesh = jittered_mesh(rng, cells, |at| (at * scale).extend(0.5).extend(1.0) * (2.0 + at.x));
        for rasterizer in &mut rasterizers {
            assert!(counts(rasterizer, size, samples, &mesh).iter().all(|&count| count == 1.0));
        }
    });
}

#[test]
fn a_floor_that_reaches_behind_the_camera_is_covered_once_between_the_near_and_far_planes() {
    let mut rasterizers = rasterizers();
    for_seeds(40, |rng| {
        let ((size, samples), cells) = (any_target(rng), pick(rng, &[1, 4, 30]));
        let (near, far) = (pick(rng, &[0.001, 1.5]), 9.0);
        let eye = dvec3(rng.f64(), 1.0, rng.f64());
        let target = eye + dvec3(rng.f64() - 0.5, -0.4, -1.0);
        let camera =
            Camera::look_at(eye, target, DVec3::Y, Projection::Perspective { fov_y: 1.0, near, far });
        let (to_clip, reach) =
            (camera.to_clip(size).as_mat4(), 12.0 * (size.x as f32 / size.y as f32).max(2.0));
        let mesh = jittered_mesh(rng, cells, |at| to_clip * vec4(at.x * reach, 0.0, at.y * reach, 1.0));
        let is_floor = |pixel: rastrum_raster::math::DVec2| {
            let depth = 1.0 / (eye.y - camera.unproject(pixel, 1.0, size).y);
            near < depth && depth < far
        };
        for rasterizer in &mut rasterizers {
            for (pixel, count) in pixels(size).zip(counts(rasterizer, size, samples, &mesh)) {
                let around = [-1.0, 2.0].map(|offset| is_floor(pixel.as_dvec2() + offset));
                match around {
                    [true, true] => assert_eq!(count, 1.0, "{pixel} of {size}"),
                    [false, false] if size.y > 20 => assert_eq!(count, 0.0, "{pixel} of {size}"),
                    _ => assert!(count <= 1.0),
                }
            }
        }
    });
}

#[test]
fn the_largest_targets_are_covered_once() {
    for size in [uvec2(MAX_SIZE, 5), uvec2(5, MAX_SIZE)] {
        let mesh = jittered_mesh(&mut Rng::with_seed(3), 3, |at| (at * 5000.0).extend(0.5).extend(1.0));
        assert!(counts(&mut Rasterizer::new(), size, Samples::Four, &mesh).iter().all(|&count| count == 1.0));
    }
}

#[test]
fn many_triangles_across_many_tiles_are_each_drawn_once() {
    // Slivers from corner to corner touch so many bins that the bins are made coarser.
    let (size, slivers) = (uvec2(1000, 700), 1500);
    let corner =
        |step: u32| vertex_at(vec2(1000.0, 700.0 * step as f32 / slivers as f32), size, 0.5, 1.0, Vec4::ONE);
    let vertices: Vec<Vertex> = [vertex_at(Vec2::ZERO, size, 0.5, 1.0, Vec4::ONE)]
        .into_iter()
        .chain((0..=slivers).map(corner))
        .collect();
    let indices = (1..=slivers).flat_map(|step| [0, step, step + 1]).collect();
    for (pixel, count) in
        pixels(size).zip(counts(&mut Rasterizer::new(), size, Samples::One, &(vertices, indices)))
    {
        let side = 7 * (2 * pixel.x as i32 + 1) - 10 * (2 * pixel.y as i32 + 1);
        assert_eq!(count, f32::from(side >= 0), "{pixel}");
    }
}

#[test]
fn nothing_is_written_past_a_scissor_or_the_edge_of_an_odd_target() {
    for_seeds(30, |rng| {
        let (size, samples) = any_target(rng);
        let scissor = Scissor {
            x: rng.u32(..size.x),
            y: rng.u32(..size.y),
            width: pick(rng, &[0, 1, 6, u32::MAX]),
            height: rng.u32(..99),
        };
        let stride = size.x as usize + 3;
        let mut buffer = vec![7_u32; stride * (size.y as usize + 1)];
        let target = Target::with_stride(&mut buffer, size, Format::Rgba8Unorm, 4 * stride).unwrap();
        let vertices = cover_all(|_| Vec4::ONE);
        let draw = Draw::new(Probe::default(), &vertices).state(State { scissor: Some(scissor), ..strip() });
        Rasterizer::new().render(Pass::new(target).keep_color().samples(samples), &[draw]).unwrap();
        for (pixel, word) in pixels(uvec2(stride as u32, size.y + 1)).zip(buffer) {
            let is_inside = pixel.cmplt(size).all()
                && pixel.x.checked_sub(scissor.x).is_some_and(|x| x < scissor.width)
                && pixel.y.checked_sub(scissor.y).is_some_and(|y| y < scissor.height);
            assert_eq!(word, if is_inside { u32::MAX } else { 7 }, "{pixel} of {size}");
        }
    });
}

#[test]
fn a_position_that_is_not_finite_drops_its_primitive_alone() {
    let size = uvec2(9, 9);
    for mut rasterizer in rasterizers() {
        for (bad, axis) in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY]
            .into_iter()
            .flat_map(|bad| (0..4).map(move |axis| (bad, axis)))
        {
            let mut vertices = cover_all(|_| Vec4::ONE);
            vertices[3].position[axis] = bad;
            let found =
                counts(&mut rasterizer, size, Samples::One, &(vertices.to_vec(), vec![0, 1, 2, 1, 2, 3]));
            assert!(pixels(size).zip(found).all(|(pixel, count)| count == f32::from(pixel.x + pixel.y < 8)));
        }
    }
}

#[test]
fn small_opaque_triangles_store_the_very_depths_that_blended_ones_find() {
    let mut rasterizers = rasterizers();
    for_seeds(30, |rng| {
        let ((size, samples), cells) = (any_target(rng), pick(rng, &[60, 150]));
        let (vertices, indices) =
            jittered_mesh(rng, cells, |at| at.extend(0.5 + 0.3 * (9.0 * at.x * at.y).sin()).extend(1.0));
        let draw = |state| Draw::new(showing(Show::FlatColor), &vertices).indices(&indices).state(state);
        let opaque = State { cull_mode: CullMode::None, ..State::default() };
        let draws = [draw(opaque), draw(State { depth_compare: CompareFunction::Equal, ..counting() })];
        for rasterizer in &mut rasterizers {
            assert!(
                render(rasterizer, size, Format::R32Float, samples, &draws)
                    .floats()
                    .iter()
                    .all(|&count| count == 2.0)
            );
        }
    });
}

//! Lanes against glam and the standard library, at each vector level of this machine.

use fastrand::Rng;
use rastrum_math::lanes::*;
use rastrum_math::{Affine3A, Mat3, Mat4, Vec3, linear_to_srgb, srgb_to_linear, vec3};

/// Runs a test that is generic over the level.
macro_rules! at_each_level {
    ($test:ident) => {
        let mut levels = vec![Level::baseline(), Level::new()];
        #[cfg(target_arch = "x86_64")]
        levels.extend([Level::new().as_sse4_2().map(Level::Sse4_2), Level::new().as_avx2().map(Level::Avx2)].into_iter().flatten());
        for level in levels.drain(..) {
            dispatch!(level, simd => $test(simd));
        }
    };
}

#[test]
fn functions_are_as_exact_as_their_docs_say() {
    fn test<S: Simd>(simd: S) {
        let check = |name,
                     [low, high]: [f32; 2],
                     lanes: fn(F32s<S>) -> F32s<S>,
                     exact: fn(f32) -> f32,
                     tolerance: fn(f32) -> f32| {
            for step in 0..200 {
                let inputs =
                    F32s::from_fn(simd, |lane| low + (high - low) * (step * 16 + lane) as f32 / 3199.0);
                for (input, found) in inputs.iter().zip(*lanes(inputs)) {
                    assert!(
                        (found - exact(*input)).abs() <= tolerance(exact(*input)),
                        "{name}({input}) is not {found}"
                    );
                }
            }
        };
        check("log2", [0.001, 40.0], LaneMath::log2, f32::log2, |_| 2e-5);
        check("exp2", [-20.0, 20.0], LaneMath::exp2, f32::exp2, |exact| 1e-6 * exact);
        check("powf", [0.0, 3.0], |base| base.powf(2.5), |base| base.powf(2.5), |exact| 1e-4 * exact);
        check("sin", [-20.0, 20.0], LaneMath::sin, f32::sin, |_| 1e-5);
        check("cos", [-20.0, 20.0], LaneMath::cos, f32::cos, |_| 1e-5);
        check("ln", [0.001, 40.0], LaneMath::ln, f32::ln, |_| 2e-5);
        check("exp", [-10.0, 10.0], LaneMath::exp, f32::exp, |exact| 2e-6 * exact);
        check("tan", [-1.4, 1.4], LaneMath::tan, f32::tan, |_| 2e-4);
        check("atan", [-50.0, 50.0], LaneMath::atan, f32::atan, |_| 2e-6);
        check("asin", [-1.0, 1.0], LaneMath::asin, f32::asin, |_| 2e-6);
        check("acos", [-1.0, 1.0], LaneMath::acos, f32::acos, |_| 2e-6);
        check("atan2", [-3.0, 3.0], |y| y.atan2(-0.7), |y| y.atan2(-0.7), |_| 2e-6);
        check("atan2", [-3.0, 3.0], |x| (x * 0.0 + 0.4).atan2(x), |x| 0.4_f32.atan2(x), |_| 2e-6);
        check("select", [-1.0, 1.0], |x| x.simd_lt(0.0).select(0.0, x), |x| x.max(0.0), |_| 0.0);
        check("select", [-1.0, 1.0], |x| x.simd_lt(0.0).select(-1.0, 1.0), f32::signum, |_| 0.0);
        check("encode", [0.0, 1.0], LaneMath::linear_to_srgb, linear_to_srgb, |_| 0.1 / 255.0);
        check("decode", [0.0, 1.0], LaneMath::srgb_to_linear, srgb_to_linear, |exact| {
            srgb_to_linear(linear_to_srgb(exact) + 0.1 / 255.0) - exact
        });
        assert_eq!(F32s::splat(simd, f32::NAN).saturate()[0], 0.0);
    }
    at_each_level!(test);
}

#[test]
fn vectors_do_what_glam_does() {
    fn test<S: Simd>(simd: S) {
        let mut rng = Rng::with_seed(0);
        let [a, b] = [(); 2].map(|()| [(); 16].map(|()| vec3(rng.f32(), rng.f32(), rng.f32()) - 0.5));
        let matrix = Mat4::from_cols_array(&[(); 16].map(|()| rng.f32()));
        let (linear, affine) = (Mat3::from_mat4(matrix), Affine3A::from_mat4(matrix));
        let (x, y) = (Vec3::collect(simd, |lane| a[lane]), Vec3::gather(&b, lane_numbers(simd)));
        let found = [
            x.cross(y),
            x.normalize(),
            x.lerp(y, 0.3) * x.dot(y),
            linear * x,
            affine * x,
            (matrix * x.extend(2.0)).truncate(),
        ];
        for (lane, (a, b)) in a.into_iter().zip(b).enumerate() {
            let expected = [
                a.cross(b),
                a.normalize(),
                a.lerp(b, 0.3) * a.dot(b),
                linear * a,
                affine.transform_point3(a),
                (matrix * a.extend(2.0)).truncate(),
            ];
            assert!(
                found
                    .iter()
                    .zip(expected)
                    .all(|(found, expected)| found.lane(lane).abs_diff_eq(expected, 1e-6))
            );
        }
        assert_eq!(Vec3s::splat(simd, Vec3::ZERO).normalize().lane(0), Vec3::ZERO);
    }
    at_each_level!(test);
}

#[test]
fn everyday_functions_and_plain_operands_do_what_glam_does() {
    fn test<S: Simd>(simd: S) {
        let mut rng = Rng::with_seed(1);
        let [a, b] = [(); 2].map(|()| [(); 16].map(|()| 4.0 * vec3(rng.f32(), rng.f32(), rng.f32()) - 2.0));
        let (x, y) = (Vec3::collect(simd, |lane| a[lane]), Vec3::collect(simd, |lane| b[lane]));
        // Each expression is worked out once on lanes, and once for each lane by glam.
        macro_rules! agree {
            (|$a:ident, $b:ident| $($expression:expr),+ $(,)?) => {$(
                let found = { let ($a, $b) = (x, y); let _ = $b; $expression };
                for (lane, ($a, $b)) in a.into_iter().zip(b).enumerate() {
                    let _ = $b;
                    assert!(found.lane(lane).abs_diff_eq($expression, 1e-4), stringify!($expression));
                }
            )+};
        }
        agree!(|a, b| a.min(b), a.max(Vec3::X), a.clamp(Vec3::NEG_ONE, b.abs()), a.signum(), a.copysign(b));
        agree!(|a, b| a.floor(), a.ceil(), a.round(), a.trunc(), a.fract(), a.fract_gl(), a.rem_euclid(b));
        agree!(|a, b| a.exp(), a.exp2(), a.abs().ln(), a.abs().log2(), a.abs().powf(1.5), a.abs().sqrt());
        agree!(|a, b| a.sin(), a.cos(), (a + 3.0).recip(), a.saturate(), a.step(b));
        agree!(|a, b| a.smoothstep(Vec3::NEG_ONE, Vec3::ONE), a.reflect(b.normalize()));
        agree!(|a, b| a.normalize().refract(b.normalize(), 1.5), a.normalize().refract(b.normalize(), 0.6));
        agree!(|a, b| a.min_element() * b, a.max_element() - b, a.element_sum() + b, a.distance(b) * a);
        agree!(|a, b| 2.0 * a, 1.0 - a, 3.0 / (a + 3.0), Vec3::Y + a, Vec3::Z - a, a.length_squared() * b);
        let chosen = x.x.simd_lt(0.0).select(Vec3::X, y);
        assert!((0..16).all(|lane| chosen.lane(lane) == if a[lane].x < 0.0 { Vec3::X } else { b[lane] }));
    }
    at_each_level!(test);
}

#[test]
fn gathers_read_the_right_words_and_never_past_the_end() {
    fn test<S: Simd>(simd: S) {
        let mut rng = Rng::with_seed(0);
        for case in 0..600 {
            // Each list has its own allocation of just its size, so that a memory checker sees any overrun.
            let words: Box<[u32]> = (1..=rng.u32(..24)).collect();
            let end = [words.len().saturating_sub(3).max(1), words.len().max(1), usize::MAX][case % 3];
            let index = U32s::from_fn(simd, |_| rng.usize(..end) as u32);
            let expect = |found: &[U32s<S>]| {
                for (offset, found) in found.iter().enumerate() {
                    assert_eq!(
                        **found,
                        index.map(|at| words.get(at as usize + offset).copied().unwrap_or(0))
                    );
                }
            };
            expect(&gather_words::<S, _, 1>(&words, index));
            expect(&gather_words::<S, _, 2>(&words, index));
            expect(&gather_words::<S, _, 4>(&words, index));
            assert_eq!(*permute(index, index & 15), index.map(|at| index[at as usize % 16]));
            if let Some(last) = (words.len() as u32).checked_sub(7) {
                let squares = Squares::<5>::new(index, words.len());
                let found = squares.load(simd, &words).concat();
                assert!(
                    found
                        .iter()
                        .zip([1, 2, 6, 7])
                        .all(|(found, offset)| **found == index.map(|at| at.min(last) + offset))
                );
            }
        }
    }
    at_each_level!(test);
}

#[test]
fn chosen_lanes_go_to_a_list_and_come_back() {
    fn test<S: Simd>(simd: S) {
        for bits in (0..=u16::MAX).step_by(51) {
            let (chosen, mut list) = ((0..16).filter(|lane| bits >> lane & 1 == 1), [99; 17]);
            compress_into(lane_numbers(simd), bits, &mut list);
            assert!(chosen.clone().eq(list[..bits.count_ones() as usize].iter().copied()) && list[16] == 99);
            let lanes = expand_from(simd, &list, bits);
            assert!(chosen.clone().all(|lane| lanes[lane as usize] == lane), "{bits:016b}");
        }
    }
    at_each_level!(test);
}

#[test]
fn a_vector_of_any_finite_length_is_finite_once_normalised() {
    fn test<S: Simd>(simd: S) {
        for length in [0.0, 1e-30, 1.0, 1e19, 1e30, f32::MAX] {
            let found = Vec3s::splat(simd, Vec3::Y * length).normalize().lane(0);
            assert!(found.is_finite() && found.with_y(0.0) == Vec3::ZERO, "{length} gives {found}");
        }
    }
    at_each_level!(test);
}

//! Bounds, frusta, rays and colours.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, SQRT_2};

use rastrum_math::{
    Bounds, DAffine3, DVec3, Frustum, Projection, Ray, UVec2, Vec3, dvec3, linear_to_srgb, srgb_to_linear,
    vec3,
};

const UNIT: Bounds = Bounds { min: DVec3::NEG_ONE, max: DVec3::ONE };

#[test]
fn bounds_leave_out_what_is_not_finite_and_follow_a_turn() {
    assert_eq!(Bounds::of_points([Vec3::ONE, Vec3::NAN, vec3(f32::INFINITY, 5.0, 5.0), Vec3::NEG_ONE]), UNIT);
    assert!(Bounds::of_points([]).is_empty() && Bounds::EMPTY.transformed(&DAffine3::IDENTITY).is_empty());
    assert!(
        UNIT.transformed(&DAffine3::from_rotation_z(FRAC_PI_4))
            .max
            .abs_diff_eq(dvec3(SQRT_2, SQRT_2, 1.0), 1e-12)
    );
    assert_eq!(UNIT.corners()[6], dvec3(-1.0, 1.0, 1.0));
}

#[test]
fn a_frustum_sees_boxes_up_to_each_of_its_planes() {
    let frustum =
        Frustum::new(&Projection::Perspective { fov_y: FRAC_PI_2, near: 2.0, far: 20.0 }.matrix(UVec2::ONE));
    let sees = |center| frustum.may_see(&UNIT.transformed(&DAffine3::from_translation(center)));
    let limits =
        [DVec3::X, DVec3::NEG_X, DVec3::Y, DVec3::NEG_Y].map(|side| (side * 12.0 - DVec3::Z * 10.0, side));
    for (limit, outwards) in
        limits.into_iter().chain([(DVec3::Z * -1.0, DVec3::Z), (DVec3::Z * -21.0, DVec3::NEG_Z)])
    {
        assert!(sees(limit - outwards * 0.01) && !sees(limit + outwards * 0.01), "{limit}");
    }
}

#[test]
fn a_ray_hits_boxes_and_triangles_only_ahead() {
    let down = |x, y| Ray { origin: dvec3(x, y, 5.0), direction: DVec3::Z * -2.0 };
    assert_eq!((down(1.0, 0.0).hit_bounds(&UNIT), down(1.01, 0.0).hit_bounds(&UNIT)), (Some(2.0), None));
    assert_eq!(down(0.0, 0.0).hit_bounds(&Bounds::EMPTY), None);
    let corners = [DVec3::ZERO, DVec3::X, DVec3::Y];
    let hit = down(0.25, 0.5).hit_triangle(corners).unwrap();
    assert_eq!((hit.distance, hit.weights, hit.front), (2.5, dvec3(0.25, 0.25, 0.5), true));
    assert_eq!(down(0.6, 0.5).hit_triangle(corners), None);
    let away = Ray { direction: DVec3::Z, ..down(0.25, 0.5) };
    assert_eq!((away.hit_triangle(corners), away.hit_bounds(&UNIT)), (None, None));
}

#[test]
fn srgb_has_the_standards_values() {
    for (encoded, linear) in [(0.0, 0.0), (0.04045, 0.003_130_8), (0.5, 0.214_041), (1.0, 1.0)] {
        assert!(
            (srgb_to_linear(encoded) - linear).abs() < 1e-6
                && (linear_to_srgb(linear) - encoded).abs() < 1e-5
        );
    }
}

#[test]
fn normals_stay_square_and_outside_under_stretching_mirroring_and_squashing() {
    use rastrum_math::{DMat3, LinearMap};
    let turn = DMat3::from_axis_angle(dvec3(1.0, 2.0, 3.0).normalize(), 0.7);
    for scale in [dvec3(1e-9, 3e-9, 2e-9), dvec3(-2.0, 1.0, 5.0), dvec3(-1e9, -1e9, 1e9)] {
        let map = turn * DMat3::from_diagonal(scale) * turn;
        assert_eq!(map.is_mirrored(), scale.element_product() < 0.0);
        let expected = (map.inverse().transpose() * DVec3::ONE).normalize();
        assert!((map.normal_matrix() * DVec3::ONE).normalize().abs_diff_eq(expected, 1e-9));
    }
    for angle in 0..50 {
        let before = DMat3::from_rotation_x(f64::from(angle)) * turn;
        let flat = turn * DMat3::from_diagonal(dvec3(1.0, 1.0, 0.0)) * before;
        assert!(!flat.is_mirrored() && !flat.as_mat3().as_dmat3().is_mirrored());
        assert!((flat.normal_matrix() * before.row(2)).normalize().abs_diff_eq(turn.z_axis, 1e-9));
    }
}

//! Projections.

use std::f64::consts::FRAC_PI_2;

use rastrum_math::{Camera, DAffine3, DVec3, Projection, UVec2, dvec2, dvec3, uvec2};

const SIZE: UVec2 = uvec2(400, 200);

fn lenses() -> [Projection; 6] {
    let (near, far, center) = (0.5, 50.0, dvec2(170.0, 120.0));
    [
        Projection::Perspective { fov_y: 0.9, near, far },
        Projection::Perspective { fov_y: 0.9, near, far: f64::INFINITY },
        Projection::Orthographic { height: 7.0, near, far },
        Projection::Pinhole { distance: 300.0, offset: 4.0, near, far },
        Projection::Calibrated { focal: dvec2(310.0, 290.0), center, near, far },
        Projection::CalibratedParallel { scale: dvec2(31.0, 29.0), center, near, far },
    ]
}

fn at_origin(projection: Projection) -> Camera {
    Camera { pose: DAffine3::IDENTITY, projection }
}

#[test]
fn the_field_of_view_and_the_height_span_the_picture() {
    let central = at_origin(Projection::Perspective { fov_y: FRAC_PI_2, near: 1.0, far: 9.0 });
    assert!(central.project(dvec3(6.0, 3.0, -3.0), SIZE).unwrap().abs_diff_eq(dvec3(400.0, 0.0, 3.0), 1e-9));
    assert_eq!(central.project(DVec3::Z, SIZE), None);
    let parallel = at_origin(Projection::Orthographic { height: 4.0, near: 1.0, far: 9.0 });
    assert_eq!(parallel.project(dvec3(-4.0, -2.0, -7.0), SIZE), Some(dvec3(0.0, 200.0, 7.0)));
}

#[test]
fn a_pinhole_scales_by_distance_over_depth_plus_offset() {
    let camera = at_origin(Projection::Pinhole { distance: 300.0, offset: 100.0, near: 1.0, far: 900.0 });
    for (behind, scale) in [(-50.0, 6.0), (0.0, 3.0), (200.0, 1.0), (500.0, 0.5)] {
        let pixel = camera.project(dvec3(10.0, 4.0, -behind), SIZE).unwrap().truncate();
        assert!(pixel.abs_diff_eq(dvec2(200.0 + 10.0 * scale, 100.0 - 4.0 * scale), 1e-9));
    }
}

#[test]
fn the_matrix_the_projection_its_inverse_and_the_ray_agree() {
    let mut rng = fastrand::Rng::with_seed(0);
    for lens in lenses().repeat(20) {
        let [eye, target] = [(); 2].map(|()| dvec3(rng.f64(), rng.f64(), rng.f64()) * 10.0 + 1e6);
        let (camera, (near, far)) = (Camera::look_at(eye, target, DVec3::Y, lens), lens.depth_range());
        let (pixel, depth) = (dvec2(rng.f64(), rng.f64()) * SIZE.as_dvec2(), near + 40.0 * rng.f64());
        let point = camera.unproject(pixel, depth, SIZE);
        assert!(camera.project(point, SIZE).unwrap().abs_diff_eq(pixel.extend(depth), 1e-5));
        let device = |depth| camera.to_clip(SIZE).project_point3(camera.unproject(pixel, depth, SIZE));
        assert!(
            ((device(depth).truncate() * dvec2(0.5, -0.5) + 0.5) * SIZE.as_dvec2()).abs_diff_eq(pixel, 1e-5)
        );
        assert!(device(near).z.abs() < 1e-6 && (device(far.min(1e9)).z - 1.0).abs() < 1e-6);
        let ray = camera.ray(pixel, SIZE);
        assert!(ray.at(ray.origin.distance(point)).abs_diff_eq(point, 1e-6));
    }
}

#[test]
fn looking_along_up_or_at_the_eye_itself_still_gives_a_rotation() {
    for (target, up) in
        [(DVec3::Y, DVec3::Y), (DVec3::NEG_X, DVec3::X), (DVec3::ZERO, DVec3::Z), (DVec3::ONE, DVec3::ZERO)]
    {
        let camera = Camera::look_at(DVec3::ZERO, target, up, lenses()[0]);
        assert!((camera.pose.matrix3.determinant() - 1.0).abs() < 1e-12);
        assert!(camera.forward().abs_diff_eq(target.normalize_or(DVec3::NEG_Z), 1e-12));
    }
}

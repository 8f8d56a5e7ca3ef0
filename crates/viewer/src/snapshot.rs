//! The job that draws what the window shows.

use rastrum_capture::{Aim, RenderJob};
use rastrum_math::DVec3;
use rastrum_mesh::Topology;
use rastrum_scene::{Framing, Scene, Settings};

use crate::easel::Pose;

/// The least field of view that the command line takes.
const LEAST_FOV: f64 = 0.1_f64.to_radians();

/// The job for `scene` in `pose`, but for its motion and its section.
pub fn of(scene: &Scene, pose: &Pose, own_camera: Option<usize>) -> RenderJob {
    let numbers = |hidden: bool| {
        let objects = (0..scene.objects.len()).filter(|&nth| scene.objects[nth].hidden == hidden);
        objects.map(|nth| nth.to_string()).collect::<Vec<_>>()
    };
    let (only, hide) = match (numbers(false), numbers(true)) {
        (shown, hidden) if (1..hidden.len()).contains(&shown.len()) => (shown, Vec::new()),
        (_, hidden) => (Vec::new(), hidden),
    };
    let (aim, framing) = own_camera
        .map_or_else(|| free_camera(scene, pose), |index| (Aim::Own(index.to_string()), Framing::default()));
    let has_points = scene.primitive_count(Topology::Points) > 0;
    RenderJob {
        aim,
        framing,
        size: pose.size,
        settings: Settings {
            point_size: if has_points { pose.settings.point_size } else { 1.0 },
            ..pose.settings.clone()
        },
        up: Some(scene.up),
        variant: scene.selected_variant().map(|index| index.to_string()),
        only,
        hide,
        ..RenderJob::default()
    }
}

fn free_camera(scene: &Scene, Pose { camera, size, .. }: &Pose) -> (Aim, Framing) {
    let (bounds, forward, orthographic) =
        (scene.rough_bounds(), camera.forward(), camera.projection.is_parallel());
    let half_height = f64::from(size.y) / 2.0 / camera.projection.intrinsics(*size).0.y;
    let depth = forward.dot(bounds.center() - camera.eye());
    let (depth, distance, fov_y) = if orthographic {
        // A parallel camera must stand clear of the scene, however closely it looks.
        let fov_y =
            (2.0 * (half_height / (4.0 * bounds.radius())).atan()).clamp(LEAST_FOV, Framing::default().fov_y);
        (depth, half_height / (fov_y / 2.0).tan(), fov_y)
    } else {
        let depth = depth.max(0.01 * bounds.radius());
        (depth, depth, 2.0 * half_height.atan())
    };
    let target = camera.eye() + forward * depth;
    // Straight above or below, a place does not say which way the picture is turned. One just beside it does.
    let lean = match forward.dot(scene.up.vector()) {
        steep if steep.abs() > 1.0 - 1e-9 => camera.pose.matrix3.y_axis * steep * 1e-4,
        _ => DVec3::ZERO,
    };
    let aim = Aim::From { eye: target + (lean - forward) * distance, target: Some(target) };
    (aim, Framing { fov_y, orthographic, ..Framing::default() })
}

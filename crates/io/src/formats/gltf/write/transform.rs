//! Splits a transform into what a glTF node can hold.

use rastrum_math::{DAffine3, DMat3, DQuat, DVec3};
use rastrum_scene::animation::Placement;

/// Axes whose cosine is below this count as square to each other. It allows for the rounding of `f32`.
const SQUARE: f64 = 1e-6;

/// Scale, rotation and translation that give `transform`, after a first rotation if it has shear.
///
/// Pairs of axes are turned until all are square to each other, which is the one-sided Jacobi
/// method for the singular value decomposition.
pub(super) fn split(transform: &DAffine3) -> (Placement, Option<DQuat>) {
    let (mut square, mut turned) = (transform.matrix3, DQuat::IDENTITY);
    for axis in (0..3).cycle().take(60) {
        let (a, b) = (square.col((axis + 1) % 3), square.col((axis + 2) % 3));
        if a.dot(b).abs() > SQUARE * a.length() * b.length() {
            let angle = 0.5 * (2.0 * a.dot(b) / (a.length_squared() - b.length_squared())).atan();
            let turn = DQuat::from_axis_angle(DVec3::AXES[axis], angle);
            square *= DMat3::from_quat(turn);
            turned *= turn;
        }
    }
    // Starting from the longest axis gives a rotation even where the others have no length.
    let length = |axis: usize| square.col(axis % 3).length();
    let first = DVec3::new(length(0), length(1), length(2)).max_position();
    let (second, third) = ((first + 1) % 3, (first + 2) % 3);
    let mut axes = [square.col(first).normalize_or(DVec3::AXES[first]); 3];
    let hint = if length(second) >= length(third) {
        square.col(second)
    } else {
        square.col(third).cross(axes[first])
    };
    axes[second] =
        hint.reject_from_normalized(axes[first]).normalize_or(axes[first].any_orthonormal_vector());
    axes[third] = axes[first].cross(axes[second]);
    let placement = Placement::Parts {
        translation: transform.translation,
        rotation: DQuat::from_rotation_axes(axes[0], axes[1], axes[2]),
        scale: DVec3::from([0, 1, 2].map(|axis| axes[axis].dot(square.col(axis)))),
    };
    (placement, (turned != DQuat::IDENTITY).then(|| turned.inverse()))
}

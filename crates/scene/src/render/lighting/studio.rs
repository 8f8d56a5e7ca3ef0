//! The built-in environment: a photographer's studio, as its camera sees it.
//!
//! A key light models the form, a fill light opens the shadows, and strips behind draw a rim. The walls fall off
//! into the dark behind the model, which outlines what is white, glossy or clear.

use std::sync::LazyLock;

use rastrum_math::{Vec2, Vec3, vec2, vec3};

use crate::Environment;

/// Each one's direction, the tangents of half its width and height, and its radiance.
const SOFTBOXES: [(Vec3, Vec2, f32); 4] = [
    (vec3(-0.47, 0.81, 0.35), vec2(0.36, 0.27), 6.9),
    (vec3(0.85, 0.26, 0.46), vec2(0.16, 0.4), 1.3),
    (vec3(0.42, 0.62, -0.66), vec2(0.55, 0.16), 2.6),
    (vec3(-0.88, 0.2, -0.43), vec2(0.09, 0.42), 3.0),
];

pub(in crate::render) static STUDIO: LazyLock<Environment> = LazyLock::new(|| {
    let softboxes = SOFTBOXES.map(|(direction, size, radiance)| {
        let right = Vec3::Y.cross(direction).normalize();
        (direction, [right / size.x, direction.cross(right) / size.y], radiance)
    });
    Environment::from_fn(128, |direction| {
        let mut light = room(direction);
        for (axis, sides, radiance) in softboxes {
            let ahead = direction.dot(axis);
            if ahead > 0.7 {
                let [across, up] = sides.map(|side| side.dot(direction).abs() / ahead);
                light += radiance * smoothstep(1.1, 0.9, across) * smoothstep(1.1, 0.9, up);
            }
        }
        Vec3::splat(light)
    })
});

fn room(direction: Vec3) -> f32 {
    let near_camera = smoothstep(-0.7, 0.6, direction.z);
    let walls = 0.07 + near_camera * (0.8 - 0.68 * direction.y.abs().sqrt()) + 0.08 * direction.y.abs();
    // The floor is lit under the model, and fades towards the walls: the horizon that makes a metal look like one.
    let floor = 0.02 + 0.08 * near_camera + 0.33 * smoothstep(-0.15, -0.75, direction.y);
    floor + (walls - floor) * smoothstep(-0.22, -0.17, direction.y)
}

fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

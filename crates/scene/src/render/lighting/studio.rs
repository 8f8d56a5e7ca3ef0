//! The built-in environment: a photographer's studio, as its camera sees it.
//!
//! A key light models the form, a fill light opens the shadows, and a strip behind draws a rim. The walls fall off
//! into the dark behind the model, which outlines what is white, glossy or clear.

use std::sync::LazyLock;

use rastrum_math::{Vec2, Vec3, vec2, vec3};

use crate::Environment;

pub(super) const KEY: Vec3 = vec3(-0.46, 0.74, 0.49);

/// Each one's direction, the tangents of half its width and height, and its radiance.
const SOFTBOXES: [(Vec3, Vec2, f32); 3] = [
    (KEY, vec2(0.3, 0.26), 7.5),
    (vec3(0.85, 0.2, 0.49), vec2(0.17, 0.42), 2.2),
    (vec3(0.42, 0.66, -0.62), vec2(0.42, 0.1), 4.0),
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
    let walls = 0.1 + 0.36 * near_camera + 0.12 * direction.y;
    // The floor is lit under the model, and fades towards the walls: the horizon that makes a metal look like one.
    let floor = 0.05 + 0.12 * near_camera + 0.24 * smoothstep(0.05, -0.6, direction.y);
    floor + (walls - floor) * smoothstep(-0.03, 0.03, direction.y)
}

fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

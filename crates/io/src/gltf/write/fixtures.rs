//! Cameras and lights.

use std::f32::consts::FRAC_PI_2;

use rastrum_math::Projection;
use rastrum_scene::{Light, LightKind, NamedCamera};
use serde_json::{Value, json};

use super::materials::share;
use super::output::named;

pub(super) const LIGHTS: &str = "KHR_lights_punctual";

/// `None` for a lens that counts in pixels, or that starts behind the eye.
pub(super) fn camera(camera: &NamedCamera) -> Option<Value> {
    let (kind, mut lens) = match camera.camera.projection {
        Projection::Perspective { fov_y, near, .. } if near > 0.0 => {
            ("perspective", json!({ "yfov": fov_y }))
        }
        Projection::Orthographic { height, near, far } if near >= 0.0 && far.is_finite() => {
            ("orthographic", json!({ "xmag": height / 2.0, "ymag": height / 2.0 }))
        }
        _ => return None,
    };
    let (near, far) = camera.camera.projection.depth_range();
    lens["znear"] = near.into();
    if far.is_finite() {
        lens["zfar"] = far.into();
    }
    let mut json = named(&camera.name);
    (json["type"], json[kind]) = (kind.into(), lens);
    Some(json)
}

pub(super) fn light(light: &Light) -> Value {
    let excess = light.color.max_element().max(1.0);
    let color = (light.color / excess).map(share).to_array();
    let mut json = json!({ "color": color, "intensity": (light.intensity * excess).max(0.0) });
    json["type"] = match light.kind {
        LightKind::Directional => "directional",
        LightKind::Point => "point",
        LightKind::Spot { inner_angle, outer_angle } => {
            // The extension wants 0 <= inner < outer <= pi / 2, and the nearest f32 is above that.
            let outer = outer_angle.clamp(f32::EPSILON, FRAC_PI_2.next_down());
            json["spot"] = json!({ "innerConeAngle": inner_angle.min(outer.next_down()).max(0.0), "outerConeAngle": outer });
            "spot"
        }
    }
    .into();
    if light.kind != LightKind::Directional && light.range.is_normal() {
        json["range"] = light.range.into();
    }
    json
}

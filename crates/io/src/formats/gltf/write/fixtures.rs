//! Cameras and lights.

use std::f32::consts::FRAC_PI_2;

use rastrum_math::Projection;
use rastrum_scene::{Light, LightKind, NamedCamera};

use crate::formats::gltf::schema::{self, Lens, Spot};
use crate::geometry::color::unit;

/// `None` for a lens that counts in pixels, or that starts behind the eye.
pub(super) fn camera(camera: &NamedCamera) -> Option<schema::Camera> {
    let (near, far) = camera.camera.projection.depth_range();
    let lens = Lens { znear: Some(near), zfar: far.is_finite().then_some(far), ..Lens::default() };
    let (kind, perspective, orthographic) = match camera.camera.projection {
        Projection::Perspective { fov_y, .. } if near > 0.0 => (
            "perspective",
            Some(Lens { yfov: fov_y, aspect_ratio: camera.aspect.unwrap_or_default(), ..lens }),
            None,
        ),
        Projection::Orthographic { height, .. } if near >= 0.0 && far.is_finite() => (
            "orthographic",
            None,
            Some(Lens { xmag: camera.aspect.unwrap_or(1.0) * height / 2.0, ymag: height / 2.0, ..lens }),
        ),
        _ => return None,
    };
    Some(schema::Camera { name: camera.name.clone(), kind, perspective, orthographic })
}

pub(super) fn light(light: &Light) -> schema::Light {
    let (kind, spot) = match light.kind {
        LightKind::Directional => ("directional", Spot::default()),
        LightKind::Spot { inner_angle, outer_angle } => {
            // The extension wants 0 <= inner < outer <= pi / 2, and the nearest f32 is above that.
            let outer = outer_angle.clamp(f32::EPSILON, FRAC_PI_2.next_down());
            (
                "spot",
                Spot {
                    inner_cone_angle: inner_angle.min(outer.next_down()).max(0.0),
                    outer_cone_angle: Some(outer),
                },
            )
        }
        _ => ("point", Spot::default()),
    };
    let excess = light.color.max_element().max(1.0);
    schema::Light {
        kind: kind.into(),
        color: Some((light.color / excess).map(unit).into()),
        intensity: Some((light.intensity * excess).max(0.0)),
        range: Some(light.range).filter(|range| light.kind != LightKind::Directional && range.is_normal()),
        spot,
    }
}

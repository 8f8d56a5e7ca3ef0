//! Cameras and lights.

use std::f32::consts::FRAC_PI_4;
use std::f64::consts::PI;

use rastrum_math::{Camera, DAffine3, Projection};
use rastrum_scene::animation::{Attached, Attachment};
use rastrum_scene::{Light, LightKind, NamedCamera, Scene};

use super::hierarchy::Hierarchy;
use super::schema::{self, Document, Whole};
use super::{Result, entry, within};
use crate::Limit;
use crate::loading::Loader;

/// Adds every camera of the file, in its order, and a light for each shown node that has one.
/// Returns each light's index in the file.
pub(super) fn add(
    document: &Document,
    hierarchy: &Hierarchy,
    scene: &mut Scene,
    loader: &mut Loader,
) -> Result<Vec<Whole>> {
    for (index, json) in document.cameras.iter().enumerate() {
        let projection = projection(json).unwrap_or_else(|| {
            loader.warn(format_args!("camera {index} has an impossible lens, and gets a plain one"));
            Projection::Perspective { fov_y: PI / 4.0, near: 0.01, far: f64::INFINITY }
        });
        let camera = Camera { pose: DAffine3::IDENTITY, projection };
        let aspect = json.perspective.as_ref().map(|lens| lens.aspect_ratio);
        let aspect = aspect.or(json.orthographic.as_ref().map(|lens| (lens.xmag / lens.ymag).abs()));
        let aspect = aspect.filter(|aspect| (1e-4..1e4).contains(aspect));
        scene.cameras.push(NamedCamera { name: json.name.clone(), camera, aspect });
    }
    // A camera on several nodes goes with the first that is shown.
    let mut lights = Vec::new();
    let mut carriers: Vec<Option<usize>> = vec![None; document.cameras.len()];
    for (index, node) in document.nodes.iter().enumerate() {
        if let Some(camera) = node.camera {
            let carrier = entry(&carriers, "camera", camera).map_err(within("node", index))?;
            if carrier.is_some() {
                loader.unkept.add(format_args!("camera {} is kept on only one of its nodes", camera.0));
            }
            if carrier.is_none_or(|first| hierarchy.shown[index] && !hierarchy.shown[first]) {
                carriers[camera.0] = Some(index);
            }
        }
        if let Some(carried) = node.extensions.punctual.as_ref().filter(|_| hierarchy.read[index]) {
            let json = entry(&document.extensions.punctual.lights, "light", carried.light);
            let json = json.map_err(within("node", index))?;
            let Some(light) = light(json) else {
                loader.warn(format_args!("light {} is of an unknown type, and is left out", carried.light.0));
                continue;
            };
            loader.budget.spend(Limit::Lights, 1)?;
            let attached = Attached::Light(scene.lights.len());
            scene.rig.attachments.push(Attachment { node: hierarchy.places[index], attached });
            scene.lights.push(light);
            lights.push(carried.light);
        }
    }
    scene.rig.attachments.extend(carriers.iter().enumerate().filter_map(|(camera, carrier)| {
        Some(Attachment { node: hierarchy.places[(*carrier)?], attached: Attached::Camera(camera) })
    }));
    Ok(lights)
}

fn projection(json: &schema::Camera) -> Option<Projection> {
    let lens = json.perspective.as_ref().or(json.orthographic.as_ref())?;
    let near = lens.znear.unwrap_or_default();
    let far = lens.zfar.filter(|&far| far > near);
    if json.perspective.is_some() {
        let is_possible = lens.yfov > 0.0 && lens.yfov < PI && near > 0.0;
        return is_possible.then_some(Projection::Perspective {
            fov_y: lens.yfov,
            near,
            far: far.unwrap_or(f64::INFINITY),
        });
    }
    (lens.ymag != 0.0).then_some(Projection::Orthographic { height: 2.0 * lens.ymag.abs(), near, far: far? })
}

fn light(json: &schema::Light) -> Option<Light> {
    let kind = match json.kind.as_str() {
        "directional" => LightKind::Directional,
        "point" => LightKind::Point,
        "spot" => LightKind::Spot {
            inner_angle: json.spot.inner_cone_angle,
            outer_angle: json.spot.outer_cone_angle.unwrap_or(FRAC_PI_4),
        },
        _ => return None,
    };
    Some(Light {
        kind,
        pose: DAffine3::IDENTITY,
        color: json.color.unwrap_or([1.0; 3]).into(),
        intensity: json.intensity.unwrap_or(1.0),
        range: json.range.filter(|&range| range > 0.0).unwrap_or(f32::INFINITY),
        hidden: false,
    })
}

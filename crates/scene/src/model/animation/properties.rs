//! Clips that drive materials, lights and cameras, as `KHR_animation_pointer` allows.

use std::collections::HashMap;

use rastrum_math::{Affine2, Projection, Vec4};

use super::{Channel, Owner, Property};
use crate::{Light, LightKind, Material, Scene};

/// What the last pose has overwritten, by its index.
#[derive(Clone, Debug, Default)]
pub(super) struct AtRest {
    materials: HashMap<usize, Material>,
    lights: HashMap<usize, Light>,
    lenses: HashMap<usize, Projection>,
}

impl Scene {
    /// Puts back what was driven in the last pose, and then drives it to `time`.
    pub(super) fn pose_properties(&mut self, at_rest: &mut AtRest, time: Option<f64>) {
        for (index, material) in at_rest.materials.drain() {
            self.materials.get_mut(index).into_iter().for_each(|driven| driven.clone_from(&material));
        }
        for (index, light) in at_rest.lights.drain() {
            if let Some(driven) = self.lights.get_mut(index) {
                *driven = Light { pose: driven.pose, hidden: driven.hidden, ..light };
            }
        }
        for (index, lens) in at_rest.lenses.drain() {
            self.cameras.get_mut(index).into_iter().for_each(|driven| driven.camera.projection = lens);
        }
        let Some(time) = time else { return };
        let clips = std::mem::take(&mut self.rig.clips);
        for channel in clips.iter().filter(|clip| clip.playing).flat_map(|clip| &clip.channels) {
            if channel.property.owner() != Owner::Node {
                self.drive(channel, time, at_rest);
            }
        }
        self.rig.clips = clips;
    }

    /// Applies `channel`, unless its values do not fit or its owner is missing.
    fn drive(&mut self, channel: &Channel, time: f64, at_rest: &mut AtRest) -> Option<()> {
        let (index, property, width) = (channel.node, channel.property, channel.property.width());
        let moment = channel.at(time, width)?;
        let value =
            Vec4::from([0, 1, 2, 3].map(|nth| if nth < width { moment.number(nth) as f32 } else { 0.0 }));
        match property.owner() {
            Owner::Material => {
                let material = self.materials.get_mut(index)?;
                at_rest.materials.entry(index).or_insert_with(|| material.clone());
                drive_material(material, property, value)?;
            }
            Owner::Light => {
                let light = self.lights.get_mut(index)?;
                at_rest.lights.entry(index).or_insert(*light);
                match (property, &mut light.kind) {
                    (Property::LightColor, _) => light.color = value.truncate(),
                    (Property::LightIntensity, _) => light.intensity = value.x,
                    (Property::LightRange, _) => light.range = value.x,
                    (Property::InnerAngle, LightKind::Spot { inner_angle: angle, .. })
                    | (Property::OuterAngle, LightKind::Spot { outer_angle: angle, .. }) => *angle = value.x,
                    _ => {}
                }
            }
            Owner::Camera => {
                let (lens, value) = (&mut self.cameras.get_mut(index)?.camera.projection, f64::from(value.x));
                at_rest.lenses.entry(index).or_insert(*lens);
                let (near, far) = lens.depth_range();
                match (property, &mut *lens) {
                    (Property::Lens, Projection::Perspective { fov_y, .. }) => *fov_y = value,
                    (Property::Lens, Projection::Orthographic { height, .. }) => *height = 2.0 * value,
                    (Property::Near, _) => *lens = lens.with_depth_range(value, far),
                    (Property::Far, _) => *lens = lens.with_depth_range(near, value),
                    _ => {}
                }
            }
            Owner::Node => {}
        }
        Some(())
    }
}

fn drive_material(material: &mut Material, property: Property, value: Vec4) -> Option<()> {
    let kind = match property {
        Property::Factor(factor) => {
            material
                .factor_mut(factor)
                .iter_mut()
                .zip(value.to_array())
                .for_each(|(number, new)| *number = new);
            return Some(());
        }
        Property::MapOffset(kind) | Property::MapRotation(kind) | Property::MapScale(kind) => kind,
        _ => return None,
    };
    let map = material.map_mut(kind).as_mut()?;
    let ([mut offset, mut scale], mut rotation) = map.transform_parts();
    match property {
        Property::MapOffset(_) => offset = value.truncate().truncate(),
        Property::MapScale(_) => scale = value.truncate().truncate(),
        _ => rotation = value.x,
    }
    map.transform = Affine2::from_scale_angle_translation(scale, -rotation, offset);
    Some(())
}

//! Skins and clips.

use std::borrow::Cow;

use rastrum_math::{DMat4, Vec3, Vec4};
use rastrum_scene::animation::{Channel, Interpolation, Property, Rig, Skin};

use super::nodes::Written;
use super::output::{Output, Usage, mend};
use crate::formats::gltf::accessor::Component;
use crate::formats::gltf::schema::{self, Keys, Target, Whole, push};
use crate::saver::Saver;

pub(super) fn skin(skin: &Skin, written: &[Written], out: &mut Output) -> Whole {
    let joints: Vec<_> =
        skin.joints.iter().map(|joint| written.get(joint.node).map_or(Whole(0), |node| node.index)).collect();
    let matrices = skin.joints.iter().map(|joint| DMat4::from(joint.inverse_bind).as_mat4());
    let matrices = out.accessor(matrices.collect(), Component::F32, Usage::Other);
    push(&mut out.json.skins, schema::Skin { joints, inverse_bind_matrices: Some(matrices) })
}

pub(super) fn add<'a>(rig: &'a Rig, written: &[Written], out: &mut Output<'a>, saver: &mut Saver) {
    for clip in &rig.clips {
        let mut json = schema::Animation { name: clip.name.clone(), ..Default::default() };
        for channel in &clip.channels {
            let Some(node) = written.get(channel.node) else { continue };
            let whole = std::slice::from_ref(&node.index);
            let (path, width, targets) = match channel.property {
                Property::Translation => ("translation", 3, whole),
                Property::Rotation => ("rotation", 4, whole),
                Property::Scale => ("scale", 3, whole),
                Property::Weights if node.morphed.is_empty() => continue,
                Property::Weights => ("weights", rig.nodes[channel.node].weights.len(), &*node.morphed),
                _ => continue,
            };
            let Some(sampler) = sampler(channel, width, out) else {
                saver.warn(format_args!(
                    "a channel of clip \"{}\" has keys that glTF cannot hold, and is left out",
                    clip.name
                ));
                continue;
            };
            let sampler = push(&mut json.samplers, sampler);
            let channel =
                |&node| schema::Channel { sampler, target: Target { node: Some(node), path: path.into() } };
            json.channels.extend(targets.iter().map(channel));
        }
        if !json.channels.is_empty() {
            out.json.animations.push(json);
        }
    }
}

fn sampler<'a>(channel: &'a Channel, width: usize, out: &mut Output<'a>) -> Option<Keys> {
    let Channel { times, values, interpolation, .. } = channel;
    let fits = values.len() == times.len() * interpolation.values_per_key() * width;
    if !(fits && times.iter().chain(values).all(|number| number.is_finite()) && *times.first()? >= 0.0) {
        return None;
    }
    // Two keys at one time make a jump, which glTF can only come near.
    let times: Vec<f32> = times
        .iter()
        .scan(-1.0_f32, |last, &time| {
            *last = time.max(last.next_up());
            Some(*last)
        })
        .collect();
    let (start, end) = (times[0].into(), times[times.len() - 1].into());
    let input = out.accessor(times.into(), Component::F32, Usage::Other);
    out.bound(input, &[start], &[end]);
    let output = match channel.property {
        Property::Weights => out.accessor(values.into(), Component::F32, Usage::Other),
        Property::Rotation => {
            let is_spline = *interpolation == Interpolation::CubicSpline;
            let unit =
                |numbers| Some(Vec4::from(numbers).normalize_or(Vec4::W).to_array()).filter(|_| !is_spline);
            out.accessor(mend(values.as_chunks::<4>().0, unit), Component::F32, Usage::Other)
        }
        _ => out.accessor::<Vec3>(Cow::Borrowed(bytemuck::cast_slice(values)), Component::F32, Usage::Other),
    };
    let interpolation = match interpolation {
        Interpolation::Step => schema::Interpolation::Step,
        Interpolation::Linear => schema::Interpolation::Linear,
        Interpolation::CubicSpline => schema::Interpolation::CubicSpline,
    };
    Some(Keys { input, output, interpolation })
}

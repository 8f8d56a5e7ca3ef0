//! Skins and clips.

use rastrum_math::{DMat4, Vec4};
use rastrum_scene::Scene;
use rastrum_scene::animation::{Channel, Interpolation, Owner, Property, Skin};

use super::nodes::Written;
use super::output::{Output, Usage, mend};
use crate::formats::gltf::accessor::Component;
use crate::formats::gltf::pointer;
use crate::formats::gltf::schema::{self, Keys, Target, Whole, push};
use crate::saver::Saver;

pub(super) fn skin(skin: &Skin, written: &[Written], out: &mut Output) -> Whole {
    let joints: Vec<_> =
        skin.joints.iter().map(|joint| written.get(joint.node).map_or(Whole(0), |node| node.index)).collect();
    let matrices = skin.joints.iter().map(|joint| DMat4::from(joint.inverse_bind).as_mat4());
    let matrices = out.accessor(matrices.collect(), Component::F32, Usage::Other);
    push(&mut out.json.skins, schema::Skin { joints, inverse_bind_matrices: Some(matrices) })
}

/// What `channel` drives in the file, and how many numbers a value has.
fn targets(
    scene: &Scene,
    channel: &Channel,
    written: &[Written],
    out: &mut Output,
) -> Option<(Vec<Target>, usize)> {
    let (property, index) = (channel.property, channel.node);
    let plain = |path: &str, nodes: &[Whole]| {
        nodes
            .iter()
            .map(|&node| Target { node: Some(node), path: path.into(), ..Target::default() })
            .collect()
    };
    let pointer = match property.owner() {
        Owner::Node => {
            let node = written.get(index)?;
            match property {
                Property::Translation => return Some((plain("translation", &[node.index]), 3)),
                Property::Rotation => return Some((plain("rotation", &[node.index]), 4)),
                Property::Scale => return Some((plain("scale", &[node.index]), 3)),
                Property::Weights if node.morphed.is_empty() => return None,
                Property::Weights => {
                    return Some((plain("weights", &node.morphed), scene.rig.nodes[index].weights.len()));
                }
                _ => pointer::to(property, node.index, false)?,
            }
        }
        Owner::Material => {
            pointer::to(property, Whole(index), false).filter(|_| index < scene.materials.len())?
        }
        Owner::Light => pointer::to(property, Whole(index), false).filter(|_| index < scene.lights.len())?,
        Owner::Camera => {
            let is_orthographic = super::fixtures::camera(scene.cameras.get(index)?)?.orthographic.is_some();
            pointer::to(
                property,
                Whole(scene.cameras[..index].iter().filter_map(super::fixtures::camera).count()),
                is_orthographic,
            )?
        }
    };
    out.extensions.insert("KHR_animation_pointer");
    let extensions = schema::TargetExtensions { pointer: Some(schema::Pointer { pointer }) };
    Some((vec![Target { node: None, path: "pointer".into(), extensions }], property.width()))
}

pub(super) fn add<'a>(scene: &'a Scene, written: &[Written], out: &mut Output<'a>, saver: &mut Saver) {
    for clip in &scene.rig.clips {
        let mut json = schema::Animation { name: clip.name.clone(), ..Default::default() };
        for channel in &clip.channels {
            let Some((targets, width)) = targets(scene, channel, written, out) else { continue };
            let Some(sampler) = sampler(channel, width, out) else {
                saver.warn(format_args!(
                    "a channel of clip \"{}\" has keys that glTF cannot hold, and is left out",
                    clip.name
                ));
                continue;
            };
            let sampler = push(&mut json.samplers, sampler);
            json.channels.extend(targets.into_iter().map(|target| schema::Channel { sampler, target }));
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
            let unit = |numbers| (!is_spline).then(|| Vec4::from(numbers).normalize_or(Vec4::W).to_array());
            out.accessor(mend(values.as_chunks::<4>().0, unit), Component::F32, Usage::Other)
        }
        Property::Visible => out.accessor::<u8>(
            values.iter().map(|&value| u8::from(value != 0.0)).collect(),
            Component::U8,
            Usage::Other,
        ),
        _ => out.floats(values, width, Usage::Other),
    };
    let interpolation = match interpolation {
        Interpolation::Step => schema::Interpolation::Step,
        Interpolation::Linear => schema::Interpolation::Linear,
        Interpolation::CubicSpline => schema::Interpolation::CubicSpline,
    };
    Some(Keys { input, output, interpolation })
}

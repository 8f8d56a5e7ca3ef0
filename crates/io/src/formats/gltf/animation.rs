//! Skins and clips.

use rastrum_math::{DAffine3, Mat4};
use rastrum_scene::animation::{Channel, Clip, Interpolation, Joint, Owner, Property, Skin};

use super::accessor::Accessor;
use super::buffers::Source;
use super::hierarchy::Hierarchy;
use super::schema::{self, Document, Kind, Whole};
use super::{Result, entry, invalid, pointer, within};
use crate::Limit;
use crate::loading::Loader;

/// The bytes that all skins and clips take.
pub(super) fn cost(document: &Document) -> u64 {
    let size = |index: schema::Whole| {
        document.accessors.get(index.0).map_or(0, |accessor| {
            let replaced = accessor.sparse.as_ref().map_or(0, |sparse| sparse.count.0 as u64);
            (accessor.count.0 as u64 + replaced) * accessor.kind.width() as u64 * 4
        })
    };
    let skins = document.skins.iter().map(|skin| {
        skin.inverse_bind_matrices.map_or(0, size) + skin.joints.len() as u64 * 2 * size_of::<Joint>() as u64
    });
    let channels = document.animations.iter().flat_map(|clip| {
        let keys = clip.channels.iter().filter_map(|channel| clip.samplers.get(channel.sampler.0));
        keys.map(|keys| size(keys.input) + size(keys.output))
    });
    skins.chain(channels).fold(0, u64::saturating_add)
}

pub(super) fn skins(source: &Source, hierarchy: &Hierarchy) -> Result<Vec<Skin>> {
    let skins = source.document.skins.iter().enumerate();
    skins.map(|(index, json)| skin(json, source, hierarchy).map_err(within("skin", index))).collect()
}

fn skin(json: &schema::Skin, source: &Source, hierarchy: &Hierarchy) -> Result<Skin> {
    let matrices = match json.inverse_bind_matrices {
        Some(index) => source
            .accessor(index, &[Kind::Mat4])?
            .backed()?
            .read(None, |numbers| Mat4::from_cols_array(&numbers))?,
        None => vec![Mat4::IDENTITY; json.joints.len()],
    };
    if matrices.len() < json.joints.len() {
        invalid!("it has {} joints, but {} inverse bind matrices", json.joints.len(), matrices.len());
    }
    let joints = json.joints.iter().zip(matrices).map(|(&node, matrix)| {
        Ok(Joint { node: hierarchy.place(node)?, inverse_bind: DAffine3::from_mat4(matrix.as_dmat4()) })
    });
    Ok(Skin { joints: joints.collect::<Result<_>>()? })
}

/// A clip for each of the file's animations. A damaged channel gives a warning, as the model stands without it.
///
/// `lights` has, for each light of the scene, its index in the file.
pub(super) fn clips(
    source: &Source,
    hierarchy: &Hierarchy,
    lights: &[Whole],
    loader: &mut Loader,
) -> Result<Vec<Clip>> {
    let mut clips = Vec::new();
    for (index, json) in source.document.animations.iter().enumerate() {
        let mut clip = Clip { name: json.name.clone(), ..Clip::default() };
        for driven in &json.channels {
            let read = channel(driven, json, source, hierarchy).map_err(within("animation", index));
            match loader.optional("a channel is left out of", read)?.flatten() {
                Some(channel) if channel.property.owner() == Owner::Light => {
                    for (node, _) in lights.iter().enumerate().filter(|(_, light)| light.0 == channel.node) {
                        loader.budget.spend(
                            Limit::MeshBytes,
                            4 * (channel.times.len() + channel.values.len() + 32) as u64,
                        )?;
                        clip.channels.push(Channel { node, ..channel.clone() });
                    }
                }
                channel => clip.channels.extend(channel),
            }
        }
        clips.push(clip);
    }
    Ok(clips)
}

/// `None` if the channel drives something that only an extension knows, or that is not shown.
fn channel(
    json: &schema::Channel,
    clip: &schema::Animation,
    source: &Source,
    hierarchy: &Hierarchy,
) -> Result<Option<Channel>> {
    let Some((property, target)) = pointer::resolve(&json.target) else { return Ok(None) };
    let node = if property.owner() == Owner::Node { hierarchy.place(target)? } else { target.0 };
    let (kind, width) = match property {
        Property::Weights if hierarchy.shown[target.0] => (Kind::Scalar, hierarchy.nodes[node].weights.len()),
        Property::Weights => return Ok(None),
        _ => (Kind::of_width(property.width()), property.width()),
    };
    let keys = entry(&clip.samplers, "sampler", json.sampler)?;
    let interpolation = match keys.interpolation {
        schema::Interpolation::Step => Interpolation::Step,
        schema::Interpolation::Linear => Interpolation::Linear,
        schema::Interpolation::CubicSpline => Interpolation::CubicSpline,
    };
    let times = numbers(&source.accessor(keys.input, &[Kind::Scalar])?.backed()?)?;
    if !(times.is_sorted() && times.iter().all(|time| time.is_finite())) {
        invalid!("its times do not rise");
    }
    let values = source.accessor(keys.output, &[kind])?;
    let needed = times.len().saturating_mul(interpolation.values_per_key() * width);
    let found = values.layout.count.saturating_mul(kind.width());
    if found != needed {
        invalid!("its {} keys need {needed} numbers, but it has {found}", times.len());
    }
    let values = numbers(&values)?;
    Ok(Some(Channel { node, property, interpolation, times, values }))
}

fn numbers(accessor: &Accessor) -> Result<Vec<f32>> {
    Ok(match accessor.layout.width {
        2 => accessor.read(None, |value: [f32; 2]| value)?.into_flattened(),
        3 => accessor.read(None, |value: [f32; 3]| value)?.into_flattened(),
        4 => accessor.read(None, |value: [f32; 4]| value)?.into_flattened(),
        _ => accessor.read(None, |[value]| value)?,
    })
}

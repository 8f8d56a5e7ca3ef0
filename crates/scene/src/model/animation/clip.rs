//! Clips, and the value of a channel at a time (appendix C of the glTF 2.0 specification).

use rastrum_math::{DQuat, DVec3, DVec4};

use crate::{Factor, MapKind, Material};

/// What a channel drives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Property {
    /// Three numbers a value.
    Translation,
    /// Four numbers a value: a quaternion's x, y, z and w.
    Rotation,
    /// Three numbers a value.
    Scale,
    /// As many numbers a value as the node has weights.
    Weights,
    /// One number: the node and all below it are hidden while it is 0.
    Visible,
    /// A factor of a material, with as many numbers as that has.
    Factor(Factor),
    /// Two numbers, for the transform of a material's map.
    MapOffset(MapKind),
    /// Radians, counter-clockwise.
    MapRotation(MapKind),
    /// Two numbers.
    MapScale(MapKind),
    /// Three numbers, for a light.
    LightColor,
    /// One number, as for all that follow.
    LightIntensity,
    /// [`Light::range`](crate::Light::range).
    LightRange,
    /// Of a spot light.
    InnerAngle,
    /// Of a spot light.
    OuterAngle,
    /// A perspective camera's vertical field of view, or half the height of an orthographic one.
    Lens,
    /// A camera's near plane.
    Near,
    /// A camera's far plane.
    Far,
}

/// The kind of thing that has a [`Property`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Owner {
    Node,
    Material,
    Light,
    Camera,
}

impl Property {
    /// What has it.
    pub fn owner(self) -> Owner {
        match self {
            Self::Translation | Self::Rotation | Self::Scale | Self::Weights | Self::Visible => Owner::Node,
            Self::Factor(_) | Self::MapOffset(_) | Self::MapRotation(_) | Self::MapScale(_) => {
                Owner::Material
            }
            Self::LightColor
            | Self::LightIntensity
            | Self::LightRange
            | Self::InnerAngle
            | Self::OuterAngle => Owner::Light,
            Self::Lens | Self::Near | Self::Far => Owner::Camera,
        }
    }

    /// How many numbers a value has. Weights have one for each morph target.
    pub fn width(self) -> usize {
        match self {
            Self::Rotation => 4,
            Self::Translation | Self::Scale | Self::LightColor => 3,
            Self::MapOffset(_) | Self::MapScale(_) => 2,
            Self::Factor(factor) => Material::default().factor(factor).len().max(1),
            _ => 1,
        }
    }
}

/// How a channel gets from one key to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Interpolation {
    /// Each value holds until the next key.
    Step,
    /// At a steady rate; rotations take the shorter arc.
    #[default]
    Linear,
    /// Along a Hermite curve. A key has three values: the slope before, the value, and the slope after.
    CubicSpline,
}

/// One property of one thing over time. Before its first key and after its last, it holds still.
#[derive(Clone, Debug, PartialEq)]
pub struct Channel {
    /// An index into [`Rig::nodes`](super::Rig::nodes); or into the scene's materials, lights or cameras, if one
    /// of those is the property's [owner](Property::owner).
    pub node: usize,
    /// What is driven.
    pub property: Property,
    /// How keys are joined.
    pub interpolation: Interpolation,
    /// The keys' times in seconds, rising.
    pub times: Vec<f32>,
    /// The keys' numbers, one key after another. A channel with too few or too many does nothing.
    pub values: Vec<f32>,
}

/// A movement with a name, such as a walk.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clip {
    /// What the file calls it.
    pub name: String,
    /// What it drives.
    pub channels: Vec<Channel>,
    /// Whether [`Scene::pose`](crate::Scene::pose) applies it. Where two drive one thing, the later wins.
    pub playing: bool,
}

impl Clip {
    /// The time of the last key, in seconds.
    pub fn duration(&self) -> f64 {
        self.channels.iter().filter_map(|channel| channel.times.last()).copied().fold(0.0, f32::max).into()
    }
}

impl Interpolation {
    /// How many values one key has.
    pub fn values_per_key(self) -> usize {
        if self == Self::CubicSpline { 3 } else { 1 }
    }
}

impl Channel {
    /// The channel at `time`, if its values are `width` numbers each.
    pub(super) fn at(&self, time: f64, width: usize) -> Option<Moment<'_>> {
        let last = self.times.len().checked_sub(1)?;
        if self.values.len() != self.times.len() * self.interpolation.values_per_key() * width {
            return None;
        }
        // Rounded as the keys were, so that asking for a key's time gives that key.
        let passed = self.times.partition_point(|&key| key <= time as f32);
        let keys = [passed.saturating_sub(1), passed.min(last)];
        let [start, end] = keys.map(|key| f64::from(self.times[key]));
        let span = end - start;
        let fraction = if span > 0.0 { ((time - start) / span).clamp(0.0, 1.0) } else { 0.0 };
        Some(Moment { channel: self, width, keys, span, fraction })
    }
}

/// A place between two keys of a channel.
pub(super) struct Moment<'a> {
    channel: &'a Channel,
    width: usize,
    keys: [usize; 2],
    span: f64,
    fraction: f64,
}

impl Moment<'_> {
    /// The `nth` number of the value.
    pub fn number(&self, nth: usize) -> f64 {
        let stored = |value| self.stored(value, nth);
        let ([from, to], t) = (self.keys, self.fraction);
        match self.channel.interpolation {
            Interpolation::Step => stored(from),
            Interpolation::Linear => stored(from) * (1.0 - t) + stored(to) * t,
            Interpolation::CubicSpline => {
                let ease = t * t * (3.0 - 2.0 * t);
                let slopes = stored(3 * from + 2) * (1.0 - t) - stored(3 * to) * t;
                stored(3 * from + 1) * (1.0 - ease)
                    + stored(3 * to + 1) * ease
                    + slopes * self.span * t * (1.0 - t)
            }
        }
    }

    pub fn vector(&self) -> DVec3 {
        DVec3::from_array([0, 1, 2].map(|nth| self.number(nth)))
    }

    pub fn rotation(&self) -> DQuat {
        let unit = |numbers| DQuat::from_vec4(DVec4::from_array(numbers).normalize_or(DVec4::W));
        if self.channel.interpolation == Interpolation::Linear {
            let [from, to] = self.keys.map(|key| unit([0, 1, 2, 3].map(|nth| self.stored(key, nth))));
            from.slerp(to, self.fraction)
        } else {
            unit([0, 1, 2, 3].map(|nth| self.number(nth)))
        }
    }

    fn stored(&self, value: usize, nth: usize) -> f64 {
        self.channel.values[value * self.width + nth].into()
    }
}

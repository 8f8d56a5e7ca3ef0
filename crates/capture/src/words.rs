//! The values of options, as people type them. The command line and the Python module read them alike.
//! Each function fails with a message that says what it expected.

use std::ops::RangeInclusive;
use std::str::FromStr;

use rastrum_io::Cause;
use rastrum_math::{DVec3, Vec3, srgb_byte_to_linear};
use rastrum_scene::{Light, Quality, Samples, Section, Shading, ToneMap, Up};

use crate::Background;

/// The qualities, after their names.
pub const QUALITIES: &[(&str, Quality)] =
    &[("draft", Quality::Draft), ("standard", Quality::Standard), ("high", Quality::High)];
/// The shadings, after their names.
pub const SHADINGS: &[(&str, Shading)] = &[
    ("pbr", Shading::Pbr),
    ("half-lambert", Shading::HalfLambert),
    ("unlit", Shading::Unlit),
    ("normals", Shading::Normals),
];
/// The tone maps, after their names.
pub const TONE_MAPS: &[(&str, ToneMap)] =
    &[("neutral", ToneMap::Neutral), ("aces", ToneMap::Aces), ("none", ToneMap::None)];
/// The numbers of samples.
pub const SAMPLES: &[(&str, Samples)] = &[("1", Samples::One), ("4", Samples::Four)];

fn expected<T>(found: Option<T>, what: impl std::fmt::Display) -> Result<T, Cause> {
    found.ok_or_else(|| Cause::invalid(format_args!("expected {what}")))
}

/// The choice that `text` names, in any letter case.
pub fn choice<T: Copy>(choices: &[(&str, T)], text: &str) -> Result<T, Cause> {
    match choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim())) {
        Some(&(_, found)) => Ok(found),
        None => expected(
            None,
            format_args!("one of {}", Vec::from_iter(choices.iter().map(|(name, _)| *name)).join(", ")),
        ),
    }
}

/// A finite number.
pub fn finite(text: &str) -> Result<f64, Cause> {
    expected(text.trim().parse().ok().filter(|number: &f64| number.is_finite()), "a number, such as 1.5")
}

/// A number from 0 up.
pub fn not_negative(text: &str) -> Result<f64, Cause> {
    expected(Some(finite(text)?).filter(|&number| number >= 0.0), "0 or more")
}

/// A number in `range`.
pub fn within(range: RangeInclusive<f64>, text: &str) -> Result<f64, Cause> {
    let number = Some(finite(text)?).filter(|number| range.contains(number));
    expected(number, format_args!("a number from {} to {}", range.start(), range.end()))
}

/// Defines a parser for each range.
macro_rules! ranges {
    ($($(#[$doc:meta])+ $name:ident: $range:expr;)+) => {$(
        $(#[$doc])+
        pub fn $name(text: &str) -> Result<f64, Cause> {
            within($range, text)
        }
    )+};
}

ranges! {
    /// The ambient light.
    ambient: 0.0..=1000.0;
    /// What light is multiplied by.
    exposure: 0.0..=1e6;
    /// The side of a point, or the width of a line.
    pixels: 0.1..=1024.0;
    /// Degrees above the horizon.
    elevation: -90.0..=90.0;
    /// The degrees of a field of view.
    fov: 0.1..=179.0;
    /// The fraction of a picture that stays empty at an edge.
    margin: -10.0..=0.49;
    /// The most degrees by which a view is moved at random.
    jitter: 0.0..=180.0;
    /// The steps of a 16-bit depth to a unit.
    depth_scale: 1e-30..=1e30;
}

/// `N` numbers with commas between them.
pub fn numbers<T: FromStr, const N: usize>(text: &str) -> Result<[T; N], Cause> {
    let numbers = text.split(',').map(|number| number.trim().parse().ok()).collect::<Option<Vec<T>>>();
    let numbers = numbers.and_then(|numbers| numbers.try_into().ok());
    numbers
        .ok_or_else(|| Cause::invalid(format_args!("'{text}' is not {N} numbers with commas between them")))
}

/// `X,Y,Z`.
pub fn point(text: &str) -> Result<DVec3, Cause> {
    expected(Some(DVec3::from_array(numbers(text)?)).filter(|point| point.is_finite()), "finite numbers")
}

/// An axis.
pub fn axis(text: &str) -> Result<Up, Cause> {
    expected(Up::named(text), "an axis: x, y, z, -x, -y or -z")
}

/// `AXIS[=POSITION]`.
pub fn section(text: &str) -> Result<Section, Cause> {
    let (name, position) =
        text.split_once('=').map_or((text, None), |(name, position)| (name, Some(position)));
    Ok(Section { axis: axis(name)?, position: position.map(finite).transpose()? })
}

/// sRGB bytes and alpha, from the hexadecimal forms of CSS with or without their `#`, or from a few names.
pub fn color(text: &str) -> Result<[u8; 4], Cause> {
    let text = text.trim().to_ascii_lowercase();
    let hex = match text.as_str() {
        "none" | "transparent" => "0000",
        "black" => "000",
        "white" => "fff",
        other => other.strip_prefix('#').unwrap_or(other),
    };
    let digits: Option<Vec<u8>> = hex.chars().map(|digit| Some(digit.to_digit(16)? as u8)).collect();
    let digits = expected(
        digits.filter(|digits| [3, 4, 6, 8].contains(&digits.len())),
        "#rrggbb, #rrggbbaa, #rgb, black, white or none",
    )?;
    let mut color = [u8::MAX; 4];
    for (channel, pair) in color.iter_mut().zip(digits.chunks(if digits.len() < 6 { 1 } else { 2 })) {
        *channel = pair[0] * 16 + pair[pair.len() - 1];
    }
    Ok(color)
}

/// A [`color`] without transparency.
pub fn opaque_color(text: &str) -> Result<[u8; 3], Cause> {
    let [red, green, blue, alpha] = color(text)?;
    expected((alpha == u8::MAX).then_some([red, green, blue]), "an opaque colour")
}

/// A [`color`], or `environment`.
pub fn background(text: &str) -> Result<Background, Cause> {
    if text.trim().eq_ignore_ascii_case("environment") {
        Ok(Background::Environment)
    } else {
        color(text).map(Background::Color)
    }
}

/// `X,Y,Z[:COLOUR]`: the direction in which a light lies.
pub fn light(text: &str) -> Result<Light, Cause> {
    let (towards, color) = text.split_once(':').unwrap_or((text, "white"));
    let towards =
        point(towards)?.try_normalize().ok_or_else(|| Cause::invalid("a direction needs a length"))?;
    Ok(sun(towards, opaque_color(color)?))
}

pub(crate) fn sun(towards: DVec3, color: [u8; 3]) -> Light {
    Light { color: Vec3::from(color.map(srgb_byte_to_linear)), ..Light::sun(towards) }
}

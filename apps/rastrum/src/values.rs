//! Option values, as people type them.

use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use rastrum_io::{Format, Limits};
use rastrum_math::{DVec3, UVec2};
use rastrum_scene::{Section, Up};

use crate::Outcome;

pub const AXES: &[(&str, Up)] = &[
    ("x", Up::X),
    ("y", Up::Y),
    ("z", Up::Z),
    ("+x", Up::X),
    ("+y", Up::Y),
    ("+z", Up::Z),
    ("-x", Up::NegX),
    ("-y", Up::NegY),
    ("-z", Up::NegZ),
];

/// A parser of the names in `choices`.
pub fn one_of<T: Copy + Send + Sync>(
    choices: &'static [(&'static str, T)],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|(name, _)| name)).try_map(|text| {
        let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&text));
        found.map(|&(_, choice)| choice).ok_or("not one of the choices")
    })
}

/// A model format, by its extension.
pub fn format(text: &str) -> Outcome<Format> {
    let names = Format::ALL.map(Format::extension).join(", ");
    Format::of_input(format!("model.{}", text.trim())).map_err(|_| format!("expected one of {names}").into())
}

pub fn section(text: &str) -> Outcome<Section> {
    let (axis, position) =
        text.split_once('=').map_or((text, None), |(axis, position)| (axis, Some(position)));
    let found = AXES.iter().find(|(name, _)| name.eq_ignore_ascii_case(axis.trim()));
    let &(_, axis) = found.ok_or("expected an axis and perhaps a position, such as z or x=12.5")?;
    Ok(Section { axis, position: position.map(finite).transpose()? })
}

pub fn size(text: &str) -> Outcome<UVec2> {
    let (width, height) = text.split_once(['x', 'X', '×', ',']).unwrap_or((text, text));
    let side = |side: &str| side.trim().parse().map_err(|_| "expected a width and a height, such as 800x600");
    let size = UVec2::new(side(width)?, side(height)?);
    Limits::default().check_picture(size)?;
    Ok(size)
}

pub fn finite(text: &str) -> Outcome<f64> {
    Ok(text
        .trim()
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
        .ok_or("expected a number, such as 1.5")?)
}

pub fn not_negative(text: &str) -> Outcome<f64> {
    Ok(Some(finite(text)?).filter(|&number| number >= 0.0).ok_or("expected 0 or more")?)
}

/// A count or a number of bytes, such as 1e9, 512M or 2GiB. Each prefix stands for a power of 1024.
pub fn amount(text: &str) -> Outcome<u64> {
    let text = text.trim().to_ascii_lowercase();
    let number = text.trim_end_matches('b').trim_end_matches('i');
    let power =
        number.chars().last().and_then(|prefix| "kmgt".find(prefix)).map_or(0, |place| place as i32 + 1);
    let number = not_negative(&number[..number.len() - usize::from(power > 0)])
        .map_err(|_| "expected an amount, such as 4096, 512M or 2G")?;
    Ok((number * 1024_f64.powi(power)) as u64)
}

pub fn seconds(text: &str) -> Outcome<Duration> {
    Ok(Duration::try_from_secs_f64(finite(text)?)
        .ok()
        .filter(|time| !time.is_zero())
        .ok_or("expected seconds above 0")?)
}

/// A parser of the numbers in `range`.
pub fn within(range: RangeInclusive<f64>) -> impl Fn(&str) -> Outcome<f64> + Clone {
    move |text| match finite(text)? {
        number if range.contains(&number) => Ok(number),
        _ => Err(format!("expected a number from {} to {}", range.start(), range.end()).into()),
    }
}

/// `N` numbers with commas between them.
fn numbers<T: FromStr, const N: usize>(text: &str) -> Outcome<[T; N]> {
    let numbers = text.split(',').map(|number| number.trim().parse().ok()).collect::<Option<Vec<T>>>();
    let numbers = numbers.and_then(|numbers| numbers.try_into().ok());
    numbers.ok_or_else(|| format!("'{text}' is not {N} numbers with commas between them").into())
}

/// The sides of a box: `N` numbers, or one for them all.
pub fn sides<const N: usize>(text: &str) -> Outcome<[f32; N]> {
    text.trim().parse().map(|side| [side; N]).or_else(|_| numbers(text))
}

pub fn point(text: &str) -> Outcome<DVec3> {
    Ok(Some(DVec3::from_array(numbers(text)?))
        .filter(|point| point.is_finite())
        .ok_or("expected finite numbers")?)
}

/// Points with spaces between them, and commas between their coordinates.
pub fn points<P: From<[f32; N]>, const N: usize>(text: &str) -> Outcome<Box<[P]>> {
    let tight = text.split(',').map(str::trim).collect::<Vec<_>>().join(",");
    tight.split_whitespace().map(|point| numbers::<f32, N>(point).map(P::from)).collect()
}

pub fn direction(text: &str) -> Outcome<DVec3> {
    Ok(point(text)?.try_normalize().ok_or("a direction needs a length")?)
}

/// sRGB bytes and alpha, from the hexadecimal forms of CSS with or without their `#`, or from a few names.
pub fn color(text: &str) -> Outcome<[u8; 4]> {
    let text = text.trim().to_ascii_lowercase();
    let hex = match text.as_str() {
        "none" | "transparent" => "0000",
        "black" => "000",
        "white" => "fff",
        other => other.strip_prefix('#').unwrap_or(other),
    };
    let digits: Option<Vec<u8>> = hex.chars().map(|digit| Some(digit.to_digit(16)? as u8)).collect();
    let Some(digits) = digits.filter(|digits| [3, 4, 6, 8].contains(&digits.len())) else {
        return Err("expected #rrggbb, #rrggbbaa, #rgb, black, white or none".into());
    };
    let mut color = [u8::MAX; 4];
    for (channel, pair) in color.iter_mut().zip(digits.chunks(if digits.len() < 6 { 1 } else { 2 })) {
        *channel = pair[0] * 16 + pair[pair.len() - 1];
    }
    Ok(color)
}

pub fn opaque_color(text: &str) -> Outcome<[u8; 3]> {
    match color(text)? {
        [red, green, blue, u8::MAX] => Ok([red, green, blue]),
        _ => Err("expected an opaque colour".into()),
    }
}

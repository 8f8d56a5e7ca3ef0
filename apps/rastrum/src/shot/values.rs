//! Option values, as people type them.

use std::ops::RangeInclusive;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use rastrum_io::Limits;
use rastrum_math::{DVec3, UVec2};

use crate::Outcome;

/// A parser of the names in `choices`.
pub fn one_of<T: Copy + Send + Sync>(
    choices: &'static [(&'static str, T)],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|(name, _)| name)).try_map(|text| {
        let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&text));
        found.map(|&(_, choice)| choice).ok_or("not one of the choices")
    })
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

/// A parser of the numbers in `range`.
pub fn within(range: RangeInclusive<f64>) -> impl Fn(&str) -> Outcome<f64> + Clone {
    move |text| match finite(text)? {
        number if range.contains(&number) => Ok(number),
        _ => Err(format!("expected a number from {} to {}", range.start(), range.end()).into()),
    }
}

pub fn point(text: &str) -> Outcome<DVec3> {
    let numbers = text.split(',').map(finite).collect::<Outcome<Vec<_>>>();
    match numbers.as_deref() {
        Ok(&[x, y, z]) => Ok(DVec3::new(x, y, z)),
        _ => Err("expected three numbers, such as 1,2.5,-3".into()),
    }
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

//! Option values, as people type them.

use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use rastrum_capture::words::{choice, finite, not_negative, numbers};
use rastrum_io::{Format, Limits};
use rastrum_math::UVec2;

use crate::Outcome;

/// A parser of the names in `choices`.
pub fn one_of<T: Copy + Send + Sync>(
    choices: &'static [(&'static str, T)],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|(name, _)| name)).try_map(|text| choice(choices, &text))
}

/// A model format, by its extension.
pub fn format(text: &str) -> Outcome<Format> {
    let names = Format::ALL.map(Format::extension).join(", ");
    Format::of_input(format!("model.{}", text.trim())).map_err(|_| format!("expected one of {names}").into())
}

pub fn size(text: &str) -> Outcome<UVec2> {
    let (width, height) = text.split_once(['x', 'X', '×', ',']).unwrap_or((text, text));
    let side = |side: &str| side.trim().parse().map_err(|_| "expected a width and a height, such as 800x600");
    let size = UVec2::new(side(width)?, side(height)?);
    Limits::default().check_picture(size)?;
    Ok(size)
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

/// The sides of a box: `N` numbers, or one for them all.
pub fn sides<const N: usize>(text: &str) -> Outcome<[f32; N]> {
    text.trim().parse().map(|side| [side; N]).or_else(|_| Ok(numbers(text)?))
}

/// Points with spaces between them, and commas between their coordinates.
pub fn points<P: From<[f32; N]>, const N: usize>(text: &str) -> Outcome<Box<[P]>> {
    let tight = text.split(',').map(str::trim).collect::<Vec<_>>().join(",");
    tight.split_whitespace().map(|point| Ok(numbers::<f32, N>(point)?.into())).collect()
}

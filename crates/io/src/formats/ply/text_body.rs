//! Turning the text body of a PLY file into a binary one.

use super::header::{Element, Header, Property, Scalar};
use super::table::missing_records;
use crate::error::Warnings;
use crate::limits::Budget;
use crate::parallel::{concat, map_blocks, try_blocks};
use crate::text::{self, Words};
use crate::{Cause, Limit};

/// The body of `file`, which has a record on each line, in little-endian form.
///
/// The types in `header` are changed to those of the result: text often holds more than its declared type does.
pub(super) fn to_binary(
    file: &[u8],
    header: &mut Header,
    budget: &mut Budget,
    warnings: &mut Warnings,
) -> Result<Vec<u8>, Cause> {
    for property in header.elements.iter_mut().flat_map(|element| &mut element.properties) {
        property.length = property.length.map(|_| Scalar::I32);
        property.scalar = match (&*property.name, property.length, property.full) {
            ("x" | "y" | "z", ..) => Scalar::F64,
            ("vertex1" | "vertex2", ..) | (_, Some(_), Some(_)) => Scalar::I32,
            _ => Scalar::F32,
        };
    }
    let ranges = text::chunks(file, header.len, |_| true);
    let line_counts = map_blocks(&ranges, |range| count_lines(Words::new(file, range.clone())));
    let (mut left, mut least_bytes) = (line_counts.iter().sum::<usize>(), 0);
    for element in &header.elements {
        left = left.checked_sub(element.count).ok_or_else(|| missing_records(element, left))?;
        least_bytes += element.count as u64 * 4 * element.properties.len() as u64;
    }
    budget.limits.check(Limit::MeshBytes, least_bytes)?;
    // The parts are there beside the whole.
    budget.memory.grow(2 * (2 * least_bytes).max(file.len() as u64))?;
    if left > 0 {
        warnings.add(format_args!("{left} lines after those that the header declares are left out"));
    }

    let firsts = line_counts.iter().scan(0, |next, count| Some(std::mem::replace(next, *next + count)));
    let parts = try_blocks(ranges.iter().zip(firsts), |(range, first)| {
        budget.check_time()?;
        let mut bytes = Vec::with_capacity(range.len());
        let surplus = encode_lines(Words::new(file, range.clone()), first, &header.elements, &mut bytes)?;
        Ok::<_, Cause>((bytes, surplus))
    })?;
    // Some versions of MeshLab write colours that they do not declare.
    if let Some(surplus) = parts.iter().find_map(|(_, surplus)| *surplus) {
        warnings.add(surplus.error("values that the header does not declare are left out"));
    }
    Ok(concat(&parts.iter().map(|(bytes, _)| &**bytes).collect::<Vec<_>>())?)
}

fn count_lines(mut words: Words) -> usize {
    let mut lines = 0;
    while words.skip_blank_lines() {
        lines += 1;
        words.next_line();
    }
    lines
}

/// Encodes lines, which come after `skipped` others in the body. Returns the first value that is left over.
fn encode_lines<'a>(
    mut words: Words<'a>,
    mut skipped: usize,
    elements: &[Element],
    bytes: &mut Vec<u8>,
) -> Result<Option<Words<'a>>, Cause> {
    let mut surplus = None;
    for element in elements {
        for _ in skipped..element.count {
            if !words.skip_blank_lines() {
                return Ok(surplus);
            }
            for property in &element.properties {
                encode_property(&mut words, property, bytes)?;
            }
            if words.has_word() {
                surplus.get_or_insert(words);
            }
            words.next_line();
        }
        skipped = skipped.saturating_sub(element.count);
    }
    Ok(surplus)
}

#[inline]
fn encode_property(words: &mut Words, property: &Property, bytes: &mut Vec<u8>) -> Result<(), Cause> {
    let mut values = 1;
    if property.length.is_some() {
        let start = *words;
        values = whole_number(words)?;
        if values < 0 {
            return Err(start.expected("the length of a list"));
        }
        bytes.extend_from_slice(&values.to_le_bytes());
    }
    for _ in 0..values {
        match property.scalar {
            Scalar::F64 => bytes.extend_from_slice(&words.number()?.to_le_bytes()),
            Scalar::I32 => bytes.extend_from_slice(&whole_number(words)?.to_le_bytes()),
            _ => bytes.extend_from_slice(&(words.number()? as f32).to_le_bytes()),
        }
    }
    Ok(())
}

#[inline]
fn whole_number(words: &mut Words) -> Result<i32, Cause> {
    words.has_word();
    let start = *words;
    if let Some(number) =
        words.integer().and_then(|number| number.try_into().ok()).filter(|_| words.at_word_end())
    {
        return Ok(number);
    }
    // Scripts that print whole arrays write "3.0".
    *words = start;
    let number = words.try_number().filter(|&number| f64::from(number as i32) == number);
    number.map(|number| number as i32).ok_or_else(|| start.expected("a whole number"))
}

//! Reading binary STL, a few facets at a time, so that the file is never in memory as a whole.

use std::io;

use bytemuck::Zeroable;
use rastrum_math::{DVec3, Vec3, Vec4};

use super::{FACET, HEADER, add_solid};
use crate::error::Warnings;
use crate::geometry::{Model, color, recentred};
use crate::input::Source;
use crate::limits::Budget;
use crate::parallel::{tabulate, try_blocks};
use crate::{Cause, Limit, memory};

/// So many facets stay in the processor's cache between being read and being decoded.
const AT_ONCE: usize = 2048;

pub(super) fn read(
    source: Source,
    title: &[u8],
    declared: usize,
    budget: &mut Budget,
    warnings: &mut Warnings,
) -> Result<Model, Cause> {
    let body = source.len() - HEADER;
    let present = body / FACET;
    // A writer that cannot seek leaves the count at zero. Any other surplus is padding.
    let count = if declared == 0 && body.is_multiple_of(FACET) { present } else { declared };
    let mismatch = format!("the header declares {declared} triangles, but the file holds {present}");
    if declared > present {
        return Err(Cause::invalid(format_args!("{mismatch}: it is cut off, or not an STL file")));
    } else if declared < present {
        warnings.add(format_args!("{mismatch}; {count} are read"));
    }
    budget.spend(Limit::MeshBytes, count as u64 * size_of::<[Vec3; 3]>() as u64)?;

    let mut spare_bits = 0;
    let read = |origin: DVec3| {
        let origin = origin.as_vec3();
        let (triangles, bits) = map_facets(source, count, |facet| {
            let corners: [[u32; 3]; 3] = bytemuck::pod_read_unaligned(&facet[12..48]);
            corners.map(|corner| Vec3::from(corner.map(u32::from_le).map(f32::from_bits)) - origin)
        })?;
        spare_bits = bits;
        Ok(triangles.into_flattened())
    };
    let (origin, positions) = recentred(read, Vec::as_slice)?;
    let colors = match spare_bits {
        0 => Vec::new(),
        _ => decode_colors(title, &map_facets(source, count, spare_word)?.0, budget)?,
    };
    let mut model = Model { origin, ..Model::default() };
    add_solid(&mut model, String::new(), positions, colors);
    Ok(model)
}

/// What `decode` makes of each facet, and the bits that are set in any spare word.
fn map_facets<T: Zeroable + Send>(
    source: Source,
    count: usize,
    decode: impl Fn(&[u8; FACET]) -> T + Sync,
) -> io::Result<(Vec<T>, u16)> {
    let mut all = memory::zeroed(count)?;
    let bits = try_blocks(all.chunks_mut(AT_ONCE).enumerate(), |(nth, decoded)| {
        let start = HEADER + nth * AT_ONCE * FACET;
        let bytes = source.part(start..start + decoded.len() * FACET)?;
        io::Result::Ok(decoded.iter_mut().zip(bytes.as_chunks().0).fold(0, |bits, (place, facet)| {
            *place = decode(facet);
            bits | spare_word(facet)
        }))
    })?;
    Ok((all, bits.into_iter().fold(0, |all, bits| all | bits)))
}

fn spare_word(facet: &[u8; FACET]) -> u16 {
    u16::from_le_bytes([facet[48], facet[49]])
}

/// The 15-bit colours in the spare `words`. Materialise marks its files with "COLOR=", and a facet's own colour
/// with a clear top bit; VisCAM and SolidView set that bit, and swap red and blue.
fn decode_colors(title: &[u8], words: &[u16], budget: &mut Budget) -> Result<Vec<Vec4>, Cause> {
    const TOP_BIT: u16 = 1 << 15;
    let overall = title.windows(9).find_map(|nine| nine.strip_prefix(b"COLOR="));
    // Many writers leave a constant in the spare words, which is no colour unless the title says so.
    let is_varied = words.iter().any(|&word| word != words[0]);
    let is_coded = (is_varied || title.starts_with(b"VCG")) && words.iter().any(|word| word & TOP_BIT != 0);
    // MeshLab writes Materialise's title and order, but sets the top bit on every facet.
    let is_meshlabs = words.iter().all(|word| word & TOP_BIT != 0)
        && (is_varied || title.windows(13).any(|bytes| bytes == b"MATERIAL=\x7f\x7f\x7f "));
    if overall.is_none() && !is_coded {
        return Ok(Vec::new());
    }
    budget.spend(Limit::MeshBytes, words.len() as u64 * size_of::<[Vec4; 3]>() as u64)?;
    let mut colors = tabulate(3 * words.len(), |corner| {
        let word = words[corner / 3];
        let [low, middle, high] = [0, 5, 10].map(|shift| ((word >> shift & 31) * 255 / 31) as u8);
        let rgb = match (overall, word & TOP_BIT == 0) {
            (Some(_), is_own) if is_own || is_meshlabs => [low, middle, high],
            (Some(overall), _) => [overall[0], overall[1], overall[2]],
            (None, false) => [high, middle, low],
            (None, true) => [204; 3],
        };
        Vec3::from(rgb.map(f32::from)).extend(255.0)
    })?;
    color::decode(&mut colors, Some(255.0));
    Ok(colors)
}

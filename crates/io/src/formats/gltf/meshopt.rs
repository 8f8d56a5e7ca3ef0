//! Buffer views packed by `EXT_meshopt_compression` or `KHR_meshopt_compression`.

use super::schema::Meshopt;
use super::{Result, invalid};

/// At best, the vertex codec spends two bits on one byte of each of 256 vertices.
const BEST_RATIO: u64 = 1024;

pub(super) fn decoded_size(packed: &Meshopt) -> Result<u64> {
    let (size, stored) = (packed.count.0 as u64 * packed.byte_stride.0 as u64, packed.byte_length.0 as u64);
    if size > stored * BEST_RATIO {
        invalid!("{stored} bytes of meshopt data cannot hold the {size} that they promise");
    }
    Ok(size)
}

#[cfg(not(feature = "meshopt"))]
pub(super) fn decode(_: &Meshopt, _: &[u8]) -> Result<Vec<u8>> {
    Err(super::document::lacks_feature("meshopt"))
}

#[cfg(feature = "meshopt")]
pub(super) fn decode(packed: &Meshopt, bytes: &[u8]) -> Result<Vec<u8>> {
    use meshoptimizer_rs::{Limits, Workspace, codec};

    use crate::{Cause, memory};

    let (count, stride) = (packed.count.0, packed.byte_stride.0);
    let damaged = |error| Cause::invalid(format_args!("the meshopt data is damaged: {error}"));
    let work = &mut Workspace::new(Limits { max_bytes: usize::MAX, max_work: u64::MAX });
    let mut out = memory::zeroed(count.saturating_mul(stride))?;
    match packed.mode.as_str() {
        "ATTRIBUTES" => codec::decode_vertex_buffer_into(&mut out, count, stride, bytes, work),
        "TRIANGLES" => codec::decode_index_buffer_into(&mut out, count, stride, bytes, work),
        "INDICES" => codec::decode_index_sequence_into(&mut out, count, stride, bytes, work),
        other => invalid!("there is no meshopt mode \"{other}\""),
    }
    .map_err(damaged)?;
    match packed.filter.as_deref() {
        None | Some("NONE") => Ok(()),
        Some("OCTAHEDRAL") => codec::decode_filter_oct(&mut out, count, stride, work),
        Some("QUATERNION") => codec::decode_filter_quat(&mut out, count, stride, work),
        Some("EXPONENTIAL") => codec::decode_filter_exp(&mut out, count, stride, work),
        Some("COLOR") => codec::decode_filter_color(&mut out, count, stride, work),
        Some(other) => invalid!("there is no meshopt filter \"{other}\""),
    }
    .map_err(damaged)?;
    Ok(out)
}

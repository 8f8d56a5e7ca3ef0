//! Finds the vertices of primitives.

use rastrum_math::lanes::{
    ExtractToken, Row, Select, Simd, SimdBase, SimdMask, U32s, gather_words, prefetch,
};

use crate::plan::Run;
use crate::{Error, Indices, Topology};

/// Writes the vertex of each corner of `primitives`, having checked that there is one.
#[inline(always)]
pub(super) fn vertices<S: Simd>(run: &Run, primitives: U32s<S>, corners: &mut [Row; 3]) -> Result<(), Error> {
    let (simd, draw, first_index) = (primitives.token(), run.draw, run.plan.first_index);
    let start = primitives * draw.state.topology.step() as u32 + first_index;
    let [a, b, c] = match draw.indices {
        Indices::None => [start, start + 1, start + 2],
        Indices::U16(indices) => {
            let [first_two, rest] = gather_words(indices, start);
            [first_two & 0xffff, first_two >> 16, rest & 0xffff]
        }
        Indices::U32(indices) => {
            let [a, b, c, _] = gather_words(indices, start);
            [a, b, c]
        }
    };
    let indices = match draw.state.topology {
        Topology::TriangleStrip => {
            let is_even = (primitives & 1).simd_eq(0);
            [a, is_even.select(b, c), is_even.select(c, b)]
        }
        Topology::TriangleFan => {
            let hub = match draw.indices {
                Indices::None => first_index,
                Indices::U16(indices) => indices[first_index as usize].into(),
                Indices::U32(indices) => indices[first_index as usize],
            };
            [b, c, U32s::splat(simd, hub)]
        }
        _ => [a, b, c],
    };

    let (least, count) = run.plan.sound_indices;
    for corner in 0..3 {
        let indices = if corner < draw.state.topology.corners() { indices[corner] } else { indices[0] };
        let is_sound = (indices - least).simd_lt(count);
        if !is_sound.all_true() {
            return Err(out_of_range(
                run,
                Row::of(indices).0[is_sound.to_bitmask().trailing_ones() as usize],
            ));
        }
        corners[corner] = Row::of(indices + draw.base_vertex as u32);
    }
    Ok(())
}

/// Asks for the indices of a triangle ahead of time, since the processor foresees only an even stride.
#[inline(always)]
pub(super) fn prefetch_indices(run: &Run, triangle: usize) {
    let first = run.plan.first_index as usize + triangle * run.draw.state.topology.step();
    match run.draw.indices {
        Indices::None => {}
        Indices::U16(indices) => prefetch(indices.as_ptr().wrapping_add(first)),
        Indices::U32(indices) => prefetch(indices.as_ptr().wrapping_add(first)),
    }
}

#[cold]
fn out_of_range(run: &Run, index: u32) -> Error {
    let vertex = i64::from(index) + i64::from(run.draw.base_vertex);
    Error::IndexOutOfRange { draw: run.index, vertex, available: run.draw.vertex_count }
}

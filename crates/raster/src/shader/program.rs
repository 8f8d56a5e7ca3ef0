//! The boundary between the pipeline and a shader.
//!
//! Only the few loops here are compiled for each shader. The pipeline reaches them by one dynamic call
//! for many lanes, and each enters the vector level anew.

use rastrum_math::lanes::{LANES, Level, Mask, Row, Simd, SimdMask, dispatch, prefetch};

use super::interpolants::Inputs;
use super::sampling::SampleCache;
use super::varyings::Table;
use super::{
    Fragments, GroupBounds, Interpolants, MAX_VARYINGS, Shader, VaryingWriter, Varyings, Vertices, Weights,
};
use crate::geometry::Corners;

/// How many groups of 16 fragments are shaded in one call.
pub(crate) const GROUPS: usize = 32;

/// A vertex buffer of up to this many bytes is soon in the cache.
const CACHED: usize = 16 << 10;

/// Red, green, blue and alpha, each as one long list.
pub(crate) type Channels = [[Row; GROUPS + 1]; 4];

/// Fragments on their way through a shader. The spare element of a list lets 16 be loaded from anywhere in it.
#[derive(Clone, Debug)]
pub(crate) struct Groups {
    pub places: [Row; GROUPS + 1],
    /// Worked out in a loop of their own, which keeps the division out of the shader's long chain of waits.
    pub weights: [Weights; GROUPS],
    samples: SampleCache,
    /// What the shader gave for the first colour target, and for each further one that the pass has.
    pub output: Channels,
    pub further_outputs: Vec<Channels>,
    /// Not 0 for each fragment that is.
    pub discarded: [Row; GROUPS + 1],
}

impl Default for Groups {
    fn default() -> Self {
        let list = [Row::default(); GROUPS + 1];
        Self {
            places: list,
            weights: Default::default(),
            samples: SampleCache::default(),
            output: [list; 4],
            further_outputs: Vec::new(),
            discarded: list,
        }
    }
}

/// A shader and its vertex buffer, with their types erased. All indices are within that buffer.
pub(crate) trait Program: Send + Sync {
    fn may_see(&self, cluster: usize, instance: u32) -> bool;

    /// The centres, axes and reaches of [`GroupBounds`], if there are any.
    fn cluster_bounds(&self, level: Level, cluster: usize, instance: u32, bounds: &mut [[Row; 2]; 3])
    -> bool;

    /// Finds the clip positions of the first `count` corners of each batch.
    fn positions(&self, level: Level, instance: u32, batches: &mut [Corners], count: usize);

    /// The varyings of primitives with a corner for each row of `indices`.
    fn varyings(&self, level: Level, instance: u32, indices: &[Row], table: &mut Table);

    /// Shades the first `count` groups, and tells whether any was discarded.
    fn fragments(&self, level: Level, batch: &Interpolants, groups: &mut Groups, count: usize) -> bool;
}

pub(crate) struct Bound<'a, Sh: Shader> {
    pub shader: Sh,
    pub vertices: &'a [Sh::Vertex],
}

impl<Sh: Shader> Program for Bound<'_, Sh> {
    fn may_see(&self, cluster: usize, instance: u32) -> bool {
        self.shader.may_see(cluster, instance)
    }

    fn cluster_bounds(
        &self,
        level: Level,
        cluster: usize,
        instance: u32,
        bounds: &mut [[Row; 2]; 3],
    ) -> bool {
        dispatch!(level, simd => {
            let Some(GroupBounds { center, axis, reach }) = self.shader.cluster_bounds(simd, cluster, instance) else { return false };
            for (rows, lanes) in bounds.iter_mut().zip([center, axis, reach]) {
                *rows = [Row::of(lanes.x), Row::of(lanes.y)];
            }
            true
        })
    }

    fn positions(&self, level: Level, instance: u32, batches: &mut [Corners], count: usize) {
        dispatch!(level, simd => self.positions_at(simd, instance, batches, count));
    }

    fn varyings(&self, level: Level, instance: u32, indices: &[Row], table: &mut Table) {
        dispatch!(level, simd => self.varyings_at(simd, instance, indices, table));
    }

    fn fragments(&self, level: Level, batch: &Interpolants, groups: &mut Groups, count: usize) -> bool {
        dispatch!(level, simd => self.fragments_at(simd, batch, groups, count))
    }
}

impl<Sh: Shader> Bound<'_, Sh> {
    #[inline(always)]
    fn positions_at<S: Simd>(&self, simd: S, instance: u32, batches: &mut [Corners], count: usize) {
        // Neighbours share most of their vertices, so one corner of each finds nearly all the cache lines.
        for batch in batches.iter().filter(|_| size_of_val(self.vertices) > CACHED) {
            #[expect(clippy::needless_range_loop, reason = "the lane also picks the corner")]
            for lane in 0..LANES {
                prefetch(
                    self.vertices.as_ptr().wrapping_add(batch.source.vertices[lane % 3].0[lane] as usize),
                );
            }
        }
        for batch in batches {
            for (indices, position) in batch.source.vertices.iter().zip(&mut batch.positions).take(count) {
                let vertices = Vertices { buffer: self.vertices, indices: indices.u32s(simd), instance };
                *position = self.shader.position(vertices).rows();
            }
        }
    }

    #[inline(always)]
    fn varyings_at<S: Simd>(&self, simd: S, instance: u32, indices: &[Row], table: &mut Table) {
        const { assert!(Sh::Varyings::<S>::COMPONENTS <= MAX_VARYINGS, "too many varyings") };
        for (corner, indices) in (0..3).zip(indices) {
            let vertices = Vertices { buffer: self.vertices, indices: indices.u32s(simd), instance };
            self.shader.varyings(vertices).write(&mut VaryingWriter { table, corner, next: 0 });
        }
        for [first, others @ ..] in &mut table[..Sh::Varyings::<S>::COMPONENTS] {
            for (corner, other) in (1..3).zip(others) {
                let is_present = corner < indices.len();
                *other =
                    if is_present { Row::of(other.f32s(simd) - first.f32s(simd)) } else { Row::default() };
            }
        }
    }

    #[inline(always)]
    fn fragments_at<S: Simd>(
        &self,
        simd: S,
        batch: &Interpolants,
        groups: &mut Groups,
        count: usize,
    ) -> bool {
        let mut discarded = Mask::splat(simd, false);
        let count = count.min(GROUPS);
        let inputs = Inputs { batch, places: &groups.places[..count], weights: &groups.weights[..count] };
        groups.samples.clear();
        for channel in groups.further_outputs.as_flattened_mut() {
            channel[..count].fill(Row::default());
        }
        for group in 0..count {
            let mut fragments =
                Fragments::new(simd, inputs, group, &mut groups.samples, &mut groups.further_outputs);
            let [red, green, blue, alpha] = &mut groups.output;
            [red[group], green[group], blue[group], alpha[group]] =
                self.shader.fragment(&mut fragments).rows();
            groups.discarded[group] = Row::of(fragments.discarded.to_vector());
            discarded |= fragments.discarded;
        }
        discarded.any_true()
    }
}

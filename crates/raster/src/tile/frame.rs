//! What all tiles of a pass share, and how a tile starts and ends.

use std::ops::Range;
use std::sync::OnceLock;

use bytemuck::{cast_slice, cast_slice_mut};
use rastrum_math::lanes::{F32s, Mask, Row, Simd, SimdBase, SimdMask, U32s, Vec4s};
use rastrum_math::{Cancel, UVec2, Vec4, separately, uvec2};

use super::TILE;
use super::attachment::{Attachment, Spacing};
use super::depth::depth_bits;
use super::surface::{Surface, resolve};
use crate::encoding::Encoding;
use crate::geometry::Bins;
use crate::pass::ColorAttachment;
use crate::plan::{Rect, Schedule};
use crate::{DepthPyramid, Error, Pass, Samples};

pub(super) struct Color<'a> {
    pub target: Attachment<'a>,
    resolve: Option<Attachment<'a>>,
    /// `None` keeps what the target holds.
    clear: Option<Vec4>,
    pub encoding: Encoding,
    /// Which of a surface's planes hold its words.
    pub planes: Range<usize>,
}

pub(crate) struct Frame<'a> {
    pub(super) schedule: Schedule<'a>,
    pub(super) bins: &'a [Bins],
    pub(super) samples: Samples,
    size: UVec2,
    pub(super) colors: Vec<Color<'a>>,
    depth: Option<Attachment<'a>>,
    stencil: Option<Attachment<'a>>,
    pyramid: Option<&'a DepthPyramid>,
    clear_depth: Option<f32>,
    clear_stencil: Option<u8>,
    /// Whether tiles need stencil values at all.
    pub(super) has_stencil: bool,
    pub(super) is_counting: bool,
    cancel: Cancel,
    /// The first error that a tile meets.
    pub(super) failure: &'a OnceLock<Error>,
}

impl<'a> Frame<'a> {
    pub fn new(
        pass: Pass<'a>,
        samples: Samples,
        schedule: Schedule<'a>,
        bins: &'a [Bins],
        is_counting: bool,
        failure: &'a OnceLock<Error>,
    ) -> Self {
        let mut planes = 0..0;
        let attach = |target| Attachment::new(target, schedule.strip_bits);
        let colors = pass.colors.into_iter().map(|ColorAttachment { target, clear, resolve }| {
            let encoding = Encoding::of(target.format);
            planes = planes.end..planes.end + encoding.words();
            let (target, resolve) = (attach(target), resolve.map(attach));
            Color { target, resolve, clear, encoding, planes: planes.clone() }
        });
        Self {
            schedule,
            bins,
            samples,
            size: pass.size,
            colors: colors.collect(),
            has_stencil: pass.stencil.is_some() || schedule.plans.iter().any(|plan| plan.has_stencil),
            depth: pass.depth.map(attach),
            stencil: pass.stencil.map(attach),
            pyramid: pass.pyramid,
            clear_depth: pass.clear_depth.map(|depth| if depth > 0.0 { depth.min(1.0) } else { 0.0 }),
            clear_stencil: pass.clear_stencil,
            is_counting,
            cancel: pass.cancel,
            failure,
        }
    }

    pub(super) fn is_cancelled(&self) -> bool {
        let is_cancelled = self.cancel.is_cancelled();
        if is_cancelled {
            self.failure.get_or_init(|| Error::Cancelled);
        }
        is_cancelled
    }

    /// The same, but asked only at every 64th of the `steps` that it counts, as asking may read a clock.
    #[inline(always)]
    pub(super) fn is_cancelled_after(&self, steps: &mut u32) -> bool {
        *steps = steps.wrapping_add(1);
        steps.is_multiple_of(64) && self.is_cancelled()
    }

    pub fn tile_count(&self) -> usize {
        (self.size.x.div_ceil(TILE) * self.size.y.div_ceil(1 << self.schedule.strip_bits)) as usize
    }

    /// The column and row of the tile at `index`.
    pub(super) fn tile(&self, index: usize) -> UVec2 {
        let columns = self.size.x.div_ceil(TILE);
        uvec2(index as u32 % columns, index as u32 / columns)
    }

    pub(super) fn tile_rect(&self, tile: UVec2) -> Rect {
        let size = uvec2(TILE, 1 << self.schedule.strip_bits);
        Rect { first: (tile * size).as_ivec2(), last: ((tile + 1) * size).min(self.size).as_ivec2() - 1 }
    }

    pub(super) fn prefetch(&self, tile: Rect) {
        self.colors
            .iter()
            .map(|color| &color.target)
            .chain(&self.depth)
            .for_each(|target| target.prefetch(tile));
    }

    /// Whether [`Self::clear`] finishes a tile in which nothing is drawn. Kept samples still need resolving.
    pub(super) fn can_skip_tiles(&self) -> bool {
        self.colors.iter().all(|color| color.clear.is_some() || color.resolve.is_none())
    }

    #[inline(always)]
    pub(super) fn clear<S: Simd>(&self, simd: S, tile: Rect) {
        let colors = self
            .colors
            .iter()
            .flat_map(|color| [(Some(&color.target), color.clear), (color.resolve.as_ref(), color.clear)]);
        let depth = (self.depth.as_ref(), self.clear_depth.map(Vec4::splat));
        let stencil = (
            self.stencil.as_ref(),
            self.clear_stencil.map(|value| Vec4::splat(f32::from_bits(value.into()))),
        );
        for pair in colors.chain([depth, stencil]) {
            if let (Some(target), Some(value)) = pair {
                target.fill(simd, tile, value);
            }
        }
    }

    /// Gives `surface` the depth, stencil values and colours that the pass starts from.
    #[inline(always)]
    pub(super) fn load<S: Simd, const N: usize>(&self, simd: S, surface: &mut Surface<N>) {
        separately!(simd, {
            let (rect, blocks, [spacing, depth_spacing]) = (surface.rect, surface.blocks(), spacings(N));
            let clear_depth = Row::of(F32s::splat(simd, self.clear_depth.unwrap_or_default()));
            for sample in surface.samples[blocks.clone()].as_flattened_mut() {
                sample.depth = clear_depth;
            }
            if let (Some(target), None) = (&self.depth, self.clear_depth) {
                target.load(simd, rect, cast_slice_mut(surface.samples), depth_spacing, N);
                let mut is_depth = Mask::splat(simd, true);
                for sample in surface.samples[blocks.clone()].as_flattened_mut() {
                    let depth = sample.depth.f32s(simd);
                    is_depth &= depth.simd_ge(0.0) & depth.simd_le(1.0);
                    sample.depth = Row::of(depth_bits(depth));
                }
                if !is_depth.all_true() {
                    self.failure.get_or_init(|| Error::NotDepth);
                }
            }
            match (&self.stencil, self.clear_stencil) {
                (_, Some(value)) => {
                    surface.stencil.as_flattened_mut().fill(Row::of(U32s::splat(simd, value.into())))
                }
                (Some(target), None) => {
                    target.load(simd, rect, surface.stencil.as_flattened_mut(), spacing, N)
                }
                (None, None) => {}
            }
            for Color { target, clear, encoding, planes, .. } in &self.colors {
                let planes = &mut surface.colors[planes.clone()];
                let Some(color) = clear else {
                    target.load(simd, rect, cast_slice_mut(planes), spacing, N);
                    continue;
                };
                for (plane, words) in planes.iter_mut().zip(encoding.encode(Vec4s::splat(simd, *color))) {
                    plane[blocks.clone()].as_flattened_mut().fill(Row::of(words));
                }
            }
        })
    }

    /// Stores `surface` in the targets, resolved for those that have one sample.
    #[inline(always)]
    pub(super) fn store<S: Simd, const N: usize>(&self, simd: S, surface: &mut Surface<N>) {
        let (rect, blocks, [spacing, depth_spacing]) = (surface.rect, surface.blocks(), spacings(N));
        for color in &self.colors {
            let (planes, mut resolved) = (&mut surface.colors[color.planes.clone()], Some(&color.target));
            if color.target.is_multisampled() {
                color.target.store(simd, rect, cast_slice(planes), spacing);
                resolved = color.resolve.as_ref();
            }
            if let Some(target) = resolved {
                resolve(simd, planes, blocks.clone(), color.encoding);
                target.store(simd, rect, cast_slice(planes), spacing);
            }
        }
        if let Some(target) = &self.depth {
            target.store(simd, rect, cast_slice(surface.samples), depth_spacing);
        }
        if let Some(target) = &self.stencil {
            target.store(simd, rect, surface.stencil.as_flattened(), spacing);
        }
        if let Some(pyramid) = self.pyramid {
            surface.store_least_depths(simd, pyramid);
        }
    }
}

/// How a surface spaces its colours and stencil values, and its depths, which alternate with their owners.
const fn spacings(samples: usize) -> [Spacing; 2] {
    [Spacing { block_step: samples, sample_step: 1 }, Spacing { block_step: 2 * samples, sample_step: 2 }]
}

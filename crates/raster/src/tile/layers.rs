//! Transparency in order at each pixel: an A-buffer (Carpenter, 1984), in lanes.
//!
//! Each block keeps a stack of layers, in which every pixel's fragments lie from the farthest up. A new fragment
//! sinks to its place, which is mostly the top, since draws tend to come from the farthest on.

use rastrum_math::lanes::{Bytes, F32s, I32s, Mask, Row, Select, Simd, SimdBase, SimdMask, U32s, Vec4s};
use rastrum_math::{inlined, separately};

use super::surface::{BLOCKS, Plane, words};
use crate::BlendState;
use crate::encoding::Encoding;

/// Where a pixel has more fragments than this, its farthest is blended at once, so that memory stays bounded.
const MOST_LAYERS: usize = 64;
/// The nearness of a pixel that has no fragment in a layer, which keeps such gaps at the top.
const EMPTY: i32 = i32::MAX;

/// At most one fragment for each pixel of a block.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layer {
    /// Greater is nearer.
    pub nearness: Row,
    /// A bit for each sample that it covers.
    pub samples: Row,
    /// Premultiplied.
    pub color: [Row; 4],
}

#[derive(Debug, Default)]
pub(super) struct Layers {
    /// A stack for each block, once there has been a fragment.
    stacks: Vec<Vec<Layer>>,
    pub is_pending: bool,
}

impl Layers {
    pub fn clear(&mut self) {
        if std::mem::take(&mut self.is_pending) {
            self.stacks.iter_mut().for_each(Vec::clear);
        }
    }

    /// Adds the fragments of `new` that cover a sample. Of two at one depth, the later lies on top.
    #[inline(always)]
    pub fn insert<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        block: usize,
        mut new: Layer,
        encoding: Encoding,
        planes: &mut [Plane<N>],
    ) {
        let is_present = new.samples.u32s(simd).simd_ne(0);
        if !is_present.any_true() {
            return;
        }
        if !std::mem::replace(&mut self.is_pending, true) {
            self.stacks.resize_with(BLOCKS, Vec::new);
        }
        let stack = &mut self.stacks[block];
        let nearness = is_present.select(new.nearness.i32s(simd), EMPTY);
        new.nearness = Row::of(nearness);
        // From the lowest layer that it changes up, each layer keeps the farther and passes the nearer on.
        let is_nearer = inlined!(|layer: &Layer| layer.nearness.i32s(simd).simd_gt(nearness));
        let mut lowest = stack.len();
        while lowest > 0 && is_nearer(&stack[lowest - 1]).any_true() {
            lowest -= 1;
        }
        for layer in &mut stack[lowest..] {
            let swaps = is_nearer(layer);
            swap(simd, swaps, &mut layer.nearness, &mut new.nearness);
            swap(simd, swaps, &mut layer.samples, &mut new.samples);
            for (old, new) in layer.color.iter_mut().zip(&mut new.color) {
                swap(simd, swaps, old, new);
            }
        }
        if new.samples.u32s(simd).simd_ne(0).any_true() {
            stack.push(new);
        }
        if stack.len() > MOST_LAYERS {
            blend(simd, &stack[..MOST_LAYERS / 4], block, encoding, planes);
            stack.drain(..MOST_LAYERS / 4);
        }
    }

    /// Blends all that has been added into `planes`, from the farthest on.
    #[inline(always)]
    pub fn resolve<S: Simd, const N: usize>(&mut self, simd: S, encoding: Encoding, planes: &mut [Plane<N>]) {
        for (block, stack) in self.stacks.iter().enumerate().filter(|(_, stack)| !stack.is_empty()) {
            blend(simd, stack, block, encoding, planes);
        }
        self.clear();
    }
}

#[inline(always)]
fn swap<S: Simd>(simd: S, mask: Mask<S>, a: &mut Row, b: &mut Row) {
    let (first, second): (I32s<S>, I32s<S>) = (a.i32s(simd), b.i32s(simd));
    (*a, *b) = (Row::of(mask.select(second, first)), Row::of(mask.select(first, second)));
}

#[inline(never)]
fn blend<S: Simd, const N: usize>(
    simd: S,
    layers: &[Layer],
    block: usize,
    encoding: Encoding,
    planes: &mut [Plane<N>],
) {
    separately!(simd, {
        for sample in 0..N {
            let (stored, mut is_covered) = (words(simd, planes, block, sample), Mask::splat(simd, false));
            let mut color = encoding.decode(stored);
            for layer in layers {
                let covers = (layer.samples.u32s(simd) & (1 << sample)).simd_ne(0);
                let over = BlendState::PREMULTIPLIED_ALPHA_BLENDING
                    .apply(Vec4s::from_rows(simd, &layer.color), color);
                (color, is_covered) = (covers.select(over, color), is_covered | covers);
            }
            let blended = encoding.encode(color);
            for (word, plane) in planes.iter_mut().enumerate().take(4) {
                plane[block][sample] = Row::of(is_covered.select(blended[word], stored[word]));
            }
        }
    })
}

impl Layer {
    /// The fragments of one span. `depths` and `covered` are for each sample.
    #[inline(always)]
    pub fn new<S: Simd>(
        simd: S,
        color: Vec4s<S>,
        depths: &[Row],
        covered: &[u16],
        is_reversed: bool,
    ) -> Self {
        let (mut samples, mut sum, mut count) =
            (U32s::splat(simd, 0), F32s::splat(simd, 0.0), F32s::splat(simd, 0.0));
        for (sample, (depths, &covered)) in depths.iter().zip(covered).enumerate() {
            let covered = Mask::from_bitmask(simd, covered.into());
            samples |= covered.select(1_u32 << sample, 0_u32);
            (sum, count) = (sum + covered.select(depths.f32s(simd), 0.0), count + covered.select(1.0, 0.0));
        }
        let depth: I32s<S> = (sum / count).bitcast();
        Self {
            nearness: Row::of(if is_reversed { depth } else { -depth }),
            samples: Row::of(samples),
            color: color.rows(),
        }
    }
}

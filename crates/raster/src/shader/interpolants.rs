//! Interpolation across a batch of 16 primitives.
//!
//! The 16 fragments that are shaded together may belong to any of them. Each value that describes the
//! primitives fills one vector, so one shuffle brings each fragment its own.

use rastrum_math::lanes::{Bytes, F32s, I32s, Row, Simd, SimdBase, SimdFloat, SimdInt, U32s, Vec2s};
use rastrum_math::{Vec2, inlined};

use super::varyings::{Table, VaryingReader, Varyings};
use crate::picker::Picker;

/// Something that is linear on the screen, for each of 16 primitives.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Plane {
    /// The value at the centre of the tile's first pixel.
    pub origin: Row,
    pub step_x: Row,
    pub step_y: Row,
}

/// All that is needed to interpolate across a batch of 16 primitives within one tile.
#[derive(Clone, Debug, Default)]
pub(crate) struct Interpolants {
    pub table: Table,
    pub inverse_w: Plane,
    /// The barycentrics of the second and the third vertex, each divided by w.
    pub barycentrics: [Plane; 2],
    pub depth: Plane,
    pub primitive: Row,
    /// A bit for each primitive.
    pub front: u32,
    /// The centre of the tile's first pixel.
    pub origin: Vec2,
    pub instance: u32,
}

/// Names a fragment in one word: its pixel in the tile, and its primitive in the batch.
pub(crate) const fn place(x: u32, y: u32, primitive: u32) -> u32 {
    y << 16 | x << 8 | primitive
}

/// The column and row in the tile of each place.
#[inline(always)]
pub(super) fn pixels<S: Simd>(places: U32s<S>) -> Vec2s<S> {
    let places: I32s<S> = places.bitcast();
    Vec2s::new(((places >> 8) & 0xff).to_float(), (places >> 16).to_float())
}

/// For 16 fragments: the barycentrics of the second and third vertex, and their derivatives along x and y.
pub(crate) type Weights = [[Row; 2]; 3];

/// The groups of 16 fragments that are shaded in one call.
#[derive(Clone, Copy, Debug)]
pub(super) struct Inputs<'a> {
    pub batch: &'a Interpolants,
    pub places: &'a [Row],
    pub weights: &'a [Weights],
}

/// What is read of a varying.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reading {
    Value,
    AlongX,
    AlongY,
}

impl Inputs<'_> {
    #[inline(always)]
    pub fn weights<S: Simd>(&self, simd: S, group: usize, reading: Reading) -> Vec2s<S> {
        let [u, v] = &self.weights[group][reading as usize];
        Vec2s::new(u.f32s(simd), v.f32s(simd))
    }

    /// Interpolates for one group, whose `picker` this is, the varyings at the start of `table`.
    #[inline(always)]
    pub fn read<S: Simd, T: Varyings<S>>(
        &self,
        table: &[[Row; 3]],
        group: usize,
        picker: Picker<S>,
        reading: Reading,
    ) -> T {
        let (weights, is_derivative) =
            (self.weights(picker.simd(), group, reading), reading != Reading::Value);
        picker.specialised(
            #[inline(always)]
            |picker| {
                T::read(&mut VaryingReader { table, picker, weights, is_derivative, is_flat: false, next: 0 })
            },
        )
    }
}

impl Interpolants {
    /// The weights of the fragments at `places`, in correct perspective.
    #[inline(always)]
    pub fn weights<S: Simd>(&self, places: U32s<S>, may_lie_outside: bool) -> Weights {
        let pixel = pixels(places);
        Picker::new(places).specialised(
            #[inline(always)]
            |picker| {
                let [inverse_w, inverse_w_x, inverse_w_y] = self.inverse_w.evaluate(picker, pixel);
                let [u, u_x, u_y] = self.barycentrics[0].evaluate(picker, pixel);
                let [v, v_x, v_y] = self.barycentrics[1].evaluate(picker, pixel);
                let w = inverse_w.recip();
                let barycentrics = Vec2s::new(u, v) * w;
                // The quotient rule.
                let along_x = barycentrics.mul_add(-inverse_w_x, Vec2s::new(u_x, v_x)) * w;
                let along_y = barycentrics.mul_add(-inverse_w_y, Vec2s::new(u_y, v_y)) * w;
                let rows = inlined!(|weights: Vec2s<S>| [Row::of(weights.x), Row::of(weights.y)]);
                [
                    rows(if may_lie_outside { clamp_barycentrics(barycentrics) } else { barycentrics }),
                    rows(along_x),
                    rows(along_y),
                ]
            },
        )
    }
}

/// `shares`, drawn towards the triangle's middle until none is below -1.
///
/// A triangle that covers a sample need not cover the pixel's centre. Beside a sliver, its plane soon gives
/// normals and colours that the mesh has nowhere, which show as sparks along silhouettes.
#[inline(always)]
fn clamp_barycentrics<S: Simd>(barycentrics: Vec2s<S>) -> Vec2s<S> {
    const THIRD: f32 = 1.0 / 3.0;
    let least = barycentrics.x.min(barycentrics.y).min(1.0 - barycentrics.x - barycentrics.y);
    Vec2s::select(
        least.simd_lt(-1.0),
        (barycentrics - THIRD) * ((1.0 + THIRD) / (THIRD - least)) + THIRD,
        barycentrics,
    )
}

impl Plane {
    /// Its value at `pixel`, and its steps along x and y.
    #[inline(always)]
    pub fn evaluate<S: Simd>(&self, picker: Picker<S>, pixel: Vec2s<S>) -> [F32s<S>; 3] {
        let (step_x, step_y) = (picker.pick(&self.step_x), picker.pick(&self.step_y));
        [step_x.mul_add(pixel.x, step_y.mul_add(pixel.y, picker.pick(&self.origin))), step_x, step_y]
    }
}

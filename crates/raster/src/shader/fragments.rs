//! What a fragment shader is given.
//!
//! The 16 fragments may belong to any of the 16 primitives of a batch. Each value that describes those
//! primitives fills one vector, so one shuffle brings each fragment its own.

use std::marker::PhantomData;

use rastrum_math::Vec2;
use rastrum_math::lanes::{
    Bytes, ExtractToken, F32s, I32s, Mask, Row, Simd, SimdBase, SimdFloat, SimdInt, SimdMask, U32s, Vec2s,
    Vec4s, permute,
};
use rastrum_math::separately;

use super::varyings::Table;
use super::{Field, Shader, VaryingReader, Varyings};
use crate::{Sampler, Texture};

type Fields<S, Sh> = <<Sh as Shader>::Varyings<S> as Varyings<S>>::Fields;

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
    /// The shares of the second and the third vertex, each divided by w.
    pub shares: [Plane; 2],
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

/// Brings each fragment the value of its own primitive.
#[derive(Clone, Copy, Debug)]
pub(super) struct Picker<S: Simd> {
    primitives: U32s<S>,
    /// The one primitive of all the fragments, where knowing that saves time.
    only: Option<usize>,
}

impl<S: Simd> Picker<S> {
    #[inline(always)]
    fn new(places: U32s<S>) -> Self {
        let primitives = places & 15;
        let shuffles_are_cheap = S::u32s::LEN == 16;
        let is_one = !shuffles_are_cheap && primitives.simd_eq(primitives[0]).all_true();
        Self { primitives, only: is_one.then_some(primitives[0] as usize) }
    }

    #[inline(always)]
    pub fn simd(self) -> S {
        self.primitives.token()
    }

    #[inline(always)]
    pub fn pick(self, row: &Row) -> F32s<S> {
        separately!(
            self.simd(),
            match self.only {
                Some(lane) => F32s::splat(self.simd(), row.f32(lane)),
                None => permute(row.u32s(self.simd()), self.primitives).bitcast(),
            }
        )
    }

    /// Compiles `work` once for each way of picking, so that its picks do not each have to choose.
    #[inline(always)]
    fn specialised<T>(self, work: impl Fn(Self) -> T) -> T {
        if const { S::u32s::LEN < 16 }
            && let Some(lane) = self.only
        {
            return work(Self { only: Some(lane), ..self });
        }
        work(Self { only: None, ..self })
    }

    /// The value of `plane` at `pixel`, and its steps along x and y.
    #[inline(always)]
    fn evaluate(self, plane: &Plane, pixel: Vec2s<S>) -> [F32s<S>; 3] {
        let (step_x, step_y) = (self.pick(&plane.step_x), self.pick(&plane.step_y));
        [step_x.mul_add(pixel.x, step_y.mul_add(pixel.y, self.pick(&plane.origin))), step_x, step_y]
    }
}

/// 16 fragments of one instance. They need not be neighbours, nor of one primitive.
///
/// Whatever a shader does not ask for is not computed.
#[derive(Debug)]
pub struct Fragments<'a, S: Simd, Sh> {
    batch: &'a Interpolants,
    picker: Picker<S>,
    pixel: Vec2s<S>,
    /// The shares of the second and third vertex, and their derivatives along x and y.
    weights: [Vec2s<S>; 3],
    pub(super) discarded: Mask<S>,
    shader: PhantomData<Sh>,
}

impl<'a, S: Simd, Sh: Shader> Fragments<'a, S, Sh> {
    #[inline(always)]
    pub(super) fn new(batch: &'a Interpolants, places: U32s<S>) -> Self {
        let (picker, signed) = (Picker::new(places), places.bitcast::<I32s<S>>());
        let pixel = Vec2s::new(((signed >> 8) & 0xff).to_float(), (signed >> 16).to_float());
        let weights = picker.specialised(
            #[inline(always)]
            |picker| {
                let [inverse_w, inverse_w_x, inverse_w_y] = picker.evaluate(&batch.inverse_w, pixel);
                let [u, u_x, u_y] = picker.evaluate(&batch.shares[0], pixel);
                let [v, v_x, v_y] = picker.evaluate(&batch.shares[1], pixel);
                let w = inverse_w.recip();
                let shares = Vec2s::new(u, v) * w;
                // The quotient rule.
                let along_x = shares.mul_add(-inverse_w_x, Vec2s::new(u_x, v_x)) * w;
                let along_y = shares.mul_add(-inverse_w_y, Vec2s::new(u_y, v_y)) * w;
                [shares, along_x, along_y]
            },
        );
        Self {
            batch,
            picker,
            pixel,
            weights,
            discarded: Mask::splat(places.token(), false),
            shader: PhantomData,
        }
    }

    /// All the varyings, at each pixel's centre.
    #[inline(always)]
    pub fn varyings(&self) -> Sh::Varyings<S> {
        self.read(0, 0)
    }

    /// One of the varyings, as in `fragments.get(|varyings| varyings.normal)`.
    #[inline(always)]
    pub fn get<T: Varyings<S>>(&self, field: impl FnOnce(Fields<S, Sh>) -> Field<T>) -> T {
        self.read(field(self.fields()).first, 0)
    }

    /// How much one of the varyings grows from a pixel to the next on the right. This is exact, not a difference.
    #[inline(always)]
    pub fn ddx<T: Varyings<S>>(&self, field: impl FnOnce(Fields<S, Sh>) -> Field<T>) -> T {
        self.read(field(self.fields()).first, 1)
    }

    /// How much one of the varyings grows from a pixel to the next below.
    #[inline(always)]
    pub fn ddy<T: Varyings<S>>(&self, field: impl FnOnce(Fields<S, Sh>) -> Field<T>) -> T {
        self.read(field(self.fields()).first, 2)
    }

    /// Samples `texture` at one of the varyings, as in `fragments.sample(texture, sampler, |varyings| varyings.uv)`.
    #[inline(always)]
    pub fn sample(
        &self,
        texture: &Texture,
        sampler: &Sampler,
        uv: impl Fn(Fields<S, Sh>) -> Field<Vec2s<S>>,
    ) -> Vec4s<S> {
        texture.sample(sampler, self.get(&uv), self.ddx(&uv), self.ddy(&uv))
    }

    /// The names of the varyings, for passing to code that several shaders share.
    #[inline(always)]
    pub fn fields(&self) -> Fields<S, Sh> {
        Sh::Varyings::<S>::fields(0)
    }

    /// Each pixel's centre, from the target's top left.
    #[inline(always)]
    pub fn position(&self) -> Vec2s<S> {
        self.pixel + self.batch.origin
    }

    /// The depth there, before any bias.
    #[inline(always)]
    pub fn depth(&self) -> F32s<S> {
        self.picker.evaluate(&self.batch.depth, self.pixel)[0]
    }

    /// The shares of the primitive's second and third vertex. In a point: the place in its square, from
    /// (0, 0) at the top left to (1, 1).
    #[inline(always)]
    pub fn barycentric(&self) -> Vec2s<S> {
        self.weights[0]
    }

    /// Whether the primitive faces the camera. Points and lines always do.
    #[inline(always)]
    pub fn front_facing(&self) -> Mask<S> {
        ((U32s::splat(self.simd(), self.batch.front) >> self.picker.primitives) & 1).simd_eq(1)
    }

    /// Which point, line or triangle of the draw each fragment belongs to, from 0.
    #[inline(always)]
    pub fn primitive(&self) -> U32s<S> {
        self.picker.pick(&self.batch.primitive).bitcast()
    }

    /// The instance that is being drawn.
    #[inline(always)]
    pub fn instance(&self) -> u32 {
        self.batch.instance
    }

    /// Drops the fragments that `mask` holds: they store neither colour nor depth.
    /// [`Shader::may_discard`] must return true.
    #[inline(always)]
    pub fn discard(&mut self, mask: Mask<S>) {
        self.discarded |= mask;
    }

    /// The vector level, which making lanes from nothing needs.
    #[inline(always)]
    pub fn simd(&self) -> S {
        self.picker.simd()
    }

    #[inline(always)]
    fn read<T: Varyings<S>>(&self, next: usize, which: usize) -> T {
        let (table, weights, is_derivative) = (&self.batch.table, self.weights[which], which > 0);
        self.picker.specialised(
            #[inline(always)]
            |picker| {
                Varyings::read(&mut VaryingReader {
                    table,
                    picker,
                    weights,
                    is_derivative,
                    is_flat: false,
                    next,
                })
            },
        )
    }
}

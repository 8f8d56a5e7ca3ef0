//! What a fragment shader is given.

use std::marker::PhantomData;

use rastrum_math::lanes::{Bytes, ExtractToken, F32s, Mask, Simd, SimdBase, SimdMask, U32s, Vec2s, Vec4s};

use super::interpolants::{Interpolants, Picker, Weights, pixels};
use super::{Field, Shader, VaryingReader, Varyings};
use crate::{Sampler, Texture};

type Fields<S, Sh> = <<Sh as Shader>::Varyings<S> as Varyings<S>>::Fields;

/// 16 fragments of one instance. They need not be neighbours, nor of one primitive.
///
/// Whatever a shader does not ask for is not computed.
#[derive(Debug)]
pub struct Fragments<'a, S: Simd, Sh> {
    batch: &'a Interpolants,
    picker: Picker<S>,
    pixel: Vec2s<S>,
    weights: &'a Weights,
    pub(super) discarded: Mask<S>,
    shader: PhantomData<Sh>,
}

impl<'a, S: Simd, Sh: Shader> Fragments<'a, S, Sh> {
    #[inline(always)]
    pub(super) fn new(batch: &'a Interpolants, places: U32s<S>, weights: &'a Weights) -> Self {
        let (picker, discarded) = (Picker::new(places), Mask::splat(places.token(), false));
        Self { batch, picker, pixel: pixels(places), weights, discarded, shader: PhantomData }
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
        self.weights(0)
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
    fn weights(&self, which: usize) -> Vec2s<S> {
        let [u, v] = &self.weights[which];
        Vec2s::new(u.f32s(self.simd()), v.f32s(self.simd()))
    }

    #[inline(always)]
    fn read<T: Varyings<S>>(&self, next: usize, which: usize) -> T {
        let (table, weights, is_derivative) = (&self.batch.table, self.weights(which), which > 0);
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

//! What a fragment shader is given.

use std::marker::PhantomData;

use rastrum_math::Affine2;
use rastrum_math::lanes::{Bytes, F32s, Mask, Simd, SimdBase, SimdMask, U32s, Vec2s, Vec4s};

use super::interpolants::{Inputs, Reading, pixels};
use super::program::Channels;
use super::sampling::{Request, SampleCache};
use super::{Field, Shader, Varyings};
use crate::picker::Picker;
use crate::{Sampler, Texture};

type Fields<S, Sh> = <<Sh as Shader>::Varyings<S> as Varyings<S>>::Fields;

/// 16 fragments of one instance. They need not be neighbours, nor of one primitive.
///
/// Whatever a shader does not ask for is not computed.
#[derive(Debug)]
pub struct Fragments<'a, S: Simd, Sh> {
    inputs: Inputs<'a>,
    group: usize,
    samples: &'a mut SampleCache,
    /// For each colour target but the first.
    further_outputs: &'a mut [Channels],
    picker: Picker<S>,
    pixel: Vec2s<S>,
    pub(super) discarded: Mask<S>,
    shader: PhantomData<Sh>,
}

impl<'a, S: Simd, Sh: Shader> Fragments<'a, S, Sh> {
    #[inline(always)]
    pub(super) fn new(
        simd: S,
        inputs: Inputs<'a>,
        group: usize,
        samples: &'a mut SampleCache,
        further_outputs: &'a mut [Channels],
    ) -> Self {
        let places = inputs.places[group].u32s(simd);
        let (picker, discarded) = (Picker::new(places), Mask::splat(simd, false));
        Self {
            inputs,
            group,
            samples,
            further_outputs,
            picker,
            pixel: pixels(places),
            discarded,
            shader: PhantomData,
        }
    }

    /// All the varyings, at each pixel's centre.
    #[inline(always)]
    pub fn varyings(&self) -> Sh::Varyings<S> {
        self.read(0, Reading::Value)
    }

    /// One of the varyings, as in `fragments.get(|varyings| varyings.normal)`.
    #[inline(always)]
    pub fn get<T: Varyings<S>>(&self, field: impl FnOnce(Fields<S, Sh>) -> Field<T>) -> T {
        self.read(field(self.fields()).first, Reading::Value)
    }

    /// How much one of the varyings grows from a pixel to the next on the right. This is exact, not a difference.
    #[inline(always)]
    pub fn ddx<T: Varyings<S>>(&self, field: impl FnOnce(Fields<S, Sh>) -> Field<T>) -> T {
        self.read(field(self.fields()).first, Reading::AlongX)
    }

    /// How much one of the varyings grows from a pixel to the next below.
    #[inline(always)]
    pub fn ddy<T: Varyings<S>>(&self, field: impl FnOnce(Fields<S, Sh>) -> Field<T>) -> T {
        self.read(field(self.fields()).first, Reading::AlongY)
    }

    /// Samples `texture` at one of the varyings, as in `fragments.sample(texture, sampler, |varyings| varyings.uv)`.
    #[inline(always)]
    pub fn sample(
        &mut self,
        texture: &Texture,
        sampler: &Sampler,
        uv: impl FnOnce(Fields<S, Sh>) -> Field<Vec2s<S>>,
    ) -> Vec4s<S> {
        self.sample_transformed(texture, sampler, None, uv)
    }

    /// The same, with the coordinates moved, turned or scaled by `transform` if there is one.
    #[inline(always)]
    pub fn sample_transformed(
        &mut self,
        texture: &Texture,
        sampler: &Sampler,
        transform: Option<&Affine2>,
        uv: impl FnOnce(Fields<S, Sh>) -> Field<Vec2s<S>>,
    ) -> Vec4s<S> {
        let (simd, request) =
            (self.simd(), Request { texture, sampler, uv: uv(self.fields()).first, transform });
        Vec4s::from_rows(simd, self.samples.get(simd.level(), self.inputs, self.group, request))
    }

    /// The names of the varyings, for passing to code that several shaders share.
    #[inline(always)]
    pub fn fields(&self) -> Fields<S, Sh> {
        Sh::Varyings::<S>::fields(0)
    }

    /// Each pixel's centre, from the target's top left.
    #[inline(always)]
    pub fn position(&self) -> Vec2s<S> {
        self.pixel + self.inputs.batch.origin
    }

    /// The depth there, before any bias.
    #[inline(always)]
    pub fn depth(&self) -> F32s<S> {
        self.inputs.batch.depth.evaluate(self.picker, self.pixel)[0]
    }

    /// The barycentric weights of the primitive's second and third vertex. In a point: the place in its square, from
    /// (0, 0) at the top left to (1, 1).
    #[inline(always)]
    pub fn barycentric(&self) -> Vec2s<S> {
        self.inputs.weights(self.simd(), self.group, Reading::Value)
    }

    /// Whether the primitive faces the camera. Points and lines always do.
    #[inline(always)]
    pub fn front_facing(&self) -> Mask<S> {
        ((U32s::splat(self.simd(), self.inputs.batch.front) >> self.picker.choices) & 1).simd_eq(1)
    }

    /// Which point, line or triangle of the draw each fragment belongs to, from 0.
    #[inline(always)]
    pub fn primitive(&self) -> U32s<S> {
        self.picker.pick(&self.inputs.batch.primitive).bitcast()
    }

    /// The instance that is being drawn.
    #[inline(always)]
    pub fn instance(&self) -> u32 {
        self.inputs.batch.instance
    }

    /// Gives `color` to the pass's colour target at `location`, counted from 0, if it has one. The first gets what
    /// the shader returns, and one that the shader gives nothing gets zeros.
    ///
    /// # Panics
    /// If `location` is 0.
    #[inline(always)]
    pub fn output(&mut self, location: usize, color: Vec4s<S>) {
        assert!(location > 0, "the first target's colour is what `fragment` returns");
        if let Some([red, green, blue, alpha]) = self.further_outputs.get_mut(location - 1) {
            [red[self.group], green[self.group], blue[self.group], alpha[self.group]] = color.rows();
        }
    }

    /// Drops the fragments that `mask` holds: they store neither colour nor depth.
    /// [`Shader::may_discard`] must return true.
    #[inline(always)]
    pub fn discard(&mut self, mask: Mask<S>) {
        self.discarded |= mask;
    }

    /// Whether all 16 have been discarded, so that the shader may as well return.
    #[inline(always)]
    pub fn are_all_discarded(&self) -> bool {
        self.discarded.all_true()
    }

    /// The vector level, which making lanes from nothing needs.
    #[inline(always)]
    pub fn simd(&self) -> S {
        self.picker.simd()
    }

    #[inline(always)]
    fn read<T: Varyings<S>>(&self, first: usize, reading: Reading) -> T {
        self.inputs.read(&self.inputs.batch.table[first..], self.group, self.picker, reading)
    }
}

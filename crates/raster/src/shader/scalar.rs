//! Shaders from closures that see one vertex or one pixel at a time.

use std::marker::PhantomData;

use rastrum_math::Vec4;
use rastrum_math::lanes::{F32s, Gather, LANES, Simd, SimdBase, Vec4s};

use super::{Fragments, Shader, Vertices};

/// A shader made of two ordinary closures: the easiest way to start, but it runs a pixel at a time.
///
/// The first gives a vertex's clip position and `N` floats. The second gets those floats, interpolated,
/// and gives a colour; [`Texture::sample_one`](crate::Texture::sample_one) reads a texture for it.
#[derive(Debug)]
pub struct ScalarShader<V, Vs, Fs, const N: usize> {
    vertex: Vs,
    fragment: Fs,
    input: PhantomData<fn(&V)>,
}

impl<V, Vs, Fs, const N: usize> ScalarShader<V, Vs, Fs, N>
where
    Vs: Fn(&V) -> (Vec4, [f32; N]),
    Fs: Fn([f32; N]) -> Vec4,
{
    /// Joins a vertex and a fragment closure.
    pub fn new(vertex: Vs, fragment: Fs) -> Self {
        Self { vertex, fragment, input: PhantomData }
    }
}

impl<V: Sync, Vs, Fs, const N: usize> Shader for ScalarShader<V, Vs, Fs, N>
where
    Vs: Fn(&V) -> (Vec4, [f32; N]) + Send + Sync,
    Fs: Fn([f32; N]) -> Vec4 + Send + Sync,
{
    type Vertex = V;
    type Varyings<S: Simd> = [F32s<S>; N];

    #[inline(always)]
    fn position<S: Simd>(&self, vertices: Vertices<'_, S, V>) -> Vec4s<S> {
        let positions: [Vec4; LANES] = std::array::from_fn(|lane| (self.vertex)(vertices.lane(lane)).0);
        Vec4::collect(vertices.simd(), |lane| positions[lane])
    }

    #[inline(always)]
    fn varyings<S: Simd>(&self, vertices: Vertices<'_, S, V>) -> [F32s<S>; N] {
        let mut varyings = [F32s::splat(vertices.simd(), 0.0); N];
        for lane in 0..LANES {
            for (lanes, value) in varyings.iter_mut().zip((self.vertex)(vertices.lane(lane)).1) {
                lanes[lane] = value;
            }
        }
        varyings
    }

    #[inline(always)]
    fn fragment<S: Simd>(&self, fragments: &mut Fragments<'_, S, Self>) -> Vec4s<S> {
        let varyings = fragments.varyings();
        let shade = |lane: usize| (self.fragment)(std::array::from_fn(|component| varyings[component][lane]));
        let colors: [Vec4; LANES] = std::array::from_fn(shade);
        Vec4::collect(fragments.simd(), |lane| colors[lane])
    }
}

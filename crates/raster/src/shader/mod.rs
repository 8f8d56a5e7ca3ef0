//! The programmable stages.

mod fragments;
mod interpolants;
mod program;
mod sampling;
mod scalar;
mod varyings;
mod vertices;

use rastrum_math::lanes::{Bytes, Simd, U32s, Vec2s, Vec4s};

pub use fragments::Fragments;
pub(crate) use interpolants::{Interpolants, Plane, Weights, place};
pub(crate) use program::{Bound, Channels, GROUPS, Groups, Program};
pub use scalar::ScalarShader;
pub use varyings::{Field, Flat, MAX_VARYINGS, VaryingReader, VaryingWriter, Varyings};
pub use vertices::Vertices;

/// How many primitives [`Shader::may_see`] is asked about at a time.
pub const CLUSTER: usize = 128;

/// A vertex and a fragment shader. The type's fields are their uniforms and textures.
///
/// Each method works on 16 vertices or fragments at once, and is compiled for each vector level `S`.
/// **Mark each one `#[inline(always)]`**, and any function of your own that it passes lanes to: without
/// that it gives the same picture, several times slower.
///
/// The methods must give the same result for the same input. They run in any order, on any thread, more
/// than once for a vertex, and not at all for what ends up hidden.
pub trait Shader: Send + Sync + Sized {
    /// An element of the vertex buffer.
    type Vertex: Sync;

    /// What the vertices pass to the fragments: lanes, a tuple of them, or a struct made with
    /// [`varyings!`](crate::varyings).
    type Varyings<S: Simd>: Varyings<S>;

    /// Where the vertices lie in clip space: x and y from -w to w with y up, and z from 0 to w.
    fn position<S: Simd>(&self, vertices: Vertices<'_, S, Self::Vertex>) -> Vec4s<S>;

    /// The vertices' varyings. This runs only for primitives that may be seen.
    fn varyings<S: Simd>(&self, vertices: Vertices<'_, S, Self::Vertex>) -> Self::Varyings<S>;

    /// The fragments' red, green, blue and alpha. [`Fragments::output`] takes those for further targets.
    fn fragment<S: Simd>(&self, fragments: &mut Fragments<'_, S, Self>) -> Vec4s<S>;

    /// Whether [`Self::fragment`] may call [`Fragments::discard`]. Such a draw must be shaded before it
    /// is known what hides it, which is slower.
    fn may_discard(&self) -> bool {
        false
    }

    /// Whether any primitive of one cluster may be seen, where each [`CLUSTER`] primitives of a draw, in order, make one.
    /// A shader that knows that they all lie outside the view, or all face away, can skip them at once.
    fn may_see(&self, cluster: usize, instance: u32) -> bool {
        let _ = (cluster, instance);
        true
    }

    /// Where in the picture each eight triangles of a cluster lie. Those whose bounds hold no sample are skipped, which
    /// pays where triangles are far smaller than pixels.
    #[inline(always)]
    fn cluster_bounds<S: Simd>(&self, simd: S, cluster: usize, instance: u32) -> Option<GroupBounds<S>> {
        let _ = (simd, cluster, instance);
        None
    }
}

/// Bounds on 16 groups of triangles, in clip space's x and y divided by w. They suit thin groups at any slant.
#[derive(Clone, Copy, Debug)]
pub struct GroupBounds<S: Simd> {
    /// The middle of a line segment.
    pub center: Vec2s<S>,
    /// From there to one of its ends.
    pub axis: Vec2s<S>,
    /// How far the group lies from the segment at most, along x and along y.
    pub reach: Vec2s<S>,
}

/// What a fragment shader returns to store `values` in an [`R32Uint`](crate::Format::R32Uint) target.
#[inline(always)]
pub fn integer_output<S: Simd>(values: U32s<S>) -> Vec4s<S> {
    let bits = values.bitcast();
    Vec4s::new(bits, bits, bits, bits)
}

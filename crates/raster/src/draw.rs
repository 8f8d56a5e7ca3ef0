//! A draw call.

use std::ops::Range;
use std::sync::Arc;

use rastrum_math::Projection;

use crate::geometry::DepthReversal;
use crate::shader::{Bound, Program};
use crate::{Shader, State, Topology};

/// The order in which a draw uses its vertices.
#[derive(Clone, Copy, Debug, Default)]
pub enum Indices<'a> {
    /// Each vertex once, in order.
    #[default]
    None,
    /// 16-bit indices.
    U16(&'a [u16]),
    /// 32-bit indices.
    U32(&'a [u32]),
}

macro_rules! indices_from {
    ($Index:ty, $variant:ident) => {
        impl<'a> From<&'a [$Index]> for Indices<'a> {
            fn from(indices: &'a [$Index]) -> Self {
                Self::$variant(indices)
            }
        }

        impl<'a> From<&'a Vec<$Index>> for Indices<'a> {
            fn from(indices: &'a Vec<$Index>) -> Self {
                Self::$variant(indices)
            }
        }

        impl<'a, const N: usize> From<&'a [$Index; N]> for Indices<'a> {
            fn from(indices: &'a [$Index; N]) -> Self {
                Self::$variant(indices)
            }
        }
    };
}

indices_from!(u16, U16);
indices_from!(u32, U32);

/// A shader, the buffers that it draws, and the state that it draws them in. The buffers are borrowed.
#[derive(Clone)]
#[must_use]
pub struct Draw<'a> {
    pub(crate) program: Arc<dyn Program + 'a>,
    pub(crate) vertex_count: usize,
    pub(crate) may_discard: bool,
    pub(crate) indices: Indices<'a>,
    pub(crate) range: Option<Range<usize>>,
    pub(crate) base_vertex: i32,
    pub(crate) instances: Range<u32>,
    pub(crate) state: State,
    /// What [`Self::topology`] has said of the buffers.
    topology: Topology,
    pub(crate) encodes_srgb: bool,
    pub(crate) reversal: Option<DepthReversal>,
}

impl<'a> Draw<'a> {
    /// Draws all of `vertices` once, in order, in the default [`State`].
    pub fn new<Sh: Shader + 'a>(shader: Sh, vertices: &'a [Sh::Vertex]) -> Self {
        Self {
            vertex_count: vertices.len(),
            may_discard: shader.may_discard(),
            program: Arc::new(Bound { shader, vertices }),
            indices: Indices::None,
            range: None,
            base_vertex: 0,
            instances: 0..1,
            state: State::default(),
            topology: Topology::default(),
            encodes_srgb: false,
            reversal: None,
        }
    }

    /// Takes the vertices in the order of a slice of `u16` or `u32`.
    pub fn indices(self, indices: impl Into<Indices<'a>>) -> Self {
        Self { indices: indices.into(), ..self }
    }

    /// Draws only this range of the indices, or of the vertices if there are none.
    pub fn range(self, range: Range<usize>) -> Self {
        Self { range: Some(range), ..self }
    }

    /// Adds `base_vertex` to each index.
    pub fn base_vertex(self, base_vertex: i32) -> Self {
        Self { base_vertex, ..self }
    }

    /// Draws everything once for each of these instance numbers, which the shader can read.
    pub fn instances(self, instances: Range<u32>) -> Self {
        Self { instances, ..self }
    }

    /// Says how the vertices join. It holds through a later [`Self::state`] that leaves its topology at the default.
    pub fn topology(self, topology: Topology) -> Self {
        Self { topology, state: State { topology, ..self.state }, ..self }
    }

    /// Sets the culling, depth test, blending and the rest.
    pub fn state(self, state: State) -> Self {
        let topology = if state.topology == Topology::default() { self.topology } else { state.topology };
        Self { state: State { topology, ..state }, ..self }
    }

    /// The state that the draw has so far.
    pub fn current_state(&self) -> &State {
        &self.state
    }

    /// Lets a draw that is written for ordinary depth join a pass whose depth is reversed, from 1 at the near plane
    /// to 0 at the far one. Vertices that the shader projects with `projection` get the precision of reversed depth.
    pub fn reverse_depth(self, projection: &Projection) -> Self {
        Self {
            state: self.state.with_reversed_depth(),
            reversal: Some(DepthReversal::new(projection)),
            ..self
        }
    }

    /// Encodes the shader's colour as sRGB before it is blended and stored, so that a shader which gives linear
    /// light can join a pass that mixes encoded values in a `Unorm` target.
    pub fn encode_srgb(self) -> Self {
        Self { encodes_srgb: true, ..self }
    }
}

impl std::fmt::Debug for Draw<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("Draw");
        fields.field("vertices", &self.vertex_count).field("instances", &self.instances);
        fields.field("state", &self.state).finish_non_exhaustive()
    }
}

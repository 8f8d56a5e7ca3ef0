//! The fixed-function state of a draw. Names follow wgpu's.

use rastrum_math::lanes::{Mask, Simd, SimdBase, SimdMask};

use crate::{BlendState, MAX_TARGETS, StencilState};

/// The greatest point size and line width, in pixels.
pub const MAX_WIDTH: f32 = 1024.0;

/// How vertices join into primitives. A primitive's first vertex gives its flat varyings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Topology {
    /// A square for each vertex.
    PointList,
    /// A line for each two vertices.
    LineList,
    /// A line from each vertex to the next.
    LineStrip,
    /// A triangle for each three vertices.
    #[default]
    TriangleList,
    /// A triangle from each vertex and the two after it, all wound like the first.
    TriangleStrip,
    /// A triangle from each vertex but the first, the one after it, and the first.
    TriangleFan,
}

impl Topology {
    /// The vertices in one primitive.
    pub(crate) fn corners(self) -> usize {
        match self {
            Self::PointList => 1,
            Self::LineList | Self::LineStrip => 2,
            Self::TriangleList | Self::TriangleStrip | Self::TriangleFan => 3,
        }
    }

    /// How far one primitive starts from the one before.
    pub(crate) fn step(self) -> usize {
        match self {
            Self::LineList | Self::TriangleList => self.corners(),
            _ => 1,
        }
    }
}

/// What is drawn of a triangle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PolygonMode {
    /// Its inside.
    #[default]
    Fill,
    /// Its three edges, as lines.
    Line,
}

/// Which triangles are left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CullMode {
    /// None.
    #[default]
    None,
    /// Those that face the camera.
    Front,
    /// Those that face away.
    Back,
}

/// The way that the corners of a triangle run, in the picture, when it faces the camera.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FrontFace {
    /// Counter-clockwise.
    #[default]
    Ccw,
    /// Clockwise.
    Cw,
}

/// How a new value must compare with the stored one to pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum CompareFunction {
    Never,
    #[default]
    Less,
    Equal,
    LessEqual,
    Greater,
    NotEqual,
    GreaterEqual,
    Always,
}

impl CompareFunction {
    /// The lanes in which `new` passes against `stored`.
    #[inline(always)]
    pub(crate) fn passes<S: Simd, T: SimdBase<S, Mask = Mask<S>>>(
        self,
        simd: S,
        new: T,
        stored: T,
    ) -> Mask<S> {
        match self {
            Self::Never => Mask::splat(simd, false),
            Self::Less => new.simd_lt(stored),
            Self::Equal => new.simd_eq(stored),
            Self::LessEqual => new.simd_le(stored),
            Self::Greater => new.simd_gt(stored),
            Self::NotEqual => new.simd_ne(stored),
            Self::GreaterEqual => new.simd_ge(stored),
            Self::Always => Mask::splat(simd, true),
        }
    }

    /// The same test for values that run the other way.
    #[must_use]
    pub const fn reversed(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::LessEqual => Self::GreaterEqual,
            Self::Greater => Self::Less,
            Self::GreaterEqual => Self::LessEqual,
            _ => self,
        }
    }
}

/// An offset to a primitive's depth, which keeps it clear of others in the same plane.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DepthBias {
    /// In the smallest steps that a float can take at the primitive's greatest depth.
    pub constant: f32,
    /// Times the greatest change of depth from one pixel to the next.
    pub slope_scale: f32,
    /// The greatest offset if positive, the least if negative, and no limit if 0.
    pub clamp: f32,
}

/// The part of the target, in pixels from the top left, that clip space is stretched over.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Viewport {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
    /// The depth that the near plane gets.
    pub min_depth: f32,
    /// The depth that the far plane gets.
    pub max_depth: f32,
}

impl Viewport {
    /// A viewport with depths from 0 to 1.
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { x, y, width, height, min_depth: 0.0, max_depth: 1.0 }
    }
}

/// The pixels, counted from the top left, that a draw may touch. It may reach past the target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Scissor {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

/// Everything about a draw but its shader and buffers.
///
/// The default draws filled triangles from both sides over the whole target, keeps the nearest, and does not blend.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct State {
    /// How vertices join into primitives.
    pub topology: Topology,
    /// Whether triangles are filled.
    pub polygon_mode: PolygonMode,
    /// Which triangles are left out.
    pub cull_mode: CullMode,
    /// Which triangles face the camera.
    pub front_face: FrontFace,
    /// The side of a point's square, in pixels.
    pub point_size: f32,
    /// The width of a line, in pixels.
    pub line_width: f32,
    /// Where clip space lands; `None` for the whole target.
    pub viewport: Option<Viewport>,
    /// The pixels that may change; `None` for all.
    pub scissor: Option<Scissor>,
    /// The depth test.
    pub depth_compare: CompareFunction,
    /// Whether fragments that pass store their depth.
    pub depth_write: bool,
    /// Added to depth before the test.
    pub depth_bias: DepthBias,
    /// The stencil test, which comes before the depth test.
    pub stencil: Option<StencilState>,
    /// Whether a fragment's alpha says how many of its pixel's samples it covers, to the nearest. It is then stored
    /// with an alpha of 1. This anti-aliases cut-outs, in any order of drawing.
    pub alpha_to_coverage: bool,
    /// How a fragment mixes with what is in the first colour target; `None` replaces it.
    pub blend: Option<BlendState>,
    /// The same for the second colour target and those after it.
    pub further_blends: [Option<BlendState>; MAX_TARGETS - 1],
    /// Whether fragments are blended in the order of their depth at each pixel, and not in the order of drawing.
    ///
    /// Those of all such draws in a row are sorted together, up to 64 in a pixel. They need one colour target and
    /// one of the two kinds of alpha blending, and only those that are opaque store their depth.
    pub sort_fragments: bool,
    /// Whether the primitives of a draw that may discard are drawn from the nearest on, which spares shading what they
    /// hide of each other, as leaves do. It is ignored where their order would decide more than between equal depths.
    pub nearest_first: bool,
    /// Whether back faces count as a little farther than they are, so that of two faces back to back, the one that
    /// faces the eye shows.
    pub front_wins: bool,
    /// Whether fragments that pass store their colour.
    pub color_write: bool,
}

impl State {
    /// The blend of the colour target at `location`.
    pub(crate) fn blend_of(&self, location: usize) -> Option<BlendState> {
        location.checked_sub(1).map_or(self.blend, |further| self.further_blends[further])
    }

    /// Whether the depth test alone decides what is seen, whatever the order of drawing.
    pub(crate) fn keeps_nearest(&self) -> bool {
        let is_forward = matches!(self.depth_compare, CompareFunction::Less | CompareFunction::LessEqual);
        (is_forward || self.is_reversed()) && self.depth_write && self.stencil.is_none()
    }

    /// Whether greater depths are nearer.
    pub fn is_reversed(&self) -> bool {
        matches!(self.depth_compare, CompareFunction::Greater | CompareFunction::GreaterEqual)
    }

    /// The same tests and bias, for depth that runs from 1 at the near plane to 0 at the far one.
    #[must_use]
    pub fn with_reversed_depth(self) -> Self {
        let flip = |viewport: Viewport| Viewport {
            min_depth: 1.0 - viewport.max_depth,
            max_depth: 1.0 - viewport.min_depth,
            ..viewport
        };
        let DepthBias { constant, slope_scale, clamp } = self.depth_bias;
        Self {
            viewport: self.viewport.map(flip),
            depth_compare: self.depth_compare.reversed(),
            depth_bias: DepthBias { constant: -constant, slope_scale: -slope_scale, clamp: -clamp },
            ..self
        }
    }
}

impl Default for State {
    fn default() -> Self {
        Self {
            topology: Topology::default(),
            polygon_mode: PolygonMode::default(),
            cull_mode: CullMode::default(),
            front_face: FrontFace::default(),
            point_size: 1.0,
            line_width: 1.0,
            viewport: None,
            scissor: None,
            depth_compare: CompareFunction::default(),
            depth_write: true,
            depth_bias: DepthBias::default(),
            stencil: None,
            alpha_to_coverage: false,
            blend: None,
            further_blends: [None; MAX_TARGETS - 1],
            sort_fragments: false,
            nearest_first: false,
            front_wins: false,
            color_write: true,
        }
    }
}

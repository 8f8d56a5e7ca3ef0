//! The fixed-function state of a draw. Names follow wgpu's.

use crate::BlendState;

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
    /// How a fragment mixes with what is there; `None` replaces it.
    pub blend: Option<BlendState>,
    /// Whether fragments that pass store their colour.
    pub color_write: bool,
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
            blend: None,
            color_write: true,
        }
    }
}

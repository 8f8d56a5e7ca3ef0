//! What can go wrong.

use rastrum_math::UVec2;

use crate::{Format, MAX_SIZE, MAX_TARGETS, MAX_WIDTH};

/// Why something could not be made or drawn. Draws count from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages explain the fields")]
pub enum Error {
    /// A target or texture has no pixels, or a side above [`MAX_SIZE`].
    #[error("a size of {}x{} is outside the limits of 1 to {MAX_SIZE} a side", .0.x, .0.y)]
    Size(UVec2),
    /// There is no memory for a canvas or texture.
    #[error("there is not enough memory for {0} bytes of pixels")]
    OutOfMemory(usize),
    /// A buffer cannot hold the pixels that it should.
    #[error("the buffer has {found} bytes, but {needed} are needed")]
    BufferTooShort { needed: usize, found: usize },
    /// The rows of a target would overlap.
    #[error("a stride of {stride} bytes is less than a row's {row}")]
    Stride { stride: usize, row: usize },
    /// A format cannot serve where it is used.
    #[error("{format:?} cannot be {purpose}")]
    Format { format: Format, purpose: &'static str },
    /// A pass's targets do not match.
    #[error("the first target is {}x{}, but another is {}x{}", first.x, first.y, other.x, other.y)]
    SizesDiffer { first: UVec2, other: UVec2 },
    /// A pass has more than [`MAX_TARGETS`] colour targets.
    #[error("a pass is limited to {MAX_TARGETS} colour targets")]
    TooManyTargets,
    /// A pass is to keep, clear or resolve a target that it does not have.
    #[error("the pass has no {0} target to start from or to store in")]
    MissingTarget(&'static str),
    /// A target has too few samples, or too many, for its use.
    #[error("{0}")]
    Samples(&'static str),
    /// A pass keeps a depth target that holds something else, such as distances. The picture is not to be trusted.
    #[error("the depth target holds values outside 0..1, so no pass stored it")]
    NotDepth,
    /// A texture was given no mip levels, or more than halving its size makes.
    #[error("a texture of this size has 1 to {most} mip levels, not {found}")]
    Levels { found: usize, most: usize },
    /// A draw's range does not lie within its indices, or its vertices if it has none.
    #[error(
        "draw {draw}: the range {start}..{end} does not lie within the {available} elements of its buffer"
    )]
    Range { draw: usize, start: usize, end: usize, available: usize },
    /// An index, with the base vertex added, names no vertex.
    #[error("draw {draw}: there is no vertex {vertex}, as the buffer has {available}")]
    IndexOutOfRange { draw: usize, vertex: i64, available: usize },
    /// A viewport is empty, not finite or far too large, or its depths are outside 0..1.
    #[error("draw {draw}: the viewport needs a size, sides within ±65536 and depths within 0..1")]
    Viewport { draw: usize },
    /// A point size or line width is not above 0, or is above [`MAX_WIDTH`].
    #[error("draw {draw}: a point size or line width of {width} is outside the limits of 0 to {MAX_WIDTH}")]
    Width { draw: usize, width: f32 },
    /// A draw sorts its fragments, in a way that cannot be done.
    #[error("draw {draw}: sorted fragments need alpha blending, into one colour target")]
    Sorting { draw: usize },
    /// The pass's [`Cancel`](rastrum_math::Cancel) stopped it. Its targets are partly drawn.
    #[error("drawing was cancelled")]
    Cancelled,
    /// A pass has more primitives than 32 bits can number.
    #[error("a pass is limited to {} primitives, with each instance counted", u32::MAX - 1)]
    TooManyPrimitives,
    /// A shader discarded a fragment without saying that it may. The picture is not to be trusted.
    #[error("draw {draw}: the shader discards fragments, so its `may_discard` must return true")]
    UndeclaredDiscard { draw: usize },
    /// A vector level was asked for by a name that none has.
    #[error("{0:?} is not a vector level: the levels are baseline, sse4.2, avx2 and avx512")]
    UnknownLevel(String),
}

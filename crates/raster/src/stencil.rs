//! The stencil test, with wgpu's names. Each sample has a stencil value of eight bits.

use rastrum_math::inlined;
use rastrum_math::lanes::{ExtractToken, I32s, Mask, Row, Select, Simd, SimdBase};

use crate::CompareFunction;

/// What becomes of a sample's stencil value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StencilOperation {
    /// It stays.
    #[default]
    Keep,
    /// It becomes 0.
    Zero,
    /// It becomes the reference.
    Replace,
    /// Its bits are flipped.
    Invert,
    /// It grows by 1, up to 255.
    IncrementClamp,
    /// It shrinks by 1, down to 0.
    DecrementClamp,
    /// It grows by 1, and 255 becomes 0.
    IncrementWrap,
    /// It shrinks by 1, and 0 becomes 255.
    DecrementWrap,
}

/// The stencil test of the triangles that face one way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StencilFaceState {
    /// How the reference must compare with the stored value.
    pub compare: CompareFunction,
    /// For samples that fail the stencil test.
    pub fail_op: StencilOperation,
    /// For samples that pass it, and fail the depth test.
    pub depth_fail_op: StencilOperation,
    /// For samples that pass both.
    pub pass_op: StencilOperation,
}

impl StencilFaceState {
    /// Passes everything, and changes nothing.
    pub const IGNORE: Self = Self {
        compare: CompareFunction::Always,
        fail_op: StencilOperation::Keep,
        depth_fail_op: StencilOperation::Keep,
        pass_op: StencilOperation::Keep,
    };
}

/// The stencil test of a draw. A discarded fragment changes no stencil value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StencilState {
    /// For triangles that face the camera, and for points and lines.
    pub front: StencilFaceState,
    /// For triangles that face away.
    pub back: StencilFaceState,
    /// The value that is compared, and that [`StencilOperation::Replace`] stores.
    pub reference: u8,
    /// The bits that are compared.
    pub read_mask: u8,
    /// The bits that may change.
    pub write_mask: u8,
}

impl StencilState {
    /// The test `face` for both sides, on all bits.
    pub const fn new(face: StencilFaceState, reference: u8) -> Self {
        Self { front: face, back: face, reference, read_mask: u8::MAX, write_mask: u8::MAX }
    }

    /// Stores `value` wherever the draw passes the depth test.
    pub const fn replace(value: u8) -> Self {
        Self::new(StencilFaceState { pass_op: StencilOperation::Replace, ..StencilFaceState::IGNORE }, value)
    }

    /// Draws only where `reference` passes `compare` against the stored value.
    pub const fn test(compare: CompareFunction, reference: u8) -> Self {
        Self::new(StencilFaceState { compare, ..StencilFaceState::IGNORE }, reference)
    }

    /// Updates the `stored` values of the `covered` samples, and returns those that pass the stencil test.
    #[inline(always)]
    pub(crate) fn apply<S: Simd>(
        &self,
        is_front: bool,
        covered: Mask<S>,
        passes_depth: Mask<S>,
        stored: &mut Row,
    ) -> Mask<S> {
        let (simd, face) = (covered.token(), if is_front { self.front } else { self.back });
        let (old, reference) = (stored.i32s(simd) & 0xff, I32s::splat(simd, self.reference.into()));
        let [read_mask, write_mask] = [self.read_mask, self.write_mask].map(i32::from);
        let passes = face.compare.passes(simd, reference & read_mask, old & read_mask);
        let after = inlined!(|operation| match operation {
            StencilOperation::Keep => old,
            StencilOperation::Zero => I32s::splat(simd, 0),
            StencilOperation::Replace => reference,
            StencilOperation::Invert => !old,
            StencilOperation::IncrementClamp => (old + 1).min(0xff),
            StencilOperation::DecrementClamp => (old - 1).max(0),
            StencilOperation::IncrementWrap => old + 1,
            StencilOperation::DecrementWrap => old - 1,
        });
        let new = passes
            .select(passes_depth.select(after(face.pass_op), after(face.depth_fail_op)), after(face.fail_op));
        *stored = Row::of(covered.select((new & write_mask) | (old & !write_mask), old));
        covered & passes
    }
}

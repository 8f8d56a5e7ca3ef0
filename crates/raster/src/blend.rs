//! How a fragment (the source) mixes with the colour already there (the destination).

use rastrum_math::lanes::{ExtractToken, F32s, Simd, SimdBase, SimdFloat, Vec4s};
use rastrum_math::separately;

/// What the source or the destination is multiplied by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
#[non_exhaustive]
pub enum BlendFactor {
    Zero,
    One,
    Src,
    OneMinusSrc,
    SrcAlpha,
    OneMinusSrcAlpha,
    Dst,
    OneMinusDst,
    DstAlpha,
    OneMinusDstAlpha,
}

/// How the two products combine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlendOperation {
    /// Source plus destination.
    Add,
    /// Source minus destination.
    Subtract,
    /// Destination minus source.
    ReverseSubtract,
    /// The lesser of the two, without the factors.
    Min,
    /// The greater of the two, without the factors.
    Max,
}

/// The blend of the colour channels, or of alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlendComponent {
    /// Multiplies the fragment.
    pub src_factor: BlendFactor,
    /// Multiplies what is there.
    pub dst_factor: BlendFactor,
    /// Combines the two.
    pub operation: BlendOperation,
}

/// A blend. Srgb targets blend in linear light; the others blend what they store.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlendState {
    /// For red, green and blue.
    pub color: BlendComponent,
    /// For alpha.
    pub alpha: BlendComponent,
}

impl BlendComponent {
    /// The source, which alpha has already multiplied, over the destination.
    pub const OVER: Self = Self::sum(BlendFactor::One, BlendFactor::OneMinusSrcAlpha);

    /// The sum of the two products.
    pub const fn sum(src_factor: BlendFactor, dst_factor: BlendFactor) -> Self {
        Self { src_factor, dst_factor, operation: BlendOperation::Add }
    }

    /// Blends one channel. Each argument is that channel and its alpha.
    #[inline(always)]
    fn apply<S: Simd>(self, source: [F32s<S>; 2], destination: [F32s<S>; 2]) -> F32s<S> {
        let weighted = source[0] * self.src_factor.value(source, destination);
        let factor = self.dst_factor.value(source, destination);
        match self.operation {
            BlendOperation::Add => destination[0].mul_add(factor, weighted),
            BlendOperation::Subtract => destination[0].mul_add(-factor, weighted),
            BlendOperation::ReverseSubtract => destination[0].mul_sub(factor, weighted),
            BlendOperation::Min => source[0].min(destination[0]),
            BlendOperation::Max => source[0].max(destination[0]),
        }
    }
}

impl BlendFactor {
    #[inline(always)]
    fn value<S: Simd>(self, [src, src_alpha]: [F32s<S>; 2], [dst, dst_alpha]: [F32s<S>; 2]) -> F32s<S> {
        separately!(src.token(), {
            match self {
                Self::Zero => F32s::splat(src.token(), 0.0),
                Self::One => F32s::splat(src.token(), 1.0),
                Self::Src => src,
                Self::OneMinusSrc => 1.0 - src,
                Self::SrcAlpha => src_alpha,
                Self::OneMinusSrcAlpha => 1.0 - src_alpha,
                Self::Dst => dst,
                Self::OneMinusDst => 1.0 - dst,
                Self::DstAlpha => dst_alpha,
                Self::OneMinusDstAlpha => 1.0 - dst_alpha,
            }
        })
    }
}

impl BlendState {
    /// A fragment with straight alpha, over what is there. The target's colour is then premultiplied.
    pub const ALPHA_BLENDING: Self = Self {
        color: BlendComponent::sum(BlendFactor::SrcAlpha, BlendFactor::OneMinusSrcAlpha),
        alpha: BlendComponent::OVER,
    };

    /// A fragment with premultiplied alpha, over what is there.
    pub const PREMULTIPLIED_ALPHA_BLENDING: Self =
        Self { color: BlendComponent::OVER, alpha: BlendComponent::OVER };

    /// The fragment added to what is there.
    pub const ADDITIVE: Self = Self {
        color: BlendComponent::sum(BlendFactor::One, BlendFactor::One),
        alpha: BlendComponent::sum(BlendFactor::One, BlendFactor::One),
    };

    /// The same blend onto a target that stores no alpha, which so counts as 1.
    pub(crate) fn onto_opaque(self) -> Self {
        let fixed = |factor| match factor {
            BlendFactor::DstAlpha => BlendFactor::One,
            BlendFactor::OneMinusDstAlpha => BlendFactor::Zero,
            other => other,
        };
        let (src_factor, dst_factor) = (fixed(self.color.src_factor), fixed(self.color.dst_factor));
        Self { color: BlendComponent { src_factor, dst_factor, ..self.color }, ..self }
    }

    #[inline(always)]
    pub(crate) fn apply<S: Simd>(self, src: Vec4s<S>, dst: Vec4s<S>) -> Vec4s<S> {
        Vec4s::new(
            self.color.apply([src.x, src.w], [dst.x, dst.w]),
            self.color.apply([src.y, src.w], [dst.y, dst.w]),
            self.color.apply([src.z, src.w], [dst.z, dst.w]),
            self.alpha.apply([src.w, src.w], [dst.w, dst.w]),
        )
    }
}

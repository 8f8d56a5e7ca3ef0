//! The lanes' `if`.

use fearless_simd::Select as SelectLanes;
use glam::{Vec2, Vec3, Vec4};

use super::{ExtractToken, F32s, I32s, Mask, Simd, SimdInto, U32s, Vec2s, Vec3s, Vec4s};

/// Chooses between two values, lane by lane, as in `x.simd_lt(0.5).select(0.0, x)`.
///
/// Each may be lanes, a vector of lanes, or one plain number or vector for all lanes.
pub trait Select<A, B> {
    /// The lanes that hold either.
    type Output;

    /// `if_true` in the lanes that this mask holds, and `if_false` in the others.
    fn select(self, if_true: A, if_false: B) -> Self::Output;
}

macro_rules! select {
    ($Lanes:ident $(or $Plain:ty)?, $choose:expr) => {
        select!(@for $Lanes<S>, $Lanes<S> => $Lanes, $choose);
        $(
            select!(@for $Lanes<S>, $Plain => $Lanes, $choose);
            select!(@for $Plain, $Lanes<S> => $Lanes, $choose);
            select!(@for $Plain, $Plain => $Lanes, $choose);
        )?
    };
    (@for $A:ty, $B:ty => $Lanes:ident, $choose:expr) => {
        impl<S: Simd> Select<$A, $B> for Mask<S> {
            type Output = $Lanes<S>;

            #[inline(always)]
            fn select(self, if_true: $A, if_false: $B) -> $Lanes<S> {
                let both: [$Lanes<S>; 2] = [if_true.simd_into(self.token()), if_false.simd_into(self.token())];
                $choose(self, both[0], both[1])
            }
        }
    };
}

select!(F32s or f32, SelectLanes::select);
select!(I32s or i32, SelectLanes::select);
select!(U32s or u32, SelectLanes::select);
select!(Mask, SelectLanes::select);
select!(Vec2s or Vec2, Vec2s::select);
select!(Vec3s or Vec3, Vec3s::select);
select!(Vec4s or Vec4, Vec4s::select);

//! Nearest, bilinear and trilinear sampling.

use rastrum_math::Vec4;
use rastrum_math::inlined;
use rastrum_math::lanes::fearless_simd::{i16x32, u16x32};
use rastrum_math::lanes::{
    Bytes, ExtractToken, F32s, I32s, Mask, Simd, SimdBase, SimdFloat, SimdInt, SimdIntWiden, SimdMask,
    Squares, U32s, Vec2s, Vec4s,
};
use rastrum_math::separately;

use super::layout::STRIDE;
use super::{ColorSpace, FilterMode, Sampler, Texture};
use crate::encoding::unpack;

/// What the weights of a sample's texels add up to. They are whole numbers that fit 16 bits, and their sum
/// is exact, so a constant texture filters to that constant.
const WHOLE: f32 = 16384.0;

impl Texture {
    /// The colour at `uv`, from the mip levels that suit its derivatives along the screen's x and y.
    #[inline(always)]
    pub fn sample<S: Simd>(&self, sampler: &Sampler, uv: Vec2s<S>, ddx: Vec2s<S>, ddy: Vec2s<S>) -> Vec4s<S> {
        let scale = if sampler.in_texels { rastrum_math::Vec2::ONE } else { self.size.as_vec2() };
        let (ddx, ddy) = (ddx * scale, ddy * scale);
        self.sample_level(sampler, uv, half_log2(ddx.dot(ddx).max(ddy.dot(ddy))))
    }

    /// The colour at `uv` in the mip level `level`, where 0 is the full size and fractions lie between levels.
    #[inline(always)]
    pub fn sample_level<S: Simd>(&self, sampler: &Sampler, uv: Vec2s<S>, level: F32s<S>) -> Vec4s<S> {
        // The commonest case is inlined into the shader, with nothing left to decide.
        let is_smooth = (sampler.mag_filter, sampler.min_filter) == (FilterMode::Linear, FilterMode::Linear);
        if is_smooth && self.color_space == ColorSpace::Unorm {
            let taps = Taps { texture: self, sampler, uv: sampler.fold(uv, self.size), nearest: None };
            return taps.mix(level, Sums([I32s::splat(level.token(), 0); 4])).color();
        }
        self.sample_any(sampler, uv, level)
    }

    #[inline(never)]
    fn sample_any<S: Simd>(&self, sampler: &Sampler, uv: Vec2s<S>, level: F32s<S>) -> Vec4s<S> {
        let simd = level.token();
        separately!(simd, {
            let minified = level.simd_gt(0.0);
            let nearest = match (sampler.mag_filter, sampler.min_filter) {
                (FilterMode::Linear, FilterMode::Linear) => None,
                (FilterMode::Linear, FilterMode::Nearest) => Some(minified),
                (FilterMode::Nearest, FilterMode::Linear) => Some(!minified),
                (FilterMode::Nearest, FilterMode::Nearest) => Some(Mask::splat(simd, true)),
            };
            let taps = Taps { texture: self, sampler, uv: sampler.fold(uv, self.size), nearest };
            match self.color_space {
                ColorSpace::Unorm => taps.mix(level, Sums([I32s::splat(simd, 0); 4])).color(),
                ColorSpace::Srgb => taps.mix(level, Vec4s::splat(simd, Vec4::ZERO)) * (1.0 / WHOLE),
            }
        })
    }
}

/// Half the logarithm to base 2, to within 0.004: as fine as GPUs mix their mip levels.
#[inline(always)]
fn half_log2<S: Simd>(value: F32s<S>) -> F32s<S> {
    let bits: I32s<S> = value.bitcast();
    // Read as an integer, a float is its own logarithm in straight pieces; a parabola rounds them off.
    let straight = bits.to_float::<F32s<S>>().mul_add(0.5 / 8_388_608.0, -63.5);
    let mantissa: F32s<S> = ((bits & 0x007f_ffff) | 0x3f80_0000).bitcast();
    (mantissa - 1.0).mul_add(mantissa.mul_add(-0.173_28, 0.346_56), straight)
}

/// The texels that 16 samples read.
struct Taps<'a, S: Simd> {
    texture: &'a Texture,
    sampler: &'a Sampler,
    uv: Vec2s<S>,
    nearest: Option<Mask<S>>,
}

impl<S: Simd> Taps<'_, S> {
    /// Adds to `sum` the weighted texels of the one or two levels around `level`.
    #[inline(always)]
    fn mix<T: Sum<S>>(&self, level: F32s<S>, mut sum: T) -> T {
        let last_level =
            if self.sampler.mipmap_filter.is_some() { self.texture.layout.last_level } else { 0 };
        let mut level = level.max_precise(0.0).min(last_level as f32);
        if self.sampler.mipmap_filter == Some(FilterMode::Nearest) {
            level = level.round_ties_even();
        }
        let whole: I32s<S> = level.to_int();
        let coarser_weight = ((level - whole.to_float::<F32s<S>>()) * WHOLE).round_ties_even();
        // Both footprints come before any load, as their long chains of steps can then run side by side.
        let finer = self.footprint::<T>(whole.bitcast(), WHOLE - coarser_weight);
        let coarser;
        let (mut next, mut after) = (&finer, None);
        if level.simd_gt(0.0).any_true() {
            coarser = self.footprint::<T>((whole + 1).min(last_level as i32).bitcast(), coarser_weight);
            after = Some(&coarser);
        }
        loop {
            let Footprint { squares, weights: [upper, lower] } = next;
            sum = sum
                .add(squares.load(level.token(), false), *upper)
                .add(squares.load(level.token(), true), *lower);
            let Some(footprint) = after.take() else { return sum };
            next = footprint;
        }
    }

    /// The texels that are read in `level`, with weights that add up to `weight`.
    #[inline(always)]
    fn footprint<T: Sum<S>>(&self, level: U32s<S>, weight: F32s<S>) -> Footprint<'_, T::Weights> {
        let Texture { layout, words, .. } = self.texture;
        let [width, height] = layout.sizes(level);
        let (x, right_share) = self.sampler.address_mode_u.locate(self.uv.x, width, self.nearest);
        let (y, lower_share) = self.sampler.address_mode_v.locate(self.uv.y, height, self.nearest);
        let [upper, lower] = split(weight, lower_share);
        let weights = [T::weights(split(upper, right_share)), T::weights(split(lower, right_share))];
        Footprint { squares: Squares::new(words, layout.squares(level, x, y)), weights }
    }
}

/// The four texels of each sample in one level, and the weights of their upper and lower pair.
struct Footprint<'a, W> {
    squares: Squares<'a, STRIDE>,
    weights: [W; 2],
}

/// Two whole numbers that add up to `weight`, of which the second has `share` of it.
#[inline(always)]
fn split<S: Simd>(weight: F32s<S>, share: F32s<S>) -> [F32s<S>; 2] {
    separately!(weight.token(), {
        let second = (weight * share).round_ties_even();
        [weight - second, second]
    })
}

/// A running sum of weighted texels.
trait Sum<S: Simd> {
    /// The weights of two texels side by side.
    type Weights: Copy;

    fn weights(weights: [F32s<S>; 2]) -> Self::Weights;

    fn add(self, texels: [U32s<S>; 2], weights: Self::Weights) -> Self;
}

/// sRGB texels must each be decoded before they are mixed.
impl<S: Simd> Sum<S> for Vec4s<S> {
    type Weights = [F32s<S>; 2];

    #[inline(always)]
    fn weights(weights: [F32s<S>; 2]) -> Self::Weights {
        weights
    }

    #[inline(always)]
    fn add(self, [left, right]: [U32s<S>; 2], weights: Self::Weights) -> Self {
        separately!(left.token(), {
            unpack(left, ColorSpace::Srgb)
                .mul_add(weights[0], unpack(right, ColorSpace::Srgb).mul_add(weights[1], self))
        })
    }
}

/// Plain bytes are mixed as integers: one instruction weighs and adds a channel of both texels.
struct Sums<S: Simd>([I32s<S>; 4]);

impl<S: Simd> Sum<S> for Sums<S> {
    type Weights = i16x32<S>;

    #[inline(always)]
    fn weights([left, right]: [F32s<S>; 2]) -> Self::Weights {
        (left.to_int::<I32s<S>>() | (right.to_int::<I32s<S>>() << 16)).bitcast()
    }

    #[inline(always)]
    fn add(self, [left, right]: [U32s<S>; 2], weights: Self::Weights) -> Self {
        separately!(left.token(), {
            let red_green: u16x32<S> = ((left & 0xffff) | (right << 16)).bitcast();
            let blue_alpha: u16x32<S> = ((left >> 16) | (right & 0xffff_0000)).bitcast();
            let weigh =
                inlined!(|channel: u16x32<S>| channel.bitcast::<i16x32<S>>().pairwise_dot_product(weights));
            let [red, green, blue, alpha] = self.0;
            Self([
                red + weigh(red_green & 0xff),
                green + weigh(red_green >> 8),
                blue + weigh(blue_alpha & 0xff),
                alpha + weigh(blue_alpha >> 8),
            ])
        })
    }
}

impl<S: Simd> Sums<S> {
    #[inline(always)]
    fn color(self) -> Vec4s<S> {
        let [red, green, blue, alpha] = self.0;
        Vec4s::new(red.to_float(), green.to_float(), blue.to_float(), alpha.to_float())
            * (1.0 / (255.0 * WHOLE))
    }
}

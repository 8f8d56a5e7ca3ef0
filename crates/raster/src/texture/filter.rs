//! Nearest, bilinear and trilinear sampling.

use rastrum_math::inlined;
use rastrum_math::lanes::fearless_simd::{i16x32, u16x32};
use rastrum_math::lanes::{
    Bytes, ExtractToken, F32s, I32s, Mask, Simd, SimdBase, SimdFloat, SimdInt, SimdIntWiden, SimdMask,
    Squares, U32s, Vec2s, Vec4s,
};
use rastrum_math::separately;
use rastrum_math::{Vec2, Vec4};

use super::address::SUBTEXEL_BITS;
use super::layout::STRIDE;
use super::{ColorSpace, FilterMode, Sampler, Texture};
use crate::encoding::unpack;

/// What the weights of a sample's texels add up to. They are whole numbers that fit 16 bits, and their sum
/// is exact, so a constant texture filters to that constant.
const WHOLE_BITS: u32 = 14;
const WHOLE: i32 = 1 << WHOLE_BITS;

/// A mip level: its whole part, and its fraction out of [`WHOLE`].
type Level<S> = [I32s<S>; 2];

impl Texture {
    /// The colour at `uv`, from the mip levels that suit its derivatives along the screen's x and y.
    #[inline(always)]
    pub fn sample<S: Simd>(&self, sampler: &Sampler, uv: Vec2s<S>, ddx: Vec2s<S>, ddy: Vec2s<S>) -> Vec4s<S> {
        let scale = if sampler.in_texels { Vec2::ONE } else { self.size.as_vec2() };
        let (ddx, ddy) = (ddx * scale, ddy * scale);
        self.sample_at(sampler, uv, level_of(ddx.dot(ddx).max(ddy.dot(ddy))))
    }

    /// The colour at `uv` in the mip level `level`, where 0 is the full size and fractions lie between levels.
    #[inline(always)]
    pub fn sample_level<S: Simd>(&self, sampler: &Sampler, uv: Vec2s<S>, level: F32s<S>) -> Vec4s<S> {
        let level: I32s<S> = (level.max_precise(0.0).min(16.0) * WHOLE as f32).to_int();
        self.sample_at(sampler, uv, [level >> WHOLE_BITS, level & (WHOLE - 1)])
    }

    #[inline(always)]
    fn sample_at<S: Simd>(&self, sampler: &Sampler, uv: Vec2s<S>, level: Level<S>) -> Vec4s<S> {
        // The commonest case is inlined into the shader, with little left to decide.
        let is_smooth = (sampler.mag_filter, sampler.min_filter) == (FilterMode::Linear, FilterMode::Linear);
        if is_smooth && self.color_space == ColorSpace::Unorm {
            let taps = Taps { texture: self, sampler, uv: sampler.fold(uv, self.size), nearest: None };
            return taps.mix(level, Sums([I32s::splat(uv.x.token(), 0); 4])).color();
        }
        self.sample_any(sampler, uv, level)
    }

    #[inline(never)]
    fn sample_any<S: Simd>(&self, sampler: &Sampler, uv: Vec2s<S>, level: Level<S>) -> Vec4s<S> {
        let simd = uv.x.token();
        separately!(simd, {
            let minified = (level[0] | level[1]).simd_gt(0);
            let nearest = match (sampler.mag_filter, sampler.min_filter) {
                (FilterMode::Linear, FilterMode::Linear) => None,
                (FilterMode::Linear, FilterMode::Nearest) => Some(minified),
                (FilterMode::Nearest, FilterMode::Linear) => Some(!minified),
                (FilterMode::Nearest, FilterMode::Nearest) => Some(Mask::splat(simd, true)),
            };
            let taps = Taps { texture: self, sampler, uv: sampler.fold(uv, self.size), nearest };
            match self.color_space {
                ColorSpace::Unorm => taps.mix(level, Sums([I32s::splat(simd, 0); 4])).color(),
                ColorSpace::Srgb => taps.mix(level, Vec4s::splat(simd, Vec4::ZERO)) * (1.0 / WHOLE as f32),
            }
        })
    }
}

/// The level at which a pixel spans one texel, from the square of its span in the first: half its logarithm to
/// base 2, to within 0.004, and not below 0.
#[inline(always)]
fn level_of<S: Simd>(squared: F32s<S>) -> Level<S> {
    // Read as an integer, a float is its own logarithm in straight pieces. The whole part is then ready at
    // once, which matters as every load waits for it. A parabola rounds the pieces off.
    let straight = squared.bitcast::<I32s<S>>().max(0x3f80_0000) - 0x3f80_0000;
    let piece = (straight >> 12) & 2047;
    [straight >> 24, ((straight >> 10) & (WHOLE - 1)) + ((piece * (2048 - piece) * 355) >> 19)]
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
    fn mix<T: Sum<S>>(&self, [mut whole, mut fraction]: Level<S>, sum: T) -> T {
        let (simd, last) = (whole.token(), self.texture.layout.last_level as i32);
        let zero = I32s::splat(simd, 0);
        match self.sampler.mipmap_filter {
            Some(FilterMode::Linear) => {}
            Some(FilterMode::Nearest) => {
                (whole, fraction) = (whole + ((fraction + WHOLE / 2) >> WHOLE_BITS), zero)
            }
            None => (whole, fraction) = (zero, zero),
        }
        // Both footprints come before any load, as their long chains of steps can then run side by side.
        let finer = self.footprint::<T>(whole.min(last), WHOLE - fraction);
        let is_between = fraction.simd_ne(0).any_true();
        let coarser =
            if is_between { Some(self.footprint::<T>((whole + 1).min(last), fraction)) } else { None };
        let sum = finer.add_to(sum);
        if let Some(coarser) = &coarser { coarser.add_to(sum) } else { sum }
    }

    /// The texels that are read in `level`, with weights that add up to `weight`.
    #[inline(always)]
    fn footprint<T: Sum<S>>(&self, level: I32s<S>, weight: I32s<S>) -> Footprint<'_, S, T> {
        let (Texture { layout, words, .. }, level) = (self.texture, level.bitcast());
        let [width, height] = layout.sizes(level);
        let [x, right_share] = self.sampler.address_mode_u.locate(self.uv.x, width, self.nearest);
        let [y, lower_share] = self.sampler.address_mode_v.locate(self.uv.y, height, self.nearest);
        let [upper, lower] = split(weight, lower_share);
        let weights = [T::weights(split(upper, right_share)), T::weights(split(lower, right_share))];
        Footprint { simd: level.token(), squares: Squares::new(words, layout.squares(level, x, y)), weights }
    }
}

/// The four texels of each sample in one level, and the weights of their upper and lower pair.
struct Footprint<'a, S: Simd, T: Sum<S>> {
    simd: S,
    squares: Squares<'a, STRIDE>,
    weights: [T::Weights; 2],
}

impl<S: Simd, T: Sum<S>> Footprint<'_, S, T> {
    #[inline(always)]
    fn add_to(&self, sum: T) -> T {
        let [upper, lower] = self.squares.load(self.simd);
        sum.add(upper, self.weights[0]).add(lower, self.weights[1])
    }
}

/// Two numbers that add up to `weight`, of which the second has `share` of it.
#[inline(always)]
fn split<S: Simd>(weight: I32s<S>, share: I32s<S>) -> [I32s<S>; 2] {
    let second = (weight * share) >> SUBTEXEL_BITS;
    [weight - second, second]
}

/// A running sum of weighted texels.
trait Sum<S: Simd> {
    /// The weights of two texels side by side.
    type Weights: Copy;

    fn weights(weights: [I32s<S>; 2]) -> Self::Weights;

    fn add(self, texels: [U32s<S>; 2], weights: Self::Weights) -> Self;
}

/// sRGB texels must each be decoded before they are mixed.
impl<S: Simd> Sum<S> for Vec4s<S> {
    type Weights = [F32s<S>; 2];

    #[inline(always)]
    fn weights([left, right]: [I32s<S>; 2]) -> Self::Weights {
        [left.to_float(), right.to_float()]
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
    fn weights([left, right]: [I32s<S>; 2]) -> Self::Weights {
        (left | (right << 16)).bitcast()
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
            * (1.0 / (255.0 * WHOLE as f32))
    }
}

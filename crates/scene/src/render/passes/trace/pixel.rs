//! What the paths of a pixel have found.

use rastrum_math::glam::Vec3A;

use crate::render::prepare::LUMINANCE;
use crate::render::rays::Point;

/// Added to the guide, so that light is never divided by nothing.
const LEAST_GUIDE: f32 = 0.01;

/// The sums of one line of sight, and of all the paths that branch from it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sample {
    pub direction: Vec3A,
    pub light: Vec3A,
    /// Colour that bypasses the tone map.
    pub flat: Vec3A,
    /// How much of the background shows through glass, and how much beside all surfaces.
    pub through: Vec3A,
    pub open: f32,
    /// How much lit surface it meets, and the sums of what is there.
    cover: f32,
    guide: Vec3A,
    luck: Vec3A,
    normal: Vec3A,
    position: Vec3A,
}

impl Sample {
    pub fn along(direction: Vec3A) -> Self {
        Self { direction, ..Self::default() }
    }

    pub fn see(&mut self, cover: f32, [guide, luck]: [Vec3A; 2], point: &Point) {
        self.cover += cover;
        self.guide += guide * cover;
        self.luck += luck * cover;
        self.normal += point.normal * cover.copysign(point.normal.dot(point.face));
        self.position += point.position * cover;
    }
}

/// The sums of a pixel's samples.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    sums: Sample,
    count: f32,
    /// The sum of the covers, weighted as light and guide are.
    weighted_cover: f32,
    /// For the brightness of light and of guide: the sums of the one's squares, their products, and the other's squares.
    moments: Vec3A,
}

/// The means of a pixel's samples.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pixel {
    /// What a draft would show. It has every detail of the textures, and no noise.
    pub guide: Vec3A,
    pub normal: Vec3A,
    pub position: Vec3A,
    pub flat: Vec3A,
    pub cover: f32,
    pub open: f32,
}

/// The part of a pixel that has noise.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Noisy {
    /// The light over the guide, which is smooth.
    pub ratio: Vec3A,
    /// For each unit of cover.
    pub through: Vec3A,
    /// Of the brightness of the two together, over the guide's.
    pub variance: f32,
}

#[inline]
pub(super) fn brightness(color: Vec3A) -> f32 {
    color.dot(LUMINANCE.into())
}

impl Tally {
    /// Under a tone map, a bright sample counts less, or one alone would fill its pixel and leave jagged edges
    /// (Karis, 2014). The guide says what is bright, so that noise does not darken the mean.
    pub fn add(&mut self, sample: &Sample, exposure: f32, is_tone_mapped: bool) {
        let (light, guide) = (sample.light * exposure, sample.guide * exposure + LEAST_GUIDE * sample.cover);
        let weight = if is_tone_mapped { (1.0 + brightness(guide) * 2.5).recip() } else { 1.0 };
        let luck = sample.luck * exposure;
        let (found, expected) =
            (brightness(light + sample.through) * weight, brightness(guide + luck) * weight);
        let sums = &mut self.sums;
        sums.light += light * weight;
        sums.guide += guide * weight;
        sums.luck += luck * weight;
        sums.through += sample.through * weight;
        sums.flat += sample.flat;
        sums.open += sample.open;
        sums.cover += sample.cover;
        sums.normal += sample.normal;
        sums.position += sample.position;
        self.count += 1.0;
        self.weighted_cover += sample.cover * weight;
        self.moments += Vec3A::new(found * found, found * expected, expected * expected);
    }

    pub fn means(&self) -> (Pixel, Noisy) {
        let (sums, count) = (&self.sums, self.count.max(1.0));
        let plain = Pixel { flat: sums.flat / count, open: sums.open / count, ..Pixel::default() };
        if self.weighted_cover <= 0.0 {
            return (plain, Noisy::default());
        }
        // What these very samples would have found in the open.
        let expected = (sums.guide + sums.luck).max(sums.guide * 0.2);
        let ratio = brightness(sums.light + sums.through) / brightness(expected);
        let residuals = self.moments.dot(Vec3A::new(1.0, -2.0 * ratio, ratio * ratio)).max(0.0);
        // A pixel that few samples cover cannot tell its own noise.
        let variance = residuals / brightness(expected).powi(2) + (0.5 / sums.cover.max(1.0)).powi(3);
        let (normal, position) = (sums.normal.normalize_or_zero(), sums.position / sums.cover);
        (
            Pixel {
                guide: sums.guide / self.weighted_cover,
                normal,
                position,
                cover: sums.cover / count,
                ..plain
            },
            Noisy { ratio: sums.light / expected, through: sums.through / self.weighted_cover, variance },
        )
    }

    /// The variance of the pixel as it will be seen, after a curve like that of a tone map and of sRGB.
    pub fn visible_variance(&self) -> f32 {
        let (Pixel { guide, cover, .. }, noisy) = self.means();
        let light = brightness(guide * noisy.ratio + noisy.through);
        noisy.variance * (brightness(guide) * cover).powi(2) * 0.25 / ((light + 0.02) * (1.0 + light).powi(2))
    }
}

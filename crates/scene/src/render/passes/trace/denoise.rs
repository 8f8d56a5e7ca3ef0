//! Takes the noise out of traced light: the à-trous wavelet filter of Schied and others (2017), which mixes pixels
//! whose surfaces are alike and whose difference noise can explain.

use rastrum_math::glam::{IVec2, Vec3A};
use rastrum_math::{Cancel, UVec2};
use rayon::prelude::*;

use super::pixel::{Noisy, Pixel, brightness};
use crate::render::sight::Sight;

/// The pixels between the taps of each round.
const SPACINGS: [i32; 3] = [1, 2, 4];
const KERNEL: [f32; 5] = [0.25, 0.667, 1.0, 0.667, 0.25];
/// Pixels mix if they differ by less than about this many standard deviations.
const TOLERANCE: f32 = 3.2;

pub(super) fn denoise(size: UVec2, sight: &Sight, pixels: &[Pixel], noisy: &mut Vec<Noisy>, cancel: &Cancel) {
    let mut next = noisy.clone();
    for spacing in SPACINGS {
        let picture = Picture { size: size.as_ivec2(), sight, pixels, noisy };
        next.par_chunks_mut(size.x as usize).enumerate().filter(|_| !cancel.is_cancelled()).for_each(
            |(y, row)| {
                for (x, mixed) in (0..).zip(row) {
                    *mixed = picture.mixed(IVec2::new(x, y as i32), spacing).unwrap_or_default();
                }
            },
        );
        std::mem::swap(noisy, &mut next);
    }
}

struct Picture<'a> {
    size: IVec2,
    sight: &'a Sight,
    pixels: &'a [Pixel],
    noisy: &'a [Noisy],
}

impl Picture<'_> {
    /// The pixel at `place`, if it shows a lit surface.
    #[inline]
    fn get(&self, place: IVec2) -> Option<(&Pixel, &Noisy)> {
        let index = (place.cmpge(IVec2::ZERO) & place.cmplt(self.size))
            .all()
            .then(|| (place.y * self.size.x + place.x) as usize)?;
        (self.pixels[index].cover > 0.0).then(|| (&self.pixels[index], &self.noisy[index]))
    }

    fn mixed(&self, place: IVec2, spacing: i32) -> Option<Noisy> {
        let (own, center) = self.get(place)?;
        // One pixel's estimate of its variance is itself noisy.
        let around = (0..9).filter_map(|nth| self.get(place + IVec2::new(nth % 3 - 1, nth / 3 - 1)));
        let (sum, count) =
            around.fold((0.0, 0.0), |(sum, count), (_, noisy)| (sum + noisy.variance, count + 1.0));
        let variance = (sum / count + center.variance) * 0.5;
        let (strictness, per_guide) =
            ((2.0 * TOLERANCE.powi(2) * variance + 1e-7).recip(), brightness(own.guide).recip());
        let scaled_normal = own.normal / (self.sight.pixel_at(own.position.into()) * spacing as f32);

        let (mut sum, mut total) = (Noisy::default(), 0.0);
        for (y, down) in (-2..).zip(KERNEL) {
            for (x, across) in (-2..).zip(KERNEL) {
                let Some((pixel, noisy)) = self.get(place + IVec2::new(x, y) * spacing) else { continue };
                let change: Vec3A = noisy.ratio - center.ratio + (noisy.through - center.through) * per_guide;
                let (off_plane, turned) =
                    ((pixel.position - own.position).dot(scaled_normal), 1.0 - pixel.normal.dot(own.normal));
                let unlike = brightness(change * change) * strictness
                    + 0.5 * off_plane * off_plane
                    + 12.0 * turned.max(0.0);
                // This falls like exp(-unlike).
                let weight = across * down * pixel.cover * (1.0 - unlike / 4.0).max(0.0).powi(4);
                sum.ratio += noisy.ratio * weight;
                sum.through += noisy.through * weight;
                sum.variance += noisy.variance * weight * weight;
                total += weight;
            }
        }
        Some(match total > 0.0 {
            true => Noisy {
                ratio: sum.ratio / total,
                through: sum.through / total,
                variance: sum.variance / (total * total),
            },
            false => *center,
        })
    }
}

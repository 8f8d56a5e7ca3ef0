//! How much light arrives at a grid of points across the picture, and between them.

use bytemuck::{Pod, Zeroable};
use rastrum_math::glam::Vec3A;
use rastrum_math::lanes::{Gather, LANES, dispatch, lane_numbers};
use rastrum_raster::prelude::*;
use rayon::prelude::*;

use crate::render::lighting::{Lights, SHADOWS, Visibility};
use crate::render::sight::Sight;
use crate::render::vector_level;

/// A point of a surface that the camera sees. All zeros where it sees none.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(in crate::render) struct Probe {
    pub position: Vec3,
    pub normal: PackedNormal,
}

/// Ten bits for each axis, which are never all 0.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(transparent)]
pub(in crate::render) struct PackedNormal(u32);

impl PackedNormal {
    pub fn new(normal: Vec3) -> Self {
        Self((normal * 511.0 + 512.5).as_uvec3().dot([1, 1 << 10, 1 << 20].into()))
    }

    #[inline]
    pub fn get(self) -> Option<Vec3A> {
        (self.0 != 0)
            .then(|| (Vec3A::from([0, 10, 20].map(|shift| (self.0 >> shift & 1023) as f32)) - 512.0) / 511.0)
    }
}

/// The bits of each lane's [`PackedNormal`].
#[inline(always)]
pub(in crate::render) fn pack_normal<S: Simd>(normal: Vec3s<S>) -> F32s<S> {
    let axis = inlined!(|value: F32s<S>| value.mul_add(511.0, 512.5).at_least(1.0).to_int::<U32s<S>>());
    (axis(normal.x) | axis(normal.y) << 10 | axis(normal.z) << 20).bitcast()
}

#[inline(always)]
fn unpack_normal<S: Simd>(bits: F32s<S>) -> Vec3s<S> {
    let axis =
        inlined!(|shift: u32| ((bits.bitcast::<I32s<S>>() >> shift & 1023) - 512).to_float::<F32s<S>>());
    Vec3s::new(axis(0), axis(10), axis(20)) * (1.0 / 511.0)
}

/// The probes lie at the corners of pixels, so that any surface in a pixel is likely to have one.
#[derive(Clone, Copy, Debug)]
pub(in crate::render) struct Grid {
    pub size: UVec2,
    /// The pixels from one probe to the next.
    pub step: u32,
    pub sight: Sight,
}

pub(in crate::render) struct ShadowMap {
    pub(super) grid: Grid,
    pub(super) probes: Canvas,
    /// For each probe and then each shadow: the light that its rays found, and in w what they would have found with
    /// nothing in the way. Their ratio is much smoother than either (Heitz and others, 2018).
    pub(super) sums: Vec<Vec4>,
    pub(super) shadows: usize,
}

impl ShadowMap {
    /// What arrives at the points of `pixel`, in the lanes that `is_caught` holds. In the others, all does.
    #[inline(always)]
    pub fn at<S: Simd>(
        &self,
        pixel: Vec2s<S>,
        position: Vec3s<S>,
        normal: Vec3s<S>,
        is_caught: Mask<S>,
    ) -> Visibility<S> {
        separately!(pixel.x.token(), {
            let (place, width) = (pixel / self.grid.step as f32, self.grid.size.x);
            let (first, Vec2s { x, y }) = (self.index(place), place.fract_gl());
            let taps = [
                (first, (1.0 - x) * (1.0 - y)),
                (first + 1, x * (1.0 - y)),
                (first + width, (1.0 - x) * y),
                (first + width + 1, x * y),
            ];
            // What is too thin to have a probe of its own gets the plain mean.
            let sums = self.mix(&taps, position, normal, 0.004);
            let mut visibility = [Vec3s::splat(x.token(), Vec3::ONE); SHADOWS];
            visibility[0].y = F32s::splat(x.token(), 0.0);
            for (visible, sum) in visibility.iter_mut().zip(&sums).take(self.shadows) {
                *visible = (is_caught & sum.w.simd_gt(0.0)).select(sum.truncate() / sum.w, *visible);
            }
            visibility
        })
    }

    /// The fraction of its light that the probes' own surface gets at `pixel`.
    #[inline(always)]
    pub fn lit_fraction<S: Simd>(&self, lights: &Lights, pixel: Vec2s<S>) -> F32s<S> {
        let probe = Vec4::gather(self.probes(), self.index(pixel / self.grid.step as f32));
        let (position, normal, is_present) =
            (probe.truncate(), unpack_normal(probe.w), probe.w.bitcast::<U32s<S>>().simd_ne(0));
        if !is_present.any_true() {
            return F32s::splat(pixel.x.token(), 1.0);
        }
        lights.lit_fraction(normal, position, &self.at(pixel, position, normal, is_present))
    }

    /// Mixes each probe with its neighbours, by weights that count each place of a square of four by four alike.
    pub(super) fn smooth(&mut self, weights: &[f32]) {
        let (level, width) = (vector_level(), self.grid.size.x as usize);
        let mut smoothed = vec![Vec4::ZERO; self.sums.len()];
        for axis in [[1, 0], [0, 1]] {
            smoothed.par_chunks_mut(width * self.shadows).enumerate().for_each(|(y, row)| {
                for (x, run) in (0..).step_by(LANES).zip(row.chunks_mut(LANES * self.shadows)) {
                    dispatch!(level, simd => self.smooth_run(simd, [x, y as i32], axis, weights, run));
                }
            });
            std::mem::swap(&mut self.sums, &mut smoothed);
        }
    }

    #[inline(always)]
    fn smooth_run<S: Simd>(
        &self,
        simd: S,
        [x, y]: [i32; 2],
        axis: [i32; 2],
        weights: &[f32],
        run: &mut [Vec4],
    ) {
        let (size, columns) = (self.grid.size.as_ivec2(), lane_numbers(simd).bitcast::<I32s<S>>() + x);
        let probe = Vec4::gather(self.probes(), (columns + y * size.x).bitcast());
        let is_present = probe.w.bitcast::<U32s<S>>().simd_ne(0);
        if !is_present.any_true() {
            return;
        }
        let mut taps = [(U32s::splat(simd, 0), probe.x); 7];
        for ((tap, &weight), offset) in taps.iter_mut().zip(weights).zip(-(weights.len() as i32 / 2)..) {
            let (column, row) = (
                (columns + offset * axis[0]).max(0).min(size.x - 1),
                (y + offset * axis[1]).clamp(0, size.y - 1),
            );
            *tap = ((column + row * size.x).bitcast(), is_present.select(weight, 0.0));
        }
        let sums = self.mix(&taps[..weights.len()], probe.truncate(), unpack_normal(probe.w), 0.0);
        for (lane, probe) in run.chunks_mut(self.shadows).enumerate() {
            probe.iter_mut().zip(&sums).for_each(|(stored, sum)| *stored = sum.lane(lane));
        }
    }

    /// The weighted sums of some probes. Each counts less the more it lies off the plane of the point, or turns away,
    /// but at least `floor`.
    #[inline(always)]
    fn mix<S: Simd>(
        &self,
        taps: &[(U32s<S>, F32s<S>)],
        position: Vec3s<S>,
        normal: Vec3s<S>,
        floor: f32,
    ) -> [Vec4s<S>; SHADOWS] {
        separately!(position.x.token(), {
            let (sight, mut sums) =
                (&self.grid.sight, [Vec4s::splat(position.x.token(), Vec4::ZERO); SHADOWS]);
            let spacing = sight.pixels_at(position) * self.grid.step as f32;
            let scaled_normal = normal * spacing.recip();
            for &(index, weight) in taps {
                let probe = Vec4::gather(self.probes(), index);
                let (off_plane, turned) = (
                    (probe.truncate() - position).dot(scaled_normal),
                    1.0 - unpack_normal(probe.w).dot(normal),
                );
                // Flat at the top, so that a gentle curve leaves the weights of a square even.
                let unlike = (off_plane * off_plane).mul_add(0.6, turned * 5.0).min(1e4);
                let weight = weight * (unlike.mul_add(unlike, 1.0).recip() + floor);
                for (shadow, sum) in (0..).zip(&mut sums).take(self.shadows) {
                    *sum =
                        Vec4::gather(&self.sums, index * self.shadows as u32 + shadow).mul_add(weight, *sum);
                }
            }
            sums
        })
    }

    #[inline(always)]
    fn index<S: Simd>(&self, place: Vec2s<S>) -> U32s<S> {
        (place.y.to_int::<I32s<S>>() * self.grid.size.x as i32 + place.x.to_int::<I32s<S>>()).bitcast()
    }

    #[inline(always)]
    fn probes(&self) -> &[Vec4] {
        bytemuck::cast_slice(self.probes.words())
    }
}

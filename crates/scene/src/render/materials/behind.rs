//! What is seen through glass when no rays are traced: a picture of the scene without it, shifted and blurred.

use rastrum_raster::AddressMode;
use rastrum_raster::prelude::*;

use super::bsdf::{Bsdf, Glass};
use super::stage::Stage;
use super::surface::Surface;

/// The roughest glass blurs over this fraction of the picture's height.
const WIDEST_BLUR: f32 = 0.13;

pub(in crate::render) struct Behind {
    /// Times the exposure.
    pub light: Texture,
    /// The fraction of the background that shows.
    pub through: Texture,
    /// From a position, measured from the eye, to the textures' clip space.
    pub to_clip: Mat4,
    /// Of the whole picture, in pixels.
    pub height: f32,
}

/// A plain background is taken to be a screen behind the model. This is the share of it in what a ray sees that glass
/// has turned by an angle of this `cosine`. The rest is the environment, which draws the dark and bright edges of glass.
#[inline(always)]
pub(in crate::render) fn background_share<S: Simd>(cosine: F32s<S>) -> F32s<S> {
    cosine.smoothstep(0.55, 0.9)
}

impl Behind {
    /// The light that comes to the back of `glass`, and the fraction of the background that does.
    #[inline(never)]
    pub(super) fn seen<S: Simd>(
        &self,
        stage: &Stage,
        surface: &Surface,
        bsdf: &Bsdf<S>,
        glass: &Glass<S>,
        position: Vec3s<S>,
    ) -> [Vec3s<S>; 2] {
        let (simd, indices) = (position.x.token(), surface.material.indices());
        let along = inlined!(|ior: f32| separately!(simd, {
            let (ahead, inside) = (-bsdf.view, (-bsdf.view).refract(bsdf.lobe.normal, 1.0 / ior));
            let [light, through] = self.look_up(inside.mul_add(glass.thickness, position), glass.roughness);
            let Some(sky) = &stage.lights.sky else { return [light, through] };
            // A ball turns a ray as much again where it leaves; a wall that is thin for its size turns it back.
            let onwards = (inside - ahead)
                .mul_add((glass.thickness * (3.0 * surface.flat_scale)).min(2.0), ahead)
                .normalize();
            let share = match stage.backdrop {
                Some(_) => F32s::splat(simd, 0.0),
                None => {
                    background_share(onwards.dot(ahead))
                        * (glass.roughness * glass.roughness).mul_add(-0.4, 1.0)
                }
            };
            let far = sky.blurred(onwards, glass.roughness * 0.6) * through;
            [far.mul_add((1.0 - share) * stage.film.exposure, light), through * share]
        }));
        let mut seen = along(indices.y);
        if surface.material.is_volume() && indices.x != indices.z {
            let (red, blue) = (along(indices.x), along(indices.z));
            [seen[0].x, seen[1].x, seen[0].z, seen[1].z] = [red[0].x, red[1].x, blue[0].z, blue[1].z];
        }
        seen
    }

    #[inline(always)]
    fn look_up<S: Simd>(&self, position: Vec3s<S>, roughness: F32s<S>) -> [Vec3s<S>; 2] {
        const SAMPLER: Sampler = Sampler::TRILINEAR.with_address_mode(AddressMode::ClampToEdge);
        /// A rotated grid, which hides the square texels of a coarse level.
        const TAPS: [Vec2; 4] = [vec2(-0.25, -0.75), vec2(0.75, -0.25), vec2(0.25, 0.75), vec2(-0.75, 0.25)];
        let clip = self.to_clip * position.extend(1.0);
        let uv = clip.truncate().truncate() / clip.w * vec2(0.5, -0.5) + 0.5;
        let blur = roughness * roughness * (WIDEST_BLUR * self.height);
        let taps = if blur.simd_gt(0.25).any_true() { &TAPS[..] } else { &[Vec2::ZERO] };
        let (level, mut sums) = (blur.max(1.0).log2(), [Vec3s::splat(blur.token(), Vec3::ZERO); 2]);
        for tap in taps {
            let at = Vec2s::splat(blur.token(), tap / self.light.size().as_vec2()).mul_add(blur, uv);
            for (sum, texture) in sums.iter_mut().zip([&self.light, &self.through]) {
                *sum += texture.sample_level(&SAMPLER, at, level).truncate() / taps.len() as f32;
            }
        }
        sums
    }
}

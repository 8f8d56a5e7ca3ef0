//! What becomes of the light all around where something is in its way.

use rastrum_raster::prelude::*;

use crate::render::materials::Bsdf;

/// How much of that bounce is counted, since what is in the way tends to be more hidden than the point itself. In the
/// studio it is less still, which brings out the form.
const BOUNCE: [f32; 2] = [0.75, 0.5];

pub(super) struct Openness<S: Simd> {
    /// The fraction of it that a matte lobe gets, straight or off what is in the way.
    pub matte: Vec3s<S>,
    /// The fraction of a glossy lobe that is open, and what the rest sees, in units of the mean radiance.
    pub glossy: F32s<S>,
    pub blocker: Option<Vec3s<S>>,
}

impl<S: Simd> Openness<S> {
    /// Rays have `found` the fraction of a matte surface's light that is in sight; in the same unit, what the things
    /// in the way would send it if they were white and in the open; and the fraction of its mirror image that is open.
    #[inline(always)]
    pub fn new(bsdf: &Bsdf<S>, found: Option<&Vec3s<S>>, is_fill: bool) -> Self {
        let simd = bsdf.occlusion.token();
        let Some(found) = found else {
            return Self {
                matte: Vec3s::simd_from(simd, bsdf.occlusion),
                glossy: bsdf.occlusion,
                blocker: None,
            };
        };
        separately!(simd, {
            // An occlusion map knows of crevices that the mesh lacks, but holds the mesh's own too.
            let open = found.x.min(bsdf.occlusion);
            // What is in the way is taken to be like this point, which makes a geometric series (Stewart and Langer, 1996).
            let albedo = (bsdf.diffuse + bsdf.fresnel[0]).saturate() * BOUNCE[usize::from(is_fill)];
            let blocker = albedo * open / (albedo * (open - 1.0) + 1.0);
            let glossy = (found.z * (open / found.x.max(1e-3))).lerp(open, bsdf.lobe.roughness);
            Self { matte: blocker * (found.y + found.x - open) + open, glossy, blocker: Some(blocker) }
        })
    }
}

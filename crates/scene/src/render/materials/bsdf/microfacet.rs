//! The lobes of rough surfaces. Values and densities are times pi, which lights leave out in turn.

use std::f32::consts::TAU;

use rastrum_raster::prelude::*;

/// A mirror would show a light without size as a point of infinite brightness.
const LEAST_ALPHA: f32 = 2e-3;

/// The GGX distribution (Walter and others, 2007), with Smith's height-correlated masking (Heitz, 2014).
#[derive(Clone, Copy)]
pub(in crate::render) struct Lobe<S: Simd> {
    pub normal: Vec3s<S>,
    /// The cosine between the normal and the direction to the eye.
    pub facing: F32s<S>,
    pub roughness: F32s<S>,
    /// The unit direction in which reflections are stretched, and how far, from 0 to 1.
    pub anisotropy: Option<(Vec3s<S>, F32s<S>)>,
}

/// A lobe, between two directions.
pub(super) struct Facets<S: Simd> {
    distribution: F32s<S>,
    /// For the eye and for the light: the cosine, and that times 1 + 2Λ.
    cosines: [F32s<S>; 2],
    masking: [F32s<S>; 2],
}

impl<S: Simd> Lobe<S> {
    #[inline(always)]
    pub fn new(normal: Vec3s<S>, view: Vec3s<S>, roughness: F32s<S>) -> Self {
        Self { normal, facing: normal.dot(view).abs().max(1e-4), roughness, anisotropy: None }
    }

    #[inline(always)]
    pub fn alpha(&self) -> F32s<S> {
        (self.roughness * self.roughness).max(LEAST_ALPHA)
    }

    /// That of a round lobe which loses about as much light between its facets.
    #[inline(always)]
    pub(super) fn mean_roughness(&self) -> F32s<S> {
        let Some((_, strength)) = self.anisotropy else { return self.roughness };
        (Vec2s::new(self.alpha(), self.alpha().lerp(1.0, strength * strength)).length_squared() * 0.5)
            .sqrt()
            .sqrt()
    }

    /// `blur` widens the lobe by half the angular radius of a light.
    #[inline(always)]
    pub(super) fn facets(&self, view: Vec3s<S>, light: Vec3s<S>, half: Vec3s<S>, blur: f32) -> Facets<S> {
        let (alpha, cosines) = (self.alpha(), [self.facing, self.normal.dot(light).max(0.0)]);
        let squared = alpha.mul_add(alpha, blur * blur);
        let Some((tangent, strength)) = self.anisotropy else {
            let (rest, aligned) = (1.0 - squared, self.normal.dot(half));
            let lobe = (aligned * aligned).mul_add(-rest, 1.0).max(squared);
            let masking = inlined!(|cosine: F32s<S>| (cosine * cosine).mul_add(rest, squared).sqrt());
            return Facets {
                distribution: squared / (lobe * lobe),
                cosines,
                masking: [masking(cosines[0]), masking(cosines[1])],
            };
        };
        separately!(alpha.token(), {
            let (across, bitangent) = (squared.sqrt(), self.normal.cross(tangent));
            let along = across.lerp(1.0, strength * strength);
            let local = inlined!(|direction: Vec3s<S>, x: F32s<S>, y: F32s<S>| {
                Vec3s::new(
                    direction.dot(tangent) * x,
                    direction.dot(bitangent) * y,
                    direction.dot(self.normal),
                )
                .length_squared()
            });
            let lobe = local(half, along.recip(), across.recip()).max(1e-6);
            let masking = [local(view, along, across).sqrt(), local(light, along, across).sqrt()];
            Facets { distribution: (along * across * lobe * lobe).recip(), cosines, masking }
        })
    }

    /// A normal among those that the eye sees (Dupuy and Benyoub, 2023).
    #[inline(always)]
    pub(super) fn visible_normal(&self, view: Vec3s<S>, random: Vec2s<S>) -> Vec3s<S> {
        separately!(random.x.token(), {
            let across = self.alpha();
            let (tangent, along) = match self.anisotropy {
                Some((tangent, strength)) => (tangent, across.lerp(1.0, strength * strength)),
                None => (perpendicular(self.normal), across),
            };
            let bitangent = self.normal.cross(tangent);
            let stretched =
                Vec3s::new(view.dot(tangent) * along, view.dot(bitangent) * across, self.facing).normalize();
            let height = (1.0 - random.y).mul_add(stretched.z + 1.0, -stretched.z);
            let facet = on_sphere(random.x, height) + stretched;
            tangent
                .mul_add(facet.x * along, bitangent.mul_add(facet.y * across, self.normal * facet.z))
                .normalize()
        })
    }
}

impl<S: Simd> Facets<S> {
    /// What a perfect reflector sends on, with the light's cosine.
    #[inline(always)]
    pub fn value(&self) -> F32s<S> {
        let ([seen, lit], [from_eye, from_light]) = (self.cosines, self.masking);
        self.distribution * (lit * 0.5) / lit.mul_add(from_eye, seen * from_light)
    }

    /// The density of the light's direction, if it is the eye's mirrored at [`Lobe::visible_normal`].
    #[inline(always)]
    pub fn density(&self) -> F32s<S> {
        self.distribution * 0.5 / (self.cosines[0] + self.masking[0])
    }
}

/// What white fibres send on, by the distribution and the fitted masking of Estevez and Kulla (2017).
#[inline(never)]
pub(super) fn sheen<S: Simd>(roughness: F32s<S>, facing: F32s<S>, lit: F32s<S>, aligned: F32s<S>) -> F32s<S> {
    const FIT: [[f32; 2]; 5] = [
        [21.5473, 25.3245],
        [3.82987, 3.32435],
        [0.19823, 0.16801],
        [-1.9776, -1.27393],
        [-4.32054, -4.85967],
    ];
    separately!(lit.token(), {
        let alpha = (roughness * roughness).max(0.005);
        let distribution =
            (alpha.recip() + 2.0) * 0.5 * aligned.mul_add(-aligned, 1.0).max(0.0).powf(0.5 / alpha);
        let fit = inlined!(
            |nth: usize| ((1.0 - alpha) * (1.0 - alpha)).mul_add(FIT[nth][1] - FIT[nth][0], FIT[nth][0])
        );
        let (a, b, c, d, e) = (fit(0), fit(1), fit(2), fit(3), fit(4));
        let curve =
            inlined!(|x: F32s<S>| separately!(x.token(), a / b.mul_add(x.powf(c), 1.0) + d.mul_add(x, e)));
        let middle = curve(F32s::splat(lit.token(), 0.5));
        let lambda = inlined!(|cosine: F32s<S>| {
            let near_side = curve(cosine.min(1.0 - cosine).max(0.0));
            cosine.simd_lt(0.5).select(near_side, middle.mul_sub(2.0, near_side)).exp()
        });
        lit.simd_gt(0.0).select(distribution * 0.25 / (facing * (lambda(facing) + lambda(lit) + 1.0)), 0.0)
    })
}

/// The weight of the reflectance at 90° in Schlick's approximation (1994) of Fresnel's equations.
#[inline(always)]
pub(super) fn schlick<S: Simd>(cosine: F32s<S>) -> F32s<S> {
    let rest = 1.0 - cosine;
    (rest * rest) * (rest * rest) * rest
}

/// The point of the unit sphere at a `height`, and a fraction of a turn.
#[inline(always)]
pub(in crate::render) fn on_sphere<S: Simd>(turn: F32s<S>, height: F32s<S>) -> Vec3s<S> {
    separately!(turn.token(), {
        let (radius, angle) = (height.mul_add(-height, 1.0).max(0.0).sqrt(), turn * TAU);
        Vec3s::new(angle.cos() * radius, angle.sin() * radius, height)
    })
}

/// A unit vector at right angles to a unit `normal` (Duff and others, 2017).
#[inline(always)]
pub(in crate::render) fn perpendicular<S: Simd>(normal: Vec3s<S>) -> Vec3s<S> {
    let sign = normal.z.signum();
    let scale = -normal.x * sign / (normal.z + sign);
    Vec3s::new(normal.x.mul_add(scale, 1.0), normal.y * scale, -normal.x * sign)
}

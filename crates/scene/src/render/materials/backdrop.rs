//! What fills the picture behind all that is rasterized: the environment, the ground's shadow, and what was traced.

use rastrum_math::lanes::Gather;
use rastrum_raster::prelude::*;

use super::stage::Stage;
use crate::render::passes::trace::Traced;

/// One triangle that covers clip space.
static CORNERS: [Vec2; 3] = [vec2(-1.0, -1.0), vec2(3.0, -1.0), vec2(-1.0, 3.0)];

pub(in crate::render) struct Backdrop<'a> {
    pub stage: &'a Stage<'a>,
    pub traced: Option<&'a Traced>,
    /// Whether this is the pass of what lies behind glass, which needs only the ground.
    pub is_behind_glass: bool,
}

impl<'a> Backdrop<'a> {
    /// Its draw, unless clearing the target does the same.
    pub fn draw(self) -> Option<Draw<'a>> {
        let is_needed = self.stage.backdrop.is_some() || self.stage.ground.is_some() || self.traced.is_some();
        let state = State { depth_compare: CompareFunction::Always, depth_write: false, ..State::default() };
        is_needed.then(|| Draw::new(self, &CORNERS).state(state))
    }
}

impl Shader for Backdrop<'_> {
    type Vertex = Vec2;
    type Varyings<S: Simd> = ();

    #[inline(always)]
    fn position<S: Simd>(&self, vertices: Vertices<'_, S, Vec2>) -> Vec4s<S> {
        vertices.values().extend(0.0).extend(1.0)
    }

    #[inline(always)]
    fn varyings<S: Simd>(&self, _: Vertices<'_, S, Vec2>) {}

    #[inline(always)]
    fn fragment<S: Simd>(&self, fragments: &mut Fragments<'_, S, Self>) -> Vec4s<S> {
        let (Stage { lights, film, sight, .. }, simd) = (self.stage, fragments.simd());
        let (pixel, black) = (fragments.position() + self.stage.origin, Vec3s::splat(simd, Vec3::ZERO));
        let lit = match self.stage.ground {
            Some(ground) => ground.lit_fraction(lights, pixel),
            None => F32s::splat(simd, 1.0),
        };
        if self.is_behind_glass {
            fragments.output(1, (black + lit).extend(1.0));
            return black.extend(1.0);
        }
        let (mut color, mut through) = (black, black + 1.0);
        if let Some(traced) = self.traced {
            let index = pixel.y.to_int::<U32s<S>>() * traced.width + pixel.x.to_int::<U32s<S>>();
            let light = Vec4::gather(&traced.light, index);
            color = film.develop(light.truncate()).mul_add(light.w, Vec3::gather(&traced.flat, index));
            through = Vec3::gather(&traced.through, index);
        }
        if let Some((backdrop, sky)) = self.stage.backdrop.zip(lights.sky.as_ref()) {
            let radiance =
                backdrop.sample(sky.to_local * sight.backdrop_direction(pixel), sight.pixel_angle());
            color += film.develop(radiance * (lit * (backdrop.scale * film.exposure))) * through;
        }
        film.over_background(color, through * lit)
    }
}

//! The passes of a picture, in their order.

use rastrum_math::Vec2;
use rastrum_raster::{Pass, Target};

use super::alpha::unpremultiply;
use super::color::Painter;
use super::shadows;
use crate::render::lighting::{Film, Lights};
use crate::render::materials::{Backdrop, Stage};
use crate::render::rays::World;
use crate::render::sight::Sight;
use crate::{DrawList, Environment, Error, Quality, Renderer, Shading};

impl Renderer {
    pub(in crate::render) fn draw_picture(&mut self, list: &DrawList, target: Target) -> Result<(), Error> {
        let (settings, camera, is_linear) = (list.settings, &list.view.camera, list.is_linear());
        let is_lit = |part: &crate::DrawPart| list.materials[part.bound].shading == Shading::Pbr;
        let lights =
            match settings.shows_environment || settings.ground.is_some() || list.parts.iter().any(is_lit) {
                true => Lights::new(list.scene, camera, settings)?,
                false => Lights::NONE,
            };
        let backdrop = settings
            .surroundings()
            .filter(|_| settings.shows_environment)
            .map(Environment::backdrop)
            .transpose()?;
        let (film, sight) = (Film::new(settings, true), Sight::new(camera, list.view.size));
        let mut stage = Stage {
            lights: &lights,
            film,
            sight,
            origin: Vec2::ZERO,
            backdrop,
            shadows: None,
            ground: None,
            behind: None,
        };

        let quality = if list.parts.iter().any(|part| is_lit(part) && part.has_faces()) {
            settings.quality
        } else {
            Quality::Draft
        };
        let world = (quality > Quality::Draft || settings.ground.is_some())
            .then(|| {
                World::new(
                    list,
                    (quality < Quality::High).then(|| shadows::detail(list, &lights)),
                    &self.allowance,
                )
            })
            .transpose()?
            .filter(|world| !world.instances.is_empty());
        let unhidden = self.unhidden(list, settings.samples)?;
        let (mut ground, mut shadows, mut traced) = (None, None, None);
        if let Some(world) = world {
            ground = settings
                .ground
                .map(|ground| self.ground_shadows(list, &lights, &world, ground))
                .transpose()?;
            match quality {
                Quality::Draft => {}
                Quality::Standard => shadows = Some(self.shadows(list, &unhidden.parts, &lights, &world)?),
                Quality::High => traced = Some(self.trace(list, &stage, world)?),
            }
        }
        (stage.ground, stage.shadows) = (ground.as_ref(), shadows.as_ref());
        let behind = self.behind_glass(list, &unhidden, &stage, traced.is_some())?;
        stage.behind = behind.as_ref();

        let backdrop = Backdrop { stage: &stage, traced: traced.as_ref(), is_behind_glass: false }.draw();
        let backdrop = backdrop.map(|draw| if is_linear { draw } else { draw.encode_srgb() });
        let painter = Painter::new(list, &unhidden, &list.view, &stage, traced.is_some());
        let (background, mut target) =
            (Film::new(settings, is_linear).background, target.with_srgb(is_linear));
        let pass = Pass::new(target.reborrow()).clear(background).clear_depth(0.0).samples(settings.samples);
        painter.paint(&mut self.rasterizer, pass.cancel(&self.allowance.cancel), backdrop.as_ref())?;
        if background.w < 1.0 {
            unpremultiply(&mut target, settings.background);
        }
        Ok(())
    }
}

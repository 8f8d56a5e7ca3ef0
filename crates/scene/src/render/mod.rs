//! Draws scenes. Everything here uses only the rasterizer's public API.

mod alpha;
mod look;
mod rig;
mod settings;
mod shaders;
mod visible;

use rastrum_math::{Camera, UVec2, Vec3, Vec4};
use rastrum_raster::{
    BlendState, Canvas, CullMode, DepthBias, Draw, Format, Pass, PolygonMode, Rasterizer, Samples, State,
    Target,
};
use rayon::prelude::*;

use self::look::{Look, Purpose, color_from_bytes};
use self::rig::LightRig;
pub use self::settings::{Channel, Highlight, Lighting, Settings, Shading, TextureFilter, ToneMap};
use self::shaders::{Classic, Measure, Pbr};
pub use self::visible::draw_mesh;
use self::visible::{PER_TASK, View, Visible};
use crate::Scene;

/// Why a scene could not be drawn.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An object, at this index, names a mesh or material that the scene does not have.
    #[error("object {0} names a mesh or material that its scene does not have")]
    MissingPart(usize),
    /// The camera's lens or pose has a value that is not finite, or sees nothing.
    #[error("the camera is unusable: its values must be finite, with the near plane before the far one")]
    Camera,
    /// The rasterizer refused a target, a mesh or a setting.
    #[error(transparent)]
    Raster(#[from] rastrum_raster::Error),
}

/// Draws scenes. It keeps its working memory from one picture to the next, so keep it too.
#[derive(Debug, Default)]
pub struct Renderer {
    rasterizer: Rasterizer,
}

impl Renderer {
    /// A renderer on all threads of the current rayon pool.
    pub fn new() -> Self {
        Self::default()
    }

    /// A picture of `scene` as sRGB bytes with straight alpha.
    ///
    /// # Errors
    /// As for [`Self::render`], or if `size` is past the rasterizer's limits.
    pub fn picture(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        settings: &Settings,
        size: UVec2,
    ) -> Result<Canvas, Error> {
        let mut canvas = Canvas::new(size, Format::Rgba8Srgb)?;
        self.render(scene, camera, settings, canvas.target())?;
        Ok(canvas)
    }

    /// Draws `scene` into `target`, which gets sRGB colours and straight alpha whether its 8-bit format is
    /// `Srgb` or `Unorm`. A float target gets premultiplied colours, which are linear for [`Shading::Pbr`].
    ///
    /// Images are decoded when first needed, and a damaged one is left out: [`Scene::prepare`] names those.
    ///
    /// # Errors
    /// If the camera is unusable, a part is missing, an index names no vertex, or a width is past the limit.
    pub fn render(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        settings: &Settings,
        target: Target<'_>,
    ) -> Result<(), Error> {
        self.render_with_guides(scene, &Scene::default(), camera, settings, target)
    }

    /// As [`Self::render`], together with the objects of `guides`, such as a grid. They hide and are hidden like
    /// any others, but are never lit, outlined or highlighted.
    ///
    /// # Errors
    /// As for [`Self::render`].
    pub fn render_with_guides(
        &mut self,
        scene: &Scene,
        guides: &Scene,
        camera: &Camera,
        settings: &Settings,
        target: Target<'_>,
    ) -> Result<(), Error> {
        let is_linear = settings.shading == Shading::Pbr;
        let (view, mut target) = (View::new(camera, target.size(), settings)?, target.with_srgb(is_linear));
        let rig = LightRig::new(scene, camera, settings);
        let plain = Settings { texture_filter: settings.texture_filter, ..Settings::default() };
        let looks = Look::of_scene(scene, settings, Purpose::Shaded(settings.shading));
        let guide_looks = Look::of_scene(guides, &plain, Purpose::Guide { is_linear });
        let edge_look = settings
            .edges
            .map(|[red, green, blue]| Look::plain(color_from_bytes([red, green, blue, 255], is_linear)));

        let mut parts = view.visible(scene, &looks, &settings.highlights)?;
        parts.extend(view.visible(guides, &guide_looks, &[])?);
        Visible::sort(&mut parts);
        let frame = Frame { view: &view, settings, rig: &rig, edge_look: edge_look.as_ref() };
        let draws: Vec<Draw> =
            parts.par_iter().with_min_len(PER_TASK).flat_map_iter(|part| frame.draws(part)).collect();

        let background = color_from_bytes(settings.background, is_linear);
        let clear = (background.truncate() * background.w).extend(background.w);
        self.rasterizer.render(
            Pass::new(target.reborrow()).clear(clear).clear_depth(0.0).samples(settings.samples),
            &draws,
        )?;
        if background.w < 1.0 {
            alpha::straighten(&mut target, settings.background);
        }
        Ok(())
    }

    /// One `channel` of what a picture with `settings` would show: [`Canvas::floats`] or [`Canvas::words`] has it.
    ///
    /// # Errors
    /// As for [`Self::picture`].
    pub fn measure(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        settings: &Settings,
        size: UVec2,
        channel: Channel,
    ) -> Result<Canvas, Error> {
        let format = match channel {
            Channel::Depth => Format::R32Float,
            Channel::Normals => Format::Rgba32Float,
            Channel::Ids => Format::R32Uint,
        };
        let (mut canvas, view) = (Canvas::new(size, format)?, View::new(camera, size, settings)?);
        let looks = Look::of_scene(scene, settings, Purpose::Measure);
        let parts = view.visible(scene, &looks, &[])?;
        let forward: Vec3 = camera.forward().as_vec3();
        let draws = parts.par_iter().with_min_len(PER_TASK).map(|part| {
            let shader =
                Measure { surface: view.surface(part), channel, forward, id: part.object as u32 + 1 };
            part.draw(shader, part.state(settings))
        });
        let pass = Pass::new(canvas.target()).clear_depth(0.0).samples(Samples::One);
        self.rasterizer.render(pass, &draws.collect::<Vec<_>>())?;
        Ok(canvas)
    }
}

impl Scene {
    /// Does now, in parallel, what the first picture with `settings` would do: decodes the images that it uses.
    /// Returns a message for each that is damaged, and will be left out.
    pub fn prepare(&self, settings: &Settings) -> Vec<String> {
        let used = look::decode_images(self, Purpose::Shaded(settings.shading));
        let faults =
            used.iter().filter_map(|(image, space)| Some((image.name(), image.texture(*space).err()?)));
        let mut messages: Vec<_> =
            faults.map(|(name, cause)| format!("the image {name} is left out: {cause}")).collect();
        messages.dedup();
        messages
    }
}

/// What the draws of one picture share.
struct Frame<'a> {
    view: &'a View,
    settings: &'a Settings,
    rig: &'a LightRig,
    edge_look: Option<&'a Look<'a>>,
}

impl<'a> Frame<'a> {
    /// The draws of one part: its back faces if they must come first, its surface, and its edges.
    fn draws(&self, part: &Visible<'a>) -> impl Iterator<Item = Draw<'a>> + use<'a> {
        let mut state = part.state(self.settings);
        let edges = self.edge_look.filter(|_| part.has_faces() && !part.look.is_guide).map(|look| {
            let surface = self.view.surface(&Visible { look, wash: Vec4::ZERO, ..*part });
            let shader = Classic { surface, light: Vec3::ZERO };
            part.draw(shader, State { polygon_mode: PolygonMode::Line, ..state })
        });
        if edges.is_some() {
            // Faces step back by as much as they can rise across an edge's width.
            let slope_scale = -(self.settings.line_width / 2.0 + 0.5);
            state.depth_bias = DepthBias { constant: -16.0, slope_scale, clamp: 0.0 };
        }
        state.depth_write = !part.look.is_blended;
        let mut back = None;
        if part.look.is_blended && part.has_faces() && state.cull_mode == CullMode::None {
            back = Some(self.shaded(part, State { cull_mode: CullMode::Front, ..state }));
            state.cull_mode = CullMode::Back;
        }
        [back, Some(self.shaded(part, state)), edges].into_iter().flatten()
    }

    fn shaded(&self, part: &Visible<'a>, state: State) -> Draw<'a> {
        let surface = self.view.surface(part);
        let blending = |blend| State { blend: part.look.is_blended.then_some(blend), ..state };
        if surface.shading == Shading::Pbr {
            part.draw(Pbr { surface, rig: self.rig }, blending(BlendState::PREMULTIPLIED_ALPHA_BLENDING))
        } else {
            part.draw(
                Classic { surface, light: self.rig.main_direction },
                blending(BlendState::ALPHA_BLENDING),
            )
        }
    }
}

//! Draws what lies behind the nearest glass, in linear light, for that glass to show.

use rastrum_math::Vec4;
use rastrum_raster::{
    BlendComponent, BlendFactor, BlendState, Canvas, CullMode, Draw, Format, Pass, State, Viewport,
};

use super::color::{Item, Painter, depth_draw, stock_draw};
use super::occlusion::Unhidden;
use crate::render::materials::{Backdrop, Behind, Pbr, Stage, Surface};
use crate::{DrawList, DrawPart, Error, Phase, Renderer};

/// Around the glass, this much of the picture's height is drawn too, since glass bends and blurs.
const MARGIN: f64 = 0.08;

const fn blend(source: BlendFactor, destination: BlendFactor) -> Option<BlendState> {
    let component = BlendComponent::sum(source, destination);
    Some(BlendState { color: component, alpha: component })
}

impl Renderer {
    /// `None` if no glass is rasterized.
    pub(super) fn behind_glass(
        &mut self,
        list: &DrawList,
        unhidden: &Unhidden,
        stage: &Stage,
        is_traced: bool,
    ) -> Result<Option<Behind>, Error> {
        let is_glass =
            |part: &&DrawPart| list.materials[part.bound].is_glass() && !(is_traced && list.is_traced(part));
        let glass: Vec<_> = list.parts.iter().filter(is_glass).collect();
        let bounds = glass.iter().map(|part| part.geometry.bounds().transformed(part.to_world()));
        let Some([corner, end]) = list.view.pixels_around(bounds, MARGIN * f64::from(list.view.size.y))
        else {
            return Ok(None);
        };
        let (size, whole) = (end - corner, list.view.size.as_vec2());
        let view = list.view.window(corner.as_dvec2(), 1.0, size);
        let stage = Stage { origin: corner.as_vec2(), ..*stage };
        let painter = Painter::new(list, unhidden, &view, &stage, false);

        let mut depth = Canvas::new(size, Format::R32Float)?;
        let nearest = glass.iter().map(|part| {
            let (surface, state) = painter.part(part);
            depth_draw(surface, State { depth_write: true, ..plain(state) })
        });
        self.rasterizer.render(
            Pass::depth_only(depth.target()).clear_depth(0.0).cancel(&self.allowance.cancel),
            &nearest.collect::<Vec<_>>(),
        )?;
        let depth = depth.as_data_texture()?;

        let mut draws =
            Vec::from_iter(Backdrop { stage: &stage, traced: None, is_behind_glass: true }.draw());
        let mut layers = Vec::new();
        for item in painter.items() {
            let (surface, state) = match item {
                Item::Part(part) => painter.part(part),
                Item::Edges(part) => painter.edges(part),
                Item::Outline(part, lines) => painter.outline(part, lines),
                Item::Own(draw, Phase::Opaque) if draw.current_state().viewport.is_none() => {
                    let viewport = Viewport::new(-stage.origin.x, -stage.origin.y, whole.x, whole.y);
                    draws.push(
                        draw.clone().state(State { viewport: Some(viewport), ..*draw.current_state() }),
                    );
                    continue;
                }
                Item::Own(..) => continue,
            };
            let (surface, mut state) = (Surface { glass_depth: Some(&depth), ..surface }, plain(state));
            match item {
                Item::Part(part) if surface.material.is_glass() => {
                    layers.push((part.distance, surface, state))
                }
                _ => {
                    state.further_blends[0] =
                        state.blend.and(blend(BlendFactor::Zero, BlendFactor::OneMinusSrcAlpha));
                    state.depth_write &= !surface.material.has_alpha || state.blend.is_none();
                    draws.push(painter.draw(surface, state));
                }
            }
        }
        layers.sort_by(|a, b| b.0.total_cmp(&a.0));
        draws
            .extend(layers.into_iter().flat_map(|(_, surface, state)| further_glass(&stage, surface, state)));

        let (mut light, mut through) =
            (Canvas::new(size, Format::Rgb9e5Ufloat)?, Canvas::new(size, Format::Rgba8Unorm)?);
        let pass = Pass::new(light.target()).color(through.target()).clear(Vec4::ONE).clear_depth(0.0);
        self.rasterizer.render(pass.samples(list.settings.samples).cancel(&self.allowance.cancel), &draws)?;
        let (light, through) = rayon::join(|| light.to_texture(), || through.to_texture());
        Ok(Some(Behind { light: light?, through: through?, to_clip: view.eye_to_clip(), height: whole.y }))
    }
}

/// Without what holds only in the picture's own pass.
fn plain(state: State) -> State {
    State { sort_fragments: false, viewport: None, scissor: None, ..state }
}

/// Glass behind the nearest does not bend: one draw tints what is there, and one adds its own light.
fn further_glass<'a>(stage: &'a Stage<'a>, surface: Surface<'a>, mut state: State) -> [Draw<'a>; 2] {
    state.depth_write = false;
    if surface.material.is_volume() {
        state.cull_mode = CullMode::Back;
    }
    [(true, blend(BlendFactor::Zero, BlendFactor::Src)), (false, blend(BlendFactor::One, BlendFactor::One))]
        .map(|(is_tint, blend)| {
            (state.blend, state.further_blends[0]) = (blend, blend);
            stock_draw(Pbr { surface, stage, is_tint }, surface.mesh, state)
        })
}

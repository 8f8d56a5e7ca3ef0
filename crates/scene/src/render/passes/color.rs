//! The draws that colour a picture: opaque surfaces, what shows through, and overlays, all for one pass.

use rastrum_math::{Vec3, Vec4};
use rastrum_mesh::Mesh;
use rastrum_raster::{
    BlendState, CullMode, DepthBias, Draw, Pass, PolygonMode, Rasterizer, Shader, State, tasks,
};
use rayon::prelude::*;

use super::occlusion::Unhidden;
use super::outline::Outlined;
use crate::render::materials::{BoundMaterial, Classic, Pbr, Stage, Surface, color_from_bytes};
use crate::render::view::View;
use crate::{DrawList, DrawPart, Error, Phase, Quality, Settings, Shading, draw_mesh};

/// The order of drawing. Opaque parts need no order among themselves, since only what wins a pixel is shaded.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Opaque,
    /// From the nearest on, which saves shading them.
    Masked,
    OwnOpaque,
    /// Likewise, for masks whose rims are blended.
    Cutout,
    /// From the farthest on.
    Blended,
    Overlay,
}

#[derive(Clone, Copy)]
pub(super) enum Item<'a> {
    Part(&'a DrawPart<'a>),
    Edges(&'a DrawPart<'a>),
    /// Some of the lines of an object's outline.
    Outline(&'a DrawPart<'a>, &'a Mesh),
    Own(&'a Draw<'a>, Phase),
}

pub(super) struct Painter<'a> {
    list: &'a DrawList<'a>,
    unhidden: &'a Unhidden<'a>,
    view: &'a View,
    stage: &'a Stage<'a>,
    /// Whether the backdrop already shows the parts that can be traced.
    is_traced: bool,
    edges: Option<BoundMaterial<'a>>,
    outline: Option<BoundMaterial<'a>>,
    outlined: Vec<Outlined<'a>>,
    main_light: Vec3,
}

impl<'a> Painter<'a> {
    pub fn new(
        list: &'a DrawList<'a>,
        unhidden: &'a Unhidden<'a>,
        view: &'a View,
        stage: &'a Stage<'a>,
        is_traced: bool,
    ) -> Self {
        let settings = list.settings;
        let ink = |[red, green, blue]: [u8; 3]| {
            BoundMaterial::plain(color_from_bytes([red, green, blue, 255], list.is_linear()))
        };
        let (edges, outline) = (settings.edges.map(ink), settings.outline.map(ink));
        let outlined = if outline.is_some() { Outlined::of(list, view) } else { Vec::new() };
        let main_light = if settings.shading == Shading::HalfLambert {
            settings.main_light(list.scene, &view.camera)
        } else {
            Vec3::ZERO
        };
        Self { list, unhidden, view, stage, is_traced, edges, outline, outlined, main_light }
    }

    /// Draws everything over `backdrop`, in `pass`.
    pub fn paint(
        &'a self,
        rasterizer: &mut Rasterizer,
        pass: Pass,
        backdrop: Option<&'a Draw<'a>>,
    ) -> Result<(), Error> {
        // What was traced need only hide the rest.
        let is_done = self.is_traced
            && !has_lines(self.list.settings)
            && self.list.own_draws.is_empty()
            && self.list.parts.iter().all(|part| self.list.is_traced(part));
        let mut steps = Vec::from_iter(backdrop.map(|draw| (Item::Own(draw, Phase::Opaque), None)));
        for item in if is_done { Vec::new() } else { self.items() } {
            steps.extend(self.sides(item).iter().map(|&side| (item, side)));
        }
        let draws = tasks::map(steps.into_par_iter(), |(item, side)| self.draw_of(item, side));
        let outcome = rasterizer.render(pass, &draws);
        tasks::map(draws.into_par_iter(), drop);
        Ok(outcome?)
    }

    /// All that there is to draw, in order.
    pub fn items(&'a self) -> Vec<Item<'a>> {
        let list = self.list;
        let mut items = Vec::with_capacity(self.unhidden.parts.len() + list.own_draws.len());
        for &part in &self.unhidden.parts {
            items.push(match (part.state.blend, list.materials[part.bound].cutoff) {
                (None, None) => (Rank::Opaque, 0.0, Item::Part(part)),
                (None, Some(_)) => (Rank::Masked, part.distance, Item::Part(part)),
                (Some(_), Some(_)) if part.state.sort_fragments => {
                    (Rank::Cutout, part.distance, Item::Part(part))
                }
                (Some(_), _) => (Rank::Blended, -part.distance, Item::Part(part)),
            });
            if self.edges.is_some() && takes_lines(part) {
                items.push((Rank::Opaque, 0.0, Item::Edges(part)));
            }
        }
        for outlined in &self.outlined {
            items.extend(
                outlined.lines().map(|lines| (Rank::Opaque, 0.0, Item::Outline(outlined.part, lines))),
            );
        }
        items.extend(list.own_draws.iter().map(|(phase, draw)| match *phase {
            Phase::Opaque => (Rank::OwnOpaque, 0.0, Item::Own(draw, *phase)),
            Phase::Transparent(center) => {
                (Rank::Blended, -list.view.distance(center), Item::Own(draw, *phase))
            }
            Phase::Overlay => (Rank::Overlay, 0.0, Item::Own(draw, *phase)),
        }));
        items.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        items.into_iter().map(|(.., item)| item).collect()
    }

    /// For each draw of `item`: what it culls, if that is not as its state says.
    fn sides(&self, item: Item) -> &'static [Option<CullMode>] {
        let Item::Part(part @ DrawPart { state, .. }) = item else { return &[None] };
        if self.is_traced && self.list.is_traced(part) {
            let material = &self.list.materials[part.bound];
            return if material.is_glass() || material.is_faint_on(part.mesh()) { &[] } else { &[None] };
        }
        let is_sorted_whole = state.blend.is_some() && !state.sort_fragments && part.has_faces();
        // Back faces come first.
        if is_sorted_whole && state.cull_mode == CullMode::None {
            &[Some(CullMode::Front), Some(CullMode::Back)]
        } else {
            &[None]
        }
    }

    fn draw_of(&'a self, item: Item<'a>, side: Option<CullMode>) -> Draw<'a> {
        let (surface, state) = match item {
            Item::Part(part) if self.is_traced && self.list.is_traced(part) => {
                let (surface, state) = self.part(part);
                let hiding = State { color_write: false, blend: None, sort_fragments: false, ..state };
                (Surface { shading: Shading::Unlit, ..surface }, hiding)
            }
            Item::Part(part) => self.part(part),
            Item::Edges(part) => self.edges(part),
            Item::Outline(part, lines) => self.outline(part, lines),
            Item::Own(draw, phase) => {
                let state = *draw.current_state();
                let is_over = matches!(
                    state.blend,
                    Some(BlendState::ALPHA_BLENDING | BlendState::PREMULTIPLIED_ALPHA_BLENDING)
                );
                let sorts = is_over
                    && matches!(phase, Phase::Transparent(_))
                    && self.list.settings.quality > Quality::Draft;
                return draw.clone().state(State { sort_fragments: state.sort_fragments || sorts, ..state });
            }
        };
        self.draw(self.unhidden.cull(surface), State { cull_mode: side.unwrap_or(state.cull_mode), ..state })
    }

    pub fn part(&self, part: &DrawPart<'a>) -> (Surface<'a>, State) {
        let surface = self.view.surface(part, &self.list.materials[part.bound], part.culls_back());
        (surface, biased_state(part, self.list.settings))
    }

    pub fn edges(&'a self, part: &DrawPart<'a>) -> (Surface<'a>, State) {
        let (surface, state) = self.lines(part, self.edges.as_ref());
        (surface, State { polygon_mode: PolygonMode::Line, ..state })
    }

    pub fn outline(&'a self, part: &DrawPart<'a>, lines: &'a Mesh) -> (Surface<'a>, State) {
        let (surface, state) = self.lines(part, self.outline.as_ref());
        (Surface { mesh: lines, culler: None, ..surface }, state)
    }

    fn lines(&self, part: &DrawPart<'a>, ink: Option<&'a BoundMaterial<'a>>) -> (Surface<'a>, State) {
        let surface = self.view.surface(part, ink.expect("only then are lines listed"), part.culls_back());
        let state =
            State { blend: None, sort_fragments: false, depth_write: true, front_wins: false, ..part.state };
        (Surface { highlight: Vec4::ZERO, ..surface }, state)
    }

    pub fn draw(&self, surface: Surface<'a>, state: State) -> Draw<'a> {
        match surface.shading {
            Shading::Pbr => {
                stock_draw(Pbr { surface, stage: self.stage, is_tint: false }, surface.mesh, state)
            }
            _ => stock_draw(Classic { surface, light: self.main_light }, surface.mesh, state),
        }
    }
}

/// If lines are drawn on `part`, its faces are biased by their slope across a line's width, so that the lines win the
/// depth test.
pub(super) fn biased_state(part: &DrawPart, settings: &Settings) -> State {
    let mut state = part.state;
    if has_lines(settings) && takes_lines(part) {
        // Behind its silhouette, a round surface has risen twice as far as its slope says.
        let reach = if settings.outline.is_some() { state.line_width } else { state.line_width / 2.0 };
        state.depth_bias = DepthBias { constant: 16.0, slope_scale: reach + 0.5, clamp: 0.0 };
    }
    state
}

fn has_lines(settings: &Settings) -> bool {
    settings.edges.or(settings.outline).is_some()
}

fn takes_lines(part: &DrawPart) -> bool {
    part.has_faces() && part.object().is_some()
}

/// A draw for a pass that keeps only depth. The plainest shader serves, as it still cuts a mask's holes.
pub(super) fn depth_draw(surface: Surface<'_>, state: State) -> Draw<'_> {
    let shader = Classic { surface: Surface { shading: Shading::Unlit, ..surface }, light: Vec3::ZERO };
    stock_draw(shader, surface.mesh, state)
}

/// A draw with one of the stock shaders, which project to reversed depth themselves.
pub(super) fn stock_draw<'a>(
    shader: impl Shader<Vertex = Vec3> + 'a,
    mesh: &'a Mesh,
    state: State,
) -> Draw<'a> {
    draw_mesh(shader, mesh).state(state.with_reversed_depth())
}

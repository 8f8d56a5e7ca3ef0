//! The draws that colour a picture: opaque surfaces, what shows through, and overlays, all for one pass.

use rastrum_math::{Vec3, Vec4};
use rastrum_mesh::Mesh;
use rastrum_raster::{BlendState, CullMode, DepthBias, Draw, PolygonMode, Shader, State};
use rayon::prelude::*;

use super::outline::Outlined;
use crate::render::draw_list::PER_TASK;
use crate::render::materials::{BoundMaterial, Classic, Pbr, Stage, Surface, color_from_bytes};
use crate::render::view::View;
use crate::{DrawList, DrawPart, Phase, Quality, Shading, draw_mesh};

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
    pub fn new(list: &'a DrawList<'a>, view: &'a View, stage: &'a Stage<'a>, is_traced: bool) -> Self {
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
        Self { list, view, stage, is_traced, edges, outline, outlined, main_light }
    }

    pub fn draws(&'a self, backdrop: Option<Draw<'a>>) -> Vec<Draw<'a>> {
        let mut draws = Vec::from_iter(backdrop);
        // What was traced need only hide the rest.
        if !self.is_traced
            || self.has_lines()
            || !self.list.own_draws.is_empty()
            || !self.list.parts.iter().all(|part| self.list.is_traced(part))
        {
            draws.par_extend(
                self.items().into_par_iter().with_min_len(PER_TASK).flat_map_iter(|item| self.draws_of(item)),
            );
        }
        draws
    }

    /// All that there is to draw, in order.
    pub fn items(&'a self) -> Vec<Item<'a>> {
        let list = self.list;
        let mut items = Vec::with_capacity(list.parts.len() + list.own_draws.len());
        for part in &list.parts {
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

    fn has_lines(&self) -> bool {
        self.edges.is_some() || self.outline.is_some()
    }

    /// The draws of one item. For a part that is sorted whole, its back faces come first.
    fn draws_of(&'a self, item: Item<'a>) -> impl Iterator<Item = Draw<'a>> {
        let (surface, mut state) = match item {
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
                return [
                    None,
                    Some(
                        draw.clone().state(State { sort_fragments: state.sort_fragments || sorts, ..state }),
                    ),
                ]
                .into_iter()
                .flatten();
            }
        };
        let mut back = None;
        if let Item::Part(part) = item {
            if self.is_traced && self.list.is_traced(part) {
                let is_solid = !(surface.material.is_glass() || surface.material.is_faint_on(surface.mesh));
                let hiding = State { color_write: false, blend: None, sort_fragments: false, ..state };
                return [
                    None,
                    is_solid.then(|| self.draw(Surface { shading: Shading::Unlit, ..surface }, hiding)),
                ]
                .into_iter()
                .flatten();
            }
            if state.blend.is_some()
                && !state.sort_fragments
                && part.has_faces()
                && state.cull_mode == CullMode::None
            {
                back = Some(self.draw(surface, State { cull_mode: CullMode::Front, ..state }));
                state.cull_mode = CullMode::Back;
            }
        }
        [back, Some(self.draw(surface, state))].into_iter().flatten()
    }

    pub fn part(&self, part: &DrawPart<'a>) -> (Surface<'a>, State) {
        let mut state = part.state;
        if self.has_lines() && takes_lines(part) {
            // Bias faces by their slope across a line's width, so that lines win the depth test. Behind its
            // silhouette, a round surface has risen twice as far as its slope says.
            let reach = if self.outline.is_some() { state.line_width } else { state.line_width / 2.0 };
            state.depth_bias = DepthBias { constant: 16.0, slope_scale: reach + 0.5, clamp: 0.0 };
        }
        (self.view.surface(part, &self.list.materials[part.bound], part.culls_back()), state)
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

fn takes_lines(part: &DrawPart) -> bool {
    part.has_faces() && part.object().is_some()
}

/// A draw with one of the stock shaders, which project to reversed depth themselves.
pub(super) fn stock_draw<'a>(
    shader: impl Shader<Vertex = Vec3> + 'a,
    mesh: &'a Mesh,
    state: State,
) -> Draw<'a> {
    draw_mesh(shader, mesh).state(state.with_reversed_depth())
}

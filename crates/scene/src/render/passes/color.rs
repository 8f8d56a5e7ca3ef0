//! The picture itself: opaque surfaces, what shows through, and overlays, fused into one pass of the rasterizer.

use rastrum_math::{Vec3, Vec4};
use rastrum_raster::{CullMode, DepthBias, Draw, Pass, PolygonMode, Rasterizer, Shader, State, Target};
use rayon::prelude::*;

use super::alpha::unpremultiply;
use crate::render::draw_list::PER_TASK;
use crate::render::lighting::Lights;
use crate::render::materials::{BoundMaterial, Classic, Pbr, color_from_bytes};
use crate::{DrawList, DrawPart, Error, Phase, Shading, draw_mesh};

/// The order of drawing. Opaque parts need no order among themselves, since only what wins a pixel is shaded.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Opaque,
    /// From the nearest on, which saves shading them.
    Masked,
    OwnOpaque,
    /// From the farthest on.
    Blended,
    Overlay,
}

#[derive(Clone, Copy)]
enum Item<'a> {
    Part(&'a DrawPart<'a>),
    /// The solid fragments of a blended part.
    Solid(&'a DrawPart<'a>, &'a BoundMaterial<'a>),
    Own(&'a Draw<'a>),
}

pub(in crate::render) fn draw(
    rasterizer: &mut Rasterizer,
    list: &DrawList,
    target: Target,
) -> Result<(), Error> {
    let (settings, is_linear) = (list.settings, list.is_linear());
    let edge_color =
        settings.edges.map(|[red, green, blue]| color_from_bytes([red, green, blue, 255], is_linear));
    let frame = Frame {
        list,
        lights: Lights::new(list.scene, &list.view.camera, settings),
        edges: edge_color.map(BoundMaterial::plain),
    };
    let items = sorted_items(list);
    let draws: Vec<Draw> =
        items.par_iter().with_min_len(PER_TASK).flat_map_iter(|&(.., item)| frame.draws(item)).collect();

    let (background, mut target) =
        (color_from_bytes(settings.background, is_linear), target.with_srgb(is_linear));
    let clear = (background.truncate() * background.w).extend(background.w);
    rasterizer.render(
        Pass::new(target.reborrow()).clear(clear).clear_depth(0.0).samples(settings.samples),
        &draws,
    )?;
    if background.w < 1.0 {
        unpremultiply(&mut target, settings.background);
    }
    Ok(())
}

fn sorted_items<'a>(list: &'a DrawList<'a>) -> Vec<(Rank, f64, Item<'a>)> {
    let mut items = Vec::with_capacity(list.parts.len() + list.own_draws.len());
    for part in &list.parts {
        let material = &list.materials[part.bound];
        items.extend(
            material.solid.as_deref().map(|solid| (Rank::Masked, part.distance, Item::Solid(part, solid))),
        );
        items.push(match (part.state.blend, material.cutoff) {
            (None, None) => (Rank::Opaque, 0.0, Item::Part(part)),
            (None, Some(_)) => (Rank::Masked, part.distance, Item::Part(part)),
            (Some(_), _) => (Rank::Blended, -part.distance, Item::Part(part)),
        });
    }
    items.extend(list.own_draws.iter().map(|(phase, draw)| match *phase {
        Phase::Opaque => (Rank::OwnOpaque, 0.0, Item::Own(draw)),
        Phase::Transparent(center) => (Rank::Blended, -list.view.distance(center), Item::Own(draw)),
        Phase::Overlay => (Rank::Overlay, 0.0, Item::Own(draw)),
    }));
    items.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    items
}

/// What the draws of one picture share.
struct Frame<'a> {
    list: &'a DrawList<'a>,
    lights: Lights,
    edges: Option<BoundMaterial<'a>>,
}

impl<'a> Frame<'a> {
    /// The draws of one item. For a part: its back faces if they must come first, its surface, and its edges.
    fn draws(&'a self, item: Item<'a>) -> impl Iterator<Item = Draw<'a>> {
        let (part, material, mut state) = match item {
            Item::Own(draw) => return [Some(draw.clone()), None, None].into_iter().flatten(),
            Item::Part(part) => (part, &self.list.materials[part.bound], part.state),
            Item::Solid(part, solid) => (part, solid, State { blend: None, depth_write: true, ..part.state }),
        };
        let edge_material = self.edges.as_ref().filter(|_| part.has_faces() && !material.is_guide);
        let edges = match (edge_material, item) {
            (Some(material), Item::Part(_)) => Some(self.edges(part, material)),
            _ => None,
        };
        if edge_material.is_some() {
            // Bias faces by their slope across an edge's width, so that edges win the depth test.
            state.depth_bias =
                DepthBias { constant: 16.0, slope_scale: state.line_width / 2.0 + 0.5, clamp: 0.0 };
        }
        let mut back = None;
        if state.blend.is_some() && part.has_faces() && state.cull_mode == CullMode::None {
            back = Some(self.shaded(part, material, State { cull_mode: CullMode::Front, ..state }));
            state.cull_mode = CullMode::Back;
        }
        [back, Some(self.shaded(part, material, state)), edges].into_iter().flatten()
    }

    fn edges(&self, part: &DrawPart<'a>, material: &'a BoundMaterial<'a>) -> Draw<'a> {
        let mut surface = self.list.view.surface(part, material, part.culls_back());
        surface.highlight = Vec4::ZERO;
        let state = State { polygon_mode: PolygonMode::Line, blend: None, depth_write: true, ..part.state };
        stock_draw(Classic { surface, light: Vec3::ZERO }, part, state)
    }

    fn shaded(&'a self, part: &DrawPart<'a>, material: &'a BoundMaterial<'a>, state: State) -> Draw<'a> {
        let surface = self.list.view.surface(part, material, part.culls_back());
        if surface.shading == Shading::Pbr {
            stock_draw(Pbr { surface, lights: &self.lights }, part, state)
        } else {
            stock_draw(Classic { surface, light: self.lights.main_direction }, part, state)
        }
    }
}

/// A draw with one of the stock shaders, which project to reversed depth themselves.
pub(super) fn stock_draw<'a>(
    shader: impl Shader<Vertex = Vec3> + 'a,
    part: &DrawPart<'a>,
    state: State,
) -> Draw<'a> {
    draw_mesh(shader, part.mesh()).state(state.with_reversed_depth())
}

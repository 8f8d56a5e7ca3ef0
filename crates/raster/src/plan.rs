//! A pass's draws, checked, and with their primitives numbered in the order of drawing.
//!
//! A primitive's number is all that the bins store: from it the draw, the instance and the vertices follow.

use rastrum_math::glam::IVec2;
use rastrum_math::lanes::Level;
use rastrum_math::{UVec2, Vec3, vec2, vec3};

use crate::{
    BlendState, CompareFunction, Draw, Error, Format, Indices, MAX_WIDTH, PolygonMode, Samples, Scissor,
    Viewport,
};

/// With fewer pixels than this for each primitive, sorting them costs more than it spares.
const SORTED_AREA: u128 = 4;

/// What a draw's primitives look like on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PrimitiveKind {
    Point,
    Line,
    /// One side of a wire triangle, which counts as three primitives.
    Edge,
    Triangle,
}

impl PrimitiveKind {
    /// How many positions make one.
    pub fn corners(self) -> usize {
        match self {
            Self::Point => 1,
            Self::Line | Self::Edge => 2,
            Self::Triangle => 3,
        }
    }
}

/// A rectangle of pixels, with both corners inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rect {
    pub first: IVec2,
    pub last: IVec2,
}

impl Rect {
    pub fn intersection(self, other: Self) -> Self {
        Self { first: self.first.max(other.first), last: self.last.min(other.last) }
    }
}

/// What the stages need to know about a draw, beyond what the caller gave.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plan {
    /// Its primitives in all, and in one instance.
    pub count: u32,
    per_instance: u32,
    /// Where in the indices the first primitive starts.
    pub first_index: u32,
    /// The least index that names a vertex once the base vertex is added, and how many do.
    pub sound_indices: (u32, u32),
    pub kind: PrimitiveKind,
    /// From normalised device coordinates to pixels and depth.
    pub scale: Vec3,
    pub offset: Vec3,
    /// The pixels that lie in the target, the viewport and the scissor.
    pub rect: Rect,
    pub samples: Samples,
    /// Whether fragments are tested only after shading, since the shader decides which samples they cover.
    pub tests_late: bool,
    /// Whether the draw stores colour.
    pub has_color: bool,
    /// Whether its fragments are shaded as they come, and not once it is known which of them are seen.
    pub is_ordered: bool,
    /// Whether each tile draws its primitives from the nearest on.
    pub is_sorted: bool,
    pub has_stencil: bool,
}

impl Plan {
    /// Plans the draw at `index`.
    pub fn new(index: usize, draw: &Draw, output: &Output) -> Result<Self, Error> {
        let state = &draw.state;
        let available = match draw.indices {
            Indices::None => draw.vertex_count,
            Indices::U16(indices) => indices.len(),
            Indices::U32(indices) => indices.len(),
        };
        let range = draw.range.clone().unwrap_or(0..available);
        if range.start > range.end || range.end > available {
            return Err(Error::Range { draw: index, start: range.start, end: range.end, available });
        }
        let mut blends = false;
        for (location, &format) in output.formats.iter().enumerate() {
            match (format, state.blend_of(location)) {
                (Format::R32Uint, Some(_)) => return Err(Error::Format { format, purpose: "blended" }),
                (_, blend) => blends |= blend.is_some(),
            }
        }
        let is_over = matches!(
            state.blend,
            Some(BlendState::ALPHA_BLENDING | BlendState::PREMULTIPLIED_ALPHA_BLENDING)
        );
        if state.sort_fragments && !(is_over && output.formats.len() <= 1) {
            return Err(Error::Sorting { draw: index });
        }
        let (kind, width) = match (state.topology.corners(), state.polygon_mode) {
            (1, _) => (PrimitiveKind::Point, state.point_size),
            (2, _) => (PrimitiveKind::Line, state.line_width),
            (_, PolygonMode::Line) => (PrimitiveKind::Edge, state.line_width),
            (_, PolygonMode::Fill) => (PrimitiveKind::Triangle, 1.0),
        };
        if !(width > 0.0 && width <= MAX_WIDTH) {
            return Err(Error::Width { draw: index, width });
        }
        let size = output.size.as_vec2();
        let viewport = state.viewport.unwrap_or(Viewport::new(0.0, 0.0, size.x, size.y));
        if !is_sound(&viewport) {
            return Err(Error::Viewport { draw: index });
        }

        let primitives = range
            .len()
            .checked_sub(state.topology.corners())
            .map_or(0, |rest| rest / state.topology.step() + 1);
        let per_instance = match (state.depth_compare, kind) {
            (CompareFunction::Never, _) if state.stencil.is_none() => 0,
            (_, PrimitiveKind::Edge) => 3 * primitives as u128,
            _ => primitives as u128,
        };
        let count = per_instance * u128::from(draw.instances.end.saturating_sub(draw.instances.start));
        if count.max(range.end as u128) >= u32::MAX.into() {
            return Err(Error::TooManyPrimitives);
        }
        let tests_late = draw.may_discard || state.alpha_to_coverage || state.sort_fragments;
        let has_color = state.color_write && !output.formats.is_empty();
        let half = vec2(viewport.width, viewport.height) / 2.0;
        Ok(Self {
            count: count as u32,
            per_instance: per_instance as u32,
            first_index: range.start as u32,
            sound_indices: sound_indices(draw),
            kind,
            scale: vec3(half.x, -half.y, viewport.max_depth - viewport.min_depth),
            offset: vec3(viewport.x + half.x, viewport.y + half.y, viewport.min_depth),
            rect: drawable_pixels(output.size, &viewport, state.scissor),
            samples: output.samples,
            tests_late,
            has_color,
            is_ordered: tests_late || state.stencil.is_some() || (has_color && blends),
            is_sorted: tests_late
                && state.nearest_first
                && state.keeps_nearest()
                && (state.sort_fragments || !blends)
                && per_instance * SORTED_AREA <= output.size.element_product().into(),
            has_stencil: state.stencil.is_some(),
        })
    }
}

/// What the draws of a pass are drawn into.
pub(crate) struct Output {
    pub size: UVec2,
    /// Of each colour target.
    pub formats: Vec<Format>,
    pub samples: Samples,
}

fn sound_indices(draw: &Draw) -> (u32, u32) {
    let (base, vertices) =
        (i64::from(draw.base_vertex), i64::from(u32::try_from(draw.vertex_count).unwrap_or(u32::MAX)));
    let [least, end] = [-base, vertices - base].map(|index| index.clamp(0, u32::MAX.into()) as u32);
    (least, end - least)
}

fn is_sound(viewport: &Viewport) -> bool {
    let Viewport { x, y, width, height, min_depth, max_depth } = *viewport;
    [x, y, x + width, y + height].iter().all(|side| side.abs() <= 65536.0)
        && width > 0.0
        && height > 0.0
        && [min_depth, max_depth].iter().all(|depth| (0.0..=1.0).contains(depth))
}

fn drawable_pixels(size: UVec2, viewport: &Viewport, scissor: Option<Scissor>) -> Rect {
    let Scissor { x, y, width, height } =
        scissor.unwrap_or(Scissor { x: 0, y: 0, width: size.x, height: size.y });
    let (first, extent) = (UVec2::new(x, y), UVec2::new(width, height));
    let scissor = Rect {
        first: first.min(size).as_ivec2(),
        last: first.saturating_add(extent).min(size).as_ivec2() - 1,
    };
    // The first pixel whose centre is at or past `side`.
    let pixel = |side: f32| (side - 0.5).ceil() as i32;
    scissor.intersection(Rect {
        first: IVec2::new(pixel(viewport.x), pixel(viewport.y)),
        last: IVec2::new(pixel(viewport.x + viewport.width), pixel(viewport.y + viewport.height)) - 1,
    })
}

/// The draws of a pass, each with its plan.
#[derive(Clone, Copy)]
pub(crate) struct Schedule<'a> {
    pub draws: &'a [Draw<'a>],
    pub plans: &'a [Plan],
    /// For each draw, the number after that of its last primitive.
    pub ends: &'a [u32],
    pub level: Level,
    /// The power of two that is the height of a tile.
    pub strip_bits: u32,
}

/// One instance of one draw. Lanes never mix two of these.
#[derive(Clone, Copy)]
pub(crate) struct Run<'a> {
    pub index: usize,
    pub draw: &'a Draw<'a>,
    pub plan: &'a Plan,
    pub instance: u32,
    /// The number of its first primitive, and the number after its last.
    pub start: u32,
    pub end: u32,
}

impl<'a> Schedule<'a> {
    /// The run that holds the primitive with this `number`, which is in the draw at `earliest` or a later one.
    pub fn run_of(&self, number: u32, earliest: usize) -> Run<'a> {
        let later = &self.ends[earliest..];
        let index =
            earliest + if later[0] > number { 0 } else { later.partition_point(|&end| end <= number) };
        let (draw, plan) = (&self.draws[index], &self.plans[index]);
        let instances_after = (self.ends[index] - 1 - number) / plan.per_instance;
        let end = self.ends[index] - instances_after * plan.per_instance;
        Run {
            index,
            draw,
            plan,
            instance: draw.instances.end - 1 - instances_after,
            start: end - plan.per_instance,
            end,
        }
    }
}

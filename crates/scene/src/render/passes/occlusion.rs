//! Leaves out what lies behind large, solid parts: those are drawn first, for their depth alone.

use rastrum_math::Vec3;
use rastrum_raster::{CompareFunction, DepthPyramid, Pass, Samples, State, tasks};
use rayon::prelude::*;

use super::color::{biased_state, stock_draw};
use crate::render::materials::{Classic, Surface};
use crate::render::prepare::LEAST_CLUSTERED;
use crate::{DrawList, DrawPart, Error, Renderer, Shading};

const MOST_OCCLUDERS: usize = 64;
/// An occluder's triangles are at least this many times as large in the picture as the median one.
const LEAST_COARSENESS: f32 = 8.0;
/// Whether the pass will pay is tried first in a picture that is this many times smaller, on so many places.
const REHEARSAL_STEP: u32 = 4;
const TRIALS: usize = 32;
/// The pass costs as much for this many samples as a hidden triangle does.
const SAMPLES_PER_TRIANGLE: usize = 48;

/// The parts of a list that may show, and what hides the others.
pub(in crate::render) struct Unhidden<'a> {
    pub parts: Vec<&'a DrawPart<'a>>,
    pyramid: Option<DepthPyramid>,
    /// How many pixels points and lines reach.
    margin: f32,
}

impl Unhidden<'_> {
    /// `surface`, which now also skips its hidden clusters.
    pub fn cull<'s>(&'s self, mut surface: Surface<'s>) -> Surface<'s> {
        if let Some(culler) = &mut surface.culler {
            culler.occluders = self.pyramid.as_ref().map(|pyramid| (pyramid, self.margin));
        }
        surface
    }
}

impl Renderer {
    /// What of `list` may show in a pass with these `samples`.
    pub(super) fn unhidden<'a>(
        &mut self,
        list: &'a DrawList<'a>,
        samples: Samples,
    ) -> Result<Unhidden<'a>, Error> {
        let (mut parts, margin) = (Vec::from_iter(&list.parts), list.view.margin as f32);
        let pyramid = self.pyramid(list, samples)?;
        if let Some(pyramid) = &pyramid {
            let to_clip = list.view.eye_to_reversed_clip();
            let hides = |part: &DrawPart| pyramid.hides(&to_clip, part.center, part.reach, margin);
            let mut are_hidden = tasks::map(list.parts.par_iter(), hides).into_iter();
            parts.retain(|_| are_hidden.next() == Some(false));
        }
        Ok(Unhidden { parts, pyramid, margin })
    }

    /// The depth of `list`'s occluders, if they seem to hide more than they cost.
    fn pyramid(&mut self, list: &DrawList, samples: Samples) -> Result<Option<DepthPyramid>, Error> {
        let (view, total) = (&list.view, list.parts.iter().map(triangles).sum());
        let mut cost = view.size.element_product() as usize * samples.count() / SAMPLES_PER_TRIANGLE;
        if total <= cost {
            return Ok(None);
        }
        let trials = trials(list, total);
        let occluders = choose_occluders(list, &trials, total / 4);
        if occluders.is_empty() {
            return Ok(None);
        }
        cost += 2 * occluders.iter().copied().map(triangles).sum::<usize>();
        let draw = |part| {
            let surface = view.surface(part, &list.materials[part.bound], part.culls_back());
            let shader =
                Classic { surface: Surface { shading: Shading::Unlit, ..surface }, light: Vec3::ZERO };
            stock_draw(shader, surface.mesh, biased_state(part, list.settings))
        };
        let draws = Vec::from_iter(occluders.into_iter().map(draw));
        let mut depth = |size, samples| {
            let mut pyramid = DepthPyramid::new(size)?;
            let pass = Pass::occluders(&mut pyramid).samples(samples).cancel(&self.allowance.cancel);
            self.rasterizer.render(pass, &draws).map(|()| pyramid)
        };
        let (rehearsal, to_clip) =
            (depth((view.size - 1) / REHEARSAL_STEP + 1, Samples::One)?, view.eye_to_reversed_clip());
        let is_hidden = |&(nth, part): &(usize, &DrawPart)| {
            // A large mesh is culled in clusters, for which a smaller box somewhere in its own stands.
            let reach = part.reach * (LEAST_CLUSTERED as f32 / triangles(part) as f32).sqrt().min(1.0);
            let center = part.center + (part.reach - reach) * (2.0 * (SPREAD * nth as f32).fract() - 1.0);
            rehearsal.hides(&to_clip, center, reach, 0.0)
        };
        let hidden = trials.into_iter().enumerate().filter(is_hidden).count() * total / TRIALS;
        Ok((hidden > cost && is_plain(list)).then(|| depth(view.size, samples)).transpose()?)
    }
}

fn triangles(part: &DrawPart) -> usize {
    part.mesh().primitive_count()
}

/// The parts in which evenly spaced ones of the `total` triangles lie.
fn trials<'a>(list: &'a DrawList<'a>, total: usize) -> Vec<&'a DrawPart<'a>> {
    let (mut trials, mut passed) = (Vec::with_capacity(TRIALS), 0);
    for part in &list.parts {
        passed += triangles(part);
        trials.resize((passed * TRIALS).div_ceil(total), part);
    }
    trials
}

/// The solid parts whose triangles look largest, with no more than `budget` of them.
fn choose_occluders<'a>(
    list: &'a DrawList<'a>,
    trials: &[&DrawPart],
    mut budget: usize,
) -> Vec<&'a DrawPart<'a>> {
    let is_parallel = list.view.camera.projection.is_parallel();
    let coarseness = |part: &DrawPart| {
        let Vec3 { x, y, z } = part.reach;
        let area = x * y + y * z + z * x;
        area / triangles(part) as f32 / if is_parallel { 1.0 } else { part.center.length_squared().max(area) }
    };
    let mut usual = Vec::from_iter(trials.iter().copied().map(coarseness));
    let least = LEAST_COARSENESS * *usual.select_nth_unstable_by(TRIALS / 2, f32::total_cmp).1;
    let is_solid = |part: &DrawPart| part.has_faces() && list.materials[part.bound].is_solid_on(part.mesh());
    let ranked = list.parts.iter().map(|part| (coarseness(part), part));
    let mut ranked =
        Vec::from_iter(ranked.filter(|&(coarseness, part)| coarseness > least && is_solid(part)));
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let fits = |part: &&DrawPart| budget.checked_sub(triangles(part)).map(|left| budget = left).is_some();
    ranked.into_iter().map(|(_, part)| part).filter(fits).take(MOST_OCCLUDERS).collect()
}

/// Its multiples, modulo 1, fill a cube evenly (Roberts, 2018).
const SPREAD: Vec3 = Vec3::new(0.819_172_5, 0.671_043_6, 0.549_700_5);

/// Whether nothing can bring to light what is hidden, as glass can, or a depth test that the user has changed.
fn is_plain(list: &DrawList) -> bool {
    let is_stock = |part: &DrawPart| {
        let material = &list.materials[part.bound];
        !material.is_glass() && part.has_stock_state(material, list.settings)
    };
    let keeps_nearest = |state: &State| {
        !state.depth_write
            || matches!(state.depth_compare, CompareFunction::Greater | CompareFunction::GreaterEqual)
    };
    list.own_draws.iter().all(|(_, draw)| keeps_nearest(draw.current_state()))
        && !tasks::map(list.parts.par_iter(), is_stock).contains(&false)
}

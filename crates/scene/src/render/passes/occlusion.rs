//! Leaves out what lies behind large, solid parts: those are drawn first, for their depth alone.

use rastrum_raster::{DepthPyramid, Pass, Samples, State, tasks};
use rayon::prelude::*;

use super::color::{biased_state, depth_draw};
use super::occluders::Occluders;
use crate::render::materials::Surface;
use crate::{DrawList, DrawPart, Error, Renderer};

/// Whether the pass will pay is tried first in a picture that is this many times smaller.
const REHEARSAL_STEP: u32 = 4;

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
        let Some(Occluders { parts, trials, least_hidden }) = Occluders::choose(list, samples) else {
            return Ok(None);
        };
        let view = &list.view;
        let draw = |part| {
            let surface = view.surface(part, &list.materials[part.bound], part.culls_back());
            depth_draw(surface, biased_state(part, list.settings))
        };
        let draws = Vec::from_iter(parts.into_iter().map(draw));
        let mut depth = |size, samples| {
            let mut pyramid = DepthPyramid::new(size)?;
            let pass = Pass::occluders(&mut pyramid).samples(samples).cancel(&self.allowance.cancel);
            self.rasterizer.render(pass, &draws).map(|()| pyramid)
        };
        let (rehearsal, to_clip) =
            (depth((view.size - 1) / REHEARSAL_STEP + 1, Samples::One)?, view.eye_to_reversed_clip());
        let hidden =
            trials.iter().filter(|&&(center, reach)| rehearsal.hides(&to_clip, center, reach, 0.0)).count();
        Ok((hidden >= least_hidden && is_plain(list)).then(|| depth(view.size, samples)).transpose()?)
    }
}

/// Whether nothing can bring to light what is hidden, as glass can, or a depth test that the user has changed.
fn is_plain(list: &DrawList) -> bool {
    let is_stock = |part: &DrawPart| {
        let material = &list.materials[part.bound];
        !material.is_glass() && part.has_stock_state(material, list.settings)
    };
    let keeps_nearest = |state: &State| !state.depth_write || state.is_reversed();
    list.own_draws.iter().all(|(_, draw)| keeps_nearest(draw.current_state()))
        && !tasks::map(list.parts.par_iter(), is_stock).contains(&false)
}

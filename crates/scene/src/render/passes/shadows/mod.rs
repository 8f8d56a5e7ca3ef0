//! Shadows and occlusion: a few rays from each of a grid of probes, shared among neighbours.

mod cast;
mod ground;
mod map;

use rastrum_math::lanes::LANES;
use rastrum_math::{DVec2, UVec2, Vec4};
use rastrum_raster::tasks::PER_TASK;
use rastrum_raster::{Canvas, Draw, Format, Pass, State};
use rayon::prelude::*;

use self::cast::Caster;
use self::map::Grid;
pub(in crate::render) use self::map::{ShadowMap, pack_normal};
use super::color::stock_draw;
use crate::render::lighting::Lights;
use crate::render::materials::Prober;
use crate::render::rays::{Fill, Searcher, World};
use crate::render::sight::Sight;
use crate::{DrawList, DrawPart, Error, Renderer, Shading};

/// How finely a map is made.
struct Recipe {
    /// About so many probes lie along each side of a square picture, or one for each pixel if that is fewer.
    across: f32,
    /// For each probe.
    directions: usize,
    smoothing: &'static [f32],
}

/// Smoothing once, and twice over, by a square of four by four.
const BOX: &[f32] = &[0.5, 1.0, 1.0, 1.0, 0.5];
const TENT: &[f32] = &[1.0, 2.0, 3.0, 4.0, 3.0, 2.0, 1.0];
/// The surroundings cast soft shadows, and need many rays for them.
const SOFT: Recipe = Recipe { across: 256.0, directions: 8, smoothing: TENT };
const SHARP: Recipe = Recipe { across: 512.0, directions: 6, smoothing: BOX };

impl Recipe {
    fn for_surfaces(lights: &Lights) -> &'static Self {
        if lights.punctual.is_empty() { &SOFT } else { &SHARP }
    }

    fn grid(&self, list: &DrawList) -> Grid {
        let (size, sight) = (list.view.size, Sight::new(&list.view.camera, list.view.size));
        // A larger picture gets more probes, but not as many more as pixels.
        let step = (size.as_vec2().element_product().sqrt() / self.across).powf(0.8).round() as u32;
        let step = step.max(1 + size.max_element() / 8192);
        Grid { size: (size - 1) / step + 2, step, sight }
    }
}

/// The size, in pixels, of the least shape that changes a shadow.
pub(in crate::render) fn detail(list: &DrawList, lights: &Lights) -> u32 {
    4 * Recipe::for_surfaces(lights).grid(list).step
}

impl Renderer {
    /// The shadows on what the camera sees of `parts`.
    pub(in crate::render) fn shadows(
        &mut self,
        list: &DrawList,
        parts: &[&DrawPart],
        lights: &Lights,
        world: &World,
    ) -> Result<ShadowMap, Error> {
        let (recipe, detail) = (Recipe::for_surfaces(lights), detail(list, lights));
        let grid = recipe.grid(list);
        let view = list.view.window(DVec2::splat(-0.5 * f64::from(grid.step)), grid.step.into(), grid.size);
        let draws = parts.par_iter().with_min_len(PER_TASK).filter_map(|part| {
            let coarse = list.coarse(part, detail);
            let surface = view.surface(&coarse, &list.materials[part.bound], part.culls_back());
            let State { cull_mode, front_face, .. } = part.state;
            // The two sides of a thin wall may cross in a stand-in.
            let clearance =
                if std::ptr::eq(coarse.geometry, part.geometry) { 0.05 } else { 0.25 * detail as f32 };
            let is_probed = surface.shading == Shading::Pbr && surface.catches_shadows();
            is_probed.then(|| {
                stock_draw(
                    Prober { surface, clearance, sight: &grid.sight },
                    surface.mesh,
                    State { cull_mode, front_face, ..State::default() },
                )
            })
        });
        let draws: Vec<Draw> = draws.collect();
        let [mut probes, mut footings] = blank(grid.size)?;
        let pass = Pass::new(probes.target()).color(footings.target()).clear_depth(0.0);
        self.rasterizer.render(pass.cancel(&self.allowance.cancel), &draws)?;
        self.cast(
            recipe,
            Caster::new(lights, grid, recipe.directions, Some(Fill::new(lights, world, &grid.sight))),
            world,
            [probes, footings],
        )
    }

    fn cast(
        &self,
        recipe: &Recipe,
        caster: Caster,
        world: &World,
        [probes, footings]: [Canvas; 2],
    ) -> Result<ShadowMap, Error> {
        let (grid, shadows) = (caster.grid, 1 + caster.lights.groups().count());
        let (width, count) = (grid.size.x as usize, grid.size.element_product() as usize);
        // Smoothing ones tells how many neighbours each probe will have.
        let mut map = ShadowMap { grid, probes, sums: vec![Vec4::ONE; count], shadows: 1 };
        map.smooth(recipe.smoothing);
        let (support, most) = (map.sums, recipe.smoothing.iter().sum::<f32>().powi(2));
        (map.sums, map.shadows) = (vec![Vec4::ZERO; count * shadows], shadows);

        let (probes, footings): (&[_], &[_]) =
            (bytemuck::cast_slice(map.probes.words()), bytemuck::cast_slice(footings.words()));
        let rows = map.sums.par_chunks_mut(width * shadows).enumerate().with_max_len(4);
        rows.for_each_init(
            || Searcher::new(world),
            |searcher, (y, row)| {
                let runs = (y * width..).step_by(LANES).zip(row.chunks_mut(LANES * shadows));
                for (first, sums) in runs.take_while(|_| !self.allowance.cancel.is_cancelled()) {
                    let run = first..first + sums.len() / shadows;
                    let shares = |lane: usize| support[first + lane].x / most;
                    caster.cast(searcher, y, (&probes[run.clone()], &footings[run]), &shares, sums);
                }
            },
        );
        map.smooth(recipe.smoothing);
        Ok(map)
    }
}

/// Room for probes, and for their footings.
fn blank(size: UVec2) -> Result<[Canvas; 2], Error> {
    Ok([Canvas::new(size, Format::Rgba32Float)?, Canvas::new(size, Format::Rgba32Float)?])
}

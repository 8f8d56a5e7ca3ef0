//! Shadows and occlusion: a few rays from each of a grid of probes, shared among neighbours.

mod cast;
mod map;

use rastrum_math::lanes::LANES;
use rastrum_math::{DVec2, UVec2, Vec4};
use rastrum_raster::{Canvas, Draw, Format, Pass, State};
use rayon::prelude::*;

use self::cast::Caster;
use self::cast::Footing;
use self::map::{Grid, PackedNormal, Probe};
pub(in crate::render) use self::map::{ShadowMap, pack_normal};
use super::color::stock_draw;
use crate::render::draw_list::PER_TASK;
use crate::render::lighting::Lights;
use crate::render::materials::Prober;
use crate::render::rays::{Fill, Searcher, World};
use crate::render::sight::Sight;
use crate::{DrawList, Error, Ground, Renderer, Shading};

/// How finely a map is made.
struct Recipe {
    /// About so many probes lie along each side of a square picture, or one for each pixel if that is fewer.
    across: f32,
    /// For each probe.
    directions: usize,
    smoothing: &'static [f32],
}

const SMOOTHING: &[f32] = &[0.5, 1.0, 1.0, 1.0, 0.5];
/// The surroundings cast soft shadows, and need many rays for them.
const SOFT: Recipe = Recipe { across: 256.0, directions: 8, smoothing: SMOOTHING };
const SHARP: Recipe = Recipe { across: 512.0, directions: 6, smoothing: SMOOTHING };
/// A plain floor shows every step in a shadow, and most of its rays miss the model at once.
const ON_GROUND: Recipe =
    Recipe { across: 256.0, directions: 48, smoothing: &[1.0, 2.0, 3.0, 4.0, 3.0, 2.0, 1.0] };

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
    /// The shadows on the surfaces that the camera sees.
    pub(in crate::render) fn shadows(
        &mut self,
        list: &DrawList,
        lights: &Lights,
        world: &World,
    ) -> Result<ShadowMap, Error> {
        let (recipe, detail) = (Recipe::for_surfaces(lights), detail(list, lights));
        let grid = recipe.grid(list);
        let view = list.view.window(DVec2::splat(-0.5 * f64::from(grid.step)), grid.step.into(), grid.size);
        let draws = list.parts.par_iter().with_min_len(PER_TASK).filter_map(|part| {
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
        self.rasterizer.render(pass.cancel(&self.cancel), &draws)?;
        self.cast(
            recipe,
            Caster::new(lights, grid, recipe.directions, Some(Fill::new(lights, world, &grid.sight))),
            world,
            [probes, footings],
        )
    }

    /// The shadows on the ground.
    pub(in crate::render) fn ground_shadows(
        &self,
        list: &DrawList,
        lights: &Lights,
        world: &World,
        ground: Ground,
    ) -> Result<ShadowMap, Error> {
        let (grid, up) = (ON_GROUND.grid(list), list.scene.up.vector());
        let height = match ground {
            Ground::Beneath => list.scene.lowest(),
            Ground::At(height) => height,
        };
        let (height, up) = ((height - list.view.camera.eye().dot(up)) as f32, up.as_vec3a());
        let (size, normal) = ((world.bounds.max - world.bounds.min).length(), PackedNormal::new(up.into()));
        let middle = world.bounds.center() + up * (height - world.bounds.center().dot(up));
        let [mut probes, mut footings] = blank(grid.size)?;
        for ((y, probes), footings) in (0..).zip(probes.target().rows_mut()).zip(footings.target().rows_mut())
        {
            for ((x, probe), footing) in
                (0..).zip(bytemuck::cast_slice_mut(probes)).zip(bytemuck::cast_slice_mut(footings))
            {
                let [start, step] = grid.sight.line((UVec2::new(x, y) * grid.step).as_vec2());
                let position = start + step * ((height - start.dot(up)) / step.dot(up));
                let is_ahead = list.view.camera.projection.is_parallel() || height < 0.0;
                if step.dot(up) < 0.0 && is_ahead && position.distance(middle) < GROUND_REACH * size {
                    // Just below, so that what stands on the ground is not taken for part of it.
                    let lift = -1e-4 * size;
                    *probe = Probe { position: position.into(), normal };
                    *footing = Footing { face: normal, lift, clearance: 0.0, translucency: 0.0 };
                }
            }
        }
        let mut map = self.cast(
            &ON_GROUND,
            Caster::new(lights, grid, ON_GROUND.directions, None),
            world,
            [probes, footings],
        )?;
        // All that stands up hides a little of the sky from afar. That would veil the whole picture, so it is let off.
        let probes: &[Probe] = bytemuck::cast_slice(map.probes.words());
        for (probe, sums) in probes.iter().zip(map.sums.chunks_mut(map.shadows)) {
            let far = (probe.position.distance(middle.into()) / (GROUND_REACH * size)).min(1.0);
            sums[0] =
                sums[0].lerp(Vec4::splat(sums[0].w), far * far) * Vec4::splat(1.0 + 0.12 * far).with_w(1.0);
            sums[1..].iter_mut().for_each(|sum| *sum = sum.lerp(Vec4::splat(sum.w), far.powi(6)));
        }
        Ok(map)
    }

    fn cast(
        &self,
        recipe: &Recipe,
        caster: Caster,
        world: &World,
        [probes, footings]: [Canvas; 2],
    ) -> Result<ShadowMap, Error> {
        let (grid, shadows) = (caster.grid, 1 + caster.lights.groups().count());
        let (width, mut sums) =
            (grid.size.x as usize, vec![Vec4::ZERO; grid.size.element_product() as usize * shadows]);
        let (all_probes, all_footings) =
            (bytemuck::cast_slice(probes.words()), bytemuck::cast_slice(footings.words()));
        let rows = sums
            .par_chunks_mut(width * shadows)
            .zip(all_probes.par_chunks(width))
            .zip(all_footings.par_chunks(width));
        rows.enumerate().with_max_len(4).for_each_init(
            || Searcher::new(world),
            |searcher, (y, ((sums, probes), footings))| {
                let runs =
                    sums.chunks_mut(LANES * shadows).zip(probes.chunks(LANES)).zip(footings.chunks(LANES));
                for ((sums, probes), footings) in runs.take_while(|_| !self.cancel.is_cancelled()) {
                    caster.cast(searcher, y, probes, footings, sums);
                }
            },
        );
        let mut map = ShadowMap { grid, probes, sums, shadows };
        map.smooth(recipe.smoothing);
        Ok(map)
    }
}

/// The ground ends this many of the scene's diameters from the point under its middle.
const GROUND_REACH: f32 = 1.5;

/// Room for probes, and for their footings.
fn blank(size: UVec2) -> Result<[Canvas; 2], Error> {
    Ok([Canvas::new(size, Format::Rgba32Float)?, Canvas::new(size, Format::Rgba32Float)?])
}

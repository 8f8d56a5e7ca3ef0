//! Path tracing, for the highest quality. Each tile takes samples until its noise is low enough to filter out.

mod denoise;
mod path;
mod pixel;
mod random;
mod shade;
mod wave;

use std::collections::HashSet;

use rastrum_math::lanes::{LANES, dispatch};
use rastrum_raster::prelude::*;
use rayon::prelude::*;

use self::path::Path;
use self::pixel::{Noisy, Pixel, Sample, Tally};
use self::wave::Wave;
use crate::render::materials::Stage;
use crate::render::rays::{Ray, World};
use crate::render::vector_level;
use crate::{DrawList, Error, Renderer, ToneMap};

const TILE: u32 = 8;
/// A tile takes 16 samples of each pixel in a round, and at most this many rounds.
const MOST_ROUNDS: u32 = 8;
/// It stops when its noise, as a standard deviation on a scale from black to white, is below this.
const NOISE: f32 = 0.046;

/// A list for each thing that a pixel needs to be developed.
pub(in crate::render) struct Traced {
    pub width: u32,
    /// Times the exposure, and in w the fraction of the pixel that it covers.
    pub light: Vec<Vec4>,
    /// Colour that is added after the tone map.
    pub flat: Vec<Vec3>,
    /// The fraction of the background that shows.
    pub through: Vec<Vec3>,
}

impl Renderer {
    /// Traces the parts of `list` for which [`DrawList::is_traced`] holds.
    pub(in crate::render) fn trace(
        &self,
        list: &DrawList,
        stage: &Stage,
        mut world: World,
    ) -> Result<Traced, Error> {
        let seen: HashSet<_> =
            list.parts.iter().filter(|part| list.is_traced(part)).map(|part| part.identity()).collect();
        world
            .instances
            .iter_mut()
            .for_each(|instance| instance.is_seen = seen.contains(&instance.part.identity()));

        let size = list.view.size;
        let (width, count) = (size.x as usize, size.element_product() as usize);
        let (mut pixels, mut noisy) = (filled(count)?, filled(count)?);
        let (band, tiles) = (width * TILE as usize, (size + TILE - 1) / TILE);
        let is_occupied = occupied_tiles(list, &world, tiles);
        let bands = pixels.par_chunks_mut(band).zip(noisy.par_chunks_mut(band)).enumerate().with_max_len(1);
        bands.for_each(|(row, (pixels, noisy)): (_, (&mut [Pixel], &mut [Noisy]))| {
            let columns = (0..tiles.x).into_par_iter().with_min_len(4);
            let tallies = columns.map_init(
                || Wave::new(stage, &world),
                |wave, column| {
                    is_occupied[row * tiles.x as usize + column as usize]
                        .then(|| self.tile(list, stage, wave, uvec2(column, row as u32) * TILE))
                },
            );
            let tallies: Vec<_> = tallies.collect();
            for (nth, (pixel, noisy)) in (0..).zip(pixels.iter_mut().zip(noisy)) {
                let (x, y) = (nth % size.x, nth / size.x);
                match &tallies[(x / TILE) as usize] {
                    Some(tallies) => (*pixel, *noisy) = tallies[(y * TILE + x % TILE) as usize].means(),
                    None => pixel.open = 1.0,
                }
            }
            self.progress.advance(1.0 / tiles.y as f32);
        });
        denoise::denoise(size, &stage.sight, &pixels, &mut noisy, &self.allowance.cancel);

        let mut traced =
            Traced { width: size.x, light: filled(count)?, flat: filled(count)?, through: filled(count)? };
        for (nth, (pixel, noisy)) in pixels.iter().zip(noisy).enumerate() {
            traced.light[nth] = (pixel.guide * noisy.ratio).extend(pixel.cover);
            (traced.flat[nth], traced.through[nth]) =
                (pixel.flat.into(), (noisy.through * pixel.cover + pixel.open).min(Vec3::ONE.into()).into());
        }
        Ok(traced)
    }

    fn tile(&self, list: &DrawList, stage: &Stage, wave: &mut Wave, corner: UVec2) -> Vec<Tally> {
        let mut tallies = vec![Tally::default(); (TILE * TILE) as usize];
        for round in (0..MOST_ROUNDS).take_while(|_| !self.allowance.cancel.is_cancelled()) {
            wave.samples.clear();
            for nth in 0..TILE * TILE {
                start_paths(list, stage, wave, corner + uvec2(nth % TILE, nth / TILE), round);
            }
            wave.run();
            for (tally, samples) in tallies.iter_mut().zip(wave.samples.chunks(LANES)) {
                samples.iter().for_each(|sample| {
                    tally.add(sample, stage.film.exposure, stage.film.tone_map != ToneMap::None)
                });
            }
            if tallies.iter().map(Tally::visible_variance).sum::<f32>() < NOISE.powi(2) * tallies.len() as f32
            {
                break;
            }
        }
        tallies
    }
}

/// For each tile, whether it may show anything.
fn occupied_tiles(list: &DrawList, world: &World, tiles: UVec2) -> Vec<bool> {
    let mut is_occupied = vec![false; tiles.element_product() as usize];
    let mut occupy = |[first, end]: [UVec2; 2]| {
        let (first, last) = (first / TILE, (end - 1) / TILE);
        (first.y..=last.y).for_each(|row| {
            is_occupied[(row * tiles.x) as usize..][first.x as usize..=last.x as usize].fill(true)
        });
    };
    world
        .instances
        .iter()
        .filter(|instance| instance.is_seen)
        .for_each(|instance| instance.cover(&list.view, 3 * TILE, &mut occupy));
    is_occupied
}

/// Adds the 16 samples of one `round` of `pixel`.
fn start_paths(list: &DrawList, stage: &Stage, wave: &mut Wave, pixel: UVec2, round: u32) {
    let ((near, far), seed) =
        (list.view.camera.projection.depth_range(), random::derive(pixel.y << 16 | pixel.x, 0));
    let samples: [u32; LANES] =
        std::array::from_fn(|lane| (round * LANES as u32 + lane as u32).reverse_bits());
    let offsets: [Vec2; LANES] = dispatch!(vector_level(), simd => {
        let offsets = random::pair(U32s::splat(simd, seed), U32s::simd_from(simd, samples), 6);
        std::array::from_fn(|lane| offsets.lane(lane))
    });
    // The samples themselves average over the pixel, so textures are read more finely than that.
    let [width, spread] = stage.sight.cone().map(|size| size * 0.4);
    for (offset, sample) in offsets.into_iter().zip(samples) {
        let [start, step] = stage.sight.line(pixel.as_vec2() + offset);
        let (direction, length) = step.normalize_and_length();
        let ray = Ray { origin: start + step * near as f32, direction, reach: (far - near) as f32 * length };
        if pixel.cmplt(list.view.size).all() {
            wave.paths.push(Path::new(
                ray,
                [width + spread * near as f32, spread],
                wave.samples.len() as u16,
                [seed, sample],
            ));
        }
        wave.samples.push(Sample::along(direction));
    }
}

fn filled<T: Clone + Default>(count: usize) -> Result<Vec<T>, Error> {
    let mut list = Vec::new();
    list.try_reserve_exact(count).map_err(|_| rastrum_raster::Error::OutOfMemory(count * size_of::<T>()))?;
    list.resize(count, T::default());
    Ok(list)
}

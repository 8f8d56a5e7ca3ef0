//! Choosing the 256 colours of a GIF frame.
//!
//! Colours are gathered into the finest cells of which there are few enough, so that the greys of a plain model
//! stay exact. The group of cells with the greatest error is then split until the palette is full, and each
//! cell takes its nearest colour. There is no dithering, which would crawl as the model turns.

use rastrum_math::glam::Vec3A;

use super::still::pixel_over_white;

/// More cells than this take longer to split than they improve the palette.
const MOST_CELLS: usize = 1 << 13;
/// Where the cells are 16 levels wide, all of them fit.
const WIDEST_SHIFT: u32 = 4;
/// The first index is kept for the background, which must not flicker.
const BACKGROUND: u16 = 0;

pub(super) struct Indexed {
    pub palette: Vec<[u8; 3]>,
    pub indices: Vec<u8>,
    pub transparent: Option<u8>,
}

/// The mean colour and the number of the pixels in a cell.
#[derive(Clone, Copy, Default)]
struct Cell {
    color: Vec3A,
    pixels: f32,
}

impl Indexed {
    /// With `has_alpha`, pixels that are less than half opaque are absent. Else all are laid over white.
    pub fn new(pixels: &[[u8; 4]], has_alpha: bool) -> Self {
        let background = pixel_over_white(pixels[0]);
        let color_of = |pixel: [u8; 4]| match has_alpha {
            true => (pixel[3] >= 128).then_some([pixel[0], pixel[1], pixel[2]]),
            false => Some(pixel_over_white(pixel)).filter(|&color| color != background),
        };
        let mut cell_numbers = vec![BACKGROUND; pixels.len()];
        let cells = (0..=WIDEST_SHIFT).find_map(|shift| gather(pixels, color_of, shift, &mut cell_numbers));
        let cells = cells.unwrap_or_default();

        let colors = split_into(cells.clone(), 255);
        let axes = [0, 1, 2].map(|axis| colors.iter().map(|color| color[axis] as i32).collect::<Vec<_>>());
        let nearest = cells.iter().map(|cell| {
            let [r, g, b] = cell.color.round().as_ivec3().to_array();
            // With the index in the low bits, a plain minimum finds it, and is vectorised.
            let candidates = axes[0].iter().zip(&axes[1]).zip(&axes[2]).zip(1..);
            let scores = candidates
                .map(|(((x, y), z), index)| ((x - r).pow(2) + (y - g).pow(2) + (z - b).pow(2)) << 8 | index);
            scores.min().unwrap_or_default() as u8
        });
        let index_of_cell: Vec<u8> = [0].into_iter().chain(nearest).collect();
        Self {
            palette: [background]
                .into_iter()
                .chain(colors.iter().map(|color| color.to_array().map(|value| value as u8)))
                .collect(),
            indices: cell_numbers.iter().map(|&number| index_of_cell[usize::from(number)]).collect(),
            transparent: has_alpha.then_some(0),
        }
    }
}

/// The cells, `1 << shift` levels wide, that hold the pixels, unless there are too many.
/// Each pixel's cell goes to `numbers`, counted from 1.
fn gather(
    pixels: &[[u8; 4]],
    color_of: impl Fn([u8; 4]) -> Option<[u8; 3]>,
    shift: u32,
    numbers: &mut [u16],
) -> Option<Vec<Cell>> {
    // An open-addressed table of keys and cell numbers, which stays at most a quarter full.
    let mut slots = vec![(0_u32, BACKGROUND); 4 * MOST_CELLS];
    let mut sums = Vec::<[u64; 4]>::new();
    for (number, &pixel) in numbers.iter_mut().zip(pixels) {
        let Some([r, g, b]) = color_of(pixel) else { continue };
        let key = u32::from_le_bytes([r >> shift, g >> shift, b >> shift, 0]);
        let mut slot = (key.wrapping_mul(0x9e37_79b1) >> 17) as usize;
        while slots[slot].1 != BACKGROUND && slots[slot].0 != key {
            slot = (slot + 1) % (4 * MOST_CELLS);
        }
        if slots[slot].1 == BACKGROUND {
            if sums.len() == MOST_CELLS {
                return None;
            }
            sums.push([0; 4]);
            slots[slot] = (key, sums.len() as u16);
        }
        *number = slots[slot].1;
        let sum = &mut sums[usize::from(*number) - 1];
        sum.iter_mut().zip([r, g, b, 1]).for_each(|(sum, value)| *sum += u64::from(value));
    }
    let cells = sums.into_iter().map(|sum| sum.map(|value| value as f32));
    Some(cells.map(|[r, g, b, pixels]| Cell { color: Vec3A::new(r, g, b) / pixels, pixels }).collect())
}

struct Group<'a> {
    cells: &'a mut [Cell],
    mean: Vec3A,
    /// The summed squares of the pixels' distances from the mean, along each axis.
    error: Vec3A,
}

impl<'a> Group<'a> {
    fn new(cells: &'a mut [Cell]) -> Self {
        let pixels: f32 = cells.iter().map(|cell| cell.pixels).sum();
        let mean = cells.iter().map(|cell| cell.color * cell.pixels).sum::<Vec3A>() / pixels;
        let error = cells.iter().map(|cell| (cell.color - mean) * (cell.color - mean) * cell.pixels).sum();
        Self { cells, mean, error }
    }

    /// The cells on each side of the mean, along the axis of the greatest error. Neither half is empty.
    fn halves(self) -> [Self; 2] {
        let axis = self.error.max_position();
        let mut below = 0;
        for nth in 0..self.cells.len() {
            if self.cells[nth].color[axis] < self.mean[axis] {
                self.cells.swap(below, nth);
                below += 1;
            }
        }
        let (low, high) = self.cells.split_at_mut(below.clamp(1, self.cells.len() - 1));
        [Self::new(low), Self::new(high)]
    }
}

/// Up to `most` colours, in whole levels, that stand for the `cells`.
fn split_into(mut cells: Vec<Cell>, most: usize) -> Vec<Vec3A> {
    let mut groups = vec![Group::new(&mut cells)];
    while groups.len() < most {
        let divisible = groups.iter().enumerate().filter(|(_, group)| group.cells.len() > 1);
        let worst =
            divisible.max_by(|(_, a), (_, b)| a.error.element_sum().total_cmp(&b.error.element_sum()));
        let Some((worst, _)) = worst else { break };
        let halves = groups.swap_remove(worst).halves();
        groups.extend(halves);
    }
    groups.iter().map(|group| group.mean.round()).collect()
}

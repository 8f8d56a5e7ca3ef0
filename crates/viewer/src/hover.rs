//! The cue for the object under the pointer: an outline, which leaves its material to be seen.

use rastrum_math::DVec2;
use rastrum_scene::Canvas;

const COLOR: u32 = 0x00ff_c24d;

/// The id at `position`, if an object is there.
pub fn id_at(ids: &Canvas, position: DVec2) -> Option<u32> {
    let (size, pixel) = (ids.size(), position.as_uvec2());
    let is_inside = position.min_element() >= 0.0 && pixel.cmplt(size).all();
    is_inside.then(|| ids.words()[(pixel.y * size.x + pixel.x) as usize]).filter(|&id| id != 0)
}

/// Colours the `pixels` that lie just outside the object with `id`, to a `width`.
pub fn outline(pixels: &mut [u32], ids: &Canvas, id: u32, width: usize) {
    let (stride, ids) = (ids.size().x as usize, ids.words());
    let mut mark_around = |x: usize, y: usize| {
        for row in y.saturating_sub(width)..(y + width + 1).min(ids.len() / stride) {
            let run = row * stride + x.saturating_sub(width)..row * stride + (x + width + 1).min(stride);
            run.filter(|&at| ids[at] != id).for_each(|at| pixels[at] = COLOR);
        }
    };
    for (y, row) in ids.chunks(stride).enumerate().filter(|(_, row)| row.contains(&id)) {
        for x in (0..stride).filter(|&x| row[x] == id) {
            let at = y * stride + x;
            let neighbours = [at.wrapping_sub(1), at + 1, at.wrapping_sub(stride), at + stride];
            if neighbours.iter().any(|&other| ids.get(other).is_some_and(|&other| other != id)) {
                mark_around(x, y);
            }
        }
    }
}

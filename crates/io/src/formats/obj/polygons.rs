//! Cutting an OBJ file's polygons, which parsing leaves as fans.

use rastrum_math::Vec3;

use super::chunk::Chunk;
use crate::geometry::corners::{Cutter, effort};

impl Chunk<'_> {
    /// The work that [`Self::cut_polygons`] may take.
    pub fn effort(&self) -> u64 {
        self.polygons.iter().map(|&(_, sides)| effort(sides)).sum()
    }

    /// Cuts the polygons properly, now that all `positions` are known.
    pub fn cut_polygons(&mut self, positions: &[Vec3]) {
        let (mut cutter, mut outline) = (Cutter::default(), Vec::new());
        for &(first, sides) in &self.polygons {
            let fan = first..first + 3 * (sides - 2);
            let unfan = |fan: &[u32], outline: &mut Vec<u32>| {
                outline.clear();
                outline.extend(fan[..2].iter().chain(fan[2..].iter().step_by(3)));
            };
            unfan(&self.corners[0][fan.clone()], &mut outline);
            let order = cutter.cut(&outline, positions);
            if order == [0, 1, 2, 0, 2, 3] {
                continue;
            }
            for corners in self.corners.iter_mut().filter_map(|corners| corners.get_mut(fan.clone())) {
                unfan(corners, &mut outline);
                corners.iter_mut().zip(order).for_each(|(corner, &nth)| *corner = outline[nth as usize]);
            }
        }
    }
}

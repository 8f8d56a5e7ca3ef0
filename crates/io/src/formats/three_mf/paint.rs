//! Painted triangles, as `TriangleSelector::serialize` writes them in PrusaSlicer, Bambu Studio and OrcaSlicer.
//!
//! The hexadecimal digits are read from the end. In each, the low two bits count the sides that are halved. With none,
//! the high two are the filament, or 3 if further digits add to it; otherwise they name the corner to start from, and
//! the children follow, the last one first.

use hashbrown::HashMap;
use rastrum_math::Vec3;

use crate::limits::Budget;
use crate::{Cause, Limit};

/// Cuts triangles up, and keeps the surface free of cracks.
pub(super) struct Subdivision {
    pub vertices: Vec<Vec3>,
    middles: HashMap<[u32; 2], u32>,
}

impl Subdivision {
    pub fn new(vertices: Vec<Vec3>) -> Self {
        Self { vertices, middles: HashMap::new() }
    }

    /// Gives each patch of `triangle` to `take`, with its filament from 1, or 0 where it is not painted.
    pub fn paint(
        &mut self,
        triangle: [u32; 3],
        code: &[u8],
        budget: &mut Budget,
        mut take: impl FnMut([u32; 3], u32),
    ) -> Result<(), Cause> {
        let mut digits = code.iter().rev().map(|&digit| char::from(digit).to_digit(16));
        let mut next =
            || digits.next().flatten().ok_or_else(|| Cause::invalid("a triangle's paint is damaged"));
        budget.spend(Limit::MeshBytes, 64 * code.len() as u64)?;
        let mut open = vec![triangle];
        while let Some(corners) = open.pop() {
            let digit = next()?;
            let [a, b, c] = [0, 1, 2].map(|nth| corners[(nth + digit as usize / 4) % 3]);
            match digit % 4 {
                0 => {
                    let (mut filament, mut has_more) = (digit / 4, digit / 4 == 3);
                    while has_more {
                        let more = next()?;
                        (filament, has_more) = (filament.saturating_add(more), more == 15);
                    }
                    take(corners, filament);
                }
                1 => {
                    let bc = self.middle(b, c);
                    open.extend([[a, b, bc], [bc, c, a]]);
                }
                2 => {
                    let (ab, ca) = (self.middle(a, b), self.middle(c, a));
                    open.extend([[a, ab, ca], [ab, b, ca], [b, c, ca]]);
                }
                _ => {
                    let (ab, bc, ca) = (self.middle(a, b), self.middle(b, c), self.middle(c, a));
                    open.extend([[a, ab, ca], [ab, b, bc], [bc, c, ca], [ab, bc, ca]]);
                }
            }
        }
        Ok(())
    }

    fn middle(&mut self, a: u32, b: u32) -> u32 {
        *self.middles.entry([a.min(b), a.max(b)]).or_insert_with(|| {
            self.vertices.push(self.vertices[a as usize] / 2.0 + self.vertices[b as usize] / 2.0);
            self.vertices.len() as u32 - 1
        })
    }

    /// Gives `triangle` to `take`, cut wherever a neighbour has halved one of its sides.
    pub fn mend(
        &self,
        triangle: [u32; 3],
        mut take: impl FnMut([u32; 3]) -> Result<(), Cause>,
    ) -> Result<(), Cause> {
        let (mut open, mut next) = (Vec::new(), Some(triangle));
        while let Some([a, b, c]) = next.take().or_else(|| open.pop()) {
            let halved = [[a, b, c], [b, c, a], [c, a, b]]
                .into_iter()
                .find_map(|[a, b, c]| Some((a, *self.middles.get(&[a.min(b), a.max(b)])?, b, c)));
            match halved {
                Some((a, middle, b, c)) => open.extend([[a, middle, c], [middle, b, c]]),
                None => take([a, b, c])?,
            }
        }
        Ok(())
    }
}

//! Smooth and flat normals.

use rastrum_math::Vec3;

use crate::{Indices, Mesh, Topology};

/// `direction` at unit length, or +Y if it has none: every normal that we make is finite.
#[inline]
pub(crate) fn unit_normal(direction: Vec3) -> Vec3 {
    let squared = direction.length_squared();
    if squared.is_normal() { direction * squared.sqrt().recip() } else { unit_normal_of_extreme(direction) }
}

/// For a direction whose square is too small or too large for `f32`.
#[cold]
fn unit_normal_of_extreme(direction: Vec3) -> Vec3 {
    direction.as_dvec3().try_normalize().map_or(Vec3::Y, |unit| unit.as_vec3())
}

impl Mesh {
    /// Gives each vertex the mean normal of the triangles that use it, weighted by their areas.
    ///
    /// This is the quick one, for each frame of a mesh that moves: it allocates nothing if the mesh
    /// has normals already. Vertices that are split, at a hard edge or a UV seam, keep separate
    /// normals; [`Self::compute_creased_normals`] smooths across them. A vertex of no triangle
    /// with an area gets +Y. Points and lines are left as they are.
    pub fn compute_smooth_normals(&mut self) {
        if self.topology != Topology::Triangles {
            return;
        }
        let Self { positions, normals, indices, .. } = self;
        normals.clear();
        normals.resize(positions.len(), Vec3::ZERO);
        match indices {
            Indices::None => {
                add_shares(
                    positions,
                    normals,
                    (0..positions.len() / 3).map(|nth| [0, 1, 2].map(|i| 3 * nth + i)),
                );
            }
            Indices::U16(indices) => {
                add_shares(positions, normals, indices.as_chunks().0.iter().map(|t| t.map(usize::from)));
            }
            Indices::U32(indices) => {
                add_shares(positions, normals, indices.as_chunks().0.iter().map(|t| t.map(|i| i as usize)));
            }
        }
        for normal in normals {
            *normal = unit_normal(*normal);
        }
    }

    /// Gives each triangle vertices of its own, with its normal.
    ///
    /// Called again after the vertices have moved, it allocates nothing. Points and lines are left
    /// as they are.
    pub fn compute_flat_normals(&mut self) {
        if self.topology == Topology::Triangles {
            self.unweld();
            self.compute_smooth_normals();
        }
    }
}

fn add_shares(positions: &[Vec3], sums: &mut [Vec3], triangles: impl Iterator<Item = [usize; 3]>) {
    for [a, b, c] in triangles {
        let share = (positions[b] - positions[a]).cross(positions[c] - positions[a]);
        sums[a] += share;
        sums[b] += share;
        sums[c] += share;
    }
}

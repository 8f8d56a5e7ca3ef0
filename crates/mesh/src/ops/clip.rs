//! Cutting a mesh off at a plane.

use std::ops::{Add, Mul};

use rastrum_math::{DVec4, Vec3};

use crate::{Indices, Mesh};

/// A new vertex: the two old ones that it lies between, and how far towards the second.
type Mix = (u32, u32, f32);

impl Mesh {
    /// What lies where `plane.dot(position.extend(1.0))` is below 0, and the rim that the cut leaves: a line for each
    /// triangle that the plane crosses. Seen from the side that is cut away, the rim of a solid runs counter-clockwise.
    pub fn clipped(&self, plane: DVec4) -> (Mesh, Vec<[Vec3; 2]>) {
        let heights: Vec<_> = self.positions.iter().map(|at| plane.dot(at.as_dvec3().extend(1.0))).collect();
        let is_kept = |vertex: u32| heights[vertex as usize] < 0.0;
        let (mut mixes, mut numbers) = (Vec::<Mix>::new(), vec![u32::MAX; heights.len()]);
        // Always from the kept end, so that both triangles at an edge get the very same point.
        let mut between = |kept: u32, other: u32| {
            let (low, high) = (heights[kept as usize], heights[other as usize]);
            let number = &mut numbers[kept as usize];
            if kept == other && *number != u32::MAX {
                return *number;
            } else if kept == other {
                *number = mixes.len() as u32;
            }
            mixes.push((kept, other, if kept == other { 0.0 } else { (low / (low - high)) as f32 }));
            mixes.len() as u32 - 1
        };
        let (count, mut corners, mut rim) = (self.topology.corners(), Vec::new(), Vec::new());
        for first in (0..self.primitive_count()).map(|nth| nth * count) {
            let old = [0, 1, 2].map(|corner| self.index(first + corner % count));
            let old = &old[..count];
            if old.iter().all(|&vertex| is_kept(vertex)) {
                corners.extend(old.iter().map(|&vertex| between(vertex, vertex)));
            } else if !old.iter().all(|&vertex| heights[vertex as usize].is_finite()) {
                continue;
            } else if let Some(at) =
                (0..count).find(|&at| is_kept(old[at]) && !is_kept(old[(at + 1) % count]))
            {
                let [last, gone, third] = [0, 1, 2].map(|step| old[(at + step) % count]);
                let (last_corner, exit) = (between(last, last), between(last, gone));
                corners.extend([last_corner, exit]);
                if count == 3 {
                    let entry = if is_kept(third) { between(third, gone) } else { between(last, third) };
                    corners.push(entry);
                    corners.extend(
                        is_kept(third).then(|| [last_corner, entry, between(third, third)]).iter().flatten(),
                    );
                    rim.push([entry, exit]);
                }
            }
        }
        let mesh = Mesh {
            topology: self.topology,
            positions: mixed(&self.positions, &mixes),
            normals: mixed(&self.normals, &mixes).into_iter().map(Vec3::normalize_or_zero).collect(),
            tangents: mixed(&self.tangents, &mixes),
            uvs: mixed(&self.uvs, &mixes),
            second_uvs: mixed(&self.second_uvs, &mixes),
            colors: mixed(&self.colors, &mixes),
            indices: Indices::narrowed(corners),
        };
        let rim = rim.into_iter().map(|line| line.map(|end| mesh.positions[end as usize])).collect();
        (mesh, rim)
    }
}

/// Each mix of `list`. It is exact at both ends.
fn mixed<T: Copy + Add<Output = T> + Mul<f32, Output = T>>(list: &[T], mixes: &[Mix]) -> Vec<T> {
    let mix = |&(from, to, share): &Mix| list[from as usize] * (1.0 - share) + list[to as usize] * share;
    mixes.iter().filter(|_| !list.is_empty()).map(mix).collect()
}

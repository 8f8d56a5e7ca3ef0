//! Smooth and flat normals.

use rastrum_math::glam::{Mat4, Vec3, Vec3A, Vec4, Vec4Swizzles};

use crate::{Indices, Mesh, Topology, memory};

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
    /// This is the quick one, for each frame of a mesh that moves: after the first call, it
    /// allocates nothing. Vertices that are split, at a hard edge or a UV seam, keep separate
    /// normals; [`Self::compute_creased_normals`] smooths across them. A vertex of no triangle
    /// with an area, or beside a position that is not finite, gets +Y. Points and lines are left as
    /// they are.
    pub fn compute_smooth_normals(&mut self) {
        if self.topology != Topology::Triangles {
            return;
        }
        let Self { positions, normals, indices, .. } = self;
        // The sums take four floats each, so that adding to one is a single vector operation. They
        // lie in the normals' own memory, and are packed down to three floats at the end.
        let vertices = positions.len();
        let room = (4 * vertices.next_multiple_of(4)).div_ceil(3);
        memory::restart(normals, room);
        normals.resize(room, Vec3::ZERO);
        let floats: &mut [f32] = bytemuck::cast_slice_mut(normals);
        let sums = &mut floats.as_chunks_mut().0[..vertices];
        match indices {
            Indices::None => {
                for (corners, sums) in positions.as_chunks().0.iter().zip(sums.as_chunks_mut().0) {
                    *sums = [share(corners.map(|corner| corner.extend(0.0))).to_array(); 3];
                }
            }
            Indices::U16(indices) => add_shares(positions, indices.as_chunks().0, sums),
            Indices::U32(indices) => add_shares(positions, indices.as_chunks().0, sums),
        }
        normalize_and_pack(floats, vertices);
        normals.truncate(vertices);
    }

    /// Whether the normals of the `nth` triangle point to its back. Those that lie nearly in its plane do not.
    ///
    /// # Panics
    /// If the mesh has no such triangle.
    #[inline]
    pub fn has_normals_behind(&self, nth: usize) -> bool {
        let [a, b, c] = [self.index(3 * nth), self.index(3 * nth + 1), self.index(3 * nth + 2)];
        let at =
            |list: &[Vec3], vertex: u32| list.get(vertex as usize).map_or(Vec3A::NAN, |&value| value.into());
        let normal = at(&self.normals, a) + at(&self.normals, b) + at(&self.normals, c);
        let first = at(&self.positions, a);
        let (one, other) = (at(&self.positions, b) - first, at(&self.positions, c) - first);
        one.cross(other).dot(normal) < 0.0
            && one.normalize().cross(other.normalize()).normalize().dot(normal.normalize()) < -0.1
    }

    /// Turns each triangle's normals and tangents round if they [point to its back](Self::has_normals_behind). Vertices
    /// are split where that needs it.
    pub fn turn_normals_to_front(&mut self) {
        if self.topology != Topology::Triangles || self.normals.is_empty() {
            return;
        }
        let signs: Vec<f32> = (0..self.primitive_count())
            .map(|nth| if self.has_normals_behind(nth) { -1.0 } else { 1.0 })
            .collect();
        let corners = (0..3 * signs.len()).map(|corner| (corner, &signs[corner / 3]));
        let signs = self.split_at(vec![1.0; self.positions.len()], corners);
        self.normals.iter_mut().zip(&signs).for_each(|(normal, sign)| *normal *= sign);
        self.tangents.iter_mut().zip(&signs).for_each(|(tangent, sign)| *tangent *= sign);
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

/// A triangle's normal, twice as long as its area. The fourth float means nothing.
#[inline(always)]
fn share([a, b, c]: [Vec4; 3]) -> Vec4 {
    let (u, v) = (b - a, c - a);
    (u * v.yzxw() - u.yzxw() * v).yzxw()
}

fn add_shares<I: Copy + Into<u32>>(positions: &[Vec3], triangles: &[[I; 3]], sums: &mut [[f32; 4]]) {
    let floats: &[f32] = bytemuck::cast_slice(positions);
    let followed = positions.len().saturating_sub(1);
    let sums = &mut sums[..positions.len()];
    // All positions but the last can be read in one piece, together with the float that follows.
    let position = |vertex: usize| {
        if vertex < followed {
            Vec4::from_slice(&floats[3 * vertex..3 * vertex + 4])
        } else {
            last_position(positions, vertex)
        }
    };
    let mut add = |vertex: usize, share: Vec4| sums[vertex] = (Vec4::from(sums[vertex]) + share).into();
    let vertices = |[a, b, c]: [I; 3]| [a.into() as usize, b.into() as usize, c.into() as usize];

    let mut rest = triangles;
    while let [first, others @ ..] = rest {
        rest = others;
        let [a, b, c] = vertices(*first);
        let (at_a, at_c) = (position(a), position(c));
        let mut shared = share([at_a, position(b), at_c]);
        add(b, shared);
        // The halves of a quad have two vertices in common, which are then read and added to once.
        if let [second, others @ ..] = rest
            && let [fan_a, fan_c, d] = vertices(*second)
            && (fan_a, fan_c) == (a, c)
        {
            rest = others;
            let second = share([at_a, at_c, position(d)]);
            add(d, second);
            shared += second;
        }
        add(a, shared);
        add(c, shared);
    }
}

#[cold]
#[inline(always)]
fn last_position(positions: &[Vec3], vertex: usize) -> Vec4 {
    positions[vertex].extend(0.0)
}

/// Turns sums of four floats into unit normals of three, four at a time. Writing stays behind reading.
fn normalize_and_pack(floats: &mut [f32], vertices: usize) {
    for group in 0..vertices.div_ceil(4) {
        let sums = Mat4::from_cols_slice(&floats[16 * group..][..16]);
        let Mat4 { x_axis: x, y_axis: y, z_axis: z, .. } = sums.transpose();
        let squared = x * x + y * y + z * z;
        let packed = &mut floats[12 * group..][..13];
        if (squared.cmpge(Vec4::splat(f32::MIN_POSITIVE)) & squared.cmple(Vec4::MAX)).all() {
            let scale = squared.sqrt().recip();
            (sums.x_axis * scale.xxxx()).write_to_slice(packed);
            (sums.y_axis * scale.yyyy()).write_to_slice(&mut packed[3..]);
            (sums.z_axis * scale.zzzz()).write_to_slice(&mut packed[6..]);
            (sums.w_axis * scale.wwww()).write_to_slice(&mut packed[9..]);
        } else {
            for nth in 0..4 {
                unit_normal(sums.col(nth).truncate()).write_to_slice(&mut packed[3 * nth..]);
            }
        }
    }
}

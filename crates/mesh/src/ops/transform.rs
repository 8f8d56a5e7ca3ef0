//! Moving a mesh, and turning it inside out. None of it allocates.

use rastrum_math::{Affine3A, LinearMap, Mat3, Vec4};

use super::normals::unit_normal;
use crate::mesh::for_each_list;
use crate::{Indices, Mesh, Topology};

impl Mesh {
    /// Moves the positions, and turns the normals and tangents to match.
    ///
    /// Normals stay square to the surface under an uneven scale. A mirroring transform also reverses
    /// the winding, so that the outside stays the front.
    pub fn transform(&mut self, transform: Affine3A) {
        let linear = Mat3::from(transform.matrix3);
        let handedness = if linear.as_dmat3().is_mirrored() { -1.0 } else { 1.0 };
        let for_normals = linear.as_dmat3().normal_matrix().as_mat3();

        for position in &mut self.positions {
            *position = transform.transform_point3(*position);
        }
        for normal in &mut self.normals {
            *normal = unit_normal(for_normals * *normal);
        }
        for tangent in &mut self.tangents {
            *tangent = unit_normal(linear * tangent.truncate()).extend(tangent.w * handedness);
        }
        if handedness < 0.0 {
            self.reverse_winding();
        }
    }

    /// [`Self::transform`], for use in an expression.
    #[must_use]
    pub fn transformed(mut self, transform: Affine3A) -> Self {
        self.transform(transform);
        self
    }

    /// Turns the mesh inside out: reverses both the winding and the normals.
    pub fn flip(&mut self) {
        self.reverse_winding();
        for normal in &mut self.normals {
            *normal = -*normal;
        }
        for tangent in &mut self.tangents {
            *tangent *= Vec4::new(1.0, 1.0, 1.0, -1.0);
        }
    }

    /// Swaps clockwise and counter-clockwise, and leaves the normals. Each triangle keeps its first corner.
    pub fn reverse_winding(&mut self) {
        fn swap_corners<T>(corners: &mut [T]) {
            corners.as_chunks_mut::<3>().0.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        if self.topology != Topology::Triangles {
            return;
        }
        match &mut self.indices {
            Indices::None => {
                for_each_list!(self, |list| swap_corners(list));
            }
            Indices::U16(indices) => swap_corners(indices),
            Indices::U32(indices) => swap_corners(indices),
        }
    }
}

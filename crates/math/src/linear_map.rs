//! What a transform does to the sides and the normals of a surface.

use glam::{DMat3, Mat3A};

/// The linear part of a transform.
pub trait LinearMap: Sized {
    /// Whether it swaps clockwise and counter-clockwise. A map that squashes space flat does not: the sign of its
    /// determinant is only rounding.
    fn is_mirrored(&self) -> bool;

    /// The matrix that turns normals. They keep their side of the surface, and need normalising afterwards.
    ///
    /// It is the matrix of cofactors, scaled to entries of at most 1. That points as the inverse transpose does,
    /// and exists for a flat map too.
    #[must_use]
    fn normal_matrix(&self) -> Self;
}

macro_rules! linear_map {
    ($Matrix:ty, $Float:ty) => {
        impl LinearMap for $Matrix {
            #[inline]
            fn is_mirrored(&self) -> bool {
                let (determinant, Self { x_axis, y_axis, z_axis }) = (self.determinant(), self);
                determinant < 0.0 && determinant < -1e-6 * x_axis.length() * y_axis.length() * z_axis.length()
            }

            #[inline]
            fn normal_matrix(&self) -> Self {
                let Self { x_axis: x, y_axis: y, z_axis: z } = *self;
                let [a, b, c] = [y.cross(z), z.cross(x), x.cross(y)];
                let largest = a.abs().max(b.abs()).max(c.abs()).max_element().max(<$Float>::MIN_POSITIVE);
                Self::from_cols(a, b, c) * (if self.is_mirrored() { -1.0 } else { 1.0 } / largest)
            }
        }
    };
}

linear_map!(DMat3, f64);
linear_map!(Mat3A, f32);

//! Area and volume.

use crate::Mesh;
use crate::polygon::area_normal;

impl Mesh {
    /// The area of the triangles.
    pub fn area(&self) -> f64 {
        self.triangle_positions().fold(0.0, |sum, triangle| sum + area_normal(&triangle).length()) / 2.0
    }

    /// The volume inside a [closed](Self::is_closed) mesh; negative if it is inside out.
    pub fn volume(&self) -> f64 {
        // Cones from a point of the mesh lose no precision when it is far from the origin.
        let Some([apex, ..]) = self.triangle_positions().next() else { return 0.0 };
        let cones = self
            .triangle_positions()
            .map(|triangle| area_normal(&triangle).dot(triangle[0].as_dvec3() - apex.as_dvec3()));
        cones.sum::<f64>() / 6.0
    }
}

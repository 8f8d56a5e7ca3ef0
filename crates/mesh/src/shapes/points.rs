//! Random points.

use rastrum_math::{Vec3, vec3};

use super::Shape;
use super::grid::{check_size, clear_vertices};
use crate::{Indices, Mesh, MeshError, Topology, check};

/// Points spread evenly at random. A seed gives the same points on every machine.
///
#[doc = picture!("points")]
#[derive(Clone, Copy, Debug)]
pub struct PointCloud {
    /// 1000 by default.
    pub count: u32,
    /// Where the points lie.
    pub region: Region,
    /// The region's radius, or half its side: 1 by default.
    pub radius: f32,
    /// 0 by default.
    pub seed: u64,
}

/// Where the points of a [`PointCloud`] lie.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Region {
    /// Inside a cube.
    #[default]
    Cube,
    /// Inside a sphere.
    Ball,
    /// On a sphere, with normals.
    Sphere,
}

impl Default for PointCloud {
    fn default() -> Self {
        Self { count: 1000, region: Region::default(), radius: 1.0, seed: 0 }
    }
}

impl Shape for PointCloud {
    fn build_into(&self, mesh: &mut Mesh) -> Result<(), MeshError> {
        check::at_least("count", self.count, 1)?;
        check::positive("radius", self.radius)?;
        check_size(self.count.into())?;
        clear_vertices(mesh);
        (mesh.topology, mesh.indices) = (Topology::Points, Indices::None);

        let mut random = SplitMix64(self.seed);
        let in_cube =
            std::iter::repeat_with(|| vec3(random.signed_unit(), random.signed_unit(), random.signed_unit()));
        let points = in_cube.filter_map(|point: Vec3| match self.region {
            Region::Cube => Some(point),
            _ if point.length_squared() > 1.0 => None,
            Region::Ball => Some(point),
            Region::Sphere => point.try_normalize(),
        });
        mesh.positions.reserve_exact(self.count as usize);
        mesh.positions.extend(points.take(self.count as usize));
        if self.region == Region::Sphere {
            mesh.normals.extend(&mesh.positions);
        }
        mesh.positions.iter_mut().for_each(|position| *position *= self.radius);
        Ok(())
    }
}

/// Steele, Lea and Flood's generator. It is spelt out here, as a seed's points must never change.
struct SplitMix64(u64);

impl SplitMix64 {
    /// The next number in -1..1.
    fn signed_unit(&mut self) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) >> 40) as f32 / (1 << 23) as f32 - 1.0
    }
}

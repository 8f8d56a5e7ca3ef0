//! The light that comes from all around a scene.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use rastrum_math::{UVec2, Vec2, Vec3, uvec2};

use crate::once::Prepared;

/// A panorama of radiance, in the equirectangular projection. Clones share it, and what is prepared from it.
///
/// Its top row is straight up. With +Y up, a direction lies at u = 0.5 + atan2(z, x) / 2π, as in three.js and Blender.
#[derive(Clone)]
pub struct Environment {
    size: UVec2,
    radiance: Arc<Vec<Vec3>>,
    #[cfg_attr(not(feature = "render"), expect(dead_code, reason = "only the renderer prepares"))]
    pub(crate) prepared: Prepared,
}

impl Environment {
    /// The greatest width or height.
    pub const MAX_SIZE: u32 = 16384;

    /// An environment from rows of linear colours, from the top. What is negative or not a number counts as 0.
    ///
    /// `None` if a side is 0 or above [`Self::MAX_SIZE`], or there is not one colour for each texel.
    pub fn new(size: UVec2, mut radiance: Vec<Vec3>) -> Option<Self> {
        // A camera's sensor that overflows on the sun leaves infinity in a file of half floats.
        const BRIGHTEST: f32 = 65504.0;
        let fits = size.min_element() > 0 && size.max_element() <= Self::MAX_SIZE;
        for color in &mut radiance {
            *color = color.map(|value| if value == f32::INFINITY { BRIGHTEST } else { value.max(0.0) });
        }
        (fits && radiance.len() == size.element_product() as usize).then(|| Self {
            size,
            radiance: Arc::new(radiance),
            prepared: Prepared::default(),
        })
    }

    /// An environment of about `height` rows, with the `radiance` that comes from each unit direction.
    pub fn from_fn(height: u32, radiance: impl Fn(Vec3) -> Vec3) -> Self {
        let size = uvec2(2, 1) * height.clamp(1, Self::MAX_SIZE / 2);
        Self::new(size, directions(size).map(radiance).collect()).expect("the size fits")
    }

    /// Width and height.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Its rows, from the top.
    pub fn radiance(&self) -> &[Vec3] {
        &self.radiance
    }
}

/// The unit direction of each texel of a panorama.
pub(crate) fn directions(size: UVec2) -> impl Iterator<Item = Vec3> {
    let fraction = |nth: u32, count: u32| (nth as f32 + 0.5) / count as f32;
    let around: Arc<[Vec2]> = (0..size.x).map(|x| Vec2::from_angle(fraction(x, size.x) * TAU - PI)).collect();
    (0..size.y).flat_map(move |y| {
        let ((radius, height), around) = ((fraction(y, size.y) * PI).sin_cos(), around.clone());
        (0..around.len()).map(move |x| Vec3::new(around[x].x * radius, height, around[x].y * radius))
    })
}

impl PartialEq for Environment {
    fn eq(&self, other: &Self) -> bool {
        self.size == other.size
            && (Arc::ptr_eq(&self.radiance, &other.radiance) || self.radiance == other.radiance)
    }
}

impl std::fmt::Debug for Environment {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Environment").field("size", &self.size).finish_non_exhaustive()
    }
}

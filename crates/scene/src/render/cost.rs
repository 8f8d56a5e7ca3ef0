//! What a picture will take, found before it is drawn.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use rastrum_math::glam::Vec4Swizzles;
use rastrum_math::{Camera, Cancel, DMat4, Mat4, UVec2, Vec2, Vec4};
use rastrum_mesh::{Mesh, Topology};

use super::{Quality, Settings, Shading};
use crate::{AlphaMode, Scene};

/// Work is counted for at most so many pixels: a larger picture is the user's own choice.
const MOST_PIXELS: f32 = (1 << 20) as f32;
/// The steps of a primitive before its pixels; of shading a pixel; and of each light there.
const PRIMITIVE_STEPS: f32 = 20.0;
const SHADING_STEPS: f32 = 32.0;
const LIGHT_STEPS: f32 = 4.0;
/// An estimate looks at about so many primitives.
const SAMPLES: u64 = 4096;

/// About how much time and memory one picture of a scene takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cost {
    /// In steps, each about the depth test of one pixel. A primitive takes 20, and one for each pixel that it covers.
    /// Shading a pixel takes 32, and 4 for each light: once, and again for each surface there that is not opaque.
    /// A picture of over a megapixel counts as one of that size.
    pub work: u64,
    /// The bytes that each picture takes while it is drawn, beside its target.
    pub frame_bytes: u64,
    /// The bytes that all pictures of the scene share, beside what [`Renderer::set_memory`](super::Renderer::set_memory) covers.
    pub shared_bytes: u64,
}

impl Cost {
    /// From a random few of the primitives, so that it takes next to no time.
    pub fn estimate(scene: &Scene, camera: &Camera, settings: &Settings, size: UVec2) -> Self {
        let primitives: u64 =
            scene.placed().map(|(_, geometry)| geometry.mesh().primitive_count() as u64).sum();
        Self::new(scene, (camera, size), settings, (primitives / SAMPLES).max(1), &Cancel::default())
    }

    /// From every primitive, or from those that come before `cancel` stops it.
    pub fn count(scene: &Scene, camera: &Camera, settings: &Settings, size: UVec2, cancel: &Cancel) -> Self {
        Self::new(scene, (camera, size), settings, 1, cancel)
    }

    /// Looks at one in about `stride` primitives.
    fn new(
        scene: &Scene,
        (camera, size): (&Camera, UVec2),
        settings: &Settings,
        stride: u64,
        cancel: &Cancel,
    ) -> Self {
        let is_lit = settings.shading == Shading::Pbr;
        let lights = if is_lit {
            settings.lights.len() + scene.lights.len() * usize::from(settings.scene_lights)
        } else {
            0
        };
        let (shading, pixels) =
            (SHADING_STEPS + LIGHT_STEPS * lights as f32, size.as_vec2().element_product());
        let (to_clip, random) = (camera.to_clip(size), RandomState::new());
        let (mut steps, mut covered, mut tiles, mut looks) = (0.0, 0.0, 0.0, 0_u64);
        let (mut next, mut parts, mut has_glass) = (random.hash_one(()) % stride, 0, false);
        let (mut shared_bytes, mut line_bytes, mut known) = (0, 0, HashSet::new());
        for (_, object) in scene.shown() {
            for part in &object.parts {
                let Some((geometry, material)) =
                    scene.geometries.get(part.mesh.0).zip(scene.materials.get(part.material.0))
                else {
                    continue;
                };
                let (mesh, is_glass) = (geometry.mesh(), material.transmission > 0.0);
                let copies = usize::from(material.double_sided && !mesh.normals.is_empty())
                    + 6 * usize::from(material.needs_tangents() && mesh.tangents.is_empty());
                if known.insert((part.mesh, copies)) {
                    let each = 16 + if settings.outline.is_some() { 160 } else { 0 };
                    shared_bytes += (copies * geometry.bytes() + each * mesh.primitive_count()) as u64;
                }
                // About a quarter of a rough surface's edges are on its silhouette.
                line_bytes += settings.outline.map_or(0, |_| 4096 + 8 * mesh.primitive_count() as u64);
                (parts, has_glass) = (parts + 1, has_glass | is_glass);
                let each = if material.alpha_mode != AlphaMode::Opaque || is_glass { shading } else { 1.0 };
                let to_clip = (to_clip * DMat4::from(object.transform)).as_mat4();
                while next < mesh.primitive_count() as u64
                    && !(looks.is_multiple_of(1 << 16) && cancel.is_cancelled())
                {
                    let (area, extent) = footprint(mesh, next as usize, &to_clip, size.as_vec2(), settings);
                    let counted = area * (MOST_PIXELS / pixels).min(1.0);
                    steps += f64::from(PRIMITIVE_STEPS + counted * each);
                    covered += f64::from(counted);
                    tiles +=
                        f64::from(if area > 0.0 { (extent / 64.0 + 1.0).element_product() } else { 0.0 });
                    looks += 1;
                    next += if stride > 1 { 1 + random.hash_one(looks) % (2 * stride - 1) } else { 1 };
                }
                next = next.saturating_sub(mesh.primitive_count() as u64);
            }
        }
        let [steps, covered, tiles] = [steps, covered, tiles].map(|sum| sum * stride as f64);
        let is_traced = is_lit && settings.quality == Quality::High;
        let shadow_maps =
            u8::from(is_lit && settings.quality == Quality::Standard) + u8::from(settings.ground.is_some());
        // The probes of a shadow map grow far more slowly than the pixels.
        let probes = pixels.min(1e5 * pixels.powf(0.2)) * if lights > 0 { 1.0 } else { 0.4 };
        let buffers = pixels * (f32::from(is_traced) * 200.0 + f32::from(has_glass && is_lit) * 80.0)
            + probes * 176.0 * f32::from(shadow_maps);
        Self {
            work: (steps + covered.min(pixels.min(MOST_PIXELS).into()) * f64::from(shading)) as u64,
            frame_bytes: buffers as u64
                + (12.0 * tiles) as u64
                + line_bytes
                + 2048 * parts
                + 512 * scene.materials.len() as u64,
            shared_bytes,
        }
    }
}

/// About how many pixels the rasterizer visits for the `nth` primitive, and the size of its box in the picture.
fn footprint(mesh: &Mesh, nth: usize, to_clip: &Mat4, size: Vec2, settings: &Settings) -> (f32, Vec2) {
    let count = mesh.topology.corners();
    let corners = [0, 1, 2].map(|corner| {
        let position = mesh.positions.get(mesh.index(nth * count + corner % count) as usize);
        position.map_or(Vec4::NAN, |position| *to_clip * position.extend(1.0))
    });
    let outside = |clip: &Vec4| {
        clip.xyz().cmpgt(clip.www()).bitmask()
            | (clip.xyz() + clip.www().with_z(0.0)).cmplt(Default::default()).bitmask() << 3
    };
    if corners.iter().map(outside).fold(!0, |all, sides| all & sides) != 0
        || !corners.iter().all(|clip| clip.is_finite())
    {
        return (0.0, Vec2::ZERO);
    }
    let [a, b, c] = corners.map(|clip| (clip.xy() / clip.w + 1.0) * size / 2.0);
    let is_ahead = corners.iter().all(|clip| clip.w > 0.0);
    let extent = if is_ahead { a.max(b).max(c).min(size) - a.min(b).min(c).max(Vec2::ZERO) } else { size }
        .max(Vec2::ZERO);
    match mesh.topology {
        Topology::Points => (settings.point_size.powi(2), Vec2::splat(settings.point_size)),
        Topology::Lines => ((extent.max_element() + 1.0) * settings.line_width.max(4.0), extent),
        Topology::Triangles if is_ahead => (
            ((b - a).perp_dot(c - a).abs() / 2.0).min(extent.element_product()) + 2.0 * extent.element_sum(),
            extent,
        ),
        Topology::Triangles => (size.element_product(), size),
    }
}

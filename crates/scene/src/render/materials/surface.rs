//! What all stock shaders do alike: place a mesh, and find its base colour and normal.

use rastrum_math::Affine3A;
use rastrum_mesh::Mesh;
use rastrum_raster::Field;
use rastrum_raster::prelude::*;

use super::bound::{Binding, BoundMaterial, SOLID};
use crate::render::prepare::Culler;
use crate::{MapKind, Shading};

varyings! {
    pub(in crate::render) struct SharedVaryings<S> {
        /// The set that the base colour's map uses.
        pub uv: Vec2s<S>,
        /// The normal; or if the mesh has none the position, whose derivatives give the face's.
        pub facing: Vec3s<S>,
        pub color: Vec4s<S>,
    }
}

/// One mesh, in one material, at one place.
#[derive(Clone, Copy, Debug)]
pub(in crate::render) struct Surface<'a> {
    pub mesh: &'a Mesh,
    pub material: &'a BoundMaterial<'a>,
    pub shading: Shading,
    /// The point that the matrices measure vertices from.
    pub anchor: Vec3,
    pub to_clip: Mat4,
    pub culler: Option<Culler<'a>>,
    /// To the world, but measured from the eye.
    pub from_eye: Affine3A,
    pub normal_matrix: Mat3,
    /// Brings the mesh to about unit size, so that products of its derivatives fit a float.
    pub flat_scale: f32,
    /// -1 if the mesh is mirrored.
    pub handedness: f32,
    pub highlight: Vec4,
}

pub(super) type SharedFields<S> = <SharedVaryings<S> as rastrum_raster::Varyings<S>>::Fields;

impl<'a> Surface<'a> {
    pub(super) fn may_see(&self, cluster: usize) -> bool {
        self.culler.as_ref().is_none_or(|culler| culler.may_see(cluster))
    }

    /// A map that the material has, and the mesh has coordinates for.
    #[inline(always)]
    pub(super) fn map(&self, kind: MapKind) -> Option<&'a Binding<'a>> {
        self.material.maps[kind as usize].as_ref().filter(|_| !self.mesh.uvs.is_empty())
    }

    /// Whether a map uses the second set of coordinates, which it does only if there is one.
    #[inline(always)]
    pub(super) fn uses_second_uvs(&self, kind: MapKind) -> bool {
        !self.mesh.second_uvs.is_empty() && self.map(kind).is_some_and(|map| map.second_uvs)
    }

    #[inline(always)]
    pub(super) fn clip_position<S: Simd>(&self, vertices: Vertices<'_, S, Vec3>) -> Vec4s<S> {
        self.to_clip * (vertices.values() - self.anchor).extend(1.0)
    }

    #[inline(always)]
    pub(super) fn position_from_eye<S: Simd>(&self, vertices: Vertices<'_, S, Vec3>) -> Vec3s<S> {
        self.from_eye * (vertices.values() - self.anchor)
    }

    #[inline(always)]
    pub(super) fn uvs<S: Simd>(&self, vertices: Vertices<'_, S, Vec3>, second: bool) -> Vec2s<S> {
        vertices.fetch(if second { &self.mesh.second_uvs } else { &self.mesh.uvs })
    }

    /// The varyings that all shaders have. Those that will not be read are not fetched.
    #[inline(always)]
    pub(super) fn shared<S: Simd>(
        &self,
        vertices: Vertices<'_, S, Vec3>,
        needs_uv: bool,
    ) -> SharedVaryings<S> {
        let zero = Vec4s::splat(vertices.simd(), Vec4::ZERO);
        let mut shared =
            SharedVaryings { uv: zero.truncate().truncate(), facing: zero.truncate(), color: zero };
        if needs_uv {
            shared.uv = self.uvs(vertices, self.uses_second_uvs(MapKind::BaseColor));
        }
        if self.shading != Shading::Unlit {
            shared.facing = match self.mesh.normals.is_empty() {
                true => {
                    (Mat3::from(self.from_eye.matrix3) * self.flat_scale) * (vertices.values() - self.anchor)
                }
                false => self.normal_matrix * vertices.fetch(&self.mesh.normals),
            };
        }
        if self.has_colors() {
            let color = vertices.fetch(&self.mesh.colors);
            shared.color = if self.material.is_linear {
                color
            } else {
                color.truncate().saturate().linear_to_srgb().extend(color.w)
            };
        }
        shared
    }

    /// A sample of one map at the coordinates `uv`, or white if there is no such map.
    #[inline(always)]
    pub(super) fn texel<S: Simd, Sh: Shader>(
        &self,
        fragments: &mut Fragments<'_, S, Sh>,
        kind: MapKind,
        uv: Field<Vec2s<S>>,
    ) -> Vec4s<S> {
        match self.map(kind) {
            Some(map) => {
                fragments.sample_transformed(map.texture, &map.sampler, map.transform.as_ref(), |_| uv)
            }
            None => Vec4s::splat(fragments.simd(), Vec4::ONE),
        }
    }

    /// The material's colour times the vertices' and the map's. Discards what a mask cuts away.
    #[inline(always)]
    pub(super) fn base_color<S: Simd, Sh: Shader>(
        &self,
        fragments: &mut Fragments<'_, S, Sh>,
        shared: SharedFields<S>,
    ) -> Vec4s<S> {
        let mut color = self.texel(fragments, MapKind::BaseColor, shared.uv) * self.material.base_color;
        if self.has_colors() {
            color *= fragments.get(|_| shared.color);
        }
        if let Some(cutoff) = self.material.cutoff {
            fragments.discard(color.w.simd_lt(cutoff));
        } else if self.material.solid.is_some() {
            fragments.discard(color.w.simd_ge(SOLID));
        }
        if self.material.has_alpha { color } else { color.truncate().extend(1.0) }
    }

    /// The unit normal of the front side.
    #[inline(always)]
    pub(super) fn normal<S: Simd, Sh: Shader>(
        &self,
        fragments: &Fragments<'_, S, Sh>,
        shared: SharedFields<S>,
    ) -> Vec3s<S> {
        let normal = match self.mesh.normals.is_empty() {
            true => self.face_forward(
                fragments,
                fragments.ddy(|_| shared.facing).cross(fragments.ddx(|_| shared.facing)),
            ),
            false => fragments.get(|_| shared.facing),
        };
        normal.normalize()
    }

    /// `normal`, reversed where the back is seen.
    #[inline(always)]
    pub(super) fn face_forward<S: Simd, Sh: Shader>(
        &self,
        fragments: &Fragments<'_, S, Sh>,
        normal: Vec3s<S>,
    ) -> Vec3s<S> {
        if self.material.double_sided {
            Vec3s::select(fragments.front_facing(), normal, -normal)
        } else {
            normal
        }
    }

    /// `color` under the object's highlight.
    #[inline(always)]
    pub(super) fn highlighted<S: Simd>(&self, color: Vec3s<S>) -> Vec3s<S> {
        if self.highlight.w > 0.0 { color.lerp(self.highlight.truncate(), self.highlight.w) } else { color }
    }

    #[inline(always)]
    fn has_colors(&self) -> bool {
        !self.mesh.colors.is_empty() && !self.material.is_plain
    }
}

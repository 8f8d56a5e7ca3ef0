//! What all stock shaders do alike: place a mesh, and find its base colour and normal.

use rastrum_math::Affine3A;
use rastrum_mesh::{Mesh, Topology};
use rastrum_raster::prelude::*;
use rastrum_raster::{DataTexture, Field};

use super::bound::{Binding, BoundMaterial};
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
    /// Whether the mesh's tangents were made for this material.
    pub is_tangent_made: bool,
    /// In the pass of what lies behind glass: the depth of the nearest glass.
    pub glass_depth: Option<&'a DataTexture<'a>>,
}

/// Depths that differ by less than this fraction count as those of one surface.
const SAME_DEPTH: f32 = 2e-3;

pub(super) type SharedFields<S> = <SharedVaryings<S> as rastrum_raster::Varyings<S>>::Fields;

impl<'a> Surface<'a> {
    pub(super) fn may_see(&self, cluster: usize) -> bool {
        self.culler.as_ref().is_none_or(|culler| culler.may_see(&self.to_clip, cluster))
    }

    #[inline(always)]
    pub(super) fn cluster_bounds<S: Simd>(&self, simd: S, cluster: usize) -> Option<GroupBounds<S>> {
        self.culler.as_ref()?.bounds(simd, &self.to_clip, cluster)
    }

    pub(super) fn may_discard(&self) -> bool {
        self.material.cutoff.is_some() || self.glass_depth.is_some()
    }

    #[inline(always)]
    pub fn uses_tangents(&self) -> bool {
        !self.mesh.tangents.is_empty()
            && !self.mesh.normals.is_empty()
            && self.material.source.needs_tangents()
    }

    /// Glass does not, since the shadows are needed for what lies behind it.
    #[inline(always)]
    pub fn catches_shadows(&self) -> bool {
        self.mesh.topology == Topology::Triangles && !self.material.is_glass()
    }

    /// The world's units to one of the mesh's.
    pub fn scale(&self) -> f32 {
        let axes = self.from_eye.matrix3;
        (axes.x_axis.length() + axes.y_axis.length() + axes.z_axis.length()) / 3.0
    }

    /// A map that the material has, and the mesh has coordinates for.
    #[inline(always)]
    pub fn map(&self, kind: MapKind) -> Option<&'a Binding<'a>> {
        self.material.map(kind).filter(|_| !self.mesh.uvs.is_empty())
    }

    /// Whether a map uses the second set of coordinates, which it does only if there is one.
    #[inline(always)]
    pub fn uses_second_uvs(&self, kind: MapKind) -> bool {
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
        let material = self.material;
        if let Some(glass_depth) = self.glass_depth {
            self.discard_up_to(fragments, glass_depth);
        }
        let read = inlined!(|fragments: &mut Fragments<'_, S, Sh>| {
            let texel = self.texel(fragments, MapKind::BaseColor, shared.uv);
            let factor = Vec4s::splat(fragments.simd(), material.base_color);
            (texel, if self.has_colors() { factor * fragments.get(|_| shared.color) } else { factor })
        });
        // Each branch reads for itself, so that only a mask's values pass through memory.
        if material.cutoff.is_none() {
            let (texel, factor) = read(fragments);
            let color = texel * factor;
            return if material.has_alpha { color } else { color.truncate().extend(1.0) };
        }
        let (texel, factor) = read(fragments);
        let mut mean = None;
        if let Some((map, cutout)) = self.map(MapKind::BaseColor).zip(material.cutout.as_deref()) {
            let steps = [fragments.ddx(|_| shared.uv), fragments.ddy(|_| shared.uv)];
            mean = Some((
                fragments
                    .sample_transformed(&cutout.texture, &map.sampler, map.transform.as_ref(), |_| shared.uv),
                steps,
            ));
        }
        let color = material.masked(texel, factor, mean);
        fragments.discard(color.w.simd_lt(0.5 / 255.0));
        color.truncate().extend(color.w.min(1.0))
    }

    /// Discards the nearest glass, and what lies before it: neither may be seen through it.
    #[inline(always)]
    fn discard_up_to<S: Simd, Sh: Shader>(
        &self,
        fragments: &mut Fragments<'_, S, Sh>,
        glass_depth: &DataTexture,
    ) {
        let (pixel, depth) = (fragments.position(), fragments.depth());
        let nearest = glass_depth.load(pixel.x.to_int(), pixel.y.to_int()).x;
        fragments.discard(match self.material.is_glass() {
            true => depth.simd_gt(nearest * (1.0 - SAME_DEPTH)),
            false => depth.simd_gt(nearest * (1.0 + SAME_DEPTH)) & nearest.simd_gt(0.0),
        });
    }

    /// The unit normal of the front side.
    #[inline(always)]
    pub(super) fn normal<S: Simd, Sh: Shader>(
        &self,
        fragments: &Fragments<'_, S, Sh>,
        shared: SharedFields<S>,
    ) -> Vec3s<S> {
        self.facing(fragments, shared).normalize()
    }

    /// The same, at any length.
    #[inline(always)]
    pub(super) fn facing<S: Simd, Sh: Shader>(
        &self,
        fragments: &Fragments<'_, S, Sh>,
        shared: SharedFields<S>,
    ) -> Vec3s<S> {
        match self.mesh.normals.is_empty() {
            true => self.face_forward(
                fragments,
                fragments.ddy(|_| shared.facing).cross(fragments.ddx(|_| shared.facing)),
            ),
            false => fragments.get(|_| shared.facing),
        }
    }

    /// 1 where the front is seen, and -1 where the back is.
    #[inline(always)]
    pub(super) fn side<S: Simd, Sh: Shader>(&self, fragments: &Fragments<'_, S, Sh>) -> F32s<S> {
        match self.material.double_sided {
            true => fragments.front_facing().select(1.0, -1.0),
            false => F32s::splat(fragments.simd(), 1.0),
        }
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

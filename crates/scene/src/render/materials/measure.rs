//! The channels that are measured.

use rastrum_mesh::Topology;
use rastrum_raster::integer_output;
use rastrum_raster::prelude::*;

use super::surface::{SharedVaryings, Surface};
use crate::{Channel, MapKind, Shading};

pub(in crate::render) struct Measure<'a> {
    pub surface: Surface<'a>,
    /// One for each target.
    pub channels: &'a [Channel],
    /// The unit direction in which the camera looks.
    pub forward: Vec3,
    pub id: u32,
    /// What [`Channel::Faces`] has for the mesh's first primitive.
    pub first_face: u32,
}

impl Shader for Measure<'_> {
    type Vertex = Vec3;
    type Varyings<S: Simd> = (SharedVaryings<S>, F32s<S>);

    #[inline(always)]
    fn position<S: Simd>(&self, vertices: Vertices<'_, S, Vec3>) -> Vec4s<S> {
        self.surface.clip_position(vertices)
    }

    #[inline(always)]
    fn varyings<S: Simd>(&self, vertices: Vertices<'_, S, Vec3>) -> Self::Varyings<S> {
        let shared = self.surface.shared(vertices, self.surface.map(MapKind::BaseColor).is_some());
        (shared, self.surface.position_from_eye(vertices).dot(self.forward))
    }

    #[inline(always)]
    fn fragment<S: Simd>(&self, fragments: &mut Fragments<'_, S, Self>) -> Vec4s<S> {
        let (surface, simd, (shared, depth)) = (&self.surface, fragments.simd(), fragments.fields());
        if self.may_discard() {
            surface.base_color(fragments, shared);
        }
        let mut first = Vec4s::splat(simd, Vec4::ZERO);
        for (location, channel) in self.channels.iter().enumerate() {
            let value = match channel {
                Channel::Depth => Vec4s::splat(simd, Vec4::ONE) * fragments.get(|_| depth),
                Channel::Normals if surface.shading == Shading::Unlit => {
                    Vec4s::splat(simd, (-self.forward).extend(1.0))
                }
                Channel::Normals => {
                    surface.face_forward(fragments, surface.normal(fragments, shared)).extend(1.0)
                }
                Channel::Ids => integer_output(U32s::splat(simd, self.id)),
                Channel::Faces => integer_output(fragments.primitive() + self.first_face),
                Channel::Barycentrics => {
                    let Vec2s { x, y } = fragments.barycentric();
                    let weights = Vec3s::new(1.0 - x - y, x, y).extend(1.0);
                    if surface.mesh.topology == Topology::Points {
                        Vec4s::splat(simd, Vec4::X + Vec4::W)
                    } else {
                        weights
                    }
                }
            };
            if location == 0 { first = value } else { fragments.output(location, value) }
        }
        first
    }

    fn may_see(&self, cluster: usize, _: u32) -> bool {
        self.surface.may_see(cluster)
    }

    #[inline(always)]
    fn cluster_bounds<S: Simd>(&self, simd: S, cluster: usize, _: u32) -> Option<GroupBounds<S>> {
        self.surface.cluster_bounds(simd, cluster)
    }

    fn may_discard(&self) -> bool {
        self.surface.may_discard()
    }
}

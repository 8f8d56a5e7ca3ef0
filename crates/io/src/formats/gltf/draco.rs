//! Primitives packed by `KHR_draco_mesh_compression`.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, MeshDecoder};

use super::accessor::{Accessor, Component, Layout};
use super::schema::Whole;
use super::{Result, invalid};
use crate::Cause;

pub(super) struct Unpacked(draco_core::Mesh);

impl Unpacked {
    /// Decodes `bytes`, unless they hold more than has been allowed for.
    pub fn new(bytes: &[u8], most_vertices: usize, most_triangles: usize, most_bytes: u64) -> Result<Self> {
        let limits = DecodeLimits::default()
            .with_max_points(most_vertices as u64)
            .with_max_faces(most_triangles as u64)
            .with_max_decoded_bytes(most_bytes);
        let mut mesh = draco_core::Mesh::new();
        MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh).map_err(
            |error| {
                Cause::invalid(format_args!(
                    "the Draco data is damaged, or larger than its accessors say: {error}"
                ))
            },
        )?;
        if mesh.num_points() > most_vertices {
            invalid!("the Draco data has {} vertices, far more than its accessors say", mesh.num_points());
        }
        Ok(Self(mesh))
    }

    pub fn vertex_count(&self) -> usize {
        self.0.num_points()
    }

    pub fn indices(&self) -> Result<Vec<u32>> {
        if self.0.num_faces() == 0 && self.vertex_count() > 0 {
            invalid!("the Draco data is a point cloud, but the primitive's mode is not that of points");
        }
        Ok(self.0.faces().as_flattened().iter().map(|point| point.0).collect())
    }

    /// The values of the attribute `id`, and which of them each vertex has, unless each has its own.
    pub fn attribute(&self, id: Whole, declared: &Accessor) -> Result<(Accessor<'_>, Option<Vec<u32>>)> {
        let Some(attribute) = self.0.attribute_by_unique_id(id.0 as u32) else {
            invalid!("the Draco data has no attribute {}", id.0);
        };
        let component = match attribute.data_type() {
            DataType::Int8 => Component::I8,
            DataType::Uint8 => Component::U8,
            DataType::Int16 => Component::I16,
            DataType::Uint16 => Component::U16,
            DataType::Uint32 => Component::U32,
            DataType::Float32 => Component::F32,
            other => invalid!("a Draco attribute is of type {other:?}, which glTF lacks"),
        };
        let layout = Layout { component, width: attribute.num_components().into(), count: attribute.size() };
        let values = declared.over(attribute.buffer().data(), attribute.byte_stride() as usize, layout)?;
        let order = attribute.explicit_mapping().map(|order| order.iter().map(|value| value.0).collect());
        Ok((values, order))
    }
}

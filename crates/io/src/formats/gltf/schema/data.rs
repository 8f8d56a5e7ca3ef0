//! Buffers, accessors and meshes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Whole, objects};

/// Accessors by the name of what they hold, such as `POSITION`.
pub type Attributes = BTreeMap<String, Whole>;

objects! {
    Buffer {
        uri: Option<String>,
        name: String,
        #[serde(skip_deserializing)]
        byte_length: Whole,
    }

    BufferView(buffer: Whole, byte_length: Whole) {
        byte_offset: Whole,
        byte_stride: Whole,
        #[serde(skip_deserializing)]
        target: Whole,
        extensions: ViewExtensions,
    }

    ViewExtensions {
        #[serde(rename = "KHR_meshopt_compression", alias = "EXT_meshopt_compression")]
        meshopt: Option<Box<Meshopt>>,
    }

    Meshopt(buffer: Whole, byte_length: Whole, byte_stride: Whole, count: Whole, mode: String) {
        byte_offset: Whole,
        filter: Option<String>,
    }

    Accessor(component_type: Whole, count: Whole, #[serde(rename = "type")] kind: Kind) {
        buffer_view: Option<Whole>,
        byte_offset: Whole,
        normalized: bool,
        sparse: Option<Box<Sparse>>,
        #[serde(skip_deserializing)]
        min: Box<[f64]>,
        #[serde(skip_deserializing)]
        max: Box<[f64]>,
    }

    Sparse(count: Whole, indices: SparseList, values: SparseList) {}

    SparseList(buffer_view: Whole) {
        byte_offset: Whole,
        /// Only the indices have one.
        component_type: Whole,
    }

    Mesh {
        name: String,
        primitives: Vec<Primitive>,
        weights: Vec<f32>,
    }

    Primitive {
        attributes: Attributes,
        indices: Option<Whole>,
        material: Option<Whole>,
        mode: Option<Whole>,
        targets: Vec<Attributes>,
        extensions: PrimitiveExtensions,
    }

    PrimitiveExtensions {
        #[serde(rename = "KHR_draco_mesh_compression")]
        draco: Option<Draco>,
        #[serde(rename = "KHR_materials_variants")]
        variants: Mappings,
    }

    Mappings { mappings: Vec<Mapping> }

    Mapping(material: Whole, variants: Vec<Whole>) {}

    /// Its `attributes` name those of the compressed mesh, not accessors.
    #[derive(Eq, Hash)]
    Draco(buffer_view: Whole, attributes: Attributes) {}
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "UPPERCASE")]
pub enum Kind {
    #[default]
    Scalar,
    Vec2,
    Vec3,
    Vec4,
    Mat2,
    Mat3,
    Mat4,
}

impl Kind {
    /// The scalar, vector or 4x4 matrix of so many numbers.
    pub fn of_width(width: usize) -> Self {
        let kinds = [Self::Scalar, Self::Vec2, Self::Vec3, Self::Vec4];
        kinds.into_iter().find(|kind| kind.width() == width).unwrap_or(Self::Mat4)
    }

    /// How many numbers an element has.
    pub fn width(self) -> usize {
        match self {
            Self::Scalar => 1,
            Self::Vec2 => 2,
            Self::Vec3 => 3,
            Self::Vec4 | Self::Mat2 => 4,
            Self::Mat3 => 9,
            Self::Mat4 => 16,
        }
    }
}

//! The JSON of a glTF 2.0 file, for reading and for writing. Names and defaults are the specification's.

mod data;
mod material;
mod scene;

use serde::{Deserialize, Serialize};

pub(super) use data::*;
pub(crate) use material::*;
pub(super) use scene::*;

/// Defines JSON objects. The fields in parentheses are required. Those in braces are not, and are not written
/// while they have their type's default. A `#[serde(skip_deserializing)]` field is one that reading has no use for.
macro_rules! objects {
    ($($(#[$meta:meta])* $Name:ident
        $(($($(#[$required_meta:meta])* $required:ident: $Required:ty),+ $(,)?))?
        { $($(#[$field_meta:meta])* $field:ident: $Field:ty),* $(,)? }
    )+) => {$(
        #[derive(Clone, Default, PartialEq, serde::Deserialize, serde::Serialize)]
        #[serde(rename_all = "camelCase")]
        $(#[$meta])*
        pub struct $Name {
            $($($(#[$required_meta])* pub $required: $Required,)+)?
            $(
                #[serde(default, skip_serializing_if = "crate::formats::gltf::schema::is_default")]
                $(#[$field_meta])*
                pub $field: $Field,
            )*
        }
    )+};
}
use objects;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// An index, a count or a code. The specification lets it be written as `3.0` or `3e0` too.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize, PartialEq, Eq, Hash)]
#[serde(try_from = "f64")]
pub struct Whole(pub usize);

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        if number.fract() == 0.0 && (0.0..=f64::from(u32::MAX)).contains(&number) {
            Ok(Self(number as usize))
        } else {
            Err(format!("expected a whole number from 0 to {}, not {number:?}", u32::MAX))
        }
    }
}

/// Appends `item` to `list`, and returns its index.
pub fn push<T>(list: &mut Vec<T>, item: T) -> Whole {
    list.push(item);
    Whole(list.len() - 1)
}

objects! {
    #[serde(expecting = "a glTF object")]
    Document {
        asset: Option<Asset>,
        extensions_used: Vec<String>,
        extensions_required: Vec<String>,
        scene: Option<Whole>,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        cameras: Vec<Camera>,
        skins: Vec<Skin>,
        animations: Vec<Animation>,
        meshes: Vec<Mesh>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        images: Vec<Image>,
        samplers: Vec<Sampler>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<BufferView>,
        buffers: Vec<Buffer>,
        extensions: DocumentExtensions,
    }


    Asset(version: String) {
        min_version: Option<String>,
        #[serde(skip_deserializing)]
        generator: String,
    }

    DocumentExtensions {
        #[serde(rename = "KHR_lights_punctual")]
        punctual: Lights,
        #[serde(rename = "KHR_materials_variants")]
        variants: Variants,
        #[serde(rename = "CESIUM_RTC")]
        offset: Option<Offset>,
    }

    /// Where the model's origin lies on the Earth, whose axis is Z.
    Offset(center: [f64; 3]) {}

    Variants { variants: Vec<Variant> }

    Variant(name: String) {}
}

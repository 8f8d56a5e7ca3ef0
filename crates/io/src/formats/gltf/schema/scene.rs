//! Nodes, and what they carry.

use serde::{Deserialize, Serialize};

use super::{Attributes, Whole, objects};

objects! {
    Scene { nodes: Vec<Whole> }

    Node {
        name: String,
        children: Vec<Whole>,
        matrix: Option<Box<[f64; 16]>>,
        translation: [f64; 3],
        /// Zeros stand for none.
        rotation: [f64; 4],
        scale: Option<[f64; 3]>,
        mesh: Option<Whole>,
        skin: Option<Whole>,
        camera: Option<Whole>,
        weights: Vec<f32>,
        extensions: NodeExtensions,
    }

    NodeExtensions {
        #[serde(rename = "KHR_lights_punctual")]
        punctual: Option<NodeLight>,
        #[serde(rename = "EXT_mesh_gpu_instancing")]
        instancing: Option<Box<Instancing>>,
        #[serde(rename = "KHR_node_visibility")]
        visibility: Visibility,
    }

    Visibility { visible: Option<bool> }

    NodeLight(light: Whole) {}

    Instancing(attributes: Attributes) {}

    Camera {
        name: String,
        #[serde(rename = "type", skip_deserializing)]
        kind: &'static str,
        perspective: Option<Lens>,
        orthographic: Option<Lens>,
    }

    Lens { yfov: f64, aspect_ratio: f64, xmag: f64, ymag: f64, znear: Option<f64>, zfar: Option<f64> }

    Lights { lights: Vec<Light> }

    Light(#[serde(rename = "type")] kind: String) {
        color: Option<[f32; 3]>,
        intensity: Option<f32>,
        range: Option<f32>,
        spot: Spot,
    }

    Spot { inner_cone_angle: f32, outer_cone_angle: Option<f32> }

    Skin(joints: Vec<Whole>) { inverse_bind_matrices: Option<Whole> }

    Animation { name: String, channels: Vec<Channel>, samplers: Vec<Keys> }

    Channel(sampler: Whole, target: Target) {}

    Target(path: String) { node: Option<Whole>, extensions: TargetExtensions }

    TargetExtensions {
        #[serde(rename = "KHR_animation_pointer")]
        pointer: Option<Pointer>,
    }

    Pointer(pointer: String) {}

    /// An animation's sampler.
    Keys(input: Whole, output: Whole) { interpolation: Interpolation }
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Interpolation {
    Step,
    #[default]
    Linear,
    CubicSpline,
}

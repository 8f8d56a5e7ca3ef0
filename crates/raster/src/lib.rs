#![doc = include_str!("../README.md")]

#[cfg(target_endian = "big")]
compile_error!("rastrum packs pixels and indices for little-endian processors");

mod blend;
mod canvas;
mod counters;
mod draw;
mod encoding;
mod error;
mod format;
mod geometry;
mod level;
mod pass;
mod picker;
mod plan;
mod pyramid;
mod rasterizer;
mod shader;
mod state;
mod stencil;
mod target;
pub mod tasks;
mod texture;
mod tile;

pub use blend::{BlendComponent, BlendFactor, BlendOperation, BlendState};
pub use canvas::Canvas;
pub use counters::Counters;
pub use draw::{Draw, Indices};
pub use error::Error;
pub use format::Format;
pub use level::VectorLevel;
pub use pass::{MAX_TARGETS, Pass, Samples};
pub use pyramid::DepthPyramid;
pub use rasterizer::Rasterizer;
pub use rastrum_math as math;
pub use rastrum_math::{AddressMode, FilterMode, Sampler};
pub use shader::{
    CLUSTER, Field, Flat, Fragments, GroupBounds, MAX_VARYINGS, ScalarShader, Shader, VaryingReader,
    VaryingWriter, Varyings, Vertices, integer_output,
};
pub use state::{
    CompareFunction, CullMode, DepthBias, FrontFace, MAX_WIDTH, PolygonMode, Scissor, State, Topology,
    Viewport,
};
pub use stencil::{StencilFaceState, StencilOperation, StencilState};
pub use target::{MAX_SIZE, Target};
pub use texture::{ColorSpace, CubeTexture, DataTexture, Texture, TextureBuilder};

/// What a program that draws with its own shaders needs: `use rastrum_raster::prelude::*`.
pub mod prelude {
    pub use rastrum_math::lanes::fearless_simd::prelude::*;
    pub use rastrum_math::lanes::{F32s, I32s, LaneMath, Mask, Select, U32s, Vec2s, Vec3s, Vec4s};
    pub use rastrum_math::{
        Camera, DVec3, Mat3, Mat4, Projection, UVec2, Vec2, Vec3, Vec4, dvec3, inlined, separately, uvec2,
        vec2, vec3, vec4,
    };

    pub use crate::{
        BlendState, Canvas, ColorSpace, CompareFunction, CubeTexture, CullMode, Draw, Flat, Format,
        Fragments, GroupBounds, Pass, Rasterizer, Sampler, Samples, ScalarShader, Shader, State,
        StencilState, Target, Texture, Vertices, varyings,
    };
}

//! Half-Lambert shading in GLSL, with all that one part does not need left out.

use rastrum_benches::LIGHT;
use rastrum_math::{Affine2, linear_to_srgb};
use rastrum_mesh::{Mesh, Topology};
use rastrum_scene::{AlphaMode, Material};

const VERTEX: &str = "
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec2 in_uv;
layout(location = 3) in vec4 in_color;
layout(location = 4) in mat4 to_world;
layout(location = 0) uniform mat4 to_clip;
out vec3 facing;
out vec2 uv;
out vec4 color;
void main() {
    vec4 world = to_world * vec4(position, 1.0);
    gl_Position = to_clip * world;
    facing = SMOOTH ? mat3(to_world) * in_normal : world.xyz;
    uv = UV_TRANSFORM * vec3(in_uv, 1.0);
    color = in_color;
}";

const FRAGMENT: &str = "
uniform sampler2D map;
in vec3 facing;
in vec2 uv;
in vec4 color;
out vec4 result;
void main() {
    result = BASE;
    if (TEXTURED) result *= texture(map, uv);
    if (COLORED) result *= color;
#ifdef CUTOFF
    if (result.a < CUTOFF) discard;
#endif
    if (LIT) {
        vec3 normal = SMOOTH ? (TWO_SIDED && !gl_FrontFacing ? -facing : facing) : cross(dFdy(facing), dFdx(facing));
        result.rgb *= dot(normalize(normal), LIGHT) * 0.5 + 0.5;
    }
}";

/// The vertex and the fragment shader.
pub fn sources(mesh: &Mesh, material: &Material) -> [String; 2] {
    let base = material.base_color.truncate().map(linear_to_srgb).extend(material.base_color.w);
    let transform = material.base_color_map.map_or(Affine2::IDENTITY, |map| map.transform).to_cols_array();
    let list =
        |values: &[f32]| values.iter().map(|value| format!("{value:?}")).collect::<Vec<_>>().join(", ");
    let mut defines = vec![
        format!("BASE vec4({})", list(&base.to_array())),
        format!("LIGHT vec3({})", list(&LIGHT.as_vec3().to_array())),
        format!("UV_TRANSFORM mat3x2({})", list(&transform)),
        format!("TEXTURED {}", material.base_color_map.is_some() && !mesh.uvs.is_empty()),
        format!("COLORED {}", !mesh.colors.is_empty()),
        format!("SMOOTH {}", !mesh.normals.is_empty()),
        format!(
            "LIT {}",
            !material.unlit && (mesh.topology == Topology::Triangles || !mesh.normals.is_empty())
        ),
        format!("TWO_SIDED {}", material.double_sided),
    ];
    if let AlphaMode::Mask(cutoff) = material.alpha_mode {
        defines.push(format!("CUTOFF {cutoff:?}"));
    }
    [VERTEX, FRAGMENT].map(|body| format!("#version 450\n#define {}\n{body}", defines.join("\n#define ")))
}

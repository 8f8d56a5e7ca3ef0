//! Half-Lambert and PBR shading in GLSL, with all that one part does not need left out.

use rastrum_benches::{AMBIENT, LIGHT};
use rastrum_math::{Affine2, linear_to_srgb};
use rastrum_mesh::{Mesh, Topology};
use rastrum_scene::{AlphaMode, Material};

const VERTEX: &str = "
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec2 in_uv;
layout(location = 3) in vec4 in_color;
layout(location = 4) in vec4 in_tangent;
layout(location = 5) in mat4 to_world;
layout(location = 0) uniform mat4 to_clip;
out vec3 facing;
out vec2 uv;
out vec4 color;
out vec4 tangent;
out vec3 from_eye;
void main() {
    vec4 world = to_world * vec4(position, 1.0);
    gl_Position = to_clip * world;
    facing = SMOOTH ? mat3(to_world) * in_normal : world.xyz;
    uv = UV_TRANSFORM * vec3(in_uv, 1.0);
    color = in_color;
    tangent = vec4(mat3(to_world) * in_tangent.xyz, in_tangent.w);
    from_eye = world.xyz;
}";

const FRAGMENT: &str = "
layout(binding = 0) uniform sampler2D map;
layout(binding = 1) uniform sampler2D metal_map;
layout(binding = 2) uniform sampler2D normal_map;
in vec3 facing;
in vec2 uv;
in vec4 color;
in vec4 tangent;
in vec3 from_eye;
out vec4 result;

// Appendix B of glTF 2.0, times the light's irradiance of pi.
vec3 reflected(vec3 base, vec3 normal) {
    vec3 along = normalize(tangent.xyz);
    mat3 frame = mat3(along, cross(normal, along) * tangent.w, normal);
    normal = normalize(frame * (texture(normal_map, uv).rgb * 2.0 - 1.0));
    vec4 material = texture(metal_map, uv);
    vec3 view = -normalize(from_eye), halfway = normalize(view + LIGHT);
    vec3 cosines = vec3(max(dot(normal, LIGHT), 0.0), abs(dot(normal, view)), max(dot(normal, halfway), 0.0));
    float alpha = material.g * material.g, square = alpha * alpha;
    vec2 roots = sqrt(mix(cosines.xy * cosines.xy, vec2(1.0), square));
    float spread = mix(1.0, square, cosines.z * cosines.z);
    float highlight = square / (spread * spread * max(2.0 * dot(cosines.xy, roots.yx), 1e-6));
    float grazing = 1.0 - dot(view, halfway);
    float fresnel = (grazing * grazing) * (grazing * grazing) * grazing;
    vec3 diffuse = base * (1.0 - material.b) * 0.96 * (1.0 - fresnel);
    return (diffuse + highlight * mix(mix(vec3(0.04), base, material.b), vec3(1.0), fresnel)) * cosines.x;
}

void main() {
    result = BASE;
    if (TEXTURED) result *= texture(map, uv);
    if (COLORED) result *= color;
#ifdef CUTOFF
    if (result.a < CUTOFF) discard;
#endif
    if (LIT) {
        vec3 normal = SMOOTH ? (TWO_SIDED && !gl_FrontFacing ? -facing : facing) : cross(dFdy(facing), dFdx(facing));
        if (PBR) result.rgb = reflected(result.rgb, normalize(normal)) + AMBIENT * result.rgb;
        else result.rgb *= dot(normalize(normal), LIGHT) * 0.5 + 0.5;
    }
}";

/// The vertex and the fragment shader. PBR is for a material that leaves all to its three maps.
pub fn sources(mesh: &Mesh, material: &Material, is_pbr: bool) -> [String; 2] {
    let base = material.base_color;
    let base = if is_pbr { base } else { base.truncate().map(linear_to_srgb).extend(base.w) };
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
        format!("PBR {is_pbr}"),
        format!("AMBIENT {AMBIENT:?}"),
        format!("TWO_SIDED {}", material.double_sided),
    ];
    if let AlphaMode::Mask(cutoff) = material.alpha_mode {
        defines.push(format!("CUTOFF {cutoff:?}"));
    }
    [VERTEX, FRAGMENT].map(|body| format!("#version 450\n#define {}\n{body}", defines.join("\n#define ")))
}

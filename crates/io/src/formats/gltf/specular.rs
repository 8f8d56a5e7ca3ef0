//! Approximates `KHR_materials_pbrSpecularGlossiness` in the metallic-roughness model.

use rastrum_math::{UVec2, Vec3, Vec4, linear_to_srgb, srgb_byte_to_linear, uvec2};
use rastrum_scene::{Image, ImageSource, Map, Material, Pixels};

use super::Result;
use super::schema::SpecularGlossiness;
use super::texture::Textures;
use crate::memory;

/// The fraction of light that a dielectric reflects head-on.
const DIELECTRIC: f32 = 0.04;

/// The base colour and metalness that come nearest to a diffuse and a specular colour.
///
/// Of a base colour c, metalness m leaves `c (1 - DIELECTRIC) (1 - m)` diffuse, and makes
/// `DIELECTRIC (1 - m) + c m` specular. Without c, that is a quadratic in m.
fn solve(diffuse: Vec3, specular: Vec3) -> (Vec3, f32) {
    let brightness = |color: Vec3| color.dot(Vec3::new(0.2126, 0.7152, 0.0722));
    let scattered = diffuse * (1.0 - specular.max_element()) / (1.0 - DIELECTRIC);
    let constant = DIELECTRIC - brightness(specular);
    if constant >= 0.0 {
        return (diffuse, 0.0);
    }
    let linear = brightness(scattered) + brightness(specular) - 2.0 * DIELECTRIC;
    let metallic =
        (((linear * linear - 4.0 * DIELECTRIC * constant).sqrt() - linear) / (2.0 * DIELECTRIC)).min(1.0);
    // The sum of the two equations gives c without a division by m or 1 - m.
    ((scattered + specular - DIELECTRIC * (1.0 - metallic)).clamp(Vec3::ZERO, Vec3::ONE), metallic)
}

/// A material with the base colour, metalness and roughness that stand in for `json`.
pub(super) fn convert(
    json: &SpecularGlossiness,
    diffuse_map: Option<Map>,
    specular_map: Option<Map>,
    textures: &mut Textures,
) -> Result<Material> {
    let diffuse = json.diffuse_factor.map_or(Vec4::ONE, Vec4::from);
    let specular =
        json.specular_factor.map_or(Vec3::ONE, Vec3::from).extend(json.glossiness_factor.unwrap_or(1.0));
    let Some(specular_map) = specular_map else {
        // A picture in the diffuse colour is kept in full, which a metal would lose.
        let keeps_diffuse = diffuse_map.is_some() || json.specular_glossiness_texture.is_some();
        let (color, metallic) =
            solve(diffuse.truncate(), if keeps_diffuse { Vec3::ZERO } else { specular.truncate() });
        let (base_color, roughness) = (color.extend(diffuse.w), 1.0 - specular.w);
        return Ok(Material {
            base_color,
            base_color_map: diffuse_map,
            metallic,
            roughness,
            ..Material::default()
        });
    };
    // Texels can be paired only where the two maps lie alike.
    let is_apart =
        |map: &Map| (map.second_uvs, map.transform) != (specular_map.second_uvs, specular_map.transform);
    let apart = diffuse_map.filter(is_apart);
    let image = |map: Map| textures.images[map.image.0].clone();
    let layers = [
        Layer { image: diffuse_map.filter(|_| apart.is_none()).map(image), factor: diffuse },
        Layer {
            image: Some(image(specular_map)),
            factor: if apart.is_some() { Vec4::W * specular } else { specular },
        },
    ];
    let name = textures.images[specular_map.image.0].name().to_owned();
    let mut derive = |is_color: bool| -> Result<_> {
        let name = format!("{name} as {}", if is_color { "base colour" } else { "metalness and roughness" });
        let image = textures.loader.admit_image(&name, Converted { layers: layers.clone(), is_color })?;
        Ok(Some(Map { image: textures.add(image), ..specular_map }))
    };
    Ok(Material {
        base_color: if apart.is_some() { diffuse } else { Vec4::ONE },
        base_color_map: if apart.is_some() { apart } else { derive(true)? },
        metallic: 1.0,
        metallic_roughness_map: derive(false)?,
        ..Material::default()
    })
}

/// An sRGB image, or white, times a factor.
#[derive(Clone, Debug)]
struct Layer {
    image: Option<Image>,
    factor: Vec4,
}

impl Layer {
    /// The layer's linear value at each texel of a picture of `size`.
    fn decode(&self, size: UVec2) -> std::result::Result<impl Fn(UVec2) -> Vec4, String> {
        let pixels = self.image.as_ref().map(|image| image.source().decode()).transpose()?;
        Ok(move |at: UVec2| {
            let Some(pixels) = &pixels else { return self.factor };
            let at = (at.as_u64vec2() * pixels.size.as_u64vec2() / size.as_u64vec2()).as_usizevec2();
            let texel = &pixels.bytes
                [(at.y * pixels.size.x as usize + at.x) * if pixels.has_alpha { 4 } else { 3 }..];
            let alpha = if pixels.has_alpha { f32::from(texel[3]) / 255.0 } else { 1.0 };
            Vec3::from([0, 1, 2].map(|channel| srgb_byte_to_linear(texel[channel]))).extend(alpha)
                * self.factor
        })
    }
}

/// A map that is worked out from the diffuse and the specular layer when it is first drawn.
#[derive(Debug)]
struct Converted {
    layers: [Layer; 2],
    /// Whether it is the base colour, and not metalness and roughness.
    is_color: bool,
}

impl ImageSource for Converted {
    fn size(&self) -> UVec2 {
        let images = self.layers.iter().filter_map(|layer| layer.image.as_ref());
        images.map(|image| image.source().size()).fold(UVec2::ONE, UVec2::max)
    }

    fn decode(&self) -> std::result::Result<Pixels, String> {
        let size = self.size();
        let (diffuse, specular) = (self.layers[0].decode(size)?, self.layers[1].decode(size)?);
        let mut texels: Vec<[u8; 4]> =
            memory::zeroed(size.as_usizevec2().element_product()).map_err(|error| error.to_string())?;
        let places = (0..size.y).flat_map(|y| (0..size.x).map(move |x| uvec2(x, y)));
        for (texel, at) in texels.iter_mut().zip(places) {
            let (diffuse, specular) = (diffuse(at), specular(at));
            let (color, metallic) = solve(diffuse.truncate(), specular.truncate());
            let value = if self.is_color {
                color.map(linear_to_srgb).extend(diffuse.w)
            } else {
                Vec4::new(1.0, 1.0 - specular.w, metallic, 1.0)
            };
            *texel = value.to_array().map(|channel| (channel * 255.0 + 0.5) as u8);
        }
        Ok(Pixels { size, has_alpha: true, bytes: texels.into_flattened() })
    }
}

//! An environment, filtered so that one sample of it lights a surface of any roughness.

mod convolution;
mod directions;
mod irradiance;
mod suns;

use std::f32::consts::{PI, TAU};
use std::sync::OnceLock;

use rastrum_raster::prelude::*;
use rastrum_raster::{AddressMode, Error};
use rayon::prelude::*;

pub(in crate::render) use self::convolution::level_of;
pub(in crate::render) use self::directions::Directions;
use self::irradiance::Irradiance;
pub(in crate::render) use self::suns::Sun;
use crate::Environment;
use crate::once::get_or_make;

/// Light is taken from a copy no larger than this.
const LARGEST: UVec2 = uvec2(2048, 1024);

#[derive(Default)]
struct PreparedEnvironment {
    filtered: OnceLock<Result<Filtered, Error>>,
    backdrop: OnceLock<Result<Panorama, Error>>,
}

/// All but `suns` is without the suns, and all but those is in units of `panorama.scale`.
pub(in crate::render) struct Filtered {
    pub suns: Vec<Sun>,
    pub panorama: Panorama,
    /// Each level is blurred for a roughness: see [`level_of`].
    pub reflections: CubeTexture,
    pub irradiance: Irradiance,
    /// With mipmaps that are plain means.
    cube: CubeTexture,
    directions: OnceLock<Directions>,
}

pub(in crate::render) struct Panorama {
    texture: Texture,
    /// The mean radiance, by which the texels are divided so that any exposure fits their format.
    pub scale: f32,
}

impl Environment {
    pub(in crate::render) fn filtered(&self) -> Result<&Filtered, Error> {
        let slot = &self.prepared.get::<PreparedEnvironment>().filtered;
        get_or_make(slot, || Filtered::new(self)).as_ref().map_err(Error::clone)
    }

    /// The panorama as it is, to be seen.
    pub(in crate::render) fn backdrop(&self) -> Result<&Panorama, Error> {
        let filtered = self.filtered()?;
        if filtered.suns.is_empty() && filtered.panorama.texture.size() == self.size() {
            return Ok(&filtered.panorama);
        }
        let slot = &self.prepared.get::<PreparedEnvironment>().backdrop;
        get_or_make(slot, || Panorama::new(self.size(), self.radiance())).as_ref().map_err(Error::clone)
    }
}

impl Filtered {
    fn new(environment: &Environment) -> Result<Self, Error> {
        let size = environment.size().min(LARGEST);
        let mut radiance = reduced(environment, size);
        let suns = suns::extract(size, &mut radiance);
        let panorama = Panorama::new(size, &radiance)?;
        let side = (size.x / 4).next_power_of_two().max(128);
        let sharp = convolution::to_cube(&panorama, side);
        let cube = CubeTexture::new(side, Format::Rgb9e5Ufloat, &sharp)?;
        let reflections = convolution::reflections(&cube, sharp)?;
        Ok(Self {
            suns,
            panorama,
            reflections,
            irradiance: Irradiance::of(&cube)?,
            cube,
            directions: OnceLock::new(),
        })
    }

    pub fn directions(&self) -> &Directions {
        get_or_make(&self.directions, || Directions::new(&self.cube))
    }
}

/// The means of the texels that fall into each of a smaller `size`.
fn reduced(environment: &Environment, size: UVec2) -> Vec<Vec3> {
    let (from, size) = (environment.size().as_usizevec2(), size.as_usizevec2());
    if from == size {
        return environment.radiance().to_vec();
    }
    let span = |nth: usize, from: usize, to: usize| nth * from / to..(nth + 1) * from / to;
    let mean = |texel: usize| {
        let (columns, rows) = (span(texel % size.x, from.x, size.x), span(texel / size.x, from.y, size.y));
        let weight = 1.0 / (columns.len() * rows.len()) as f32;
        rows.flat_map(|row| &environment.radiance()[row * from.x..][columns.clone()])
            .map(|color| color * weight)
            .sum()
    };
    (0..size.x * size.y).into_par_iter().map(mean).collect()
}

impl Panorama {
    fn new(size: UVec2, radiance: &[Vec3]) -> Result<Self, Error> {
        let sum: f64 = radiance.iter().map(|color| f64::from(color.max_element())).sum();
        let scale = ((sum / radiance.len() as f64) as f32).max(1e-20);
        let encode = |run: &[Vec3]| {
            Format::Rgb9e5Ufloat
                .encode(&run.iter().map(|color| (color / scale).extend(1.0)).collect::<Vec<_>>())
        };
        let texels = radiance.par_chunks(8192).map(encode).collect::<Vec<_>>().concat();
        Ok(Self { texture: Texture::new(size, Format::Rgb9e5Ufloat, &texels)?, scale })
    }

    /// The radiance from a `direction` of any length, in units of `scale`, averaged over about `angle` radians.
    #[inline(always)]
    pub fn sample<S: Simd>(&self, direction: Vec3s<S>, angle: f32) -> Vec3s<S> {
        const SAMPLER: Sampler = Sampler { address_mode_v: AddressMode::ClampToEdge, ..Sampler::TRILINEAR };
        let (simd, level) =
            (direction.x.token(), (angle * self.texture.size().y as f32 / PI).max(1.0).log2());
        separately!(simd, {
            let from_top = Vec2s::new(direction.x, direction.z).length().atan2(direction.y);
            let uv = Vec2s::new(direction.z.atan2(direction.x) / TAU + 0.5, from_top / PI);
            self.texture.sample_level(&SAMPLER, uv, F32s::splat(simd, level)).truncate()
        })
    }
}

/// How bright a colour is, by the weights of Rec. 709.
pub(in crate::render) const LUMINANCE: Vec3 = vec3(0.2126, 0.7152, 0.0722);

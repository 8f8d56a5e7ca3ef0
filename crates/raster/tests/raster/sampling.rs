//! Textures against a slow sampler written from Vulkan's rules.

use fastrand::Rng;
use rastrum_raster::math::{Affine2, DVec2, DVec4, dvec2, linear_to_srgb, srgb_to_linear};
use rastrum_raster::prelude::*;
use rastrum_raster::{AddressMode, FilterMode};

use crate::probe::*;

/// A mip level in linear light.
struct Level {
    size: UVec2,
    texels: Vec<DVec4>,
}

impl Level {
    /// The next level: each texel is the mean over the area that it covers.
    fn halved(&self) -> Self {
        let size = (self.size / 2).max(UVec2::ONE);
        let scale = self.size.as_dvec2() / size.as_dvec2();
        let mean = |texel: UVec2| {
            let (low, high) = (texel.as_dvec2() * scale, (texel + 1).as_dvec2() * scale);
            let overlap = |above: UVec2| {
                ((above + 1).as_dvec2().min(high) - above.as_dvec2().max(low)).max(DVec2::ZERO)
            };
            pixels(self.size)
                .zip(&self.texels)
                .map(|(above, color)| color * (overlap(above) / scale).element_product())
                .sum()
        };
        Self { size, texels: pixels(size).map(mean).collect() }
    }

    fn sample(&self, sampler: &Sampler, filter: FilterMode, uv: DVec2) -> DVec4 {
        let wrap = |mode, index: f64, length: u32| match (mode, index as i64, i64::from(length)) {
            (AddressMode::Repeat, index, length) => index.rem_euclid(length),
            (AddressMode::ClampToEdge, index, length) => index.clamp(0, length - 1),
            (AddressMode::MirrorRepeat, index, length) => {
                index.rem_euclid(2 * length).min((-1 - index).rem_euclid(2 * length))
            }
        };
        let texel = |at: DVec2| {
            let (x, y) = (
                wrap(sampler.address_mode_u, at.x, self.size.x),
                wrap(sampler.address_mode_v, at.y, self.size.y),
            );
            self.texels[(y * i64::from(self.size.x) + x) as usize]
        };
        let position = uv * self.size.as_dvec2();
        if filter == FilterMode::Nearest {
            return texel(position.floor());
        }
        let (first, share) = ((position - 0.5).floor(), (position - 0.5).fract_gl());
        let row = |y| texel(first + dvec2(0.0, y)).lerp(texel(first + dvec2(1.0, y)), share.x);
        row(0.0).lerp(row(1.0), share.y)
    }
}

fn slow_sample(levels: &[Level], sampler: &Sampler, uv: DVec2, level: f64) -> DVec4 {
    let filter = if level > 0.0 { sampler.min_filter } else { sampler.mag_filter };
    let level = level.clamp(0.0, levels.len() as f64 - 1.0);
    let at = |level: f64| levels[level as usize].sample(sampler, filter, uv);
    match sampler.mipmap_filter {
        None => at(0.0),
        Some(FilterMode::Nearest) => at(level.round()),
        Some(FilterMode::Linear) => at(level.floor()).lerp(at(level.ceil()), level.fract()),
    }
}

pub fn any_sampler(rng: &mut Rng) -> Sampler {
    let modes = [AddressMode::Repeat, AddressMode::MirrorRepeat, AddressMode::ClampToEdge];
    let filters = [FilterMode::Linear, FilterMode::Linear, FilterMode::Nearest];
    Sampler {
        address_mode_u: pick(rng, &modes),
        address_mode_v: pick(rng, &modes),
        mag_filter: pick(rng, &filters),
        min_filter: pick(rng, &filters),
        mipmap_filter: (rng.u8(..4) > 0).then(|| pick(rng, &filters)),
        in_texels: rng.u8(..4) == 0,
        anisotropy_clamp: pick(rng, &[0, 1, 1, 5, 255]),
    }
}

#[test]
fn every_sampler_matches_the_slow_one_on_textures_of_any_size() {
    let mut rasterizers = rasterizers();
    for_seeds(150, |rng| {
        let (size, sampler) = (uvec2(pick(rng, &[1, 2, 7, 16, 37, 70]), rng.u32(1..12)), any_sampler(rng));
        let bytes: Vec<u8> = (0..4 * size.element_product()).map(|_| rng.u8(..)).collect();
        let space = pick(rng, &[ColorSpace::Unorm, ColorSpace::Srgb]);
        let texture = Texture::from_rgba(size, &bytes, space).unwrap();
        let decode = |texel: &[u8]| {
            let color = Vec4::from_array([0, 1, 2, 3].map(|i| f32::from(texel[i]) / 255.0));
            if space == ColorSpace::Srgb {
                color.truncate().map(srgb_to_linear).extend(color.w)
            } else {
                color
            }
            .as_dvec4()
        };
        let first = Level { size, texels: bytes.chunks(4).map(decode).collect() };
        let floats: Vec<f32> = first.texels.iter().flat_map(|texel| texel.as_vec4().to_array()).collect();
        let levels: Vec<Level> =
            std::iter::successors(Some(first), |level| (level.size != UVec2::ONE).then(|| level.halved()))
                .collect();
        assert_eq!(texture.levels() as usize, levels.len());

        // Nearest filtering may go either way on a texel's very edge.
        let is_clear = |uv: &Vec4| {
            levels.iter().all(|level| {
                ((vec2(uv.x, uv.y) * level.size.as_vec2()).fract_gl() - 0.5).abs().max_element() < 0.495
            })
        };
        let places = std::iter::repeat_with(|| {
            vec4(between(rng, -2.0, 3.0), between(rng, -2.0, 3.0), between(rng, -2.0, 7.0), 0.0)
        });
        let places: Vec<Vec4> = places.filter(is_clear).take(100).collect();
        let unit = if sampler.in_texels { size.as_vec2() } else { Vec2::ONE }.extend(1.0).extend(1.0);
        let inputs: Vec<Vec4> = places.iter().map(|place| place * unit).collect();
        let data = rastrum_raster::DataTexture::new(&floats, size, Format::Rgba32Float).unwrap();
        let of_floats = Texture::new(size, Format::Rgba32Float, &floats).unwrap();
        for rasterizer in &mut rasterizers {
            for (place, found) in
                places.iter().zip(sample_at(rasterizer, Show::Level(&of_floats, sampler), &inputs))
            {
                let expected =
                    slow_sample(&levels, &sampler, dvec2(place.x.into(), place.y.into()), place.z.into());
                assert!(found.as_dvec4().abs_diff_eq(expected, 6e-4), "{sampler:?} {size} {place}: {found}");
            }
            let found = sample_at(rasterizer, Show::Level(&texture, sampler), &inputs);
            for ((place, found), exact) in
                places.iter().zip(found).zip(sample_at(rasterizer, Show::Data(data, sampler), &inputs))
            {
                let uv = dvec2(place.x.into(), place.y.into());
                let expected = slow_sample(&levels, &sampler, uv, place.z.into());
                // Each level is rounded to bytes, from the one above.
                let tolerance = if place.z > 0.0 { 2.0 / 255.0 } else { 0.2 / 255.0 };
                assert!(
                    found.as_dvec4().abs_diff_eq(expected, tolerance),
                    "{sampler:?} {size} {place}: {found}, not {expected}"
                );
                assert!(exact.as_dvec4().abs_diff_eq(slow_sample(&levels, &sampler, uv, 0.0), 3e-4));
            }
        }
    });
}

#[test]
fn the_level_follows_the_derivatives_along_both_screen_axes() {
    // Stripes one texel wide are black and white in the first level, and grey in all others.
    let texture =
        Texture::from_fn(uvec2(64, 64), ColorSpace::Unorm, |x, _| [255 * (x % 2) as u8; 4]).unwrap();
    let size = uvec2(32, 32);
    for (texels_per_pixel, grey_share) in
        [(0.5, 0.0), (1.0, 0.0), (2.0_f32.sqrt(), 0.5), (2.0, 1.0), (9.0, 1.0)]
    {
        for direction in [Vec2::X, Vec2::Y, Vec2::NEG_Y] {
            let vertices = cover_all(|corner| {
                vec4(0.5 / 64.0, corner.dot(direction) * texels_per_pixel / 2.0, 0.0, 0.0)
            });
            let draw =
                Draw::new(showing(Show::Texture(&texture, Sampler::TRILINEAR)), &vertices).state(strip());
            assert!(
                floats(&mut Rasterizer::new(), size, draw)
                    .iter()
                    .all(|color| (color.x - grey_share / 2.0).abs() < 0.006)
            );
        }
    }
}

#[test]
fn a_constant_texture_filters_to_that_constant() {
    let mut rng = Rng::with_seed(5);
    let inputs: Vec<Vec4> =
        (0..500).map(|_| vec4(rng.f32(), rng.f32(), rng.f32() * 6.0 - 1.0, 0.0)).collect();
    for mut rasterizer in rasterizers() {
        for space in [ColorSpace::Unorm, ColorSpace::Srgb] {
            let texture = Texture::from_rgb(uvec2(23, 10), &[255, 0, 77].repeat(230), space).unwrap();
            for color in sample_at(&mut rasterizer, Show::Level(&texture, Sampler::TRILINEAR), &inputs) {
                let blue = if space == ColorSpace::Srgb { linear_to_srgb(color.z) } else { color.z };
                assert!((color.x - 1.0).abs() < 1e-6 && (blue * 255.0 - 77.0).abs() < 0.1, "{color}");
                assert_eq!((color.y, color.w), (0.0, 1.0));
            }
        }
    }
}

#[test]
fn whole_texel_coordinates_pick_their_own_texel() {
    for width in [3, 7, 49, 1000] {
        let texture = Texture::from_fn(uvec2(width, 1), ColorSpace::Unorm, |x, _| [x as u8; 4]).unwrap();
        let inputs: Vec<Vec4> = (0..3 * width).map(|x| vec4(x as f32, 0.0, 0.0, 0.0)).collect();
        let found = sample_at(
            &mut Rasterizer::new(),
            Show::Level(&texture, Sampler { in_texels: true, ..Sampler::NEAREST }),
            &inputs,
        );
        assert!(
            found
                .iter()
                .map(|color| (color.x * 255.0).round() as u8)
                .eq((0..3 * width).map(|x| (x % width) as u8))
        );
    }
}

#[test]
fn every_srgb_byte_survives_sampling_shading_resolving_and_blending() {
    let size = uvec2(256, 1);
    let texture =
        Texture::from_fn(size, ColorSpace::Srgb, |x, _| [x as u8, 255 - x as u8, x as u8, 255]).unwrap();
    let (vertices, nothing) = (cover_all(|corner| corner.extend(0.0).extend(0.0)), cover_all(|_| Vec4::ZERO));
    let blended =
        State { blend: Some(BlendState::ALPHA_BLENDING), depth_compare: CompareFunction::Always, ..strip() };
    let draws = [
        Draw::new(showing(Show::Texture(&texture, Sampler::NEAREST)), &vertices).state(strip()),
        Draw::new(Probe::default(), &nothing).state(blended).instances(0..10),
    ];
    for mut rasterizer in rasterizers() {
        let canvas = render(&mut rasterizer, size, Format::Rgba8Srgb, Samples::Four, &draws);
        assert!(canvas.rgba().iter().copied().eq((0..=255).map(|x| [x, 255 - x, x, 255])));
    }
}

/// Gives the greatest difference between sampling at a varying, which is done for many fragments ahead and
/// remembered, and sampling at the same coordinates directly.
struct BothWays<'a>(Vec<(&'a Texture, Sampler, Option<Affine2>, bool)>);

impl Shader for BothWays<'_> {
    type Vertex = Vertex;
    type Varyings<S: Simd> = (Vec2s<S>, Vec2s<S>);

    fn position<S: Simd>(&self, vertices: Vertices<'_, S, Vertex>) -> Vec4s<S> {
        vertices.read(|vertex| vertex.position)
    }

    fn varyings<S: Simd>(&self, vertices: Vertices<'_, S, Vertex>) -> Self::Varyings<S> {
        let color = vertices.read(|vertex| vertex.color);
        (Vec2s::new(color.x, color.y), Vec2s::new(color.z, color.w))
    }

    fn fragment<S: Simd>(&self, fragments: &mut Fragments<'_, S, Self>) -> Vec4s<S> {
        let mut worst = F32s::splat(fragments.simd(), 0.0);
        // Each group of fragments leaves out other samples.
        let skipped = fragments.position().x[0] as usize / 4 % 5;
        for (texture, sampler, transform, is_first) in
            self.0.iter().cycle().skip(skipped).take(self.0.len() - 1)
        {
            let uv = if *is_first { fragments.fields().0 } else { fragments.fields().1 };
            let ahead = fragments.sample_transformed(texture, sampler, transform.as_ref(), |_| uv);
            let point = transform.unwrap_or_default();
            let vector = Affine2::from_mat2(point.matrix2);
            let (ddx, ddy) = (vector * fragments.ddx(|_| uv), vector * fragments.ddy(|_| uv));
            worst = worst
                .max((ahead - texture.sample(sampler, point * fragments.get(|_| uv), ddx, ddy)).length());
        }
        Vec3s::new(worst, worst, worst).extend(1.0)
    }
}

#[test]
fn sampling_at_a_varying_gives_what_sampling_directly_does() {
    let noise =
        |seed: u32| move |x: u32, y: u32| (x * 977 + y * 131 + seed).wrapping_mul(0x9e37_79b9).to_le_bytes();
    let kinds = [(8, ColorSpace::Unorm, 1), (8, ColorSpace::Srgb, 2), (13, ColorSpace::Unorm, 3)];
    let textures =
        kinds.map(|(side, space, seed)| Texture::from_fn(UVec2::splat(side), space, noise(seed)).unwrap());
    let samplers = [
        Sampler::TRILINEAR,
        Sampler::BILINEAR,
        Sampler::TRILINEAR.with_anisotropy(4),
        Sampler::TRILINEAR.with_address_mode(AddressMode::ClampToEdge),
    ];
    let transforms =
        [None, None, Some(Affine2::from_angle(1.0)), Some(Affine2::from_translation(vec2(0.3, 0.1)))];
    let mut rasterizers = rasterizers();
    for_seeds(12, |rng| {
        let samples = (0..rng.usize(2..16)).map(|_| {
            (&textures[rng.usize(..3)], pick(rng, &samplers), pick(rng, &transforms), rng.u8(..4) > 0)
        });
        let (shader, level) = (BothWays(samples.collect()), rng.usize(..rasterizers.len()));
        let vertices = cover_all(|corner| Vec4::from((corner * 17.0, corner.perp() * 2.0)));
        let found =
            floats(&mut rasterizers[level], uvec2(70, 50), Draw::new(shader, &vertices).state(strip()));
        assert!(found.iter().all(|color| color.x < 0.002 && color.w == 1.0));
    });
}

#[test]
fn srgb_texels_are_decoded_to_within_a_tenth_of_a_step() {
    let texture = Texture::from_fn(uvec2(256, 1), ColorSpace::Srgb, |x, _| [x as u8; 4]).unwrap();
    let inputs: Vec<_> = (0..256).map(|x| vec4((x as f32 + 0.5) / 256.0, 0.5, 0.0, 0.0)).collect();
    for mut rasterizer in rasterizers() {
        for (byte, color) in
            sample_at(&mut rasterizer, Show::Level(&texture, Sampler::NEAREST), &inputs).iter().enumerate()
        {
            let found = color.truncate().map(linear_to_srgb).extend(color.w) * 255.0;
            assert!(found.abs_diff_eq(Vec4::splat(byte as f32), 0.105), "{byte} is {found}");
        }
    }
}

//! How a texture is read. Materials and files need this, with or without a rasterizer.

/// What a coordinate outside the texture reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum AddressMode {
    /// The texture tiles.
    #[default]
    Repeat,
    /// The texture tiles, with every other copy flipped.
    MirrorRepeat,
    /// The edge texels go on for ever.
    ClampToEdge,
}

/// How a value between texels, or between mip levels, is found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum FilterMode {
    /// The nearest one is taken.
    Nearest,
    /// The neighbours are mixed.
    #[default]
    Linear,
}

/// How a texture is read. The default is [`Sampler::TRILINEAR`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
// In this order in memory, the rasterizer compares two in a few instructions.
#[repr(C)]
pub struct Sampler {
    /// What lies left and right of the texture.
    pub address_mode_u: AddressMode,
    /// What lies above and below it.
    pub address_mode_v: AddressMode,
    /// The filter where a texel is larger than a pixel.
    pub mag_filter: FilterMode,
    /// The filter where a texel is smaller than a pixel.
    pub min_filter: FilterMode,
    /// The filter between mip levels, or `None` to read the full-size level alone.
    pub mipmap_filter: Option<FilterMode>,
    /// Whether coordinates count texels, where otherwise the texture spans 0..1.
    pub in_texels: bool,
    /// The most samples, from 1 to 16, that are taken along a slanted pixel's footprint. Above 1, a surface that
    /// is seen at a grazing angle stays sharp.
    pub anisotropy_clamp: u8,
}

impl Sampler {
    /// Mixes four texels from each of two mip levels, and repeats.
    pub const TRILINEAR: Self = Self {
        address_mode_u: AddressMode::Repeat,
        address_mode_v: AddressMode::Repeat,
        mag_filter: FilterMode::Linear,
        min_filter: FilterMode::Linear,
        mipmap_filter: Some(FilterMode::Linear),
        in_texels: false,
        anisotropy_clamp: 1,
    };

    /// Mixes four texels of the full-size level, and repeats.
    pub const BILINEAR: Self = Self { mipmap_filter: None, ..Self::TRILINEAR };

    /// Takes one texel of the full-size level, and repeats.
    pub const NEAREST: Self =
        Self { mag_filter: FilterMode::Nearest, min_filter: FilterMode::Nearest, ..Self::BILINEAR };

    /// The same filters with `mode` along both axes.
    #[must_use]
    pub const fn with_address_mode(self, mode: AddressMode) -> Self {
        Self { address_mode_u: mode, address_mode_v: mode, ..self }
    }

    /// The same with anisotropic filtering of up to this many `samples`.
    #[must_use]
    pub const fn with_anisotropy(self, samples: u8) -> Self {
        Self { anisotropy_clamp: samples, ..self }
    }
}

impl Default for Sampler {
    fn default() -> Self {
        Self::TRILINEAR
    }
}

//! Cube maps, with the faces of Vulkan's and wgpu's "cube map face selection".
//!
//! Each face's border holds the texels of its neighbours, so filtering crosses the seams at no cost.

use bytemuck::Pod;
use rastrum_math::glam::IVec2;
use rastrum_math::lanes::{
    ExtractToken, F32s, LANES, LaneMath, Mask, Row, Select, Simd, SimdBase, Vec2s, Vec3s, Vec4s,
};
use rastrum_math::{UVec2, Vec2, Vec3, Vec4, separately};

use super::{Lookup, Taps, Texture, as_bytes, level_count};
use crate::encoding::Encoding;
use crate::{Error, Format, Sampler};

/// For each face: its middle, and the directions in which u and v grow.
const FACES: [[Vec3; 3]; 6] = [
    [Vec3::X, Vec3::NEG_Z, Vec3::NEG_Y],
    [Vec3::NEG_X, Vec3::Z, Vec3::NEG_Y],
    [Vec3::Y, Vec3::X, Vec3::Z],
    [Vec3::NEG_Y, Vec3::X, Vec3::NEG_Z],
    [Vec3::Z, Vec3::X, Vec3::NEG_Y],
    [Vec3::NEG_Z, Vec3::NEG_X, Vec3::NEG_Y],
];

/// Six square pictures around a point, which shaders read by direction. Filtering is trilinear, and without seams.
///
/// The faces come in the order +X, -X, +Y, -Y, +Z, -Z, one after another in each level.
#[derive(Clone, Debug)]
pub struct CubeTexture(Texture);

impl CubeTexture {
    /// A cube map from the texels of six faces, each `side` texels wide. Its mipmaps are averages.
    ///
    /// # Errors
    /// As for [`Texture::new`].
    pub fn new<T: Pod>(side: u32, format: Format, texels: &[T]) -> Result<Self, Error> {
        Self::of_levels(side, format, &[bytemuck::cast_slice(texels)], level_count(UVec2::splat(side)))
    }

    /// A cube map with these mip `levels` and no others, such as those of a prefiltered environment.
    ///
    /// # Errors
    /// As for [`Texture::from_levels`].
    pub fn from_levels<T: Pod>(side: u32, format: Format, levels: &[impl AsRef<[T]>]) -> Result<Self, Error> {
        Self::of_levels(side, format, &as_bytes(levels), levels.len())
    }

    /// A cube map whose texel in each unit direction is what `color` gives.
    ///
    /// # Errors
    /// As for [`Texture::new`].
    pub fn from_fn(side: u32, format: Format, color: impl Fn(Vec3) -> Vec4) -> Result<Self, Error> {
        crate::target::check_size(UVec2::splat(side))?;
        Self::new(side, format, &format.encode(&Self::directions(side).map(color).collect::<Vec<_>>()))
    }

    /// The unit direction of each texel's centre in a level of this `side`, in the order of the texels.
    pub fn directions(side: u32) -> impl Iterator<Item = Vec3> {
        let texels = (0..side).flat_map(move |y| (0..side).map(move |x| UVec2::new(x, y).as_vec2() + 0.5));
        (0..6).flat_map(move |face| {
            texels.clone().map(move |texel| direction(face, texel / side as f32).normalize())
        })
    }

    /// The width of a face in the first level.
    pub fn side(&self) -> u32 {
        self.0.size.x
    }

    /// How many mip levels there are.
    pub fn levels(&self) -> u32 {
        self.0.levels()
    }

    /// The colour in a `direction` of any length, from the mip levels that suit its derivatives along the screen.
    #[inline(always)]
    pub fn sample<S: Simd>(&self, direction: Vec3s<S>, ddx: Vec3s<S>, ddy: Vec3s<S>) -> Vec4s<S> {
        let faces = Faces::of(direction);
        let at = faces.local(direction);
        let (ddx, ddy, slope) = (faces.local(ddx), faces.local(ddy), at.truncate() / at.z);
        // The quotient rule.
        let scale = 0.5 / at.z;
        let (ddx, ddy) = ((ddx.truncate() - slope * ddx.z) * scale, (ddy.truncate() - slope * ddy.z) * scale);
        self.look_up(faces, Lookup::with_derivatives(&Sampler::TRILINEAR, self.0.size, [uv(at), ddx, ddy]))
    }

    /// The colour in a `direction` of any length, in the mip level `level`. Fractions lie between levels.
    #[inline(always)]
    pub fn sample_level<S: Simd>(&self, direction: Vec3s<S>, level: F32s<S>) -> Vec4s<S> {
        separately!(level.token(), {
            let faces = Faces::of(direction);
            self.look_up(faces, Lookup::at_level(uv(faces.local(direction)), level))
        })
    }

    #[inline(always)]
    fn look_up<S: Simd>(&self, faces: Faces<S>, lookup: Lookup) -> Vec4s<S> {
        let (simd, len) = (faces.sign.token(), self.0.layout.len as u32);
        let offsets = faces.is_x.select(0_u32, faces.is_y.select(2 * len, 4 * len))
            + faces.sign.simd_lt(0.0).select(len, 0_u32);
        let (mut taps, mut colors) = ([Taps::default()], [[Row::default(); 4]]);
        self.0.find_taps(simd.level(), &Sampler::TRILINEAR, &[lookup], &mut taps);
        let Taps { finer, coarser, .. } = &mut taps[0];
        (finer.squares, coarser.squares) = (finer.squares.moved(offsets), coarser.squares.moved(offsets));
        self.0.mix(simd.level(), &taps, &mut colors);
        Vec4s::from_rows(simd, &colors[0])
    }

    fn of_levels(side: u32, format: Format, supplied: &[&[u8]], levels: usize) -> Result<Self, Error> {
        let mut cube = Self(Texture::of_faces(UVec2::splat(side), format, 6, supplied, levels)?);
        // The format of one word of a stored texel.
        let word_format = match cube.0.encoding {
            Encoding::Floats(_) => Format::R32Float,
            Encoding::Bytes(space) => Format::Rgba8Unorm.with_srgb(space == super::ColorSpace::Srgb),
            _ => format,
        };
        for first_layer in (0..cube.0.encoding.words()).map(|word| 6 * word) {
            (0..levels).for_each(|level| cube.stitch(first_layer, level, word_format));
        }
        Ok(cube)
    }

    /// Fills the borders of the six layers from `first_layer` on. A corner gets the mean of the three texels there.
    fn stitch(&mut self, first_layer: usize, level: usize, format: Format) {
        let side = self.0.layout.size(level).x as i32;
        for face in 0..6 {
            for texel in (0..side)
                .flat_map(|along| [[-1, along], [side, along], [along, -1], [along, side]])
                .map(IVec2::from)
            {
                // Just past the edge, so that the place along it stays the same on the next face.
                let uv = ((texel.as_vec2() + 0.5) / side as f32)
                    .clamp(Vec2::splat(-1e-6), Vec2::splat(1.0 + 1e-6));
                let (neighbour, uv) = face_and_uv(direction(face, uv));
                let source = (uv * side as f32).as_ivec2().clamp(IVec2::ZERO, IVec2::splat(side - 1));
                self.set(first_layer + face, level, texel, self.get(first_layer + neighbour, level, source));
            }
            for corner in [[-1, -1], [side, -1], [-1, side], [side, side]].map(IVec2::from) {
                let inner = corner.clamp(IVec2::ZERO, IVec2::splat(side - 1));
                let words = [inner, inner.with_x(corner.x), inner.with_y(corner.y)]
                    .map(|texel| self.get(first_layer + face, level, texel));
                let colors = format.convert(&words, Format::Rgba32Float);
                let mean = colors
                    .as_chunks()
                    .0
                    .iter()
                    .map(|color| Vec4::from(color.map(f32::from_bits)) / 3.0)
                    .sum();
                self.set(first_layer + face, level, corner, format.encode(&[mean])[0]);
            }
        }
    }

    /// Where a texel is stored: in one strip, or in two if the next repeats it. The border is at -1.
    fn places(&self, layer: usize, level: usize, texel: IVec2) -> [usize; 2] {
        let (layout, column) = (&self.0.layout, (texel.x + 1) as usize);
        let strips = [column.saturating_sub(1) / LANES, column.min(layout.size(level).x as usize) / LANES];
        strips.map(|strip| {
            layer * layout.len + layout.row_start(level, strip, (texel.y + 1) as usize) + column
                - strip * LANES
        })
    }

    fn get(&self, layer: usize, level: usize, texel: IVec2) -> u32 {
        self.0.words[self.places(layer, level, texel)[0]]
    }

    fn set(&mut self, layer: usize, level: usize, texel: IVec2, word: u32) {
        self.places(layer, level, texel).into_iter().for_each(|place| self.0.words[place] = word);
    }
}

fn direction(face: usize, uv: Vec2) -> Vec3 {
    let [middle, right, down] = FACES[face];
    middle + right * (2.0 * uv.x - 1.0) + down * (2.0 * uv.y - 1.0)
}

fn face_and_uv(direction: Vec3) -> (usize, Vec2) {
    let axis = direction.abs().max_position();
    let face = 2 * axis + usize::from(direction[axis] < 0.0);
    let [depth, u, v] = FACES[face].map(|axis| axis.dot(direction));
    (face, Vec2::new(u, v) / depth * 0.5 + 0.5)
}

/// The face that each of 16 directions meets: [`FACES`], in lanes.
#[derive(Clone, Copy)]
struct Faces<S: Simd> {
    is_x: Mask<S>,
    /// Counts only where `is_x` does not hold.
    is_y: Mask<S>,
    sign: F32s<S>,
}

impl<S: Simd> Faces<S> {
    #[inline(always)]
    fn of(direction: Vec3s<S>) -> Self {
        let size = direction.abs();
        let (is_x, is_y) = (size.x.simd_gt(size.y.max(size.z)), size.y.simd_gt(size.z));
        Self { is_x, is_y, sign: is_x.select(direction.x, is_y.select(direction.y, direction.z)).signum() }
    }

    /// `vector` along the face's u, its v and its middle.
    #[inline(always)]
    fn local(self, Vec3s { x, y, z }: Vec3s<S>) -> Vec3s<S> {
        let Self { is_x, is_y, sign } = self;
        let on_others = is_y.select(Vec3s::new(x, z * sign, y * sign), Vec3s::new(x * sign, -y, z * sign));
        is_x.select(Vec3s::new(-z * sign, -y, x * sign), on_others)
    }
}

/// The coordinates of a point in a face's own axes. They stay below 1, where repeating would bring them back to 0.
#[inline(always)]
fn uv<S: Simd>(local: Vec3s<S>) -> Vec2s<S> {
    (local.truncate() * (0.5 / local.z) + 0.5).saturate().min(1.0_f32.next_down())
}

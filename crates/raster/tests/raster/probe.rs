//! One shader that can show each of its inputs, and helpers to draw with it.

use fastrand::Rng;
use rastrum_raster::prelude::*;
use rastrum_raster::{DataTexture, VectorLevel, integer_output};

#[derive(Clone, Copy, Debug)]
pub struct Vertex {
    pub position: Vec4,
    pub color: Vec4,
}

/// What the probe gives as its colour. A second target gets the flat colour's channels in reverse, and a fourth one
/// more than the primitive's number.
#[derive(Clone, Copy, Debug, Default)]
pub enum Show<'a> {
    #[default]
    Color,
    FlatColor,
    /// The colour where the front is seen, and its negative elsewhere.
    Facing,
    /// The derivatives of red and green, along x and then y.
    Derivatives,
    /// The pixel's position, its depth, and the instance.
    Position,
    Barycentric,
    /// One more than the primitive's number, as an integer.
    Primitive,
    /// A sample at red and green.
    Texture(&'a Texture, Sampler),
    /// The same, from the level in blue.
    Level(&'a Texture, Sampler),
    /// A sample in the direction of red, green and blue.
    Cube(&'a CubeTexture),
    /// The same, from the level in alpha.
    CubeLevel(&'a CubeTexture),
    Data(DataTexture<'a>, Sampler),
    /// Blue compared with the texture at red and green.
    Shadow(DataTexture<'a>, Sampler),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Probe<'a> {
    pub show: Show<'a>,
    /// Added to the position once for each instance number.
    pub step: Vec4,
    /// Whether to discard the pixels for which [`is_hole`] holds.
    pub holes: bool,
    /// Whether to keep that from the rasterizer.
    pub hides_holes: bool,
    /// A cluster to skip.
    pub unseen: Option<usize>,
}

pub fn is_hole(x: u32, y: u32, primitive: u32) -> bool {
    (x + 2 * y + primitive) & 3 == 0
}

impl Shader for Probe<'_> {
    type Vertex = Vertex;
    type Varyings<S: Simd> = (Vec4s<S>, Flat<Vec4s<S>>);

    #[inline(always)]
    fn position<S: Simd>(&self, vertices: Vertices<'_, S, Vertex>) -> Vec4s<S> {
        vertices.read(|vertex| vertex.position) + self.step * vertices.instance() as f32
    }

    #[inline(always)]
    fn varyings<S: Simd>(&self, vertices: Vertices<'_, S, Vertex>) -> Self::Varyings<S> {
        let color = vertices.read(|vertex| vertex.color);
        (color, Flat(color))
    }

    #[inline(always)]
    fn fragment<S: Simd>(&self, fragments: &mut Fragments<'_, S, Self>) -> Vec4s<S> {
        let (color, position) = (fragments.get(|varyings| varyings.0), fragments.position());
        let [uv, ddx, ddy] =
            [color, fragments.ddx(|varyings| varyings.0), fragments.ddy(|varyings| varyings.0)]
                .map(|color| Vec2s::new(color.x, color.y));
        if self.holes {
            let pattern =
                position.x.to_int::<U32s<S>>() + position.y.to_int::<U32s<S>>() * 2 + fragments.primitive();
            fragments.discard((pattern & 3).simd_eq(0));
        }
        let flat = fragments.varyings().1.0;
        fragments.output(1, Vec4s::new(flat.w, flat.z, flat.y, flat.x));
        fragments.output(3, integer_output(fragments.primitive() + 1));
        match self.show {
            Show::Cube(cube) => {
                let (ddx, ddy) = (fragments.ddx(|varyings| varyings.0), fragments.ddy(|varyings| varyings.0));
                cube.sample(color.truncate(), ddx.truncate(), ddy.truncate())
            }
            Show::CubeLevel(cube) => cube.sample_level(color.truncate(), color.w),
            Show::Color => color,
            Show::FlatColor => flat,
            Show::Facing => Vec4s::select(fragments.front_facing(), color, -color),
            Show::Derivatives => Vec4s::new(ddx.x, ddx.y, ddy.x, ddy.y),
            Show::Position => position.extend(fragments.depth()).extend(fragments.instance() as f32),
            Show::Barycentric => fragments.barycentric().extend(0.0).extend(1.0),
            Show::Primitive => integer_output(fragments.primitive() + 1),
            Show::Texture(texture, sampler) => texture.sample(&sampler, uv, ddx, ddy),
            Show::Level(texture, sampler) => texture.sample_level(&sampler, uv, color.z),
            Show::Data(texture, sampler) => texture.sample(&sampler, uv),
            Show::Shadow(texture, sampler) => {
                Vec4s::splat(fragments.simd(), Vec4::ONE)
                    * texture.compare(&sampler, uv, color.z, CompareFunction::LessEqual)
            }
        }
    }

    fn may_see(&self, cluster: usize, _: u32) -> bool {
        self.unseen != Some(cluster)
    }

    fn may_discard(&self) -> bool {
        self.holes && !self.hides_holes
    }
}

pub fn showing(show: Show) -> Probe {
    Probe { show, ..Probe::default() }
}

/// A vertex at `pixel` of a target of `size`.
pub fn vertex_at(pixel: Vec2, size: UVec2, depth: f32, w: f32, color: Vec4) -> Vertex {
    let device = (pixel / size.as_vec2() * 2.0 - 1.0) * vec2(1.0, -1.0);
    Vertex { position: device.extend(depth).extend(1.0) * w, color }
}

/// A strip over the whole target, with the colour that `color` gives for each corner from (0, 0) to (1, 1).
pub fn cover_all(color: impl Fn(Vec2) -> Vec4) -> [Vertex; 4] {
    [Vec2::ZERO, Vec2::Y, Vec2::X, Vec2::ONE]
        .map(|corner| vertex_at(corner, UVec2::ONE, 0.5, 1.0, color(corner)))
}

pub fn strip() -> State {
    State { topology: rastrum_raster::Topology::TriangleStrip, ..State::default() }
}

/// A state that adds up every fragment.
pub fn counting() -> State {
    State { blend: Some(BlendState::ADDITIVE), depth_compare: CompareFunction::Always, ..State::default() }
}

/// A rasterizer for each level that this machine has.
pub fn rasterizers() -> Vec<Rasterizer> {
    VectorLevel::available().map(Rasterizer::with_level).collect()
}

pub fn render(
    rasterizer: &mut Rasterizer,
    size: UVec2,
    format: Format,
    samples: Samples,
    draws: &[Draw],
) -> Canvas {
    let mut canvas = Canvas::new(size, format).unwrap();
    rasterizer.render(Pass::new(canvas.target()).samples(samples), draws).unwrap();
    canvas
}

/// The colours of one draw, at one sample to a pixel.
pub fn floats(rasterizer: &mut Rasterizer, size: UVec2, draw: Draw) -> Vec<Vec4> {
    let canvas = render(rasterizer, size, Format::Rgba32Float, Samples::One, &[draw]);
    canvas.floats().chunks(4).map(Vec4::from_slice).collect()
}

/// Each pixel's column and row, in the order of memory.
pub fn pixels(size: UVec2) -> impl Iterator<Item = UVec2> {
    (0..size.element_product()).map(move |index| uvec2(index % size.x, index / size.x))
}

/// Runs `test` with `count` seeds, and names the one on which it fails.
pub fn for_seeds(count: u64, mut test: impl FnMut(&mut Rng)) {
    for seed in 0..count {
        let run = std::panic::AssertUnwindSafe(|| test(&mut Rng::with_seed(seed)));
        assert!(std::panic::catch_unwind(run).is_ok(), "failed with seed {seed}");
    }
}

pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

pub fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + rng.f32() * (high - low)
}

/// What `show` gives for each of `inputs`, which become the colours of a row of points.
pub fn sample_at(rasterizer: &mut Rasterizer, show: Show, inputs: &[Vec4]) -> Vec<Vec4> {
    let size = uvec2(inputs.len() as u32, 1);
    let points: Vec<_> = pixels(size)
        .zip(inputs)
        .map(|(pixel, &input)| vertex_at(pixel.as_vec2() + 0.5, size, 0.5, 1.0, input))
        .collect();
    let state = State { topology: rastrum_raster::Topology::PointList, ..State::default() };
    floats(rasterizer, size, Draw::new(showing(show), &points).state(state))
}

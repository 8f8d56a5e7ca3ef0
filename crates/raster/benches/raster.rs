//! The rasterizer alone: `cargo bench -p rastrum-raster`.

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, Throughput};
use rastrum_raster::prelude::*;

const SIZE: UVec2 = uvec2(1024, 1024);

/// Defines a shader whose vertices are a position in x and y and texture coordinates in z and w.
macro_rules! shader {
    ($Name:ident, #[$inlining:meta]) => {
        #[derive(Clone, Copy)]
        struct $Name<'a>(Option<(&'a Texture, Sampler)>);

        impl Shader for $Name<'_> {
            type Vertex = Vec4;
            type Varyings<S: Simd> = Vec2s<S>;

            #[$inlining]
            fn position<S: Simd>(&self, vertices: Vertices<'_, S, Vec4>) -> Vec4s<S> {
                vertices.values().truncate().truncate().extend(0.5).extend(1.0)
            }

            #[$inlining]
            fn varyings<S: Simd>(&self, vertices: Vertices<'_, S, Vec4>) -> Vec2s<S> {
                let vertices = vertices.values();
                Vec2s::new(vertices.z, vertices.w)
            }

            #[$inlining]
            fn fragment<S: Simd>(&self, fragments: &mut Fragments<'_, S, Self>) -> Vec4s<S> {
                match &self.0 {
                    Some((texture, sampler)) => fragments.sample(texture, sampler, |uv| uv),
                    None => fragments.varyings().extend(0.5).extend(0.5),
                }
            }
        }
    };
}

shader!(Inlined, #[inline(always)]);
shader!(NotInlined, #[inline(never)]);

/// Squares of `side` pixels, two triangles each, over the whole target. The texture spans it `repeats` times, turned.
fn grid(side: u32, repeats: f32) -> (Vec<Vec4>, Vec<u32>) {
    let (cells, turn) = (SIZE.x / side, Vec2::from_angle(0.5) * repeats);
    let corner = |index: u32| {
        let at = uvec2(index % (cells + 1), index / (cells + 1)).as_vec2() / cells as f32;
        Vec4::from((at * 2.0 - 1.0, turn.rotate(at)))
    };
    let square = |first: u32| [0, 1, cells + 1, 1, cells + 2, cells + 1].map(|offset| first + offset);
    let indices = (0..cells * cells).flat_map(|cell| square(cell + cell / cells));
    ((0..(cells + 1).pow(2)).map(corner).collect(), indices.collect())
}

fn time(group: &mut BenchmarkGroup<WallTime>, name: &str, format: Format, samples: Samples, draw: Draw) {
    let (mut rasterizer, mut canvas, draws) = (Rasterizer::new(), Canvas::new(SIZE, format).unwrap(), [draw]);
    group.bench_function(name, |bencher| {
        bencher.iter(|| rasterizer.render(Pass::new(canvas.target()).samples(samples), &draws).unwrap())
    });
}

/// A group whose throughput is `layers` times the target's pixels.
fn pixel_group<'a>(criterion: &'a mut Criterion, name: &str, layers: u32) -> BenchmarkGroup<'a, WallTime> {
    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements((layers * SIZE.element_product()).into()));
    group
}

fn fill_rate(criterion: &mut Criterion) {
    let ((vertices, indices), mut group) = (grid(SIZE.x, 1.0), pixel_group(criterion, "fill rate", 1));
    for format in
        [Format::Rgba8Unorm, Format::Rgba8Srgb, Format::Xrgb8Unorm, Format::R32Float, Format::Rgba32Float]
    {
        time(
            &mut group,
            &format!("{format:?}"),
            format,
            Samples::One,
            Draw::new(Inlined(None), &vertices).indices(&indices),
        );
    }
    time(
        &mut group,
        "4x MSAA",
        Format::Rgba8Unorm,
        Samples::Four,
        Draw::new(Inlined(None), &vertices).indices(&indices),
    );
}

fn triangle_rate(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("triangle rate");
    for side in [1, 2, 4, 8, 32, 128] {
        let (vertices, indices) = grid(side, 1.0);
        group.throughput(Throughput::Elements(indices.len() as u64 / 3));
        let (name, draw) = (
            format!("{} pixels", (side * side) as f32 / 2.0),
            Draw::new(Inlined(None), &vertices).indices(&indices),
        );
        time(&mut group, &name, Format::Rgba8Unorm, Samples::One, draw);
    }
}

fn texture(space: ColorSpace) -> Texture {
    Texture::from_fn(UVec2::splat(512), space, |x, y| [x as u8, y as u8, (x ^ y) as u8, 128]).unwrap()
}

fn sampling(criterion: &mut Criterion) {
    let ((vertices, indices), mut group) = (grid(SIZE.x, 3.0), pixel_group(criterion, "sampling", 1));
    for space in [ColorSpace::Unorm, ColorSpace::Srgb] {
        let texture = texture(space);
        for (name, sampler) in [
            ("nearest", Sampler::NEAREST),
            ("bilinear", Sampler::BILINEAR),
            ("trilinear", Sampler::TRILINEAR),
        ] {
            let draw = Draw::new(Inlined(Some((&texture, sampler))), &vertices).indices(&indices);
            time(&mut group, &format!("{name} {space:?}"), Format::Rgba8Unorm, Samples::One, draw);
        }
    }
}

fn blending(criterion: &mut Criterion) {
    let ((vertices, indices), mut group) = (grid(SIZE.x, 1.0), pixel_group(criterion, "blending", 8));
    for format in [Format::Rgba8Unorm, Format::Rgba8Srgb] {
        for (name, blend) in [("alpha", BlendState::ALPHA_BLENDING), ("additive", BlendState::ADDITIVE)] {
            let state = State { blend: Some(blend), depth_write: false, ..State::default() };
            let draw = Draw::new(Inlined(None), &vertices).indices(&indices).state(state).instances(0..8);
            time(&mut group, &format!("{name} {format:?}"), format, Samples::One, draw);
        }
    }
}

/// Gives its coordinates to three targets, or looks them up as a direction.
#[derive(Clone, Copy)]
struct Further<'a>(Option<&'a CubeTexture>);

impl Shader for Further<'_> {
    type Vertex = Vec4;
    type Varyings<S: Simd> = Vec2s<S>;

    #[inline(always)]
    fn position<S: Simd>(&self, vertices: Vertices<'_, S, Vec4>) -> Vec4s<S> {
        Inlined(None).position(vertices)
    }

    #[inline(always)]
    fn varyings<S: Simd>(&self, vertices: Vertices<'_, S, Vec4>) -> Vec2s<S> {
        Inlined(None).varyings(vertices)
    }

    #[inline(always)]
    fn fragment<S: Simd>(&self, fragments: &mut Fragments<'_, S, Self>) -> Vec4s<S> {
        let color = fragments.varyings().extend(0.5).extend(0.5);
        if let Some(cube) = self.0 {
            return cube.sample_level(color.truncate(), color.w);
        }
        fragments.output(1, color);
        fragments.output(2, color);
        color
    }
}

fn texture_kinds(criterion: &mut Criterion) {
    let ((mut vertices, indices), mut group) = (grid(SIZE.x, 3.0), pixel_group(criterion, "texture kind", 1));
    let colors: Vec<Vec4> = (0..512 * 512).map(|texel| Vec4::splat(texel as f32 % 100.0)).collect();
    for format in [Format::Rgba32Float, Format::Rgb9e5Ufloat] {
        let texture = Texture::new(UVec2::splat(512), format, &format.encode(&colors)).unwrap();
        let draw = Draw::new(Inlined(Some((&texture, Sampler::TRILINEAR))), &vertices).indices(&indices);
        time(&mut group, &format!("{format:?}"), Format::Rgba8Unorm, Samples::One, draw);
    }
    let cube = CubeTexture::from_fn(256, Format::Rgb9e5Ufloat, |direction| direction.extend(1.0)).unwrap();
    let draw = Draw::new(Further(Some(&cube)), &vertices).indices(&indices);
    time(&mut group, "cube map", Format::Rgba8Unorm, Samples::One, draw);

    vertices.iter_mut().for_each(|vertex| vertex.w *= 16.0);
    let texture = texture(ColorSpace::Unorm);
    for samples in [1, 4, 16] {
        let shader = Inlined(Some((&texture, Sampler::TRILINEAR.with_anisotropy(samples))));
        let draw = Draw::new(shader, &vertices).indices(&indices);
        time(&mut group, &format!("slanted, {samples}x"), Format::Rgba8Unorm, Samples::One, draw);
    }
}

/// Each of these is the fill rate's `Rgba8Unorm` or `4x MSAA`, with one thing more.
fn passes(criterion: &mut Criterion) {
    let ((vertices, indices), mut group) = (grid(SIZE.x, 1.0), pixel_group(criterion, "pass", 1));
    let draw = Draw::new(Inlined(None), &vertices).indices(&indices);
    let stencil = State { stencil: Some(StencilState::replace(1)), ..State::default() };
    time(&mut group, "stencil", Format::Rgba8Unorm, Samples::One, draw.clone().state(stencil));
    let coverage = State { alpha_to_coverage: true, ..State::default() };
    time(&mut group, "alpha to coverage", Format::Rgba8Unorm, Samples::Four, draw.clone().state(coverage));

    let mut rasterizer = Rasterizer::new();
    let [mut first, mut second, mut third] = [(); 3].map(|()| Canvas::new(SIZE, Format::Rgba8Unorm).unwrap());
    let draws = [Draw::new(Further(None), &vertices).indices(&indices)];
    group.bench_function("three targets", |bencher| {
        bencher.iter(|| {
            let pass = Pass::new(first.target()).color(second.target()).color(third.target());
            rasterizer.render(pass, &draws).unwrap();
        })
    });
    let [mut color, mut depth] =
        [Format::Rgba8Unorm, Format::R32Float].map(|format| Canvas::multisampled(SIZE, format).unwrap());
    let draws = [draw.state(State { depth_compare: CompareFunction::Always, ..State::default() })];
    group.bench_function("kept samples", |bencher| {
        bencher.iter(|| {
            let pass = Pass::new(color.target()).keep_color().resolve(first.target());
            rasterizer.render(pass.depth(depth.target()).keep_depth(), &draws).unwrap();
        })
    });
}

/// What it costs to leave out `#[inline(always)]`, or to shade a pixel at a time.
fn shader_styles(criterion: &mut Criterion) {
    let ((vertices, indices), mut group) = (grid(SIZE.x, 3.0), pixel_group(criterion, "shader style", 1));
    let closures = ScalarShader::new(
        |vertex: &Vec4| (vec4(vertex.x, vertex.y, 0.5, 1.0), [vertex.z, vertex.w]),
        |[u, v]| vec4(u, v, 0.5, 0.5),
    );
    let draws = [
        ("inlined", Draw::new(Inlined(None), &vertices)),
        ("not inlined", Draw::new(NotInlined(None), &vertices)),
        ("closures", Draw::new(closures, &vertices)),
    ];
    for (name, draw) in draws {
        time(&mut group, name, Format::Rgba8Unorm, Samples::One, draw.indices(&indices));
    }
}

fn main() {
    let second = std::time::Duration::from_secs(1);
    let mut criterion = Criterion::default()
        .warm_up_time(second / 4)
        .measurement_time(second)
        .sample_size(20)
        .configure_from_args();
    for benchmarks in [fill_rate, triangle_rate, sampling, texture_kinds, blending, passes, shader_styles] {
        benchmarks(&mut criterion);
    }
    criterion.final_summary();
}

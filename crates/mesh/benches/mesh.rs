//! Shapes and operations at a thousand and a million triangles, and how welding scales.

use std::hint::black_box;
use std::time::Duration;

use criterion::{BatchSize, Criterion, SamplingMode, Throughput};
use rastrum_mesh::shapes::{HeightField, Icosphere, Sphere, Tube};
use rastrum_mesh::{Affine3A, Mesh, MeshBuilder, Normals, Shape, vec3};

/// Columns and rows of cells, at two triangles a cell.
const SIZES: [(&str, u32, u32); 2] = [("1k", 25, 20), ("1M", 1000, 500)];

fn sphere(slices: u32, rows: u32) -> Sphere {
    Sphere { slices, stacks: rows + 1, ..Sphere::default() }
}

fn shapes(criterion: &mut Criterion) {
    for ((size, columns, rows), subdivisions) in SIZES.into_iter().zip([3, 8]) {
        let waves = HeightField::new(|x, z| x * z * (x - z));
        let shapes: [(&str, &dyn Shape); 4] = [
            ("sphere", &sphere(columns, rows)),
            ("tube", &Tube { segments: columns, sides: rows, caps: false, ..Tube::default() }),
            ("height field", &HeightField { columns, rows, ..waves }),
            ("icosphere", &Icosphere { subdivisions, ..Icosphere::default() }),
        ];
        let mut group = criterion.benchmark_group(size);
        group.sampling_mode(SamplingMode::Flat);
        for (name, shape) in shapes {
            let mut mesh = shape.build().unwrap();
            group.throughput(Throughput::Elements(mesh.primitive_count() as u64));
            group.bench_function(name, |bencher| bencher.iter(|| black_box(shape).build()));
            group.bench_function(format!("{name} again"), |bencher| {
                bencher.iter(|| black_box(shape).build_into(&mut mesh));
            });
        }
    }
}

fn operations(criterion: &mut Criterion) {
    for (size, columns, rows) in SIZES {
        let mesh = sphere(columns, rows).build().unwrap();
        let mut group = criterion.benchmark_group(size);
        group
            .sampling_mode(SamplingMode::Flat)
            .throughput(Throughput::Elements(mesh.primitive_count() as u64));
        let mut time = |name: &str, operation: fn(&mut Mesh)| {
            group.bench_function(name, |bencher| {
                bencher.iter_batched_ref(|| mesh.clone(), operation, BatchSize::PerIteration);
            });
        };
        time("smooth normals", Mesh::compute_smooth_normals);
        time("flat normals", Mesh::compute_flat_normals);
        time("creased normals", |mesh| mesh.compute_creased_normals(0.5));
        time("tangents", |mesh| mesh.compute_tangents().unwrap());
        time("transform", |mesh| mesh.transform(Affine3A::from_scale(vec3(1.0, 2.0, 3.0))));
        time("edges", |mesh| drop(black_box(mesh.edges())));
        time("subdivide", |mesh| mesh.subdivide().unwrap());

        let mut builder = MeshBuilder::new(mesh.positions.clone());
        builder.shading = Normals::Smooth;
        mesh.triangles().for_each(|triangle| _ = builder.face(triangle));
        group.bench_function("builder", |bencher| bencher.iter(|| builder.build()));
    }
}

fn welding(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("weld");
    for (columns, rows) in [(25, 20), (100, 50), (250, 200), (1000, 500), (2000, 1000)] {
        let mut soup =
            Mesh { normals: Vec::new(), uvs: Vec::new(), ..sphere(columns, rows).build().unwrap() };
        soup.unweld();
        let triangles = soup.primitive_count();
        group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(triangles as u64));
        let mut time = |name: &str, weld: fn(&mut Mesh)| {
            group.bench_function(format!("{name}/{triangles}"), |bencher| {
                bencher.iter_batched_ref(|| soup.clone(), weld, BatchSize::PerIteration);
            });
        };
        time("exact", Mesh::weld);
        time("within 1e-6", |mesh| mesh.weld_positions(1e-6));
    }
}

fn main() {
    let brief = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(100));
    let mut criterion = brief.measurement_time(Duration::from_millis(400)).configure_from_args();
    shapes(&mut criterion);
    operations(&mut criterion);
    welding(&mut criterion);
    criterion.final_summary();
}

//! Spheres and smooth normals by rastrum-mesh and by other crates, at equal triangle counts.
//!
//! Run it with `cargo run --release -- --bench` in this folder.

use std::hint::black_box;
use std::time::Duration;

use bevy_mesh::{SphereKind, SphereMeshBuilder};
use criterion::{Criterion, SamplingMode};
use genmesh::Triangulate;
use genmesh::generators::{IndexedPolygon, SharedVertex, SphereUv};
use hexasphere::shapes::IcoSphere;
use parry3d::shape::Ball;
use rastrum_mesh::Shape;
use rastrum_mesh::shapes::Sphere;

/// Slices, stacks, and the cuts along an icosahedron's edge that give about as many triangles.
const SIZES: [(&str, u32, u32, usize); 2] = [("1k", 25, 21, 6), ("1M", 1000, 501, 223)];

fn ours(slices: u32, stacks: u32) -> rastrum_mesh::Mesh {
    Sphere { slices, stacks, ..Sphere::default() }.build().unwrap()
}

fn bevy(sectors: u32, stacks: u32) -> bevy_mesh::Mesh {
    SphereMeshBuilder::new(1.0, SphereKind::default()).uv(sectors, stacks)
}

/// rastrum-mesh and bevy_mesh make positions, normals and UVs; genmesh makes no UVs; parry3d and
/// hexasphere make positions alone.
fn spheres(criterion: &mut Criterion) {
    for (size, slices, stacks, cuts) in SIZES {
        let triangles = ours(slices, stacks).primitive_count();
        assert_eq!(bevy(slices, stacks).indices().unwrap().len(), 3 * triangles);
        assert_eq!(Ball::new(1.0).to_trimesh(slices, stacks).1.len(), triangles);

        let mut group = criterion.benchmark_group(format!("sphere {size}"));
        group.sampling_mode(SamplingMode::Flat);
        group.bench_function("rastrum-mesh", |bencher| bencher.iter(|| ours(black_box(slices), stacks)));
        group.bench_function("bevy_mesh", |bencher| bencher.iter(|| bevy(black_box(slices), stacks)));
        group.bench_function("parry3d", |bencher| {
            bencher.iter(|| Ball::new(1.0).to_trimesh(black_box(slices), stacks));
        });
        group.bench_function("genmesh", |bencher| {
            bencher.iter(|| {
                let sphere = SphereUv::new(black_box(slices) as usize, stacks as usize);
                let triangles = sphere.indexed_polygon_iter().triangulate();
                let triangles: Vec<_> = triangles.map(|t| [t.x as u32, t.y as u32, t.z as u32]).collect();
                (sphere.shared_vertex_iter().collect::<Vec<_>>(), triangles)
            });
        });
        group.bench_function("hexasphere", |bencher| {
            bencher.iter(|| {
                let sphere = IcoSphere::new(black_box(cuts), |_| ());
                (sphere.get_all_indices(), sphere)
            });
        });
    }
}

/// Only bevy_mesh makes vertex normals for a renderer. Its default weights triangles by angle; its
/// quickest weights them by area, as rastrum-mesh does.
fn normals(criterion: &mut Criterion) {
    for (size, slices, stacks, _) in SIZES {
        let (mut our_mesh, mut bevy_mesh) = (ours(slices, stacks), bevy(slices, stacks));
        let mut group = criterion.benchmark_group(format!("smooth normals {size}"));
        group.sampling_mode(SamplingMode::Flat);
        group.bench_function("rastrum-mesh", |bencher| {
            bencher.iter(|| black_box(&mut our_mesh).compute_smooth_normals());
        });
        group.bench_function("bevy_mesh by area", |bencher| {
            bencher.iter(|| black_box(&mut bevy_mesh).compute_area_weighted_normals());
        });
        group.bench_function("bevy_mesh by angle", |bencher| {
            bencher.iter(|| black_box(&mut bevy_mesh).compute_smooth_normals());
        });
    }
}

fn main() {
    let brief = Criterion::default().sample_size(20).warm_up_time(Duration::from_millis(200));
    let mut criterion = brief.measurement_time(Duration::from_millis(600)).configure_from_args();
    spheres(&mut criterion);
    normals(&mut criterion);
    criterion.final_summary();
}

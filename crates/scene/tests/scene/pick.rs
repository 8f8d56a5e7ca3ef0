//! Picking, against a search of every triangle.

use rastrum_math::{DAffine3, DVec3, Ray, Vec3, dvec3};
use rastrum_mesh::{Indices, Mesh, Topology};
use rastrum_scene::{Material, MeshId, Scene};

const DOWN: Ray = Ray { origin: dvec3(0.25, 0.5, 5.0), direction: DVec3::NEG_Z };

fn scene_of(positions: Vec<Vec3>, transforms: &[DAffine3]) -> Scene {
    let mut scene = Scene::default();
    let mesh = scene.add_mesh(Mesh { positions, ..Mesh::default() });
    let material = scene.add_material(Material::default());
    for &transform in transforms {
        scene.place("", mesh, material, transform);
    }
    scene
}

fn triangle(transform: DAffine3) -> Scene {
    scene_of(vec![Vec3::ZERO, Vec3::X, Vec3::Y], &[transform])
}

/// The object, triangle and distance of the nearest hit, found in world space.
fn search_all(scene: &Scene, ray: &Ray) -> Option<(usize, usize, f64)> {
    let triangles = scene.mesh(MeshId(0)).positions.as_chunks::<3>().0;
    let hits = scene.objects.iter().enumerate().flat_map(|(object, placed)| {
        triangles.iter().enumerate().filter_map(move |(triangle, corners)| {
            let hit = ray.hit_triangle(corners.map(|at| placed.transform.transform_point3(at.as_dvec3())))?;
            let is_front = hit.front != (placed.transform.matrix3.determinant() < 0.0);
            (is_front || scene.materials[0].double_sided).then_some((object, triangle, hit.distance))
        })
    });
    hits.min_by(|a, b| a.2.total_cmp(&b.2))
}

#[test]
fn the_nearest_hit_is_that_of_a_full_search() {
    // Multiples of irrational steps scatter evenly over the cube from -1 to 1.
    let scattered = |nth: u32| {
        (dvec3(2.0_f64.sqrt(), 3.0_f64.sqrt(), 7.0_f64.sqrt()) * f64::from(nth)).fract() * 2.0 - 1.0
    };
    let positions = (0..3 * 1001).map(|nth| (scattered(nth / 3) + 0.1 * scattered(nth * nth)).as_vec3());
    let mirrored = DAffine3::from_rotation_y(1.0) * DAffine3::from_scale(dvec3(-1.5, 1.0, 0.5));
    let mut scene = scene_of(positions.collect(), &[DAffine3::IDENTITY, mirrored]);
    let mut hits = [0; 2];
    for nth in 0..400 {
        scene.materials[0].double_sided = nth % 2 == 0;
        let origin = 2.0 * scattered(5000 + nth);
        let ray = Ray { origin, direction: scattered(nth * nth) - origin };
        let (found, expected) = (scene.pick(&ray), search_all(&scene, &ray));
        assert_eq!(
            found.map(|hit| (hit.object, hit.triangle)),
            expected.map(|(object, triangle, _)| (object, triangle))
        );
        if let Some((hit, (.., distance))) = found.zip(expected) {
            assert!(hit.point.abs_diff_eq(ray.at(distance), 1e-9));
            hits[hit.object] += 1;
        }
    }
    assert!(hits.iter().all(|&count| count > 50), "{hits:?}");
}

#[test]
fn a_back_is_passed_through_and_a_mirror_keeps_its_front() {
    let hit = triangle(DAffine3::IDENTITY).pick(&DOWN).unwrap();
    assert_eq!((hit.point, hit.distance, hit.weights), (dvec3(0.25, 0.5, 0.0), 5.0, dvec3(0.25, 0.25, 0.5)));
    let mirrored = DAffine3::from_translation(DVec3::X * 0.5) * DAffine3::from_scale(dvec3(-1.0, 1.0, 1.0));
    assert!(triangle(mirrored).pick(&DOWN).is_some());
    let mut facing_away = triangle(DAffine3::from_scale(dvec3(1.0, 1.0, -1.0)));
    assert_eq!(facing_away.pick(&DOWN), None);
    facing_away.materials[0].double_sided = true;
    assert!(facing_away.pick(&DOWN).is_some());
}

#[test]
fn a_changed_mesh_is_picked_as_it_now_is() {
    let mut scene = triangle(DAffine3::IDENTITY);
    assert_eq!(scene.pick(&DOWN).unwrap().triangle, 0);
    let mesh = scene.mesh_mut(MeshId(0));
    mesh.positions.push(Vec3::NAN);
    mesh.indices = Indices::U16(vec![0, 1, 3, 0, 1, 9, 0, 1, 2]);
    assert_eq!(scene.pick(&DOWN).unwrap().triangle, 2);
    scene.mesh_mut(MeshId(0)).topology = Topology::Points;
    assert_eq!(scene.pick(&DOWN), None);
}

#[test]
fn an_object_scaled_flat_is_still_hit() {
    let hit = triangle(DAffine3::from_scale(dvec3(1.0, 1.0, 0.0))).pick(&DOWN).unwrap();
    assert!(hit.point.abs_diff_eq(dvec3(0.25, 0.5, 0.0), 1e-6));
    assert_eq!(triangle(DAffine3::ZERO).pick(&DOWN), None);
}

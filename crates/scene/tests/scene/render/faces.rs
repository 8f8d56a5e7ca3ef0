//! Faces as real files have them: in any order, wound either way, twice, and among some that cannot be seen.

use fastrand::Rng;
use rastrum_mesh::shapes::TorusKnot;

use super::*;

const SIZE: UVec2 = uvec2(64, 64);

fn two_sided(base_color: Vec4) -> Material {
    Material { base_color, double_sided: true, roughness: 0.4, ..Material::default() }
}

fn default_picture(scene: &Scene, settings: &Settings) -> Vec<u8> {
    let camera = scene.frame(scene.best_viewpoint(), &Framing::default(), SIZE);
    Renderer::new().picture(scene, &camera, settings, SIZE).unwrap().bytes().to_vec()
}

fn spoiled(mut mesh: Mesh, random: &mut Rng) -> Mesh {
    let (mut triangles, [reverses, twins]) = (Vec::new(), [random.f32(), random.f32()]);
    for [a, b, c] in mesh.triangles() {
        let [a, b, c] = if random.f32() < reverses { [b, a, c] } else { [b, c, a] };
        triangles.push([a, b, c]);
        triangles.extend((random.f32() < twins).then_some([c, b, a]));
    }
    // A far vertex that nothing uses, and one that only triangles without area do.
    let far = mesh.positions.len() as u32;
    mesh.positions.extend([Vec3::splat(1e4), Vec3::splat(-3e3)]);
    mesh.normals.resize(if mesh.normals.is_empty() { 0 } else { mesh.positions.len() }, Vec3::Y);
    triangles.extend([[far; 3], [0, far, far]]);
    random.shuffle(&mut triangles);
    Mesh { indices: Indices::U32(triangles.into_flattened()), uvs: Vec::new(), ..mesh }
}

#[test]
fn the_default_picture_survives_shuffled_and_reversed_faces_twins_and_unseen_extras() {
    let shapes =
        [TorusKnot { segments: 48, sides: 12, ..TorusKnot::default() }.build(), Cube::default().build()];
    for (seed, shape) in (0..12).zip(shapes.iter().flatten().cycle()) {
        let (mut random, mut mesh) = (Rng::with_seed(seed), Mesh { uvs: Vec::new(), ..shape.clone() });
        // Normals are given, guessed or absent.
        if seed % 3 > 0 {
            mesh.normals.clear();
        }
        let finish = |mut mesh: Mesh| {
            if seed % 3 == 1 {
                mesh.compute_creased_normals(0.7);
            }
            scene_of(mesh, two_sided(vec4(0.7, 0.5, 0.3, 1.0)))
        };
        let (clean, mut scene) = (finish(mesh.clone()), finish(spoiled(mesh, &mut random)));
        let away = DAffine3::from_translation(DVec3::splat(50.0));
        add(&mut scene, square(), Material { alpha_mode: AlphaMode::Blend, ..two_sided(Vec4::ZERO) }, away);
        add(&mut scene, square(), two_sided(Vec4::ONE), away * DAffine3::from_scale(DVec3::ZERO));
        let [expected, found] = [&clean, &scene].map(|scene| default_picture(scene, &Settings::default()));
        let wrong = found.iter().zip(&expected).filter(|(a, b)| a.abs_diff(**b) > 4).count();
        assert!(wrong <= 30, "seed {seed}: {wrong} bytes differ");
    }
}

#[test]
fn of_two_faces_back_to_back_the_one_that_faces_the_camera_shows() {
    let mut inner = ball();
    inner.reverse_winding();
    for (quality, is_inner_first) in
        QUALITIES.into_iter().flat_map(|quality| [(quality, true), (quality, false)])
    {
        let (mut scene, mut sides) = (Scene::default(), [(inner.clone(), Vec4::Y), (ball(), Vec4::X)]);
        sides.rotate_left(is_inner_first.into());
        for (mesh, color) in sides {
            add(
                &mut scene,
                mesh,
                Material { specular: 0.0, ..two_sided(color + Vec4::W) },
                DAffine3::IDENTITY,
            );
        }
        let settings =
            Settings { quality, background: [0; 4], tone_map: ToneMap::None, ..Settings::default() };
        let picture = default_picture(&scene, &settings);
        let greens: Vec<_> = picture.chunks(4).filter(|pixel| pixel[1] > 0).collect();
        assert!(greens.is_empty() && picture.iter().any(|&byte| byte > 99), "{quality:?}: {greens:?}");
    }
}

#[test]
fn the_best_viewpoint_sees_a_sheet_that_faces_any_way() {
    let mut random = Rng::with_seed(0);
    for _ in 0..50 {
        let mut scene = scene_of(square(), Material::default());
        scene.objects[0].transform =
            DAffine3::from_rotation_x(7.0 * random.f64()) * DAffine3::from_rotation_y(7.0 * random.f64());
        let picture = default_picture(&scene, &Settings { background: [0; 4], ..Settings::default() });
        assert!(picture.chunks(4).filter(|pixel| pixel[3] > 0).count() > 100);
    }
}

#[test]
fn a_files_camera_shows_all_that_it_sees_in_a_picture_of_any_shape() {
    let lenses = [
        Projection::Perspective { fov_y: 2.0 * 0.2_f64.atan(), near: 1.0, far: 9.0 },
        facing(1.0).projection,
    ];
    for projection in lenses {
        let own = NamedCamera {
            name: String::new(),
            camera: Camera { projection, ..facing(1.0) },
            aspect: Some(2.0),
        };
        assert_eq!(own.size_within(SIZE), uvec2(64, 32));
        for (size, expected) in [(SIZE, dvec2(64.0, 16.0)), (uvec2(128, 32), dvec2(96.0, 0.0))] {
            let corner = own.for_size(size).project(dvec3(2.0, 1.0, 0.0), size).unwrap();
            assert!(corner.truncate().abs_diff_eq(expected, 1e-6), "{corner}");
        }
    }
}

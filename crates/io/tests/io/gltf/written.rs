//! What is written reads back the same, and keeps the rules that the reader is lenient about.

use rastrum_io::{Inputs, LoadOptions, load, save};
use rastrum_math::{Camera, DAffine3, DMat3, DQuat, DVec3, Projection, Vec3, dvec3, uvec2, vec3};
use rastrum_mesh::{Indices, Mesh};
use rastrum_scene::{Image, Material, NamedCamera, Scene, Up};
use serde_json::Value;

use super::model::{Model, assert_near, corners};
use super::{fuzzing, materials, nodes};

pub struct Saved {
    pub scene: Scene,
    pub warnings: Vec<String>,
    /// Null for a GLB.
    pub json: Value,
}

pub fn saved(scene: &Scene, name: &str) -> Saved {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    let warnings = save(scene, &path, &Inputs::default()).unwrap().iter().map(ToString::to_string).collect();
    let json = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap_or_default();
    Saved { scene: load(&path, &LoadOptions::default()).unwrap().scene, warnings, json }
}

#[test]
fn every_sample_reads_back_the_same_at_rest_and_in_motion() {
    for model in fuzzing::models() {
        for name in ["a.glb", "\u{e4} b.gltf"] {
            let mut scene = model.scene();
            let Saved { scene: mut copy, warnings, .. } = saved(&scene, name);
            assert_eq!((warnings.len(), copy.meshes().len()), (0, scene.meshes().len()));
            assert_near(&corners(&copy), &corners(&scene));
            scene.pose(0.7);
            copy.pose(0.7);
            assert_near(&corners(&copy), &corners(&scene));
        }
    }
}

#[test]
fn morphing_texture_coordinates_and_colours_are_kept() {
    let mut scene = super::animation::recolored().scene();
    let mut copy = saved(&scene, "a.glb").scene;
    assert!(copy.meshes().eq(scene.meshes()));
    scene.pose(0.7);
    copy.pose(0.7);
    assert!(copy.meshes().eq(scene.meshes()));
}

#[test]
fn materials_cameras_and_lights_are_kept() {
    let scene = materials::with_everything().scene();
    let mut copy = saved(&scene, "a.glb").scene;
    assert_eq!(copy.images[0].source().file(), scene.images[0].source().file());
    let transform = scene.materials[0].base_color_map.unwrap().transform;
    let copied = &mut copy.materials[0].base_color_map.as_mut().unwrap().transform;
    assert!(std::mem::replace(copied, transform).abs_diff_eq(transform, 1e-6));
    assert_eq!(copy.materials, scene.materials);

    let scene = nodes::lit_and_filmed().scene();
    let copy = saved(&scene, "a.glb").scene;
    for (copy, camera) in copy.cameras.iter().zip(&scene.cameras) {
        assert_eq!((&copy.name, copy.camera.projection), (&camera.name, camera.camera.projection));
        assert!(copy.camera.pose.abs_diff_eq(camera.camera.pose, 1e-12));
    }
    assert_eq!(
        (copy.cameras.len(), copy.lights[0].kind, copy.lights[0].intensity),
        (2, scene.lights[0].kind, 5.0)
    );
    assert!(copy.lights[0].pose.abs_diff_eq(scene.lights[0].pose, 1e-12));
}

#[test]
fn sheared_mirrored_and_flattened_objects_keep_their_transforms() {
    let turn = DMat3::from_quat(DQuat::from_scaled_axis(dvec3(0.3, 1.1, -0.7)));
    let scales = [
        dvec3(2.0, 3.0, 5.0),
        dvec3(-1.0, 1.0, 1.0),
        dvec3(1.0, 0.0, 2.0),
        dvec3(0.0, 0.0, 2.0),
        DVec3::ZERO,
    ];
    for scale in scales.map(DMat3::from_diagonal) {
        for matrix in [scale, turn * scale, scale * turn, turn * scale * turn] {
            let mut scene = Model::triangle().scene();
            scene.objects[0].transform = DAffine3::from_mat3_translation(matrix, dvec3(1e9, 0.125, 0.0));
            let copy = saved(&scene, "a.glb").scene;
            assert!(copy.objects[0].transform.abs_diff_eq(scene.objects[0].transform, 1e-5), "{matrix}");
        }
    }
}

#[test]
fn a_z_up_scene_keeps_its_coordinates_with_a_warning() {
    let mut scene = Model::triangle().scene();
    scene.up = Up::Z;
    let Saved { scene: copy, warnings, .. } = saved(&scene, "a.glb");
    assert_eq!(corners(&copy), corners(&scene));
    assert!(warnings[0].contains("+Y as up"));
}

#[test]
fn what_gltf_forbids_is_mended_or_reported() {
    let mut scene = Scene::default();
    let mesh = scene.add_mesh(Mesh {
        positions: vec![Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::NAN],
        normals: vec![vec3(0.0, 0.0, 2.0); 4],
        indices: Indices::U16(vec![0, 1, 2, 0, 1, 3, 0, 1, 9]),
        ..Mesh::default()
    });
    let image = scene.add_image(Image::from_fn("/home/me/grey", uvec2(2, 2), |_, _| [9; 4]));
    let material = scene.add_material(Material {
        name: "\"\n".into(),
        roughness: 3.0,
        base_color_map: Some(image.into()),
        ..Material::default()
    });
    scene.place("", mesh, material, DAffine3::IDENTITY);
    let nothing = scene.add_mesh(Mesh::default());
    scene.place("", nothing, material, DAffine3::IDENTITY);
    let projection = Projection::Pinhole { distance: 100.0, offset: 1.0, near: 0.1, far: 9.0 };
    scene.cameras.push(NamedCamera {
        name: String::new(),
        camera: Camera { pose: DAffine3::IDENTITY, projection },
        aspect: None,
    });

    let Saved { scene: copy, warnings, json } = saved(&scene, "a.gltf");
    assert_near(&corners(&copy), &[DVec3::ZERO, DVec3::X, DVec3::Y]);
    assert!(warnings[0].contains("not finite") && warnings[1].contains("lens of camera 0"));
    assert_eq!(
        (&*copy.materials[0].name, copy.materials[0].roughness, copy.images[0].name()),
        ("\"\n", 1.0, "grey")
    );
    assert_eq!(copy.meshes().map(|mesh| mesh.uvs.len()).collect::<Vec<_>>(), [4]);
    let positions = json["meshes"][0]["primitives"][0]["attributes"]["POSITION"].as_u64().unwrap();
    assert_eq!(json["accessors"][positions as usize]["max"], serde_json::json!([1.0, 1.0, 0.0]));
}

#[test]
fn an_empty_scene_has_no_empty_lists() {
    let Saved { scene, json, .. } = saved(&Scene::default(), "a.gltf");
    assert!(scene.objects.is_empty() && !json.to_string().contains("[]"));
    assert!(saved(&Scene::default(), "a.glb").scene.objects.is_empty());
}

#[test]
fn a_still_scene_keeps_its_hierarchy_and_whatever_was_changed_by_hand() {
    let mut model = Model::triangle();
    model.json["nodes"] = serde_json::json!([
        { "name": "car", "children": [1, 2, 3], "translation": [5, 0, 0], "scale": [1, 2, 1] },
        { "name": "door", "mesh": 0, "translation": [0, 1, 0] },
        { "name": "wheel", "mesh": 0, "translation": [0, 0, 3] },
        { "name": "roof", "mesh": 0 },
    ]);
    let mut scene = model.scene();
    let untouched = saved(&scene, "a.glb").scene;
    assert_eq!((&untouched.rig.nodes, &untouched.objects), (&scene.rig.nodes, &scene.objects));

    scene.objects[2].transform = DAffine3::from_rotation_z(0.5);
    scene.objects[1].name = "spare".into();
    scene.objects.remove(0);
    let changed = saved(&scene, "a.glb").scene;
    assert_near(&corners(&changed), &corners(&scene));
    assert!(changed.objects.iter().map(|object| &object.name).eq(["spare", "roof"]));
    assert_eq!(
        changed.rig.children(None).map(|root| &changed.rig.nodes[root].name).collect::<Vec<_>>(),
        ["car"]
    );
}

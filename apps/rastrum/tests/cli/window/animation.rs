//! A model's own animations and cameras.

use rastrum_math::{Camera, DAffine3, DVec3, Projection, vec4};
use rastrum_mesh::Shape;
use rastrum_mesh::shapes::Cube;
use rastrum_scene::animation::{Attached, Attachment, Channel, Clip, Interpolation, Node, Property};
use rastrum_scene::{Material, NamedCamera, Scene};

use super::{Desktop, RED};
use crate::support::Folder;

/// A red cube of side 2, before a camera that shows 6 units from bottom to top. In one clip it slides
/// right, and in the other it stays one unit up.
fn sliding_cube() -> Scene {
    let mut scene = Scene::default();
    let mesh = scene.add_mesh(Cube::default().build().unwrap());
    let red = scene.add_material(Material {
        base_color: vec4(1.0, 0.0, 0.0, 1.0),
        unlit: true,
        ..Material::default()
    });
    let cube = scene.place("cube", mesh, red, DAffine3::IDENTITY);
    let lens = Projection::Orthographic { height: 6.0, near: 1.0, far: 9.0 };
    let camera = Camera::look_at(DVec3::Z * 5.0, DVec3::ZERO, DVec3::Y, lens);
    scene.cameras.push(NamedCamera { name: "front".into(), camera, aspect: None });
    scene.rig.nodes.push(Node::default());
    scene.rig.attachments.push(Attachment { node: 0, attached: Attached::Object(cube, DAffine3::IDENTITY) });
    for values in [vec![0., 0., 0., 2., 0., 0.], vec![0., 1., 0., 0., 1., 0.]] {
        let (property, interpolation) = (Property::Translation, Interpolation::Linear);
        let channels = vec![Channel { node: 0, property, interpolation, times: vec![0.0, 0.7], values }];
        scene.rig.clips.push(Clip { channels, ..Clip::default() });
    }
    scene
}

#[test]
fn a_model_plays_pauses_and_offers_its_clips_and_cameras() {
    let folder = Folder::with(&[]);
    rastrum_io::save(&sliding_cube(), folder.0.path().join("slide.glb"), &Default::default()).unwrap();
    let Some(desktop) = Desktop::start(folder, &["view", "slide.glb"], &[]) else { return };
    desktop.wait_for_title("slide.glb - ");
    desktop.resize(400, 300);
    desktop.keys("z c");
    // It comes back to the left only if the clip loops.
    for lefts in [200..251, 150..200] {
        desktop.wait_for("the cube to slide", |picture| {
            matches!(picture.extent(|pixel| pixel == RED), Some([left, 100, _, 200]) if lefts.contains(&left))
        });
    }
    desktop.keys("space");
    desktop.wait_for_rest();
    desktop.keys("w");
    desktop.wait_for_box(RED, [150, 50, 250, 150]);
    desktop.keys("w");
    desktop.wait_for_box(RED, [150, 100, 250, 200]);
}

#[test]
fn a_files_camera_keeps_its_near_plane() {
    let (folder, mut scene) = (Folder::with(&[]), sliding_cube());
    let green =
        scene.add_material(Material { base_color: vec4(0.0, 1.0, 0.0, 1.0), ..scene.materials[0].clone() });
    // It lies between the eye and the near plane.
    let squashed =
        DAffine3::from_translation(DVec3::Z * 4.5) * DAffine3::from_scale(DVec3::new(4.0, 4.0, 0.1));
    scene.place("shutter", scene.objects[0].parts[0].mesh, green, squashed);
    rastrum_io::save(&scene, folder.0.path().join("slide.glb"), &Default::default()).unwrap();
    let Some(desktop) = Desktop::start(folder, &["view", "slide.glb"], &[]) else { return };
    desktop.wait_for("the shutter", |picture| picture.pixels.contains(&super::GREEN));
    desktop.keys("z c");
    desktop.wait_for("the cube alone", |picture| {
        picture.pixels.contains(&RED) && !picture.pixels.contains(&super::GREEN)
    });
}

//! Posing, against closed forms.

use std::f64::consts::PI;
use std::sync::Arc;

use rastrum_math::{DAffine3, DQuat, DVec3, Vec3, Vec4, dvec3, vec3};
use rastrum_mesh::Mesh;
use rastrum_scene::animation::{
    Attached, Attachment, Channel, Clip, Deformer, Influence, Interpolation, Joint, MorphTarget, Node,
    Placement, Property, Shape, Skin,
};
use rastrum_scene::{Light, Material, MeshId, Scene};

/// A clip with keys at 1 and 3 seconds.
fn clip(node: usize, property: Property, interpolation: Interpolation, values: &[f32]) -> Clip {
    let channel = Channel { node, property, interpolation, times: vec![1.0, 3.0], values: values.to_vec() };
    Clip { channels: vec![channel], playing: true, ..Clip::default() }
}

/// One object on node 0, which `clip` drives.
fn driven(clip: Clip) -> Scene {
    let mut scene = Scene::default();
    scene.objects.push(Default::default());
    scene.rig.nodes.push(Node::default());
    scene.rig.attachments.push(Attachment { node: 0, attached: Attached::Object(0, DAffine3::IDENTITY) });
    scene.rig.clips.push(clip);
    scene
}

fn transform_at(scene: &mut Scene, time: f64) -> DAffine3 {
    scene.pose(time);
    scene.objects[0].transform
}

#[test]
fn step_and_linear_hold_still_outside_their_keys() {
    let cases = [
        (Interpolation::Step, [2.0, 2.0, 2.0, 6.0, 6.0]),
        (Interpolation::Linear, [2.0, 2.0, 3.0, 6.0, 6.0]),
    ];
    for (interpolation, expected) in cases {
        let mut scene =
            driven(clip(0, Property::Translation, interpolation, &[2.0, 0.0, 0.0, 6.0, 0.0, 0.0]));
        assert_eq!(
            [-1.0, 1.0, 1.5, 3.0, 99.0].map(|time| transform_at(&mut scene, time).translation.x),
            expected
        );
        scene.rest();
        assert_eq!((scene.objects[0].transform, scene.rig.duration()), (DAffine3::IDENTITY, 3.0));
    }
}

#[test]
fn a_spline_reproduces_a_cubic() {
    let slope_value_slope = [99.0, 1.0, 3.0, 27.0, 27.0, 99.0].map(|number| [number; 3]);
    let mut scene =
        driven(clip(0, Property::Scale, Interpolation::CubicSpline, slope_value_slope.as_flattened()));
    for time in [1.0, 1.3, 2.0, 2.9, 3.0] {
        assert!((transform_at(&mut scene, time).matrix3.x_axis.x - time.powi(3)).abs() < 1e-12);
    }
}

#[test]
fn rotations_take_the_shorter_arc_at_a_steady_rate() {
    let keys = [DQuat::IDENTITY, -DQuat::from_rotation_z(2.0)].map(|key| key.as_quat().to_array());
    let mut scene = driven(clip(0, Property::Rotation, Interpolation::Linear, keys.as_flattened()));
    assert!(transform_at(&mut scene, 1.5).abs_diff_eq(DAffine3::from_rotation_z(0.5), 1e-6));
}

#[test]
fn a_light_follows_its_parent_without_the_scale() {
    let mut scene = driven(clip(0, Property::Scale, Interpolation::Linear, &[2.0; 6]));
    let placement = DAffine3::from_rotation_translation(DQuat::from_rotation_y(1.0), DVec3::X);
    scene.rig.nodes.push(Node {
        parent: Some(0),
        placement: Placement::Matrix(placement),
        ..Node::default()
    });
    scene.lights.push(Light::sun(DVec3::Y));
    scene.rig.attachments.push(Attachment { node: 1, attached: Attached::Light(0) });
    scene.pose(2.0);
    assert!(scene.lights[0].pose.abs_diff_eq(DAffine3 { translation: 2.0 * DVec3::X, ..placement }, 1e-12));
}

#[test]
fn clips_play_together_unless_they_compete() {
    let moving = |node| clip(node, Property::Translation, Interpolation::Step, &[1.0; 6]);
    let mut rig = driven(moving(0)).rig;
    rig.clips.extend([moving(0), moving(1)]);
    rig.play_together();
    assert!(rig.clips.iter().map(|clip| clip.playing).eq([true, false, true]));
    rig.play_only(1);
    assert!(rig.clips.iter().map(|clip| clip.playing).eq([false, true, false]));
}

/// A mesh of `shape` on node 0, skinned to nodes 1 and 2 at `joints`.
fn skinned(shape: Shape, joints: [DAffine3; 2]) -> Scene {
    let mut scene = Scene::default();
    let Shape { positions, normals, tangents, .. } = shape.clone();
    let mesh = scene.add_mesh(Mesh { positions, normals, tangents, ..Mesh::default() });
    let material = scene.add_material(Material::default());
    let object = scene.place("", mesh, material, DAffine3::IDENTITY);
    let rig = &mut scene.rig;
    rig.nodes.push(Node { weights: vec![0.5], ..Node::default() });
    rig.nodes.extend(joints.map(|joint| Node { placement: Placement::Matrix(joint), ..Node::default() }));
    rig.skins
        .push(Skin { joints: [1, 2].map(|node| Joint { node, inverse_bind: DAffine3::IDENTITY }).into() });
    rig.attachments.push(Attachment { node: 0, attached: Attached::Skinned { object, skin: 0 } });
    rig.deformers.push(Deformer { mesh, shape: Arc::new(shape), node: 0, skin: Some(0) });
    scene.rest();
    scene
}

#[test]
fn a_large_mesh_is_morphed_then_skinned_far_from_the_origin() {
    let shares = || (0..10_001).map(|nth| nth as f32 / 10_000.0);
    let pull = |joint, weight| Influence { joints: [joint, 0, 0, 0], weights: [weight, 0.0, 0.0, 0.0] };
    let shape = Shape {
        positions: shares().map(|share| vec3(share, 1.0, 0.0)).collect(),
        targets: vec![MorphTarget {
            positions: shares().map(|share| Vec3::Y * share).collect(),
            ..MorphTarget::default()
        }],
        // In two sets, which add up to 2.
        influences: vec![
            shares().map(|share| pull(0, 2.0 - 2.0 * share)).collect(),
            shares().map(|share| pull(1, 2.0 * share)).collect(),
        ],
        ..Shape::default()
    };
    let far = DAffine3::from_translation(dvec3(1e9, 0.0, 0.0));
    let joints = [far, far * DAffine3::from_rotation_x(PI / 2.0)];
    let mut scene = skinned(shape, joints);
    for mirror in [1.0, -1.0] {
        scene.rig.nodes[0].placement = Placement::Matrix(DAffine3::from_scale(dvec3(1.0, mirror, 1.0)));
        scene.rest();
        let transform = scene.objects[0].transform;
        assert_eq!(transform.matrix3.determinant(), mirror);
        for (share, found) in shares().map(f64::from).zip(&scene.mesh(MeshId(0)).positions) {
            let [first, second] =
                joints.map(|joint| joint.transform_point3(dvec3(share, 1.0 + share / 2.0, 0.0)));
            assert!(
                transform.transform_point3(found.as_dvec3()).abs_diff_eq(first.lerp(second, share), 1e-5)
            );
        }
    }
}

#[test]
fn normals_stay_upright_on_a_stretched_skin() {
    let shape = Shape {
        positions: vec![Vec3::ZERO],
        normals: vec![vec3(0.6, 0.8, 0.0)],
        tangents: vec![Vec4::new(0.8, -0.6, 0.0, -1.0)],
        ..Shape::default()
    };
    let scene = skinned(shape, [DAffine3::from_scale(dvec3(3.0, 1.0, 1.0)); 2]);
    let mesh = scene.mesh(MeshId(0));
    assert!(mesh.normals[0].abs_diff_eq(vec3(0.2, 0.8, 0.0).normalize(), 1e-6));
    assert!(mesh.tangents[0].abs_diff_eq(vec3(2.4, -0.6, 0.0).normalize().extend(-1.0), 1e-6));
}

#[test]
fn what_does_not_fit_is_skipped() {
    let mut scene = driven(clip(0, Property::Translation, Interpolation::Linear, &[1.0; 5]));
    scene.rig.nodes[0].parent = Some(0);
    scene.rig.clips.push(clip(7, Property::Scale, Interpolation::Step, &[2.0; 6]));
    scene.rig.attachments.push(Attachment { node: 0, attached: Attached::Camera(3) });
    scene.rig.deformers.push(Deformer { mesh: MeshId(4), shape: Arc::default(), node: 0, skin: Some(2) });
    assert_eq!(transform_at(&mut scene, 2.0), DAffine3::IDENTITY);
}

#[test]
fn in_a_still_hierarchy_a_node_moves_what_hangs_on_it_and_the_rest_stays_where_it_was_put() {
    let mut scene = Scene::default();
    scene.objects = vec![rastrum_scene::Object::default(); 2];
    let node = |name: &str, parent| Node { name: name.into(), parent, ..Node::default() };
    scene.rig.nodes = vec![node("car", None), node("wheel", Some(0)), node("road", None)];
    let hanging =
        |(node, object)| Attachment { node, attached: Attached::Object(object, DAffine3::IDENTITY) };
    scene.rig.attachments = [(1, 0), (2, 1)].map(hanging).into();
    scene.rest();
    let car = scene.rig.find("car").unwrap();
    assert!(
        scene.rig.children(Some(car)).eq([1])
            && scene.rig.children(None).eq([0, 2])
            && scene.rig.objects_of(2).eq([1])
    );

    let [ahead, aside] = [DVec3::X, DVec3::Z].map(DAffine3::from_translation);
    scene.objects[1].transform = aside;
    scene.rig.nodes[car].placement = Placement::Matrix(ahead);
    scene.pose(3.0);
    assert_eq!([scene.objects[0].transform, scene.objects[1].transform], [ahead, aside]);
    let current: Vec<_> = scene.current_attachments().map(|attachment| attachment.attached).collect();
    assert_eq!(current, [Attached::Object(0, DAffine3::IDENTITY), Attached::Object(1, aside)]);
}

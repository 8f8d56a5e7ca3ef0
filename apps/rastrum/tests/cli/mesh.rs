//! `rastrum mesh`.

use rastrum_io::LoadOptions;
use rastrum_mesh::Mesh;

use crate::support::Folder;

/// What the program writes to `file`, read back.
fn generate(arguments: &[&str], file: &str) -> Mesh {
    let folder = Folder::with(&[]);
    let run = folder.run(&[&["mesh"], arguments, &["--output", file]].concat());
    assert_eq!((run.code, &*run.stderr), (Some(0), ""), "{arguments:?}");
    assert_eq!(folder.names(), [file]);
    let loaded = rastrum_io::load(folder.0.path().join(file), &LoadOptions::default()).unwrap();
    loaded.scene.meshes().next().unwrap().clone()
}

#[test]
fn every_format_holds_the_same_solid() {
    for file in ["box.obj", "box.stl", "box.ply", "box.glb"] {
        let mesh = generate(&["cube", "--size", "1,2,3"], file);
        assert_eq!((mesh.primitive_count(), mesh.volume(), mesh.is_closed()), (12, 6.0, true), "{file}");
    }
}

#[test]
fn every_shape_has_defaults() {
    let closed = "cube pyramid tetrahedron octahedron dodecahedron icosahedron sphere icosphere cylinder cone \
        capsule torus torus-knot tube lathe extrusion";
    for shape in closed.split(' ') {
        let mesh = generate(&[shape], "shape.ply");
        assert!(mesh.is_closed() && mesh.volume() > 0.1, "{shape}");
    }
    for (shape, primitives) in
        [("disc", 32), ("plane", 2), ("waves", 8192), ("seashell", 9216), ("points", 1000)]
    {
        assert_eq!(generate(&[shape], "shape.ply").primitive_count(), primitives, "{shape}");
    }
}

#[test]
fn options_reach_the_shape() {
    let counts = |line: &str| {
        let mesh = generate(&line.split(' ').collect::<Vec<_>>(), "shape.glb");
        (mesh.positions.len(), mesh.primitive_count())
    };
    assert_eq!(counts("sphere --slices 20 --stacks 10 --layout grid --seam -90"), (231, 400));
    assert_eq!(counts("sphere --slices 20 --stacks 10 --layout quads --slice-range 0..1"), (40, 20));
    assert_eq!(counts("tube --segments 30 --sides 6 --no-caps --no-uvs"), (186, 360));
    assert_eq!(counts("cube --shared --flat"), (36, 12));
    assert_eq!(generate(&["cube", "--clockwise"], "cube.obj").volume(), -8.0);

    let frame = ["extrusion", "--outline", "-2,-2 2, -2  2,2 -2,2", "--hole", "-1,0 1,0 0,1", "--depth", "2"];
    assert_eq!(generate(&frame, "frame.stl").volume(), 30.0);
}

#[test]
fn impossible_requests_are_refused_and_write_nothing() {
    for (line, cause) in [
        ("sphere --slices 2 -o a.obj", "a.obj: slices must be at least 3, not 2"),
        ("sphere --radius NaN -o a.obj", "radius must be above 0"),
        ("torus --radius -1 -o a.obj", "radius must be above 0"),
        ("sphere --slices 100000 --stacks 100000 -o a.obj", "the limit is 50000000"),
        ("lathe --profile 1,2,3 -o a.obj", "is not 2 numbers"),
        ("sphere -o a.fbx", "a.fbx"),
        ("points -o a.stl", "a.stl"),
        ("sphere", "--output"),
    ] {
        let folder = Folder::with(&[]);
        let run = folder.run(&[vec!["mesh"], line.split(' ').collect()].concat());
        assert!(run.code != Some(0) && run.stderr.contains(cause), "{line}: {}", run.stderr);
        assert!(folder.names().is_empty());
    }
}

//! Data sets, read back as a user of OpenCV and NumPy would, and held against exact geometry.

use std::fs;

use rastrum_math::{DMat3, DVec3, dvec3};
use serde_json::{Value, from_value, json};

use crate::support::Folder;

/// The middle and radius of two octahedra, whose surfaces are where `|x| + |y| + |z|` is the radius.
const SOLIDS: [(DVec3, f64); 2] = [(dvec3(100.0, 20.0, -3.0), 2.0), (dvec3(103.0, 21.0, -2.0), 1.0)];

fn with_solids() -> Folder {
    let mut text = String::new();
    for (nth, (middle, radius)) in SOLIDS.into_iter().enumerate() {
        text += &format!("o solid{nth}\ns off\n");
        for octant in 0..8_usize {
            let mut corners =
                [0, 1, 2].map(|axis| middle + DVec3::AXES[axis] * radius * [1.0, -1.0][octant >> axis & 1]);
            corners.swap(0, octant.count_ones() as usize % 2);
            text.extend(corners.map(|DVec3 { x, y, z }| format!("v {x} {y} {z}\n")));
            text += "f -3 -2 -1\n";
        }
    }
    Folder::with(&[("solids.obj", &text)])
}

impl Folder {
    fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    /// The values of the NPY array that `view` names under `key`, whose header must have `kind` and `shape`.
    fn array(&self, view: &Value, key: &str, kind: &str, shape: &str) -> Vec<[u8; 4]> {
        let bytes = self.read(&format!("set/{}", view[key].as_str().unwrap()));
        let (header, values) = bytes.split_at(10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]])));
        let header = String::from_utf8_lossy(header);
        assert!(header.contains(kind) && header.contains(shape), "{header}");
        values.as_chunks().0.to_vec()
    }

    /// Checks every pixel of every view in `set`, and returns how many views there are.
    fn check_set(&self) -> usize {
        let index = self.json("set/cameras.json");
        let views = index["views"].as_array().unwrap();
        for view in views {
            let matrix =
                |key: &str| DMat3::from_cols_array_2d(&from_value(view[key].clone()).unwrap()).transpose();
            let (k, r, t) =
                (matrix("K"), matrix("R"), DVec3::from_array(from_value(view["t"].clone()).unwrap()));
            let (width, shape) = (
                view["width"].as_u64().unwrap() as usize,
                format!("({}, {},", view["height"], view["width"]),
            );
            let (depths, ids) =
                (self.array(view, "depth", "<f4", &shape), self.array(view, "ids", "<u4", &shape));
            let normals = self.array(view, "normals", "<f4", &format!("{shape} 3"));
            let mut covered = 0;
            for (nth, ((&depth, &id), normal)) in
                depths.iter().zip(&ids).zip(normals.as_chunks::<3>().0).enumerate()
            {
                let (depth, id) = (f64::from(f32::from_le_bytes(depth)), u32::from_le_bytes(id) as usize);
                let normal = DVec3::from_array(normal.map(|value| f32::from_le_bytes(value).into()));
                if id == 0 {
                    assert_eq!((depth, normal), (0.0, DVec3::ZERO));
                    continue;
                }
                let ray = k.inverse() * dvec3((nth % width) as f64, (nth / width) as f64, 1.0);
                let seen = if view["projection"] == "orthographic" { ray.with_z(depth) } else { ray * depth };
                let (middle, radius) = SOLIDS[id - 1];
                let point = r.transpose() * (seen - t) - middle;
                // A pixel is about 0.1 wide, so a slip of half a pixel would show.
                assert!((point.abs().element_sum() - radius).abs() < 2e-3, "{point} is off solid {id}");
                assert!((normal.dot(point) * 3_f64.sqrt() - radius).abs() < 2e-3, "{normal} at {point}");
                assert_eq!(index["objects"][id - 1], json!({"id": id, "name": format!("solid{}", id - 1)}));
                covered += 1;
            }
            assert!(covered > 100, "{covered}");
        }
        views.len()
    }
}

#[test]
fn depth_unprojected_with_the_cameras_lands_on_the_mesh() {
    let folder = with_solids();
    for (options, views) in [
        ("--views 5", 5),
        ("--views 4 --orthographic --up z", 4),
        ("--views 6 --hemisphere --jitter 20 --seed 4 --random-lights", 6),
        ("--turntable 3 --fov 70", 3),
        ("--position 98,25,9", 1),
    ] {
        folder.succeed(&format!("render solids.obj {options} --size 81x60 --depth --normals --ids -o set"));
        assert_eq!(folder.check_set(), views);
    }
}

#[test]
fn cameras_that_are_read_back_give_the_same_pictures() {
    let folder = with_solids();
    for lens in ["--fov=40", "--orthographic"] {
        folder.succeed(&format!("render solids.obj --views 3 {lens} --size 40x30 -o first"));
        folder.succeed("render solids.obj --cameras first/cameras.json -o second");
        assert_eq!(folder.picture("first/color_002.png"), folder.picture("second/color_002.png"));
    }
    let cameras = folder.read("first/cameras.json");
    folder.fail("render solids.obj --cameras first/cameras.json -o first", "would replace an input");
    assert_eq!(folder.read("first/cameras.json"), cameras);
    folder.succeed("render solids.obj --cameras first/cameras.json --camera 1 -o one.png");
    assert_eq!(folder.picture("one.png").len(), 30);
}

#[test]
fn a_face_keeps_its_light_from_view_to_view() {
    let folder = Folder::with(&[("floor.obj", "v -1 0 1\nv 1 0 1\nv 1 1 -1\nv -1 1 -1\nf 1 2 3 4\n")]);
    let middles = |options: &str| {
        folder.succeed(&format!("render floor.obj {options} --elevation 60 --size 9 --shading half-lambert"));
        ["set/color_000.png", "set/color_001.png"].map(|name| folder.picture(name)[4][4])
    };
    let (fixed, following) = (middles("--views 2 -o set"), middles("--turntable 2 -o set/color_{frame}.png"));
    assert!(fixed[0] == fixed[1] && following[0] != following[1], "{fixed:?} {following:?}");
}

#[test]
fn a_calibration_typed_by_hand_is_followed_or_refused_with_its_cause() {
    let folder = with_solids();
    let view = json!({"width": 70.0, "height": 50, "K": [[90, 0, 20.25], [0, 110, 31], [0, 0, 1]],
        "R": [[1, 0, 0], [0, 1, 0], [0, 0, 1]], "t": [-100, -20, 14]});
    let write = |view: &Value| {
        fs::write(folder.0.path().join("in.json"), format!("\u{feff}{}", json!({"views": [view]}))).unwrap()
    };
    write(&view);
    folder.succeed("render solids.obj --cameras in.json --depth --normals --ids -o set");
    assert_eq!(folder.check_set(), 1);
    assert_eq!(folder.json("set/cameras.json")["views"][0]["K"][0], json!([90.0, 0.0, 20.25]));

    let first = folder.read("set/depth_000.npy");
    write(
        &json!({"width": 70, "height": 50, "rvec": [[0], [0], [0]], "t": [[-100], [-20], [14]], "dist": [[0, 0, 0, 0, 0]],
        "camera_matrix": {"type_id": "opencv-matrix", "rows": 3, "cols": 3, "data": [90, 0, 20.25, 0, 110, 31, 0, 0, 1]}}),
    );
    folder.succeed("render solids.obj --cameras in.json --depth -o set");
    assert!(folder.read("set/depth_000.npy") == first, "as OpenCV saves it");

    for (key, value, words) in [
        ("R", json!([[1, 0, 0], [0, 1, 0], [0, 0, -1]]), "in.json: view 0: R is not a rotation"),
        ("K", json!([[90, 0, 0], [0, 110, 0], [20, 31, 1]]), "in.json: view 0: K must be"),
        ("dist", json!([0.1, 0, 0, 0]), "lens distortion"),
        ("height", json!(0.5), "a whole number of pixels"),
        ("width", json!(99999), "picture size limit"),
        ("t", json!("here"), "in.json: view 0: t must be 3 numbers"),
        ("distortion_coefficients", json!([[0.3, 0, 0, 0, 0]]), "lens distortion"),
        ("D", json!({"rows": 1, "cols": 2, "data": [0, 0.1]}), "lens distortion"),
        ("k1", json!(0.1), "lens distortion"),
    ] {
        let mut faulty = view.clone();
        faulty[key] = value;
        write(&faulty);
        folder.fail("render solids.obj --cameras in.json -o never", words);
    }
    assert_eq!(folder.names(), ["in.json", "set", "solids.obj"]);
}

#[test]
fn cameras_survive_nerf_and_colmap() {
    let folder = with_solids();
    folder.succeed(
        "render solids.obj -o first --views 3 --size 64x48 --nerf --colmap --mask --depth-png=100 --faces",
    );
    assert_eq!(folder.json("first/cameras.json")["depth_scale"], 100.0);
    for cameras in ["first/transforms.json", "first", "first/sparse/0/images.txt"] {
        folder
            .succeed(&format!("render solids.obj -o set --cameras {cameras} --depth --normals --ids --mask"));
        assert_eq!(folder.check_set(), 3);
        assert_eq!(folder.read("set/mask_002.png"), folder.read("first/mask_002.png"), "{cameras}");
    }
    folder.fail("render solids.obj -o first --cameras first --colmap", "replace an input");
    folder.fail("render solids.obj -o flat --views 2 --orthographic --nerf", "no orthographic cameras");
}

#[test]
fn the_cameras_of_other_programs_are_read_or_refused_by_name() {
    let folder = with_solids();
    let write = |name: &str, text: &str| fs::write(folder.0.path().join(name), text).unwrap();
    let lens = |cameras: &str| {
        folder.succeed(&format!("render solids.obj -o set --cameras {cameras}"));
        let view = &folder.json("set/cameras.json")["views"][0];
        let numbers = [&view["K"][0][0], &view["K"][0][2], &view["height"], &view["t"][2]];
        numbers.map(|number| (number.as_f64().unwrap() * 1e6).round() / 1e6)
    };
    let pose = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 7], [0, 0, 0, 1]];
    let frames = [json!({"file_path": "./r_0", "transform_matrix": pose})];
    write("nerf.json", &json!({"camera_angle_x": std::f64::consts::FRAC_PI_2, "frames": frames}).to_string());
    folder.fail("render solids.obj -o set --cameras nerf.json", "nerf.json: view 0: it has no w and h");
    assert_eq!(lens("nerf.json --size 20x10"), [10.0, 9.5, 10.0, 7.0]);
    folder.succeed("render solids.obj -o r_0.png --size 40x30");
    assert_eq!(lens("nerf.json"), [20.0, 19.5, 30.0, 7.0]);

    write(
        "images.txt",
        "# names decide the order\r\n1 1 0 0 0 0 0 9 5 b.png\r\n2 1 0 0 0 0 0 8 5 a b c.png\r\n1.5 2.5 -1\r\n",
    );
    write("cameras.txt", "\u{feff}5 SIMPLE_RADIAL 40 30 50 20 15 0\n");
    assert_eq!(lens("."), [50.0, 19.5, 30.0, 8.0]);
    write("cameras.txt", "\n5 SIMPLE_RADIAL 40 30 50 20 15 0.1\n");
    folder.fail("render solids.obj -o set --cameras .", "cameras.txt: line 2: lens distortion");
}

#[test]
fn a_json_file_places_several_models() {
    let pose = [[0, -2, 0, 10], [2, 0, 0, 0], [0, 0, 2, 5], [0, 0, 0, 1]];
    let layout =
        json!({"models": [{"file": "parts/a.obj"}, {"file": "parts/a.obj", "name": "large", "pose": pose}]});
    let folder = Folder::with(&[
        ("room.json", &layout.to_string()),
        ("parts/a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 3 0\nf 1 2 3\n"),
        ("parts/a.mtl", "newmtl red\nKd 1 0 0\n"),
        ("parts/up.json", r#"{"models": [{"file": "../room.json"}]}"#),
        ("loop.json", r#"{"models": [{"file": "loop.json"}]}"#),
        ("slip.json", r#"{"models": [{"file": "parts/a.obj", "post": []}]}"#),
    ]);
    let info: Value = serde_json::from_str(&folder.succeed("info room.json --json")).unwrap();
    assert_eq!((&info["bounds"]["max"], &info["area"]), (&json!([10.0, 3.0, 5.0]), &json!(7.5)));
    folder.succeed("render room.json -o set --ids --size 16");
    assert_eq!(folder.json("set/cameras.json")["objects"][1], json!({"id": 2, "name": "large"}));
    folder.fail("convert room.json parts/a.mtl --output-format stl", "replace an input");
    folder.fail("info room.json --limit primitives=1", "limit");
    folder.fail("info parts/up.json", "outside the model's folder");
    folder.fail("info loop.json", "cannot be in another");
    folder.fail("info slip.json", "unknown field `post`");
}

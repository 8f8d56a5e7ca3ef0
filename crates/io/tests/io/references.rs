//! Which files a model may read, and the limits on what it may ask for.

use std::fs;

use rastrum_io::{Cause, Format, Limit, Limits, LoadOptions, load, load_bytes};
use rastrum_math::uvec2;
use tempfile::TempDir;

use crate::support::{folder_with, lines, png};

const FACE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl paint\nf 1/1 2/1 3/1\n";

fn tree() -> TempDir {
    let picture = png(&[[1, 2, 3, 255]; 4]);
    let model = format!("mtllib m.mtl\n{FACE}o second\nf 1 2 3\n");
    folder_with(&[
        ("model/m.obj", model.as_bytes()),
        ("model/maps/old wood.png", &picture),
        ("model/100%41.png", &picture),
        ("model-2/private.png", &picture),
    ])
}

/// The warnings from a model whose texture is `name`. There are none if and only if it was read.
fn refer(tree: &TempDir, name: &str, options: &LoadOptions) -> Result<String, rastrum_io::Error> {
    fs::write(tree.path().join("model/m.mtl"), format!("newmtl paint\nmap_Kd {name}\n")).unwrap();
    let loaded = load(tree.path().join("model/m.obj"), options)?;
    assert_eq!(loaded.scene.images.len(), usize::from(loaded.warnings.is_empty()), "{name}");
    Ok(lines(&loaded.warnings))
}

#[test]
fn a_file_below_the_model_is_found_however_it_is_spelled() {
    let tree = tree();
    for name in [
        "maps/old wood.png",
        ".\\maps\\\\old wood.png",
        "maps/old%20wood.png",
        "MAPS/Old Wood.PNG",
        "../model/maps/old wood.png",
        "C:\\Projects\\chair\\maps\\old wood.png",
        "file:///export/maps/old%20wood.png",
        "100%41.png",
    ] {
        assert_eq!(refer(&tree, name, &LoadOptions::default()).unwrap(), "");
    }
}

#[test]
fn a_file_elsewhere_needs_its_folder_allowed() {
    let tree = tree();
    let absolute = tree.path().join("model-2/private.png").display().to_string();
    let mut names =
        vec!["../model-2/private.png", "..\\model-2\\private.png", "%2e%2e%2fmodel-2/private.png", &absolute];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../model-2", tree.path().join("model/link")).unwrap();
        names.push("link/private.png");
    }
    let allowing =
        LoadOptions { allowed_folders: vec![tree.path().join("model-2")], ..LoadOptions::default() };
    for name in names {
        assert!(refer(&tree, name, &LoadOptions::default()).unwrap().contains("--allow-folder"), "{name}");
        assert_eq!(refer(&tree, name, &allowing).unwrap(), "");
    }
    // The answer must not tell whether such a file exists.
    assert!(
        refer(&tree, "../model-2/absent.png", &LoadOptions::default()).unwrap().contains("--allow-folder")
    );
}

#[test]
fn only_regular_local_files_are_read() {
    let (tree, options) = (tree(), LoadOptions::default());
    assert!(refer(&tree, "maps", &options).unwrap().contains("not a regular file"));
    assert!(refer(&tree, "https://textures.invalid/a.png", &options).unwrap().contains("network"));
    #[cfg(target_os = "linux")]
    {
        rustix::fs::mkfifoat(rustix::fs::CWD, tree.path().join("model/pipe.stl"), rustix::fs::Mode::RWXU)
            .unwrap();
        assert!(refer(&tree, "pipe.stl", &options).unwrap().contains("not a regular file"));
        assert!(
            load(tree.path().join("model/pipe.stl"), &options)
                .unwrap_err()
                .to_string()
                .contains("not a regular")
        );
    }
}

#[test]
fn a_model_from_bytes_reads_no_file() {
    let folder = folder_with(&[("m.mtl", b"newmtl paint\nKd 1 0 0\n")]);
    let options = LoadOptions { allowed_folders: vec![folder.path().into()], ..LoadOptions::default() };
    let model = format!("mtllib {}\n{FACE}", folder.path().join("m.mtl").display());
    let loaded = load_bytes(model.as_bytes(), Format::Obj, &options).unwrap();
    assert!(lines(&loaded.warnings).contains("follows no references"));
    assert_ne!(loaded.scene.materials[0].base_color.y, 0.0);
}

#[test]
fn each_limit_is_an_error_that_names_it() {
    let (tree, usual) = (tree(), Limits::default());
    for (limits, name) in [
        (Limits { file_bytes: 130, ..usual }, "file size limit of 130"),
        (Limits { texture_side: 3, ..usual }, "texture size limit of 3"),
        (Limits { texels: 3, ..usual }, "total texture size limit of 3"),
        (Limits { mesh_bytes: 40, ..usual }, "mesh size limit of 40"),
        (Limits { instances: 1, ..usual }, "instance count limit of 1"),
        (Limits { primitives: 0, ..usual }, "primitive count limit of 0"),
    ] {
        let error =
            refer(&tree, "100%41.png", &LoadOptions { limits, ..LoadOptions::default() }).unwrap_err();
        assert!(error.to_string().contains(name) && error.path().unwrap().ends_with("m.obj"), "{error}");
    }
    assert!(matches!(
        usual.check_picture(uvec2(1, 16_385)),
        Err(Cause::Limit { limit: Limit::PictureSide, .. })
    ));
    assert!(usual.check_picture(uvec2(16_384, 1)).is_ok() && usual.check_picture(uvec2(0, 1)).is_err());
}

#[test]
fn a_file_that_may_not_be_read_is_still_never_replaced() {
    let tree = tree();
    assert!(refer(&tree, "../model-2/private.png", &LoadOptions::default()).unwrap().contains("outside"));
    let inputs = load(tree.path().join("model/m.obj"), &LoadOptions::default()).unwrap().inputs;
    let error = |name: &str| rastrum_io::OutputFile::create(tree.path().join(name), &inputs).unwrap_err();
    assert!(matches!(error("model/../model-2/private.png").cause(), Cause::ReplacesInput));
    assert!(inputs.iter().all(|path| !path.ends_with("private.png")));
    assert!(error("model/m.obj/picture.png").to_string().contains("not a directory"));
}

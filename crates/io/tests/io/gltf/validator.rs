//! The Khronos validator's verdict on written files. It is the npm package `gltf-validator`, which `.ci/run` installs.

use std::process::Command;

use rastrum_io::{LoadOptions, convert};

use super::{fuzzing, whole};
use crate::support::folder_with;

/// Prints each error in the files that it is given, and then how many those were.
const VALIDATE: &str = "const [fs, names] = [require('fs'), process.argv.slice(1)];
    const check = name => require('gltf-validator').validateBytes(fs.readFileSync(name), {externalResourceFunction: fs.promises.readFile})
        .then(report => report.issues.messages.forEach(issue => issue.severity || console.log(name, issue.pointer, issue.message)));
    Promise.all(names.map(check)).then(() => console.log(names.length))";

#[test]
fn written_files_pass_the_khronos_validator() {
    let is_installed = Command::new("node")
        .args(["-e", "require('gltf-validator')"])
        .output()
        .is_ok_and(|run| run.status.success());
    if !is_installed {
        assert!(std::env::var_os("CI").is_none(), "gltf-validator is not in NODE_PATH");
        return eprintln!("skipped: it needs Node.js, with gltf-validator in NODE_PATH");
    }
    let mut sources: Vec<_> =
        fuzzing::models().iter().chain([&whole::annotated()]).map(|model| ("glb", model.glb())).collect();
    sources.push((
        "obj",
        b"v 0 0 0 1 0 0\nv 1 0 0\nv 0 1 nan\nv 1 1 0\nvn 0 0 2\nf 1//1 2//1 4//1 3//1\nl 1 2\np 1".into(),
    ));
    sources
        .push(("stl", b"solid\nfacet\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 2\nendfacet\nendsolid".into()));
    let (folder, mut names) = (folder_with(&[]), Vec::new());
    for (nth, (extension, bytes)) in sources.into_iter().enumerate() {
        let input = folder.path().join(format!("source.{extension}"));
        std::fs::write(&input, bytes).unwrap();
        for name in [format!("{nth}.glb"), format!("{nth}.gltf")] {
            convert(&input, folder.path().join(&name), &LoadOptions::default()).unwrap();
            names.push(name);
        }
    }
    let run = Command::new("node").args(["-e", VALIDATE]).args(&names).current_dir(&folder).output().unwrap();
    assert_eq!(
        String::from_utf8_lossy(&run.stdout),
        format!("{}\n", names.len()),
        "{}",
        run.stderr.escape_ascii()
    );
}

//! Fuzzing. Each layer is mutated within sound outer layers, or few cases would reach it.

use rastrum_io::{Format, Loaded, load_bytes};
use serde_json::json;

use super::compressed::{self, DRACO, DRACO_POINTS, KTX2};
use super::model::{Model, glb};
use super::{animation, extensions, geometry, materials, nodes};
use crate::fuzz::{fuzz_loader, fuzz_with, small_limits, unless_refused};

pub fn models() -> Vec<Model> {
    vec![
        geometry::sparse(),
        nodes::instanced(),
        nodes::lit_and_filmed(),
        materials::with_everything(),
        materials::specular(
            json!({ "diffuseTexture": { "index": 0 }, "specularGlossinessTexture": { "index": 0 } }),
        ),
        extensions::layered(),
        extensions::varied(),
        extensions::driven(),
        animation::skinned(),
        animation::morphed(),
        animation::recolored(),
        compressed::draco(DRACO[0].0, 4),
        compressed::meshopt("KHR_meshopt_compression", 1),
        compressed::basis(KTX2[1]),
    ]
}

fn load_and_pose(file: &[u8]) -> Option<Loaded> {
    let mut loaded = unless_refused(load_bytes(file, Format::Glb, &small_limits()))?;
    loaded.scene.pose(0.7);
    Some(loaded)
}

fn slices(files: &[Vec<u8>]) -> Vec<&[u8]> {
    files.iter().map(Vec::as_slice).collect()
}

#[test]
fn whole_files() {
    let files: Vec<_> = models().iter().flat_map(|model| [model.glb(), model.gltf().into_bytes()]).collect();
    fuzz_loader(Format::Glb, &slices(&files));
}

#[test]
fn json() {
    // All models share one binary chunk, so that any mutated text finds its data.
    let (mut texts, mut binary) = (Vec::new(), Vec::new());
    for mut model in models() {
        for view in model.json["bufferViews"].as_array_mut().unwrap() {
            let is_packed = view.get("extensions").is_some();
            let stored = if is_packed { &mut view["extensions"]["KHR_meshopt_compression"] } else { view };
            stored["byteOffset"] = (stored["byteOffset"].as_u64().unwrap() + binary.len() as u64).into();
        }
        texts.push(model.text());
        binary.extend(model.binary);
    }
    fuzz_with(&slices(&texts), |text| load_and_pose(&glb(text, &binary)));
}

fn fuzz_draco(model: Model, samples: &[&[u8]]) {
    let text = model.text();
    fuzz_with(samples, |data| {
        let mut binary = data.to_vec();
        binary.resize(model.binary.len(), 0);
        load_and_pose(&glb(&text, &binary))
    });
}

#[test]
fn draco() {
    fuzz_draco(compressed::draco(&[0; 4096], 24), &DRACO.map(|(data, _)| data));
}

#[test]
fn draco_points() {
    fuzz_draco(compressed::draco_points(&[0; 4096]), &DRACO_POINTS);
}

#[test]
fn meshopt() {
    for version in [0, 1] {
        let model = compressed::meshopt("KHR_meshopt_compression", version);
        let text = model.text();
        fuzz_with(&[&model.binary], |binary| load_and_pose(&glb(&text, binary)));
    }
}

#[test]
fn ktx2() {
    fuzz_with(&KTX2, |file| {
        let loaded = load_and_pose(&compressed::basis(file).glb())?;
        unless_refused(loaded.scene.images.first()?.source().decode()).map(|_| loaded)
    });
}

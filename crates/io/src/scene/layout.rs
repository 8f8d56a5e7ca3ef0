//! A JSON file that places several models in one scene.

use std::collections::HashMap;

use rastrum_math::{DAffine3, DMat4, DVec4};
use rastrum_mesh::Topology;
use rastrum_scene::{Scene, Up};
use serde::Deserialize;

use super::load::{LoadOptions, Purpose, load_file};
use crate::loading::Loader;
use crate::{Cause, Inputs, Limit, text};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Layout {
    models: Vec<Placed>,
    up: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Placed {
    file: String,
    name: Option<String>,
    pose: Option<Vec<[f64; 4]>>,
}

/// Whether this JSON is a layout, and not glTF.
pub(super) fn is_layout(file: &[u8]) -> bool {
    #[derive(Deserialize)]
    struct Keys {
        models: Option<serde::de::IgnoredAny>,
        asset: Option<serde::de::IgnoredAny>,
    }
    if file.starts_with(b"glTF") {
        return false;
    }
    let text = text::unmarked(file);
    let has = |key: &[u8]| memchr::memmem::find(&text, key).is_some();
    // One with a slip in its syntax should still get a layout's message.
    has(br#""models""#)
        && serde_json::from_slice(&text)
            .map_or_else(|_| !has(br#""asset""#), |keys: Keys| keys.models.is_some() && keys.asset.is_none())
}

/// The models keep within the limits together, and what they read is added to `inputs`.
pub(super) fn read(
    file: &[u8],
    options: &LoadOptions,
    loader: &mut Loader,
    inputs: &mut Inputs,
) -> Result<Scene, Cause> {
    let Layout { models, up } =
        serde_json::from_str(&text::name(&text::unmarked(file))).map_err(Cause::invalid)?;
    let (mut whole, mut known) = (Scene::default(), HashMap::new());
    for (nth, Placed { file, name, pose }) in models.iter().enumerate() {
        let pose = pose.as_deref().map_or(Some(DAffine3::IDENTITY), affine).ok_or_else(|| {
            Cause::invalid(format_args!(
                "the pose of model {nth} must be the 4 rows of a matrix, and the last 0, 0, 0, 1"
            ))
        })?;
        let entry = loader.find(file, None)?;
        if !known.contains_key(&entry.path) {
            let refuse = |problem: String| Cause::Reference { name: file.clone(), problem };
            loader.budget.spend(Limit::FileBytes, entry.size)?;
            let options = LoadOptions { format: None, color: None, standard_input: None, ..options.clone() };
            let (loaded, _) =
                load_file(&entry.path, &options, Purpose::Layout).map_err(|cause| match cause {
                    cause @ (Cause::Cancelled | Cause::Memory(_)) => cause,
                    cause => refuse(format!("cannot be loaded: {cause}")),
                })?;
            loaded.warnings.iter().for_each(|warning| loader.warn(format_args!("{file}: {warning}")));
            inputs.extend(loaded.inputs.iter());
            let texels =
                loaded.scene.images.iter().map(|image| image.source().size().as_u64vec2().element_product());
            loader.budget.spend(Limit::Texels, texels.sum())?;
            loader.budget.spend(Limit::MeshBytes, loaded.scene.bytes())?;
            known.insert(entry.path.clone(), loaded.scene);
        }
        let (model, first) = (&known[&entry.path], whole.objects.len());
        let primitives =
            [Topology::Points, Topology::Lines, Topology::Triangles].map(|kind| model.primitive_count(kind));
        let things = model.objects.len() + model.materials.len() + model.meshes().len() + model.images.len();
        loader.budget.spend(Limit::Primitives, primitives.iter().sum())?;
        loader.budget.spend(Limit::Instances, things as u64)?;
        loader.budget.spend(Limit::Lights, model.lights.len() as u64)?;
        if nth == 0 {
            (whole.up, whole.unit) = (model.up, model.unit);
        }
        whole.unit.take_if(|unit| Some(*unit) != model.unit);
        whole.append(model, pose);
        let name = name.as_ref().unwrap_or(file);
        for object in &mut whole.objects[first..] {
            loader.budget.memory.grow((name.len() + object.name.len()) as u64)?;
            object.name =
                if model.objects.len() == 1 { name.clone() } else { format!("{name}/{}", object.name) };
        }
    }
    if let Some(name) = up {
        whole.up =
            Up::named(&name).ok_or_else(|| Cause::invalid("\"up\" must be an axis, such as z or -y"))?;
    }
    if models.is_empty() { Err(Cause::invalid("the list of models is empty")) } else { Ok(whole) }
}

fn affine(rows: &[[f64; 4]]) -> Option<DAffine3> {
    let matrix = DMat4::from_cols_array_2d(rows.try_into().ok()?).transpose();
    (matrix.row(3) == DVec4::W).then(|| DAffine3::from_mat4(matrix))
}

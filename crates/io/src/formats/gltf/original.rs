//! What a glTF file holds beside its scene, and how that is carried over to a file that is written from the scene.

use std::collections::{BTreeSet, HashMap};

use rastrum_scene::MeshId;
use serde_json::{Value, json};

use super::document::UNSEEN;
use super::primitive::Further;
use super::schema::Whole;
use crate::saver::Saver;

const XMP: &str = "KHR_xmp_json_ld";
const LIGHTS: &str = "extensions/KHR_lights_punctual/lights";
/// What any entry of a file may have that only describes it.
const NOTES: [&[&str]; 4] = [&["name"], &["extras"], &["copyright"], &["extensions", XMP]];

#[derive(Default)]
pub(crate) struct Original {
    pub(super) json: Value,
    /// The place in the rig of each of the file's nodes, and of each scene's roots.
    pub(super) nodes: Vec<usize>,
    pub(super) scenes: Vec<Vec<usize>>,
    /// The file's mesh of each object, and its light of each light.
    pub(super) meshes: Vec<Whole>,
    pub(super) lights: Vec<Whole>,
    pub(super) further: HashMap<MeshId, Vec<Further>>,
}

/// The entries of a written file that come from those of the original: their list, and their indices there and here.
pub(super) type Descent = Vec<(&'static str, usize, usize)>;

impl Original {
    /// Copies names and extras into the `written` JSON, and warns of what is left over.
    pub(super) fn annotate(&self, written: &mut Value, mut descent: Descent, saver: &mut Saver) {
        let len = |json: &Value, list: &str| json.pointer(list).and_then(Value::as_array).map_or(0, Vec::len);
        for list in ["scenes", "materials", "cameras", "animations"] {
            let [before, after] = [&self.json, &*written].map(|json| len(json, &format!("/{list}")));
            // Materials gain a default one at their end; the others keep their places unless one is left out.
            descent.extend(
                (0..before).filter(|_| before == after || list == "materials").map(|nth| (list, nth, nth)),
            );
        }
        descent.extend(self.lights.iter().enumerate().map(|(nth, light)| (LIGHTS, light.0, nth)));
        let mut places = vec![[String::new(), String::new()], ["/asset".into(), "/asset".into()]];
        for &(list, from, to) in &descent {
            places.push([from, to].map(|index| format!("/{list}/{index}")));
            let lists = [from, to].map(|index| format!("/{list}/{index}/primitives"));
            let count = len(written, &lists[1]);
            places.extend(
                (0..count)
                    .filter(|_| count == len(&self.json, &lists[0]))
                    .map(|nth| lists.each_ref().map(|list| format!("{list}/{nth}"))),
            );
        }
        let mut rest = self.json.clone();
        for ([from, to], note) in places.iter().flat_map(|place| NOTES.map(|note| (place, note))) {
            let path = format!("{from}/{}", note.join("/"));
            if let Some((value, entry)) = self.json.pointer(&path).zip(written.pointer_mut(to)) {
                *note.iter().fold(entry, |entry, key| &mut entry[key]) = value.clone();
                rest.pointer_mut(&path).map(Value::take);
            }
        }
        let used = self.json["extensionsUsed"].as_array().into_iter().flatten().filter_map(Value::as_str);
        for name in used.filter(|name| UNSEEN.contains(name)) {
            match (name, &mut written["extensionsUsed"]) {
                (XMP, Value::Array(list)) => list.push(json!(XMP)),
                (XMP, none) => *none = json!([XMP]),
                _ => saver.warn(format_args!("the extension {name} is left out")),
            }
        }
        written.as_object_mut().into_iter().for_each(|root| root.retain(|_, value| !value.is_null()));

        let meshes: BTreeSet<_> =
            descent.iter().filter(|(list, ..)| *list == "meshes").map(|entry| entry.1).collect();
        if meshes.len() < len(&self.json, "/meshes") {
            saver.warn("meshes that no node shows are left out");
        }
        for (list, _) in rest.as_object().into_iter().flatten().filter(|(_, entries)| has_extras(entries)) {
            saver.warn(format_args!("some extras in \"{list}\" are left out"));
        }
    }
}

fn has_extras(json: &Value) -> bool {
    match json {
        Value::Object(fields) => {
            fields.iter().any(|(key, value)| (key == "extras" && !value.is_null()) || has_extras(value))
        }
        Value::Array(entries) => entries.iter().any(has_extras),
        _ => false,
    }
}

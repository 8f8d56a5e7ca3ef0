//! The files that list a data set's views.

use std::collections::BTreeMap;

use rastrum_io::Cause;
use serde::Serialize;
use serde_json::{Map, json};

use super::channels::{Channels, file_name};
use crate::Calibration;
use crate::cameras::colmap::{self, Sighting};
use crate::cameras::nerf;
use crate::chance::RandomLighting;
use crate::session::Session;

const CONVENTION: &str = "OpenCV: a world point X is at R X + t, with +x right, +y down and +z ahead; pixel centres \
    are whole numbers; depth is z; normals are in the world's space; 0 is the background";

#[derive(Serialize)]
struct Index<'a> {
    convention: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    depth_scale: Option<f64>,
    views: Vec<Entry>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    objects: Vec<Object<'a>>,
}

#[derive(Serialize)]
struct Entry {
    #[serde(flatten)]
    files: BTreeMap<&'static str, String>,
    #[serde(flatten)]
    calibration: Calibration,
    #[serde(skip_serializing_if = "Option::is_none")]
    lighting: Option<RandomLighting>,
}

#[derive(Serialize)]
struct Object<'a> {
    id: usize,
    name: &'a str,
}

impl Session<'_> {
    /// The text of each of [`Channels::indexes`].
    pub(super) fn indexes(
        &self,
        channels: Channels,
        depth_scale: f64,
        sightings: &[Vec<Sighting>],
    ) -> Result<Vec<String>, Cause> {
        let (mut texts, name) = (Vec::new(), |key, nth| file_name(key, nth, self.views.len()));
        if channels.colmap {
            let views = self
                .views
                .iter()
                .enumerate()
                .map(|(nth, view)| (view, name("color", nth), &sightings[nth][..]));
            texts.extend(colmap::texts(views).map_err(Cause::invalid)?);
        }
        if channels.nerf {
            let fields = [
                ("file_path", "color", true),
                ("mask_path", "mask", channels.mask),
                ("depth_file_path", "depth_png", channels.depth_png),
            ];
            let files = |nth| {
                Map::from_iter(
                    fields
                        .iter()
                        .filter(|field| field.2)
                        .map(|&(field, key, _)| (field.into(), json!(name(key, nth)))),
                )
            };
            let mut file = nerf::file(&self.views, files);
            if channels.depth_png {
                file["integer_depth_scale"] = json!(depth_scale.recip());
            }
            texts.push(format!("{file:#}\n"));
        }
        let views = self.views.iter().enumerate().map(|(nth, view)| Entry {
            files: channels.keys().map(|key| (key, name(key, nth))).collect(),
            calibration: view.into(),
            lighting: self.lighting(nth),
        });
        let objects =
            self.scene.objects.iter().zip(1..).map(|(object, id)| Object { id, name: &object.name });
        let index = Index {
            convention: CONVENTION,
            depth_scale: channels.depth_png.then_some(depth_scale),
            views: views.collect(),
            objects: objects.filter(|_| channels.ids).collect(),
        };
        texts.push(serde_json::to_string_pretty(&index).map_err(Cause::invalid)? + "\n");
        Ok(texts)
    }
}

//! What Bambu Studio, OrcaSlicer and PrusaSlicer keep beside a project's model: filaments, parts and plates.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use rastrum_math::Vec4;
use serde::Deserialize;

use super::package::Package;
use super::properties::color;
use super::xml::for_each_tag;
use crate::loading::Loader;
use crate::{Cause, text};

#[derive(Default)]
pub(super) struct Project {
    /// The colour of each filament.
    pub filaments: Vec<Option<Vec4>>,
    pub objects: HashMap<u32, Settings>,
    /// By the ids of an object and its component, for each time that it has that component.
    pub parts: HashMap<(u32, u32), Vec<Settings>>,
    /// By object: the runs of its triangles that are parts, in order.
    pub volumes: HashMap<u32, Vec<(RangeInclusive<usize>, Settings)>>,
    /// What is on each: an object's id, and which of its items in the build.
    plates: Vec<Vec<(u32, u32)>>,
}

#[derive(Clone, Default)]
pub(super) struct Settings {
    pub name: Option<String>,
    /// From 1.
    pub filament: Option<u32>,
    /// Whether it only tells the slicer something, as a modifier or a support blocker does.
    pub is_unprinted: bool,
}

/// What the tags that follow speak of.
enum Topic {
    Object,
    Part(u32),
    Volume,
    Plate,
}

impl Project {
    pub fn read(package: &mut Package, loader: &mut Loader) -> Result<Self, Cause> {
        let mut project = Self::default();
        for name in ["project_settings", "Slic3r_PE", "model_settings", "Slic3r_PE_model"] {
            let path = format!("Metadata/{name}.config");
            if package.has(&path) {
                let read = package.read(&path, &mut loader.budget).and_then(|file| match name {
                    "project_settings" => project.read_json(&file),
                    "Slic3r_PE" => {
                        project.read_ini(&file);
                        Ok(())
                    }
                    _ => project.read_objects(&file, loader),
                });
                loader.optional(&format!("{path} is left out:"), read)?;
            }
        }
        project.volumes.values_mut().for_each(|volumes| volumes.sort_by_key(|(run, _)| *run.start()));
        Ok(project)
    }

    fn read_json(&mut self, file: &[u8]) -> Result<(), Cause> {
        #[derive(Deserialize)]
        struct Config {
            #[serde(default)]
            filament_colour: Vec<String>,
        }
        let config: Config = serde_json::from_slice(&text::unmarked(file)).map_err(Cause::invalid)?;
        self.filaments = config.filament_colour.iter().map(|text| color(text)).collect();
        Ok(())
    }

    /// An extruder's own colour, where it has one, goes before its filament's.
    fn read_ini(&mut self, file: &[u8]) {
        let text = text::name(file);
        let [own, filaments] = ["extruder_colour", "filament_colour"].map(|wanted| {
            let settings = text.lines().filter_map(|line| line.trim_start_matches(';').split_once('='));
            let values =
                settings.filter(|(key, _)| key.trim() == wanted).flat_map(|(_, list)| list.split(';'));
            values.take(256).map(|value| color(value.trim().trim_matches('"'))).collect::<Vec<_>>()
        });
        let of = |list: &[Option<Vec4>], nth: usize| list.get(nth).copied().flatten();
        let count = own.len().max(filaments.len());
        self.filaments = (0..count).map(|nth| of(&own, nth).or(of(&filaments, nth))).collect();
    }

    fn read_objects(&mut self, file: &[u8], loader: &mut Loader) -> Result<(), Cause> {
        let (mut object, mut topic, mut has_holes) = (0, Topic::Plate, false);
        let mut is_unprinted = |kind: &str| {
            has_holes |= matches!(kind, "negative_part" | "NegativeVolume");
            !matches!(kind, "normal_part" | "ModelPart")
        };
        for_each_tag(file, &mut loader.budget, |tag, depth, budget| {
            budget.memory.grow(128)?;
            match tag.name() {
                b"object" => (object, topic) = (tag.required("id")?, Topic::Object),
                b"part" => {
                    let id = tag.required("id")?;
                    let is_unprinted = tag.text("subtype").is_some_and(|kind| is_unprinted(&kind));
                    self.parts
                        .entry((object, id))
                        .or_default()
                        .push(Settings { is_unprinted, ..Settings::default() });
                    topic = Topic::Part(id);
                }
                b"volume" => {
                    let run = tag.required("firstid")?..=tag.required("lastid")?;
                    self.volumes.entry(object).or_default().push((run, Settings::default()));
                    topic = Topic::Volume;
                }
                b"plate" => {
                    self.plates.push(Vec::new());
                    topic = Topic::Plate;
                }
                b"metadata" => {
                    let [key, value] = ["key", "value"].map(|name| tag.text(name).unwrap_or_default());
                    let settings = match topic {
                        Topic::Plate => {
                            self.note_instance(&key, value.parse().ok());
                            None
                        }
                        Topic::Part(id) if depth > 2 => {
                            self.parts.get_mut(&(object, id)).and_then(|all| all.last_mut())
                        }
                        Topic::Volume if depth > 2 => {
                            self.volumes.get_mut(&object).and_then(|all| Some(&mut all.last_mut()?.1))
                        }
                        _ => Some(self.objects.entry(object).or_default()),
                    };
                    match (key.as_str(), settings) {
                        ("name", Some(settings)) => settings.name = Some(value),
                        ("extruder", Some(settings)) => {
                            settings.filament = value.parse().ok().filter(|&nth| nth > 0)
                        }
                        ("volume_type", Some(settings)) => settings.is_unprinted = is_unprinted(&value),
                        ("modifier", Some(settings)) => settings.is_unprinted |= value == "1",
                        _ => {}
                    }
                }
                _ => {}
            }
            Ok(())
        })?;
        if has_holes {
            loader.warn("negative parts are left out, and the holes that they cut do not show");
        }
        Ok(())
    }

    fn note_instance(&mut self, key: &str, value: Option<u32>) {
        match (key, value, self.plates.last_mut()) {
            ("object_id", Some(id), Some(plate)) => plate.push((id, 0)),
            ("instance_id", Some(nth), Some(plate)) => {
                plate.last_mut().into_iter().for_each(|last| last.1 = nth)
            }
            _ => {}
        }
    }

    /// What is on the plate that is `wanted`, from 1, or else on the first that is not empty. `None` for all.
    pub fn plate(&self, wanted: Option<u32>) -> Result<Option<HashSet<(u32, u32)>>, Cause> {
        let count = self.plates.len().max(1);
        let plate = match wanted.map(|number| number as usize) {
            Some(number) if !(1..=count).contains(&number) => {
                return Err(Cause::invalid(format_args!("there is no plate {number}: the file has {count}")));
            }
            _ if count == 1 => None,
            Some(number) => self.plates.get(number - 1),
            None => self.plates.iter().find(|plate| !plate.is_empty()),
        };
        Ok(plate.map(|plate| plate.iter().copied().collect()))
    }
}

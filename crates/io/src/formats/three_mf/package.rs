//! The ZIP archive around a 3MF. A name in it leads to one of its parts, and never to a file outside.

use std::collections::HashMap;
use std::io::{Cursor, Read};

use percent_encoding::percent_decode_str;
use zip::ZipArchive;

use super::xml::for_each_tag;
use crate::limits::Budget;
use crate::{Cause, Limit, memory};

pub(super) const USUAL_MODEL: &str = "3D/3dmodel.model";

pub(super) struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    places: HashMap<String, usize>,
}

/// The same for all spellings of a part's name.
pub(super) fn key(name: &str) -> String {
    percent_decode_str(name).decode_utf8_lossy().replace('\\', "/").trim_start_matches('/').to_lowercase()
}

impl<'a> Package<'a> {
    pub fn open(file: &'a [u8]) -> Result<Self, Cause> {
        let archive = ZipArchive::new(Cursor::new(file))
            .map_err(|error| Cause::invalid(format_args!("its ZIP archive is damaged: {error}")))?;
        let names = archive.file_names().enumerate();
        let places = names.filter_map(|(place, name)| Some((key(&name.ok()?), place))).collect();
        Ok(Self { archive, places })
    }

    pub fn has(&self, name: &str) -> bool {
        self.places.contains_key(&key(name))
    }

    /// Unpacks a part, which counts against the file size limit.
    pub fn read(&mut self, name: &str, budget: &mut Budget) -> Result<Vec<u8>, Cause> {
        let refuse = |problem: String| Cause::Reference { name: name.into(), problem };
        let place = *self.places.get(&key(name)).ok_or_else(|| refuse("is not in the archive".into()))?;
        let mut part =
            self.archive.by_index(place).map_err(|error| refuse(format!("cannot be read: {error}")))?;
        budget.spend(Limit::FileBytes, part.size())?;
        let mut bytes = memory::zeroed(part.size() as usize)?;
        let damaged = |error| refuse(format!("is damaged: {error}"));
        for piece in bytes.chunks_mut(1 << 24) {
            budget.check_time()?;
            part.read_exact(piece).map_err(damaged)?;
        }
        // The checksum is tested at the end.
        match part.read(&mut [0]).map_err(damaged)? {
            0 => Ok(bytes),
            _ => Err(refuse("is longer than the archive says".into())),
        }
    }

    /// The name of the part that holds the build.
    pub fn root(&mut self, budget: &mut Budget) -> Result<String, Cause> {
        let mut root = None;
        if self.has("_rels/.rels") {
            for_each_tag(&self.read("_rels/.rels", budget)?, budget, |tag, _, _| {
                if root.is_none() && tag.text("Type").is_some_and(|kind| kind.ends_with("/3dmodel")) {
                    root = tag.text("Target");
                }
                Ok(())
            })?;
        }
        root.or(self.has(USUAL_MODEL).then(|| USUAL_MODEL.into()))
            .ok_or_else(|| Cause::invalid("it is a ZIP archive without a 3MF model; unpack it first"))
    }
}

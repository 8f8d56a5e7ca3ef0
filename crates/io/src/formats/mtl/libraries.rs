//! Finding and reading the MTL files that an OBJ file names.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::rc::Rc;

use rastrum_scene::Material;

use super::definition::Definition;
use crate::loading::Loader;
use crate::loading::plain_material;
use crate::loading::textures::Textures;
use crate::text::{self, Words};
use crate::{Cause, Entry, Limit};

/// Each name costs several calls to the file system.
const MOST_NAMES: usize = 10_000;

#[derive(Default)]
pub(crate) struct Libraries {
    /// Each material by its name, after the file that it is in.
    definitions: HashMap<String, (Rc<Path>, Definition)>,
    /// The names by their lower case.
    spellings: HashMap<String, String>,
    /// The name of the first.
    pub first: Option<String>,
    /// Whether files were named and all were read, so that a material that is not in them is news.
    is_complete: bool,
}

impl Libraries {
    /// Reads the files that `mtllib` statements name.
    pub fn read(statements: &[String], loader: &mut Loader) -> Result<Self, Cause> {
        if statements.iter().map(|names| names.split_whitespace().count()).sum::<usize>() > MOST_NAMES {
            return Err(Cause::invalid(format_args!("past the limit of {MOST_NAMES} material files")));
        }
        let mut libraries = Self { is_complete: !statements.is_empty(), ..Self::default() };
        let mut seen = HashSet::new();
        for statement in statements.iter().filter(|statement| !statement.is_empty()) {
            for (name, found) in find_all(statement, loader) {
                if found.as_ref().is_ok_and(|path| !seen.insert(path.clone())) {
                    continue;
                }
                let read = found.and_then(|path| Ok((loader.read_found(&name, &path)?, path)));
                match loader.optional("material file", read)? {
                    Some((file, path)) => {
                        libraries.add_file(&name, &text::unmarked(&file), path.path.into(), loader)?
                    }
                    None => libraries.is_complete = false,
                }
            }
        }
        Ok(libraries)
    }

    fn add_file(
        &mut self,
        file_name: &str,
        text: &[u8],
        path: Rc<Path>,
        loader: &mut Loader,
    ) -> Result<(), Cause> {
        const MOST_FAULTS: usize = 5;
        let (mut words, mut defined, mut faults) = (Words::new(text, 0..text.len()), Vec::new(), 0);
        let is_blenders = memchr::memmem::find(&text[..text.len().min(80)], b"Blender").is_some();
        while words.skip_blank_lines() {
            match (words.keyword(&mut [0; 24]), defined.last_mut()) {
                (b"newmtl", _) => {
                    loader
                        .budget
                        .limits
                        .check(Limit::Instances, (self.definitions.len() + defined.len()) as u64)?;
                    loader.budget.memory.grow(1024)?;
                    defined
                        .push((text::name(words.rest_of_line()).into_owned(), Definition::new(is_blenders)));
                }
                (keyword, Some((_, definition))) => {
                    let is_faulty = definition.add(keyword, &mut words).is_none();
                    // Counting the line of every fault would take quadratic time.
                    if is_faulty && faults < MOST_FAULTS {
                        loader.warn(format_args!(
                            "material file \"{file_name}\": {}",
                            words.expected("a number")
                        ));
                        faults += 1;
                    }
                }
                _ => {}
            }
            words.next_line();
        }
        for (name, definition) in defined {
            self.first.get_or_insert_with(|| name.clone());
            self.spellings.entry(name.to_lowercase()).or_insert_with(|| name.clone());
            self.definitions.entry(name).or_insert((path.clone(), definition));
        }
        Ok(())
    }

    /// The material that `usemtl` calls `name`, or the plain one.
    pub fn material(
        &self,
        name: &str,
        textures: &mut Textures,
        loader: &mut Loader,
    ) -> Result<Material, Cause> {
        let in_other_case = || self.definitions.get(self.spellings.get(&name.to_lowercase())?);
        let material = match self.definitions.get(name).or_else(in_other_case) {
            Some((path, definition)) => definition.material(path, textures, loader)?,
            None => {
                // These are how Blender says "no material".
                if self.is_complete && !matches!(name, "" | "(null)" | "None") {
                    loader.warn(format_args!("material \"{name}\" is in none of the material files"));
                }
                plain_material()
            }
        };
        Ok(Material { name: name.into(), ..material })
    }
}

/// The files of one `mtllib`, which names one that may hold blanks, or several.
fn find_all(statement: &str, loader: &mut Loader) -> Vec<(String, Result<Entry, Cause>)> {
    let mut find = |name: &str| {
        let name = name.trim().trim_matches('"').replace("\\ ", " ");
        let found = loader.find(&name, None);
        (name, found)
    };
    let whole = find(statement);
    if whole.1.is_ok() {
        return vec![whole];
    }
    let (mut names, mut name) = (Vec::new(), String::new());
    for word in statement.split_inclusive([' ', '\t']) {
        name += word;
        if word.trim_end().trim_end_matches('"').to_lowercase().ends_with(".mtl") {
            names.push(std::mem::take(&mut name));
        }
    }
    names.extend(Some(name).filter(|rest| !rest.is_empty()));
    if names.len() < 2 { vec![whole] } else { names.iter().map(|name| find(name)).collect() }
}

//! Finds the file that a model means by a name, however its exporter spelled that.

use std::io;
use std::path::Path;

use percent_encoding::percent_decode_str;

use super::{Entry, Resolver};
use crate::error::Warnings;

/// No system opens a longer path.
const LONGEST_NAME: usize = 4096;
/// How many trailing parts of a path from another machine are tried beside the model.
const LONGEST_TAIL: usize = 4;

/// The file that the model, or its side file `named_in`, calls `name`; or the end of a sentence that says why not.
pub(super) fn find(
    resolver: &mut dyn Resolver,
    name: &str,
    named_in: Option<&Path>,
    warnings: &mut Warnings,
) -> Result<Entry, String> {
    if name.len() > LONGEST_NAME {
        return Err("is too long for the name of a file".into());
    }
    let local = match name.split_once("://") {
        Some((scheme, path)) if scheme.eq_ignore_ascii_case("file") => path,
        Some((scheme, _)) if scheme.len() > 1 => {
            return Err("is not read, since a model may not use the network".into());
        }
        _ => name,
    };
    let mut spellings =
        vec![local.replace('\\', "/"), percent_decode_str(local).decode_utf8_lossy().replace('\\', "/")];
    spellings.dedup();

    let bases: Vec<&Path> = named_in.and_then(Path::parent).into_iter().chain([Path::new("")]).collect();
    let tries = || bases.iter().flat_map(|base| spellings.iter().map(move |spelling| (base, spelling)));

    let mut refusal = None;
    for (base, spelling) in tries() {
        match resolver.find(&base.join(spelling)) {
            Ok(entry) => return Ok(entry),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => _ = refusal.get_or_insert(error),
        }
    }
    for (base, spelling) in tries() {
        let tails: Vec<_> = spelling
            .rmatch_indices('/')
            .take(LONGEST_TAIL)
            .map(|(slash, _)| &spelling[slash + 1..])
            .collect();
        if let Some((tail, entry)) =
            tails.into_iter().rev().find_map(|tail| Some((tail, resolver.find(&base.join(tail)).ok()?)))
        {
            let is_absolute = spelling.starts_with('/') || spelling.contains(":/");
            if !is_absolute {
                warnings.add(format_args!("\"{tail}\" is used in place of \"{name}\""));
            }
            return Ok(entry);
        }
    }
    Err(refusal.map_or_else(|| "is missing".into(), |error| error.to_string()))
}

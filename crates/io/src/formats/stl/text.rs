//! Reading text STL.

use rastrum_math::{DVec3, Vec3};

use super::add_solid;
use crate::error::Warnings;
use crate::geometry::{Model, recentred};
use crate::limits::Budget;
use crate::parallel::{concat, try_blocks};
use crate::text::{self, Words};
use crate::{Cause, Limit, Limits};

/// What a range of whole facets holds.
#[derive(Default)]
struct Chunk<'a> {
    positions: Vec<Vec3>,
    /// The name of each solid that starts, after how many of the positions.
    solids: Vec<(usize, &'a [u8])>,
    ends_solid: bool,
}

pub(super) fn read(text: &[u8], budget: &mut Budget, warnings: &mut Warnings) -> Result<Model, Cause> {
    let ranges = text::chunks(text, 0, |mut words| words.word().eq_ignore_ascii_case(b"facet"));
    let read = |origin| {
        try_blocks(&ranges, |range| {
            budget.check_time()?;
            read_chunk(Words::new(text, range.clone()), origin, &budget.limits)
        })
    };
    let (origin, chunks) =
        recentred(read, |chunks: &Vec<Chunk>| chunks.first().map_or(&[], |chunk| &chunk.positions))?;
    budget.spend(Limit::MeshBytes, chunks.iter().map(|chunk| size_of_val(&*chunk.positions) as u64).sum())?;
    budget.spend(Limit::Instances, chunks.iter().map(|chunk| chunk.solids.len() as u64).sum())?;

    let mut solids: Vec<(&[u8], Vec<&[Vec3]>)> = Vec::new();
    let (mut name, mut lists): (&[u8], _) = (b"", Vec::new());
    for chunk in &chunks {
        let mut start = 0;
        for &(end, next_name) in &chunk.solids {
            lists.push(&chunk.positions[start..end]);
            solids.push((name, std::mem::take(&mut lists)));
            (name, start) = (next_name, end);
        }
        lists.push(&chunk.positions[start..]);
    }
    solids.push((name, lists));
    let mut model = Model { origin, ..Model::default() };
    for (name, lists) in solids {
        add_solid(&mut model, text::name(name).into(), concat(&lists)?, Vec::new());
    }
    if !chunks.last().is_some_and(|chunk| chunk.ends_solid) {
        warnings.add("the last solid has no \"endsolid\", so the file may be cut off");
    }
    Ok(model)
}

fn read_chunk<'a>(mut words: Words<'a>, origin: DVec3, limits: &Limits) -> Result<Chunk<'a>, Cause> {
    let mut chunk = Chunk::default();
    // How many positions there were when the open facet started.
    let mut facet = None;
    while words.skip_blank_lines() {
        words.check_uncolored()?;
        let word = words.word();
        let word = match word.eq_ignore_ascii_case(b"end").then(|| words.word()) {
            Some(ended) if ended.eq_ignore_ascii_case(b"solid") => b"endsolid",
            Some(ended) if ended.eq_ignore_ascii_case(b"facet") => &b"endfacet"[..],
            _ => word,
        };
        let is = |keyword: &[u8]| word.eq_ignore_ascii_case(keyword);
        if is(b"vertex") {
            facet.get_or_insert(chunk.positions.len());
            chunk.positions.push((words.vector()? - origin).as_vec3());
        } else if is(b"facet") || is(b"endfacet") || is(b"solid") || is(b"endsolid") {
            let corners = facet.take().map_or(3, |start| chunk.positions.len() - start);
            if corners != 3 {
                return Err(words.error(format_args!("a facet has {corners} vertices, and needs 3")));
            }
            chunk.ends_solid = is(b"endsolid");
            if is(b"facet") {
                facet = Some(chunk.positions.len());
            } else if is(b"solid") {
                chunk.solids.push((chunk.positions.len(), words.rest_of_line()));
                limits.check(Limit::Instances, chunk.solids.len() as u64)?;
            } else if is(b"endsolid") {
                words.next_line();
            }
        }
    }
    match facet {
        Some(start) if chunk.positions.len() - start != 3 => Err(words.error("a facet is cut off")),
        _ => Ok(chunk),
    }
}

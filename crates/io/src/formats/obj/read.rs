//! Reading an OBJ file's text into lists.

use memchr::memmem;
use rastrum_math::{DVec3, Vec4};
use rastrum_mesh::Mesh;

use super::assemble::assemble;
use super::census::Census;
use super::chunk::{Chunk, NO_COLOR, PerList, Room};
use crate::error::Warnings;
use crate::geometry::corners::check_effort;
use crate::geometry::{Model, color, recentred};
use crate::limits::Budget;
use crate::parallel::{map_blocks, split, try_blocks};
use crate::text::{self, Words};
use crate::{Cause, Limit, memory};

/// Starts the comments in which ZBrush lists a mask and a colour for each vertex, in hexadecimal.
const POLYPAINT: &[u8] = b"#MRGB ";

pub(crate) fn read(file: &[u8], budget: &mut Budget, warnings: &mut Warnings) -> Result<Model, Cause> {
    let text = &*text::unmarked(file);
    let census = map_blocks(text::chunks(text, 0, |_| true), |range| Census::of(text, range));
    let total: PerList<usize> = [0, 1, 2].map(|list| census.iter().map(|chunk| chunk.entries[list]).sum());
    if total[0] == 0 {
        return Err(Cause::invalid("the file holds no vertices"));
    }
    let indices = total.iter().filter(|&&len| len > 0).count() as u64
        * census.iter().map(|chunk| chunk.corners as u64).sum::<u64>();
    let [positions, uvs, normals] = total.map(|len| len as u64);
    budget.spend(Limit::MeshBytes, 12 * (positions + normals) + 8 * uvs + 4 * indices)?;

    let (origin, (mut lists, mut chunks)) =
        recentred(|origin| parse(text, &census, total, origin, budget), |(lists, _)| &lists.positions)?;
    check_effort(chunks.iter().map(Chunk::effort).sum())?;
    try_blocks(&mut chunks, |chunk| budget.check_time().map(|()| chunk.cut_polygons(&lists.positions)))?;
    if chunks.iter().any(|chunk| chunk.has_curves) {
        warnings.add("free-form curves and surfaces are left out; export them as polygons");
    }
    if chunks.iter().any(|chunk| !chunk.colors.is_empty()) {
        budget.spend(Limit::MeshBytes, 16 * positions)?;
        lists.colors = join_colors(&mut chunks, &census, total[0])?;
    } else if let Some(start) = find_polypaint(text, &census) {
        budget.spend(Limit::MeshBytes, 16 * positions)?;
        lists.colors = polypaint(&text[start..], total[0])?;
    }
    Ok(Model { origin, ..assemble(lists, chunks, budget)? })
}

/// The file's lists, which are of any lengths, and the chunks that index them.
fn parse<'a>(
    text: &'a [u8],
    census: &[Census],
    total: PerList<usize>,
    origin: DVec3,
    budget: &Budget,
) -> Result<(Mesh, Vec<Chunk<'a>>), Cause> {
    let (mut positions, mut uvs, mut normals) =
        (memory::zeroed(total[0])?, memory::zeroed(total[1])?, memory::zeroed(total[2])?);
    let lengths = |list: usize| census.iter().map(move |chunk| chunk.entries[list]);
    let parts = split(&mut positions, lengths(0))
        .zip(split(&mut uvs, lengths(1)))
        .zip(split(&mut normals, lengths(2)));
    let mut before = [0; 3];
    let jobs = parts.zip(census).map(|(((positions, uvs), normals), chunk)| {
        let room = Room { positions, uvs, normals, before, total, corners: chunk.corners };
        before = [0, 1, 2].map(|list| before[list] + chunk.entries[list]);
        (Words::new(text, chunk.range.clone()), room)
    });
    let chunks = try_blocks(jobs, |(words, mut room)| {
        budget.check_time()?;
        Chunk::parse(words, &mut room, origin)
    })?;
    Ok((Mesh { positions, uvs, normals, ..Mesh::default() }, chunks))
}

/// A linear colour for every vertex: white for those that have none.
fn join_colors(chunks: &mut [Chunk], census: &[Census], vertices: usize) -> Result<Vec<Vec4>, Cause> {
    let mut colors = memory::zeroed(vertices)?;
    let parts = split(&mut colors, census.iter().map(|chunk| chunk.entries[0]));
    map_blocks(parts.zip(chunks), |(colors, chunk)| {
        let given = std::mem::take(&mut chunk.colors);
        colors[..given.len()].copy_from_slice(&given);
        colors[given.len()..].fill(NO_COLOR);
    });
    let absent: Vec<bool> = colors.iter().map(|&color| color == NO_COLOR).collect();
    color::decode(&mut colors, None);
    colors.iter_mut().zip(absent).filter(|(_, absent)| *absent).for_each(|(color, _)| *color = Vec4::ONE);
    Ok(colors)
}

fn find_polypaint(text: &[u8], census: &[Census]) -> Option<usize> {
    let find =
        |Census { range, .. }: &Census| Some(range.start + memmem::find(&text[range.clone()], POLYPAINT)?);
    map_blocks(census, find).into_iter().flatten().next()
}

/// A linear colour for every vertex, from the comments in `text`: white for those that have none.
fn polypaint(text: &[u8], vertices: usize) -> Result<Vec<Vec4>, Cause> {
    let lines = memmem::find_iter(text, POLYPAINT)
        .map(|start| Words::new(text, start + POLYPAINT.len()..text.len()).word());
    let mut words = lines
        .flat_map(|line| line.as_chunks::<8>().0)
        .map(|digits| u32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok());
    let mut colors = memory::zeroed(vertices)?;
    for color in &mut colors {
        let [_, red, green, blue] = words.next().flatten().unwrap_or(u32::MAX).to_be_bytes();
        *color = Vec4::from([red, green, blue, u8::MAX].map(f32::from));
    }
    color::decode(&mut colors, Some(255.0));
    Ok(colors)
}

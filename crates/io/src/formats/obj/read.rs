//! Reading an OBJ file's text into lists.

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
        recentred(|origin| parse(text, &census, total, origin), |(lists, _)| &lists.positions)?;
    check_effort(chunks.iter().map(Chunk::effort).sum())?;
    map_blocks(&mut chunks, |chunk| chunk.cut_polygons(&lists.positions));
    if chunks.iter().any(|chunk| chunk.has_curves) {
        warnings.add("free-form curves and surfaces are left out; export them as polygons");
    }
    if chunks.iter().any(|chunk| !chunk.colors.is_empty()) {
        budget.spend(Limit::MeshBytes, 16 * positions)?;
        lists.colors = join_colors(&mut chunks, &census, total[0])?;
    }
    Ok(Model { origin, ..assemble(lists, chunks, budget)? })
}

/// The file's lists, which are of any lengths, and the chunks that index them.
fn parse<'a>(
    text: &'a [u8],
    census: &[Census],
    total: PerList<usize>,
    origin: DVec3,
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
    let chunks = try_blocks(jobs, |(words, mut room)| Chunk::parse(words, &mut room, origin))?;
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

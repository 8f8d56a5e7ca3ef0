//! Reading STL.

use rastrum_math::{DVec3, Vec3, Vec4};
use rastrum_mesh::{Indices, Mesh, Topology};

use super::TITLE;
use crate::error::Warnings;
use crate::geometry::{Look, Model, Piece, color, recentred};
use crate::limits::Budget;
use crate::parallel::{BLOCK, concat, map_blocks, tabulate, try_blocks};
use crate::text::{self, Words};
use crate::{Cause, Limit, memory};

const HEADER: usize = TITLE + 4;
/// A normal, three corners and two spare bytes.
type Facet = [u8; 50];

pub(crate) fn read(file: &[u8], budget: &mut Budget, warnings: &mut Warnings) -> Result<Model, Cause> {
    let declared = file.get(TITLE..).and_then(<[u8]>::first_chunk).map(|count| u32::from_le_bytes(*count));
    // A binary title may start with "solid", so the length decides first.
    let fits = declared.is_some_and(|count| file.len() as u64 == HEADER as u64 + 50 * u64::from(count));
    let text = (!fits).then(|| text::unmarked(file)).filter(|text| {
        text.iter().take(HEADER + 50).all(|&byte| byte >= b' ' || byte.is_ascii_whitespace() || byte == 0x1a)
    });
    let model = match (text, declared) {
        (Some(text), _) => read_text(&text, budget, warnings)?,
        (None, Some(count)) => read_binary(file, count as usize, budget, warnings)?,
        (None, None) => return Err(Cause::invalid("the file is cut off within the header of a binary STL")),
    };
    if model.pieces.is_empty() { Err(Cause::invalid("the file holds no triangles")) } else { Ok(model) }
}

fn add_solid(model: &mut Model, name: String, positions: Vec<Vec3>, colors: Vec<Vec4>) {
    if !positions.is_empty() {
        let mesh = Mesh { colors, ..Mesh::new(Topology::Triangles, positions, Indices::None) };
        model.pieces.push(Piece {
            object: model.objects.len(),
            look: Look::Plain,
            mesh,
            may_be_smooth: false,
        });
        model.objects.push(name);
    }
}

fn read_binary(
    file: &[u8],
    declared: usize,
    budget: &mut Budget,
    warnings: &mut Warnings,
) -> Result<Model, Cause> {
    let (mut facets, spare): (&[Facet], _) = file[HEADER..].as_chunks();
    let mismatch = format!("the header declares {declared} triangles, but the file holds {}", facets.len());
    if declared > facets.len() {
        return Err(Cause::invalid(format_args!("{mismatch}: it is cut off, or not an STL file")));
    } else if declared < facets.len() {
        // A writer that cannot seek leaves the count at zero. Otherwise the rest is padding.
        facets = if declared == 0 && spare.is_empty() { facets } else { &facets[..declared] };
        warnings.add(format_args!("{mismatch}; {} are read", facets.len()));
    }
    budget.spend(Limit::MeshBytes, facets.len() as u64 * size_of::<[Vec3; 3]>() as u64)?;

    let mut spare_bits = 0;
    let read = |origin: DVec3| {
        let (mut triangles, origin) = (memory::zeroed::<[Vec3; 3]>(facets.len())?, origin.as_vec3());
        let jobs = triangles.chunks_mut(BLOCK).zip(facets.chunks(BLOCK));
        let bits = map_blocks(jobs, |(triangles, facets)| {
            triangles.iter_mut().zip(facets).fold(0, |bits, (triangle, facet)| {
                let words: [[u32; 3]; 3] = bytemuck::pod_read_unaligned(&facet[12..48]);
                *triangle =
                    words.map(|corner| Vec3::from(corner.map(u32::from_le).map(f32::from_bits)) - origin);
                bits | spare_word(facet)
            })
        });
        spare_bits = bits.into_iter().fold(0, |all, bits| all | bits);
        Ok(triangles.into_flattened())
    };
    let (origin, positions) = recentred(read, Vec::as_slice)?;
    let colors = read_colors(&file[..TITLE], facets, spare_bits, budget)?;
    let mut model = Model { origin, ..Model::default() };
    add_solid(&mut model, String::new(), positions, colors);
    Ok(model)
}

fn spare_word(facet: &Facet) -> u16 {
    u16::from_le_bytes([facet[48], facet[49]])
}

/// The 15-bit colours in the spare bytes. Materialise marks its files with "COLOR=", and a facet's own colour
/// with a clear top bit; VisCAM and SolidView set that bit, and swap red and blue.
fn read_colors(
    title: &[u8],
    facets: &[Facet],
    spare_bits: u16,
    budget: &mut Budget,
) -> Result<Vec<Vec4>, Cause> {
    const TOP_BIT: u16 = 1 << 15;
    let overall = title.windows(9).find_map(|nine| nine.strip_prefix(b"COLOR="));
    // Many writers leave a constant in the spare bytes, which is no colour unless the title says so.
    let is_varied = || facets.iter().any(|facet| spare_word(facet) != spare_word(&facets[0]));
    if spare_bits == 0 || (overall.is_none() && (spare_bits & TOP_BIT == 0 || !is_varied())) {
        return Ok(Vec::new());
    }
    budget.spend(Limit::MeshBytes, facets.len() as u64 * size_of::<[Vec4; 3]>() as u64)?;
    let mut colors = tabulate(3 * facets.len(), |corner| {
        let word = spare_word(&facets[corner / 3]);
        let [low, middle, high] = [0, 5, 10].map(|shift| ((word >> shift & 31) * 255 / 31) as u8);
        let rgb = match (overall, word & TOP_BIT == 0) {
            (Some(_), true) => [low, middle, high],
            (Some(overall), false) => [overall[0], overall[1], overall[2]],
            (None, false) => [high, middle, low],
            (None, true) => [204; 3],
        };
        Vec3::from(rgb.map(f32::from)).extend(255.0)
    })?;
    color::decode(&mut colors, Some(255.0));
    Ok(colors)
}

/// What a range of whole facets holds.
#[derive(Default)]
struct Chunk<'a> {
    positions: Vec<Vec3>,
    /// The name of each solid that starts, after how many of the positions.
    solids: Vec<(usize, &'a [u8])>,
    ends_solid: bool,
}

fn read_text(text: &[u8], budget: &mut Budget, warnings: &mut Warnings) -> Result<Model, Cause> {
    let ranges = text::chunks(text, 0, |mut words| words.word().eq_ignore_ascii_case(b"facet"));
    let read = |origin| {
        try_blocks(&ranges, |range| read_chunk(Words::new(text, range.clone()), origin, &budget.limits))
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

fn read_chunk<'a>(mut words: Words<'a>, origin: DVec3, limits: &crate::Limits) -> Result<Chunk<'a>, Cause> {
    let mut chunk = Chunk::default();
    // How many positions there were when the open facet started.
    let mut facet = None;
    while words.skip_blank_lines() {
        let word = words.word();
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

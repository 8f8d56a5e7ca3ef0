//! STL, text and binary. Its normals are often zero or wrong, so the corners alone decide the shading.

mod binary;
mod text;
mod write;

use rastrum_math::{Vec3, Vec4};
use rastrum_mesh::{Indices, Mesh, Topology};
pub(crate) use write::write;

use crate::Cause;
use crate::error::Warnings;
use crate::geometry::{MaterialSource, Model, Piece};
use crate::input::Source;
use crate::limits::Budget;
use crate::text::unmarked;

/// The bytes of a binary file's title, before the count of triangles.
const TITLE: usize = 80;
const HEADER: usize = TITLE + 4;
/// The bytes of a normal, three corners and a spare word.
const FACET: usize = 50;

pub(crate) fn read(source: Source, budget: &mut Budget, warnings: &mut Warnings) -> Result<Model, Cause> {
    let start = source.part(0..source.len().min(HEADER + FACET))?;
    let declared = start.get(TITLE..).and_then(<[u8]>::first_chunk).map(|count| u32::from_le_bytes(*count));
    // A binary title may start with "solid", so the length decides first.
    let fits =
        declared.is_some_and(|count| source.len() as u64 == HEADER as u64 + FACET as u64 * u64::from(count));
    let is_text = |&byte: &u8| byte >= b' ' || byte.is_ascii_whitespace() || byte == 0x1a;
    // Programs that write a buffer whole leave zeros at the end.
    let start_text = unmarked(&start);
    let (words, padding) =
        start_text.split_at(start_text.iter().position(|&byte| byte == 0).unwrap_or(start_text.len()));
    let is_padded = memchr::memmem::find(&words.to_ascii_lowercase(), b"vertex").is_some();
    let model = if !fits && words.iter().all(is_text) && (padding.is_empty() || is_padded) {
        text::read(&unmarked(&source.all()?), budget, warnings)?
    } else {
        let declared = declared.ok_or_else(|| Cause::invalid("the header of a binary STL is cut off"))?;
        binary::read(source, &start[..TITLE], declared as usize, budget, warnings)?
    };
    if model.pieces.is_empty() { Err(Cause::invalid("the file holds no triangles")) } else { Ok(model) }
}

fn add_solid(model: &mut Model, name: String, positions: Vec<Vec3>, colors: Vec<Vec4>) {
    if !positions.is_empty() {
        let mesh = Mesh { colors, ..Mesh::new(Topology::Triangles, positions, Indices::None) };
        model.pieces.push(Piece {
            object: model.objects.len(),
            material_source: MaterialSource::Plain,
            mesh,
            may_be_smooth: false,
        });
        model.objects.push(name);
    }
}

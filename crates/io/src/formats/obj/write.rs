//! Writing OBJ.

use std::collections::HashSet;
use std::io::{self, Write};

use rastrum_mesh::Topology;

use crate::Format;
use crate::error::Warnings;
use crate::geometry::SIGNATURE;
use crate::geometry::placed::{Placed, Precision, SideFiles, one_word, print_numbers, write_records};

pub(crate) fn write(
    meshes: &[Placed],
    side_files: &SideFiles,
    out: &mut dyn Write,
    warnings: &mut Warnings,
) -> io::Result<()> {
    let has_alpha = |placed: &Placed| placed.mesh.colors.iter().any(|color| color.w < 1.0);
    warnings.cannot_hold(Format::Obj, "the alpha of vertex colours", meshes.iter().any(has_alpha));
    let is_lit =
        |placed: &Placed| placed.mesh.topology != Topology::Triangles && !placed.mesh.normals.is_empty();
    warnings.cannot_hold(Format::Obj, "normals of points or lines", meshes.iter().any(is_lit));
    writeln!(out, "# {SIGNATURE}")?;
    side_files.receipts.iter().try_for_each(|receipt| writeln!(out, "# {receipt}"))?;
    if let Some(library) = &side_files.named {
        writeln!(out, "mtllib {library}")?;
    }
    let (precision, mut names) = (Precision::of(meshes), HashSet::new());
    let mut firsts = [1; 3];
    for (nth, placed) in meshes.iter().enumerate() {
        if let Some(name) = placed.object {
            // Readers join the objects that share a name.
            let mut name = if name.is_empty() { "object".into() } else { one_word(name) };
            while !names.insert(name.clone()) {
                name = format!("{name}.{nth}");
            }
            writeln!(out, "o {name}")?;
        }
        if let Some(material) = placed.material {
            writeln!(out, "usemtl {material}")?;
        }
        if placed.is_flat && placed.mesh.topology == Topology::Triangles {
            writeln!(out, "s off")?;
        }
        let counts = [placed.mesh.positions.len(), placed.uvs.len(), placed.mesh.normals.len()];
        write_vertices(placed, precision, out)?;
        write_primitives(placed, firsts, out)?;
        firsts = [0, 1, 2].map(|list| firsts[list] + counts[list] as u64);
    }
    Ok(())
}

fn write_vertices(placed: &Placed, precision: Precision, out: &mut dyn Write) -> io::Result<()> {
    write_records(out, placed.mesh.positions.len(), |text, vertex| {
        text.push(b'v');
        precision.print(text, placed.position(vertex));
        if !placed.mesh.colors.is_empty() {
            print_numbers(text, placed.color(vertex).truncate().to_array());
        }
        text.push(b'\n');
    })?;
    write_records(out, placed.uvs.len(), |text, vertex| {
        text.extend_from_slice(b"vt");
        print_numbers(text, placed.uv(vertex).to_array());
        text.push(b'\n');
    })?;
    write_records(out, placed.mesh.normals.len(), |text, vertex| {
        text.extend_from_slice(b"vn");
        print_numbers(text, placed.normal(vertex).to_array());
        text.push(b'\n');
    })
}

/// `firsts` holds the numbers of the mesh's first `v`, `vt` and `vn`.
fn write_primitives(placed: &Placed, firsts: [u64; 3], out: &mut dyn Write) -> io::Result<()> {
    // The format allows only `v` in points, and `v/vt` in lines.
    let (keyword, allowed) = match placed.mesh.topology {
        Topology::Points => (b'p', 1),
        Topology::Lines => (b'l', 2),
        Topology::Triangles => (b'f', 3),
    };
    let is_present = [true, !placed.uvs.is_empty(), !placed.mesh.normals.is_empty()];
    let last_list = is_present[..allowed].iter().rposition(|&is_present| is_present).unwrap_or(0);
    write_records(out, placed.mesh.primitive_count(), |text, nth| {
        text.push(keyword);
        for vertex in placed.primitive(nth) {
            for list in 0..=last_list {
                text.push(if list == 0 { b' ' } else { b'/' });
                if is_present[list] {
                    text.extend_from_slice(
                        itoa::Buffer::new().format(firsts[list] + vertex as u64).as_bytes(),
                    );
                }
            }
        }
        text.push(b'\n');
    })
}

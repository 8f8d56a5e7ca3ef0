//! Writing PLY.

use std::io::{self, Write};

use rastrum_math::Vec4;
use rastrum_mesh::Topology;

use crate::error::Warnings;
use crate::geometry::SIGNATURE;
use crate::geometry::placed::{Placed, Precision, SideFiles, write_records};
use crate::{Cause, Format};

/// What each vertex of the file holds.
struct Layout {
    is_double: bool,
    has_normals: bool,
    has_uvs: bool,
    has_colors: bool,
}

/// Writes `meshes` as one, in little-endian form.
pub(crate) fn write(
    meshes: &[Placed],
    side_files: &SideFiles,
    out: &mut dyn Write,
    warnings: &mut Warnings,
) -> Result<(), Cause> {
    let total = |topology| meshes.iter().map(|placed| placed.count(topology) as u64).sum::<u64>();
    let vertices: u64 = meshes.iter().map(|placed| placed.mesh.positions.len() as u64).sum();
    if i32::try_from(vertices).is_err() {
        return Err(Cause::unsupported(format_args!("PLY cannot hold {vertices} vertices")));
    }
    let has_normals = |placed: &Placed| !placed.mesh.normals.is_empty();
    let layout = Layout {
        is_double: Precision::of(meshes) != Precision::Single,
        has_normals: meshes.iter().all(has_normals),
        has_uvs: meshes.iter().any(|placed| !placed.uvs.is_empty()),
        has_colors: meshes.iter().any(|placed| {
            !placed.mesh.colors.is_empty()
                || placed.tint.is_some_and(|tint| tint != Vec4::ONE || side_files.named.is_none())
        }),
    };
    let (faces, edges) = (total(Topology::Triangles), total(Topology::Lines));
    let has_some_normals = !layout.has_normals && meshes.iter().any(has_normals);
    warnings.cannot_hold(Format::Ply, "normals for only some meshes", has_some_normals);
    warnings.cannot_hold(
        Format::Ply,
        "points beside faces or lines",
        total(Topology::Points) > 0 && faces + edges > 0,
    );

    writeln!(out, "ply\nformat binary_little_endian 1.0\ncomment {SIGNATURE}")?;
    side_files.receipts.iter().try_for_each(|receipt| writeln!(out, "comment {receipt}"))?;
    if let Some(texture) = &side_files.named {
        writeln!(out, "comment TextureFile {texture}")?;
    }
    writeln!(out, "element vertex {vertices}")?;
    layout.declare(out)?;
    if faces > 0 {
        writeln!(out, "element face {faces}\nproperty list uchar int vertex_indices")?;
    }
    if edges > 0 {
        writeln!(out, "element edge {edges}\nproperty int vertex1\nproperty int vertex2")?;
    }
    writeln!(out, "end_header")?;

    for placed in meshes {
        write_records(out, placed.mesh.positions.len(), |bytes, vertex| {
            layout.encode(bytes, placed, vertex)
        })?;
    }
    for (topology, length) in [(Topology::Triangles, Some(3)), (Topology::Lines, None)] {
        let mut first = 0;
        for placed in meshes {
            write_records(out, placed.count(topology), |bytes, nth| {
                bytes.extend(length);
                placed
                    .primitive(nth)
                    .for_each(|vertex| bytes.extend(((first + vertex) as u32).to_le_bytes()));
            })?;
            first += placed.mesh.positions.len();
        }
    }
    Ok(())
}

impl Layout {
    fn declare(&self, out: &mut dyn Write) -> io::Result<()> {
        let groups = [
            (true, if self.is_double { "double" } else { "float" }, "x y z"),
            (self.has_normals, "float", "nx ny nz"),
            (self.has_uvs, "float", "s t"),
            (self.has_colors, "uchar", "red green blue alpha"),
        ];
        for (_, scalar, names) in groups.into_iter().filter(|&(is_present, ..)| is_present) {
            names.split(' ').try_for_each(|name| writeln!(out, "property {scalar} {name}"))?;
        }
        Ok(())
    }

    fn encode(&self, bytes: &mut Vec<u8>, placed: &Placed, vertex: usize) {
        let position = placed.position(vertex);
        if self.is_double {
            bytes.extend_from_slice(position.to_array().map(f64::to_le_bytes).as_flattened());
        } else {
            bytes.extend_from_slice(position.as_vec3().to_array().map(f32::to_le_bytes).as_flattened());
        }
        if self.has_normals {
            bytes.extend_from_slice(placed.normal(vertex).to_array().map(f32::to_le_bytes).as_flattened());
        }
        if self.has_uvs {
            bytes.extend_from_slice(placed.uv(vertex).to_array().map(f32::to_le_bytes).as_flattened());
        }
        if self.has_colors {
            bytes.extend(placed.color(vertex).to_array().map(|value| (value * 255.0 + 0.5) as u8));
        }
    }
}

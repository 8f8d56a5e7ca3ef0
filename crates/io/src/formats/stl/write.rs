//! Writing STL.

use std::io::Write;

use rastrum_math::{DVec3, Vec3};
use rastrum_mesh::Topology;

use super::TITLE;
use crate::error::Warnings;
use crate::geometry::placed::{Placed, Precision, print_numbers, write_records};
use crate::{Cause, Format};

/// Writes a binary file, or a text one if the model lies too far out for the binary form's `f32`.
pub(crate) fn write(meshes: &[Placed], out: &mut dyn Write, warnings: &mut Warnings) -> Result<(), Cause> {
    let total = |topology| meshes.iter().map(|placed| placed.count(topology) as u64).sum::<u64>();
    let count = match total(Topology::Triangles) {
        0 => return Err(Cause::unsupported("STL holds only triangles, and the model has none")),
        count => u32::try_from(count)
            .map_err(|_| Cause::unsupported(format_args!("STL cannot hold {count} triangles")))?,
    };
    for (what, is_lost) in [
        ("lines", total(Topology::Lines) > 0),
        ("points", total(Topology::Points) > 0),
        ("vertex normals", meshes.iter().any(|placed| !placed.mesh.normals.is_empty())),
        ("vertex colours", meshes.iter().any(|placed| !placed.mesh.colors.is_empty())),
        ("texture coordinates", meshes.iter().any(|placed| !placed.uvs.is_empty())),
    ] {
        warnings.cannot_hold(Format::Stl, what, is_lost);
    }

    let precision = Precision::of(meshes);
    if precision == Precision::Single {
        write!(out, "{:TITLE$}", "Binary STL written by rastrum")?;
        out.write_all(&count.to_le_bytes())?;
    } else {
        writeln!(out, "solid model")?;
    }
    for placed in meshes {
        write_records(out, placed.count(Topology::Triangles), |bytes, nth| {
            let mut corners = [DVec3::ZERO; 3];
            corners
                .iter_mut()
                .zip(placed.primitive(nth))
                .for_each(|(at, vertex)| *at = placed.position(vertex));
            let normal =
                (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize_or_zero().as_vec3();
            match precision {
                Precision::Single => binary_facet(bytes, normal, corners),
                Precision::Double(_) => text_facet(bytes, normal, corners, precision),
            }
        })?;
    }
    if precision != Precision::Single {
        writeln!(out, "endsolid model")?;
    }
    Ok(())
}

fn binary_facet(bytes: &mut Vec<u8>, normal: Vec3, [a, b, c]: [DVec3; 3]) {
    let numbers: [f32; 12] = bytemuck::cast([normal, a.as_vec3(), b.as_vec3(), c.as_vec3()]);
    bytes.extend_from_slice(numbers.map(f32::to_le_bytes).as_flattened());
    bytes.extend_from_slice(&[0, 0]);
}

fn text_facet(text: &mut Vec<u8>, normal: Vec3, corners: [DVec3; 3], precision: Precision) {
    text.extend_from_slice(b"facet normal");
    print_numbers(text, normal.to_array());
    text.extend_from_slice(b"\n outer loop");
    for corner in corners {
        text.extend_from_slice(b"\n  vertex");
        precision.print(text, corner);
    }
    text.extend_from_slice(b"\n endloop\nendfacet\n");
}

//! Reading PLY.

use rastrum_math::{DVec3, Vec2, Vec3};
use rastrum_mesh::{Mesh, Topology};

use super::columns::{read_colors, splat_weights, vector};
use super::faces::{self, Faces};
use super::header::{Encoding, Header};
use super::table::{Bytes, Table};
use super::text_body;
use crate::error::Warnings;
use crate::geometry::corners::with_indices;
use crate::geometry::{MaterialSource, Model, Piece, recentred};
use crate::limits::Budget;
use crate::parallel::tabulate;
use crate::{Cause, text};

pub(crate) fn read(file: &[u8], budget: &mut Budget, warnings: &mut Warnings) -> Result<Model, Cause> {
    let file = &*text::unmarked(file);
    let mut header = Header::parse(file)?;
    let transcoded = (header.encoding == Encoding::Text)
        .then(|| text_body::to_binary(file, &mut header, budget, warnings))
        .transpose()?;
    let bytes = transcoded.as_deref().unwrap_or(&file[header.len..]);
    let mut body = Bytes { bytes, is_big_endian: header.encoding == Encoding::BigEndian };
    let tables = header.elements.iter().map(|element| Table::take(element, &mut body));
    let tables = tables.collect::<Result<Vec<_>, _>>()?;
    if !body.bytes.trim_ascii().is_empty() {
        warnings.add(format_args!(
            "{} bytes after those that the header declares are left out",
            body.bytes.len()
        ));
    }
    let table = |name| tables.iter().find(|table| table.element.name == name && table.element.count > 0);

    let vertex_table = table("vertex").ok_or_else(|| Cause::invalid("the file holds no vertices"))?;
    if vertex_table.column(&["packed_position"], false).is_some() {
        return Err(Cause::unsupported(
            "it holds Gaussian splats as PlayCanvas compresses them; export a plain PLY",
        ));
    }
    let is_cloud = table("face").or(table("tristrips")).is_none();
    let (origin, mut vertices) = read_vertices(vertex_table, is_cloud, budget)?;
    let count = vertices.positions.len();
    let mut meshes = Vec::new();
    let mut add = |topology, indices: Vec<u32>| {
        if !indices.is_empty() {
            meshes.push((0, with_indices(Mesh { topology, ..vertices.clone() }, indices)));
        }
    };
    if let Some(table) = table("edge") {
        add(Topology::Lines, faces::read_edges(table, count, budget)?);
    }
    if let Some(table) = table("tristrips") {
        add(Topology::Triangles, faces::read_strips(table, count, budget)?);
    }
    let faces = table("face").map(|table| Faces::read(table, &vertices.positions, budget)).transpose()?;
    if let Some(faces) = faces.filter(|faces| !faces.is_empty()) {
        meshes.splice(0..0, faces.into_meshes(vertices, budget)?);
    } else if meshes.is_empty() {
        vertices.topology = Topology::Points;
        meshes.push((0, vertices));
    }

    let plain =
        if splat_weights(vertex_table).is_some() { MaterialSource::Splats } else { MaterialSource::Plain };
    let pieces = meshes.into_iter().map(|(texture, mesh): (usize, Mesh)| {
        let texture = header.textures.get(texture).filter(|_| !mesh.uvs.is_empty());
        Piece {
            object: 0,
            material_source: texture.cloned().map_or(plain.clone(), MaterialSource::Texture),
            mesh,
            may_be_smooth: true,
        }
    });
    Ok(Model { origin, objects: vec![String::new()], pieces: pieces.collect(), ..Model::default() })
}

fn read_vertices(table: &Table, is_cloud: bool, budget: &mut Budget) -> Result<(DVec3, Mesh), Cause> {
    let count = table.element.count;
    let xyz =
        table.columns(&[["x", "y", "z"]]).ok_or_else(|| Cause::invalid("the vertices lack x, y or z"))?;
    let normal = table.columns(&[["nx", "ny", "nz"], ["normal_x", "normal_y", "normal_z"]]);
    let uv = table.columns(&[["s", "t"], ["u", "v"], ["texture_u", "texture_v"], ["texture_s", "texture_t"]]);
    budget.spend_on_vertices(count, normal.is_some(), uv.is_some(), false)?;

    let mut mesh = Mesh { colors: read_colors(table, is_cloud, budget)?, ..Mesh::default() };
    if let Some(normal) = normal {
        mesh.normals = tabulate(count, |nth| vector(&normal, nth).as_vec3())?;
    }
    if let Some([u, v]) = uv {
        let full = u.property.full.unwrap_or(1.0);
        mesh.uvs = tabulate(count, |nth| Vec2::new(u.value(nth) as f32, full - v.value(nth) as f32) / full)?;
    }
    let read = |origin: DVec3| Ok(tabulate(count, |nth| (vector(&xyz, nth) - origin).as_vec3())?);
    let (origin, positions) = recentred(read, Vec::<Vec3>::as_slice)?;
    Ok((origin, Mesh { positions, ..mesh }))
}

//! The faces, triangle strips and edges of a PLY file.

use std::collections::BTreeMap;

use rastrum_math::{Vec2, Vec3};
use rastrum_mesh::{Indices, Mesh};

use super::columns::read_colors;
use super::table::{Column, Table};
use crate::geometry::corners::{
    Cutter, MOST_SIDES, Sharing, check_effort, effort, too_many_sides, with_indices,
};
use crate::limits::Budget;
use crate::parallel::{blocks, map_blocks, split, tabulate, try_blocks};
use crate::{Cause, Limit, memory};

/// The faces, cut into triangles.
pub(super) struct Faces<'a> {
    table: &'a Table<'a>,
    outlines: Column<'a>,
    indices: Vec<u32>,
    /// One for each of the indices, or none.
    uvs: Vec<Vec2>,
}

fn index_list<'a>(table: &'a Table) -> Result<Column<'a>, Cause> {
    let missing =
        || Cause::invalid(format_args!("the element \"{}\" has no list vertex_indices", table.element.name));
    table.column(&["vertex_indices", "vertex_index"], true).ok_or_else(missing)
}

#[inline(always)]
fn checked(index: f64, vertices: usize, table: &Table, record: usize) -> Result<u32, Cause> {
    #[cold]
    fn out_of_range(index: f64, vertices: usize, name: &str, record: usize) -> Cause {
        Cause::invalid(format_args!(
            "{name} {record} names vertex {index}, but there are {vertices}, counted from 0"
        ))
    }
    let is_valid = index >= 0.0 && index < vertices as f64;
    if is_valid { Ok(index as u32) } else { Err(out_of_range(index, vertices, &table.element.name, record)) }
}

fn corner_count(outlines: &Column, face: usize) -> usize {
    3 * outlines.list(face).len().saturating_sub(2)
}

impl<'a> Faces<'a> {
    pub fn read(table: &'a Table, positions: &[Vec3], budget: &mut Budget) -> Result<Self, Cause> {
        let (outlines, count) = (index_list(table)?, table.element.count);
        let texcoords = table.column(&["texcoord"], true);
        let texcoords = texcoords.filter(|texcoords| (0..count).any(|face| texcoords.list(face).len() > 0));
        if let (Some(triples), None) = (outlines.triples(), texcoords) {
            budget.spend(Limit::MeshBytes, 12 * count as u64)?;
            let indices = tabulate(count, triples)?.into_flattened();
            // A bad index is named by the general way below.
            if (indices.iter().fold(0, |greatest, &index| index.max(greatest)) as usize) < positions.len() {
                return Ok(Self { table, outlines, indices, uvs: Vec::new() });
            }
        }
        let lengths =
            map_blocks(blocks(count), |faces| faces.map(|face| corner_count(&outlines, face)).sum::<usize>());
        let efforts = map_blocks(blocks(count), |faces| {
            faces.map(|face| effort(outlines.list(face).len())).sum::<u64>()
        });
        check_effort(efforts.iter().sum())?;
        let total: usize = lengths.iter().sum();
        budget.spend(Limit::MeshBytes, total as u64 * if texcoords.is_some() { 12 } else { 4 })?;
        let mut indices = memory::zeroed(total)?;
        let mut uvs = memory::zeroed(if texcoords.is_some() { total } else { 0 })?;

        let parts =
            split(&mut indices, lengths.iter().copied()).zip(split(&mut uvs, lengths.iter().copied()));
        try_blocks(parts.zip(blocks(count)), |((indices, uvs), faces)| {
            budget.check_time()?;
            let (mut cutter, mut outline, mut numbers, mut at) =
                (Cutter::default(), Vec::new(), Vec::new(), 0);
            for face in faces {
                let list = outlines.list(face);
                if list.len() == 3 && texcoords.is_none() {
                    for (place, index) in indices[at..at + 3].iter_mut().zip(list) {
                        *place = checked(index, positions.len(), table, face)?;
                    }
                    at += 3;
                    continue;
                }
                if list.len() > MOST_SIDES {
                    return Err(too_many_sides());
                }
                outline.clear();
                for index in list {
                    outline.push(checked(index, positions.len(), table, face)?);
                }
                numbers.clear();
                numbers.extend(texcoords.iter().flat_map(|texcoords| texcoords.list(face)));
                for &nth in cutter.cut(&outline, positions) {
                    indices[at] = outline[nth as usize];
                    if let Some(&[u, v]) = numbers.as_chunks().0.get(nth as usize) {
                        uvs[at] = Vec2::new(u as f32, (1.0 - v) as f32);
                    }
                    at += 1;
                }
            }
            Ok::<_, Cause>(())
        })?;
        Ok(Self { table, outlines, indices, uvs })
    }

    pub fn is_empty(&self) -> bool {
        self.indices.is_empty()
    }

    /// A mesh for each texture, after its number. Vertices are split where faces differ in UVs or colour.
    pub fn into_meshes(self, vertices: Mesh, budget: &mut Budget) -> Result<Vec<(usize, Mesh)>, Cause> {
        let mut face_colors = read_colors(self.table, false, budget)?;
        // MeshLab writes both kinds of colour, and leaves the unused kind the same throughout.
        if vertices.colors.windows(2).any(|pair| pair[0] != pair[1])
            && face_colors.windows(2).all(|pair| pair[0] == pair[1])
        {
            face_colors.clear();
        }
        let texture_numbers = self.table.column(&["texnumber"], false);
        if self.uvs.is_empty() && face_colors.is_empty() && texture_numbers.is_none() {
            return Ok(vec![(0, with_indices(vertices, self.indices))]);
        }

        // For each texture: its corners, and the face of each.
        let mut textures = BTreeMap::<usize, (Vec<u32>, Vec<u32>)>::new();
        let mut next = 0;
        for face in 0..self.table.element.count {
            let number = texture_numbers.map_or(0, |numbers| numbers.value(face) as i64 as usize);
            let (count, (corners, faces)) =
                (corner_count(&self.outlines, face), textures.entry(number).or_default());
            corners.extend(next..next + count as u32);
            faces.resize(corners.len(), face as u32);
            next += count as u32;
            budget.limits.check(Limit::Instances, textures.len() as u64)?;
        }
        let mut sharing = Sharing::new(vertices.positions.len());
        let meshes = textures.into_iter().filter(|(_, (corners, _))| !corners.is_empty());
        let meshes = meshes.map(|(texture, (corners, faces))| {
            let places: Vec<u32> = corners.iter().map(|&corner| self.indices[corner as usize]).collect();
            let shared = sharing.share(&places, |nth| {
                (self.uvs.get(corners[nth] as usize), face_colors.get(faces[nth] as usize))
            })?;
            let (uvs, of_uvs) =
                if self.uvs.is_empty() { (&vertices.uvs, &places) } else { (&self.uvs, &corners) };
            let (colors, of_colors) =
                if face_colors.is_empty() { (&vertices.colors, &places) } else { (&face_colors, &faces) };
            let has_normals = !vertices.normals.is_empty();
            budget.spend_on_vertices(
                shared.firsts.len(),
                has_normals,
                !uvs.is_empty(),
                !colors.is_empty(),
            )?;
            let mesh = Mesh {
                positions: shared.gather(&vertices.positions, &places)?,
                normals: shared.gather(&vertices.normals, &places)?,
                uvs: shared.gather(uvs, of_uvs)?,
                colors: shared.gather(colors, of_colors)?,
                indices: Indices::U32(shared.indices),
                ..Mesh::default()
            };
            Ok((texture, mesh))
        });
        meshes.collect()
    }
}

/// The triangles of strips, which end at -1. A repeated vertex only joins two strips, and makes none.
pub(super) fn read_strips(table: &Table, vertices: usize, budget: &mut Budget) -> Result<Vec<u32>, Cause> {
    let strips = index_list(table)?;
    let most: usize = (0..table.element.count).map(|record| corner_count(&strips, record)).sum();
    budget.spend(Limit::MeshBytes, 4 * most as u64)?;
    let (mut triangles, mut count) = (memory::zeroed::<[u32; 3]>(most / 3)?, 0);
    for record in 0..table.element.count {
        let (mut a, mut b, mut run) = (0, 0, 0_usize);
        for index in strips.list(record) {
            if index == -1.0 || index == f64::from(u32::MAX) {
                run = 0;
                continue;
            }
            let c = checked(index, vertices, table, record)?;
            if run >= 2 && a != b && b != c && c != a {
                triangles[count] = if run % 2 == 0 { [a, b, c] } else { [b, a, c] };
                count += 1;
            }
            (a, b, run) = (b, c, run + 1);
        }
    }
    triangles.truncate(count);
    Ok(triangles.into_flattened())
}

/// The ends of the edges, if they are given in the usual way.
pub(super) fn read_edges(table: &Table, vertices: usize, budget: &mut Budget) -> Result<Vec<u32>, Cause> {
    let Some(ends) = table.columns(&[["vertex1", "vertex2"]]) else { return Ok(Vec::new()) };
    budget.spend(Limit::MeshBytes, 8 * table.element.count as u64)?;
    let edges = 0..table.element.count;
    edges.flat_map(|edge| ends.map(|end| checked(end.value(edge), vertices, table, edge))).collect()
}

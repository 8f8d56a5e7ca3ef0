//! Sorting an OBJ file's primitives into meshes.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::{DefaultHashBuilder, HashMap};
use rastrum_mesh::{Indices, Mesh, Topology};

use super::chunk::{Change, Chunk, PerList, Shape};
use crate::geometry::corners::{Sharing, with_indices};
use crate::geometry::{MaterialSource, Model, Piece, SMOOTHING_BYTES};
use crate::limits::Budget;
use crate::parallel::concat;
use crate::{Cause, Limit, memory, text};

/// What the primitives of one mesh have in common. Names are numbered, as they may be long.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Key {
    object: usize,
    material: Option<usize>,
    shape: Shape,
    may_be_smooth: bool,
}

/// Names, numbered in the order of their first use.
#[derive(Default)]
struct Names<'a> {
    numbers: HashMap<&'a [u8], usize>,
    names: Vec<&'a [u8]>,
}

impl<'a> Names<'a> {
    fn number(&mut self, name: &'a [u8]) -> usize {
        *self.numbers.entry(name).or_insert_with(|| {
            self.names.push(name);
            self.names.len() - 1
        })
    }

    fn strings(&self) -> Vec<String> {
        self.names.iter().map(|name| text::name(name).into()).collect()
    }
}

/// The file's corners, as ranges.
#[derive(Default)]
struct Sorted<'a> {
    meshes: Vec<(Key, Vec<Range<usize>>)>,
    /// The triangles without normals that are in a smoothing group, and that group.
    smoothed: Vec<(Range<usize>, u32)>,
    objects: Names<'a>,
    materials: Names<'a>,
    libraries: Names<'a>,
}

/// Makes meshes of the `chunks`, whose corners index the `lists`.
pub(super) fn assemble(mut lists: Mesh, chunks: Vec<Chunk>, budget: &mut Budget) -> Result<Model, Cause> {
    let sorted = sort(&chunks, budget)?;
    let join = |list: usize| concat(&chunks.iter().map(|chunk| &*chunk.corners[list]).collect::<Vec<_>>());
    let mut corners = [join(0)?, join(1)?, join(2)?];
    drop(chunks);
    if !sorted.smoothed.is_empty() {
        budget.memory.grow(SMOOTHING_BYTES * corners[0].len() as u64)?;
        smooth(&mut lists, &mut corners, &sorted.smoothed)?;
    }

    let materials = sorted.materials.strings();
    let piece = |key: &Key, mesh| Piece {
        object: key.object,
        material_source: key
            .material
            .map_or(MaterialSource::Plain, |material| MaterialSource::Material(materials[material].clone())),
        mesh,
        may_be_smooth: key.may_be_smooth,
    };
    let pieces = match &*sorted.meshes {
        [] => {
            let vertices = lists.positions.len();
            let shape = Shape {
                topology: Topology::Points,
                has_uvs: false,
                has_normals: lists.normals.len() == vertices,
            };
            vec![piece(&Key::default(), as_vertices(lists, shape))]
        }
        [(key, _)] if are_in_step(&lists, &corners, key.shape) => {
            let [indices, ..] = corners;
            vec![piece(key, with_indices(as_vertices(lists, key.shape), indices))]
        }
        meshes => {
            let mut sharing = Sharing::new(lists.positions.len());
            let pieces = meshes.iter().map(|(key, ranges)| {
                Ok(piece(key, gather(&lists, &corners, ranges, key.shape, &mut sharing, budget)?))
            });
            pieces.collect::<Result<_, Cause>>()?
        }
    };
    Ok(Model {
        objects: sorted.objects.strings(),
        pieces,
        libraries: sorted.libraries.strings(),
        ..Model::default()
    })
}

fn sort<'a>(chunks: &[Chunk<'a>], budget: &mut Budget) -> Result<Sorted<'a>, Cause> {
    // Where there are objects, groups are only selections within them.
    let has_objects =
        chunks.iter().flat_map(|chunk| &chunk.changes).any(|(_, change)| matches!(change, Change::Object(_)));
    if chunks.iter().map(|chunk| chunk.changes.len() as u64).sum::<u64>() > budget.limits.instances {
        budget.limits.check(Limit::Instances, least_meshes(chunks, has_objects))?;
    }
    let (mut sorted, mut numbers) = (Sorted::default(), HashMap::new());
    let (mut key, mut smoothing) = (Key { object: sorted.objects.number(b""), ..Key::default() }, None);
    let (mut start, mut before) = (0, 0);
    for chunk in chunks {
        for (at, change) in chunk.changes_and_end() {
            let (range, mut key_here) = (std::mem::replace(&mut start, before + at)..before + at, key);
            if !range.is_empty() {
                if key.shape.topology == Topology::Triangles && !key.shape.has_normals {
                    key_here.may_be_smooth = smoothing.is_none();
                    if let Some(group @ 1..) = smoothing {
                        key_here.shape.has_normals = true;
                        sorted.smoothed.push((range.clone(), group));
                    }
                }
                let number = *numbers.entry(key_here).or_insert(sorted.meshes.len());
                if number == sorted.meshes.len() {
                    let name = key.material.map_or(0, |material| sorted.materials.names[material].len());
                    budget.spend(Limit::Instances, 1)?;
                    budget.spend(Limit::MeshBytes, (name + sorted.objects.names[key.object].len()) as u64)?;
                    sorted.meshes.push((key_here, Vec::new()));
                }
                match &mut sorted.meshes[number].1[..] {
                    [.., last] if last.end == range.start => last.end = range.end,
                    _ => sorted.meshes[number].1.push(range),
                }
            }
            match change {
                Some(&Change::Object(name)) => key.object = sorted.objects.number(name),
                Some(&Change::Group(name)) if !has_objects => key.object = sorted.objects.number(name),
                Some(&Change::Material(name)) => key.material = Some(sorted.materials.number(name)),
                Some(&Change::Library(names)) => _ = sorted.libraries.number(names),
                Some(&Change::Smoothing(group)) => smoothing = Some(group),
                Some(&Change::Shape(shape)) => key.shape = shape,
                Some(Change::Group(_)) | None => {}
            }
        }
        before += chunk.corners[0].len();
    }
    Ok(sorted)
}

/// How many pairs of an object and a material have primitives. It refuses a flood of them far sooner than sorting.
fn least_meshes(chunks: &[Chunk], has_objects: bool) -> u64 {
    let hasher = DefaultHashBuilder::default();
    let (mut object, mut material, mut pairs) = (hasher.hash_one(&b""[..]), None, Vec::new());
    for chunk in chunks {
        let mut start = 0;
        for (at, change) in chunk.changes_and_end() {
            if std::mem::replace(&mut start, at) < at {
                pairs.push(hasher.hash_one((object, material)));
            }
            match change {
                Some(&Change::Object(name)) => object = hasher.hash_one(name),
                Some(&Change::Group(name)) if !has_objects => object = hasher.hash_one(name),
                Some(&Change::Material(name)) => material = Some(hasher.hash_one(name)),
                _ => {}
            }
        }
    }
    pairs.sort_unstable();
    pairs.dedup();
    pairs.len() as u64
}

/// Gives the `smoothed` corners a normal for each vertex and group, across materials and UV seams.
fn smooth(
    lists: &mut Mesh,
    corners: &mut PerList<Vec<u32>>,
    smoothed: &[(Range<usize>, u32)],
) -> Result<(), Cause> {
    let [vertices, _, normals] = corners;
    let places = concat(&smoothed.iter().map(|(range, _)| &vertices[range.clone()]).collect::<Vec<_>>())?;
    let groups = smoothed.iter().flat_map(|(range, group)| std::iter::repeat_n(*group, range.len() / 3));
    let groups: Vec<u32> = groups.collect();
    let shared = Sharing::new(lists.positions.len()).share(&places, |corner| groups[corner / 3])?;
    let positions = shared.gather(&lists.positions, &places)?;
    let mut surface = Mesh::new(Topology::Triangles, positions, Indices::U32(shared.indices));
    surface.compute_unwelded_normals(std::f32::consts::PI);

    if normals.is_empty() {
        *normals = memory::zeroed(vertices.len())?;
    }
    let smoothed_corners = smoothed.iter().flat_map(|(range, _)| range.clone());
    smoothed_corners
        .zip(surface.corners())
        .for_each(|(corner, normal)| normals[corner] = lists.normals.len() as u32 + normal);
    lists.normals.append(&mut surface.normals);
    Ok(())
}

/// Whether each corner has the same index in all its lists, which then are a mesh's vertices as they stand.
fn are_in_step(lists: &Mesh, [vertices, uvs, normals]: &PerList<Vec<u32>>, shape: Shape) -> bool {
    (!shape.has_uvs || (lists.uvs.len() == lists.positions.len() && uvs == vertices))
        && (!shape.has_normals || (lists.normals.len() == lists.positions.len() && normals == vertices))
}

fn as_vertices(lists: Mesh, shape: Shape) -> Mesh {
    let uvs = if shape.has_uvs { lists.uvs } else { Vec::new() };
    let normals = if shape.has_normals { lists.normals } else { Vec::new() };
    Mesh { topology: shape.topology, uvs, normals, ..lists }
}

/// A mesh of the `corners` in `ranges`, with a vertex for each different one.
fn gather(
    lists: &Mesh,
    corners: &PerList<Vec<u32>>,
    ranges: &[Range<usize>],
    shape: Shape,
    sharing: &mut Sharing,
    budget: &mut Budget,
) -> Result<Mesh, Cause> {
    let pick = |list: usize, is_used: bool| match ranges {
        _ if !is_used => Cow::Borrowed(&[][..]),
        [range] => Cow::Borrowed(&corners[list][range.clone()]),
        _ => ranges.iter().flat_map(|range| &corners[list][range.clone()]).copied().collect(),
    };
    let (vertices, uvs, normals) = (&*pick(0, true), &*pick(1, shape.has_uvs), &*pick(2, shape.has_normals));
    let shared = sharing.share(vertices, |corner| (uvs.get(corner), normals.get(corner)))?;
    budget.spend_on_vertices(
        shared.firsts.len(),
        shape.has_normals,
        shape.has_uvs,
        !lists.colors.is_empty(),
    )?;
    Ok(Mesh {
        topology: shape.topology,
        positions: shared.gather(&lists.positions, vertices)?,
        colors: shared.gather(&lists.colors, vertices)?,
        uvs: shared.gather(&lists.uvs, uvs)?,
        normals: shared.gather(&lists.normals, normals)?,
        indices: Indices::U32(shared.indices),
        ..Mesh::default()
    })
}

//! Parsing a range of an OBJ file's lines.

use std::hash::{Hash, Hasher};

use rastrum_math::{DVec3, Vec2, Vec3, Vec4};
use rastrum_mesh::Topology;

use crate::Cause;
use crate::geometry::corners::{MOST_SIDES, NONE, too_many_sides};
use crate::text::Words;

/// Something for each of the lists that a corner indexes: `v`, `vt` and `vn`.
pub(super) type PerList<T> = [T; 3];
const LIST_NAMES: PerList<&str> = ["vertex", "texture coordinate", "normal"];

/// What the primitives that follow are made of.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Shape {
    pub topology: Topology,
    pub has_uvs: bool,
    pub has_normals: bool,
}

impl Hash for Shape {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.topology.corners(), self.has_uvs, self.has_normals).hash(state);
    }
}

/// A statement that bears on the primitives after it.
pub(super) enum Change<'a> {
    Object(&'a [u8]),
    Group(&'a [u8]),
    Material(&'a [u8]),
    Library(&'a [u8]),
    /// The smoothing group, with 0 for "off".
    Smoothing(u32),
    Shape(Shape),
}

/// The chunk's part of each list of the file.
pub(super) struct Room<'a> {
    pub positions: &'a mut [Vec3],
    pub uvs: &'a mut [Vec2],
    pub normals: &'a mut [Vec3],
    /// The entries before this chunk.
    pub before: PerList<usize>,
    /// The entries in the file.
    pub total: PerList<usize>,
    /// About how many corners the chunk's primitives have.
    pub corners: usize,
}

#[derive(Default)]
pub(super) struct Chunk<'a> {
    /// The indices at each corner of each primitive. A list that the file lacks gets none.
    pub corners: PerList<Vec<u32>>,
    /// Each change, after how many of the corners.
    pub changes: Vec<(usize, Change<'a>)>,
    /// As the file has them, up to the last vertex that has one. The others have [`NO_COLOR`].
    pub colors: Vec<Vec4>,
    pub has_curves: bool,
    /// The first corner and the number of sides of each polygon. They are fans until [`Self::cut_polygons`].
    pub polygons: Vec<(usize, usize)>,
}

pub(super) const NO_COLOR: Vec4 = Vec4::NEG_ONE;

/// The list that a line with this first word adds to.
#[inline]
pub(super) fn list_of(keyword: &[u8]) -> Option<usize> {
    match keyword {
        [b'v' | b'V'] => Some(0),
        [b'v' | b'V', b't' | b'T'] => Some(1),
        [b'v' | b'V', b'n' | b'N'] => Some(2),
        _ => None,
    }
}

impl<'a> Chunk<'a> {
    pub fn parse(mut words: Words<'a>, room: &mut Room, origin: DVec3) -> Result<Self, Cause> {
        let corners = room.total.map(|total| Vec::with_capacity(if total > 0 { room.corners } else { 0 }));
        let mut chunk = Self { corners, ..Self::default() };
        let (mut seen, mut outline, mut shape) = (room.before, Vec::new(), None);
        while words.skip_blank_lines() {
            let line = words;
            let keyword = words.word();
            if let Some(list) = list_of(keyword) {
                chunk.entry(&mut words, list, seen[list] - room.before[list], room, origin)?;
                seen[list] += 1;
            } else if let Some(topology) = topology_of(keyword) {
                let first = chunk.corners[0].len();
                let (has_uvs, has_normals) = chunk.outline(&mut words, &seen, &room.total)?;
                let found = Shape { topology, has_uvs, has_normals };
                if shape != Some(found) {
                    shape = Some(found);
                    chunk.change_at(first, Change::Shape(found));
                }
                if topology != Topology::Triangles || chunk.corners[0].len() != first + 3 {
                    chunk.join_outline(first, topology, words, &mut outline)?;
                }
            } else {
                line.check_unknown(&["v", "vt", "vn", "f", "l", "p", "usemtl", "mtllib"])?;
                chunk.statement(line);
            }
            words.next_line();
        }
        Ok(chunk)
    }

    #[inline]
    fn entry(
        &mut self,
        words: &mut Words,
        list: usize,
        nth: usize,
        room: &mut Room,
        origin: DVec3,
    ) -> Result<(), Cause> {
        match list {
            0 => {
                room.positions[nth] = (words.vector()? - origin).as_vec3();
                if words.has_word() {
                    self.color(*words, nth)?;
                }
            }
            1 => {
                let (u, v) = (words.number()?, if words.has_word() { words.number()? } else { 0.0 });
                room.uvs[nth] = Vec2::new(u as f32, (1.0 - v) as f32);
            }
            _ => room.normals[nth] = words.vector()?.as_vec3(),
        }
        Ok(())
    }

    /// Reads what follows a position: a weight, which only curves use, or a colour.
    fn color(&mut self, mut words: Words, vertex: usize) -> Result<(), Cause> {
        let (mut color, mut count) = (Vec4::ZERO, 0);
        while count < 4 && words.has_word() {
            color[count] = words.number()? as f32;
            count += 1;
        }
        if count >= 3 {
            self.colors.resize(vertex, NO_COLOR);
            self.colors.push(color);
        }
        Ok(())
    }

    fn change(&mut self, change: Change<'a>) {
        self.change_at(self.corners[0].len(), change);
    }

    fn change_at(&mut self, corners: usize, change: Change<'a>) {
        // Statements without faces between them would otherwise take many times their size in memory.
        let is_same_kind = |(at, last): &(usize, Change)| {
            *at == corners && std::mem::discriminant(last) == std::mem::discriminant(&change)
        };
        if !matches!(change, Change::Library(_)) && self.changes.last().is_some_and(is_same_kind) {
            self.changes.pop();
        }
        self.changes.push((corners, change));
    }

    fn statement(&mut self, mut words: Words<'a>) {
        match words.keyword(&mut [0; 24]) {
            b"o" => self.change(Change::Object(words.rest_of_line())),
            b"g" => self.change(Change::Group(words.rest_of_line())),
            b"usemtl" => self.change(Change::Material(words.rest_of_line())),
            b"mtllib" => self.change(Change::Library(words.rest_of_line())),
            b"s" => {
                let word = { words }.word();
                let group =
                    words.try_number().map_or(word.eq_ignore_ascii_case(b"on").into(), |id| id as u32);
                self.change(Change::Smoothing(group));
            }
            b"curv" | b"surf" => self.has_curves = true,
            _ => {}
        }
    }

    /// Appends the corners of a face, line or point statement, such as `1/2/3 4//5 -1`, and says whether all
    /// have UVs and normals. They go straight to the lists, as a triangle needs nothing more.
    #[inline(always)]
    fn outline(
        &mut self,
        words: &mut Words,
        seen: &PerList<usize>,
        total: &PerList<usize>,
    ) -> Result<(bool, bool), Cause> {
        let (mut has_uvs, mut has_normals) = (true, true);
        while words.has_word() {
            let start = *words;
            let resolve = |list: usize, index: i64| {
                let resolved = if index < 0 { seen[list] as i64 + index } else { index - 1 };
                let is_valid = (resolved as u64) < total[list] as u64;
                if is_valid {
                    Ok(resolved as u32)
                } else {
                    Err(out_of_range(start, list, index, seen, total))
                }
            };
            let vertex = words.integer();
            let uv = if words.take(b'/') { words.integer() } else { None };
            let normal = if words.take(b'/') { words.integer() } else { None };
            match vertex {
                Some(vertex) if words.at_word_end() => self.corners[0].push(resolve(0, vertex)?),
                _ => return Err(start.expected("indices such as 1, 1/2, 1//3 or 1/2/3")),
            }
            for (list, index, all_have) in [(1, uv, &mut has_uvs), (2, normal, &mut has_normals)] {
                // Exporters write 0 for "none", and index lists that they then leave out.
                let index = index.filter(|&index| index != 0 && total[list] > 0);
                *all_have &= index.is_some();
                if total[list] > 0 {
                    self.corners[list].push(index.map_or(Ok(NONE), |index| resolve(list, index))?);
                }
            }
        }
        Ok((has_uvs, has_normals))
    }

    /// Turns the outline that starts at the corner `first` into a fan of triangles, or into lines.
    fn join_outline(
        &mut self,
        first: usize,
        topology: Topology,
        end: Words,
        outline: &mut Vec<u32>,
    ) -> Result<(), Cause> {
        match (topology, self.corners[0].len() - first) {
            (Topology::Points, _) => return Ok(()),
            (Topology::Triangles, ..=2) if end.is_done() => {
                return Err(end.error("the file is cut off within a face"));
            }
            (Topology::Triangles, sides) if sides > MOST_SIDES => return Err(end.error(too_many_sides())),
            (Topology::Triangles, sides @ 4..) => self.polygons.push((first, sides)),
            _ => {}
        }
        for corners in self.corners.iter_mut().filter(|corners| corners.len() > first) {
            outline.clear();
            outline.extend(corners.drain(first..));
            match topology {
                Topology::Lines => corners.extend(outline.windows(2).flatten()),
                _ => {
                    corners.extend(outline.windows(2).skip(1).flat_map(|side| [outline[0], side[0], side[1]]))
                }
            }
        }
        Ok(())
    }

    /// Each change after how many of the corners, and then `None` after them all.
    pub fn changes_and_end(&self) -> impl Iterator<Item = (usize, Option<&Change<'a>>)> {
        self.changes.iter().map(|(at, change)| (*at, Some(change))).chain([(self.corners[0].len(), None)])
    }
}

#[inline]
pub(super) fn topology_of(keyword: &[u8]) -> Option<Topology> {
    match keyword {
        [b'f' | b'F'] | b"fo" => Some(Topology::Triangles),
        [b'l' | b'L'] => Some(Topology::Lines),
        [b'p' | b'P'] => Some(Topology::Points),
        _ => None,
    }
}

#[cold]
fn out_of_range(
    words: Words,
    list: usize,
    index: i64,
    seen: &PerList<usize>,
    total: &PerList<usize>,
) -> Cause {
    let (name, count) = (LIST_NAMES[list], if index < 0 { seen[list] } else { total[list] });
    let place = if index < 0 { "before this line" } else { "in the file, counted from 1" };
    words.error(format_args!("{name} index {index} is out of range: there are {count} {place}"))
}

//! Parsing a range of an OBJ file's lines.

use std::hash::{Hash, Hasher};

use rastrum_math::{DVec3, Vec2, Vec3, Vec4};
use rastrum_mesh::Topology;

use crate::Cause;
use crate::geometry::corners::{Cutter, MOST_SIDES, NONE, too_many_sides};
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
    polygons: Vec<(usize, usize)>,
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
                let found;
                (found, words) = read_outline(words, topology, &seen, &room.total, &mut outline)?;
                if shape.replace(found) != Some(found) {
                    chunk.change(Change::Shape(found));
                }
                chunk.add(&outline, found.topology, &room.total);
            } else {
                line.check_unknown(&["v", "vt", "vn", "f", "l", "p", "usemtl", "mtllib"])?;
                words = line;
                chunk.statement(&mut words);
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
                    self.color(words, nth)?;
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
    fn color(&mut self, words: &mut Words, vertex: usize) -> Result<(), Cause> {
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
        let corners = self.corners[0].len();
        // Statements without faces between them would otherwise take many times their size in memory.
        let is_same_kind = |(at, last): &(usize, Change)| {
            *at == corners && std::mem::discriminant(last) == std::mem::discriminant(&change)
        };
        if !matches!(change, Change::Library(_)) && self.changes.last().is_some_and(is_same_kind) {
            self.changes.pop();
        }
        self.changes.push((corners, change));
    }

    fn statement(&mut self, words: &mut Words<'a>) {
        match words.keyword(&mut [0; 24]) {
            b"o" => self.change(Change::Object(words.rest_of_line())),
            b"g" => self.change(Change::Group(words.rest_of_line())),
            b"usemtl" => self.change(Change::Material(words.rest_of_line())),
            b"mtllib" => self.change(Change::Library(words.rest_of_line())),
            b"s" => {
                let word = { *words }.word();
                let group =
                    { *words }.try_number().map_or(word.eq_ignore_ascii_case(b"on").into(), |id| id as u32);
                self.change(Change::Smoothing(group));
            }
            b"curv" | b"surf" => self.has_curves = true,
            _ => {}
        }
    }

    #[inline]
    fn add(&mut self, outline: &[PerList<u32>], topology: Topology, total: &PerList<usize>) {
        if let (Topology::Triangles, [a, b, c]) = (topology, outline) {
            for list in (0..3).filter(|&list| total[list] > 0) {
                self.corners[list].extend_from_slice(&[a[list], b[list], c[list]]);
            }
            return;
        }
        if topology == Topology::Triangles && outline.len() > 3 {
            self.polygons.push((self.corners[0].len(), outline.len()));
        }
        for (list, corners) in self.corners.iter_mut().enumerate().filter(|&(list, _)| total[list] > 0) {
            let sides = outline.windows(2).map(|side| (side[0][list], side[1][list]));
            match topology {
                Topology::Points => corners.extend(outline.iter().map(|corner| corner[list])),
                Topology::Lines => sides.for_each(|(from, to)| corners.extend_from_slice(&[from, to])),
                Topology::Triangles => {
                    sides
                        .skip(1)
                        .for_each(|(from, to)| corners.extend_from_slice(&[outline[0][list], from, to]));
                }
            }
        }
    }

    /// Cuts the polygons properly, now that all `positions` are known.
    pub fn cut_polygons(&mut self, positions: &[Vec3]) {
        let (mut cutter, mut outline) = (Cutter::default(), Vec::new());
        for &(first, sides) in &self.polygons {
            let fan = first..first + 3 * (sides - 2);
            let unfan = |fan: &[u32], outline: &mut Vec<u32>| {
                outline.clear();
                outline.extend(fan[..2].iter().chain(fan[2..].iter().step_by(3)));
            };
            unfan(&self.corners[0][fan.clone()], &mut outline);
            let order = cutter.cut(&outline, positions);
            if order == [0, 1, 2, 0, 2, 3] {
                continue;
            }
            for corners in self.corners.iter_mut().filter_map(|corners| corners.get_mut(fan.clone())) {
                unfan(corners, &mut outline);
                corners.iter_mut().zip(order).for_each(|(corner, &nth)| *corner = outline[nth as usize]);
            }
        }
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

/// Reads the corners of a face, line or point statement, such as `1/2/3 4//5 -1`, and gives the place after.
#[inline]
fn read_outline<'a>(
    mut words: Words<'a>,
    topology: Topology,
    seen: &PerList<usize>,
    total: &PerList<usize>,
    outline: &mut Vec<PerList<u32>>,
) -> Result<(Shape, Words<'a>), Cause> {
    let mut shape = Shape { topology, has_uvs: true, has_normals: true };
    outline.clear();
    while words.has_word() {
        let start = words;
        let mut corner = [NONE; 3];
        for list in 0..3 {
            match words.integer() {
                // Exporters write 0 for "none", and index lists that they then leave out.
                Some(index) if list == 0 || (index != 0 && total[list] > 0) => {
                    let resolved = if index < 0 { seen[list] as i64 + index } else { index - 1 };
                    if resolved as u64 >= total[list] as u64 {
                        return Err(out_of_range(start, list, index, if index < 0 { seen } else { total }));
                    }
                    corner[list] = resolved as u32;
                }
                _ => {}
            }
            if !words.take(b'/') {
                break;
            }
        }
        if corner[0] == NONE || !words.at_word_end() {
            return Err(start.expected("indices such as 1, 1/2, 1//3 or 1/2/3"));
        }
        shape.has_uvs &= corner[1] != NONE;
        shape.has_normals &= corner[2] != NONE;
        outline.push(corner);
        if outline.len() > MOST_SIDES && topology == Topology::Triangles {
            return Err(words.error(too_many_sides()));
        }
    }
    if outline.len() < topology.corners() && words.is_done() && topology == Topology::Triangles {
        return Err(words.error("the file is cut off within a face"));
    }
    Ok((shape, words))
}

#[cold]
fn out_of_range(words: Words, list: usize, index: i64, counts: &PerList<usize>) -> Cause {
    let (name, count) = (LIST_NAMES[list], counts[list]);
    let place = if index < 0 { "before this line" } else { "in the file, counted from 1" };
    words.error(format_args!("{name} index {index} is out of range: there are {count} {place}"))
}

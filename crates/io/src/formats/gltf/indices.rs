//! From a primitive's indices and mode to a checked list of points, lines or triangles.

use rastrum_mesh::{Indices, Topology};

use super::accessor::{Accessor, Component};
use super::schema::Whole;
use super::{Result, invalid};
use crate::memory;

/// How a primitive's indices join, in the order of the codes in the file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Points,
    Lines,
    LineLoop,
    LineStrip,
    Triangles,
    TriangleStrip,
    TriangleFan,
}

impl Mode {
    pub fn new(code: Option<Whole>) -> Result<Self> {
        Ok(match code.map(|code| code.0) {
            Some(0) => Self::Points,
            Some(1) => Self::Lines,
            Some(2) => Self::LineLoop,
            Some(3) => Self::LineStrip,
            Some(4) | None => Self::Triangles,
            Some(5) => Self::TriangleStrip,
            Some(6) => Self::TriangleFan,
            Some(other) => invalid!("there is no primitive mode {other}"),
        })
    }

    pub fn topology(self) -> Topology {
        match self {
            Self::Points => Topology::Points,
            Self::Lines | Self::LineLoop | Self::LineStrip => Topology::Lines,
            Self::Triangles | Self::TriangleStrip | Self::TriangleFan => Topology::Triangles,
        }
    }

    /// How long the list is that `count` indices become. An unfinished primitive is dropped.
    pub fn listed(self, count: usize) -> usize {
        let primitives = match self {
            Self::Points | Self::Lines | Self::Triangles => count / self.topology().corners(),
            Self::LineLoop if count > 1 => count,
            Self::LineLoop | Self::LineStrip => count.saturating_sub(1),
            Self::TriangleStrip | Self::TriangleFan => count.saturating_sub(2),
        };
        primitives.saturating_mul(self.topology().corners())
    }

    /// `indices`, or the numbers of `vertices` if there are none, as a list.
    pub fn unroll(self, indices: Indices, vertices: usize) -> Result<Indices> {
        let count = match &indices {
            Indices::None => vertices,
            Indices::U16(list) => list.len(),
            Indices::U32(list) => list.len(),
        };
        if matches!(self, Self::Points | Self::Lines | Self::Triangles) && self.listed(count) == count {
            return Ok(indices);
        }
        let mut list = memory::zeroed(self.listed(count))?;
        let corners = self.topology().corners();
        for (nth, primitive) in list.chunks_exact_mut(corners).enumerate() {
            let places = match self {
                Self::Points | Self::Lines | Self::Triangles => {
                    [0, 1, 2].map(|corner| nth * corners + corner)
                }
                Self::LineLoop | Self::LineStrip => [nth, (nth + 1) % count, 0],
                Self::TriangleStrip => [nth, nth + 1 + nth % 2, nth + 2 - nth % 2],
                Self::TriangleFan => [nth + 1, nth + 2, 0],
            };
            for (index, place) in primitive.iter_mut().zip(places) {
                *index = match &indices {
                    Indices::None => place as u32,
                    Indices::U16(given) => given[place].into(),
                    Indices::U32(given) => given[place],
                };
            }
        }
        Ok(Indices::U32(list))
    }
}

pub(super) fn read(accessor: &Accessor) -> Result<Indices> {
    Ok(match accessor.layout.component {
        Component::U32 => Indices::U32(accessor.read_unsigned(|index| index)?),
        _ => Indices::U16(accessor.read_unsigned(|index| index as u16)?),
    })
}

pub(super) fn check(indices: &Indices, vertices: usize) -> Result<()> {
    let greatest = match indices {
        Indices::None => None,
        Indices::U16(list) => list.iter().copied().max().map(u32::from),
        Indices::U32(list) => list.iter().copied().max(),
    };
    check_greatest(greatest, vertices)
}

fn check_greatest(greatest: Option<u32>, vertices: usize) -> Result<()> {
    match greatest {
        Some(index) if index as usize >= vertices => {
            invalid!("index {index} is out of range for {vertices} vertices")
        }
        _ => Ok(()),
    }
}

/// The indices, renumbered to count only the vertices that they use, and those vertices' old numbers.
pub(super) fn read_used(accessor: &Accessor, vertices: usize) -> Result<(Vec<u32>, Vec<u32>)> {
    let mut list = accessor.read_unsigned(|index| index)?;
    let mut used = list.clone();
    used.sort_unstable();
    used.dedup();
    check_greatest(used.last().copied(), vertices)?;
    list.iter_mut().for_each(|index| *index = used.partition_point(|old| old < index) as u32);
    Ok((list, used))
}

//! Fills the rim of a cut.

use hashbrown::HashMap;
use lyon_tessellation::path::{Path, Polygon};
use lyon_tessellation::{
    FillGeometryBuilder, FillOptions, FillTessellator, FillVertex, GeometryBuilder, GeometryBuilderError,
    VertexId, math,
};
use rastrum_math::{Allowance, Cancel, Vec2, Vec3};
use rastrum_mesh::{Indices, Mesh, Topology};

use crate::Error;
use crate::render::check_time;

/// A gap in a rim is closed if it is narrower than this, in a scene of radius 1.
const GAP: f32 = 0.01;
/// So many open pieces are searched for those that fit together.
const MOST_OPEN: usize = 4096;
/// Rims that cross each other add vertices: at most this many.
const MOST_CROSSINGS: usize = 1 << 20;

/// A run of lines, and how much more of its length runs with it than against it.
struct Chain {
    points: Vec<Vec2>,
    agreement: f32,
}

impl Chain {
    fn gap_to(&self, point: Vec2) -> f32 {
        self.points[self.points.len() - 1].distance(point)
    }

    fn reverse(&mut self) {
        self.points.reverse();
        self.agreement = -self.agreement;
    }
}

/// The triangles within the loops that `rim` makes. Loops that run the same way merge, and one that runs the other way
/// is a hole. Lines that make no loop are left out.
pub(super) fn within(rim: Vec<[Vec2; 2]>, allowance: &Allowance) -> Result<Mesh, Error> {
    let most_vertices = rim.len() + MOST_CROSSINGS;
    let _room = allowance.memory.reserve(512 * rim.len() as u64)?;
    let (mut loops, open): (Vec<_>, _) =
        chains(rim).into_iter().partition(|chain| chain.gap_to(chain.points[0]) == 0.0);
    loops.extend(mended(open));
    let mut path = Path::builder();
    for mut chain in loops {
        // A few faces that are wound against the rest must not turn a solid into a hole.
        if chain.agreement < 0.0 {
            chain.reverse();
        }
        let points: Vec<_> = chain.points.iter().map(|point| math::point(point.x, point.y)).collect();
        path.add_polygon(Polygon { points: &points, closed: true });
    }
    let mut cap =
        Cap { positions: Vec::new(), corners: Vec::new(), most_vertices, cancel: &allowance.cancel };
    let options = FillOptions::non_zero().with_tolerance(1e-6);
    let is_filled = FillTessellator::new().tessellate_path(&path.build(), &options, &mut cap).is_ok();
    check_time(&allowance.cancel)?;
    Ok(if is_filled {
        Mesh::new(Topology::Triangles, cap.positions, Indices::narrowed(cap.corners))
    } else {
        Mesh::default()
    })
}

/// Joins lines whose ends are equal, head to tail where there is a choice.
fn chains(mut lines: Vec<[Vec2; 2]>) -> Vec<Chain> {
    lines.retain(|&[start, end]| start != end && (start + end).is_finite());
    let key = |point: Vec2| (point + 0.0).to_array().map(f32::to_bits);
    let mut meeting = HashMap::<_, [Vec<usize>; 2]>::new();
    for (nth, line) in lines.iter().enumerate() {
        (0..2).for_each(|end| meeting.entry(key(line[end])).or_default()[end].push(nth));
    }
    let mut is_used = vec![false; lines.len()];
    let mut extend = |chain: &mut Chain, wanted_end: usize| {
        while chain.points.len() == 1 || chain.gap_to(chain.points[0]) > 0.0 {
            let lists = meeting.get_mut(&key(*chain.points.last()?))?;
            let (nth, end) = [wanted_end, 1 - wanted_end].into_iter().find_map(|end| {
                Some((std::iter::from_fn(|| lists[end].pop()).find(|&nth| !is_used[nth])?, end))
            })?;
            is_used[nth] = true;
            chain.agreement += lines[nth][0].distance(lines[nth][1]) * if end == 0 { 1.0 } else { -1.0 };
            chain.points.push(lines[nth][1 - end]);
        }
        Some(())
    };
    let from = |line: &[Vec2; 2]| {
        let mut chain = Chain { points: vec![line[0]], agreement: 0.0 };
        if extend(&mut chain, 0).is_none() {
            chain.reverse();
            extend(&mut chain, 1);
        }
        Some(chain).filter(|chain| chain.points.len() > 1)
    };
    lines.iter().filter_map(from).collect()
}

/// The loops that `open` chains make once their small gaps are closed.
fn mended(mut open: Vec<Chain>) -> Vec<Chain> {
    let mut loops = Vec::new();
    while let Some(mut chain) = open.pop() {
        loop {
            let ends = open.iter().enumerate().rev().take(MOST_OPEN).flat_map(|(nth, other)| {
                [0, other.points.len() - 1].map(|end| (chain.gap_to(other.points[end]), nth, end))
            });
            let own_gap = if chain.points.len() > 2 { chain.gap_to(chain.points[0]).min(GAP) } else { GAP };
            let Some((_, nth, end)) = ends.filter(|end| end.0 < own_gap).min_by(|a, b| a.0.total_cmp(&b.0))
            else {
                loops.extend((own_gap < GAP).then_some(chain));
                break;
            };
            let mut next = open.swap_remove(nth);
            if end > 0 {
                next.reverse();
            }
            chain.points.extend(next.points);
            chain.agreement += next.agreement;
        }
    }
    loops
}

struct Cap<'a> {
    positions: Vec<Vec3>,
    corners: Vec<u32>,
    most_vertices: usize,
    cancel: &'a Cancel,
}

impl GeometryBuilder for Cap<'_> {
    fn add_triangle(&mut self, a: VertexId, b: VertexId, c: VertexId) {
        self.corners.extend([a.0, c.0, b.0]);
    }
}

impl FillGeometryBuilder for Cap<'_> {
    fn add_fill_vertex(&mut self, vertex: FillVertex) -> Result<VertexId, GeometryBuilderError> {
        if self.positions.len() == self.most_vertices || self.cancel.is_cancelled() {
            return Err(GeometryBuilderError::TooManyVertices);
        }
        self.positions.push(Vec2::from(vertex.position().to_array()).extend(0.0));
        Ok(VertexId(self.positions.len() as u32 - 1))
    }
}

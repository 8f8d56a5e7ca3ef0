//! What counts as seen, and so is framed: a primitive that has a size, and is not all but clear.

use rastrum_math::glam::Vec3A;
use rastrum_math::{DAffine3, Vec3};
use rastrum_mesh::{Indices, Mesh, Topology};
use rayon::prelude::*;

use crate::{AlphaMode, Material};

/// With less alpha, a surface changes a byte by less than three steps.
const FAINT: f32 = 0.01;

/// Whether a triangle is finite, and over a millionth as high as it is long.
#[inline(always)]
pub(crate) fn has_area([a, b, c]: [Vec3; 3]) -> bool {
    let (ab, ac) = (Vec3A::from(b) - Vec3A::from(a), Vec3A::from(c) - Vec3A::from(a));
    let scale = ab.abs().max(ac.abs()).max_element().recip();
    (ab * scale).cross(ac * scale).length_squared() > 1e-12
}

/// The alpha that a vertex needs to show in `material`.
pub(crate) fn least_alpha(material: &Material) -> f32 {
    match material.alpha_mode {
        AlphaMode::Mask(cutoff) if cutoff > 0.0 => cutoff / material.base_color.w,
        AlphaMode::Blend => FAINT / material.base_color.w,
        _ => 0.0,
    }
}

/// Whether `material` and `transform` leave anything of `mesh`.
pub(crate) fn can_show(mesh: &Mesh, material: &Material, transform: &DAffine3) -> bool {
    let axes = transform.matrix3;
    let [x, y, z] = [axes.x_axis, axes.y_axis, axes.z_axis];
    let spans = match mesh.topology {
        Topology::Triangles => [x.cross(y), y.cross(z), z.cross(x)],
        Topology::Lines => [x, y, z],
        Topology::Points => [rastrum_math::DVec3::ONE; 3],
    };
    least_alpha(material) <= 1.0
        && transform.is_finite()
        && spans.iter().any(|span| span.length_squared() > 0.0)
}

/// The vertices of the primitives that have a size, and a corner with `least_alpha`. `None` if that is all of them.
pub(crate) fn vertices(mesh: &Mesh, least_alpha: f32) -> Option<Vec<Vec3>> {
    let (positions, is_opaque) = (&mesh.positions[..], least_alpha <= 0.0 || mesh.colors.is_empty());
    let shows = |vertices: &[usize]| {
        let has_size = match *vertices {
            [a, b, c] => has_area([positions[a], positions[b], positions[c]]),
            [a, b] => positions[a] != positions[b] && (positions[a] + positions[b]).is_finite(),
            _ => true,
        };
        let is_dense = |&vertex: &usize| mesh.colors.get(vertex).is_none_or(|color| color.w >= least_alpha);
        has_size && (is_opaque || vertices.iter().any(is_dense))
    };
    if let (Indices::None, Topology::Triangles, (triangles, [])) =
        (&mesh.indices, mesh.topology, positions.as_chunks())
        && is_opaque
        && triangles.par_chunks(1 << 14).all(|triangles| triangles.iter().all(|&triangle| has_area(triangle)))
    {
        return None;
    }
    let mut is_seen = vec![false; positions.len()];
    match (&mesh.indices, mesh.topology) {
        (Indices::None, topology) => {
            let corners = topology.corners();
            is_seen.par_chunks_exact_mut(corners).enumerate().with_min_len(1 << 14).for_each(
                |(nth, is_seen)| {
                    is_seen.fill(shows(&[0, 1, 2].map(|corner| nth * corners + corner)[..corners]))
                },
            );
        }
        (Indices::U16(indices), Topology::Triangles) => mark(indices.as_chunks::<3>().0, &mut is_seen, shows),
        (Indices::U32(indices), Topology::Triangles) => mark(indices.as_chunks::<3>().0, &mut is_seen, shows),
        (_, Topology::Lines) => mark(&mesh.lines().collect::<Vec<_>>(), &mut is_seen, shows),
        (_, Topology::Points) => {
            mark(&mesh.corners().map(|vertex| [vertex]).collect::<Vec<_>>(), &mut is_seen, shows)
        }
    }
    let seen = positions.iter().zip(&is_seen).filter_map(|(&position, &is_seen)| is_seen.then_some(position));
    is_seen.contains(&false).then(|| seen.collect())
}

#[inline(always)]
fn mark<I: Copy + Into<u32>, const N: usize>(
    primitives: &[[I; N]],
    is_seen: &mut [bool],
    shows: impl Fn(&[usize]) -> bool,
) {
    for primitive in primitives {
        let vertices: [usize; N] = std::array::from_fn(|corner| primitive[corner].into() as usize);
        if vertices.iter().any(|&vertex| vertex >= is_seen.len()) {
            // It stays in sight, so that the rasterizer reports it.
            vertices
                .iter()
                .for_each(|&vertex| is_seen.get_mut(vertex).into_iter().for_each(|seen| *seen = true));
        } else if vertices.iter().any(|&vertex| !is_seen[vertex]) && shows(&vertices) {
            vertices.iter().for_each(|&vertex| is_seen[vertex] = true);
        }
    }
}

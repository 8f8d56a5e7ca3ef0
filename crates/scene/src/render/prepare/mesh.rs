//! What is prepared from a mesh.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rastrum_math::{Allowance, DVec3, Reservation};
use rastrum_mesh::{Mesh, Outline, Topology};
use rayon::prelude::*;

use super::clusters::Clusters;
use super::leaves::Leaf;
use super::proxy;
use crate::model::Geometry;
use crate::once::get_or_make;
use crate::render::check_time;
use crate::render::materials::BoundMaterial;
use crate::{Error, Shading};

/// Making clusters costs about a frame, which a thumbnail or a mesh that moves would never earn back.
const FRAMES_WITHOUT_CLUSTERS: usize = 4;
/// Smaller meshes are culled well enough as wholes.
pub(in crate::render) const LEAST_CLUSTERED: usize = 2048;

/// Triangles for each cell of a side of the grid. The stand-in of a ball has nine.
const LEAST_FOR_PROXY: usize = 24;

/// Just short of the bend at a chamfer of 30°.
const CREASE_ANGLE: f32 = 29_f32.to_radians();

#[derive(Default)]
struct PreparedMesh {
    clusters: OnceLock<Clusters>,
    /// Since the mesh last changed.
    frames: AtomicUsize,
    /// A copy of the mesh with all normals on the fronts of their triangles, if it needs one.
    turned: OnceLock<Option<Box<Mesh>>>,
    /// For one side and for two, and each set of texture coordinates: a copy with tangents, unless it can have none.
    with_tangents: [[OnceLock<Option<Box<Mesh>>>; 2]; 2],
    /// Differs from that of every other mesh, and from this one's before it changed.
    version: OnceLock<usize>,
    /// The last that was made, after the versions of the other meshes in it.
    outline: Mutex<Option<(Vec<usize>, Arc<Outline>)>>,
    leaves: OnceLock<Vec<Leaf>>,
    tree_room: OnceLock<Reservation>,
    /// With 1, 2, 4 and so on cells along the longest side.
    proxies: [OnceLock<Option<Box<Geometry>>>; 11],
}

impl Geometry {
    /// The point of the mesh's box that is nearest the origin. Vertices are measured from it, and the rest is done
    /// in double precision, so that a model far from the origin does not twinkle.
    pub(in crate::render) fn anchor(&self) -> DVec3 {
        DVec3::ZERO.max(self.bounds().min).min(self.bounds().max)
    }

    /// Counts a frame, and makes the clusters once they are likely to pay.
    pub(in crate::render) fn count_frame(&self) {
        let Some(prepared) = self.clustered() else { return };
        if prepared.frames.fetch_add(1, Relaxed) >= FRAMES_WITHOUT_CLUSTERS {
            let (mesh, anchor) = (self.mesh(), self.anchor().as_vec3a());
            get_or_make(&prepared.clusters, || Clusters::of_mesh(mesh, anchor)).refine(mesh, anchor);
        }
    }

    pub(in crate::render) fn clusters(&self) -> Option<&Clusters> {
        self.clustered()?.clusters.get()
    }

    /// The mesh as `material` shades it, with the same triangles in the same order.
    pub(in crate::render) fn mesh_for(&self, material: &BoundMaterial) -> &Mesh {
        let (mut mesh, source) = (self.mesh(), material.source);
        if material.double_sided && mesh.topology == Topology::Triangles && !mesh.normals.is_empty() {
            let slot = &self.prepared.get::<PreparedMesh>().turned;
            mesh = get_or_make(slot, || turned(mesh).map(Box::new)).as_deref().unwrap_or(mesh);
        }
        if !self.lacks_tangents(material) {
            return mesh;
        }
        let map = source.normal_map.or(source.clearcoat_normal_map).or(source.anisotropy_map);
        let is_second = map.is_some_and(|map| map.second_uvs) && !mesh.second_uvs.is_empty();
        let slots = &self.prepared.get::<PreparedMesh>().with_tangents[usize::from(material.double_sided)];
        let make = || with_tangents(mesh, is_second).map(Box::new);
        slots[usize::from(is_second)].get_or_init(make).as_deref().unwrap_or(mesh)
    }

    pub(in crate::render) fn lacks_tangents(&self, material: &BoundMaterial) -> bool {
        material.shading == Shading::Pbr
            && material.source.needs_tangents()
            && (self.mesh().tangents.is_empty() || self.mesh().normals.is_empty())
    }

    /// The outline of this mesh and the `others` of its object as one surface, so that no line runs between them.
    pub(in crate::render) fn outline_with(&self, others: &[&Self]) -> Arc<Outline> {
        static VERSIONS: AtomicUsize = AtomicUsize::new(0);
        let version = |other: &&Self| {
            *other.prepared.get::<PreparedMesh>().version.get_or_init(|| VERSIONS.fetch_add(1, Relaxed))
        };
        let versions: Vec<_> = others.iter().map(version).collect();
        let mut last =
            self.prepared.get::<PreparedMesh>().outline.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|(known, _)| *known != versions);
        let make = || {
            // The rasterizer reports a mesh that is not valid.
            let meshes = [self]
                .into_iter()
                .chain(others.iter().copied())
                .map(Self::mesh)
                .filter(|mesh| mesh.validate().is_ok());
            let mut whole = Mesh::default();
            meshes.for_each(|mesh| {
                _ = whole.merge(&Mesh::new(mesh.topology, &mesh.positions[..], mesh.indices.clone()))
            });
            (versions, whole.outline(CREASE_ANGLE).into())
        };
        last.get_or_insert_with(make).1.clone()
    }

    /// The triangles of each leaf of its tree, or nothing if the mesh is too large for a copy.
    pub(in crate::render) fn leaves(&self) -> &[Leaf] {
        let slot = &self.prepared.get::<PreparedMesh>().leaves;
        get_or_make(slot, || Leaf::of_tree(self.triangle_tree(), self.mesh())).as_slice()
    }

    /// A stand-in whose triangles are at most about `detail` large, if there is a good one with far fewer.
    pub(in crate::render) fn proxy(&self, detail: f64) -> Option<&Self> {
        let coarsest = (self.bounds().size().max_element() / detail).log2().round().clamp(5.0, 31.0) as usize;
        let slots = self.prepared.get::<PreparedMesh>().proxies.iter().enumerate().skip(coarsest);
        let mut worthwhile =
            slots.take_while(|(level, _)| self.mesh().primitive_count() >> (2 * level) >= LEAST_FOR_PROXY);
        worthwhile.find_map(|(level, slot)| {
            get_or_make(slot, || {
                proxy::of(self.mesh(), self.bounds(), 1 << level).map(|mesh| Box::new(Self::new(mesh)))
            })
            .as_deref()
        })
    }

    fn clustered(&self) -> Option<&PreparedMesh> {
        let is_large =
            self.mesh().topology == Topology::Triangles && self.mesh().primitive_count() >= LEAST_CLUSTERED;
        is_large.then(|| self.prepared.get())
    }
}

/// Both sides of a two-sided face are lit alike, so neither its winding nor the sign of its normals may matter.
fn turned(mesh: &Mesh) -> Option<Mesh> {
    const RUN: usize = 1 << 14;
    let count = mesh.primitive_count();
    let runs = (0..count).into_par_iter().step_by(RUN).map(|first| first..count.min(first + RUN));
    (runs.any(|mut run| run.any(|nth| mesh.has_normals_behind(nth))) && mesh.validate().is_ok()).then(|| {
        let mut mesh = mesh.clone();
        mesh.turn_normals_to_front();
        mesh
    })
}

fn with_tangents(mesh: &Mesh, from_second_uvs: bool) -> Option<Mesh> {
    if mesh.topology != Topology::Triangles || mesh.uvs.is_empty() {
        return None;
    }
    mesh.validate().ok()?;
    let mut mesh = mesh.clone();
    if mesh.normals.is_empty() {
        mesh.compute_flat_normals();
    }
    let swap_sets = |mesh: &mut Mesh| {
        if from_second_uvs {
            std::mem::swap(&mut mesh.uvs, &mut mesh.second_uvs);
        }
    };
    swap_sets(&mut mesh);
    mesh.compute_tangents().ok()?;
    swap_sets(&mut mesh);
    Some(mesh)
}

/// Makes, in parallel, the trees of those of `geometries` that have triangles. They may be repeated.
pub(in crate::render) fn grow_trees<'a>(
    geometries: impl Iterator<Item = &'a Geometry>,
    allowance: &Allowance,
) -> Result<(), Error> {
    let lacks_tree = |geometry: &&Geometry| {
        geometry.mesh().topology == Topology::Triangles
            && geometry.prepared.get::<PreparedMesh>().leaves.get().is_none()
    };
    let mut geometries: Vec<_> = geometries.filter(lacks_tree).collect();
    geometries.sort_unstable_by_key(|geometry| std::ptr::from_ref(*geometry));
    geometries.dedup_by_key(|geometry| std::ptr::from_ref(*geometry));
    check_time(&allowance.cancel)?;
    geometries.par_iter().with_max_len(1).try_for_each(|geometry| {
        let mut room = allowance.memory.reserve(Leaf::most_bytes(geometry.mesh()))?;
        geometry.grow_tree(&allowance.cancel);
        check_time(&allowance.cancel)?;
        let boxes = &geometry.triangle_tree().boxes;
        room.shrink_to(
            (size_of_val(geometry.leaves()) + size_of_val(&*boxes.nodes) + size_of_val(&*boxes.leaves))
                as u64,
        );
        geometry.prepared.get::<PreparedMesh>().tree_room.get_or_init(|| room);
        Ok(())
    })
}

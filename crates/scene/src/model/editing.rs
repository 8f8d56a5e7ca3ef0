//! Changes to a scene that must keep its indices right.

use rastrum_math::{DAffine3, Vec3};
use rastrum_mesh::{MeshError, Topology};

use crate::animation::Attached;
use crate::{MapKind, MaterialId, MeshId, Object, Part, Scene};

impl Scene {
    /// Adds the objects and lights of `other` as they now are, placed by `pose`. Meshes and images are shared, not copied.
    /// Its hierarchy, animations, variants and cameras stay behind.
    pub fn append(&mut self, other: &Self, pose: DAffine3) {
        let (meshes, materials, images) = (self.geometries.len(), self.materials.len(), self.images.len());
        self.geometries.extend_from_slice(&other.geometries);
        self.images.extend_from_slice(&other.images);
        for mut material in other.materials.iter().cloned() {
            for &kind in MapKind::ALL {
                material.map_mut(kind).iter_mut().for_each(|map| map.image.0 += images);
            }
            self.materials.push(material);
        }
        for mut object in other.objects.iter().cloned() {
            for part in &mut object.parts {
                *part = Part {
                    mesh: MeshId(part.mesh.0 + meshes),
                    material: MaterialId(part.material.0 + materials),
                };
            }
            self.objects.push(Object { transform: pose * object.transform, ..object });
        }
        self.lights.extend(other.lights.iter().map(|light| light.placed(pose * light.pose)));
    }

    /// Moves the vertices of one object, counted through its parts, and of no other that shares its meshes. Without
    /// `normals`, a surface that had them gets smooth ones.
    ///
    /// # Errors
    /// If there are not as many `positions`, or `normals`, as vertices. Nothing is changed then.
    ///
    /// # Panics
    /// If there is no such object.
    pub fn move_vertices(
        &mut self,
        object: usize,
        mut positions: &[Vec3],
        mut normals: &[Vec3],
    ) -> Result<(), MeshError> {
        let vertices =
            self.objects[object].parts.iter().map(|part| self.mesh(part.mesh).positions.len()).sum();
        let lists = [
            ("positions", positions.len()),
            ("normals", if normals.is_empty() { vertices } else { normals.len() }),
        ];
        if let Some((list, length)) = lists.into_iter().find(|&(_, length)| length != vertices) {
            return Err(MeshError::ListLength { list, length, vertices });
        }
        for nth in 0..self.objects[object].parts.len() {
            let mut id = self.objects[object].parts[nth].mesh;
            if self.objects.iter().flat_map(|object| &object.parts).filter(|part| part.mesh == id).count() > 1
            {
                self.geometries.push(self.geometries[id.0].clone());
                id = MeshId(self.geometries.len() - 1);
                self.objects[object].parts[nth].mesh = id;
            }
            let mesh = self.mesh_mut(id);
            let count = mesh.positions.len();
            mesh.positions.copy_from_slice(positions.split_off(..count).unwrap_or_default());
            mesh.tangents.clear();
            match normals.split_off(..count) {
                Some(normals) => normals.clone_into(&mut mesh.normals),
                None if mesh.topology == Topology::Triangles && !mesh.normals.is_empty() => {
                    mesh.compute_smooth_normals()
                }
                None => {}
            }
        }
        Ok(())
    }

    /// Sorts the objects, and tells the hierarchy and the variants of their new indices.
    pub fn sort_objects_by_key<K: Ord>(&mut self, key: impl Fn(&Object) -> K) {
        let mut sorted: Vec<_> = self.objects.drain(..).enumerate().collect();
        sorted.sort_by_cached_key(|(_, object)| key(object));
        let mut places = vec![0; sorted.len()];
        sorted.iter().enumerate().for_each(|(new, &(old, _))| places[old] = new);
        self.objects.extend(sorted.into_iter().map(|(_, object)| object));
        let attached =
            self.rig.attachments.iter_mut().filter_map(|attachment| match &mut attachment.attached {
                Attached::Object(object, _) | Attached::Skinned { object, .. } => Some(object),
                Attached::Camera(_) | Attached::Light(_) => None,
            });
        let changes =
            self.variants.iter_mut().flat_map(|variant| &mut variant.changes).chain(&mut self.variant_undo);
        for index in attached.chain(changes.map(|change| &mut change.object)) {
            *index = places.get(*index).copied().unwrap_or(*index);
        }
    }
}

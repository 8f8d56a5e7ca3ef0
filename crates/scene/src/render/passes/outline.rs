//! The lines of each object's outline in one view.

use std::sync::Arc;

use rastrum_mesh::{Mesh, Outline, Topology};
use rayon::prelude::*;

use crate::model::seen::can_show;
use crate::render::view::View;
use crate::{DrawList, DrawPart};

pub(super) struct Outlined<'a> {
    /// One of the object's parts, which places the lines.
    pub part: &'a DrawPart<'a>,
    outline: Arc<Outline>,
    silhouette: Mesh,
}

impl<'a> Outlined<'a> {
    pub fn of(list: &'a DrawList<'a>, view: &View) -> Vec<Self> {
        let objects = list.parts.par_chunk_by(|a, b| a.object() == b.object());
        let outlined = objects.filter_map(|parts| {
            let (part, scene) = (parts.iter().find(|part| part.has_faces())?, list.scene);
            let object = &scene.objects[part.object()?];
            let surfaces = object.parts.iter().filter_map(|part| {
                let (geometry, material) =
                    (&*scene.geometries[part.mesh.0], &scene.materials[part.material.0]);
                let mesh = geometry.mesh();
                (mesh.topology == Topology::Triangles && can_show(mesh, material, &object.transform))
                    .then_some(geometry)
            });
            let surfaces: Vec<_> = surfaces.collect();
            let outline = surfaces.split_first().map(|(first, others)| first.outline_with(others))?;
            Some(Self { part, silhouette: outline.silhouette(view.eye_in(part.to_world())), outline })
        });
        outlined.collect()
    }

    pub fn lines(&self) -> [&Mesh; 2] {
        [&self.outline.sharp, &self.silhouette]
    }
}

//! Cutting a scene open.

mod cap;

use rastrum_math::{Allowance, DAffine3, DMat3, DMat4, DVec3, LinearMap, UVec2, Vec2, vec4};
use rastrum_mesh::Mesh;
use rayon::prelude::*;

use crate::{Error, Framing, Material, Scene, Up, Viewpoint};

/// A plane across an axis, at which a scene is cut.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Section {
    /// What lies farther this way is cut off.
    pub axis: Up,
    /// The plane's coordinate on that axis; `None` for the middle of the scene.
    pub position: Option<f64>,
}

impl Section {
    /// The least and the greatest position at which the plane meets `scene`.
    pub fn range(&self, scene: &Scene) -> [f64; 2] {
        let bounds = scene.fit(&[], &Framing::default(), UVec2::ONE).bounds;
        [bounds.min, bounds.max].map(|corner| corner.dot(self.axis.vector().abs()))
    }

    /// The plane's position in `scene`.
    pub fn position_in(&self, scene: &Scene) -> f64 {
        self.position.unwrap_or_else(|| self.range(scene).iter().sum::<f64>() / 2.0)
    }

    /// The first of the three-quarter views that faces the cut.
    pub fn viewpoint(&self, up: Up) -> Viewpoint {
        let faces_cut = |corner: &Viewpoint| (corner.turn(up) * DVec3::Z).dot(self.axis.vector()) > 0.0;
        Viewpoint::corners().find(faces_cut).unwrap_or_default()
    }
}

impl Scene {
    /// Cuts off what lies beyond `section`, and adds an object that caps the cut wherever that goes through a solid.
    /// The scene keeps its pose, and moves no more.
    ///
    /// # Errors
    /// If `allowance` runs out. The scene is then as it was.
    pub fn cut(&mut self, section: Section, allowance: &Allowance) -> Result<(), Error> {
        let (normal, bounds) = (section.axis.vector(), self.rough_bounds());
        let height = section.position_in(self) * normal.element_sum();
        let (across, origin) = (normal.any_orthonormal_vector(), bounds.center());
        // The cap lies in the plane z = 0 of this space, in which the scene has a radius of 1.
        let to_world = DAffine3::from_mat3_translation(
            DMat3::from_cols(across, normal.cross(across), normal) * bounds.radius(),
            origin + normal * (height - origin.dot(normal)),
        );
        let (mut beyond, mut crossed, mut bytes) = (Vec::new(), Vec::new(), 0);
        for (index, object) in self.shown() {
            for (nth, part) in object.parts.iter().enumerate() {
                let Some(geometry) = self.geometries.get(part.mesh.0) else { continue };
                let bounds = geometry.bounds().transformed(&object.transform);
                match [bounds.min, bounds.max].map(|corner| corner.dot(normal) < height) {
                    [true, true] => {}
                    [false, false] => beyond.push((index, nth)),
                    _ => {
                        bytes += 2 * geometry.bytes() as u64;
                        crossed.push((index, nth, geometry.mesh(), object.transform));
                    }
                }
            }
        }
        let _room = allowance.memory.reserve(bytes)?;
        let clip = |&(index, nth, mesh, transform): &(usize, usize, &Mesh, DAffine3)| {
            crate::render::check_time(&allowance.cancel)?;
            let plane = DMat4::from(transform).transpose() * normal.extend(-height);
            let (mesh, rim) =
                mesh.validate().map_or_else(|_| (mesh.clone(), Vec::new()), |()| mesh.clipped(plane));
            let (to_cap, is_mirrored) = (to_world.inverse() * transform, transform.matrix3.is_mirrored());
            let rim =
                rim.into_iter().map(|[start, end]| if is_mirrored { [end, start] } else { [start, end] });
            let flat =
                rim.map(|line| line.map(|end| to_cap.transform_point3(end.as_dvec3()).truncate().as_vec2()));
            Ok(((index, nth, mesh), flat.collect()))
        };
        let (pieces, rims): (Vec<_>, Vec<Vec<[Vec2; 2]>>) =
            crossed.par_iter().map(clip).collect::<Result<_, Error>>()?;
        let cap = cap::within(rims.concat(), allowance)?;

        let nothing = self.add_mesh(Mesh::default());
        beyond.into_iter().for_each(|(index, nth)| self.objects[index].parts[nth].mesh = nothing);
        for (index, nth, mesh) in pieces {
            let mesh = self.add_mesh(mesh);
            let part = &mut self.objects[index].parts[nth];
            part.mesh = mesh;
            // Where there is no cap, the inside is seen.
            self.materials
                .get_mut(part.material.0)
                .into_iter()
                .for_each(|material| material.double_sided = true);
        }
        if cap.primitive_count() > 0 {
            let base_color = vec4(0.72, 0.2, 0.1, 1.0);
            let material = Material { base_color, roughness: 0.9, double_sided: true, ..Material::default() };
            let (cap, material) = (self.add_mesh(cap), self.add_material(material));
            self.place("section", cap, material, to_world);
        }
        (self.rig.clips, self.rig.deformers) = Default::default();
        Ok(())
    }
}

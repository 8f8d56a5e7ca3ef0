//! Measurements, each into a target of its own in one pass.

use rastrum_math::{Camera, DVec2, DVec3, UVec2, Vec3};
use rastrum_mesh::Topology;
use rastrum_raster::{Format, Pass, Samples, Target, tasks};
use rayon::prelude::*;

use super::color::stock_draw;
use crate::Shading;
use crate::render::materials::{Measure, Purpose};
use crate::render::view::View;
use crate::{Channel, DrawList, Error, Hit, Renderer, Scene, Settings};

impl Renderer {
    /// Several channels in one pass, each into a target of your own.
    ///
    /// ```
    /// # use rastrum_scene::*;
    /// # let (scene, size) = (Scene::default(), math::uvec2(64, 48));
    /// # let camera = scene.frame(Viewpoint::default(), &Framing::default(), size);
    /// let (mut depth, mut normals) = (vec![0.0_f32; 64 * 48], vec![[0.0_f32; 3]; 64 * 48]);
    /// Renderer::new().measure_into(&scene, &camera, &Settings::default(), [
    ///     (Channel::Depth, Target::new(&mut depth, size, Format::R32Float)?),
    ///     (Channel::Normals, Target::new(&mut normals, size, Format::Rgb32Float)?),
    /// ])?;
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::render`], or if the targets differ in size, or one cannot hold its channel.
    pub fn measure_into<'t>(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        settings: &Settings,
        outputs: impl IntoIterator<Item = (Channel, Target<'t>)>,
    ) -> Result<(), Error> {
        let outputs: Vec<_> = outputs.into_iter().collect();
        let Some((_, first)) = outputs.first() else { return Ok(()) };
        let list = self.list_to_measure(scene, settings, View::new(camera, first.size(), settings)?)?;
        self.measure_list(&list, outputs)
    }

    /// The triangle that a picture of `size` with `settings` shows at the position `pixel`.
    ///
    /// Unlike [`Scene::pick`], it sees through the holes of a mask and heeds [`Settings::double_sided`]. It needs no
    /// tree, but looks at each triangle of the meshes that lie that way.
    ///
    /// # Errors
    /// As for [`Self::render`].
    pub fn pick(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        settings: &Settings,
        size: UVec2,
        pixel: DVec2,
    ) -> Result<Option<Hit>, Error> {
        let mut list = self.list_to_measure(
            scene,
            settings,
            View::new(camera, size, settings)?.window(pixel - 0.5, 1.0, UVec2::ONE),
        )?;
        list.parts.retain(|part| part.mesh().topology == Topology::Triangles);
        let (mut id, mut face, mut weights) = ([0_u32], [0_u32], [Vec3::ZERO]);
        let outputs = vec![
            (Channel::Ids, Target::new(&mut id, UVec2::ONE, Format::R32Uint)?),
            (Channel::Faces, Target::new(&mut face, UVec2::ONE, Format::R32Uint)?),
            (Channel::Barycentrics, Target::new(&mut weights, UVec2::ONE, Format::Rgb32Float)?),
        ];
        self.measure_list(&list, outputs)?;
        let Some(object) = (id[0] as usize).checked_sub(1) else { return Ok(None) };
        let (placed, mut triangle) = (&scene.objects[object], face[0] as usize - 1);
        for (part, mesh) in placed.parts.iter().map(|part| scene.mesh(part.mesh)).enumerate() {
            if triangle >= mesh.primitive_count() {
                triangle -= mesh.primitive_count();
                continue;
            }
            let corner = |nth| {
                placed
                    .transform
                    .transform_point3(mesh.positions[mesh.index(3 * triangle + nth) as usize].as_dvec3())
            };
            let (corners, ray) = ([0, 1, 2].map(corner), camera.ray(pixel, size));
            // In double precision, unless the ray just misses what the rasterizer has snapped under it.
            let weights = ray.hit_triangle(corners).map_or(weights[0].as_dvec3(), |hit| hit.weights);
            let point: DVec3 =
                corners[0] + (corners[1] - corners[0]) * weights.y + (corners[2] - corners[0]) * weights.z;
            return Ok(Some(Hit {
                object,
                part,
                triangle,
                weights,
                point,
                distance: point.distance(ray.origin),
            }));
        }
        Ok(None)
    }

    fn list_to_measure<'a>(
        &self,
        scene: &'a Scene,
        settings: &'a Settings,
        view: View,
    ) -> Result<DrawList<'a>, Error> {
        let purpose = Purpose::Measure { is_linear: settings.shading == Shading::Pbr };
        DrawList::for_purpose(scene, settings, view, purpose, &self.allowance)
    }

    fn measure_list(&mut self, list: &DrawList, outputs: Vec<(Channel, Target)>) -> Result<(), Error> {
        if let Some((channel, target)) =
            outputs.iter().find(|(channel, target)| !channel.formats().contains(&target.format()))
        {
            return Err(Error::ChannelFormat(*channel, target.format()));
        }
        let (channels, targets): (Vec<_>, Vec<_>) = outputs.into_iter().unzip();
        let mut targets = targets.into_iter();
        let Some(first) = targets.next() else { return Ok(()) };
        let unhidden = self.unhidden(list, Samples::One)?;
        let draws = tasks::map(unhidden.parts.par_iter(), |part| {
            let surface =
                unhidden.cull(list.view.surface(part, &list.materials[part.bound], part.culls_back()));
            let (forward, id) =
                (list.view.camera.forward().as_vec3(), part.object().map_or(0, |object| object as u32 + 1));
            let first_face = part.first_face.wrapping_add(1);
            stock_draw(
                Measure { surface, channels: &channels, forward, id, first_face },
                surface.mesh,
                part.state,
            )
        });
        let pass = targets.fold(Pass::new(first), Pass::color).clear_depth(0.0).samples(Samples::One);
        let pass = pass.cancel(&self.allowance.cancel);
        list.watch(&self.allowance, || Ok(self.rasterizer.render(pass, &draws)?))
    }
}

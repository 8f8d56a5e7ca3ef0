//! What one frame draws: the parts that the camera may see, and the user's own draws.

use rastrum_math::{Allowance, Camera, DAffine3, DMat4, DVec3, Mat4, UVec2};
use rastrum_raster::{Draw, tasks};
use rayon::prelude::*;

use super::draw_part::Place;
use super::materials::{BoundMaterial, Purpose};
use super::prepare::Decoding;
use super::view::View;
use super::{DrawPart, Error, Settings, Shading, check_time};
use crate::{Part, Scene};

/// Where in a frame a draw of your own goes. In each, it shares the frame's depth, stencil values and samples.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Phase {
    /// After the scene's opaque parts, and before all that is see-through.
    Opaque,
    /// Among the see-through parts, which are drawn from the farthest on, as if it were at this point of the world.
    /// Above draft quality, its fragments are sorted with theirs at each pixel if it has one of the alpha blends.
    Transparent(DVec3),
    /// After everything else.
    Overlay,
}

/// One frame of a scene, open to changes before [`Renderer::draw`](crate::Renderer::draw) draws it.
///
/// A draw of your own is written as for a plain rasterizer: its shader projects with [`Self::to_clip`] or
/// [`Camera::to_clip`], gives linear light, and passes the depth test with `Less`. The list adapts it to the frame.
/// Like all else, it is cut off at the camera's near and far planes.
pub struct DrawList<'a> {
    /// The parts that may be seen, in the scene's order. Remove one to draw it in a way of your own: it still casts
    /// its shadow. One whose state you change is rasterized even at high quality.
    pub parts: Vec<DrawPart<'a>>,
    pub(super) scene: &'a Scene,
    pub(super) settings: &'a Settings,
    pub(super) view: View,
    pub(super) materials: Vec<BoundMaterial<'a>>,
    pub(super) own_draws: Vec<(Phase, Draw<'a>)>,
}

impl<'a> DrawList<'a> {
    /// Lists what `camera` may see of `scene` in a picture of `size`, and prepares what that needs.
    ///
    /// # Errors
    /// If the camera is unusable, or an object names a mesh or material that is missing.
    pub fn new(
        scene: &'a Scene,
        camera: &Camera,
        settings: &'a Settings,
        size: UVec2,
    ) -> Result<Self, Error> {
        let view = View::new(camera, size, settings)?;
        Self::for_purpose(scene, settings, view, Purpose::Shade(settings.shading), &Allowance::default())
    }

    pub(super) fn for_purpose(
        scene: &'a Scene,
        settings: &'a Settings,
        view: View,
        purpose: Purpose,
        allowance: &Allowance,
    ) -> Result<Self, Error> {
        let mut list =
            Self { parts: Vec::new(), scene, settings, view, materials: Vec::new(), own_draws: Vec::new() };
        list.add_scene(scene, settings, purpose, allowance)?;
        Ok(list)
    }

    /// Runs `draw`, and fails if it needed a mip level that could not be fetched within `allowance`.
    pub(super) fn watch(
        &self,
        allowance: &Allowance,
        draw: impl FnOnce() -> Result<(), Error>,
    ) -> Result<(), Error> {
        let textures = self.materials.iter().flat_map(BoundMaterial::textures);
        let checks: Vec<_> = textures.filter_map(|decoded| decoded.watch(allowance)).collect();
        draw()?;
        Ok(checks.iter().try_for_each(|check| check())?)
    }

    /// From the space of an object that `to_world` places to clip space.
    pub fn to_clip(&self, to_world: DAffine3) -> Mat4 {
        (self.view.to_clip * DMat4::from(to_world)).as_mat4()
    }

    /// Adds a draw of your own: to [`Phase::Opaque`], or to [`Phase::Overlay`] if it blends.
    pub fn add(&mut self, draw: Draw<'a>) {
        self.add_to(if draw.current_state().blend.is_some() { Phase::Overlay } else { Phase::Opaque }, draw);
    }

    /// Adds a draw of your own to `phase`, after those that are there.
    pub fn add_to(&mut self, phase: Phase, draw: Draw<'a>) {
        let draw = draw.reverse_depth(&self.view.camera.projection);
        self.own_draws.push((phase, if self.is_linear() { draw } else { draw.encode_srgb() }));
    }

    /// Adds the objects of `guides`, such as a grid. They hide and are hidden like any others, but are never lit,
    /// outlined or highlighted.
    ///
    /// # Errors
    /// If one names a mesh or material that is missing.
    pub fn add_guides(&mut self, guides: &'a Scene) -> Result<(), Error> {
        let Settings { quality, texture_filter, point_size, line_width, .. } = *self.settings;
        let plain = Settings { quality, texture_filter, point_size, line_width, ..Settings::default() };
        self.add_scene(guides, &plain, Purpose::Guide { is_linear: self.is_linear() }, &Allowance::default())
    }

    /// Whether the frame mixes colours in linear light, and not as sRGB values.
    pub(super) fn is_linear(&self) -> bool {
        self.settings.shading == Shading::Pbr
    }

    /// Every part of the scene, since one that is out of sight still casts a shadow.
    pub(super) fn all_parts(&self) -> impl Iterator<Item = DrawPart<'a>> {
        Place::all(self.scene)
            .map(|place| DrawPart::new(self.scene, place, &self.view, self.settings, (&self.materials, 0)))
    }

    /// Whether [`Quality::High`](super::Quality::High) traces `part`, and does not rasterize it.
    pub(super) fn is_traced(&self, part: &DrawPart) -> bool {
        part.has_faces()
            && part.object().is_some()
            && part.has_stock_state(&self.materials[part.bound], self.settings)
    }

    fn add_scene(
        &mut self,
        scene: &'a Scene,
        settings: &Settings,
        purpose: Purpose,
        allowance: &Allowance,
    ) -> Result<(), Error> {
        let is_whole =
            |part: &Part| part.mesh.0 < scene.geometries.len() && part.material.0 < scene.materials.len();
        if let Some(index) = scene.objects.iter().position(|object| !object.parts.iter().all(is_whole)) {
            return Err(Error::MissingPart(index));
        }
        scene.geometries.par_iter().with_min_len(tasks::PER_TASK).for_each(|geometry| geometry.count_frame());
        let first = self.materials.len();
        self.materials.extend(BoundMaterial::of_scene(
            scene,
            settings,
            purpose,
            Decoding { allowance, picture: self.view.size },
        )?);
        let (view, bound, mut places) =
            (&self.view, (&self.materials[..], first), Vec::from_iter(Place::all(scene)));
        let mut are_seen =
            tasks::map(places.par_iter(), |place| view.frustum.may_see(&place.bounds(scene))).into_iter();
        places.retain(|_| are_seen.next() == Some(true));
        let parts =
            tasks::map(places.into_par_iter(), |place| DrawPart::new(scene, place, view, settings, bound));
        if self.parts.is_empty() {
            self.parts = parts
        } else {
            self.parts.extend(parts)
        }
        if purpose == Purpose::Shade(Shading::Pbr) {
            let bound = self.parts.iter().map(|part| (part.geometry, &self.materials[part.bound]));
            let lacking: Vec<_> =
                bound.filter(|(geometry, material)| geometry.lacks_tangents(material)).collect();
            lacking
                .par_iter()
                .filter(|_| !allowance.cancel.is_cancelled())
                .for_each(|(geometry, material)| _ = geometry.mesh_for(material));
        }
        check_time(&allowance.cancel)
    }
}

impl std::fmt::Debug for DrawList<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("DrawList");
        fields.field("parts", &self.parts.len()).field("own_draws", &self.own_draws).finish_non_exhaustive()
    }
}

//! Depth, normals and ids, each into a target of its own in one pass.

use rastrum_math::Camera;
use rastrum_raster::{Pass, Samples, Target};
use rayon::prelude::*;

use super::color::stock_draw;
use crate::render::draw_list::PER_TASK;
use crate::render::materials::{Measure, Purpose};
use crate::{Channel, DrawList, Error, Renderer, Scene, Settings, Shading};

pub(in crate::render) fn draw(
    renderer: &mut Renderer,
    scene: &Scene,
    camera: &Camera,
    settings: &Settings,
    outputs: Vec<(Channel, Target)>,
) -> Result<(), Error> {
    if let Some((channel, target)) =
        outputs.iter().find(|(channel, target)| !channel.formats().contains(&target.format()))
    {
        return Err(Error::ChannelFormat(*channel, target.format()));
    }
    let (channels, targets): (Vec<_>, Vec<_>) = outputs.into_iter().unzip();
    let mut targets = targets.into_iter();
    let Some(first) = targets.next() else { return Ok(()) };
    let purpose = Purpose::Measure { is_linear: settings.shading == Shading::Pbr };
    let list = DrawList::for_purpose(scene, camera, settings, first.size(), purpose)?;
    let draws = list.parts.par_iter().with_min_len(PER_TASK).map(|part| {
        let surface = list.view.surface(part, &list.materials[part.bound], part.culls_back());
        let (forward, id) = (camera.forward().as_vec3(), part.object().map_or(0, |object| object as u32 + 1));
        stock_draw(Measure { surface, channels: &channels, forward, id }, surface.mesh, part.state)
    });
    let pass = targets.fold(Pass::new(first), Pass::color).clear_depth(0.0).samples(Samples::One);
    Ok(renderer.rasterizer.render(pass.cancel(&renderer.cancel), &draws.collect::<Vec<_>>())?)
}

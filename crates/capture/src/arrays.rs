//! Pictures and measurements into arrays of the caller's.

use std::sync::{Mutex, PoisonError};

use bytemuck::cast_slice_mut;
use rastrum_io::{Cause, Error};
use rastrum_math::Cancel;
use rastrum_scene::{Channel, Format, Renderer, Scene, Settings, Target};
use rayon::prelude::*;

use crate::{View, not_drawn};

/// Where the outputs of some views go: view after view, in rows from the top. One that is empty is not wanted.
#[derive(Debug, Default)]
pub struct Arrays<'a> {
    /// Three sRGB bytes a pixel, or four with straight alpha.
    pub color: &'a mut [u8],
    /// As [`Channel::Depth`].
    pub depth: &'a mut [f32],
    /// As [`Channel::Normals`], three a pixel.
    pub normals: &'a mut [f32],
    /// As [`Channel::Ids`].
    pub ids: &'a mut [u32],
    /// The number of the triangle, line or point in its object, or -1.
    pub faces: &'a mut [i32],
    /// As [`Channel::Barycentrics`], three a pixel.
    pub barycentrics: &'a mut [f32],
    /// Whether there is a surface.
    pub mask: &'a mut [bool],
}

/// Renderers that keep their working memory from one call of [`Arrays::draw`] to the next. Threads may share it.
#[derive(Debug, Default)]
pub struct Renderers(Mutex<Vec<(Renderer, Vec<[u8; 4]>)>>);

impl Renderers {
    /// Lends a renderer, and room for a picture.
    fn lend<T>(&self, cancel: &Cancel, work: impl FnOnce(&mut Renderer, &mut Vec<[u8; 4]>) -> T) -> T {
        let idle = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut renderer, mut pixels) = idle().pop().unwrap_or_default();
        renderer.set_cancel(cancel.clone());
        let result = work(&mut renderer, &mut pixels);
        idle().push((renderer, pixels));
        result
    }
}

impl<'a> Arrays<'a> {
    /// Draws `scene` from each of `views`, several at once. Their near and far planes are moved to hold it.
    ///
    /// # Errors
    /// If the views differ in size, an array does not fit them, the scene cannot be drawn, or `cancel` stops it.
    pub fn draw(
        mut self,
        scene: &Scene,
        views: &[View],
        settings: &Settings,
        renderers: &Renderers,
        cancel: &Cancel,
    ) -> Result<(), Error> {
        if views.iter().any(|view| view.size != views[0].size) {
            return Err(Cause::invalid("the cameras must all have one size").into());
        }
        let each: Vec<_> = (1..=views.len()).rev().map(|left| self.split_off(left)).collect();
        // Shares of the views, so that no more are in flight than there are threads.
        let share = views.len().div_ceil(4 * rayon::current_num_threads()).max(1);
        each.into_par_iter().zip(views).with_min_len(share).try_for_each(|(mut arrays, view)| {
            let (view, color) =
                (View { camera: scene.fit_depth(view.camera), ..*view }, std::mem::take(&mut arrays.color));
            let (drawn, measured) = rayon::join(
                || {
                    renderers.lend(cancel, |renderer, pixels| {
                        paint(renderer, scene, &view, settings, color, pixels)
                    })
                },
                || renderers.lend(cancel, |renderer, _| arrays.measure(renderer, scene, &view, settings)),
            );
            Ok(drawn.and(measured)?)
        })
    }

    /// The first of `count` equal shares.
    fn split_off(&mut self, count: usize) -> Self {
        fn first<'a, T>(array: &mut &'a mut [T], count: usize) -> &'a mut [T] {
            array.split_off_mut(..array.len() / count).unwrap_or_default()
        }
        Self {
            color: first(&mut self.color, count),
            depth: first(&mut self.depth, count),
            normals: first(&mut self.normals, count),
            ids: first(&mut self.ids, count),
            faces: first(&mut self.faces, count),
            barycentrics: first(&mut self.barycentrics, count),
            mask: first(&mut self.mask, count),
        }
    }

    /// Fills all but the colour, for one view and in one pass.
    pub(crate) fn measure(
        self,
        renderer: &mut Renderer,
        scene: &Scene,
        view: &View,
        settings: &Settings,
    ) -> Result<(), Cause> {
        let mut own_ids = vec![0; if self.ids.is_empty() { self.mask.len() } else { 0 }];
        let ids = if self.ids.is_empty() { &mut own_ids } else { self.ids };
        let wanted: [(_, _, &mut [u32]); 5] = [
            (Channel::Depth, Format::R32Float, cast_slice_mut(self.depth)),
            (Channel::Normals, Format::Rgb32Float, cast_slice_mut(self.normals)),
            (Channel::Ids, Format::R32Uint, ids),
            (Channel::Faces, Format::R32Uint, cast_slice_mut(self.faces)),
            (Channel::Barycentrics, Format::Rgb32Float, cast_slice_mut(self.barycentrics)),
        ];
        let targets = wanted.into_iter().filter(|(.., array)| !array.is_empty());
        let targets = targets.map(|(channel, format, array)| {
            Ok((channel, Target::new(array, view.size, format).map_err(not_drawn)?))
        });
        renderer
            .measure_into(scene, &view.camera, settings, targets.collect::<Result<Vec<_>, Cause>>()?)
            .map_err(not_drawn)?;
        self.faces.iter_mut().for_each(|face| *face = face.wrapping_sub(1));
        self.mask.iter_mut().zip(ids).for_each(|(is_seen, id)| *is_seen = *id != 0);
        Ok(())
    }
}

fn paint(
    renderer: &mut Renderer,
    scene: &Scene,
    view: &View,
    settings: &Settings,
    color: &mut [u8],
    pixels: &mut Vec<[u8; 4]>,
) -> Result<(), Cause> {
    let mut draw = |bytes: &mut [u8]| {
        let target = Target::new(bytes, view.size, Format::Rgba8Srgb).map_err(not_drawn)?;
        renderer.render(scene, &view.camera, settings, target).map_err(not_drawn)
    };
    let count = view.size.as_usizevec2().element_product();
    if color.len() != 3 * count {
        return if color.is_empty() { Ok(()) } else { draw(color) };
    }
    pixels.resize(count, [0; 4]);
    pixels.shrink_to(4 * count);
    draw(pixels.as_flattened_mut())?;
    drop_alpha(pixels, color);
    Ok(())
}

/// Four pixels make three words, which is several times as fast as a byte at a time.
fn drop_alpha(rgba: &[[u8; 4]], rgb: &mut [u8]) {
    let ((fours, last), (twelves, rest)) = (rgba.as_chunks::<4>(), rgb.as_chunks_mut::<12>());
    for (four, twelve) in fours.iter().zip(twelves) {
        let [a, b, c, d] = four.map(|pixel| u32::from_le_bytes(pixel) & 0xff_ffff);
        twelve.copy_from_slice(
            [a | b << 24, b >> 8 | c << 16, c >> 16 | d << 8].map(u32::to_le_bytes).as_flattened(),
        );
    }
    rest.chunks_mut(3).zip(last).for_each(|(three, pixel)| three.copy_from_slice(&pixel[..3]));
}

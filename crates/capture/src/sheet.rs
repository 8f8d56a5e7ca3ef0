//! Several views in one picture.

use std::path::Path;
use std::sync::Mutex;

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};
use rastrum_io::{Cause, Error, Picture};
use rastrum_math::{UVec2, uvec2};
use rastrum_scene::Renderer;

use crate::RenderJob;
use crate::in_flight::for_each_picture;
use crate::session::Session;

/// Where the views of a sheet go. Each cell has its picture, and under that its label.
pub(crate) struct Grid {
    size: UVec2,
    columns: u32,
    cell: UVec2,
    pub picture: UVec2,
    /// `None` if there are no labels, or no room for them.
    font: Option<RasterHeight>,
}

impl Grid {
    /// The grid with the largest views; of equals, the one with the fewest rows.
    pub fn of(job: &RenderJob) -> Self {
        let count = job.aim.count().max(1) as u32;
        let shapes = (1..=count).map(|rows| uvec2(count.div_ceil(rows), rows));
        let shape = shapes.rev().max_by_key(|&shape| (job.size / shape).min_element()).unwrap_or(UVec2::ONE);
        let mut cell = (job.size / shape).max(UVec2::ONE);
        if job.fit_size {
            cell = UVec2::splat(cell.min_element());
        }
        let font = match cell.min_element() {
            _ if job.aim.sides().is_empty() => None,
            ..48 => None,
            48..480 => Some(RasterHeight::Size16),
            480..960 => Some(RasterHeight::Size24),
            _ => Some(RasterHeight::Size32),
        };
        let picture = cell - UVec2::Y * font.map_or(0, |font| font.val() as u32 * 5 / 4);
        let size = if job.fit_size { cell * shape } else { job.size.max(shape) };
        Self { size, columns: shape.x, cell, picture, font }
    }

    fn corner(&self, nth: usize) -> UVec2 {
        uvec2(nth as u32 % self.columns, nth as u32 / self.columns) * self.cell
    }

    /// Writes `text` in the middle under the `nth` picture, so that it shows on `background`.
    fn label(&self, sheet: &mut [[u8; 4]], nth: usize, text: &str, background: [u8; 4]) {
        let Some(font) = self.font else { return };
        let [red, green, blue, alpha] = background.map(f32::from);
        let ink = match 0.3 * red + 0.6 * green + 0.1 * blue {
            _ if alpha < 128.0 => 128.0,
            ..128.0 => 235.0,
            _ => 32.0,
        };
        let width = get_raster_width(FontWeight::Regular, font) as u32;
        let indent = self.cell.x.saturating_sub(width * text.len() as u32) / 2;
        let glyphs = text.chars().filter_map(|letter| get_raster(letter, FontWeight::Regular, font));
        for (glyph, place) in glyphs.zip(0..self.cell.x / width) {
            let origin = self.corner(nth) + uvec2(indent + place * width, self.picture.y);
            for at in (0..font.val() as u32).flat_map(|y| (0..width).map(move |x| uvec2(x, y))) {
                let cover = f32::from(glyph.pixel(at.x as usize, at.y as usize).unwrap_or(0));
                if cover > 0.0 {
                    let rest = alpha * (1.0 - cover / 255.0);
                    let [red, green, blue] =
                        [red, green, blue].map(|old| (ink * cover + old * rest) / (cover + rest));
                    sheet[self.index(origin + at)] =
                        [red, green, blue, cover + rest].map(|value| value.round() as u8);
                }
            }
        }
    }

    fn index(&self, pixel: UVec2) -> usize {
        pixel.y as usize * self.size.x as usize + pixel.x as usize
    }
}

impl Session<'_> {
    pub fn save_sheet(&self, renderers: Vec<Renderer>, path: &Path) -> Result<(), Error> {
        let (grid, format, background) =
            (Grid::of(self.job), self.job.picture_format(path)?, self.settings.background);
        if self.views.iter().any(|view| view.size != grid.picture) {
            return Err(Cause::invalid("a sheet cannot have views with sizes of their own").in_file(path));
        }
        let mut sheet = vec![background; grid.size.as_usizevec2().element_product()];
        self.job
            .aim
            .sides()
            .iter()
            .enumerate()
            .for_each(|(nth, side)| grid.label(&mut sheet, nth, side.name(), background));
        let sheet = Mutex::new(sheet);
        for_each_picture(self.views.len(), renderers, |renderer, nth| {
            let canvas = self.draw(renderer, nth, format)?;
            let rows = canvas.bytes().as_chunks().0.chunks(grid.picture.x as usize);
            if let Ok(mut sheet) = sheet.lock() {
                for (y, row) in (0..).zip(rows) {
                    sheet[grid.index(grid.corner(nth) + UVec2::Y * y)..][..row.len()].copy_from_slice(row);
                }
            }
            Ok(())
        })?;
        self.write(
            Picture { size: grid.size, rgba: sheet.into_inner().unwrap_or_default().as_flattened() },
            format,
            path,
        )
    }
}

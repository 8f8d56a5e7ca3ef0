//! Text over a frame.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};
use rastrum_math::glam::IVec2;
use rastrum_math::{DVec2, dvec2};

use crate::Frame;

/// How much of the picture a label's dark panel hides, of 255.
const PANEL_COVER: u8 = 170;

/// Where a label goes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Anchor {
    TopLeft,
    TopRight,
    BottomLeft,
    BottomRight,
    Center,
    /// Centred on a pixel position.
    At(DVec2),
}

impl Frame<'_> {
    /// Writes `text` in the sRGB `color` on a dark panel, at a size that suits the display.
    ///
    /// Lines break at `\n`, and where they would leave the frame. All characters are equally wide; those outside
    /// Latin-1 show as a replacement mark.
    pub fn label(&mut self, anchor: Anchor, color: [u8; 3], text: &str) {
        let height = match self.scale {
            ..1.25 => RasterHeight::Size16,
            ..1.75 => RasterHeight::Size24,
            _ => RasterHeight::Size32,
        };
        let glyph_size =
            IVec2::new(get_raster_width(FontWeight::Regular, height) as i32, height.val() as i32);
        let (cell, gap) = (glyph_size + IVec2::Y * (glyph_size.y / 8), glyph_size.x);
        let room = ((self.size.as_ivec2() - 4 * gap) / cell).max(IVec2::ONE);
        let lines: Vec<&str> =
            text.lines().flat_map(|line| wrap(line, room.x as usize)).take(room.y as usize).collect();
        let Some(columns) = lines.iter().map(|line| line.chars().count()).max() else { return };

        let panel = IVec2::new(columns as i32, lines.len() as i32) * cell + IVec2::new(2 * gap, gap);
        let corner = self.place(anchor, panel, gap);
        self.paint(corner, panel, [0; 3], |_| PANEL_COVER);
        let glyph_of = |character| get_raster(character, FontWeight::Regular, height);
        for (row, line) in (0..).zip(lines) {
            for (column, character) in (0..).zip(line.chars()) {
                let Some(glyph) = glyph_of(character).or(glyph_of(char::REPLACEMENT_CHARACTER)) else {
                    continue;
                };
                let origin = corner + IVec2::new(gap, gap * 3 / 4) + IVec2::new(column, row) * cell;
                self.paint(origin, glyph_size, color, |at| {
                    glyph.pixel(at.x as usize, at.y as usize).unwrap_or(0)
                });
            }
        }
    }

    /// The top left corner of a panel that keeps `gap` from the frame's edges.
    fn place(&self, anchor: Anchor, panel: IVec2, gap: i32) -> IVec2 {
        let size = self.size.as_ivec2();
        let share = match anchor {
            Anchor::TopLeft => dvec2(0.0, 0.0),
            Anchor::TopRight => dvec2(1.0, 0.0),
            Anchor::BottomLeft => dvec2(0.0, 1.0),
            Anchor::BottomRight => dvec2(1.0, 1.0),
            Anchor::Center => dvec2(0.5, 0.5),
            Anchor::At(center) => return center.as_ivec2().clamp(-panel, size + panel) - panel / 2,
        };
        ((size - panel - 2 * gap).as_dvec2() * share).as_ivec2() + gap
    }

    /// Mixes `color` into a rectangle, by as much of 255 as `cover` gives for each place in it.
    fn paint(&mut self, corner: IVec2, size: IVec2, color: [u8; 3], cover: impl Fn(IVec2) -> u8) {
        let (start, end) = (corner.max(IVec2::ZERO), (corner + size).min(self.size.as_ivec2()));
        for y in start.y..end.y {
            let row = &mut self.pixels[y as usize * self.size.x as usize..];
            for x in start.x..end.x {
                let (pixel, cover) = (&mut row[x as usize], u32::from(cover(IVec2::new(x, y) - corner)));
                let mix = |shift: u32, new: u8| {
                    (((*pixel >> shift & 255) * (255 - cover) + u32::from(new) * cover + 127) / 255) << shift
                };
                *pixel = mix(16, color[0]) | mix(8, color[1]) | mix(0, color[2]);
            }
        }
    }
}

/// `line` in pieces of at most `columns` characters, cut at spaces where there are any.
fn wrap(line: &str, columns: usize) -> impl Iterator<Item = &str> {
    let mut rest = Some(line);
    std::iter::from_fn(move || {
        let line = rest.take()?;
        let Some((limit, next)) = line.char_indices().nth(columns) else { return Some(line) };
        let (end, start) =
            line[..limit + next.len_utf8()].rfind(' ').map_or((limit, limit), |at| (at, at + 1));
        rest = Some(&line[start..]);
        Some(&line[..end])
    })
}

#[cfg(test)]
mod tests {
    use rastrum_math::{UVec2, uvec2};

    use super::*;

    /// The box around the pixels that a label changes.
    fn extent(size: UVec2, scale: f64, anchor: Anchor, text: &str) -> Option<(UVec2, UVec2)> {
        let mut pixels = vec![0x80_8080; size.element_product() as usize];
        Frame { pixels: &mut pixels, size, scale, time: 0.0 }.label(anchor, [255; 3], text);
        assert!(pixels.iter().all(|pixel| pixel >> 24 == 0), "softbuffer wants the top byte clear");
        let changed = (0..).zip(pixels).filter(|&(_, pixel)| pixel != 0x80_8080);
        let places = changed.map(|(index, _)| uvec2(index % size.x, index / size.x));
        places.map(|at| (at, at + 1)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }

    #[test]
    fn lines_break_at_spaces_or_else_anywhere() {
        assert_eq!(wrap("one two three", 7).collect::<Vec<_>>(), ["one two", "three"]);
        assert_eq!(wrap("ééééé", 2).collect::<Vec<_>>(), ["éé", "éé", "é"]);
        assert_eq!(wrap("", 2).collect::<Vec<_>>(), [""]);
    }

    #[test]
    fn opposite_corners_mirror_each_other() {
        let size = uvec2(200, 100);
        let (start, end) = extent(size, 1.0, Anchor::TopLeft, "a\nbc").unwrap();
        assert_eq!(extent(size, 1.0, Anchor::BottomRight, "a\nbc"), Some((size - end, size - start)));
    }

    #[test]
    fn text_grows_with_the_scale() {
        let [small, large] = [1.0, 2.0].map(|scale| extent(uvec2(400, 200), scale, Anchor::TopLeft, "text"));
        let growth = large.unwrap().1.as_vec2() / small.unwrap().1.as_vec2();
        assert!((growth - 2.0).abs().max_element() < 0.2, "{growth}");
    }

    #[test]
    fn what_does_not_fit_is_left_out() {
        let text = "\u{1b}雪 ".repeat(500);
        assert!(extent(uvec2(90, 70), 1.0, Anchor::Center, &text).is_some_and(|(start, _)| start.x > 0));
        assert_eq!(extent(UVec2::ONE, 2.0, Anchor::TopLeft, &text), None);
        assert_eq!(extent(uvec2(90, 70), 1.0, Anchor::At(dvec2(1e300, -1e300)), "x"), None);
        assert_eq!(extent(uvec2(90, 70), 1.0, Anchor::Center, ""), None);
    }
}

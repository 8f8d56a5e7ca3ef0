//! What a window shows.

use crate::support::Folder;

#[derive(Clone, PartialEq)]
pub struct Picture {
    pub width: usize,
    /// `0xRRGGBB`, in rows from the top.
    pub pixels: Vec<u32>,
}

impl Picture {
    /// The PNG file called `name`.
    pub fn read(folder: &Folder, name: &str) -> Self {
        let rows = folder.picture(name);
        let pixels = rows.iter().flatten().map(|&rgba| u32::from_be_bytes(rgba) >> 8).collect();
        Self { width: rows[0].len(), pixels }
    }

    pub fn at(&self, x: usize, y: usize) -> u32 {
        self.pixels[y * self.width + x]
    }

    pub fn middle(&self) -> u32 {
        self.at(self.width / 2, self.pixels.len() / self.width / 2)
    }

    /// How many pixels have a red, green and blue that pass `test`.
    pub fn count(&self, test: impl Fn([u8; 3]) -> bool) -> usize {
        self.pixels.iter().filter(|&&pixel| test(channels(pixel))).count()
    }

    /// Left, top, right and bottom of the box around the pixels that pass `test`.
    pub fn extent(&self, test: impl Fn(u32) -> bool) -> Option<[i32; 4]> {
        let indices = (0..self.pixels.len()).filter(|&index| test(self.pixels[index]));
        let places = indices.map(|index| ((index % self.width) as i32, (index / self.width) as i32));
        let boxes = places.map(|(x, y)| [x, y, x + 1, y + 1]);
        boxes.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])
    }

    /// Whether the pictures are the same but for rounding, which may also tip a few samples over an edge.
    pub fn resembles(&self, other: &Self) -> bool {
        let differs =
            |(&a, &b): (&u32, &u32)| channels(a).iter().zip(channels(b)).any(|(a, b)| a.abs_diff(b) > 2);
        (self.width, self.pixels.len()) == (other.width, other.pixels.len())
            && self.pixels.iter().zip(&other.pixels).filter(|&pair| differs(pair)).count()
                <= self.pixels.len() / 2000
    }
}

pub fn channels(pixel: u32) -> [u8; 3] {
    let [_, red, green, blue] = pixel.to_be_bytes();
    [red, green, blue]
}

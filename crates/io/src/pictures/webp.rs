//! The container of an animated WebP, by the WebP Container Specification. Its frames are stills.

use std::io::{self, Write};

use rastrum_math::UVec2;

use crate::Cause;

/// The bytes of a still before its one chunk.
const RIFF_HEADER: usize = 12;

pub(super) struct AnimatedWebP {
    size: UVec2,
    bytes: Vec<u8>,
}

fn three_bytes(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes().into_iter().take(3)).collect()
}

impl AnimatedWebP {
    pub fn new(size: UVec2, has_alpha: bool) -> Self {
        let (mut file, flags) = (Self { size, bytes: b"WEBP".to_vec() }, 0x02 | u8::from(has_alpha) << 4);
        file.chunk(b"VP8X", &[&[flags, 0, 0, 0], &three_bytes(&[size.x - 1, size.y - 1])]);
        // A clear background, and no end to the loop.
        file.chunk(b"ANIM", &[&[0; 6]]);
        file
    }

    pub fn add(&mut self, still: &[u8], milliseconds: u32) -> Result<(), Cause> {
        const WITHOUT_BLENDING: u8 = 0x02;
        let place = three_bytes(&[0, 0, self.size.x - 1, self.size.y - 1, milliseconds]);
        self.bytes.try_reserve(still.len() + 32).map_err(io::Error::from)?;
        self.chunk(b"ANMF", &[&place, &[WITHOUT_BLENDING], &still[RIFF_HEADER..]]);
        u32::try_from(self.bytes.len()).map(drop).map_err(|_| Cause::unsupported("WebP holds 4 GiB"))
    }

    pub fn finish(self, out: &mut dyn Write) -> io::Result<()> {
        [b"RIFF", &(self.bytes.len() as u32).to_le_bytes(), &self.bytes[..]]
            .iter()
            .try_for_each(|part| out.write_all(part))
    }

    fn chunk(&mut self, name: &[u8; 4], parts: &[&[u8]]) {
        let body = parts.concat();
        self.bytes.extend(name.iter().chain(&(body.len() as u32).to_le_bytes()).chain(&body));
    }
}

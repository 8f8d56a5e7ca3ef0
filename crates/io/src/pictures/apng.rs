//! The container of an animated PNG, by section 11.3.6 of the PNG specification. Its frames are stills, since the
//! library would compress them one after another.

use std::io::Write;

use png::chunk::{IDAT, acTL, fcTL, fdAT};

use super::Animation;
use super::still::png_encoder;
use crate::Cause;

const SIGNATURE: usize = 8;

pub(super) struct AnimatedPng<'a> {
    writer: png::Writer<&'a mut dyn Write>,
    animation: Animation,
    /// Of the next chunk that has one.
    sequence_number: u32,
}

impl<'a> AnimatedPng<'a> {
    pub fn new(animation: Animation, out: &'a mut dyn Write) -> Result<Self, Cause> {
        let mut writer = png_encoder(out, animation.size, animation.has_alpha).write_header()?;
        // No end to the loop.
        writer.write_chunk(acTL, [animation.frames, 0].map(u32::to_be_bytes).as_flattened())?;
        Ok(Self { writer, animation, sequence_number: 0 })
    }

    /// Adds a `still` of the same size and colour type.
    pub fn add(&mut self, still: &[u8]) -> Result<(), Cause> {
        let (Animation { size, frames_per_second, .. }, is_first) =
            (self.animation, self.sequence_number == 0);
        let place = [self.next_number(), size.x, size.y, 0, 0].map(u32::to_be_bytes);
        // The delay as a fraction of a second, and zeros to neither dispose nor blend.
        let showing = [1, frames_per_second, 0].map(u16::to_be_bytes);
        self.writer.write_chunk(fcTL, &[place.as_flattened(), showing.as_flattened()].concat())?;

        let mut chunks = &still[SIGNATURE..];
        while let Some((len, rest)) = chunks.split_first_chunk() {
            let (kind, data) = (&rest[..4], &rest[4..][..u32::from_be_bytes(*len) as usize]);
            if kind == IDAT.0 && is_first {
                self.writer.write_chunk(IDAT, data)?;
            } else if kind == IDAT.0 {
                let number = self.next_number().to_be_bytes();
                self.writer.write_chunk(fdAT, &[&number, data].concat())?;
            }
            // Past the kind and the checksum too.
            chunks = &rest[data.len() + 8..];
        }
        Ok(())
    }

    pub fn finish(self) -> Result<(), Cause> {
        Ok(self.writer.finish()?)
    }

    fn next_number(&mut self) -> u32 {
        self.sequence_number += 1;
        self.sequence_number - 1
    }
}

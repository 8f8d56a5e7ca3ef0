//! Looping animations: GIF, PNG and WebP.

use std::io::{self, Write};
use std::path::Path;

use rastrum_math::UVec2;

use super::apng::AnimatedPng;
use super::palette::Indexed;
use super::still::{over_white, pixel_over_white, png_encoder};
use super::webp::AnimatedWebP;
use crate::format::by_extension;
use crate::{Cause, Error, Inputs, OutputFile, Picture, PictureFormat, memory};

/// For each thread: bounds on the frames that wait to be compressed, and on their pixels together.
const MOST_WAITING: usize = 4;
const MOST_WAITING_PIXELS: usize = 1 << 22;

/// A format of animations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AnimationFormat {
    /// Up to 256 colours a frame. A pixel is either opaque or absent, and a frame lasts at least 1/50 s.
    Gif,
    /// Lossless animated PNG.
    Png,
    /// Lossless animated WebP. The file is kept in memory until its last frame.
    WebP,
}

impl AnimationFormat {
    /// The format that the extension of `path` names, in any letter case.
    ///
    /// # Errors
    /// If it names none.
    pub fn of_path(path: impl AsRef<Path>) -> Result<Self, Error> {
        by_extension(
            path.as_ref(),
            "animation",
            &[("gif", Self::Gif), ("png", Self::Png), ("apng", Self::Png), ("webp", Self::WebP)],
        )
    }
}

/// An animation that loops for ever.
#[derive(Clone, Copy, Debug)]
pub struct Animation {
    /// Width and height.
    pub size: UVec2,
    /// How many frames there are.
    pub frames: u32,
    /// How many of them are shown each second.
    pub frames_per_second: u16,
    /// Whether alpha is kept. If not, pixels are laid over white.
    pub has_alpha: bool,
}

impl Animation {
    /// Writes the animation, whole or not at all, in the format that the extension of `path` names.
    ///
    /// `draw` is given each frame's number in turn, and fills its pixels as [`Picture::rgba`](crate::Picture)
    /// has them. Other threads compress the frames before it meanwhile.
    ///
    /// # Errors
    /// The first from `draw`; if a field is zero or too large for the format; and those of [`OutputFile`].
    pub fn save<E: From<Error>>(
        &self,
        path: impl AsRef<Path>,
        inputs: &Inputs,
        draw: impl FnMut(u32, &mut [u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        self.save_as(AnimationFormat::of_path(&path)?, path.as_ref(), inputs, draw)
    }

    /// As [`Self::save`], whatever the extension.
    ///
    /// # Errors
    /// Those of [`Self::save`].
    pub fn save_as<E: From<Error>>(
        &self,
        format: AnimationFormat,
        path: &Path,
        inputs: &Inputs,
        draw: impl FnMut(u32, &mut [u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut file = OutputFile::create(path, inputs)?;
        self.write(format, &mut file, &|cause| cause.in_file(path), draw)?;
        Ok(file.finish()?)
    }

    /// As [`Self::save`], to `out`.
    ///
    /// # Errors
    /// The first from `draw`; if a field is zero or too large for the format; or if `out` fails.
    pub fn encode<E: From<Error>>(
        &self,
        format: AnimationFormat,
        mut out: impl Write,
        draw: impl FnMut(u32, &mut [u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        self.write(format, &mut out, &Error::from, draw)
    }

    fn write<E: From<Error>>(
        &self,
        format: AnimationFormat,
        out: &mut dyn Write,
        named: &dyn Fn(Cause) -> Error,
        mut draw: impl FnMut(u32, &mut [u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut encoder = Encoder::start(self, format, out).map_err(named)?;
        let len = (self.size.x as usize).saturating_mul(self.size.y as usize);
        let mut pixels = memory::zeroed::<[u8; 4]>(len).map_err(|error| named(error.into()))?;
        let threads = rayon::current_num_threads();
        let group = (threads * MOST_WAITING_PIXELS / len).clamp(1, threads * MOST_WAITING);
        for first in (0..self.frames).step_by(group) {
            let mut packed: Vec<_> = (first..self.frames).take(group).map(|frame| (frame, None)).collect();
            rayon::in_place_scope(|scope| {
                for (frame, slot) in &mut packed {
                    draw(*frame, pixels.as_flattened_mut())?;
                    let mut copy = memory::zeroed(len).map_err(|error| named(error.into()))?;
                    copy.copy_from_slice(&pixels);
                    scope.spawn(move |_| *slot = Some(self.pack(format, *frame, copy)));
                }
                Ok::<_, E>(())
            })?;
            for frame in packed.into_iter().filter_map(|(_, packed)| packed) {
                frame.and_then(|frame| encoder.add(frame)).map_err(named)?;
            }
        }
        Ok(encoder.finish().map_err(named)?)
    }

    /// Does all the work on a frame that needs no other frame.
    fn pack(&self, format: AnimationFormat, frame: u32, mut pixels: Vec<[u8; 4]>) -> Result<Packed, Cause> {
        Ok(match format {
            AnimationFormat::Gif => {
                let Indexed { palette, indices, transparent } = Indexed::new(&pixels, self.has_alpha);
                let mut packed = gif::Frame {
                    width: self.size.x as u16,
                    height: self.size.y as u16,
                    // Browsers stretch a shorter delay to a tenth of a second.
                    delay: self.ticks(frame, 100).max(2) as u16,
                    // A frame that stayed would show through the holes in the next.
                    dispose: if self.has_alpha {
                        gif::DisposalMethod::Background
                    } else {
                        gif::DisposalMethod::Keep
                    },
                    transparent,
                    palette: Some(palette.into_flattened()),
                    buffer: indices.into(),
                    ..gif::Frame::default()
                };
                packed.make_lzw_pre_encoded();
                Packed::Gif(packed)
            }
            AnimationFormat::WebP => {
                if !self.has_alpha {
                    for pixel in &mut pixels {
                        let [red, green, blue] = pixel_over_white(*pixel);
                        *pixel = [red, green, blue, u8::MAX];
                    }
                }
                let (picture, mut still) =
                    (Picture { size: self.size, rgba: pixels.as_flattened() }, Vec::new());
                picture.encode(PictureFormat::WebP, &mut still)?;
                Packed::WebP { still, milliseconds: self.ticks(frame, 1000) }
            }
            AnimationFormat::Png => {
                let rows = if self.has_alpha {
                    pixels.into_flattened()
                } else {
                    over_white(&pixels).into_flattened()
                };
                let mut still = Vec::new();
                png_encoder(&mut still, self.size, self.has_alpha).write_header()?.write_image_data(&rows)?;
                Packed::Png(still)
            }
        })
    }

    /// How long `frame` is shown, by a clock of `rate`. Rounding each end keeps the length of the whole loop.
    fn ticks(&self, frame: u32, rate: u64) -> u32 {
        let start = |frame: u64| frame * rate / u64::from(self.frames_per_second);
        (start(u64::from(frame) + 1) - start(frame.into())) as u32
    }
}

/// A frame that is ready for the [`Encoder`] of its format.
enum Packed {
    Gif(gif::Frame<'static>),
    Png(Vec<u8>),
    WebP { still: Vec<u8>, milliseconds: u32 },
}

enum Encoder<'a> {
    Gif(gif::Encoder<&'a mut dyn Write>),
    Png(AnimatedPng<'a>),
    WebP(AnimatedWebP, &'a mut dyn Write),
}

impl<'a> Encoder<'a> {
    fn start(animation: &Animation, format: AnimationFormat, out: &'a mut dyn Write) -> Result<Self, Cause> {
        let &Animation { size, frames, frames_per_second, has_alpha } = animation;
        if size.min_element() == 0 || frames == 0 || frames_per_second == 0 {
            return Err(Cause::invalid("an animation needs pixels, frames and a frame rate"));
        }
        Ok(match (format, u16::try_from(size.x), u16::try_from(size.y)) {
            (AnimationFormat::Gif, Ok(width), Ok(height)) => {
                let mut encoder = gif::Encoder::new(out, width, height, &[])?;
                encoder.set_repeat(gif::Repeat::Infinite)?;
                Self::Gif(encoder)
            }
            (AnimationFormat::Gif, ..) => return Err(Cause::unsupported("GIF holds 65535 pixels a side")),
            (AnimationFormat::WebP, ..) => Self::WebP(AnimatedWebP::new(size, has_alpha), out),
            (AnimationFormat::Png, ..) => Self::Png(AnimatedPng::new(*animation, out)?),
        })
    }

    fn add(&mut self, frame: Packed) -> Result<(), Cause> {
        match (self, frame) {
            (Self::Gif(encoder), Packed::Gif(frame)) => encoder.write_lzw_pre_encoded_frame(&frame)?,
            (Self::Png(file), Packed::Png(still)) => file.add(&still)?,
            (Self::WebP(file, _), Packed::WebP { still, milliseconds }) => file.add(&still, milliseconds)?,
            _ => unreachable!("frames are packed in the encoder's format"),
        }
        Ok(())
    }

    fn finish(self) -> Result<(), Cause> {
        match self {
            Self::Gif(encoder) => _ = encoder.into_inner()?,
            Self::Png(file) => file.finish()?,
            Self::WebP(file, out) => file.finish(out)?,
        }
        Ok(())
    }
}

impl From<gif::EncodingError> for Cause {
    fn from(error: gif::EncodingError) -> Self {
        match error {
            gif::EncodingError::Io(error) => Self::Io(error),
            other => Self::Io(io::Error::other(other)),
        }
    }
}

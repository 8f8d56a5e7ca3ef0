//! The pictures that materials use. They are decoded when first drawn, so an unused one costs nothing.

use std::fmt::{self, Debug, Display};
use std::sync::Arc;

use rastrum_math::memory::prefer_huge_pages;
use rastrum_math::{Allowance, MemoryBudget, Reservation, Shortage, UVec2};

use crate::once::Prepared;

/// Rows of 8-bit texels from the top, without padding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pixels {
    /// Width and height.
    pub size: UVec2,
    /// Whether a texel is four bytes (red, green, blue and straight alpha) and not three.
    pub has_alpha: bool,
    /// The texels.
    pub bytes: Vec<u8>,
}

/// What takes a band of an image's rows, and may change it.
pub type TakeRows<'a> = dyn FnMut(&mut Pixels) -> Result<(), DecodeError> + 'a;

/// Why an image was not decoded. Only damage is a reason to draw without it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DecodeError {
    /// The cause, in words.
    Damaged(String),
    /// The work was cancelled.
    Cancelled,
    /// The budget has too little left.
    Shortage(Shortage),
    /// The system refused so many bytes.
    OutOfMemory(usize),
}

impl DecodeError {
    /// [`Self::Damaged`], with this message.
    pub fn damaged(message: impl Display) -> Self {
        Self::Damaged(message.to_string())
    }
}

impl From<Shortage> for DecodeError {
    fn from(shortage: Shortage) -> Self {
        Self::Shortage(shortage)
    }
}

impl Display for DecodeError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Damaged(cause) => out.write_str(cause),
            Self::Cancelled => out.write_str("decoding was cancelled"),
            Self::Shortage(shortage) => Display::fmt(shortage, out),
            Self::OutOfMemory(bytes) => write!(out, "not enough memory for {bytes} bytes"),
        }
    }
}

impl std::error::Error for DecodeError {}

impl Pixels {
    /// Transparent black texels, and their room in the budget.
    ///
    /// # Errors
    /// If the budget or the system lacks that room.
    pub fn blank(
        size: UVec2,
        has_alpha: bool,
        budget: &MemoryBudget,
    ) -> Result<(Self, Reservation), DecodeError> {
        let len = size.as_usizevec2().element_product().saturating_mul(3 + usize::from(has_alpha));
        let room = budget.reserve(len as u64)?;
        let mut bytes = bytemuck::try_zeroed_vec(len).map_err(|()| DecodeError::OutOfMemory(len))?;
        prefer_huge_pages(&mut bytes);
        Ok((Self { size, has_alpha, bytes }, room))
    }

    /// All rows of `source`, and their room in the budget.
    ///
    /// # Errors
    /// Those of [`ImageSource::decode_rows`].
    pub fn of(source: &dyn ImageSource, allowance: &Allowance) -> Result<(Self, Reservation), DecodeError> {
        let (mut whole, mut filled) = (None, 0);
        source.decode_rows(allowance, &mut |band| {
            let (whole, _) = match &mut whole {
                Some(whole) => whole,
                none => none.insert(Self::blank(source.size(), band.has_alpha, &allowance.memory)?),
            };
            let rest = whole.bytes.get_mut(filled..filled + band.bytes.len());
            rest.ok_or_else(|| DecodeError::damaged("it has too many texels"))?.copy_from_slice(&band.bytes);
            filled += band.bytes.len();
            Ok(())
        })?;
        whole
            .filter(|(whole, _)| whole.bytes.len() == filled)
            .ok_or_else(|| DecodeError::damaged("it is cut off"))
    }

    /// [`ImageSource::decode`], for a `source` that has a [`ImageSource::decode_rows`] of its own.
    ///
    /// # Errors
    /// Those of that, in words.
    pub fn of_rows(source: &dyn ImageSource) -> Result<Self, String> {
        Self::of(source, &Allowance::default()).map(|(pixels, _)| pixels).map_err(|error| error.to_string())
    }

    /// The bytes of each texel.
    pub fn texels(&self) -> std::slice::ChunksExact<'_, u8> {
        self.bytes.chunks_exact(3 + usize::from(self.has_alpha))
    }
}

/// Where an image's texels come from.
pub trait ImageSource: Debug + Send + Sync {
    /// Width and height, known without decoding.
    fn size(&self) -> UVec2;

    /// The texels.
    ///
    /// # Errors
    /// The cause, in words, if the data is damaged.
    fn decode(&self) -> Result<Pixels, String>;

    /// Passes the texels to `take` in bands of whole rows, from the top, and keeps within `allowance`.
    ///
    /// By default it passes all that [`Self::decode`] gives at once. It must not wait for rayon's pool.
    ///
    /// # Errors
    /// If the data is damaged, or `allowance` or the memory runs out; or the first from `take`.
    fn decode_rows(&self, allowance: &Allowance, take: &mut TakeRows) -> Result<(), DecodeError> {
        let _room = allowance.memory.reserve(4 * self.size().as_u64vec2().element_product())?;
        let mut pixels = self.decode().map_err(DecodeError::Damaged)?;
        let (found, needed) = (
            pixels.bytes.len(),
            self.size().as_usizevec2().element_product() * (3 + usize::from(pixels.has_alpha)),
        );
        if found < needed {
            return Err(DecodeError::damaged(format_args!(
                "the buffer has {found} bytes, but {needed} are needed"
            )));
        }
        take(&mut pixels)
    }

    /// The picture file that the texels come from, if there is one, so that a writer can keep it as it is.
    fn file(&self) -> Option<&[u8]> {
        None
    }
}

impl ImageSource for Pixels {
    fn size(&self) -> UVec2 {
        self.size
    }

    fn decode(&self) -> Result<Pixels, String> {
        Ok(self.clone())
    }
}

/// A picture for materials. Whether it holds sRGB colour or plain numbers follows from the map that uses it.
#[derive(Clone, Debug)]
pub struct Image {
    name: String,
    pub(crate) source: Arc<dyn ImageSource>,
    #[cfg_attr(not(feature = "render"), expect(dead_code, reason = "only the renderer prepares"))]
    pub(crate) prepared: Prepared,
}

impl Image {
    /// An image that messages call `name`.
    pub fn new(name: impl Into<String>, source: impl ImageSource + 'static) -> Self {
        Self { name: name.into(), source: Arc::new(source), prepared: Prepared::default() }
    }

    /// An image whose texel at each column and row is the RGBA that `texel` gives.
    pub fn from_fn(name: impl Into<String>, size: UVec2, texel: impl Fn(u32, u32) -> [u8; 4]) -> Self {
        let places = (0..size.y).flat_map(|y| (0..size.x).map(move |x| (x, y)));
        Self::new(
            name,
            Pixels { size, has_alpha: true, bytes: places.flat_map(|(x, y)| texel(x, y)).collect() },
        )
    }

    /// What messages call the image.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where its texels come from.
    pub fn source(&self) -> &dyn ImageSource {
        &*self.source
    }
}

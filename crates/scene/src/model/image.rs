//! The pictures that materials use. They are decoded when first drawn, so an unused one costs nothing.

use std::fmt::Debug;
use std::sync::Arc;

use rastrum_math::UVec2;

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

/// Where an image's texels come from.
pub trait ImageSource: Debug + Send + Sync {
    /// Width and height, known without decoding.
    fn size(&self) -> UVec2;

    /// The texels.
    ///
    /// # Errors
    /// The cause, in words, if the data is damaged.
    fn decode(&self) -> Result<Pixels, String>;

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
    source: Arc<dyn ImageSource>,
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

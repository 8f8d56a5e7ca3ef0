//! Textures that fetch their largest levels only if a sample needs them.

use std::sync::{Arc, Mutex, OnceLock};

use rastrum_math::lanes::{LANES, Level, Row};

use super::{Taps, Texture};
use crate::tasks::lock;

type Fetch = dyn Fn(u32) -> Option<Texture> + Send + Sync;

pub(super) struct Larger {
    /// Locked while it runs, so that threads which need the same levels wait for one copy.
    fetch: Mutex<Box<Fetch>>,
    /// By their largest level.
    fetched: [OnceLock<Texture>; LANES],
}

impl Texture {
    /// For a texture whose [builder](super::TextureBuilder) left levels out: when a sample needs one of them, it waits
    /// for `fetch` to build the same texture from that level on. If that gives `None`, the sample is transparent black.
    ///
    /// `fetch` runs within a shader, so it must not wait for rayon's pool.
    #[must_use]
    pub fn fetching(self, fetch: impl Fn(u32) -> Option<Self> + Send + Sync + 'static) -> Self {
        Self {
            larger: Some(Arc::new(Larger {
                fetch: Mutex::new(Box::new(fetch)),
                fetched: Default::default(),
            })),
            ..self
        }
    }

    #[inline(never)]
    pub(super) fn mix_partial(&self, level: Level, taps: &[Taps], colors: &mut [[Row; 4]]) {
        let reach = taps.iter().map(|taps| taps.finer.squares.reach()).max().unwrap_or(0);
        let Some(holder) = self.holding(reach) else { return colors.fill(Default::default()) };
        for (mut taps, color) in taps.iter().copied().zip(colors.chunks_mut(1)) {
            for footprint in [&mut taps.finer, &mut taps.coarser] {
                footprint.squares = footprint.squares.within(holder.words.len());
            }
            holder.mix_held(level, &[taps], color);
        }
    }

    /// A copy with at least so many `words`.
    fn holding(&self, words: usize) -> Option<&Self> {
        if words <= self.words.len() {
            return Some(self);
        }
        let larger = self.larger.as_ref()?;
        let known =
            || larger.fetched.iter().filter_map(OnceLock::get).find(|known| known.words.len() >= words);
        known().or_else(|| {
            let level = (0..self.levels()).rfind(|&level| self.layout.len_from(level as usize) >= words)?;
            let fetch = lock(&larger.fetch);
            known().or_else(|| {
                let fetched =
                    fetch(level).filter(|new| (new.size, new.encoding) == (self.size, self.encoding))?;
                Some(larger.fetched[level as usize].get_or_init(|| fetched))
            })
        })
    }
}

//! The choice of vector instructions.

use std::str::FromStr;
use std::sync::OnceLock;

use rastrum_math::lanes::Level;

use crate::Error;

/// A set of vector instructions. Pictures differ between levels by rounding alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum VectorLevel {
    /// What every processor of the build's target has: SSE2 on x86-64, NEON on aarch64.
    Baseline,
    /// x86-64-v2.
    Sse42,
    /// x86-64-v3, with FMA.
    Avx2,
    /// AVX-512 as Ice Lake, Zen 4 and later have it.
    Avx512,
}

impl VectorLevel {
    /// The environment variable that caps [`Self::best`]: `baseline`, `sse4.2`, `avx2` or `avx512`.
    pub const VARIABLE: &str = "RASTRUM_SIMD";

    const NAMED: [(Self, &str); 4] = [
        (Self::Baseline, "baseline"),
        (Self::Sse42, "sse4.2"),
        (Self::Avx2, "avx2"),
        (Self::Avx512, "avx512"),
    ];

    /// The levels that this processor has, from the lowest up.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::NAMED.into_iter().map(|(level, _)| level).filter(|level| level.instructions().is_some())
    }

    /// The highest level that this processor has and [`Self::VARIABLE`] allows.
    ///
    /// # Errors
    /// If the variable is set, but names no level.
    pub fn best() -> Result<Self, Error> {
        static BEST: OnceLock<Result<VectorLevel, Error>> = OnceLock::new();
        let choose = || {
            let name = std::env::var(Self::VARIABLE).ok().filter(|name| !name.is_empty());
            Ok(name.map_or(Ok(Self::Avx512), |name| name.parse())?.or_lower().0)
        };
        BEST.get_or_init(choose).clone()
    }

    /// This level, or the next lower one that the processor has, for [`dispatch!`](rastrum_math::lanes::dispatch) to
    /// run lanes of your own at.
    pub fn token(self) -> Level {
        self.or_lower().1
    }

    /// The highest level up to this one that the processor has, and the proof that it does.
    pub(crate) fn or_lower(self) -> (Self, Level) {
        let lower = Self::NAMED.into_iter().rev().filter(|(level, _)| *level <= self);
        let mut present = lower.filter_map(|(level, _)| Some((level, level.instructions()?)));
        present.next().unwrap_or((Self::Baseline, Level::baseline()))
    }

    fn instructions(self) -> Option<Level> {
        match self {
            Self::Baseline => Some(Level::baseline()),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Sse42 => Level::new().as_sse4_2().map(Level::Sse4_2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2 => Level::new().as_avx2().map(Level::Avx2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx512 => Level::new().as_avx512().map(Level::Avx512),
            #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
            _ => None,
        }
    }
}

impl FromStr for VectorLevel {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let found = Self::NAMED.into_iter().find(|(_, name)| name.eq_ignore_ascii_case(text.trim()));
        found.map(|(level, _)| level).ok_or_else(|| Error::UnknownLevel(text.to_owned()))
    }
}

impl std::fmt::Display for VectorLevel {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(Self::NAMED[*self as usize].1)
    }
}

//! Keeps a heavy model fluid: the window's own thread draws only as well as it can do quickly.

use std::time::Duration;

use rastrum_scene::{Quality, Samples, Settings};

/// With presenting added, frames that take longer come at well under 40 a second.
const SLOW: Duration = Duration::from_millis(22);

/// How well a frame is drawn, from the quickest up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// A draft without anti-aliasing.
    Rough,
    Draft,
    Standard,
    High,
}

impl Effort {
    /// The most that `settings` ask for.
    pub fn of(settings: &Settings) -> Self {
        match settings.quality {
            Quality::Draft => Self::Draft,
            Quality::Standard => Self::Standard,
            _ => Self::High,
        }
    }

    pub fn applied_to(self, settings: &Settings) -> Settings {
        let mut settings = settings.clone();
        match self {
            Self::Rough => {
                (settings.quality, settings.samples, settings.ground) = (Quality::Draft, Samples::One, None)
            }
            Self::Draft => settings.quality = Quality::Draft,
            Self::Standard => settings.quality = Quality::Standard,
            Self::High => {}
        }
        settings
    }
}

#[derive(Default)]
pub struct Governor {
    /// Whether the mouse has moved the camera since the last frame.
    pub is_steered: bool,
    /// For each effort, whether its last frame was slow.
    is_slow: [bool; 4],
}

impl Governor {
    /// The effort for the next frame, up to `wanted`. Only the mouse makes it go without anti-aliasing.
    pub fn choose(&mut self, wanted: Effort) -> Effort {
        let is_quick = |effort: &Effort| *effort <= wanted && !self.is_slow[*effort as usize];
        let least = if std::mem::take(&mut self.is_steered) { Effort::Rough } else { Effort::Draft };
        [Effort::Standard, Effort::Draft].into_iter().find(is_quick).unwrap_or(least)
    }

    pub fn record(&mut self, effort: Effort, taken: Duration) {
        self.is_slow[effort as usize] = taken > SLOW;
        // A draft is well under half of the work, so it tells when the better frame is worth another try.
        if taken < SLOW / 4 && effort < Effort::Standard {
            self.is_slow[effort as usize + 1] = false;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Effort::*;
    use super::*;

    #[test]
    fn a_slow_model_steps_down_and_a_quick_one_up() {
        let mut governor = Governor::default();
        let frames = [(true, 5), (true, 50), (true, 30), (true, 9), (false, 9), (true, 2), (true, 9)];
        let chosen = frames.map(|(is_steered, milliseconds)| {
            governor.is_steered = is_steered;
            let effort = governor.choose(High);
            governor.record(effort, Duration::from_millis(milliseconds));
            effort
        });
        assert_eq!(chosen, [Standard, Standard, Draft, Rough, Draft, Draft, Standard]);
    }
}

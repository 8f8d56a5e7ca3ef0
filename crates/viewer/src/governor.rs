//! Keeps a heavy model fluid: while the mouse moves it, frames may go without anti-aliasing.

use std::time::Duration;

/// With presenting added, frames that take longer come at well under 40 a second.
const SLOW: Duration = Duration::from_millis(22);
/// How long the camera must rest before a degraded frame is drawn again in full.
pub const REST: Duration = Duration::from_millis(150);

#[derive(Default)]
pub struct Governor {
    /// Whether the mouse has moved the camera since the last frame.
    pub is_steered: bool,
    /// Of the last frame that was drawn in full.
    is_slow: bool,
}

impl Governor {
    /// Whether the next frame should be a degraded one.
    pub fn is_needed(&self) -> bool {
        self.is_steered && self.is_slow
    }

    pub fn end_frame(&mut self, taken: Duration) {
        *self = Self { is_steered: false, is_slow: self.is_needed() || taken > SLOW };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_slow_model_is_degraded_and_only_while_it_is_steered() {
        let mut governor = Governor::default();
        let frames = [(true, 5), (true, 50), (true, 5), (true, 5), (false, 5), (true, 5)];
        let were_degraded = frames.map(|(is_steered, milliseconds)| {
            governor.is_steered = is_steered;
            let is_degraded = governor.is_needed();
            governor.end_frame(Duration::from_millis(milliseconds));
            is_degraded
        });
        assert_eq!(were_degraded, [false, false, true, true, false, false]);
    }
}

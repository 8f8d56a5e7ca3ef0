//! When the next frame is due. Presenting does not wait for the display, so without this a moving picture
//! would take all the processor that there is.

use std::time::{Duration, Instant};

/// What is assumed of a display that gives no rate, or one that no display has.
const USUAL_MILLIHERTZ: u32 = 60_000;

pub(crate) struct Pace {
    interval: Duration,
    due: Instant,
}

impl Pace {
    pub fn new(millihertz: Option<u32>, now: Instant) -> Self {
        let rate = millihertz.filter(|rate| (10_000..=1_000_000).contains(rate)).unwrap_or(USUAL_MILLIHERTZ);
        Self { interval: Duration::from_secs(1000) / rate, due: now }
    }

    pub fn due(&self) -> Instant {
        self.due
    }

    /// Notes that a frame began. Counting from when it was due keeps late timers from lowering the rate. The
    /// bounds keep a slow frame from causing a burst, and frames that the system asks for from causing a pause.
    pub fn begin_frame(&mut self, now: Instant) {
        self.due = (self.due + self.interval).clamp(now, now + self.interval);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many frames begin in a second, if each takes `work` and each timer is a millisecond late.
    fn frames(millihertz: Option<u32>, work: Duration) -> usize {
        let start = Instant::now();
        let mut pace = Pace::new(millihertz, start);
        let starts = std::iter::successors(Some(start), |&now| {
            pace.begin_frame(now);
            Some((now + work).max(pace.due() + Duration::from_millis(1)))
        });
        starts.take_while(|&now| now - start < Duration::from_secs(1)).count()
    }

    #[test]
    fn quick_frames_come_at_the_rate_of_the_display() {
        let quick = Duration::from_micros(100);
        assert_eq!([Some(144_000), Some(0), None].map(|rate| frames(rate, quick)), [144, 60, 60]);
    }

    #[test]
    fn slow_frames_follow_each_other_without_a_wait() {
        assert_eq!(frames(None, Duration::from_millis(25)), 40);
    }
}

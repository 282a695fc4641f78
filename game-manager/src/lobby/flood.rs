//! The server's flood rule. It drops a line that comes too soon without a word, so we keep its count.

use std::time::{Duration, Instant};

const CREDIT: Duration = Duration::from_secs(5);
const PER_LINE: Duration = Duration::from_secs(1);
const PER_CHARACTER: Duration = Duration::from_millis(50);
/// The server counts from when a line arrives, and lines take unequal times.
const MARGIN: Duration = Duration::from_millis(300);

#[derive(Default)]
pub struct Flood {
    /// The time before which a line is dropped, plus `CREDIT`.
    debt_until: Option<Instant>,
}

impl Flood {
    pub fn delay(&self, now: Instant) -> Duration {
        self.debt_until.map_or(Duration::ZERO, |until| (until + MARGIN).saturating_duration_since(now + CREDIT))
    }

    pub fn said(&mut self, now: Instant, text: &str) {
        let cost = PER_LINE.max(PER_CHARACTER * text.encode_utf16().count() as u32);
        self.debt_until = Some(self.debt_until.map_or(now, |until| until.max(now)) + cost);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_lines_pass_in_a_burst_and_a_long_one_blocks() {
        let (now, mut flood) = (Instant::now(), Flood::default());
        for _ in 0..5 {
            assert_eq!(flood.delay(now), Duration::ZERO);
            flood.said(now, "hi");
        }
        assert_eq!(flood.delay(now), MARGIN);
        let later = now + Duration::from_secs(60);
        flood.said(later, &"x".repeat(400));
        assert_eq!(flood.delay(later), Duration::from_secs(15) + MARGIN);
    }
}

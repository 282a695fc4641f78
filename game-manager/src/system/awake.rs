//! A clock that stands still while this process does, as when a laptop sleeps or a job is suspended. A limit on another's
//! time is measured on it, so that nobody is blamed for our own absence. `zk-agent` is built with this file too.

use std::ops::{Add, Sub};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::Duration;

const READ_EVERY: Duration = Duration::from_millis(200);
/// The clock is read more often than this, so the rest of a longer gap was absence.
const LONGEST_GAP: Duration = Duration::from_millis(500);

/// The time for which the process has been awake since it first asked.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Instant(Duration);

impl Instant {
    pub fn now() -> Self {
        static LAST_READING: LazyLock<Mutex<(std::time::Instant, Instant)>> = LazyLock::new(|| {
            std::thread::spawn(|| {
                loop {
                    std::thread::sleep(READ_EVERY);
                    Instant::now();
                }
            });
            Mutex::new((std::time::Instant::now(), Instant(Duration::ZERO)))
        });
        let mut last = LAST_READING.lock().unwrap_or_else(PoisonError::into_inner);
        let now = std::time::Instant::now();
        *last = (now, last.1 + (now - last.0).min(LONGEST_GAP));
        last.1
    }

    pub fn elapsed(self) -> Duration {
        Self::now() - self
    }
}

impl Add<Duration> for Instant {
    type Output = Self;

    fn add(self, more: Duration) -> Self {
        Self(self.0.saturating_add(more))
    }
}

impl Sub for Instant {
    type Output = Duration;

    /// Zero if `earlier` is the later one.
    fn sub(self, earlier: Self) -> Duration {
        self.0.saturating_sub(earlier.0)
    }
}

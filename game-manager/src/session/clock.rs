//! Whether game time may pass, and what thinking costs. A rewind leaves both as they are.

use crate::system::awake::Instant;
use spec::setup::Clock;
use spec::{Frame, Result, SECOND, fail};

pub struct GameClock {
    mode: Clock,
    speed: f32,
    pause: Option<Pause>,
}

#[derive(Clone, Copy, PartialEq)]
enum Pause {
    ByPlayer,
    /// From the dashboard. No client can end it.
    ByUser,
}

/// One participant's thinking time.
#[derive(Default)]
pub struct Meter {
    thinking_since: Option<Instant>,
    /// The frame up to which its thinking has been counted.
    paid_until: Frame,
}

impl Meter {
    pub fn start(&mut self, now: Instant) {
        self.thinking_since.get_or_insert(now);
    }
}

impl GameClock {
    pub fn new(mode: Clock, speed: f32) -> Self {
        Self { mode, speed, pause: None }
    }

    /// The charged clock is one too.
    pub fn is_lockstep(&self) -> bool {
        self.mode != Clock::Realtime
    }

    pub fn is_paused(&self) -> bool {
        self.pause.is_some()
    }

    pub fn is_paused_by_user(&self) -> bool {
        self.pause == Some(Pause::ByUser)
    }

    pub fn may_unpause(&self) -> Result<()> {
        if self.is_paused_by_user() {
            fail!(Forbidden, "the user has paused the game; game_wait waits for them");
        }
        Ok(())
    }

    pub fn set_paused_by_player(&mut self, paused: bool) {
        if !self.is_paused_by_user() {
            self.pause = paused.then_some(Pause::ByPlayer);
        }
    }

    pub fn set_paused_by_user(&mut self, paused: bool) {
        self.pause = paused.then_some(Pause::ByUser);
    }

    /// Stops the meter, and returns the frame at which the thinking so far is over. Only the charged clock charges.
    pub fn charge(&self, meter: &mut Meter, frame: Frame, now: Instant) -> Frame {
        if self.mode != Clock::Charged {
            return frame;
        }
        let seconds = meter.thinking_since.take().map_or(0.0, |since| (now - since).as_secs_f32());
        meter.paid_until = meter.paid_until.max(frame) + (seconds * self.speed * SECOND as f32) as Frame;
        meter.paid_until
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    #[test]
    fn only_the_user_ends_the_users_pause() {
        let mut clock = GameClock::new(Clock::Realtime, 1.0);
        clock.set_paused_by_user(true);
        for paused in [true, false] {
            clock.set_paused_by_player(paused);
            assert!(clock.is_paused_by_user() && clock.may_unpause().is_err());
        }
        clock.set_paused_by_user(false);
        clock.set_paused_by_player(true);
        assert!(clock.is_paused() && clock.may_unpause().is_ok());
        clock.set_paused_by_user(false);
        assert!(!clock.is_paused());
    }

    #[test]
    fn each_second_of_thinking_is_charged_once_at_the_games_speed() {
        let (clock, mut meter, began) = (GameClock::new(Clock::Charged, 2.0), Meter::default(), Instant::now());
        let after = |seconds| began + Duration::from_secs(seconds);
        meter.start(began);
        meter.start(after(2));
        assert_eq!(GameClock::new(Clock::Lockstep, 1.0).charge(&mut meter, 60, after(3)), 60);
        assert_eq!(clock.charge(&mut meter, 60, after(3)), 60 + 6 * SECOND);
        assert_eq!(clock.charge(&mut meter, 66, after(9)), 60 + 6 * SECOND);
        meter.start(after(9));
        assert_eq!(clock.charge(&mut meter, 900, after(10)), 900 + 2 * SECOND);
    }
}

//! Whether and when to come back after the link is lost.
//!
//! A second login to an account closes the first one's socket with no message, just as a fault can.
//! The difference shows only after logging in again: the server then finds us in our default channel
//! already. Two clients that both came back would evict each other for ever.

use std::time::Duration;

const LONGEST_WAIT: Duration = Duration::from_secs(60);
/// A link that lasted this long starts the back-off afresh.
const STABLE: Duration = Duration::from_secs(60);

#[derive(Debug, Clone, PartialEq)]
pub enum Loss {
    /// By the server, with the notice that came just before, if any.
    Closed(Option<String>),
    /// By silence or a network error. The server may think that we are still there.
    Dead(String),
}

#[derive(Default)]
pub struct Retry {
    failures: u32,
    was_closed: bool,
}

impl Retry {
    /// `came_alone` says that the lost link's login had found nobody on the account.
    pub fn after(&mut self, loss: &Loss, lasted: Duration, came_alone: bool) -> Result<Duration, String> {
        let closed = *loss == Loss::Closed(None);
        if std::mem::replace(&mut self.was_closed, closed) && closed && !came_alone {
            return Err("another client is logging in to this account, and has been left to it".into());
        }
        if let Loss::Closed(Some(notice)) = loss
            && ["kick", "ban"].iter().any(|word| notice.to_lowercase().contains(word))
        {
            return Err("the server sent us away".into());
        }
        if lasted >= STABLE {
            self.failures = 0;
        }
        Ok(self.back_off())
    }

    pub fn back_off(&mut self) -> Duration {
        self.failures += 1;
        Duration::from_secs(1 << (self.failures - 1).min(6)).min(LONGEST_WAIT)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLOSED: Loss = Loss::Closed(None);

    #[test]
    fn the_wait_doubles_to_a_minute_and_a_stable_link_resets_it() {
        let mut retry = Retry::default();
        let waits: Vec<_> = (0..8).map(|_| retry.after(&CLOSED, Duration::ZERO, true).unwrap().as_secs()).collect();
        assert_eq!(waits, [1, 2, 4, 8, 16, 32, 60, 60]);
        assert_eq!(retry.after(&CLOSED, STABLE, true).unwrap().as_secs(), 1);
    }

    #[test]
    fn another_login_is_not_fought_but_our_own_ghost_is_no_rival() {
        let mut retry = Retry::default();
        assert!(retry.after(&Loss::Dead(String::new()), STABLE, true).is_ok());
        assert!(retry.after(&CLOSED, STABLE, false).is_ok());
        assert!(retry.after(&CLOSED, STABLE, false).unwrap_err().contains("another client"));
    }

    #[test]
    fn a_kick_is_final_and_a_restart_is_not() {
        let after = |notice: &str| Retry::default().after(&Loss::Closed(Some(notice.into())), STABLE, true);
        assert!(after("You were Kicked by ModOwl").is_err() && after("The server is restarting").is_ok());
    }
}

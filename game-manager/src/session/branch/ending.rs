//! Why a branch ended, and what that means for each side.

use spec::TeamId;
use spec::result::Outcome;

#[derive(Debug, Clone, PartialEq)]
pub enum Ending {
    Decided(Vec<u8>),
    /// Our seats are out, and the engine named no winner.
    Eliminated,
    Resigned(TeamId),
    /// By the referee's word, with its reason.
    Forfeited(TeamId, String),
    /// Online, where only the lobby saw the end.
    Debriefed {
        won: bool,
    },
    TimeLimit,
    Stopped(String),
    Saved {
        why: String,
        checkpoint: String,
    },
    /// With the line of the engine's log that says why.
    Unplayable(&'static str, String),
    /// The engine's fault, so its error lines are added.
    Void(String),
}

impl Ending {
    pub fn internal_error() -> Self {
        Self::Stopped("an internal error in game-manager; see game-manager.log".into())
    }

    /// The engine names a side that no team is on, Gaia's, as the winner of a draw.
    pub fn outcome(&self, team: TeamId, sides: &[u8]) -> (Outcome, String) {
        let side = sides.get(team.0 as usize);
        let of_loser = |loser: &TeamId, deed: &str| match sides.get(loser.0 as usize) == side {
            _ if *loser == team => (Outcome::Loss, format!("you {deed}")),
            true => (Outcome::Loss, format!("your ally {deed}")),
            false => (Outcome::Win, format!("the enemy {deed}")),
        };
        let (outcome, reason) = match self {
            Self::Decided(winners) if side.is_some_and(|side| winners.contains(side)) => {
                (Outcome::Win, "the enemy was defeated")
            }
            Self::Decided(winners) if winners.iter().all(|side| !sides.contains(side)) => {
                (Outcome::Draw, "no side survived")
            }
            Self::Decided(_) | Self::Eliminated => (Outcome::Loss, "your last builder or factory was destroyed"),
            Self::Resigned(loser) => return of_loser(loser, "resigned"),
            Self::Forfeited(loser, why) => return of_loser(loser, &format!("forfeited: {why}")),
            Self::Debriefed { won } => (if *won { Outcome::Win } else { Outcome::Loss }, "the lobby says so"),
            Self::TimeLimit => (Outcome::Draw, "the time limit was reached"),
            Self::Stopped(why) | Self::Saved { why, .. } | Self::Void(why) => (Outcome::Void, why.as_str()),
            Self::Unplayable(why, line) => return (Outcome::Void, format!("{why}. The engine said: {line}")),
        };
        (outcome, reason.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_side_gets_its_own_outcome() {
        use Outcome::*;
        let outcomes = |ending: Ending| [0, 1, 2].map(|team| ending.outcome(TeamId(team), &[1, 1, 0]).0);
        assert_eq!(outcomes(Ending::Decided(vec![1])), [Win, Win, Loss]);
        assert_eq!(outcomes(Ending::Decided(vec![2])), [Draw; 3]);
        assert_eq!(outcomes(Ending::Resigned(TeamId(1))), [Loss, Loss, Win]);
        assert_eq!(outcomes(Ending::Stopped("asked".into())), [Void; 3]);
    }
}

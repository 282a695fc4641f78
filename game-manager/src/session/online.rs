//! What differs in a game that another machine hosts. No autohost link tells of its winner or its chat.

use super::Session;
use super::ending::Ending;
use crate::record::Entry;
use serde_json::json;
use spec::link::{Action, Happening, Mode, Order, SeatTick, ToBridge};
use spec::observation::Debriefing;
use spec::tools::Rights;
use spec::{Frame, OrderId, SECOND};
use std::collections::BTreeSet;
use std::time::{Duration, Instant};

/// Our engine tells the server of the winner, so it has to see the game end.
const AFTER_THE_END: Frame = 2 * SECOND;
/// Longer than any self-destruction takes.
const RESIGNING_TIME: Frame = 20 * SECOND;

/// An echo this quick shows that a rejoined game has reached the present.
const CAUGHT_UP: Duration = Duration::from_millis(1500);

#[derive(Default)]
pub struct Remote {
    /// The sides left, and the frame at which that was seen to settle it.
    decided: Option<(Vec<u8>, Frame)>,
    resigned_at: Option<Frame>,
    /// A rejoined game replays its past. A line of chat comes back at the frame in which it was sent.
    awaited_echo: Option<(String, Instant)>,
    pub debriefing: Option<Debriefing>,
}

impl Session {
    pub(super) fn is_online(&self) -> bool {
        self.plan.settings.online
    }

    pub(super) fn has_caught_up(&mut self, tick: &SeatTick) -> bool {
        if !self.plan.online().is_some_and(|online| online.rejoining) {
            return true;
        }
        if let Some((echo, sent)) = &self.remote.awaited_echo {
            if !tick
                .events
                .iter()
                .any(|(_, happening)| matches!(happening, Happening::Chat { text, .. } if text == echo))
            {
                return false;
            }
            if sent.elapsed() < CAUGHT_UP {
                return true;
            }
        }
        let text = format!("rejoining ({})", chrono::Utc::now().format("%H:%M:%S"));
        self.remote.awaited_echo = Some((text.clone(), Instant::now()));
        let action = Action::Say { text, allies_only: true };
        let orders = vec![Order { id: OrderId(0), units: Vec::new(), action, mode: Mode::Aside, proof: None }];
        let message = ToBridge::Orders { team: tick.team, orders };
        self.run.iter_mut().for_each(|run| run.send(&message));
        false
    }

    /// Reads the winner off which teams are dead.
    pub(super) fn judge(&mut self, tick: &SeatTick) {
        let sides = (0..).zip(&self.sides).filter(|(team, _)| !tick.dead_teams.contains(&spec::TeamId(*team)));
        let left: BTreeSet<u8> = sides.map(|(_, side)| *side).collect();
        if left.len() <= 1 && !tick.dead_teams.is_empty() {
            self.remote.decided.get_or_insert((left.into_iter().collect(), self.frame));
        }
        let is_past = |start: Option<Frame>, length| start.is_some_and(|start| self.frame >= start + length);
        if self.seats[0].died
            || is_past(self.remote.decided.as_ref().map(|(_, frame)| *frame), AFTER_THE_END)
            || is_past(self.remote.resigned_at, RESIGNING_TIME)
        {
            self.end_online("the game ended".into());
        }
    }

    /// Ends the game with the best that is known. It is void, for this reason, if nothing is.
    pub(super) fn end_online(&mut self, why: String) {
        let Remote { decided, resigned_at, debriefing, .. } = &self.remote;
        let told = debriefing.as_ref().filter(|told| told.message.is_none()).and_then(|told| told.won);
        self.end(match (decided, told) {
            _ if resigned_at.is_some() => Ending::Resigned(self.seats[0].team),
            (Some((winners, _)), _) => Ending::Decided(winners.clone()),
            _ if self.seats[0].died => Ending::Eliminated,
            (None, Some(won)) => Ending::Debriefed { won },
            (None, None) => Ending::Void(why),
        });
    }

    /// An AI can resign only by destroying its units. Leaving would have the others hunt them down.
    pub(super) fn resign_online(&mut self) {
        if let (Some(game), None) = (&mut self.seats[0].game, self.remote.resigned_at) {
            game.command(&json!({"type": "self_destruct", "units": "all"}), &Rights::Command);
            self.remote.resigned_at = Some(self.frame);
            self.note_verdict(&Ending::Resigned(self.seats[0].team));
        }
    }

    /// The lobby says that the game's server has stopped.
    pub(super) fn host_finished(&mut self) {
        self.run.iter_mut().for_each(|run| run.host_finished());
    }

    /// It comes some seconds after the result, or never.
    pub(super) fn debrief(&mut self, debriefing: Debriefing) {
        let seat = &mut self.seats[0];
        self.recorder.write(&Entry::Debriefing { seat: seat.id.clone(), debriefing: debriefing.clone() });
        seat.result.iter_mut().for_each(|result| result.debriefing = Some(debriefing.clone()));
        self.remote.debriefing = Some(debriefing);
    }
}

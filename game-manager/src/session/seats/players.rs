//! Who plays a seat now, and who has played which stretch of it.

use crate::record::Player;
use crate::session::caller::Caller;
use spec::Frame;
use spec::result::Stretch;
use spec::setup::Supervision;

/// The name under which the user's own play is listed.
pub const A_PERSON: &str = "a person";

#[derive(Default)]
pub struct Players {
    pub now: Option<Player>,
    pub stretches: Vec<Stretch>,
    /// The frame at which the last stretch began, until something is ordered in it.
    pub idle_since: Option<Frame>,
}

impl Players {
    /// Who plays if the caller gives orders, where that is a change. Those who are `present` go on beside it.
    pub fn with(&self, caller: &Caller, is_present: impl Fn(&str) -> bool) -> Option<Player> {
        let Some(Player { name, participants }) = &self.now else { return Some(caller.playing_as(&caller.name)) };
        if participants.contains(&caller.name) {
            return None;
        }
        if participants.is_empty() {
            return Some(caller.playing_as(name));
        }
        if !participants.iter().any(|other| is_present(other)) {
            return Some(caller.playing_as(&caller.name));
        }
        let mut both = caller.playing_as(&format!("{name} and {}", caller.name));
        both.participants.extend(participants.iter().cloned());
        Some(both)
    }

    /// Begins a stretch, unless the last is the same player's. One in which nothing has happened gives way.
    pub fn mark(&mut self, frame: Frame, supervision: Supervision) {
        let Some(Player { name, .. }) = &self.now else { return };
        let advised = format!("{A_PERSON} advised by {name}");
        let player = if supervision == Supervision::Advise && name != A_PERSON { &advised } else { name };
        if self.stretches.last().is_some_and(|last| last.player == *player) {
            return;
        }
        // The record's header goes on naming the first player.
        let is_anothers_first = matches!(&self.stretches[..], [only] if ![name, &advised].contains(&&only.player));
        if self.idle_since.take() == Some(frame) && !is_anothers_first {
            self.stretches.pop();
        }
        if self.stretches.last().is_none_or(|last| last.player != *player) {
            let from = if self.stretches.is_empty() { 0 } else { frame };
            self.stretches.push(Stretch { from, player: player.clone() });
            self.idle_since = Some(frame);
        }
    }

    /// None, where the player's name says it all.
    pub fn worth_telling(&self) -> Vec<Stretch> {
        match (&self.stretches[..], &self.now) {
            ([only], Some(now)) if only.player == now.name => Vec::new(),
            (all, _) => all.to_vec(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_to_come_keeps_the_name_and_a_later_one_joins_or_takes_over() {
        let mut players = Players { now: Some(Player::named("Ajax")), ..Players::default() };
        let mut order = |frame, name: &str, others_stay: bool, supervision| {
            players.now = players.with(&Caller::named(name), |_| others_stay).or(players.now.take());
            players.mark(frame, supervision);
            Stretch::joint_name(&players.worth_telling())
        };
        assert_eq!(order(6, "a", true, Supervision::None), None);
        assert_eq!(order(30, "a", true, Supervision::Approve), None);
        assert_eq!(order(60, "b", true, Supervision::None).unwrap(), "Ajax, then Ajax and b");
        assert_eq!(order(90, "a", true, Supervision::None).unwrap(), "Ajax, then Ajax and b");
        assert!(order(120, "c", false, Supervision::Advise).unwrap().ends_with("b, then a person advised by c"));
        assert_eq!(players.stretches.iter().map(|stretch| stretch.from).collect::<Vec<_>>(), [0, 60, 120]);
    }
}

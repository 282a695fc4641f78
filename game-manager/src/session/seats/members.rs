//! Those who take part in one seat: each one's place in the events, and whether lockstep waits for them.

use crate::game::participant::{Bookmark, Participant, Wake};
use crate::session::caller::Caller;
use crate::session::clock::Meter;
use spec::{Result, fail};
use std::collections::BTreeMap;

const MOST_MEMBERS: usize = 64;

#[derive(Default)]
pub struct Members {
    by_name: BTreeMap<String, Member>,
    /// Where a new participant starts reading.
    start: Bookmark,
    /// Someone has come to command the seat. Until then, lockstep waits for that.
    is_claimed: bool,
}

#[derive(Default)]
struct Member {
    participant: Participant,
    /// It has started or commanded this game and not gone away, so lockstep waits for it.
    holds_clock: bool,
    /// Another rewound the game while it was deciding, and it has not looked since.
    is_behind: bool,
    meter: Meter,
}

impl Members {
    pub fn restore(start: Bookmark, wakes: BTreeMap<String, Wake>) -> Self {
        let member = |wake| Member {
            participant: Participant { wake, place: start, ..Default::default() },
            ..Default::default()
        };
        Self { by_name: wakes.into_iter().map(|(name, wake)| (name, member(wake))).collect(), start, is_claimed: false }
    }

    pub fn wakes(&self) -> BTreeMap<String, Wake> {
        self.by_name.iter().map(|(name, member)| (name.clone(), member.participant.wake.clone())).collect()
    }

    /// So that the first report shows no trend.
    pub fn start_at_enemy_army(&mut self, value: f32) {
        self.start.enemy_army = value;
        for member in self.by_name.values_mut() {
            member.participant.place.enemy_army = value;
        }
    }

    /// Takes in the members of the branch that this one replaces. They get the checkpoint's wake conditions.
    pub fn inherit(&mut self, old: Self, is_behind: impl Fn(&str) -> bool) {
        self.is_claimed = old.is_claimed;
        for (name, Member { participant: old, holds_clock, .. }) in old.by_name {
            let saved = self.by_name.remove(&name).map(|member| member.participant.wake).unwrap_or_default();
            // How a client is spoken to is not part of the game.
            let wake = Wake { raw: old.wake.raw, once: old.wake.once, ..saved };
            let participant = Participant { wake, place: Bookmark { briefed: old.place.briefed, ..self.start }, ..old };
            self.by_name.insert(name, Member { participant, holds_clock, ..Member::default() });
        }
        for (name, member) in &mut self.by_name {
            member.is_behind = is_behind(name);
        }
    }

    fn newcomer(&self) -> Participant {
        Participant { place: self.start, ..Participant::default() }
    }

    fn member(&mut self, caller: &Caller) -> Result<&mut Member> {
        if self.by_name.len() >= MOST_MEMBERS && !self.by_name.contains_key(&caller.name) {
            fail!(Busy, "this game has {MOST_MEMBERS} participants already; use one of their names");
        }
        let participant = self.newcomer();
        let member = self.by_name.entry(caller.name.clone()).or_insert(Member { participant, ..Member::default() });
        member.participant.rights = caller.rights.clone();
        member.holds_clock &= caller.may_command();
        Ok(member)
    }

    pub fn join(&mut self, caller: &Caller) -> Result<&mut Participant> {
        Ok(&mut self.member(caller)?.participant)
    }

    /// Makes the caller one of those whom lockstep waits for, if it may command.
    pub fn enrol(&mut self, caller: &Caller) -> Result<()> {
        self.member(caller)?.holds_clock = caller.may_command();
        self.is_claimed |= caller.may_command();
        Ok(())
    }

    /// To wait enrols a caller only where nobody else would move the clock.
    pub fn join_to_wait(&mut self, caller: &Caller) -> Result<&mut Participant> {
        if self.clock_holders().next().is_none() {
            self.enrol(caller)?;
        }
        self.join(caller)
    }

    /// A client has gone, and is no longer waited for.
    pub fn part(&mut self, name: &str) {
        if let Some(member) = self.by_name.get_mut(name) {
            member.holds_clock = false;
        }
    }

    pub fn get(&self, name: &str) -> Option<&Participant> {
        Some(&self.by_name.get(name)?.participant)
    }

    /// Its state, without joining.
    pub fn peek(&self, name: &str) -> Participant {
        self.get(name).cloned().unwrap_or_else(|| self.newcomer())
    }

    /// Takes back a report that never reached its reader.
    pub fn unread(&mut self, name: &str, place: Bookmark) {
        if let Some(Member { participant, .. }) = self.by_name.get_mut(name) {
            participant.place = Bookmark { cursor: place.cursor.min(participant.place.cursor), ..place };
        }
    }

    /// It has seen the branch that is being played. Returns whether it had been behind.
    pub fn catch_up(&mut self, name: &str) -> bool {
        self.by_name.get_mut(name).is_some_and(|member| std::mem::take(&mut member.is_behind))
    }

    pub fn meter(&mut self, name: &str) -> Option<&mut Meter> {
        Some(&mut self.by_name.get_mut(name)?.meter)
    }

    pub fn clock_holders(&self) -> impl Iterator<Item = &str> {
        self.by_name.iter().filter(|(_, member)| member.holds_clock).map(|(name, _)| name.as_str())
    }

    pub fn is_claimed(&self) -> bool {
        self.is_claimed
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use spec::tools::Rights;

    fn holders(members: &Members) -> Vec<&str> {
        members.clock_holders().collect()
    }

    #[test]
    fn lockstep_waits_for_those_who_command_and_are_still_there() {
        let mut members = Members::default();
        members.join_to_wait(&Caller { rights: Rights::Watch, ..Caller::named("watcher") }).unwrap();
        assert!(!members.is_claimed());
        members.join_to_wait(&Caller::named("first")).unwrap();
        members.join_to_wait(&Caller::named("second")).unwrap();
        assert_eq!(holders(&members), ["first"]);
        members.enrol(&Caller::named("second")).unwrap();
        members.part("first");
        assert_eq!(holders(&members), ["second"]);
        members.join(&Caller { rights: Rights::Advise, ..Caller::named("second") }).unwrap();
        assert!(holders(&members).is_empty() && members.is_claimed());
    }

    #[test]
    fn a_rewind_brings_back_old_wake_conditions_and_keeps_who_plays() {
        let (mut old, caller) = (Members::default(), Caller::named("player"));
        old.enrol(&caller).unwrap();
        let saved = old.wakes();
        let participant = old.join(&caller).unwrap();
        (participant.wake.timeout, participant.wake.once, participant.place.briefed) = (1, true, true);
        let mut new = Members::restore(Bookmark::default(), saved);
        new.inherit(old, |_| true);
        let Participant { wake, place, .. } = new.peek("player");
        assert_eq!(wake, Wake { once: true, ..Wake::default() });
        assert!(place.briefed && new.is_claimed() && holders(&new) == ["player"]);
        assert!(new.catch_up("player") && !new.catch_up("player"));
    }
}

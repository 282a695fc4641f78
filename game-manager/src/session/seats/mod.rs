//! The seats of one branch, and which of them are on one side.

mod members;
mod players;
mod seat;
mod steering;

pub use players::A_PERSON;
pub use seat::Seat;

use crate::game::saved::SavedSeat;
use spec::TeamId;
use spec::event::What;
use std::ops::{Index, IndexMut};

/// The first has the game's id, such as `g1`, and the others `g1b`, `g1c` and so on.
pub struct Seats {
    seats: Vec<Seat>,
    /// The side of each team, once the engine has loaded.
    sides: Vec<u8>,
}

impl Seats {
    /// `saved` is empty for a new game.
    pub fn new(game: &str, teams: &[TeamId], saved: Vec<SavedSeat>) -> Self {
        let ids = std::iter::once(game.to_owned()).chain(('b'..).map(|letter| format!("{game}{letter}")));
        let mut saved = saved.into_iter();
        Self { seats: ids.zip(teams).map(|(id, team)| Seat::new(id, *team, saved.next())).collect(), sides: Vec::new() }
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Seat> {
        self.seats.iter()
    }

    pub fn iter_mut(&mut self) -> std::slice::IterMut<'_, Seat> {
        self.seats.iter_mut()
    }

    pub fn of_team(&mut self, team: TeamId) -> Option<&mut Seat> {
        self.iter_mut().find(|seat| seat.team() == team)
    }

    pub fn sides(&self) -> &[u8] {
        &self.sides
    }

    pub fn set_sides(&mut self, sides: Vec<u8>) {
        self.sides = sides;
    }

    pub fn side_of(&self, team: TeamId) -> Option<u8> {
        self.sides.get(team.0 as usize).copied()
    }

    pub fn is_on_side_of(&self, team: TeamId, seat: &Seat) -> bool {
        self.side_of(team) == self.side_of(seat.team())
    }

    pub fn have_all_died(&self) -> bool {
        self.iter().all(Seat::has_died)
    }

    pub fn await_approval(&self) -> bool {
        self.iter().any(|seat| seat.steering.decisions.approvals().next().is_some())
    }

    pub fn notify(&mut self, text: &str) {
        for seat in self.iter_mut() {
            seat.announce(What::Notice { text: text.to_owned() });
        }
    }

    /// Takes over what is no part of the game from the seats of the branch that this one replaces.
    pub fn inherit(&mut self, old: &mut Self, is_behind: impl Fn(usize, &str) -> bool) {
        for (index, (seat, old)) in self.iter_mut().zip(old.iter_mut()).enumerate() {
            seat.members.inherit(std::mem::take(&mut old.members), |name| is_behind(index, name));
            seat.steering.decisions = std::mem::take(&mut old.steering.decisions);
        }
    }
}

impl Index<usize> for Seats {
    type Output = Seat;

    fn index(&self, index: usize) -> &Seat {
        &self.seats[index]
    }
}

impl IndexMut<usize> for Seats {
    fn index_mut(&mut self, index: usize) -> &mut Seat {
        &mut self.seats[index]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn three() -> Seats {
        let mut seats = Seats::new("g7", &[0, 1, 3].map(TeamId), Vec::new());
        seats.set_sides(vec![1, 1, 0, 0]);
        seats
    }

    #[test]
    fn seats_are_lettered_and_know_their_sides() {
        let seats = three();
        assert_eq!(seats.iter().map(Seat::id).collect::<Vec<_>>(), ["g7", "g7b", "g7c"]);
        let allies: Vec<bool> = seats.iter().map(|seat| seats.is_on_side_of(TeamId(2), seat)).collect();
        assert_eq!(allies, [false, false, true]);
    }

    #[test]
    fn a_rewind_keeps_the_directive_and_drops_deaths() {
        let (mut old, mut new) = (three(), three());
        old[1].steering.decisions.directive = Some("hold".into());
        old.iter_mut().for_each(Seat::die);
        assert!(old.have_all_died());
        new.inherit(&mut old, |_, _| false);
        assert_eq!(new[1].steering.decisions.directive.as_deref(), Some("hold"));
        assert!(!new.have_all_died());
    }
}

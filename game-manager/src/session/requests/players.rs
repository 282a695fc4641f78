//! Who is credited with a seat's play.

use super::proposals::foresee;
use crate::record::Player;
use crate::session::caller::Caller;
use crate::session::handle::SeatRef;
use crate::session::state::Session;
use spec::command::GivenCommand;
use spec::tools::Rights;
use spec::{Result, fail};

impl SeatRef {
    /// The caller plays the seat, as if it had given an order.
    pub fn sit_down(&self, caller: &Caller) {
        let caller = caller.clone();
        self.post(move |session, seat| credit(session, seat, &caller));
    }

    /// The caller plays under this name from now on, unless the seat was kept for it under another.
    pub async fn play_as(&self, caller: &Caller, name: String) -> Result<()> {
        caller.needs_full_rights()?;
        if name.trim().is_empty() {
            fail!(Invalid, "`name` is empty");
        }
        self.run_as(caller, move |session, seat, caller| {
            let branch = session.branch_mut();
            let is_kept = |player: &&Player| player.participants.is_empty() || caller.seat.is_some();
            let kept_for = branch.seats[seat].players.now.as_ref().filter(is_kept);
            let player = caller.playing_as(kept_for.map_or(&name, |player| &player.name));
            branch.pass_seat_to(seat, player);
            Ok(())
        })
        .await
    }
}

/// Who plays the seat if the caller does, where that is a change. A role plays for its team, and a referee has named
/// those that it bound to a seat.
fn player_with(session: &Session, seat: usize, caller: &Caller) -> Option<Player> {
    if caller.rights != Rights::Command || caller.seat.is_some() {
        return None;
    }
    let own = &session.branch().seats[seat];
    own.players.with(caller, |name| own.members.clock_holders().any(|holder| holder == name))
}

pub fn credit(session: &mut Session, seat: usize, caller: &Caller) {
    if let Some(player) = player_with(session, seat, caller) {
        session.branch_mut().pass_seat_to(seat, player);
    }
}

/// It comes before the orders, one of which may end the game. Talk and refused orders earn none.
pub fn credit_for_orders(session: &mut Session, seat: usize, caller: &Caller, commands: &[GivenCommand]) {
    if player_with(session, seat, caller).is_some() {
        let orders = commands.iter().filter(|given| !given.is_talk()).cloned().collect();
        if foresee(session, seat, caller, orders).iter().any(|order| order.receipt.ok) {
            credit(session, seat, caller);
        }
    }
}

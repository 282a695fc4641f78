//! Who is credited with a seat's play.

use crate::record::Player;
use crate::session::caller::Caller;
use crate::session::handle::SeatRef;
use crate::session::state::Session;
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

/// For a caller that gives orders. A role plays for its team, and a referee has named those that it bound to a seat.
pub fn credit(session: &mut Session, seat: usize, caller: &Caller) {
    let own = &session.branch().seats[seat];
    let is_present = |name: &str| own.members.clock_holders().any(|holder| holder == name);
    if caller.rights == Rights::Command
        && caller.seat.is_none()
        && let Some(player) = own.players.with(caller, is_present)
    {
        session.branch_mut().pass_seat_to(seat, player);
    }
}

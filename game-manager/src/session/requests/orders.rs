//! Commands on their way to a seat's game: past the clock, and then the user's supervision.

use super::execution::{announce, carry_out};
use super::{players, proposals};
use crate::session::caller::Caller;
use crate::session::delayed::Delayed;
use crate::session::handle::SeatRef;
use crate::session::state::Session;
use spec::command::{GivenCommand, Receipt};
use spec::event::What;
use spec::ids::clock_time;
use spec::setup::Supervision;
use spec::{Frame, Result, fail};
use tokio::sync::oneshot;

/// Receipts now, and for orders that are delayed also those that they get on landing.
pub struct Ordered {
    pub receipts: Vec<Receipt>,
    /// If this is dropped, failures come as `command_error`.
    pub landed: Option<oneshot::Receiver<Vec<Receipt>>>,
}

impl SeatRef {
    pub async fn command(&self, caller: &Caller, commands: Vec<GivenCommand>) -> Result<Ordered> {
        self.run_as(caller, |session, seat, caller| give(session, seat, caller, commands)).await
    }

    /// Puts these among the seat's events, if its game is being played.
    pub fn announce(&self, news: Vec<What>) {
        self.post(|session, seat| announce(session, seat, news));
    }
}

fn give(session: &mut Session, seat: usize, caller: &Caller, commands: Vec<GivenCommand>) -> Result<Ordered> {
    session.open_to_orders(seat)?;
    let frame = session.branch().frame();
    let members = &mut session.branch_mut().seats[seat].members;
    if members.catch_up(&caller.name) {
        let time = clock_time(frame);
        fail!(
            Rewound,
            "nothing was done: the game was rewound to {time} since you last looked; look again, and decide anew"
        );
    }
    if !caller.is_person() {
        members.enrol(caller)?;
        if !commands.is_empty() {
            super::reports::open_transcript(session, seat, caller);
        }
        players::credit_for_orders(session, seat, caller, &commands);
    }
    let lands = session.charge(seat, &caller.name);
    if lands <= frame {
        session.start_meter(seat, &caller.name);
        return Ok(Ordered { receipts: submit(session, seat, caller, &commands)?, landed: None });
    }
    let pending = Receipt::pending(format!("it lands at {}, when your thinking time has passed", clock_time(lands)));
    let (receipts, (reply, landed)) = (vec![pending; commands.len()], oneshot::channel());
    session.branch_mut().delayed.add(Delayed { seat, caller: caller.clone(), lands, commands, reply })?;
    Ok(Ordered { receipts, landed: Some(landed) })
}

pub fn land_orders(session: &mut Session) {
    let branch = session.branch_mut();
    let frame = if branch.lifecycle().has_ended() { Frame::MAX } else { branch.frame() };
    for Delayed { seat, caller, commands, reply, .. } in branch.delayed.take_due(frame) {
        let receipts = submit(session, seat, &caller, &commands);
        match reply.send(receipts.unwrap_or_else(|error| vec![Receipt::refusal(error); commands.len()])) {
            Ok(()) => session.start_meter(seat, &caller.name),
            Err(unheard) => {
                let failures = commands.into_iter().zip(unheard).filter_map(|(given, receipt)| given.failure(receipt));
                announce(session, seat, failures);
            }
        }
    }
}

/// Carries the commands out, unless the user supervises the seat.
pub(super) fn submit(
    session: &mut Session,
    seat: usize,
    caller: &Caller,
    commands: &[GivenCommand],
) -> Result<Vec<Receipt>> {
    session.open_to_orders(seat)?;
    let is_exempt = caller.is_person() || !caller.may_command() || commands.iter().all(GivenCommand::is_talk);
    match session.branch().seats[seat].steering.decisions.supervision {
        Supervision::Approve if !is_exempt => proposals::ask_approval(session, seat, caller, commands),
        Supervision::Advise if !is_exempt => Ok(proposals::advise(session, seat, caller, commands)),
        _ => Ok(commands.iter().map(|given| carry_out(session, seat, caller, given)).collect()),
    }
}

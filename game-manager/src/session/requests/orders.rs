//! Commands on their way to a seat's game: past the clock, the user's supervision and the game's rules, in that order.

use super::{players, proposals};
use crate::game::{Control, Game, Outcome};
use crate::record::Entry;
use crate::session::caller::Caller;
use crate::session::delayed::Delayed;
use crate::session::handle::SeatRef;
use crate::session::state::Session;
use spec::command::{Command, GivenCommand, Receipt};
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
        if !commands.iter().all(GivenCommand::is_talk) {
            players::credit(session, seat, caller);
        }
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
fn submit(session: &mut Session, seat: usize, caller: &Caller, commands: &[GivenCommand]) -> Result<Vec<Receipt>> {
    session.open_to_orders(seat)?;
    let is_exempt = caller.is_person() || !caller.may_command() || commands.iter().all(GivenCommand::is_talk);
    match session.branch().seats[seat].steering.decisions.supervision {
        Supervision::Approve if !is_exempt => proposals::ask_approval(session, seat, caller, commands),
        Supervision::Advise if !is_exempt => Ok(proposals::advise(session, seat, caller, commands)),
        _ => Ok(commands.iter().map(|given| carry_out(session, seat, caller, given)).collect()),
    }
}

pub fn carry_out(session: &mut Session, seat: usize, caller: &Caller, given: &GivenCommand) -> Receipt {
    let allowed = given.command.as_ref().map_or(Ok(()), |command| check_rules(session, seat, caller, command));
    let (receipt, control) = match (session.playable(seat), allowed) {
        (Err(error), _) => return Receipt::refusal(error),
        (Ok(_), Err(error)) => (Receipt::refusal(error), None),
        (Ok(game), Ok(())) => {
            let outcome = give_in(game, caller, given);
            (outcome.receipt, outcome.control)
        }
    };
    record_order(session, seat, caller, given, &receipt);
    match control {
        Some(Control::Resign) => session.branch_mut().resign(seat),
        Some(Control::Pause) => session.change_clock(|clock| clock.set_paused_by_player(true)),
        Some(Control::Unpause) => session.change_clock(|clock| clock.set_paused_by_player(false)),
        Some(Control::Post(text)) => {
            if let Ok(game) = session.playable(seat) {
                game.post(&caller.name, text);
            }
        }
        None => {}
    }
    receipt
}

pub fn give_in(game: &mut Game, caller: &Caller, given: &GivenCommand) -> Outcome {
    if caller.is_person() { game.command_as_person(given) } else { game.command(given, &caller.rights) }
}

pub fn check_rules(session: &Session, seat: usize, caller: &Caller, command: &Command) -> Result<()> {
    let (seats, settings) = (&session.branch().seats, &session.branch().plan().settings);
    let (rules, side) = (settings.setup.rules, u8::from(!seats.is_on_side_of(seats[0].team(), &seats[seat])));
    match command {
        Command::Pause | Command::Unpause if settings.online => {
            fail!(Impossible, "an online game's clock is not ours to stop")
        }
        Command::Pause | Command::Unpause if caller.seat.is_some() => {
            fail!(Forbidden, "the clock belongs to the referee")
        }
        Command::Unpause => session.clock().may_unpause(),
        _ if command.is_standing() && !rules.standing_orders => {
            fail!(Forbidden, "this game's rules allow no standing orders; give direct ones")
        }
        Command::Delegate(_) if !rules.autopilot && !settings.setup.rule_based_sides.contains(&side) => {
            fail!(Forbidden, "this game's rules allow no delegating; give the orders yourself")
        }
        _ => Ok(()),
    }
}

pub fn record_order(session: &mut Session, seat: usize, caller: &Caller, given: &GivenCommand, receipt: &Receipt) {
    tracing::debug!(command = %given.typed, error = receipt.error, "order");
    let branch = session.branch_mut();
    branch.seats[seat].steering.foreseen_at = None;
    branch.recorder.write(&Entry::Order {
        seat: branch.seats[seat].id().into(),
        frame: branch.frame(),
        participant: caller.name.clone(),
        command: given.typed.clone(),
        receipt: receipt.clone(),
    });
}

pub fn announce(session: &mut Session, seat: usize, news: impl IntoIterator<Item = What>) {
    if let Ok(game) = session.playable(seat) {
        for what in news {
            game.announce(what);
        }
    }
}

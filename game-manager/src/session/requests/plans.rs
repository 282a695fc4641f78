//! Gives the commands of each step whose moment has come, as its author would.

use super::execution::{announce, carry_out};
use super::orders::submit;
use crate::game::plans::Due;
use crate::game::text::some_of;
use crate::session::caller::Caller;
use crate::session::state::Session;
use spec::command::{GivenCommand, Receipt};
use spec::event::What;
use spec::setup::Supervision;

pub fn follow_plans(session: &mut Session) {
    for seat in 0..session.branch().seats.iter().len() {
        while session.takes_orders(seat)
            && let Some(due) = session.playable(seat).ok().and_then(|game| game.next_due_step())
        {
            take(session, seat, due);
        }
    }
}

fn take(session: &mut Session, seat: usize, Due { plan, author, step, otherwise, commands }: Due) {
    let own = &session.branch().seats[seat];
    let caller = match author.is_person {
        true => Caller::person(),
        false => Caller {
            name: format!("plan {plan}"),
            rights: author.rights,
            seat: author.is_bound.then(|| own.id().into()),
        },
    };
    let commands: Vec<GivenCommand> = commands.into_iter().map(GivenCommand::new).collect();
    // A yes to a plan is a yes to its steps. One from before the supervision has had none.
    let receipts = match author.is_approved && own.steering.decisions.supervision == Supervision::Approve {
        true => commands.iter().map(|given| carry_out(session, seat, &caller, given)).collect(),
        false => {
            submit(session, seat, &caller, &commands).unwrap_or_else(|why| vec![Receipt::refusal(why); commands.len()])
        }
    };
    let text = some_of(receipts.iter().map(|receipt| receipt.detail.as_deref().unwrap_or("refused")), 4, "; ");
    let failure = |(given, receipt): (GivenCommand, Receipt)| {
        Some(What::failure(given.typed, format!("step {step} of plan {plan}: {}", receipt.error?)))
    };
    let failures: Vec<What> = commands.into_iter().zip(receipts).filter_map(failure).collect();
    announce(session, seat, [What::PlanStep { plan, step, otherwise, text }].into_iter().chain(failures));
}

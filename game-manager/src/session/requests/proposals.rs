//! Orders that wait for the person: a batch for their approval, or advice. Both are checked against the game as it is
//! now, and answered once.

use super::execution::{announce, carry_out, check_rules, give_in, record_order};
use crate::record::Entry;
use crate::record::decisions::{Deed, MOST_WAITING, Part, Proposal, Unanswered};
use crate::session::caller::Caller;
use crate::session::handle::SeatRef;
use crate::session::state::Session;
use serde_json::Value;
use spec::command::{Command, GivenCommand, Receipt};
use spec::event::What;
use spec::steering::Foreseen;
use spec::{Frame, Result, SECOND, error, fail};

impl SeatRef {
    /// A yes gives the receipts of what it carried out. The player reads the `reason` of a no.
    pub async fn answer(&self, part: Part, is_yes: bool, reason: Option<String>) -> Result<Vec<Receipt>> {
        self.run(move |session, seat| {
            session.open_to_orders(seat)?;
            let own = &session.branch().seats[seat];
            let open = own.steering.decisions.waiting().find(|open| open.proposal.id == part.id);
            let open = open.ok_or_else(|| error!(NotFound, "that batch waits no longer"))?;
            let (giver, is_advice) = (giver(&open.proposal, own.id()), open.proposal.is_advice);
            let is_meant = |index: &usize| part.order.is_none_or(|order| order == *index);
            let left = (0..open.proposal.commands.len()).filter(|index| !open.answered.contains(index));
            let commands: Vec<Value> =
                left.filter(is_meant).map(|index| open.proposal.commands[index].clone()).collect();
            if commands.is_empty() {
                fail!(NotFound, "that order waits no longer");
            }
            let action = match (is_advice, is_yes) {
                (false, true) => Deed::Approved,
                (false, false) => Deed::Declined,
                (true, true) => Deed::Followed,
                (true, false) => Deed::Dismissed,
            };
            let (id, frame, text) = (own.id().into(), session.branch().frame(), reason.clone().unwrap_or_default());
            let entry =
                Entry::Steering { seat: id, frame, action, text, answers: Some(part), commands: commands.clone() };
            session.branch_mut().record(&entry);
            if is_yes {
                return Ok(agree(session, seat, &giver, commands));
            }
            if !is_advice || reason.is_some() {
                let because = reason.map(|reason| format!(", and says: {reason}")).unwrap_or_default();
                let error = format!("the user declined these orders{because}");
                announce(session, seat, [What::CommandError { error, command: commands.into(), declined: true }]);
            }
            Ok(Vec::new())
        })
        .await
    }
}

/// Whose orders they are after a yes.
fn giver(proposal: &Proposal, seat: &str) -> Caller {
    if proposal.is_advice {
        return Caller::person();
    }
    let (name, rights) = (proposal.participant.clone(), proposal.rights.clone());
    Caller { name, rights, seat: proposal.is_bound.then(|| seat.to_owned()) }
}

fn agree(session: &mut Session, seat: usize, giver: &Caller, commands: Vec<Value>) -> Vec<Receipt> {
    let (mut receipts, mut news) = (Vec::new(), Vec::new());
    for given in commands.into_iter().map(GivenCommand::new) {
        let receipt = carry_out(session, seat, giver, &given);
        news.extend(given.failure(receipt.clone()));
        receipts.push(receipt);
    }
    if !giver.is_person() {
        news.push(What::Notice { text: format!("the user approved your {} order(s)", receipts.len()) });
        announce(session, seat, news);
    }
    receipts
}

pub fn ask_approval(
    session: &mut Session,
    seat: usize,
    caller: &Caller,
    commands: &[GivenCommand],
) -> Result<Vec<Receipt>> {
    let readable: Vec<&GivenCommand> = commands.iter().filter(|given| given.command.is_ok()).collect();
    let typed: Vec<Value> = readable.iter().map(|given| given.typed.clone()).collect();
    let decisions = &session.branch().seats[seat].steering.decisions;
    // To set a standing order twice in a row is to set it once.
    let is_repeat = readable.iter().all(|given| given.command.as_ref().is_ok_and(Command::is_standing))
        && decisions.approvals().last().is_some_and(|last| last.proposal.commands == typed);
    if !is_repeat {
        if decisions.approvals().count() >= MOST_WAITING {
            fail!(Busy, "{MOST_WAITING} batches wait for the user's approval already; wait for that");
        }
        propose(session, seat, caller, typed, false);
    }
    let receipt = |given: &GivenCommand| match &given.command {
        Ok(_) => Receipt::pending("not carried out yet: it waits for the user's approval"),
        Err(error) => Receipt::refusal(error.clone()),
    };
    Ok(commands.iter().map(receipt).collect())
}

/// Chat passes. What the game would refuse is refused for that reason, and the person is not troubled with it.
pub fn advise(session: &mut Session, seat: usize, caller: &Caller, commands: &[GivenCommand]) -> Vec<Receipt> {
    let (mut receipts, mut advice) = (Vec::new(), Vec::new());
    for (given, foreseen) in commands.iter().zip(foresee(session, seat, &Caller::person(), commands.to_vec())) {
        if given.is_talk() {
            receipts.push(carry_out(session, seat, caller, given));
            continue;
        }
        let mut receipt = foreseen.receipt;
        if receipt.ok {
            let why = "the user commands this seat, so this was shown to them as advice and not carried out";
            receipt = Receipt { advice: true, ..Receipt::refusal(error!(Forbidden, "{why}")) };
            advice.push(given.typed.clone());
        }
        record_order(session, seat, caller, given, &receipt);
        receipts.push(receipt);
    }
    let is_same = |open: &Unanswered| open.answered.is_empty() && open.proposal.commands == advice;
    if !session.branch().seats[seat].steering.decisions.advice().any(is_same) {
        propose(session, seat, caller, advice, true);
    }
    receipts
}

fn propose(session: &mut Session, seat: usize, caller: &Caller, commands: Vec<Value>, is_advice: bool) {
    if commands.is_empty() {
        return;
    }
    let branch = session.branch_mut();
    let proposal = Proposal {
        id: branch.seats[seat].steering.decisions.last_id + 1,
        frame: branch.frame(),
        participant: caller.name.clone(),
        rights: caller.rights.clone(),
        is_bound: caller.seat.is_some(),
        is_advice,
        commands,
    };
    branch.record(&Entry::Proposal { seat: branch.seats[seat].id().into(), proposal });
}

/// Empty while there is no game to try them on.
pub fn foresee(session: &Session, seat: usize, giver: &Caller, mut commands: Vec<GivenCommand>) -> Vec<Foreseen> {
    for given in &mut commands {
        if let Ok(Err(why)) = given.command.as_ref().map(|command| check_rules(session, seat, giver, command)) {
            given.command = Err(why);
        }
    }
    let author = giver.author();
    let foreseen =
        session.game(seat).map(|game| game.foresee(&commands, |trial, given| give_in(trial, &author, given)));
    foreseen.unwrap_or_default()
}

/// Works out anew what each proposal would do: after any order, whenever the game has come to a stand, and in real
/// time about once a second.
pub fn foresee_proposals(session: &mut Session) {
    let (frame, speed) = (session.branch().frame(), session.branch().plan().settings.speed);
    for seat in 0..session.branch().seats.iter().len() {
        let own = &session.branch().seats[seat];
        if own.steering.decisions.waiting().next().is_none() || session.game(seat).is_err() {
            continue;
        }
        let is_current = |then: Frame| match session.stands_still() {
            true => then == frame,
            false => session.clock().is_lockstep() || frame < then + (speed * SECOND as f32) as Frame,
        };
        if own.steering.foreseen_at.is_some_and(is_current) {
            continue;
        }
        let foresee = |Unanswered { proposal, answered }: &Unanswered| {
            let mut commands: Vec<_> = proposal.commands.iter().cloned().map(GivenCommand::new).collect();
            for (_, given) in commands.iter_mut().enumerate().filter(|(index, _)| answered.contains(index)) {
                given.command = Err(error!(Impossible, "it has been answered"));
            }
            (proposal.id, foresee(session, seat, &giver(proposal, own.id()), commands))
        };
        let foreseen = own.steering.decisions.waiting().map(foresee).collect();
        let steering = &mut session.branch_mut().seats[seat].steering;
        (steering.foreseen, steering.foreseen_at) = (foreseen, Some(frame));
    }
}

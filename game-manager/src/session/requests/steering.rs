//! What a person decides in a game: directives, questions, the clock, and who may give orders.

use super::orders::{announce, carry_out};
use crate::record::Entry;
use crate::record::ledger::{Account, DIRECTED, LIFTED, SUPERVISED};
use crate::session::handle::SeatRef;
use crate::session::seats::Proposal;
use crate::session::state::Session;
use spec::event::What;
use spec::input::word;
use spec::setup::Supervision;
use spec::{Result, fail};

impl SeatRef {
    /// `None` lifts the one in force.
    pub async fn direct(&self, directive: Option<String>) -> Result<()> {
        self.run(|session, seat| must_be_on(session).map(|()| direct(session, seat, directive))).await
    }

    /// A client that is no agent is asked `in_report`.
    pub async fn ask(&self, text: String, in_report: bool) -> Result<()> {
        self.run(move |session, seat| {
            session.playable(seat)?;
            record(session, seat, "question", text.clone());
            if in_report {
                announce(session, seat, [What::Question { text }]);
            }
            Ok(())
        })
        .await
    }

    /// Unlike a player's pause, no client can end this one.
    pub async fn set_paused_by_user(&self, paused: bool) -> Result<()> {
        self.run(move |session, seat| {
            must_be_on(session)?;
            if session.branch().plan().settings.online {
                fail!(Impossible, "an online game's clock is not ours to stop");
            }
            if session.clock().is_paused_by_user() != paused {
                record(session, seat, if paused { "paused" } else { "resumed" }, String::new());
            }
            session.change_clock(|clock| clock.set_paused_by_user(paused));
            Ok(())
        })
        .await
    }

    pub async fn supervise(&self, supervision: Supervision) -> Result<()> {
        self.run(move |session, seat| must_be_on(session).map(|()| supervise(session, seat, supervision))).await
    }

    /// So that an agent can save the game and end it. The user's choice stays in the record, for when it goes on.
    pub fn let_agent_stop(&self) {
        self.post(|session, seat| {
            let steering = &mut session.branch_mut().seats[seat].steering;
            steering.supervision = Supervision::None;
            steering.take_proposals();
        });
    }

    pub async fn decide(&self, batch: u32, approved: bool) -> Result<()> {
        self.run(move |session, seat| {
            session.playable(seat)?;
            let proposal = session.branch_mut().seats[seat].steering.take_proposal(batch)?;
            let verdict = if approved { approve } else { decline };
            verdict(session, seat, proposal);
            Ok(())
        })
        .await
    }
}

/// Nobody could approve an order without a dashboard, or give one without that or a window.
pub fn steer_from_start(session: &mut Session, before: Vec<Account>) {
    let plan = session.branch().plan();
    let (has_dashboard, has_window) = (plan.limits.can_be_supervised, !plan.program.headless);
    for (seat, before) in (0..session.branch().seats.iter().len()).zip(before) {
        if before.directive.is_some() {
            direct(session, seat, before.directive);
        }
        if has_dashboard || (has_window && before.supervision == Supervision::Advise) {
            supervise(session, seat, before.supervision);
        }
    }
}

fn must_be_on(session: &Session) -> Result<()> {
    if session.branch().lifecycle().has_ended() {
        fail!(GameOver, "the game is over");
    }
    Ok(())
}

fn direct(session: &mut Session, seat: usize, directive: Option<String>) {
    let text = directive.clone().unwrap_or_default();
    record(session, seat, if directive.is_some() { DIRECTED } else { LIFTED }, text.clone());
    session.branch_mut().seats[seat].steering.directive = directive;
    announce(session, seat, [What::Directive { text }]);
}

fn supervise(session: &mut Session, seat: usize, supervision: Supervision) {
    let steering = &mut session.branch_mut().seats[seat].steering;
    if std::mem::replace(&mut steering.supervision, supervision) == supervision {
        return;
    }
    let unanswered = steering.take_proposals();
    record(session, seat, SUPERVISED, word(supervision));
    session.branch_mut().seats[seat].heed_supervision();
    for proposal in unanswered {
        decline(session, seat, proposal);
    }
}

fn approve(session: &mut Session, seat: usize, Proposal { caller, commands, .. }: Proposal) {
    let count = commands.len();
    record(session, seat, "approved", format!("{count} order(s)"));
    let mut news = Vec::new();
    for given in commands {
        let receipt = carry_out(session, seat, &caller, &given);
        news.extend(given.failure(receipt));
    }
    news.push(What::Notice { text: format!("the user approved your {count} order(s)") });
    announce(session, seat, news);
}

fn decline(session: &mut Session, seat: usize, Proposal { commands, .. }: Proposal) {
    record(session, seat, "declined", format!("{} order(s)", commands.len()));
    let command = commands.into_iter().map(|given| given.typed).collect();
    announce(session, seat, [What::CommandError { error: "the user declined these orders".into(), command }]);
}

fn record(session: &mut Session, seat: usize, action: &str, text: String) {
    let branch = session.branch_mut();
    let (seat, frame) = (branch.seats[seat].id().into(), branch.frame());
    branch.recorder.write(&Entry::Steering { seat, frame, action: action.into(), text });
}

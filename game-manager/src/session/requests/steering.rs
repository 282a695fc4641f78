//! What a person decides in a game: directives, questions, the clock, and who may give orders.

use super::orders::{announce, carry_out};
use crate::game::Game;
use crate::record::Entry;
use crate::record::ledger::{Account, DIRECTED, LIFTED, SUPERVISED};
use crate::session::handle::SeatRef;
use crate::session::seats::Proposal;
use crate::session::state::Session;
use serde_json::Value;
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

    /// Gives the player back every unit that the person has taken.
    pub async fn hand_back(&self) -> Result<()> {
        self.run(|session, seat| session.playable(seat).map(Game::hand_back)).await
    }

    /// The player reads the `reason` of a no.
    pub async fn decide(&self, batch: u32, approved: bool, reason: Option<String>) -> Result<()> {
        self.run(move |session, seat| {
            session.playable(seat)?;
            let proposal = session.branch_mut().seats[seat].steering.take_proposal(batch)?;
            if approved {
                approve(session, seat, proposal)
            } else {
                decline(session, seat, proposal, reason)
            }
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

/// What waits for an answer goes on waiting.
fn supervise(session: &mut Session, seat: usize, supervision: Supervision) {
    let before = std::mem::replace(&mut session.branch_mut().seats[seat].steering.supervision, supervision);
    if before == supervision {
        return;
    }
    record(session, seat, SUPERVISED, word(supervision));
    session.branch_mut().seats[seat].heed_supervision();
    if let (Supervision::Advise, Ok(game)) = (before, session.playable(seat)) {
        game.hand_back();
    }
}

fn approve(session: &mut Session, seat: usize, Proposal { caller, commands, .. }: Proposal) {
    let count = commands.len();
    record_about(session, seat, "approved", String::new(), commands.iter().map(|given| given.typed.clone()).collect());
    let mut news = Vec::new();
    for given in commands {
        let receipt = carry_out(session, seat, &caller, &given);
        news.extend(given.failure(receipt));
    }
    news.push(What::Notice { text: format!("the user approved your {count} order(s)") });
    announce(session, seat, news);
}

fn decline(session: &mut Session, seat: usize, Proposal { commands, .. }: Proposal, reason: Option<String>) {
    let commands: Vec<Value> = commands.into_iter().map(|given| given.typed).collect();
    let because = reason.as_ref().map(|reason| format!(", and says: {reason}")).unwrap_or_default();
    record_about(session, seat, "declined", reason.unwrap_or_default(), commands.clone());
    let error = format!("the user declined these orders{because}");
    announce(session, seat, [What::CommandError { error, command: commands.into() }]);
}

fn record(session: &mut Session, seat: usize, action: &str, text: String) {
    record_about(session, seat, action, text, Vec::new());
}

fn record_about(session: &mut Session, seat: usize, action: &str, text: String, commands: Vec<Value>) {
    let branch = session.branch_mut();
    let (seat, frame) = (branch.seats[seat].id().into(), branch.frame());
    branch.recorder.write(&Entry::Steering { seat, frame, action: action.into(), text, commands });
}

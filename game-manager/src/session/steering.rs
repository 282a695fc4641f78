//! What a person decides in a game: directives, questions, the clock, and who may give orders.

use super::Session;
use super::seat::Caller;
use crate::record::Entry;
use crate::record::ledger::{Account, DIRECTED, LIFTED, SUPERVISED};
use serde_json::Value;
use spec::command::{Command, Receipt};
use spec::event::What;
use spec::input::word;
use spec::steering::{Batch, SeatSteering, Supervision};

const MOST_BATCHES: usize = 8;
const ADVICE: &str = "the user commands this seat, so this was shown to them as advice and not carried out";

/// It is no part of the game, so a rewind leaves it as it is.
#[derive(Default)]
pub struct Steering {
    pub directive: Option<String>,
    pub supervision: Supervision,
    waiting: Vec<(Batch, Caller)>,
    last_batch: u32,
}

impl Steering {
    pub fn view(&self) -> SeatSteering {
        let approvals = self.waiting.iter().map(|(batch, _)| batch.clone()).collect();
        SeatSteering { directive: self.directive.clone(), supervision: self.supervision, approvals }
    }

    pub fn awaits_approval(&self) -> bool {
        !self.waiting.is_empty()
    }

    pub fn drop_batches(&mut self) {
        self.waiting.clear();
    }

    /// What heads each report.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        let directive =
            self.directive.as_ref().map(|text| format!("DIRECTIVE from your user, in force until replaced: {text}"));
        let supervision = match self.supervision {
            Supervision::None => None,
            Supervision::Approve => Some("Each game_command waits for your user's approval."),
            Supervision::Advise => Some("Your user commands this seat. Your orders are shown to them as advice."),
        };
        directive.into_iter().chain(supervision.map(String::from))
    }
}

fn is_talk(command: &Value) -> bool {
    Command::parse(command).is_ok_and(|command| command.is_talk())
}

impl Session {
    fn note_steering(&mut self, index: usize, action: &str, text: String) {
        self.recorder.write(&Entry::Steering {
            seat: self.seats[index].id.clone(),
            frame: self.frame,
            action: action.into(),
            text,
        });
    }

    fn must_be_on(&self) -> Result<(), String> {
        if self.ending.is_some() { Err("the game is over".into()) } else { Ok(()) }
    }

    /// `None` lifts the one in force.
    pub(super) fn direct(&mut self, index: usize, directive: Option<String>) -> Result<(), String> {
        self.must_be_on()?;
        let text = directive.clone().unwrap_or_default();
        self.note_steering(index, if directive.is_some() { DIRECTED } else { LIFTED }, text.clone());
        self.seats[index].steering.directive = directive;
        self.announce(index, vec![What::Directive { text }]);
        Ok(())
    }

    /// A client that is no agent is asked in its next report.
    pub(super) fn ask(&mut self, index: usize, text: String, in_report: bool) -> Result<(), String> {
        self.playable(index)?;
        self.note_steering(index, "question", text.clone());
        self.announce(index, in_report.then_some(What::Question { text }).into_iter().collect());
        Ok(())
    }

    /// Unlike a player's pause, no client can end this one.
    pub(super) fn hold(&mut self, index: usize, held: bool) -> Result<(), String> {
        self.must_be_on()?;
        if self.is_online() {
            return Err("an online game's clock is not ours to stop".into());
        }
        if self.held != held {
            self.note_steering(index, if held { "paused" } else { "resumed" }, String::new());
        }
        (self.held, self.paused) = (held, held);
        self.run.iter_mut().for_each(|run| run.set_paused(held));
        Ok(())
    }

    pub fn supervise(&mut self, index: usize, supervision: Supervision) -> Result<(), String> {
        self.must_be_on()?;
        if std::mem::replace(&mut self.seats[index].steering.supervision, supervision) != supervision {
            self.note_steering(index, SUPERVISED, word(supervision));
            self.seats[index].heed_supervision();
            let ids: Vec<u32> = self.seats[index].steering.waiting.iter().map(|(batch, _)| batch.id).collect();
            ids.into_iter().try_for_each(|id| self.decide(index, id, false))?;
        }
        Ok(())
    }

    /// For a game that goes on from an earlier manager's record. Nobody could approve an order without a dashboard.
    pub(super) fn steer_as_before(&mut self, index: usize, before: Account) {
        if before.directive.is_some() {
            drop(self.direct(index, before.directive));
        }
        if self.plan.limits.can_be_supervised
            || before.supervision == Supervision::Advise && !self.plan.program.headless
        {
            drop(self.supervise(index, before.supervision));
        }
    }

    /// So that an agent can save the game and end it. The user's choice stays in the record, for when it goes on.
    pub(super) fn let_agent_stop(&mut self, index: usize) {
        self.seats[index].steering.supervision = Supervision::None;
        self.seats[index].steering.drop_batches();
    }

    /// Ending or rewinding a game is an order too.
    pub fn may_decide(&self, index: usize, caller: &Caller) -> Result<(), String> {
        let is_supervised = self.seats[index].steering.supervision != Supervision::None;
        if is_supervised && !caller.is_person() && self.ending.is_none() {
            return Err("the user supervises this game, so only they may end or rewind it".into());
        }
        Ok(())
    }

    /// The receipts of a batch that the seat's supervision keeps from being carried out now.
    pub(super) fn intercept(
        &mut self,
        index: usize,
        caller: &Caller,
        commands: &[Value],
    ) -> Result<Option<Vec<Receipt>>, String> {
        let steering = &mut self.seats[index].steering;
        if caller.is_person() || !caller.may_command() || commands.iter().all(is_talk) {
            return Ok(None);
        }
        Ok(Some(match steering.supervision {
            Supervision::None => return Ok(None),
            Supervision::Approve if steering.waiting.len() >= MOST_BATCHES => {
                return Err(format!("{MOST_BATCHES} batches wait for the user's approval already; wait for that"));
            }
            Supervision::Approve => {
                let sound: Vec<Value> =
                    commands.iter().filter(|command| Command::parse(command).is_ok()).cloned().collect();
                if !sound.is_empty() {
                    steering.last_batch += 1;
                    let batch = Batch { id: steering.last_batch, participant: caller.name.clone(), commands: sound };
                    steering.waiting.push((batch, caller.clone()));
                }
                let detail = Some("not carried out yet: it waits for the user's approval".into());
                let waits = Receipt { ok: true, pending: true, detail, ..Receipt::default() };
                commands
                    .iter()
                    .map(|command| Command::parse(command).map_or_else(Receipt::refusal, |_| waits.clone()))
                    .collect()
            }
            Supervision::Advise => {
                let advise = |command: &Value| {
                    if is_talk(command) {
                        return self.one_command(index, caller, command);
                    }
                    let advice = Receipt { advice: true, ..Receipt::refusal(ADVICE) };
                    let receipt = Command::parse(command).map_or_else(Receipt::refusal, |_| advice);
                    self.note_order(index, caller, command, &receipt);
                    receipt
                };
                commands.iter().map(advise).collect()
            }
        }))
    }

    pub fn decide(&mut self, index: usize, id: u32, approved: bool) -> Result<(), String> {
        self.playable(index)?;
        let waiting = &mut self.seats[index].steering.waiting;
        let position = waiting.iter().position(|(batch, _)| batch.id == id).ok_or("that batch waits no longer")?;
        let (Batch { commands, .. }, caller) = waiting.remove(position);
        self.note_steering(
            index,
            if approved { "approved" } else { "declined" },
            format!("{} order(s)", commands.len()),
        );
        let news = if approved {
            let text = format!("the user approved your {} order(s)", commands.len());
            let fail = |command| {
                Some(What::CommandError { error: self.one_command(index, &caller, &command).error?, command })
            };
            commands.into_iter().filter_map(fail).chain([What::Notice { text }]).collect()
        } else {
            vec![What::CommandError { error: "the user declined these orders".into(), command: commands.into() }]
        };
        self.announce(index, news);
        Ok(())
    }
}

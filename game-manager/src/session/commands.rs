//! Commands on their way to a seat's game, and what they mean for the clock and the record.

use super::Session;
use super::charging::Ordered;
use super::ending::Ending;
use super::seat::Caller;
use crate::game::{Control, Outcome};
use crate::record::Entry;
use serde_json::Value;
use spec::command::{Command, Receipt};
use spec::event::What;

const MOST_COMMANDS: usize = 1000;

impl Session {
    pub fn command(&mut self, index: usize, caller: &Caller, commands: Vec<Value>) -> Result<Ordered, String> {
        if commands.len() > MOST_COMMANDS {
            return Err(format!("at most {MOST_COMMANDS} commands in one call; a selector orders many units at once"));
        }
        self.playable(index)?;
        if self.seats[index].catch_up(caller) {
            let time = spec::ids::clock_time(self.frame);
            return Err(format!(
                "nothing was done: the game was rewound to {time} since you last looked; look again, and decide anew"
            ));
        }
        if !caller.is_person() {
            self.enrol(index, caller)?;
        }
        self.order_when_due(index, caller, commands)
    }

    pub(super) fn carry_out(
        &mut self,
        index: usize,
        caller: &Caller,
        commands: &[Value],
    ) -> Result<Vec<Receipt>, String> {
        if let Some(receipts) = self.intercept(index, caller, commands)? {
            return Ok(receipts);
        }
        Ok(commands.iter().map(|command| self.one_command(index, caller, command)).collect())
    }

    pub(super) fn one_command(&mut self, index: usize, caller: &Caller, command: &Value) -> Receipt {
        let forbidden = Command::parse(command).ok().and_then(|command| self.forbids(index, &command, caller));
        let outcome = match (self.playable(index), forbidden) {
            (Err(error), _) => return Receipt::refusal(error),
            (Ok(_), Some(why)) => Outcome { receipt: Receipt::refusal(why), control: None },
            (Ok(game), None) => game.command(command, &caller.rights),
        };
        self.note_order(index, caller, command, &outcome.receipt);
        if caller.is_person()
            && outcome.control.is_none()
            && let Some(detail) = &outcome.receipt.detail
        {
            let text = format!("your user gave an order, so leave those units to it: {detail}");
            if Command::parse(command).is_ok_and(|command| !command.is_talk()) {
                self.announce(index, vec![What::Notice { text }]);
            }
        }
        match outcome.control {
            Some(Control::Resign) if self.is_online() => self.resign_online(),
            Some(Control::Resign) => self.end(Ending::Resigned(self.seats[index].team)),
            Some(Control::Post(text)) => {
                self.playable(index).into_iter().for_each(|game| game.post(&caller.name, text.clone()))
            }
            Some(control) => {
                self.paused = control == Control::Pause;
                self.run.iter_mut().for_each(|run| run.set_paused(self.paused));
            }
            None => {}
        }
        outcome.receipt
    }

    fn forbids(&self, index: usize, command: &Command, caller: &Caller) -> Option<&'static str> {
        let setup = &self.plan.settings.setup;
        let side_of = |index: usize| self.sides.get(self.seats[index].team.0 as usize);
        let is_rule_based = setup.rule_based_sides.contains(&u8::from(side_of(index) != side_of(0)));
        Some(match command {
            Command::Pause | Command::Unpause if self.is_online() => "an online game's clock is not ours to stop",
            Command::Pause | Command::Unpause if caller.seat.is_some() => "the clock belongs to the referee",
            Command::Unpause if self.held => "the user has paused the game; game_wait waits for them",
            _ if command.is_standing() && !setup.rules.standing_orders => {
                "this game's rules allow no standing orders; give direct ones"
            }
            Command::Delegate(_) if !setup.rules.autopilot && !is_rule_based => {
                "this game's rules allow no delegating; give the orders yourself"
            }
            _ => return None,
        })
    }

    pub(super) fn note_order(&mut self, index: usize, caller: &Caller, command: &Value, receipt: &Receipt) {
        self.recorder.write(&Entry::Order {
            seat: self.seats[index].id.clone(),
            frame: self.frame,
            participant: caller.name.clone(),
            command: command.clone(),
            receipt: receipt.clone(),
        });
    }
}

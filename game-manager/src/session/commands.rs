//! Commands on their way to a seat's game, and what they mean for the clock and the record.

use super::Session;
use super::ending::Ending;
use super::seat::Caller;
use crate::game::Control;
use crate::record::Entry;
use serde_json::Value;
use spec::command::{Command, Receipt};

const MOST_COMMANDS: usize = 1000;

impl Session {
    pub fn command(&mut self, index: usize, caller: &Caller, commands: &[Value]) -> Result<Vec<Receipt>, String> {
        if commands.len() > MOST_COMMANDS {
            return Err(format!("at most {MOST_COMMANDS} commands in one call; a selector orders many units at once"));
        }
        self.playable(index)?;
        if !caller.is_person() {
            self.enrol(index, caller)?;
        }
        if let Some(receipts) = self.intercept(index, caller, commands)? {
            return Ok(receipts);
        }
        Ok(commands.iter().map(|command| self.one_command(index, caller, command)).collect())
    }

    pub(super) fn one_command(&mut self, index: usize, caller: &Caller, command: &Value) -> Receipt {
        let (is_online, is_held) = (self.is_online(), self.held);
        let outcome = match self.playable(index) {
            Ok(_) if is_online && matches!(Command::parse(command), Ok(Command::Pause | Command::Unpause)) => {
                return Receipt {
                    error: Some("an online game's clock is not ours to stop".into()),
                    ..Receipt::default()
                };
            }
            Ok(_) if is_held && Command::parse(command) == Ok(Command::Unpause) => {
                return Receipt {
                    error: Some("the user has paused the game; game_wait waits for them".into()),
                    ..Receipt::default()
                };
            }
            Ok(game) => game.command(command, &caller.rights),
            Err(error) => return Receipt { error: Some(error), ..Receipt::default() },
        };
        self.note_order(index, caller, command, &outcome.receipt);
        match outcome.control {
            Some(Control::Resign) if is_online => self.resign_online(),
            Some(Control::Resign) => self.end(Ending::Resigned(index)),
            Some(control) => {
                self.paused = control == Control::Pause;
                self.run.iter_mut().for_each(|run| run.set_paused(self.paused));
            }
            None => {}
        }
        outcome.receipt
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

//! Scripts in a game: who may run them, and their place in the record.

use super::Session;
use super::seat::Caller;
use crate::game::scripts::{Licence, ScriptedOrder};
use crate::record::Entry;
use spec::learning::{Edition, ScriptView};
use spec::steering::Supervision;

impl Session {
    pub fn run_script(&mut self, index: usize, caller: &Caller, edition: Edition) -> Result<ScriptView, String> {
        let rules = self.plan.settings.setup.rules;
        if !rules.scripts {
            return Err("this game's rules allow no scripts".into());
        }
        if !caller.may_command() {
            return Err("only a participant who commands units may run a script".into());
        }
        if self.seats[index].steering.supervision != Supervision::None {
            return Err("the user supervises this game's orders, and a script's would pass them by".into());
        }
        let (licence, source) =
            (Licence { rights: caller.rights.clone(), standing_orders: rules.standing_orders }, edition.source.clone());
        let view = self.playable(index)?.load_script(edition, &caller.name, licence)?;
        self.note_script(index, caller, &view, false, source);
        self.note_scripted_orders();
        Ok(view)
    }

    pub fn stop_script(&mut self, index: usize, caller: &Caller, name: &str) -> Result<ScriptView, String> {
        let view = self.playable(index)?.stop_script(name, &caller.name, &caller.rights)?;
        self.note_script(index, caller, &view, true, None);
        Ok(view)
    }

    pub(super) fn note_scripted_orders(&mut self) {
        for seat in &mut self.seats {
            let orders = seat.game.iter_mut().flat_map(|game| game.scripted_orders.drain(..));
            for ScriptedOrder { script, command, receipt } in orders {
                let (seat, participant) = (seat.id.clone(), format!("script {script}"));
                self.recorder.write(&Entry::Order { seat, frame: self.frame, participant, command, receipt });
            }
        }
    }

    fn note_script(&mut self, index: usize, caller: &Caller, view: &ScriptView, stopped: bool, source: Option<String>) {
        let (seat, participant, name) = (self.seats[index].id.clone(), caller.name.clone(), view.name.clone());
        self.recorder.write(&Entry::Script { seat, frame: self.frame, participant, name, stopped, source });
    }
}

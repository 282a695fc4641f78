//! Scripts in a game: who may run them, and their place in the record.

use crate::game::scripts::Licence;
use crate::record::Entry;
use crate::session::caller::Caller;
use crate::session::handle::SeatRef;
use crate::session::state::Session;
use spec::learning::{Edition, ScriptView};
use spec::{Result, fail};

impl SeatRef {
    pub async fn run_script(&self, caller: &Caller, edition: Edition) -> Result<ScriptView> {
        let rules = self.settings().setup.rules;
        if !rules.scripts {
            fail!(Forbidden, "this game's rules allow no scripts");
        }
        if !caller.may_command() {
            fail!(Forbidden, "only a participant who commands units may run a script");
        }
        let licence = Licence { rights: caller.rights.clone(), standing_orders: rules.standing_orders };
        self.run_as(caller, |session, seat, caller| {
            if session.branch().seats[seat].steering.decisions.is_supervised() {
                fail!(Forbidden, "the user supervises this game's orders, and a script's would pass them by");
            }
            session.open_to_orders(seat)?;
            let source = edition.source.clone();
            let view = session.branch_mut().seats[seat].load_script(edition, &caller.name, licence)?;
            super::players::credit(session, seat, caller);
            record(session, seat, caller, &view, Change::Started { source });
            Ok(view)
        })
        .await
    }

    pub async fn stop_script(&self, caller: &Caller, name: String) -> Result<ScriptView> {
        self.run_as(caller, move |session, seat, caller| {
            let view = session.playable(seat)?.stop_script(&name, &caller.name, &caller.rights)?;
            record(session, seat, caller, &view, Change::Stopped);
            Ok(view)
        })
        .await
    }
}

enum Change {
    Started { source: Option<String> },
    Stopped,
}

fn record(session: &mut Session, seat: usize, caller: &Caller, view: &ScriptView, change: Change) {
    let (stopped, source) = match change {
        Change::Started { source } => (false, source),
        Change::Stopped => (true, None),
    };
    let branch = session.branch_mut();
    let (frame, participant, name) = (branch.frame(), caller.name.clone(), view.name.clone());
    let seat = &mut branch.seats[seat];
    branch.recorder.write(&Entry::Script { seat: seat.id().into(), frame, participant, name, stopped, source });
    seat.record_scripted_orders(&mut branch.recorder);
}

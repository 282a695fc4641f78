//! Chooses the events that a pushed digest carries.

use super::json;
use crate::game::Game;
use crate::game::log::is_minor;
use crate::game::participant::Participant;
use spec::event::{Event, EventType};

const MOST_EVENTS: usize = 30;

/// The events chosen, and the number left out.
pub fn events(game: &Game, reader: &Participant) -> (Vec<Event>, usize) {
    use EventType::{CommandError, Directive, EventsLost, Init, Question, Release, ScriptWake, UnitFinished};
    let all = json::events(game, reader.place.cursor);
    let rank = |kind: EventType| match kind {
        Init | Release | CommandError | EventsLost | Directive | Question | ScriptWake => Some(0),
        _ if reader.wake.events.contains(&kind) => Some(1),
        UnitFinished => Some(2),
        _ => (!is_minor(kind)).then_some(3),
    };
    let mut chosen: Vec<(usize, usize)> =
        all.iter().enumerate().filter_map(|(index, event)| Some((rank(event.kind())?, index))).collect();
    chosen.sort_unstable();
    chosen.truncate(MOST_EVENTS);
    chosen.sort_unstable_by_key(|&(_, index)| index);
    (chosen.iter().map(|&(_, index)| all[index].clone()).collect(), all.len() - chosen.len())
}

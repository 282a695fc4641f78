//! What a record shows that a game's rules forbid.

use super::{Entry, Record, Settings};
use spec::command::Command;
use spec::ids::clock_time;
use spec::input::word;
use spec::result::FaultKind;
use spec::setup::SEAT;
use spec::standing::GameArea;
use std::collections::BTreeMap;

impl Settings {
    /// 0 for the first seat's. Seats are g7, g7b, g7c and so on, and that side's come first.
    pub fn side_of(&self, seat: &str) -> u8 {
        let index = seat.bytes().last().filter(u8::is_ascii_lowercase).map_or(0, |letter| letter - b'a');
        u8::from(usize::from(index) > self.setup.allies.iter().filter(|ally| *ally == SEAT).count())
    }

    fn breach(&self, entry: &Entry) -> Option<String> {
        let rules = self.setup.rules;
        match entry {
            Entry::Order { participant, .. } if participant.starts_with("script ") && !rules.scripts => {
                Some("a script gave orders".into())
            }
            Entry::Order { seat, command, receipt, .. } if receipt.ok && !receipt.pending => {
                let command = Command::parse(command).ok()?;
                let mut given = command.planned().into_iter().chain([command]);
                match given.find(|command| self.allow_command(command, self.side_of(seat)).is_err())? {
                    Command::Delegate(_) => Some("it delegated to the built-in play".into()),
                    _ => Some("it gave standing orders".into()),
                }
            }
            Entry::Result { seat, result, .. } if !self.allow_delegating(self.side_of(seat)) => {
                (!result.delegated.is_empty())
                    .then(|| format!("the built-in play had {}", GameArea::list(&result.delegated)))
            }
            Entry::BuiltIn { seat, .. } if !self.allow_delegating(self.side_of(seat)) => {
                Some("the built-in play gave orders".into())
            }
            Entry::Script { .. } if !rules.scripts => Some("it ran a script".into()),
            Entry::Checkpoint(_) if !rules.rewind => Some("it took a checkpoint".into()),
            Entry::Branch { .. } if !rules.rewind => Some("it was rewound".into()),
            Entry::Steering { action, .. } => Some(format!("a person stepped in ({})", word(action))),
            _ => None,
        }
    }
}

impl Record {
    /// Each kind once, with the time of the first. The settings are those that it should have had.
    pub fn breaches(&self, settings: &Settings) -> Vec<String> {
        let (mut found, mut now) = (BTreeMap::new(), 0);
        for entry in &self.entries {
            if let Entry::State { frame, .. } | Entry::Order { frame, .. } = entry {
                now = *frame;
            }
            if let Some(breach) = settings.breach(entry) {
                found.entry(breach).or_insert(now);
            }
        }
        found.into_iter().map(|(breach, frame)| format!("{breach}, at {}", clock_time(frame))).collect()
    }

    /// The side that resigned or forfeited, which no replay shows.
    pub fn conceded_by(&self, settings: &Settings) -> Option<u8> {
        self.entries.iter().find_map(|entry| match entry {
            Entry::Order { seat, command, receipt, .. } if receipt.ok && !receipt.pending => {
                matches!(Command::parse(command), Ok(Command::Resign)).then(|| settings.side_of(seat))
            }
            Entry::Result { seat, result, .. } => {
                result.faults.iter().any(|fault| fault.kind == FaultKind::Forfeit).then(|| settings.side_of(seat))
            }
            _ => None,
        })
    }
}

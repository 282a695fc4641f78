//! What the person has asked for the next game. It is kept in the write-dir, since another manager may start that game.

use super::Manager;
use crate::session::SeatRef;
use crate::system::files;
use serde::{Deserialize, Serialize};
use spec::input::to_json;
use spec::setup::Supervision;
use spec::{Result, error};
use std::path::PathBuf;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Wishes {
    pub directive: Option<String>,
    pub supervision: Option<Supervision>,
}

impl Manager {
    /// A manager without a dashboard plays for a program, and leaves them for one with a person.
    fn wishes_file(&self) -> Option<PathBuf> {
        self.limits.can_be_supervised.then(|| self.write_dir().join("next-game.json"))
    }

    pub(super) fn wishes(&self) -> Wishes {
        let kept = self.wishes_file().and_then(|file| std::fs::read(file).ok());
        kept.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    pub(super) fn wish(&self, change: impl FnOnce(&mut Wishes)) -> Result<()> {
        let (Some(file), mut wishes) = (self.wishes_file(), self.wishes()) else { return Ok(()) };
        change(&mut wishes);
        files::replace(&file, to_json(&wishes).as_bytes())
            .map_err(|error| error!(Storage, "cannot keep that for the next game: {error}"))?;
        self.signals.steering.send_replace(());
        Ok(())
    }

    /// For a game that has just been launched. The person's choice comes before `supervision`.
    pub(super) fn grant_wishes(&self, seat: &SeatRef, supervision: Option<Supervision>) {
        let wishes = self.wishes();
        drop(self.wishes_file().map(std::fs::remove_file));
        seat.steer_from_start(wishes.directive, wishes.supervision.or(supervision));
    }
}

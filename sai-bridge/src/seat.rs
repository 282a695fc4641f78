//! One AI's place in the engine, and what has happened to it since the last tick.

use crate::backlog::Backlog;
use crate::engine::Engine;
use spec::link::Happening;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub struct Seat {
    pub engine: Engine,
    backlog: Mutex<Backlog>,
}

impl Seat {
    pub fn new(engine: Engine) -> Self {
        Self { engine, backlog: Mutex::default() }
    }

    pub fn record(&self, happening: Happening) {
        let frame = self.engine.frame();
        self.backlog().push(frame, happening);
    }

    pub fn backlog(&self) -> MutexGuard<'_, Backlog> {
        self.backlog.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

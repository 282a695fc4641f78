//! Runs players' Luau within budgets: a scene goes in, and deeds come out.

mod literal;
mod thread;
mod vm;

pub use thread::Sandbox;

use crate::game::Game;
use crate::game::scripts::{Licence, Turn};
use spec::Result;
use spec::event::Event;
use spec::learning::{Edition, ScriptView};
use std::collections::BTreeMap;

pub const API: &str = include_str!("api.txt");
pub const LONGEST_SOURCE: usize = 32 << 10;

/// Those of one game's running scripts, by name.
#[derive(Default)]
pub struct Interpreters(BTreeMap<String, Sandbox>);

impl Interpreters {
    /// One that fails to load has changed nothing, and leaves any of the same name running.
    pub fn load(&mut self, game: &mut Game, edition: Edition, owner: &str, licence: Licence) -> Result<ScriptView> {
        game.may_add_script(&edition, owner, &licence.rights)?;
        let (name, mut first) = (edition.name.clone(), None);
        if let Some(source) = &edition.source {
            let failed = format!("script {name} did not load, and nothing has changed");
            let (sandbox, turn) = start(game, source, None).map_err(|why| why.context(failed))?;
            self.0.insert(name, sandbox);
            first = Some(turn);
        }
        Ok(game.add_script(edition, owner, licence, first))
    }

    /// Gives each running script its turn, after a tick with these events.
    pub fn tick(&mut self, game: &mut Game, events: &[Event]) {
        let mut before = std::mem::take(&mut self.0);
        for index in 0..game.scripts.len() {
            let script = &game.scripts[index];
            match script.source() {
                _ if !script.is_running() => {}
                None => game.tick_native(index),
                Some(source) => {
                    let name = script.view.name.clone();
                    let sandbox = match before.remove(&name) {
                        Some(sandbox) => Ok(sandbox),
                        // It comes from a checkpoint, and its top level has had its effect already.
                        None => start(game, source, script.state()).map(|(sandbox, _)| sandbox),
                    };
                    let turn =
                        sandbox.and_then(|sandbox| self.0.entry(name).or_insert(sandbox).tick(game.scene(events)));
                    game.take_turn(index, turn);
                }
            }
        }
    }
}

fn start(game: &Game, source: &str, state: Option<&str>) -> Result<(Sandbox, Turn)> {
    let sandbox = Sandbox::new(game.kind_facts())?;
    let turn = sandbox.load(source.to_owned(), state.map(str::to_owned), game.scene(&[]))?;
    Ok((sandbox, turn))
}

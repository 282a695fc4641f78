//! A player's script as a behaviour.

use super::{Behaviour, Output};
use crate::game::catalog::Kind;
use crate::game::outbox::Intent;
use crate::game::report::json;
use crate::game::world::{Enemy, Unit, World};
use crate::sandbox::{Deed, EnemyRow, KindFacts, OwnRow, Sandbox, Scene, Turn};

use spec::UnitId;
use spec::event::Event;
use std::collections::BTreeMap;

pub struct Luau {
    pub source: String,
    /// Its `state` table as Luau source; `None` until the top level has run.
    pub state: Option<String>,

    sandbox: Option<Sandbox>,

    pub news: News,
}

/// What the next tick shows besides the world.
#[derive(Default)]
pub struct News {
    pub events: Vec<Event>,
    pub squads: BTreeMap<UnitId, String>,
}

/// What a script gives besides its orders to units.
pub enum Extra {
    Command(serde_json::Value),
    Note(String),
    Wake(String),
    Print(String),
    /// It has no handler left.
    Done,
    Failed(String),
}

/// A copy starts an interpreter of its own, as one from a checkpoint does.
impl Clone for Luau {
    fn clone(&self) -> Self {
        Self::new(self.source.clone(), self.state.clone())
    }
}

impl Luau {
    pub fn new(source: String, state: Option<String>) -> Self {
        Self { source, state, sandbox: None, news: News::default() }
    }

    pub fn shut_down(&mut self) {
        self.sandbox = None;
    }

    fn turn(&mut self, world: &World) -> Result<Turn, String> {
        let News { events, squads } = std::mem::take(&mut self.news);
        let sandbox = match self.sandbox.take() {
            Some(sandbox) => sandbox,
            None => {
                let sandbox = Sandbox::new(world.board.catalog.all().map(|kind| (kind.def.id, facts(kind))).collect())?;
                let loaded = sandbox.load(self.source.clone(), self.state.clone(), scene(world, &squads))?;
                if self.state.is_none() {
                    self.sandbox = Some(sandbox);
                    return Ok(loaded);
                }
                sandbox
            }
        };
        self.sandbox.insert(sandbox).tick(Scene { events, ..scene(world, &squads) })
    }
}

impl Behaviour for Luau {
    fn tick(&mut self, world: &World, out: &mut Output) {
        let Turn { deeds, state, has_handlers } = match self.turn(world) {
            Ok(turn) => turn,
            Err(why) => return out.extras.push(Extra::Failed(why)),
        };
        self.state = Some(state);
        for deed in deeds {
            match deed {
                Deed::Move(unit, to) => out.order(unit, Intent::Move(to)),
                Deed::Fight(unit, to) => out.order(unit, Intent::Fight(to)),
                Deed::Attack(unit, target) => out.order(unit, Intent::Attack(target)),
                Deed::Stop(unit) => out.order(unit, Intent::Stop),
                Deed::Command(command) => out.extras.push(Extra::Command(command)),
                Deed::Note(text) => out.extras.push(Extra::Note(text)),
                Deed::Wake(text) => out.extras.push(Extra::Wake(text)),
                Deed::Print(text) => out.extras.push(Extra::Print(text)),
            }
        }
        out.extras.extend((!has_handlers).then_some(Extra::Done));
    }
}

fn facts(kind: &Kind) -> KindFacts {
    KindFacts {
        name: kind.name().to_owned(),
        role: kind.role,
        cost: kind.def.cost,
        max_health: kind.def.health,
        speed: kind.def.speed,
        range: kind.range,
        dps: kind.damage_per_second,
        air_dps: kind.air_damage_per_second,
        movement: kind.movement,
        army: kind.is_army(),
    }
}

fn scene(world: &World, squads: &BTreeMap<UnitId, String>) -> Scene {
    let own = |unit: &Unit| OwnRow {
        id: unit.id,
        def: unit.def,
        x: unit.pos.x,
        z: unit.pos.z,
        health: unit.health,
        finished: unit.is_finished(),
        doing: unit.errand().into(),
        squad: squads.get(&unit.id).cloned(),
        states: unit.condition.states.clone(),
    };
    let foe = |enemy: &Enemy| EnemyRow {
        id: enemy.id,
        def: enemy.def,
        x: enemy.pos.x,
        z: enemy.pos.z,
        health: enemy.health,
        in_sight: enemy.in_sight,
        remembered: !enemy.present,
        states: enemy.condition.states.clone(),
    };
    Scene {
        frame: world.frame,
        size: world.board.size(),
        base: world.base(),
        enemy_base: world.enemy_base(),
        economy: world.economy,
        units: world.units.values().map(own).collect(),
        enemies: world.enemies.values().map(foe).collect(),
        spots: json::spots(world),
        events: Vec::new(),
    }
}

//! A rule-based player. It decides at a model's pace, from what it observes, and leaves the rest
//! to standing orders.

mod army;
mod economy;

use serde_json::Value;
use spec::observation::{EnemyView, Observation, Role, UnitView};
use spec::{Frame, Pos, SECOND};
use std::collections::BTreeMap;

pub const DECISION_INTERVAL: Frame = 15 * SECOND;

#[derive(Default)]
pub struct Player {
    army: army::Army,
    orders: Orders,
}

impl Player {
    pub fn decide(&mut self, seen: &Observation) -> Vec<Value> {
        let view = View(seen);
        economy::decide(&view, &mut self.orders, self.army.attacking);
        self.army.decide(&view, &mut self.orders);
        std::mem::take(&mut self.orders.commands)
    }
}

#[derive(Default)]
struct Orders {
    commands: Vec<Value>,
    standing: BTreeMap<String, Value>,
}

impl Orders {
    fn give(&mut self, command: Value) {
        self.commands.push(command);
    }

    /// Gives a standing order unless it is the one last given under this key. Returns whether it did.
    fn keep(&mut self, key: impl Into<String>, command: Value) -> bool {
        let is_new = self.standing.insert(key.into(), command.clone()).as_ref() != Some(&command);
        if is_new {
            self.give(command);
        }
        is_new
    }
}

struct View<'a>(&'a Observation);

impl View<'_> {
    fn seconds(&self) -> u32 {
        self.0.frame / SECOND
    }

    fn own(&self, role: Role) -> impl Iterator<Item = &UnitView> {
        self.0.units.iter().filter(move |unit| unit.role == role)
    }

    fn enemies(&self) -> impl Iterator<Item = &EnemyView> {
        self.0.enemies.iter().chain(&self.0.remembered_enemies)
    }

    fn enemy_value(&self, roles: &[Role]) -> f32 {
        let matching = self.enemies().filter(|enemy| enemy.role.is_some_and(|role| roles.contains(&role)));
        matching.filter_map(|enemy| enemy.cost).sum()
    }

    /// A share of the way from our base to the enemy's, coarse enough to stay the same for a while.
    fn on_the_way(&self, share: f32) -> Pos {
        coarse(self.0.base + (self.0.enemy_base - self.0.base) * share)
    }
}

fn coarse(pos: Pos) -> Pos {
    const STEP: f32 = 100.0;
    Pos::new((pos.x / STEP).floor() * STEP, (pos.z / STEP).floor() * STEP)
}

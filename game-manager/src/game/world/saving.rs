//! The world's part of a checkpoint.

use super::{Enemy, Unit, World};
use crate::game::board::Board;
use crate::game::dialect::upgrades::Upgrades;
use crate::game::log::EventLog;
use crate::game::saved;
use spec::link::Init;
use std::sync::Arc;

impl World {
    pub(in crate::game) fn save(&self) -> saved::World {
        let units = self.units.values().chain(self.dying.values().map(|(_, unit)| unit));
        saved::World {
            frame: self.frame,
            ground: self.board.terrain.ground().clone(),
            spots: self.board.spots.clone(),
            vents: self.board.vents.clone(),
            start: self.start,
            totals: Some(self.totals),
            has_seen_enemy_mex: self.has_seen_enemy_mex,
            units: units
                .map(|&Unit { id, def, pos, progress, maker, .. }| saved::Unit { id, def, pos, progress, maker })
                .collect(),
            enemies: self.enemies.values().map(Enemy::save).collect(),
            dead: self.dead.clone(),
            ruins: self.ruins.clone(),
            havens: self.havens.clone(),
            wrecks: self.wrecks().copied().collect(),
            last_seen: self.last_seen.iter().map(|&seen| seen.min(self.frame)).collect(),
        }
    }

    pub(in crate::game) fn restore(saved: saved::World, init: Init, upgrades: Upgrades, log: &EventLog) -> Self {
        let board = Board::new(Init { ground: saved.ground, spots: saved.spots, ..init }, upgrades);
        let unit = |saved::Unit { id, def, pos, progress, maker }| {
            (id, Unit { id, def, pos, progress, maker, ..Unit::default() })
        };
        let mut world = Self {
            frame: saved.frame,
            start: saved.start,
            totals: saved.totals.unwrap_or_default(),
            has_seen_enemy_mex: saved.has_seen_enemy_mex,
            units: saved.units.into_iter().map(unit).collect(),
            enemies: saved.enemies.into_iter().map(|enemy| (enemy.id, Enemy::restore(enemy))).collect(),
            dead: saved.dead,
            ruins: saved.ruins,
            havens: saved.havens,
            hidden_wrecks: saved.wrecks,
            last_seen: saved.last_seen,
            ..Self::new(Arc::new(Board { vents: saved.vents, ..board }))
        };
        if saved.totals.is_none() {
            log.since(Default::default()).for_each(|event| world.count(event));
        }
        world
    }
}

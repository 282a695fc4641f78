//! What a seat has built. Each unit counts once, when it is first finished, and its loss takes all of that away again, so
//! no round of orders adds to `built - lost` without adding to what stands.

use super::{Unit, World};
use spec::link::Seen;
use spec::{DefId, UnitId};

impl World {
    /// What no builder began is not the seat's work. Nor is the free factory, which is finished before it has a maker.
    pub(super) fn count_finished(&mut self, id: UnitId) {
        let Some(unit) = self.units.get_mut(&id) else { return };
        let is_new = !std::mem::replace(&mut unit.was_finished, true);
        if is_new && unit.maker.is_some() {
            self.totals.built += self.board.catalog.get(unit.def).def.cost;
        }
    }

    /// Only the difference in cost was paid for.
    pub(super) fn count_morph(&mut self, old: &Unit, new: &Seen) {
        let def = new.def.or_else(|| self.units.get(&new.id).map(|unit| unit.def));
        let gain = self.cost_of(def.unwrap_or(old.def)) - self.worth(old);
        self.totals.built += gain.max(0.0);
        self.totals.lost += (-gain).max(0.0);
    }

    /// One that is being reclaimed is worth what it was, though its progress falls.
    pub(super) fn worth(&self, unit: &Unit) -> f32 {
        (self.cost_of(unit.def) * if unit.was_finished { 1.0 } else { unit.progress }).round()
    }

    fn cost_of(&self, def: DefId) -> f32 {
        self.board.catalog.get(def).def.cost
    }
}

//! Keeps missiles loading, as the game's interface does for a person. To build a silo is to order its missiles.

use super::Output;
use crate::game::dialect::cmd;
use crate::game::outbox::{Custom, Intent};
use crate::game::world::World;
use spec::link::{Key, Mode};
use spec::{Frame, SECOND, UnitId};
use std::collections::BTreeMap;

pub const MOST_MISSILES: u16 = 100;
/// Longer than it takes for an order to show in a unit's stockpile.
pub const EVERY: Frame = 3 * SECOND;
/// One in the works, and one waiting.
const ON_ORDER: u16 = 2;

pub fn tick(world: &World, limits: &BTreeMap<UnitId, u16>, out: &mut Output) {
    for unit in world.units.values().filter(|unit| unit.is_finished()) {
        let Some((ready, ordered)) = unit.condition.stockpile else { continue };
        let wanted = limits.get(&unit.id).unwrap_or(&MOST_MISSILES).saturating_sub(ready).min(ON_ORDER);
        let keys = if ordered > wanted { vec![Key::RightClick] } else { Vec::new() };
        let intent = Intent::Custom(Custom { id: cmd::STOCKPILE, keys, ..Custom::default() });
        out.orders.extend((0..ordered.abs_diff(wanted)).map(|_| (unit.id, intent.clone(), Mode::Aside)));
    }
}

//! The summary that closes a game.

use super::{economy, fights};
use crate::game::Game;
use crate::game::text::some_of;
use spec::SECOND;
use spec::event::What;
use std::collections::BTreeMap;

pub fn lines(game: &Game) -> Vec<String> {
    let world = &game.world;
    let (mut killers, mut heroes) = (BTreeMap::new(), BTreeMap::new());
    let mut minutes: BTreeMap<u32, (f32, f32)> = BTreeMap::new();
    for event in game.log.since(Default::default()) {
        let (lost, killed) = minutes.entry(event.frame / (60 * SECOND)).or_default();
        let (by_kind, sum, by, value) = match &event.what {
            What::UnitDestroyed { by, value, .. } => (&mut killers, lost, by, value),
            What::EnemyDestroyed { by, value, .. } => (&mut heroes, killed, by, value),
            _ => continue,
        };
        *sum += value;
        *by_kind.entry(fights::attacker(world, by).unwrap_or("unseen".into())).or_insert(0.0) += value;
    }
    let chief = |lead: &str, by_kind: BTreeMap<String, f32>| {
        let mut by_kind = Vec::from_iter(by_kind);
        by_kind.sort_by(|a, b| b.1.total_cmp(&a.1));
        let each = by_kind.iter().map(|(name, value)| format!("{name} {value:.0}"));
        (!by_kind.is_empty()).then(|| format!("{lead}: {}", some_of(each, 4, ", ")))
    };
    let turning = |lead: &str, sign: f32| {
        let gain = |(lost, killed): &(f32, f32)| (killed - lost) * sign;
        let (minute, trade) =
            minutes.iter().max_by(|a, b| gain(a.1).total_cmp(&gain(b.1))).filter(|it| gain(it.1) > 0.0)?;
        Some(format!("{lead} minute began at {minute}:00: lost {:.0}, killed {:.0}", trade.0, trade.1))
    };
    let parts = [
        economy::totals(world),
        Some(economy::map_control(world)),
        chief("Your kills were by", heroes),
        chief("Your losses were to", killers),
        turning("Your best", 1.0),
        turning("Your worst", -1.0),
    ];
    parts.into_iter().flatten().collect()
}

//! Thousands of hits and deaths, told as a line for each place.

use super::text::{Cluster, clusters, tally};
use crate::game::world::World;
use spec::event::{Event, What};

pub fn lines<'a>(world: &World, events: impl Iterator<Item = &'a Event>) -> Vec<String> {
    let placed = events.filter_map(|event| match &event.what {
        What::UnitDamaged { unit, .. } => Some((unit.pos, &event.what)),
        What::UnitDestroyed { unit, value, .. } if *value > 0.0 => Some((unit.pos, &event.what)),
        What::EnemyDestroyed { enemy, .. } => Some((enemy.pos?, &event.what)),
        _ => None,
    });
    let mut fights: Vec<_> = clusters(placed).iter().map(|fight| describe(world, fight)).collect();
    fights.sort_by(|a, b| b.0.total_cmp(&a.0));
    fights.into_iter().map(|(_, line)| line).collect()
}

/// The value at stake, and the line.
fn describe(world: &World, fight: &Cluster<&What>) -> (f32, String) {
    let (mut lost, mut killed) = ((Vec::new(), 0.0), (Vec::new(), 0.0));
    let mut hit = std::collections::BTreeMap::new();
    let mut attackers = std::collections::BTreeSet::new();
    for what in &fight.items {
        match what {
            What::UnitDestroyed { unit, value, .. } => {
                lost.0.push(unit.unit_name.as_str());
                lost.1 += value;
            }
            What::EnemyDestroyed { enemy, value, .. } => {
                killed.0.push(enemy.enemy_name.as_deref().unwrap_or("unknown"));
                killed.1 += value;
            }
            What::UnitDamaged { unit, by, .. } => {
                hit.insert(unit.unit, unit.unit_name.as_str());
                if !by.attacker.is_some_and(|id| world.units.contains_key(&id)) {
                    attackers.insert(by.attacker_name.as_deref().unwrap_or("unseen"));
                }
            }
            _ => {}
        }
    }
    let side = |verb, (names, value): &(Vec<&str>, f32)| {
        (!names.is_empty()).then(|| format!("{verb} {} ({value:.0})", tally(names.iter().copied())))
    };
    let mut parts: Vec<String> = [side("lost", &lost), side("killed", &killed)].into_iter().flatten().collect();
    if parts.is_empty() {
        parts.push(format!("{} hit", tally(hit.into_values())));
    }
    if killed.0.is_empty() && !attackers.is_empty() {
        parts.push(format!("by {}", super::text::some_of(attackers, 3, ", ")));
    }
    (lost.1 + killed.1, format!("Fight at {}: {}", world.board.describe(fight.centre), parts.join("; ")))
}

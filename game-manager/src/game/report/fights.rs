//! Thousands of hits and deaths, told as a line for each place.

use crate::game::text::{Cluster, clusters, tally, weighed_tally};
use crate::game::world::World;
use spec::event::{Event, What};
use spec::observation::Role;

const MOST: usize = 4;

/// The largest fights, and the sum of all if there were more.
pub fn lines<'a>(world: &World, events: impl Iterator<Item = &'a Event>) -> Vec<String> {
    let placed = events.filter_map(|event| match &event.what {
        What::UnitDamaged { unit, .. } => Some((unit.pos, &event.what)),
        What::UnitDestroyed { unit, value, .. } if *value > 0.0 => Some((unit.pos, &event.what)),
        What::EnemyDestroyed { enemy, .. } => Some((enemy.pos?, &event.what)),
        _ => None,
    });
    let fights = clusters(placed);
    let line = |fight: &Cluster<&What>| {
        let (stake, told) = describe(world, &fight.items);
        (stake, format!("Fight at {}: {told}", world.board.describe(fight.centre)))
    };
    let mut lines: Vec<_> = fights.iter().map(line).collect();
    lines.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut lines: Vec<String> = lines.into_iter().take(MOST).map(|(_, line)| line).collect();
    if fights.len() > MOST {
        let all: Vec<&What> = fights.iter().flat_map(|fight| fight.items.iter().copied()).collect();
        lines.push(format!("All {} fights: {}", fights.len(), describe(world, &all).1));
    }
    lines
}

/// The value at stake, and what happened.
fn describe(world: &World, fight: &[&What]) -> (f32, String) {
    let (mut lost, mut killed) = ((Vec::new(), 0.0), (Vec::new(), 0.0));
    let mut hit = std::collections::BTreeMap::new();
    let mut attackers = std::collections::BTreeMap::new();
    for what in fight {
        match what {
            What::UnitDestroyed { unit, value, .. } => {
                // A lost mex matters more than it cost.
                let is_mex = world.board.catalog.find(&unit.unit_name).is_some_and(|kind| kind.role == Role::Mex);
                lost.0.push((unit.unit_name.as_str(), if is_mex { value * 5.0 } else { *value }));
                lost.1 += value;
            }
            What::EnemyDestroyed { enemy, value, .. } => {
                killed.0.push((enemy.enemy_name.as_deref().unwrap_or("unknown"), *value));
                killed.1 += value;
            }
            What::UnitDamaged { unit, by, damage } => {
                hit.insert(unit.unit, unit.unit_name.as_str());
                if !by.attacker.is_some_and(|id| world.units.contains_key(&id)) {
                    *attackers.entry(by.attacker_name.as_deref().unwrap_or("unseen")).or_insert(0.0) += damage;
                }
            }
            _ => {}
        }
    }
    let side = |verb, (names, value): &(Vec<(&str, f32)>, f32)| {
        (!names.is_empty()).then(|| format!("{verb} {} ({value:.0})", weighed_tally(names.iter().copied())))
    };
    let mut parts: Vec<String> = [side("lost", &lost), side("killed", &killed)].into_iter().flatten().collect();
    if parts.is_empty() {
        parts.push(format!("{} hit", tally(hit.into_values())));
    }
    if !attackers.is_empty() {
        let mut attackers: Vec<(&str, f32)> = attackers.into_iter().collect();
        attackers.sort_by(|a, b| b.1.total_cmp(&a.1));
        let verb = if killed.0.is_empty() { "by" } else { "hit by" };
        parts.push(format!("{verb} {}", crate::game::text::some_of(attackers.iter().map(|(name, _)| name), 3, ", ")));
    }
    (lost.1 + killed.1, parts.join("; "))
}

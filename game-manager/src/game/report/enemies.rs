//! What is known of the enemy, by group.

use super::text::{Cluster, age, clusters, compass, some_of, tally};
use crate::game::world::{Enemy, World};
use spec::observation::Role;
use spec::{Frame, Pos, SECOND};

/// Older sightings count towards the army's value but say little of where it is.
const RECENT: Frame = 60 * SECOND;

fn value<'a>(world: &World, enemies: impl IntoIterator<Item = &'a Enemy>) -> f32 {
    let each = enemies.into_iter().filter_map(|enemy| Some(world.enemy_kind(enemy)?.def.cost * enemy.progress));
    each.fold(0.0, |sum, value| sum + value)
}

fn names<'a>(world: &'a World, enemies: impl IntoIterator<Item = &'a Enemy>) -> String {
    tally(enemies.into_iter().filter_map(|enemy| world.enemy_kind(enemy)).map(|kind| kind.name()))
}

pub fn army_value(world: &World) -> f32 {
    value(world, world.enemies.values().filter(|enemy| world.enemy_kind(enemy).is_some_and(|kind| kind.is_army())))
}

fn grouped(world: &World, wanted: impl Fn(&Enemy) -> bool) -> Vec<Cluster<&Enemy>> {
    clusters(world.enemies.values().filter(|enemy| wanted(enemy)).map(|enemy| (enemy.pos, enemy)))
}

/// Where most of a group is going, if it is.
fn heading(world: &World, group: &Cluster<&Enemy>) -> String {
    let steps: Vec<Pos> = group.items.iter().filter_map(|enemy| enemy.heading()).collect();
    match Pos::mean(steps.iter().copied()).filter(|_| steps.len() * 2 >= group.items.len()) {
        Some(way) => {
            let nearer =
                (group.centre + way).distance(world.base()) < group.centre.distance(world.base()) - way.length() * 0.8;
            format!(", going {}{}", compass(way), if nearer { " towards your base" } else { "" })
        }
        None => String::new(),
    }
}

/// The forces, the most pressing first.
pub fn forces(world: &World, army_before: f32) -> Option<String> {
    let army = army_value(world);
    let mut groups = grouped(world, |enemy| {
        let mobile = world.enemy_kind(enemy).is_some_and(|kind| kind.is_mobile() && kind.role != Role::Commander);
        mobile && !enemy.moved_on && world.frame - enemy.last_seen < RECENT
    });
    if groups.is_empty() && army == 0.0 {
        return None;
    }
    groups.sort_by_cached_key(|group| {
        (-value(world, group.items.iter().copied()) * 1e3 / (group.centre.distance(world.base()) + 500.0)) as i64
    });
    let described = groups.iter().map(|group| {
        let last_seen = group.items.iter().map(|enemy| enemy.last_seen).max().unwrap_or(0);
        let (names, place) = (names(world, group.items.iter().copied()), world.board.describe(group.centre));
        format!("{names} at {place} {}{}", age(world.frame, last_seen), heading(world, group))
    });
    let trend = if (army - army_before).abs() < 1.0 { "steady".into() } else { format!("{:+.0}", army - army_before) };
    let groups = if groups.is_empty() { "none in view lately".into() } else { some_of(described, 4, "; ") };
    Some(format!("Enemy army seen {army:.0} ({trend}): {groups}"))
}

pub fn radar(world: &World) -> Vec<String> {
    let kinds = [("moving", false), ("still (buildings?)", true)];
    let line = |(label, still): (&str, bool)| {
        let mut groups = grouped(world, |enemy| enemy.present && enemy.def.is_none() && enemy.is_still() == still);
        groups.sort_by_key(|group| std::cmp::Reverse(group.items.len()));
        let described = groups.iter().map(|group| {
            format!("{} at {}{}", group.items.len(), world.board.describe(group.centre), heading(world, group))
        });
        (!groups.is_empty()).then(|| format!("Radar, {label}: {}", some_of(described, 3, "; ")))
    };
    kinds.into_iter().filter_map(line).collect()
}

pub fn commander(world: &World) -> Option<String> {
    let enemy = world.enemy_commander()?;
    let gone = if enemy.moved_on { ", since gone" } else { "" };
    Some(format!(
        "Enemy commander {} at {} {}{gone}",
        enemy.id,
        world.board.describe(enemy.pos),
        age(world.frame, enemy.last_seen)
    ))
}

pub fn buildings(world: &World) -> Option<String> {
    let mut groups = grouped(world, |enemy| world.is_enemy_building(enemy));
    groups.sort_by_cached_key(|group| -value(world, group.items.iter().copied()) as i64);
    let described = groups
        .iter()
        .map(|group| format!("{} at {}", names(world, group.items.iter().copied()), world.board.sector(group.centre)));
    (!groups.is_empty()).then(|| format!("Enemy buildings: {}", some_of(described, 4, "; ")))
}

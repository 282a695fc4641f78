//! What is known of the enemy, by group.

use crate::game::catalog::Kind;
use crate::game::reach;
use crate::game::text::{Cluster, age, clusters, compass, some_of, tally, weighed_tally};
use crate::game::world::{Enemy, World};
use spec::observation::Role;
use spec::{Frame, Pos, SECOND};

/// Older sightings count towards the army's value but say little of where it is.
const RECENT: Frame = 60 * SECOND;

fn value<'a>(world: &World, enemies: impl IntoIterator<Item = &'a Enemy>) -> f32 {
    let each = enemies.into_iter().filter_map(|enemy| Some(world.enemy_kind(enemy)?.def.cost * enemy.progress));
    each.fold(0.0, |sum, value| sum + value)
}

/// How much it matters that a report names this. A dozen solars say less than one turret.
fn weight(kind: &Kind) -> f32 {
    match kind.role {
        Role::Superweapon | Role::Factory => 1e6,
        Role::Turret | Role::AntiAir if !kind.is_mobile() => kind.def.cost * 100.0,
        _ => kind.def.cost,
    }
}

fn names<'a>(world: &'a World, enemies: impl IntoIterator<Item = &'a Enemy>) -> String {
    weighed_tally(
        enemies.into_iter().filter_map(|enemy| world.enemy_kind(enemy)).map(|kind| (kind.name(), weight(kind))),
    )
}

fn is_recent(world: &World, enemy: &Enemy) -> bool {
    !enemy.moved_on && world.frame - enemy.last_seen < RECENT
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
    let mut groups =
        grouped(world, |enemy| world.enemy_kind(enemy).is_some_and(Kind::is_army) && is_recent(world, enemy));
    if groups.is_empty() && army == 0.0 {
        return None;
    }
    groups.sort_by_cached_key(|group| {
        (-value(world, group.items.iter().copied()) * 1e3 / (group.centre.distance(world.base()) + 500.0)) as i64
    });
    let described = groups.iter().map(|group| {
        let last_seen = group.items.iter().map(|enemy| enemy.last_seen).max().unwrap_or(0);
        let (names, place) = (names(world, group.items.iter().copied()), world.board.describe(group.centre));
        let disabled = match group.items.iter().filter(|enemy| enemy.condition.is_disabled()).count() {
            0 => String::new(),
            count => format!(", {count} disabled"),
        };
        format!("{names} at {place} {}{}{disabled}", age(world.frame, last_seen), heading(world, group))
    });
    let trend = if (army - army_before).abs() < 1.0 { "steady".into() } else { format!("{:+.0}", army - army_before) };
    let groups = if groups.is_empty() { "none in view lately".into() } else { some_of(described, 4, "; ") };
    let flying = value(
        world,
        world
            .enemies
            .values()
            .filter(|enemy| world.enemy_kind(enemy).is_some_and(|kind| kind.is_army() && kind.def.flies)),
    );
    let flying = if flying > 0.0 { format!(", {flying:.0} of it air") } else { String::new() };
    Some(format!("Enemy army seen {army:.0} ({trend}){flying}: {groups}"))
}

pub fn constructors(world: &World) -> Option<String> {
    let seen = world
        .enemies
        .values()
        .filter(|enemy| world.enemy_role(enemy) == Some(Role::Constructor) && is_recent(world, enemy));
    let sectors: Vec<String> = seen.map(|enemy| format!("at {}", world.board.sector(enemy.pos))).collect();
    (!sectors.is_empty()).then(|| format!("Enemy constructors: {}", tally(sectors.iter().map(String::as_str))))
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
    let mut commanders: Vec<&Enemy> =
        world.enemies.values().filter(|enemy| world.enemy_role(enemy) == Some(Role::Commander)).collect();
    commanders.sort_by_key(|enemy| std::cmp::Reverse(enemy.last_seen));
    let described = commanders.iter().map(|enemy| {
        let gone = if enemy.moved_on { ", since gone" } else { "" };
        let health = enemy.health.map_or(String::new(), |health| format!(", {health:.0}hp"));
        format!(
            "{} at {} {}{health}{gone}",
            enemy.id,
            world.board.describe(enemy.pos),
            age(world.frame, enemy.last_seen)
        )
    });
    (!commanders.is_empty()).then(|| format!("Enemy commander {}", some_of(described, 3, "; ")))
}

pub fn buildings(world: &World) -> Option<String> {
    let mut groups = grouped(world, |enemy| world.is_enemy_building(enemy));
    let weight = |enemy: &&Enemy| world.enemy_kind(enemy).map_or(0.0, weight);
    groups.sort_by_cached_key(|group| -group.items.iter().map(weight).sum::<f32>() as i64);
    let count: usize = groups.iter().map(|group| group.items.len()).sum();
    let described = groups
        .iter()
        .map(|group| format!("{} at {}", names(world, group.items.iter().copied()), world.board.sector(group.centre)));
    (!groups.is_empty()).then(|| format!("Enemy buildings ({count}): {}", some_of(described, 4, "; ")))
}

pub fn out_of_reach(world: &World) -> Option<String> {
    let beyond = reach::beyond_the_army(world);
    let first = beyond.first()?;
    let is_submerged = world.enemy_kind(first)?.is_submerged(world.board.terrain.depth(first.pos));
    let able = reach::able_to_kill(world, first);
    let able = some_of(able.iter().map(|(factory, unit)| format!("{} ({})", unit.name(), factory.name())), 3, ", ");
    Some(format!(
        "OUT OF YOUR ARMY'S REACH, and keeping the enemy in the game: {}, the first at {}{}. {}",
        tally(beyond.iter().filter_map(|enemy| world.enemy_kind(enemy)).map(Kind::short_name)),
        world.board.describe(first.pos),
        if is_submerged { " under water" } else { "" },
        if able.is_empty() {
            "No factory's unit can get at it from your base.".into()
        } else {
            format!("These can get at it: {able}")
        }
    ))
}

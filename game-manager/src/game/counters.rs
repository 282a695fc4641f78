//! Which units beat a given one, judged from their figures and roles.

use super::catalog::{Domain, Kind};
use super::world::World;
use spec::observation::{Effect, Movement, Role};

const MOST: usize = 6;
/// A unit this dear is worth a weapon that fires seldom.
const HEAVY: f32 = 750.0;

/// The best of what our factories and builders make, or of all if we have no factory. Each comes with its edge.
pub fn against<'a>(world: &'a World, target: &Kind) -> Vec<(&'a Kind, &'static str)> {
    let owned: Vec<&Kind> = world.units.values().map(|unit| world.kind(unit)).collect();
    let has_factory = owned.iter().any(|kind| kind.role == Role::Factory);
    let available = world.board.catalog.playable().into_iter().filter(|kind| {
        !kind.is_worker()
            && kind.role != Role::Superweapon
            && (!has_factory || owned.iter().any(|own| own.builds(kind)))
    });
    let mut found: Vec<_> = available.filter_map(|kind| Some((kind, edge(kind, target)?))).collect();
    // An answer should not cost many times what it answers, and one that can move is worth more.
    let worth = |kind: &Kind, score: f32| {
        score / (kind.def.cost / (target.def.cost * 3.0).max(400.0)).max(1.0) * if kind.is_mobile() { 1.0 } else { 0.6 }
    };
    found.sort_by(|a, b| worth(b.0, b.1.0).total_cmp(&worth(a.0, a.1.0)));
    found.into_iter().take(MOST).map(|(kind, (_, why))| (kind, why)).collect()
}

fn edge(kind: &Kind, target: &Kind) -> Option<(f32, &'static str)> {
    const AT_SEA: f32 = 20.0;
    let depth = |kind: &Kind| if matches!(kind.movement, Movement::Ship | Movement::Submarine) { AT_SEA } else { 0.0 };
    let is_stranded =
        depth(kind) > 0.0 && depth(target) == 0.0 && target.movement != Movement::Hover && !target.def.flies;
    if !kind.can_hit(target, depth(target)) || is_stranded || !(kind.is_mobile() || target.is_mobile()) {
        return None;
    }
    if target.def.flies {
        let is_flexible = target.def.hovers && kind.air_damage_per_second > 0.0 && kind.role == Role::Riot;
        return match kind.hunts_aircraft() {
            true => Some((3.0, "made for aircraft")),
            false => is_flexible.then_some((1.0, "hits gunships that come close")),
        };
    }
    let reach = target.range_in(kind.domain());
    let outranges = kind.range > reach + 60.0 && kind.role != Role::Bomber;
    let disables = kind
        .weapons_in(Domain::Ground)
        .any(|view| matches!(view.effect, Some(Effect::Stun | Effect::Disarm | Effect::Capture)));
    let is_light = matches!(target.role, Role::Raider | Role::Scout | Role::Bomb);
    Some(match (kind.role, target.role) {
        _ if kind.def.flies && target.hunts_aircraft() => return None,
        _ if target.movement == Movement::Submarine => (2.0, "hits under water"),
        (Role::Riot, _) if is_light => (3.0, "riots shred light units"),
        (Role::Turret, _) if is_light => (2.0, "turrets stop light units"),
        (Role::Bomb, Role::Raider | Role::Riot) => (1.5, "one blast takes a crowd"),
        (Role::Raider, Role::Skirmisher | Role::Artillery) if kind.def.speed > target.def.speed => {
            (3.0, "closes in faster than it can back away")
        }
        (Role::Raider, _) if !target.hits(Domain::Ground) => (2.5, "fast, and it cannot shoot back"),
        (Role::Artillery | Role::Skirmisher, Role::Turret) if outranges => (3.0, "outranges it"),
        (Role::Assault, Role::Turret | Role::Factory) => (2.5, "has the armour to close in"),
        (Role::Skirmisher, _) if outranges && kind.def.speed >= target.def.speed * 0.8 && !is_light => {
            (3.0, "outranges it, and keeps its distance")
        }
        _ if target.def.cost >= HEAVY && (kind.burst() >= 750.0 || disables) => (2.0, "made for heavy targets"),
        _ if kind.is_mobile() && !target.can_hit(kind, depth(kind)) => (2.0, "it cannot shoot back"),
        (Role::Raider, Role::Assault) => (1.5, "dodges its slow shots"),
        _ if outranges && !is_light => (1.2, "outranges it"),
        _ => return None,
    })
}

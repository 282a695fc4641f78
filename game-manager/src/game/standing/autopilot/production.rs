//! What the autopilot has a factory make, from what has been seen of the enemy.

use super::{Choice, Mandate};
use crate::game::catalog::Kind;
use crate::game::standing::programme::Item;
use crate::game::world::{Unit, World};
use spec::SECOND;
use spec::geometry::{SpotOwner, cheapest};
use spec::observation::Role;

/// Until then nothing slower is in time for anything.
const RAIDERS_ONLY_S: u32 = 130;

pub fn mix(world: &World, factory: &Unit, mandate: &Mandate) -> Vec<Item> {
    let made = |choice| pick(world, world.kind(factory), choice);
    let kept = |role, count| made(Choice::Role(role)).map(|kind| Item::new(kind.def.id, 0.0, count, None, None));
    let mut mix: Vec<Item> = [kept(Role::Constructor, 1), kept(Role::Raider, 1).filter(|_| mandate.mix.is_empty())]
        .into_iter()
        .flatten()
        .collect();
    mix.extend(kept(Role::Constructor, constructors(world, mandate)));
    if let Some(kind) = made(Choice::Role(Role::AntiAir)).or(made(Choice::Role(Role::Fighter))) {
        let aircraft = seen(world, |kind| kind.def.flies && kind.is_armed());
        mix.extend((aircraft > 0.0).then(|| kept(kind.role, (aircraft * 0.6 / kind.def.cost).ceil() as u32)).flatten());
    }
    let weighed = |shares: &[(Choice, f32)]| -> Vec<Item> {
        let kinds =
            shares.iter().filter(|(_, share)| *share > 0.0).filter_map(|&(choice, share)| Some((made(choice)?, share)));
        kinds
            .map(|(kind, share)| Item::new(kind.def.id, (share * 1e4 / kind.def.cost).round() / 10.0, 0, None, None))
            .collect()
    };
    // One dear unit would hold up a young factory for minutes.
    let most = (world.economy.metal.income + (world.frame / SECOND) as f32 / 30.0) * 22.0;
    let mut own = shares(world, made(Choice::Role(Role::Skirmisher)));
    own.retain(|&(choice, _)| made(choice).is_some_and(|kind| kind.def.cost < most));
    let any = [Role::Raider, Role::Skirmisher, Role::Bomber].map(|role| (Choice::Role(role), 0.3));
    let lists = [&mandate.mix[..], &own, &any];
    mix.extend(lists.into_iter().map(weighed).find(|items| !items.is_empty()).unwrap_or_default());
    mix
}

/// For a role, the most fight for the metal that the income can bear.
fn pick<'a>(world: &'a World, factory: &'a Kind, choice: Choice) -> Option<&'a Kind> {
    let mut options = world.board.catalog.options(factory);
    let role = match choice {
        Choice::Def(def) => return options.find(|kind| kind.def.id == def),
        Choice::Role(role) => role,
    };
    let affordable = 200.0 + world.economy.metal.income * 15.0;
    let is_usable = |kind: &&Kind| !kind.arms.drains_shield && (kind.damage_per_second > 0.0 || kind.is_worker());
    cheapest(options.filter(|kind| kind.role == role).filter(is_usable), |kind| {
        let merit = (kind.def.health * kind.damage_per_second).sqrt() / kind.def.cost;
        -merit / (kind.def.cost / affordable).max(1.0)
    })
}

fn seen(world: &World, wanted: impl Fn(&Kind) -> bool) -> f32 {
    let kinds = world.enemies.values().filter_map(|enemy| world.enemy_kind(enemy));
    kinds.filter(|kind| wanted(kind)).fold(0.0, |sum, kind| sum + kind.def.cost)
}

fn constructors(world: &World, mandate: &Mandate) -> u32 {
    let axis = world.axis();
    let spots = world.board.spots.iter().zip(world.spot_owners(&[]));
    let open = spots.filter(|(spot, owner)| {
        matches!(owner, SpotOwner::Free | SpotOwner::Unseen | SpotOwner::Planned) && axis.forwardness(spot.pos) < 0.5
    });
    let needed = 1.5 + open.count() as f32 / 4.0 + world.economy.metal.income / 12.0;
    let by_now = 1.7 + (world.frame / SECOND) as f32 / 35.0;
    (needed.min(by_now) * (0.5 + mandate.greed)).clamp(1.0, 14.0) as u32
}

fn shares(world: &World, skirmisher: Option<&Kind>) -> Vec<(Choice, f32)> {
    use Role::{Artillery, Assault, Raider, Riot, Scout, Skirmisher, Turret};
    if world.frame < RAIDERS_ONLY_S * SECOND {
        return vec![(Choice::Role(Raider), 1.0)];
    }
    let all = seen(world, |kind| kind.is_army() || kind.role == Turret) + 500.0;
    let part = |roles: &[Role]| seen(world, |kind| roles.contains(&kind.role)) / all;
    // Skirmishers are the line, unless the factory has none or the enemy's reach further.
    let line = 0.42 + 0.3 * part(&[Riot, Assault]);
    let outranged = skirmisher
        .map_or(1.0, |ours| (seen(world, |kind| kind.is_army() && kind.range > ours.range) * 1.6 / all).min(0.8));
    let shares = [
        (Raider, 0.1 + 0.2 * part(&[Skirmisher, Artillery])),
        (Riot, 0.12 + 0.35 * part(&[Raider, Scout])),
        (Skirmisher, line * (1.0 - outranged)),
        (Assault, line * outranged + 0.3 * part(&[Turret])),
        (Artillery, 0.15 * part(&[Turret])),
    ];
    shares.map(|(role, share)| (Choice::Role(role), share)).into()
}

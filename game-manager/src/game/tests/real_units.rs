//! The units of a real Zero-K, as `game-manager doctor --game` wrote them down. Put a newer game's report in that
//! file's place, run `make generate`, and the snapshot's diff shows what a balance patch means to us.

use super::*;
use crate::game::catalog::{Catalog, Domain};
use crate::game::dialect::{BASIC_BUILDINGS, FACTORIES_BY_MERIT};
use expect_test::expect_file;
use spec::input::word;
use spec::observation::Role;

pub fn catalog() -> Catalog {
    #[derive(serde::Deserialize)]
    struct Report {
        units: Vec<Def>,
        weapons: Vec<WeaponDef>,
    }
    let Report { units, weapons } = serde_json::from_str(include_str!("zero-k.json")).unwrap();
    Catalog::new(units, weapons)
}

#[test]
fn each_units_role_range_and_dps() {
    let catalog = catalog();
    let mut lines = vec!["name role movement range ground-dps air-dps burst\n".to_owned()];
    for kind in catalog.playable() {
        let (name, role, movement) = (kind.name(), word(kind.role), word(kind.movement));
        let ground = if kind.hits(Domain::Ground) { kind.damage_per_second } else { 0.0 };
        lines.push(format!(
            "{name} {role} {movement} {} {ground} {} {}\n",
            kind.range,
            kind.air_damage_per_second,
            kind.burst()
        ));
    }
    lines[1..].sort();
    expect_file!["snapshots/zero-k.txt"].assert_eq(&lines.concat());
}

#[test]
fn what_the_built_in_play_names_is_there_and_fills_its_roles() {
    let catalog = catalog();
    assert!(BASIC_BUILDINGS.iter().all(|name| catalog.find(name).is_some()));
    assert!(catalog.playable().len() > 150 && catalog.playable().iter().all(|kind| kind.role != Role::Other));
    for name in FACTORIES_BY_MERIT {
        let factory = catalog.named(name).unwrap();
        let makes = |role| catalog.options(factory).any(|kind| kind.role == role);
        assert!(factory.traits.is_free && [Role::Constructor, Role::AntiAir].into_iter().all(makes), "{name}");
    }
}

#[test]
fn the_helps_opening_finds_its_roles() {
    let catalog = catalog();
    for (name, line) in [("factorytank", Role::Assault), ("factorycloak", Role::Skirmisher)] {
        let makes = |role| catalog.options(catalog.named(name).unwrap()).any(|kind| kind.role == role);
        assert!([Role::Raider, Role::Riot, line].into_iter().all(makes), "{name}");
    }
}

#[test]
fn real_weapons_hit_what_players_know_them_to() {
    let catalog = catalog();
    let kind = |name| catalog.named(name).unwrap();
    let hits = |shooter, target, depth| kind(shooter).can_hit(kind(target), depth);
    assert!(
        hits("cloakraid", "cloakcon", 0.0) && hits("cloakaa", "bomberprec", 0.0) && !hits("cloakaa", "cloakcon", 0.0)
    );
    assert!(hits("subraider", "subraider", 60.0) && !hits("cloakraid", "subraider", 60.0));
    assert!(kind("gunshiptrans").can_lift(kind("cloakriot")) && !kind("gunshiptrans").can_lift(kind("striderdante")));
    assert!(kind("veharty").burst() > 100.0, "its mines do the harm");
}

//! The units of a real Zero-K, as `game-manager doctor --game` wrote them down. Put a newer game's report in that
//! file's place, run `make generate`, and the snapshot's diff shows what a balance patch means to us.

use super::*;
use crate::game::catalog::{Catalog, Domain};
use crate::game::dialect::{BASIC_BUILDINGS, FACTORIES_BY_MERIT};
use crate::game::forecast::staged;
use expect_test::expect_file;
use spec::input::word;
use spec::observation::Role;

const REPORT: &str = include_str!("zero-k.json");
/// Cells to a side: 4096 elmos.
const SIDE: usize = 256;

pub fn catalog() -> Catalog {
    staged::catalog(REPORT).unwrap()
}

/// A game of those units. `ground` gives the height and slope at each point, and our commander is 1, at (400, 400).
pub fn game_on(ground: impl Fn(f32, f32) -> (i16, u8), change: impl FnOnce(&mut Init)) -> Game {
    let report: Value = serde_json::from_str(REPORT).unwrap();
    let cell = |cell: usize| ground((cell % SIDE) as f32 * 16.0 + 8.0, (cell / SIDE) as f32 * 16.0 + 8.0);
    let (heights, slopes) = (0..SIDE * SIDE).map(cell).unzip();
    let spots = [(300.0, 600.0), (600.0, 300.0), (1500.0, 400.0), (400.0, 1500.0), (3500.0, 3800.0), (3800.0, 3500.0)];
    let mut init = Init {
        ground: Ground { columns: SIDE, rows: SIDE, heights, slopes },
        spots: spots.map(|(x, z)| MetalSpot { pos: Pos::new(x, z), metal: 2.0 }).into(),
        defs: serde_json::from_value(report["units"].clone()).unwrap(),
        weapons: serde_json::from_value(report["weapons"].clone()).unwrap(),
        ..Init::default()
    };
    change(&mut init);
    let mut game = Game::new(Board::new(init, Default::default()));
    let units = game.rows(1, "dyntrainer_strike_base", 1, (400, 400));
    game.handle_tick(6, &SeatTick { full: true, units, ..SeatTick::default() });
    game
}

pub fn plain() -> Game {
    game_on(|_, _| (10, 0), |_| {})
}

impl Game {
    pub fn def(&self, name: &str) -> DefId {
        self.world.board.catalog.named(name).unwrap().def.id
    }

    /// Unhurt, in a block, with ids from `first`.
    pub fn rows(&self, first: i32, name: &str, count: i32, (x, z): (i32, i32)) -> Vec<OwnUnit> {
        let health = self.world.board.catalog.named(name).unwrap().def.health as _;
        (0..count)
            .map(|n| OwnUnit { health, ..own(first + n, self.def(name), x + n % 5 * 35, z + n / 5 * 35) })
            .collect()
    }

    pub fn gets(&mut self, first: i32, name: &str, count: i32, at: (i32, i32)) {
        self.has(self.rows(first, name, count, at));
    }

    pub fn meets(&mut self, first: i32, name: &str, count: i32, at: (i32, i32)) {
        let contact =
            |row: OwnUnit| Contact { in_sight: Some((row.health, 100)), ..in_sight(row.id.0, row.def, row.x, row.z) };
        self.sees(self.rows(first, name, count, at).into_iter().map(contact).collect());
    }

    /// For long enough that it is taken as steady.
    pub fn earns(&mut self, metal: f32, energy: f32, seconds: Frame) {
        let flow =
            |income| spec::link::Resource { stock: 150.0, storage: 10_500.0, income, spend: income, demand: income };
        for _ in 0..seconds {
            self.after(1, SeatTick { metal: flow(metal), energy: flow(energy), ..SeatTick::default() });
        }
    }

    pub fn orders(&mut self, command: Value) -> Receipt {
        let receipt = self.obey(command);
        assert_eq!(receipt.error, None);
        receipt
    }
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

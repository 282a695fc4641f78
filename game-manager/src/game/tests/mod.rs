//! The game's rules without an engine: ticks in, orders and text out.

mod placing;
mod properties;
mod reports;
mod roles;
mod scripts;
mod selecting;

use super::Game;
use super::board::Board;
use super::participant::Bookmark;
use serde_json::Value;
use spec::command::Receipt;
use spec::link::{Contact, Def, Ground, Happening, Init, Legs, MetalSpot, OwnUnit, SeatTick, Seen, Weapon};
use spec::tools::Rights;
use spec::{DefId, Frame, OrderId, Pos, SECOND, UnitId};

const COMMANDER: DefId = DefId(1);
const MEX: DefId = DefId(2);
const SOLAR: DefId = DefId(3);
const FACTORY: DefId = DefId(4);
const RAIDER: DefId = DefId(5);
const TURRET: DefId = DefId(6);
const SILO: DefId = DefId(7);
/// Cells to a side: 2048 elmos.
const CELLS: usize = 128;

fn defs() -> Vec<Def> {
    let def = |id, name: &str, cost, side| Def {
        id,
        name: name.into(),
        cost,
        health: 200.0,
        size: Pos::new(side, side),
        max_height_gap: 10.0,
        min_water_depth: -1e6,
        ..Def::default()
    };
    let param = |key: &str, value: &str| [(key.to_owned(), value.to_owned())].into();
    let gun = |range| vec![Weapon { range, damage_per_second: 50.0 }];
    let legs = Some(Legs { max_slope: 100, lowest: -20, highest: i16::MAX });
    vec![
        Def {
            speed: 40.0,
            legs,
            build_power: 10.0,
            build_range: 128.0,
            build_options: vec![MEX, SOLAR, FACTORY, TURRET],
            weapons: gun(300.0),
            params: param("ai_start_unit", "1"),
            ..def(COMMANDER, "dyntrainer_strike_base", 1100.0, 32.0)
        },
        Def { params: param("ismex", "1"), ..def(MEX, "staticmex", 75.0, 48.0) },
        Def { params: param("income_energy", "2"), ..def(SOLAR, "energysolar", 70.0, 80.0) },
        Def { build_power: 10.0, build_options: vec![RAIDER], ..def(FACTORY, "factorycloak", 800.0, 112.0) },
        Def { speed: 115.0, legs, weapons: gun(185.0), ..def(RAIDER, "cloakraid", 65.0, 32.0) },
        Def { weapons: gun(460.0), ..def(TURRET, "turretlaser", 90.0, 32.0) },
        Def { weapons: gun(72_000.0), ..def(SILO, "staticnuke", 8000.0, 96.0) },
    ]
}

/// Flat, but for a cliff that cuts off the eastern eighth.
fn init() -> Init {
    let slopes = (0..CELLS * CELLS).map(|cell| if (110..112).contains(&(cell % CELLS)) { 255 } else { 0 }).collect();
    let spots = [(200.0, 200.0), (400.0, 200.0), (200.0, 400.0), (700.0, 700.0), (1500.0, 1500.0), (1950.0, 300.0)];
    Init {
        ground: Ground { columns: CELLS, rows: CELLS, heights: vec![10; CELLS * CELLS], slopes },
        spots: spots.map(|(x, z)| MetalSpot { pos: Pos::new(x, z), metal: 2.0 }).into(),
        defs: defs(),
        ..Init::default()
    }
}

fn own(id: i32, def: DefId, x: i32, z: i32) -> OwnUnit {
    OwnUnit { id: UnitId(id), def, x, z, health: 200, percent_built: 100, ..OwnUnit::default() }
}

fn in_sight(id: i32, def: DefId, x: i32, z: i32) -> Contact {
    Contact { id: UnitId(id), def: Some(def), x, z, in_sight: Some((200, 100)) }
}

fn seen(id: i32, x: i32, z: i32) -> Seen {
    Seen { id: UnitId(id), def: None, pos: Some(Pos::new(x as f32, z as f32)) }
}

/// Commander 1 at (300, 300), and these units.
fn game_with(units: impl IntoIterator<Item = OwnUnit>) -> Game {
    let mut game = Game::new(Board::new(init()));
    let units = std::iter::once(own(1, COMMANDER, 300, 300)).chain(units).collect();
    game.handle_tick(6, &SeatTick { full: true, units, ..SeatTick::default() });
    game
}

impl Game {
    fn after(&mut self, seconds: Frame, tick: SeatTick) {
        self.handle_tick(self.world.frame + seconds * SECOND, &SeatTick { received: OrderId(u64::MAX), ..tick });
    }

    fn sees(&mut self, enemies: Vec<Contact>) {
        self.after(1, SeatTick { enemies, ..SeatTick::default() });
    }

    fn hears(&mut self, happenings: impl IntoIterator<Item = Happening>) {
        let events = happenings.into_iter().map(|happening| (self.world.frame, happening)).collect();
        self.after(1, SeatTick { events, ..SeatTick::default() });
    }

    fn obey(&mut self, command: Value) -> Receipt {
        self.command(&command, &Rights::Command).receipt
    }

    fn report(&self) -> String {
        super::report::summary::report(self, Bookmark::default())
    }
}

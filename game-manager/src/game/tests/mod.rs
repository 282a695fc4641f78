//! The game's rules without an engine: ticks in, orders and text out.

mod autopilot;
mod builders;
mod domains;
mod forecasts;
mod ground;
mod kinds;
mod odds;
mod placing;
mod plans;
mod play;
mod properties;
mod raiding;
mod real_units;
mod reports;
mod roles;
mod scripts;
mod selecting;
mod snapshots;
mod squads;
mod totals;

use super::Game;
use super::board::Board;
use super::participant::Bookmark;
use super::report::window::Window;
use serde_json::Value;
use spec::command::{GivenCommand, Receipt};
use spec::link::{
    Action, Contact, Def, Ground, Happening, Init, Legs, MetalSpot, Mount, Offer, OwnUnit, SeatTick, Seen, WeaponDef,
};
use spec::tools::Rights;
use spec::{DefId, Frame, OrderId, Pos, SECOND, UnitId, WeaponId};

const COMMANDER: DefId = DefId(1);
const MEX: DefId = DefId(2);
const SOLAR: DefId = DefId(3);
const FACTORY: DefId = DefId(4);
const RAIDER: DefId = DefId(5);
const TURRET: DefId = DefId(6);
const SILO: DefId = DefId(7);
const BOMBER: DefId = DefId(8);
const FLAK: DefId = DefId(9);
const SHIP: DefId = DefId(10);
const PLATE: DefId = DefId(11);
const PAD: DefId = DefId(12);
const TRANSPORT: DefId = DefId(13);
/// Categories.
const LAND: u32 = 1;
const AIR: u32 = 2;
/// Cells to a side: 2048 elmos.
const CELLS: usize = 128;

fn defs() -> Vec<Def> {
    let def = |id, name: &str, cost, side| Def {
        id,
        name: name.into(),
        cost,
        health: 200.0,
        sight: 500.0,
        size: Pos::new(side, side),
        max_height_gap: 10.0,
        min_water_depth: -1e6,
        category: LAND,
        mass: Some(cost),
        ..Def::default()
    };
    let param = |key: &str, value: &str| [(key.to_owned(), value.to_owned())].into();
    let gun = |range: f32| vec![Mount { weapon: WeaponId(range as i32), targets: LAND | AIR }];
    let only = |targets, range| vec![Mount { targets, ..gun(range)[0] }];
    let flyer = |def| Def { speed: 230.0, flies: true, category: AIR, ..def };
    let legs = Some(Legs { max_slope: 100, lowest: -20, highest: i16::MAX });
    vec![
        Def {
            speed: 40.0,
            legs,
            build_power: 10.0,
            build_range: 128.0,
            build_options: vec![MEX, SOLAR, FACTORY, TURRET, FLAK, PLATE, PAD],
            mounts: gun(300.0),
            params: param("ai_start_unit", "1"),
            ..def(COMMANDER, "dyntrainer_strike_base", 1100.0, 32.0)
        },
        Def { params: param("ismex", "1"), ..def(MEX, "staticmex", 75.0, 48.0) },
        Def { params: param("income_energy", "2"), ..def(SOLAR, "energysolar", 70.0, 80.0) },
        Def {
            build_power: 10.0,
            build_options: vec![RAIDER, BOMBER, SHIP],
            params: param("ploppable", "1"),
            ..def(FACTORY, "factorycloak", 800.0, 112.0)
        },
        Def { speed: 115.0, legs, mounts: gun(185.0), ..def(RAIDER, "cloakraid", 65.0, 32.0) },
        Def { mounts: gun(460.0), ..def(TURRET, "turretlaser", 90.0, 32.0) },
        Def { mounts: gun(72_000.0), ..def(SILO, "staticnuke", 8000.0, 96.0) },
        flyer(Def {
            mounts: only(LAND, 185.0),
            params: param("requireammo", "1"),
            ..def(BOMBER, "bomber", 300.0, 32.0)
        }),
        Def { mounts: only(AIR, 460.0), ..def(FLAK, "flak", 280.0, 32.0) },
        Def {
            speed: 60.0,
            legs: Some(Legs { max_slope: u8::MAX, lowest: i16::MIN, highest: -5 }),
            mounts: gun(300.0),
            ..def(SHIP, "shipriot", 240.0, 48.0)
        },
        Def {
            build_power: 10.0,
            build_options: vec![RAIDER],
            params: param("child_of_factory", "factorycloak"),
            ..def(PLATE, "platecloak", 150.0, 80.0)
        },
        Def { build_power: 10.0, params: param("ispad", "1"), ..def(PAD, "staticrearm", 350.0, 80.0) },
        flyer(Def {
            hovers: true,
            hold: Some(spec::link::Hold { width: 64.0, mass: 330.0 }),
            ..def(TRANSPORT, "lifter", 100.0, 32.0)
        }),
    ]
}

/// Its id is its range.
fn gun(range: f32) -> WeaponDef {
    WeaponDef {
        id: WeaponId(range as i32),
        range,
        reload: 1.0,
        salvo: 1.0,
        projectiles: 1.0,
        damages: vec![50.0],
        ..WeaponDef::default()
    }
}

/// Flat, but for a cliff that cuts off the eastern eighth.
fn init() -> Init {
    let slopes = (0..CELLS * CELLS).map(|cell| if (110..112).contains(&(cell % CELLS)) { 255 } else { 0 }).collect();
    let spots = [(200.0, 200.0), (400.0, 200.0), (200.0, 400.0), (700.0, 700.0), (1500.0, 1500.0), (1950.0, 300.0)];
    Init {
        ground: Ground { columns: CELLS, rows: CELLS, heights: vec![10; CELLS * CELLS], slopes },
        spots: spots.map(|(x, z)| MetalSpot { pos: Pos::new(x, z), metal: 2.0 }).into(),
        defs: defs(),
        weapons: [185.0, 300.0, 460.0, 72_000.0].map(gun).into(),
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

fn raiders(ids: std::ops::Range<i32>, x: i32, z: i32) -> impl Iterator<Item = OwnUnit> {
    ids.map(move |id| own(id, RAIDER, x + id % 4 * 20, z))
}

fn their_raiders(count: i32, x: i32, z: i32) -> Vec<Contact> {
    (0..count).map(|n| in_sight(1000 + n, RAIDER, x + n % 8 * 10, z + n / 8 * 10)).collect()
}

fn whole(game: &Game) -> Window {
    Window::of(game, None, None).unwrap()
}

/// Of the first squad.
fn goal(game: &Game) -> Pos {
    game.standing.squads[0].goal.unwrap()
}

fn destination(actions: &[Action]) -> Option<Pos> {
    match actions.last()? {
        Action::Command { params, .. } => Some(Pos::new(params[0], params[2])),
        _ => None,
    }
}

/// Commander 1 at (300, 300), and these units.
pub fn game_with(units: impl IntoIterator<Item = OwnUnit>) -> Game {
    let mut game = Game::new(Board::new(init(), Default::default()));
    let units = std::iter::once(own(1, COMMANDER, 300, 300)).chain(units).collect();
    game.handle_tick(6, &SeatTick { full: true, units, ..SeatTick::default() });
    game
}

impl Game {
    fn after(&mut self, seconds: Frame, tick: SeatTick) {
        self.handle_tick(self.world.frame + seconds * SECOND, &SeatTick { received: OrderId(u64::MAX), ..tick });
    }

    fn waits(&mut self, seconds: Frame) {
        (0..seconds).for_each(|_| self.after(1, SeatTick::default()));
    }

    /// Own units that are new, or have moved.
    fn has(&mut self, units: impl IntoIterator<Item = OwnUnit>) {
        self.after(1, SeatTick { units: units.into_iter().collect(), ..SeatTick::default() });
    }

    fn sees(&mut self, enemies: Vec<Contact>) {
        self.after(1, SeatTick { enemies, ..SeatTick::default() });
    }

    fn hears(&mut self, happenings: impl IntoIterator<Item = Happening>) {
        let events = happenings.into_iter().map(|happening| (self.world.frame, happening)).collect();
        self.after(1, SeatTick { events, ..SeatTick::default() });
    }

    fn obey(&mut self, command: Value) -> Receipt {
        self.command(&GivenCommand::new(command), &Rights::Command).receipt
    }

    /// The engine says that units of this kind take these commands.
    fn offers(&mut self, def: DefId, commands: &[u16]) {
        let offers = commands.iter().map(|&id| Offer { id, ..Offer::default() }).collect();
        self.after(1, SeatTick { offers: vec![(def, offers)], ..SeatTick::default() });
    }

    /// Params are by name, and `condition` has none.
    fn feels(&mut self, id: i32, condition: spec::link::Condition, params: &[(&str, f32)]) {
        let known = super::dialect::conditions::params(&[]);
        let index = |name| known.iter().position(|param| param.name == name).unwrap();
        let params = params.iter().map(|&(name, value)| (index(name), value)).collect();
        let conditions = vec![(UnitId(id), spec::link::Condition { params, ..condition })];
        self.after(1, SeatTick { conditions, ..SeatTick::default() });
    }

    /// The orders of the next second.
    fn next_actions(&mut self, unit: i32) -> Vec<Action> {
        self.after(1, SeatTick::default());
        self.actions(unit)
    }

    fn actions(&mut self, unit: i32) -> Vec<Action> {
        self.poll_orders()
            .into_iter()
            .filter(|order| order.units.contains(&UnitId(unit)))
            .map(|order| order.action)
            .collect()
    }

    fn report(&self) -> String {
        super::report::summary::report(self, Bookmark::default())
    }
}

//! `game-manager check-port`: replays recorded games through a script and through its native port.
//!
//! A record holds the units and enemies of every tenth tick or so. Each of those states is given to two games, one with
//! the script and one with the port, and their orders must be the same.

use crate::game::Game;
use crate::game::board::Board;
use crate::game::catalog::{Catalog, Kind};
use crate::game::scripts::Licence;
use crate::library::{Library, Wanted, script_name};
use crate::record::{self, DefSample, Entry, Sample};
use crate::sandbox::Interpreters;
use spec::ids::clock_time;
use spec::learning::Edition;
use spec::link::{Contact, Def, GROUND_CELL, Ground, Init, Order, OwnUnit, SeatTick};
use spec::tools::Rights;
use spec::{Frame, Pos, Result, error, fail};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

#[derive(Default)]
struct Totals {
    states: u32,
    orders: usize,
    /// With no script, with the script, and with its port.
    spent: [Duration; 3],
}

/// A game, and whatever runs its script.
struct Contestant {
    game: Game,
    interpreters: Interpreters,
}

/// The first line says whether the two agree.
pub fn run(library: &Library, typed: &str, records: &[PathBuf]) -> Result<(bool, String)> {
    let (name, wanted) = script_name(typed)?;
    let editions = [library.edition(&name, wanted)?, library.edition(&name, Wanted::Native)?];
    let mut totals = Totals::default();
    for path in records {
        let mut seats = BTreeMap::new();
        for entry in record::read(path)?.entries {
            match entry {
                Entry::Seat { seat, size, defs, .. } => drop(seats.insert(seat, (size, defs, None))),
                Entry::Branch { .. } => seats.values_mut().for_each(|(_, _, games)| *games = None),
                Entry::State { seat, frame, units, enemies, .. } => {
                    let Some((size, defs, games)) = seats.get_mut(&seat) else { continue };
                    let games = match games {
                        Some(games) => games,
                        None => games.insert(begin(*size, defs, &editions)?),
                    };
                    if let Err(how) = compare(games, frame, &tick(&units, &enemies), &mut totals) {
                        return Ok((
                            false,
                            format!("They differ in {}, seat {seat}, at {}: {how}", path.display(), clock_time(frame)),
                        ));
                    }
                }
                _ => {}
            }
        }
    }
    let Totals { states, orders, spent: [bare, script, port] } = totals;
    if orders == 0 {
        return Ok((
            false,
            format!("Neither gave an order in {states} states, which shows nothing; use games with fights."),
        ));
    }
    let cost = |spent: Duration| spent.saturating_sub(bare).as_secs_f64() * 1e6 / f64::from(states);
    Ok((
        true,
        format!(
            "{name} and its port gave the same {orders} orders in {states} states.\nA tick costs {:.1} µs as a script and {:.1} µs native.",
            cost(script),
            cost(port)
        ),
    ))
}

fn board(size: Pos, defs: &[DefSample]) -> Board {
    let kind = |sample: &DefSample| {
        let DefSample { id, cost, health, speed, role, range, damage_per_second, .. } = *sample;
        let def = Def { id, name: sample.name.clone(), cost, health, speed, ..Def::default() };
        Kind { role, range, damage_per_second, ..Kind::new(def, Default::default(), false) }
    };
    let ground =
        Ground { columns: (size.x / GROUND_CELL) as usize, rows: (size.z / GROUND_CELL) as usize, ..Ground::default() };
    Board {
        catalog: Catalog::of(defs.iter().map(kind)),
        ..Board::new(Init { ground, ..Init::default() }, Default::default())
    }
}

fn begin(size: Pos, defs: &[DefSample], editions: &[Edition; 2]) -> Result<[Contestant; 3]> {
    const LARGEST_MAP: f32 = 65_536.0;
    if ![size.x, size.z].iter().all(|side| (GROUND_CELL..=LARGEST_MAP).contains(side)) {
        fail!(Storage, "the record is damaged: its map's size is {size}");
    }
    let mut games = std::array::from_fn(|_| Contestant {
        game: Game::new(board(size, defs)),
        interpreters: Interpreters::default(),
    });
    for (Contestant { game, interpreters }, edition) in games[1..].iter_mut().zip(editions) {
        interpreters.load(
            game,
            edition.clone(),
            "check",
            Licence { rights: Rights::Command, standing_orders: true },
        )?;
    }
    Ok(games)
}

/// It acknowledges no order, so each unit still has the last that it was given.
fn tick(units: &[Sample], enemies: &[Sample]) -> SeatTick {
    let own = |&(id, def, x, z, health): &Sample| {
        Some(OwnUnit { id, def: def?, x, z, health: health?, percent_built: 100, ..OwnUnit::default() })
    };
    let foe =
        |&(id, def, x, z, health): &Sample| Contact { id, def, x, z, in_sight: health.map(|health| (health, 100)) };
    SeatTick {
        full: true,
        units: units.iter().filter_map(own).collect(),
        enemies: enemies.iter().map(foe).collect(),
        ..SeatTick::default()
    }
}

fn compare(games: &mut [Contestant; 3], frame: Frame, tick: &SeatTick, totals: &mut Totals) -> Result<()> {
    for (Contestant { game, interpreters }, spent) in games.iter_mut().zip(&mut totals.spent) {
        let began = Instant::now();
        let events = game.handle_tick(frame, tick);
        interpreters.tick(game, &events);
        *spent += began.elapsed();
    }
    if let Some(error) = games[1].game.scripts.iter().find_map(|script| script.view.error.as_ref()) {
        fail!(Script, "the script failed: {error}");
    }
    let [_, script, port] = games.each_mut().map(|contestant| contestant.game.poll_orders());
    totals.states += 1;
    totals.orders += script.len();
    let show = |order: Option<&Order>| {
        order.map_or("nothing".into(), |order| format!("{:?} to {:?}", order.action, order.units))
    };
    match (0..script.len().max(port.len())).find(|&index| script.get(index) != port.get(index)) {
        Some(index) => {
            Err(error!(Script, "the script gave {}, and the port {}", show(script.get(index)), show(port.get(index))))
        }
        None => Ok(()),
    }
}

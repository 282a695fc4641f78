//! The map as text, three characters to a sector.

use crate::game::Game;
use crate::game::board::{SECTORS, sector_name};
use crate::game::world::World;
use spec::Pos;
use spec::geometry::SpotOwner;
use spec::link::Legs;
use spec::observation::Movement;

const CELLS: usize = 3 * SECTORS as usize;
const LEGEND: &str = "E enemy units, X enemy buildings, U your units, B your buildings, \
                      metal spots: o yours, x enemy's, * other; v vent, # cliff, ~ deep water, - shallows, + part blocked, \
                      . in sight, : fog";

/// The legs by which maps show what is passable: a bot's.
pub fn walkers(world: &World) -> Option<Legs> {
    let playable = world.board.catalog.playable();
    playable.iter().find(|kind| kind.movement == Movement::Bot).or(playable.first())?.def.legs
}

pub fn text(game: &Game) -> String {
    let (world, board) = (&game.world, &game.world.board);
    let (cell, legs) = (board.size() * (1.0 / CELLS as f32), walkers(world));
    let ground = |column: usize, row: usize| {
        let pos = Pos::new((column as f32 + 0.5) * cell.x, (row as f32 + 0.5) * cell.z);
        let samples = (0..25u8).map(|index| Pos::new(f32::from(index % 5) - 2.0, f32::from(index / 5) - 2.0));
        let depths = samples.map(|step| board.terrain.depth(pos + Pos::new(step.x * cell.x, step.z * cell.z) * 0.2));
        let is_wet = depths.filter(|depth| *depth > 0.0).count() >= 8;
        match board.terrain.blocked_share(legs, pos, cell) {
            0.25.. if is_wet => '~',
            _ if is_wet => '-',
            0.5.. => '#',
            0.15.. => '+',
            _ if world.in_sight(pos) => '.',
            _ => ':',
        }
    };
    let mut grid: Vec<Vec<char>> =
        (0..CELLS).map(|row| (0..CELLS).map(|column| ground(column, row)).collect()).collect();
    let own =
        |mobile| world.units.values().filter(move |unit| world.kind(unit).is_mobile() == mobile).map(|unit| unit.pos);
    let theirs = |building| {
        let known = world.enemies.values().filter(move |enemy| world.is_enemy_building(enemy) == building);
        known.filter(move |enemy| building || enemy.present).map(|enemy| enemy.pos)
    };
    let spots = board.spots.iter().zip(world.spot_owners(&[])).map(|(spot, owner)| match owner {
        SpotOwner::Ours | SpotOwner::Ally => (spot.pos, 'o'),
        SpotOwner::Enemy => (spot.pos, 'x'),
        _ => (spot.pos, '*'),
    });
    let marks = (board.vents.iter().map(|pos| (*pos, 'v')))
        .chain(own(false).map(|pos| (pos, 'B')))
        .chain(theirs(true).map(|pos| (pos, 'X')))
        .chain(spots)
        .chain(own(true).map(|pos| (pos, 'U')))
        .chain(theirs(false).map(|pos| (pos, 'E')));
    for (pos, mark) in marks {
        let index = |elmos: f32, size: f32| ((elmos / size) as usize).min(CELLS - 1);
        grid[index(pos.z, cell.z)][index(pos.x, cell.x)] = mark;
    }
    let letters: Vec<String> = (0..SECTORS).map(|column| format!(" {} ", &sector_name(column, 0)[..1])).collect();
    let mut lines = vec![format!("  {}", letters.join(" "))];
    for (row, cells) in grid.iter().enumerate() {
        let label = if row % 3 == 1 { (row / 3 + 1).to_string() } else { " ".into() };
        let sectors: Vec<String> = cells.chunks(3).map(|sector| sector.iter().collect()).collect();
        lines.push(format!("{label} {}", sectors.join(" ")));
    }
    lines.push(format!("North is up; a character is {:.0} x {:.0} elmos. {LEGEND}", cell.x, cell.z));
    lines.join("\n")
}

//! What a player is told once, at the start.

use super::text::some_of;
use super::{catalog, views};
use crate::game::Game;
use crate::game::dialect::{BASIC_BUILDINGS, DEFAULT_FACTORY};
use spec::observation::Role;

pub fn text(game: &Game) -> String {
    let (world, board) = (&game.world, &game.world.board);
    let mut lines = vec![
        format!(
            "The map is {} x {} elmos, x to the east and z to the south, in sectors A1 (north-west) to H8. \
             Your base is at {}; the enemy's is probably at {}.",
            board.size().x,
            board.size().z,
            board.describe(world.base()),
            board.describe(world.enemy_base())
        ),
        format!(
            "Metal spots, nearest first: {}",
            some_of(views::spots_by_distance(world).into_iter().map(|(_, line)| line), 6, "; ")
        ),
    ];
    let factory = board.catalog.find(DEFAULT_FACTORY);
    let commander = world.with_role(Role::Commander).next().map(|unit| world.kind(unit));
    let buildings = BASIC_BUILDINGS.iter().filter_map(|name| board.catalog.find(name));
    lines.push("Your commander and constructors build:".into());
    lines.extend(buildings.chain(factory).map(|kind| format!("  {}", catalog::line(kind, true))));
    if let Some(factory) = factory {
        lines.push(format!("{} makes:", factory.name()));
        lines.extend(board.catalog.options(factory).map(|kind| format!("  {}", catalog::line(kind, true))));
    }
    lines.extend(commander.map(|kind| format!("Commander: {}", catalog::line(kind, true))));
    lines.push("game_catalog has the rest; game_map shows the terrain.".into());
    lines.join("\n")
}

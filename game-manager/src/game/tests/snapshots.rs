//! Every text that a model reads of one game, whole. `make generate` rewrites the files, and their diff is the review.

use super::*;
use crate::game::dialect::cmd;
use crate::game::report::{abilities, briefing, catalog, map, views};
use expect_test::expect_file;
use serde_json::json;
use spec::link::Resource;

fn check(name: &str, text: String) {
    expect_file![format!("snapshots/{name}.txt")].assert_eq(&(text + "\n"));
}

/// A base with standing orders of each kind, after a skirmish.
fn skirmish() -> Game {
    let base = [own(2, FACTORY, 500, 300), own(3, MEX, 200, 200), own(4, SOLAR, 300, 450), own(5, TURRET, 600, 500)];
    let mut game = game_with(base.into_iter().chain((10..16).map(|id| own(id, RAIDER, 800 + id * 10, 900))));
    game.offers(RAIDER, &[cmd::MOVE_STATE, cmd::RETREAT]);
    for command in [
        json!({"type": "squad", "name": "main", "units": "raider", "task": "attack", "at": [1500, 1500]}),
        json!({"type": "produce", "mix": [{"name": "cloakraid", "squad": "main"}]}),
        json!({"type": "job", "units": "commander", "jobs": ["expand", "energy"]}),
    ] {
        assert_eq!(game.obey(command).error, None);
    }
    let blip = Contact { id: UnitId(53), x: 300, z: 1700, ..Contact::default() };
    let enemies = [(50, RAIDER, 1000), (51, RAIDER, 1050), (52, TURRET, 1500)];
    game.sees(enemies.map(|(id, def, at)| in_sight(id, def, at, at)).into_iter().chain([blip]).collect());
    game.hears([
        Happening::Destroyed { unit: seen(10, 900, 900), attacker: Some(seen(50, 1000, 1000)) },
        Happening::EnemyDestroyed { unit: seen(51, 1050, 1050), attacker: Some(seen(11, 910, 900)) },
        Happening::Damaged { unit: seen(3, 200, 200), attacker: None, damage: 40.0 },
    ]);
    let flow = |stock, income| Resource { stock, storage: 10_500.0, income, spend: 6.0, demand: 10.0 };
    game.after(1, SeatTick { metal: flow(120.0, 6.0), energy: flow(300.0, 8.0), ..SeatTick::default() });
    game
}

#[test]
fn the_report_and_the_briefing() {
    check("report", skirmish().report());
    check("briefing", briefing::text(&game_with([])));
}

#[test]
fn the_views() {
    let game = skirmish();
    check("units", views::units(&game, None).unwrap());
    check("enemies", views::enemies(&game, None).unwrap());
    check("economy", views::economy(&game));
    check("spots", views::spots(&game));
    check("orders", views::standing_orders(&game));
    check("events", views::events(&game));
    check("abilities", abilities::text(&game.world, &views::selected_units(&game, None).unwrap()));
    check("catalog", catalog::text(&catalog::rows(&game.world, None, None).unwrap()));
    check("map", map::text(&game, whole(&game)));
}

//! Air, sea, conditions and changing ground.

use super::reports::assert_has;
use super::*;
use crate::game::catalog::Domain;
use crate::game::dialect::cmd;
use serde_json::json;
use spec::link::{Action, Condition, Key};

fn commands(game: &mut Game, unit: i32) -> Vec<(u16, Vec<f32>)> {
    let orders = game.poll_orders().into_iter().filter(|order| order.units.contains(&UnitId(unit)));
    let commands = orders.filter_map(|order| match order.action {
        Action::Command { id, params, .. } => Some((id, params)),
        _ => None,
    });
    commands.collect()
}

#[test]
fn threat_is_counted_apart_for_ground_and_air_and_a_stunned_gun_counts_less() {
    let mut game = game_with([]);
    game.sees(vec![in_sight(8, FLAK, 1500, 500), in_sight(9, TURRET, 1500, 1500)]);
    let threat = |game: &Game, domain, z| game.world.threat_at(domain, Pos::new(1500.0, z), 0.0);
    let turret = threat(&game, Domain::Ground, 1500.0);
    assert!(threat(&game, Domain::Ground, 500.0) == 0.0 && threat(&game, Domain::Air, 500.0) > 0.0 && turret > 0.0);
    assert_eq!(game.world.danger(Domain::Ground, Pos::new(1500.0, 1500.0)), turret);
    game.feels(9, Condition { stunned: true, ..Condition::default() }, &[]);
    assert_eq!(threat(&game, Domain::Ground, 1500.0), turret / 4.0);
}

#[test]
fn an_attack_is_refused_for_a_weapon_that_cannot_hit() {
    let mut game = game_with([own(2, FLAK, 500, 500), own(3, BOMBER, 500, 500)]);
    game.sees(vec![in_sight(8, RAIDER, 600, 500), in_sight(9, BOMBER, 600, 500)]);
    let mut attack = |unit, target| game.obey(json!({"type": "attack", "units": unit, "target_id": target})).ok;
    assert_eq!([attack(2, 8), attack(2, 9), attack(3, 8), attack(3, 9)], [false, true, true, false]);
}

#[test]
fn a_bomber_passes_over_what_anti_air_covers_and_goes_home_when_empty() {
    let mut game = game_with([own(2, BOMBER, 300, 1000), own(3, PAD, 300, 500)]);
    game.sees(vec![in_sight(7, FLAK, 1500, 1800), in_sight(8, FACTORY, 1500, 1700), in_sight(9, MEX, 1500, 300)]);
    game.obey(json!({"type": "squad", "name": "wing", "units": 2, "task": "strike"}));
    game.after(1, SeatTick::default());
    assert_eq!(commands(&mut game, 2), [(cmd::ATTACK, vec![9.0])]);
    game.feels(2, Condition::default(), &[("noammo", 1.0)]);
    assert_eq!(commands(&mut game, 2).last().unwrap().0, cmd::REARM);
    assert_has(&game.report(), "no ammo: 1 bomber");
}

#[test]
fn a_ship_that_a_factory_puts_in_a_land_squad_counts_for_nothing() {
    let mut game = game_with([own(2, RAIDER, 500, 500), own(3, RAIDER, 520, 500), own(4, SHIP, 900, 900)]);
    game.obey(json!({"type": "squad", "name": "main", "units": [2, 3], "task": "attack", "at": "F6"}));
    let Game { standing, world, .. } = &mut game;
    standing.squads[0].join(world, &world.units[&UnitId(4)]);
    game.after(1, SeatTick::default());
    assert_eq!(commands(&mut game, 4), []);
    assert_has(&game.report(), "1 cut off by terrain");
}

#[test]
fn a_gap_in_a_cliff_opens_the_way() {
    let mut game = game_with([own(2, RAIDER, 500, 500)]);
    let go = json!({"type": "move", "units": 2, "x": 1950, "z": 300});
    assert_eq!(game.obey(go.clone()).warnings.len(), 1);
    game.after(1, SeatTick { ground: vec![(110, 10, 0), (111, 10, 0)], ..SeatTick::default() });
    assert_eq!(game.obey(go).warnings, [""; 0]);
}

#[test]
fn a_plate_goes_beside_its_factory_and_is_not_free() {
    let mut game = game_with([OwnUnit { flagged: true, ..own(1, COMMANDER, 300, 300) }]);
    let build = json!({"type": "build", "units": 1, "build_def_name": "platecloak", "at": "base"});
    assert_has(&game.obey(build.clone()).error.unwrap(), "and you have none");
    game.after(1, SeatTick { units: vec![own(2, FACTORY, 1200, 1000)], ..SeatTick::default() });
    assert!(!game.obey(build).detail.unwrap().contains("free"));
    assert!(game.world.planned().all(|(_, plot)| plot.pos.distance(Pos::new(1200.0, 1000.0)) < 420.0));
}

#[test]
fn a_stockpile_is_kept_at_its_limit() {
    let mut init = init();
    init.weapons.iter_mut().for_each(|weapon| weapon.is_stockpiled = weapon.range > 5000.0);
    let mut game = Game::new(Board::new(init, Default::default()));
    game.after(1, SeatTick { full: true, units: vec![own(2, SILO, 500, 500)], ..SeatTick::default() });
    let orders_with = |game: &mut Game, stockpile| {
        game.feels(2, Condition { stockpile: Some(stockpile), ..Condition::default() }, &[]);
        game.poll_orders();
        game.after(3, SeatTick::default());
        let adds = |order: &spec::link::Order| !matches!(&order.action, Action::Command { keys, .. } if keys == &[Key::RightClick]);
        game.poll_orders().iter().map(|order| if adds(order) { 1 } else { -1 }).sum::<i32>()
    };
    assert_eq!([orders_with(&mut game, (0, 0)), orders_with(&mut game, (7, 2))], [2, 0]);
    assert!(game.obey(json!({"type": "stockpile", "units": 2, "count": 3})).ok);
    assert_eq!([orders_with(&mut game, (2, 0)), orders_with(&mut game, (3, 2))], [1, -2]);
}

#[test]
fn a_capture_and_a_disabled_army_are_warned_of() {
    let mut game = game_with((2..10).map(|id| own(id, RAIDER, 900, 900)));
    let enemies = vec![in_sight(9, RAIDER, 900, 900)];
    game.after(1, SeatTick { units_gone: vec![UnitId(9)], enemies, ..SeatTick::default() });
    (2..9).for_each(|id| game.feels(id, Condition::default(), &[("disarmed", 1.0)]));
    assert_has(&game.report(), "WARNING: cloakraid 9 was captured at D4");
    assert_has(&game.report(), "WARNING: 7 cloakraid stunned or disarmed at D4");
}

#[test]
fn an_order_that_waits_to_be_sent_outlasts_a_checkpoint_and_a_job() {
    let mut game = game_with([]);
    game.obey(json!({"type": "job", "units": 1, "jobs": ["expand"]}));
    game.obey(json!({"type": "build", "units": 1, "build_def_name": "energysolar", "at": "C3"}));
    let mut copy = Game::restore(game.save(), init(), Default::default());
    copy.handle_tick(12, &SeatTick { full: true, units: vec![own(1, COMMANDER, 300, 300)], ..SeatTick::default() });
    let actions = |game: &mut Game| game.poll_orders().into_iter().map(|order| order.action).collect::<Vec<_>>();
    assert_eq!(actions(&mut copy), actions(&mut game));
}

//! A squad keeps together, picks its fights and answers raids.

use super::*;
use serde_json::json;

#[test]
fn newcomers_wait_at_the_front_until_they_are_a_group() {
    let is_sent_on = |newcomers: i32| {
        let mut game = game_with(raiders(10..30, 1500, 1700).chain(raiders(30..30 + newcomers, 450, 450)));
        game.obey(json!({"type": "squad", "name": "main", "units": "army", "task": "attack", "at": [1700, 900]}));
        destination(&game.next_actions(30)).unwrap().distance(Pos::new(1500.0, 1700.0)) < 200.0
    };
    assert_eq!((is_sent_on(1), is_sent_on(6)), (false, true));
}

#[test]
fn a_sweep_goes_for_the_factory_unless_that_is_too_well_held() {
    let aim = |turrets: i32| {
        let mut game = game_with(raiders(10..20, 700, 1000));
        let guards = (0..turrets).map(|n| in_sight(60 + n, TURRET, 1700, 1650 + n * 40));
        game.sees(
            [in_sight(50, FACTORY, 1600, 1700), in_sight(51, SOLAR, 1300, 300)].into_iter().chain(guards).collect(),
        );
        game.obey(json!({"type": "squad", "name": "main", "units": "army", "task": "sweep", "fall_back_odds": 1}));
        game.after(1, SeatTick::default());
        goal(&game)
    };
    assert_eq!((aim(0), aim(6)), (Pos::new(1600.0, 1700.0), Pos::new(1300.0, 300.0)));
}

#[test]
fn protect_answers_a_raid_on_our_side_and_not_one_on_theirs() {
    let mut game = game_with(raiders(10..16, 450, 450).chain([own(2, MEX, 200, 400)]));
    game.obey(json!({"type": "squad", "name": "guard", "units": "army", "task": "protect", "at": [450, 450]}));
    game.sees(vec![in_sight(50, RAIDER, 1500, 1500)]);
    assert_eq!(goal(&game), Pos::new(450.0, 450.0));
    game.sees(vec![in_sight(51, RAIDER, 100, 1100)]);
    assert_eq!(goal(&game), Pos::new(100.0, 1100.0));
}

#[test]
fn a_dear_unit_that_is_badly_hurt_leaves_for_repair_and_comes_back() {
    let mut game = game_with([own(2, COMMANDER, 1200, 1200), own(3, RAIDER, 1220, 1200)]);
    game.obey(json!({"type": "squad", "name": "a", "units": [2, 3], "task": "attack", "at": [1700, 1700], "repair_below": 40}));
    let mut goes_home = |health| {
        game.after(
            1,
            SeatTick { units: vec![OwnUnit { health, ..own(2, COMMANDER, 1200, 1200) }], ..SeatTick::default() },
        );
        destination(&game.actions(2)).unwrap().x < 1000.0
    };
    assert_eq!([goes_home(100), goes_home(60), goes_home(200)], [false, true, false]);
}

#[test]
fn a_direct_order_that_gets_nowhere_is_told_once() {
    let mut game = game_with([own(2, RAIDER, 300, 900)]);
    game.obey(json!({"type": "move", "units": 2, "at": [1500, 900]}));
    for second in 1..80 {
        game.handle_tick(second * SECOND, &SeatTick::default());
    }
    assert_eq!(game.report().matches("1 cloakraid at B4 (300,900): no headway").count(), 1);
}

//! A squad with `fall_back_odds` leaves a fight that it would lose. No case is close, so any fair judge agrees.

use super::*;
use serde_json::json;
use spec::observation::SquadState;

const FIELD: Pos = Pos::new(1200.0, 1200.0);
const TARGET: Pos = Pos::new(1700.0, 1700.0);

/// Ten raiders on their way to attack, a second after they met this many.
fn meeting(enemies: i32, mut limits: Value) -> Game {
    let mut game = game_with(raiders(10..20, 1200, 1200));
    let order = json!({"type": "squad", "name": "main", "units": "army", "task": "attack", "at": [TARGET.x, TARGET.z]});
    limits.as_object_mut().unwrap().extend(order.as_object().unwrap().clone());
    assert_eq!(game.obey(limits).error, None);
    game.next_actions(10);
    game.sees(their_raiders(enemies, 1400, 1400));
    game
}

/// By its state, of which the report must say the same.
fn falls_back(game: &Game) -> bool {
    let is_leaving = game.standing.squads[0].state == SquadState::FallingBack;
    assert_eq!(game.report().contains("Squad main fell back"), is_leaving, "{}", game.report());
    is_leaving
}

#[test]
fn a_squad_fights_a_weaker_enemy_and_runs_from_a_far_stronger_one() {
    let advances = |enemies| {
        let mut game = meeting(enemies, json!({"fall_back_odds": 1.3}));
        let is_forward = destination(&game.actions(10)).unwrap().distance(TARGET) < FIELD.distance(TARGET);
        assert_eq!(falls_back(&game), !is_forward);
        is_forward
    };
    assert_eq!((advances(4), advances(40)), (true, false));
}

#[test]
fn it_bears_the_odds_that_it_was_told_to_and_any_if_it_was_told_none() {
    let limits = [json!({"fall_back_odds": 1.1}), json!({"fall_back_odds": 9}), json!({})];
    assert_eq!(limits.map(|limit| falls_back(&meeting(20, limit))), [true, false, false]);
}

#[test]
fn it_falls_back_to_the_place_that_was_named() {
    let mut game = meeting(40, json!({"fall_back_odds": 1.3, "fall_back_to": [200, 1400]}));
    assert!(destination(&game.actions(10)).unwrap().distance(Pos::new(200.0, 1400.0)) < 150.0);
}

#[test]
fn once_it_is_clear_it_waits_and_goes_on_when_it_has_been_reinforced() {
    let mut game = meeting(40, json!({"fall_back_odds": 1.3}));
    game.has(raiders(10..20, 600, 600));
    game.waits(60);
    assert_eq!(game.standing.squads[0].state, SquadState::Regrouping);
    assert!(game.report().contains("squad main waits for reinforcements"), "{}", game.report());
    game.has(raiders(20..100, 600, 640));
    game.obey(json!({"type": "squad", "name": "main", "units": "army"}));
    game.waits(2);
    assert_eq!((game.standing.squads[0].state, goal(&game)), (SquadState::Moving, TARGET));
}

use super::*;
use serde_json::json;

fn army() -> Game {
    let unfinished = OwnUnit { percent_built: 50, ..own(5, RAIDER, 500, 500) };
    let raiders = [own(2, RAIDER, 100, 100), own(3, RAIDER, 900, 900), own(4, RAIDER, 1500, 1500), unfinished];
    let mut game = game_with(raiders.into_iter().chain([own(6, FACTORY, 500, 500)]));
    game.obey(json!({"type": "squad", "name": "Alpha", "units": [2, 3]}));
    game.obey(json!({"type": "move", "units": 4, "at": "base"}));
    game
}

#[test]
fn selectors_choose_what_a_player_means() {
    let game = army();
    for (selector, ids) in [
        (json!("Raiders"), vec![2, 3, 4]),
        (json!("factories"), vec![6]),
        (json!(["commander", "alpha", 2]), vec![1, 2, 3]),
        (json!({"name": "cloakraid", "squad": "none"}), vec![4]),
        (json!({"role": "army", "idle": false}), vec![4]),
        (json!({"role": "army", "near": "m5", "count": 2}), vec![4, 3]),
        (json!({"near": "A1", "radius": 100}), vec![2]),
    ] {
        let parsed: spec::select::Selector = spec::input::parse(selector.clone()).unwrap();
        let chosen = game.select(parsed.terms(), false).unwrap().units;
        assert_eq!(chosen.iter().map(|id| id.0).collect::<Vec<_>>(), ids, "{selector}");
    }
}

#[test]
fn places_are_found_by_name() {
    let mut game = army();
    game.sees(vec![in_sight(9, COMMANDER, 1600, 1200)]);
    game.after(1, SeatTick { enemies_gone: vec![UnitId(9)], ..SeatTick::default() });
    for (place, x, z) in [
        (json!("Base"), 300.0, 300.0),
        (json!("factory"), 500.0, 500.0),
        (json!(" m4 "), 700.0, 700.0),
        (json!("b3"), 384.0, 640.0),
        (json!("enemy commander"), 1600.0, 1200.0),
        (json!(9), 1600.0, 1200.0),
    ] {
        assert_eq!(game.locate(&spec::input::parse(place).unwrap()), Ok(Pos::new(x, z)));
    }
}

#[test]
fn a_squads_name_is_measured_in_letters() {
    let mut game = army();
    game.obey(json!({"type": "squad", "name": "Северный фронт", "units": 4}));
    assert!(game.standing.squad("северный фронт").is_some());
}

#[test]
fn an_endless_selector_is_refused() {
    let refusal = |units| army().obey(json!({"type": "stop", "units": units})).error;
    assert_eq!(refusal(json!(vec!["all"; 64])), None);
    assert_eq!(refusal(json!(vec!["all"; 65])).unwrap(), "a selector has at most 64 words and filters");
    assert!(refusal(json!(vec![2; 10_001])).unwrap().contains("at most 10000 items"));
}

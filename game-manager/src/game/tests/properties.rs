//! Whatever the engine reports and the player orders, the game stays sound.

use super::*;
use crate::game::report::{map, views};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::json;

#[derive(Debug, Clone)]
enum Step {
    Own(OwnUnit),
    Lose(i32),
    Contact(Contact),
    Vanish(i32),
    Kill(i32),
    Pass(Frame),
    Order(Value),
}

fn command() -> impl Strategy<Value = Value> {
    let who = select(vec![json!("all"), json!("army"), json!("commander"), json!(2), json!(51), json!("alpha")]);
    let at = select(vec![json!("base"), json!("M6"), json!("H8"), json!([0, 0]), json!([-5, 1e30]), json!(52)]);
    let task = select(vec![
        "gather",
        "move",
        "attack",
        "defend",
        "raid",
        "scout",
        "sweep",
        "strike",
        "intercept",
        "escort",
        "siege",
        "ambush",
        "ferry",
        "protect",
    ]);
    let job = select(vec![
        "expand", "energy", "grid", "capacity", "radar", "fortify", "assist", "reclaim", "repair", "rebuild",
    ]);
    (who, at, task, job).prop_flat_map(|(who, at, task, job)| {
        select(vec![
            json!({"type": "fight", "units": who, "at": at}),
            json!({"type": "attack", "units": who, "target_id": 51}),
            json!({"type": "build", "units": who, "build_def_name": "energysolar", "at": at}),
            json!({"type": "squad", "name": "alpha", "units": who, "task": task, "at": at, "fall_back_odds": 1}),
            json!({"type": "job", "units": who, "jobs": [job]}),
            json!({"type": "produce", "mix": [{"name": "cloakraid", "squad": "alpha"}]}),
            json!({"type": "cancel", "squad": "alpha"}),
            json!({"type": "delegate", "areas": "all"}),
            json!({"type": "delegate", "areas": ["economy", "scouting"], "greed": 100}),
            json!({"type": "attack_ground", "units": who, "at": at, "first": true}),
            json!({"type": "load", "units": who, "target_id": "army"}),
        ])
    })
}

fn step() -> impl Strategy<Value = Step> {
    // Radar error can put a contact off the map.
    let row =
        |ids, places: std::ops::Range<i32>| (ids, (1..=13).prop_map(DefId), places.clone(), places, any::<bool>());
    prop_oneof![
        3 => row(1..12, 0..2048).prop_map(|(id, def, x, z, finished)| {
            Step::Own(OwnUnit { percent_built: if finished { 100 } else { 30 }, ..own(id, def, x, z) })
        }),
        3 => row(50..60, -150..2200).prop_map(|(id, def, x, z, visible)| {
            Step::Contact(if visible { in_sight(id, def, x, z) } else { Contact { id: UnitId(id), x, z, ..Contact::default() } })
        }),
        1 => (1..12).prop_map(Step::Lose),
        1 => (50..60).prop_map(Step::Vanish),
        1 => (50..60).prop_map(Step::Kill),
        1 => (0..100u32).prop_map(Step::Pass),
        3 => command().prop_map(Step::Order),
    ]
}

fn take(game: &mut Game, step: &Step) {
    let nowhere = |id: i32| Seen { id: UnitId(id), def: None, pos: None };
    match step.clone() {
        Step::Own(unit) => game.after(1, SeatTick { units: vec![unit], ..SeatTick::default() }),
        Step::Lose(id) => game.hears([Happening::Destroyed { unit: nowhere(id), attacker: None }]),
        Step::Contact(contact) => game.sees(vec![contact]),
        Step::Vanish(id) => game.after(1, SeatTick { enemies_gone: vec![UnitId(id)], ..SeatTick::default() }),
        Step::Kill(id) => game.hears([Happening::EnemyDestroyed { unit: nowhere(id), attacker: None }]),
        Step::Pass(seconds) => game.after(seconds, SeatTick::default()),
        Step::Order(command) => drop(game.obey(command)),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn orders_name_living_units_and_points_on_the_map(steps in prop::collection::vec(step(), 1..60)) {
        let mut game = game_with([]);
        for step in &steps {
            take(&mut game, step);
            let orders = game.poll_orders();
            let world = &game.world;
            for order in orders {
                prop_assert!(order.units.iter().all(|id| world.units.contains_key(id)));
                let points = match order.action {
                    Action::Command { params, .. } if params.len() >= 3 => vec![Pos::new(params[0], params[2])],
                    Action::Build { sites, .. } => sites,
                    _ => Vec::new(),
                };
                prop_assert!(points.iter().all(|&pos| world.board.contains(pos)), "{points:?}");
            }
            prop_assert!(world.dead.keys().all(|id| !world.units.contains_key(id) && !world.enemies.contains_key(id)));
        }
        let texts = [game.report(), views::units(&game, None).unwrap(), views::enemies(&game, None).unwrap(), map::text(&game, whole(&game))];
        prop_assert!(texts.iter().all(|text| text.len() < 8000 && !text.contains("NaN")));
    }

    #[test]
    fn nothing_is_ordered_unless_the_player_orders_it(steps in prop::collection::vec(step(), 1..60)) {
        let mut game = game_with([]);
        steps.iter().filter(|step| !matches!(step, Step::Order(_))).for_each(|step| take(&mut game, step));
        prop_assert_eq!(game.poll_orders(), []);
    }

    #[test]
    fn a_restored_game_has_all_that_was_known_and_ordered(steps in prop::collection::vec(step(), 2..60)) {
        let (before, after) = steps.split_at(steps.len() / 2);
        let mut game = game_with([]);
        for step in before {
take(&mut game, step);
}
        let stored = |game: &Game| serde_json::to_value(game.save()).unwrap();
        let saved = serde_json::from_value(stored(&game)).unwrap();
        let mut copy = Game::restore(saved, Init { ground: Ground::default(), ..init() }, Default::default());
        let members = |game: &Game| crate::game::report::json::squads(game).map(|squad| squad.units).collect::<Vec<_>>();
        prop_assert_eq!(members(&game), members(&copy));
        // The dead are dropped from a squad, and the dying are listed until the engine's first tick.
        for part in ["/log", "/unsent", "/standing/workers", "/standing/programmes", "/standing/autopilot", "/world/enemies", "/world/last_seen"] {
            let (original, restored) = (stored(&game), stored(&copy));
            prop_assert_eq!(original.pointer(part).unwrap(), restored.pointer(part).unwrap());
        }
        for step in after.iter().filter(|step| !matches!(step, Step::Order(_))) {
            take(&mut game, step);
            take(&mut copy, step);
        }
        prop_assert_eq!((members(&game), game.world.totals), (members(&copy), copy.world.totals));
    }
}

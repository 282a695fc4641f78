//! The built-in play takes only what it is given, and gives way to the player.

use super::*;
use serde_json::json;
use spec::standing::{GameArea, Task};

fn army() -> Game {
    game_with([own(2, FACTORY, 600, 300), own(3, RAIDER, 500, 500), own(4, RAIDER, 520, 500), own(5, RAIDER, 540, 500)])
}

fn commanded(game: &Game) -> Vec<i32> {
    (1..=5).filter(|id| game.standing.commands(UnitId(*id))).collect()
}

#[test]
fn each_area_has_its_own_units() {
    for (area, units) in
        [("economy", vec![1]), ("production", vec![2]), ("defence", vec![3, 4, 5]), ("all", vec![1, 2, 3, 4, 5])]
    {
        let mut game = army();
        assert_eq!(game.obey(json!({"type": "delegate", "areas": area})).error, None);
        (0..40).for_each(|_| game.after(1, SeatTick::default()));
        assert_eq!(commanded(&game), units, "{area}");
    }
}

#[test]
fn scouting_takes_one_raider() {
    let mut game = army();
    game.obey(json!({"type": "delegate", "areas": "scouting"}));
    (0..40).for_each(|_| game.after(1, SeatTick::default()));
    assert_eq!(commanded(&game), [3]);
}

#[test]
fn a_unit_under_a_direct_order_is_the_players_until_it_has_long_been_idle() {
    let mut game = army();
    game.obey(json!({"type": "delegate", "areas": "all"}));
    game.obey(json!({"type": "move", "units": 4, "at": [1500, 300]}));
    game.poll_orders();
    // The order is never confirmed, so it stays in the queue.
    for second in 1..60 {
        game.handle_tick(second * SECOND, &SeatTick::default());
    }
    (0..25).for_each(|_| game.after(1, SeatTick::default()));
    assert_eq!(game.actions(4), []);
    (0..10).for_each(|_| game.after(1, SeatTick::default()));
    assert!(game.standing.commands(UnitId(4)));
}

#[test]
fn the_players_jobs_and_tasks_are_left_alone_until_delegated_again() {
    let mut game = army();
    game.obey(json!({"type": "delegate", "areas": ["economy", "defence"]}));
    game.obey(json!({"type": "job", "units": 1, "jobs": ["repair"]}));
    assert!(
        game.obey(json!({"type": "squad", "name": "auto_guard", "task": "sweep"})).warnings[0].contains("yours now")
    );
    let task = |game: &mut Game| {
        game.after(20, SeatTick::default());
        game.standing.squad("auto_guard").unwrap().brief.task
    };
    assert_eq!(task(&mut game), Task::Sweep);
    game.obey(json!({"type": "delegate", "greed": "80"}));
    assert_eq!((task(&mut game), game.standing.workers[&UnitId(1)].jobs.len()), (Task::Protect, 1));
}

#[test]
fn an_area_that_is_taken_back_keeps_its_orders_and_stays_on_the_record() {
    let mut game = army();
    assert!(game.obey(json!({"type": "delegate", "greed": 10})).error.unwrap().contains("nothing is delegated"));
    assert!(game.obey(json!({"type": "delegate", "areas": "all", "greed": 0.5})).error.unwrap().contains("0 to 100"));
    game.obey(json!({"type": "delegate", "areas": "economy"}));
    assert!(game.report().contains("Delegated: economy (greed 50, aggression 50)"));
    game.obey(json!({"type": "delegate", "areas": "none"}));
    assert!(!game.report().contains("Delegated") && commanded(&game) == [1]);
    assert_eq!(game.ever_delegated(), [GameArea::Economy].into());
}

use super::reports::assert_has;
use super::*;
use serde_json::json;

fn stop_when(when: Value) -> Value {
    json!({"type": "stop", "units": "commander", "when": when})
}

impl Game {
    /// The steps that come due in this time, each with its second and whether it gave up.
    fn steps_in(&mut self, seconds: Frame) -> Vec<(Frame, usize, bool)> {
        let mut steps = Vec::new();
        for _ in 0..seconds {
            self.waits(1);
            while let Some(due) = self.next_due_step() {
                steps.push((self.world.frame / SECOND, due.step, due.otherwise));
            }
        }
        steps
    }

    fn leaves(&mut self, plan: Value) {
        let receipt = self.obey(plan);
        assert!(receipt.ok, "{receipt:?}");
    }
}

#[test]
fn steps_follow_one_another_and_give_up_in_time() {
    let mut game = game_with([]);
    game.leaves(json!({"type": "plan", "name": "a", "steps": [
        {"when": {"time": "0:10"}},
        {"when": {"units": "raider"}, "within_s": 5},
        {"when": [{"units": "raider"}, {"after_s": 3}], "any": true},
        {"when": {"units": "raider"}, "otherwise": []},
    ]}));
    assert_eq!(game.steps_in(40), [(10, 1, false), (15, 2, true), (18, 3, false), (19, 4, true)]);
    assert_eq!(game.open_plans().count(), 0);
}

#[test]
fn a_plan_that_repeats_waits_for_its_condition_to_come_true_anew() {
    let mut game = game_with([own(2, RAIDER, 900, 900)]);
    game.leaves(json!({"type": "stop", "units": 1, "when": {"units": "raider", "worth": true, "at_least": 60}, "each_time": true}));
    assert_eq!(game.steps_in(30).len(), 1);
    game.after(1, SeatTick { units_gone: vec![UnitId(2)], ..SeatTick::default() });
    assert!(game.steps_in(10).is_empty());
    game.has([own(3, RAIDER, 900, 900)]);
    assert_eq!(game.steps_in(30).len(), 1);
}

#[test]
fn one_plan_waits_for_another() {
    let mut game = game_with([]);
    game.leaves(json!({"type": "plan", "name": "a", "steps": [{"when": {"time": 3}}, {"when": {"time": 9}}]}));
    game.leaves(stop_when(json!({"done": "a", "step": 1})));
    game.leaves(stop_when(json!({"done": "A"})));
    assert_eq!(game.steps_in(20).iter().map(|step| step.0).collect::<Vec<_>>(), [3, 3, 9, 9]);
}

#[test]
fn a_forecast_of_a_place_never_seen_holds_neither_way() {
    let mut game = game_with(raiders(2..12, 400, 400));
    game.leaves(stop_when(json!({"forecast": "raider", "against": [1600, 1600]})));
    game.leaves(stop_when(json!({"forecast": "raider", "against": [1600, 1600], "not": true})));
    assert!(game.steps_in(5).is_empty());
    assert_has(&game.report(), ">= 0.7 (not known)");
    game.sees(their_raiders(2, 1600, 1600));
    assert_eq!(game.steps_in(5).len(), 1);
    assert!(game.plan("p1").unwrap().stage().is_none());
}

#[test]
fn a_mistake_in_a_plan_is_refused_when_it_is_given() {
    let then = |command| json!({"type": "plan", "steps": [{"when": {"time": 60}}, {"do": [command]}]});
    for (plan, why) in [
        (stop_when(json!({"time": "6:75"})), "such as \"6:30\""),
        (stop_when(json!({"time": 5, "units": "raider"})), "`units` does not go with the rest"),
        (stop_when(json!({"income": "metal"})), "give `at_least` or `at_most`"),
        (stop_when(json!({"units": "raidr"})), "raider"),
        (stop_when(json!({"squad": "main", "state": "arrived"})), "main"),
        (stop_when(json!({"forecast": "army", "against": "enemy_base", "at_least": 70})), "from 0 to 1"),
        (stop_when(json!({"done": "nothing"})), "nothing"),
        (then(json!({"type": "move", "units": "raider", "at": "nowhere"})), "step 2"),
        (then(json!({"type": "build", "units": "constructor", "build_def_name": "staticmax"})), "staticmex"),
        (then(json!({"type": "resign"})), "may not pause, resign"),
        (then(stop_when(json!({"time": 5}))), "no `when` of their own"),
        (json!({"type": "plan", "steps": vec![json!({"when": {"time": 5}}); 17]}), "1 to 16 steps"),
    ] {
        let mut game = game_with([]);
        assert_has(&game.obey(plan.clone()).error.unwrap_or_else(|| panic!("{plan} was taken")), why);
        assert!(game.plans.is_empty());
    }
}

#[test]
fn checking_a_plan_changes_nothing_and_allows_what_does_not_exist_yet() {
    let mut game = game_with([]);
    game.leaves(json!({"type": "plan", "steps": [
        {"when": {"time": 60}, "do": [{"type": "squad", "name": "air", "units": "bomber"}, {"type": "move", "units": 1, "at": "C3"}]},
        {"when": {"squad": "air", "state": "ready"}, "do": [{"type": "squad", "name": "air", "task": "strike"}]},
    ]}));
    assert!(game.standing.squads.is_empty() && game.next_actions(1).is_empty());
}

#[test]
fn a_plan_is_read_as_people_type_it() {
    let mut game = game_with([]);
    game.leaves(json!({"Type": "Stop", "units": "commander", "When": {"Time": " 0:07"}, "withinS": "20"}));
    game.leaves(json!({"type": "plan", "steps": r#"[{"when": {"after_s": "9"}}]"#}));
    assert_eq!(game.steps_in(30), [(7, 1, false), (9, 1, false)]);
}

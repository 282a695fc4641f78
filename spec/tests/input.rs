use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use spec::command::Command;

fn refusal(command: Value) -> String {
    Command::parse(&command).unwrap_err().message
}

#[test]
fn untidy_commands_read_like_clean_ones() {
    let pairs = [
        (
            json!({"Type": " MOVE ", "unitId": "12", "X": "100", "z": " 2e2 ", "y": null, "queue": "True"}),
            json!({"type": "move", "unit_id": 12, "x": 100, "z": 200, "queue": true}),
        ),
        (
            json!(r#"{"type": "Set Fire-State", "units": "[1, 2.0]", "state": "1"}"#),
            json!({"type": "set_fire_state", "units": [1, 2], "state": 1}),
        ),
        (
            json!({"type": "job", "units": {"Role": "constructor", "count": "2"}, "jobs": "Expand"}),
            json!({"type": "job", "units": {"role": "constructor", "count": 2}, "jobs": ["expand"]}),
        ),
        (
            json!({"type": "send_chat", "text": 42, "to": "Allies"}),
            json!({"type": "send_chat", "text": "42", "to": "allies"}),
        ),
    ];
    for (untidy, clean) in pairs {
        assert_eq!(Command::parse(&untidy), Ok(serde_json::from_value(clean).unwrap()));
    }
}

#[test]
fn each_mistake_is_named() {
    let cases = [
        (json!({"type": "mvoe"}), "unknown `type` \"mvoe\"; nearest: move"),
        (json!({"unit_id": 1}), "`type` is missing"),
        (json!({"type": "move", "unti_id": 1}), "unknown field `unti_id`; the fields, nearest first: unit_id"),
        (json!({"type": "move", "x": "far"}), "`x` must be a number, not \"far\""),
        (json!({"type": "move", "x": 1e300}), "`x` is out of range"),
        (json!({"type": "move", "x": 1, "X": 2}), "`x` is given twice"),
        (json!({"type": "move", "unit_id": 1.5}), "`unit_id` must be a whole number"),
        (json!({"type": "move", "at": [1, 2, 3]}), "`at` must be a list of 2"),
        (json!({"type": "attack", "unit_id": 1}), "`target_id` is missing"),
        (json!({"type": "pause", "now": true}), "unknown field `now`"),
        (json!({"type": "job", "jobs": ["mine"]}), "`jobs` must be one of expand, energy"),
        (json!("go north"), "`command` must be an object with a `type`"),
    ];
    for (command, start) in cases {
        let error = refusal(command);
        assert!(error.starts_with(start), "{error}");
    }
}

fn any_json() -> impl Strategy<Value = Value> {
    let key = prop::sample::select(vec!["units", "at", "x", "z", "jobs", "job", "name", "count", "near", "mix"]);
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        (-5..5000).prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        "expand|base|[0-9]{1,3}|.{0,6}".prop_map(Value::from),
    ];
    leaf.prop_recursive(3, 12, 3, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            prop::collection::vec((key.clone(), inner), 0..3).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn whatever_is_accepted_reads_back_the_same(
        kind in "move|job|squad|produce|build",
        field in "units|at|x|jobs|name|mix",
        value in any_json(),
    ) {
        match Command::parse(&json!({"type": kind, field: value})) {
            Ok(command) => {
                let written = serde_json::to_value(&command).unwrap();
                prop_assert_eq!(Command::parse(&written), Ok(command));
            }
            Err(spec::Error { message: error, .. }) => prop_assert!(error.contains('`') && error.len() < 400, "{}", error),
        }
    }
}

//! Brings the state of a version 1 checkpoint up to date. That version held the manager's working state as well,
//! which is dropped.

use serde_json::{Value, json};

fn values(map: &mut Value) -> Vec<Value> {
    map.as_object_mut().into_iter().flat_map(|map| map.values_mut()).map(Value::take).collect()
}

fn items(list: &mut Value) -> impl Iterator<Item = &mut Value> {
    list.as_array_mut().into_iter().flatten()
}

fn take(from: &mut Value, pointer: &str) -> Value {
    from.pointer_mut(pointer).map(Value::take).unwrap_or_default()
}

fn set(object: &mut Value, field: &str, value: impl Into<Value>) {
    if let Some(fields) = object.as_object_mut() {
        fields.insert(field.to_owned(), value.into());
    }
}

pub fn seat_from_version_1(mut seat: Value) -> Value {
    let mut game = take(&mut seat, "/game");
    let scripts = items(&mut take(&mut game, "/scripts")).map(script).collect::<Vec<_>>();
    json!({
        "world": world(take(&mut game, "/world")),
        "log": take(&mut game, "/log"),
        "standing": standing(take(&mut game, "/standing")),
        "unsent": take(&mut game, "/outbox/unsent"),
        "scripts": scripts,
        "plan_board": take(&mut game, "/plan_board"),
        "wakes": take(&mut seat, "/wakes"),
    })
}

fn world(mut world: Value) -> Value {
    let frame = world["frame"].as_u64();
    let mut wrecks = take(&mut world, "/wrecks");
    let hidden = items(&mut take(&mut world, "/hidden_wrecks")).map(Value::take).collect::<Vec<_>>();
    // What was in sight had the largest number.
    let last_seen =
        items(&mut take(&mut world, "/last_seen")).map(|seen| json!(seen.as_u64().min(frame))).collect::<Vec<_>>();
    let changed = [
        ("ground", take(&mut world, "/board/terrain/ground")),
        ("spots", take(&mut world, "/board/spots")),
        ("units", values(&mut take(&mut world, "/units")).into()),
        ("enemies", values(&mut take(&mut world, "/enemies")).into()),
        ("wrecks", items(&mut wrecks).map(Value::take).chain(hidden).collect()),
        ("last_seen", last_seen.into()),
    ];
    for (field, value) in changed {
        set(&mut world, field, value);
    }
    world
}

fn standing(mut standing: Value) -> Value {
    for squad in standing.get_mut("squads").into_iter().flat_map(items) {
        let ids = squad["members"].as_object().into_iter().flat_map(|members| members.keys());
        let members: Vec<i64> = ids.filter_map(|id| id.parse().ok()).collect();
        set(squad, "members", members);
    }
    for worker in
        standing.get_mut("workers").and_then(Value::as_object_mut).into_iter().flat_map(|all| all.values_mut())
    {
        let overridden = worker["state"] == "Overridden";
        set(worker, "overridden", overridden);
    }
    standing
}

fn script(script: &mut Value) -> Value {
    json!({
        "view": take(script, "/view"),
        "source": take(script, "/code/Luau/source"),
        "state": take(script, "/code/Luau/state"),
        "rights": take(script, "/licence/rights"),
        "standing_orders": take(script, "/licence/standing_orders"),
    })
}

//! Builders: expand, keep energy ahead, and add build power as the income grows.

use super::{Orders, View};
use serde_json::{Value, json};
use spec::Pos;
use spec::observation::{Role, UnitView};
use spec::standing::JobKind;

pub fn decide(view: &View, orders: &mut Orders, ahead: bool) {
    let jobs = field_jobs(view, ahead);
    let changed = orders.keep("constructors", json!({"type": "default_job", "for": "constructor", "jobs": jobs}));
    if changed && view.own(Role::Constructor).any(|unit| unit.finished) {
        orders.give(json!({"type": "job", "units": "constructor", "jobs": jobs}));
    }
    orders.keep("caretakers", json!({"type": "default_job", "for": "caretaker", "jobs": ["assist", "repair"]}));
    let commander = view.own(Role::Commander).next();
    let nearest_home = || {
        view.0.base.nearest(view.own(Role::Constructor).filter(|unit| unit.finished), |unit| Pos::new(unit.x, unit.z))
    };
    let Some(foreman) = commander.or_else(nearest_home) else {
        return;
    };
    if view.0.units.iter().any(|unit| unit.jobs.contains(&JobKind::Build) && unit.id == foreman.id) {
        return;
    }
    let list = wanted(view);
    let mut jobs = home_jobs(view, foreman);
    if list.is_empty() {
        orders.keep("foreman", json!({"type": "job", "units": foreman.id, "jobs": jobs}));
    } else {
        jobs.insert(0, json!({"job": "build", "list": list}));
        orders.give(json!({"type": "job", "units": foreman.id, "jobs": jobs}));
    }
}

/// Spots beyond the middle cost more constructors than they pay for, unless the army is there.
fn field_jobs(view: &View, ahead: bool) -> Value {
    let span = (view.0.base.distance(view.0.enemy_base) / 500.0).round() * 500.0;
    let expand = json!({"job": "expand", "at": "base", "radius": span * if ahead { 0.8 } else { 0.66 }});
    match view.seconds() {
        ..165 => json!([expand, "energy", "fortify", "assist"]),
        _ => json!(["fortify", expand, "reclaim", "energy", "assist"]),
    }
}

fn home_jobs(view: &View, foreman: &UnitView) -> Vec<Value> {
    let reach = if foreman.role == Role::Commander && view.seconds() < 150 { 1300 } else { 800 };
    vec![
        json!("energy"),
        json!({"job": "expand", "at": "base", "radius": reach}),
        json!({"job": "repair", "at": "base", "radius": 700}),
        json!("assist"),
    ]
}

/// The buildings that the base lacks now.
fn wanted(view: &View) -> Vec<Value> {
    let count = |role| view.own(role).count();
    let (metal, energy) = (view.0.economy.metal, view.0.economy.energy);
    let mut list = Vec::new();
    if count(Role::Factory) == 0 {
        list.push(json!({"name": "factorycloak"}));
    }
    if view.seconds() == 0 {
        list.extend([json!({"name": "staticmex", "count": 2}), json!({"name": "energysolar"})]);
        list.extend([json!({"name": "staticmex"}), json!({"name": "energysolar", "count": 2})]);
        return list;
    }
    if count(Role::Radar) == 0 {
        list.push(json!({"name": "staticradar"}));
    }
    let factory_power = 10.0 * (count(Role::Factory) + count(Role::Caretaker)) as f32;
    let spare = metal.income.min(energy.income) - factory_power;
    if spare > 12.0 || (spare > 0.0 && metal.stock > 250.0) {
        list.push(json!({"name": "staticcon"}));
    }
    list
}

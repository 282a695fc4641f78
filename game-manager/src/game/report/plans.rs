//! Plans in words, and as programs read them.

use crate::game::Game;
use crate::game::plans::conditions::{Figure, Test, Trigger};
use crate::game::plans::{Plan, Stage};
use crate::game::text::some_of;
use serde::Serialize;
use serde_json::{Value, json};
use spec::SECOND;
use spec::command::Command;
use spec::ids::clock_time;
use spec::input::{one_line, word};
use spec::plan::{Mark, PlanView};

/// A selector, place or command, as short as it was typed.
fn terse(typed: &impl Serialize) -> String {
    fn words(value: &Value) -> String {
        match value {
            Value::String(text) => text.clone(),
            Value::Number(number) => number.as_f64().unwrap_or_default().to_string(),
            Value::Array(items) => items.iter().map(words).collect::<Vec<_>>().join(","),
            Value::Object(fields) => {
                let given = fields.iter().filter(|(key, value)| !value.is_null() && *key != "type");
                let given = given.map(|(key, value)| format!("{key} {}", words(value)));
                fields.get("type").map(words).into_iter().chain(given).collect::<Vec<_>>().join(" ")
            }
            other => other.to_string(),
        }
    }
    one_line(&words(&json!(typed)), 120)
}

fn describe(trigger: &Trigger) -> String {
    let either = |words: Vec<String>| words.join(" or ");
    let text = match &trigger.test {
        Test::Time(frame) => clock_time(*frame),
        Test::After(delay) => format!("{} s", delay / SECOND),
        Test::Figure { figure, least, most } => {
            let measure = |worth: &bool| if *worth { " worth" } else { "" };
            let subject = match figure {
                Figure::Units { units, worth } => format!("{}{}", terse(units), measure(worth)),
                Figure::Enemies { enemies, worth } => format!("enemy {}{}", terse(enemies), measure(worth)),
                Figure::Chance { units, against } => {
                    format!("the chance of {} against {}", terse(units), terse(against))
                }
                Figure::Income(resource) => format!("{} income", word(resource)),
                Figure::Stock(resource) => format!("{} in store", word(resource)),
            };
            let bounds = [least.map(|least| format!(" >= {least}")), most.map(|most| format!(" <= {most}"))];
            subject + &bounds.into_iter().flatten().collect::<String>()
        }
        Test::Squad { name, signs } => format!("{} {}", terse(name), either(signs.iter().map(word).collect())),
        Test::Attacked { place, .. } => format!("{} attacked", terse(place)),
        Test::Event(kinds) => either(kinds.iter().map(word).collect()),
        Test::Done { plan, step: Some(step) } => format!("step {step} of {}", terse(plan)),
        Test::Done { plan, step: None } => format!("the end of {}", terse(plan)),
    };
    if trigger.not { format!("not {text}") } else { text }
}

fn joined(stage: &Stage, describe: impl Fn(&Trigger) -> String) -> String {
    stage.triggers.iter().map(describe).collect::<Vec<_>>().join(if stage.any { " or " } else { " and " })
}

/// The conditions of the step that waits, and how each stands. Empty if it has none.
pub fn describe_wait(game: &Game, plan: &Plan) -> String {
    let Some(stage) = plan.stage() else { return String::new() };
    let each = |trigger: &Trigger| {
        let reading = trigger.read(game, plan.since);
        let now = match (&trigger.test, reading.figure) {
            (Test::Figure { figure: Figure::Chance { .. }, .. }, Some(chance)) => format!(" (now {chance:.2})"),
            (_, Some(figure)) => format!(" (now {figure:.0})"),
            (Test::Figure { .. }, None) => " (not known)".into(),
            _ if reading.holds => " (met)".into(),
            _ => String::new(),
        };
        describe(trigger) + &now
    };
    let limit = stage.patience.filter(|patience| *patience > 0);
    joined(stage, each) + &limit.map_or(String::new(), |limit| format!(", until {}", clock_time(plan.since.0 + limit)))
}

pub fn line(game: &Game, plan: &Plan) -> String {
    let (step, steps, wait) = (plan.next + 1, plan.stages.len(), describe_wait(game, plan));
    let wait = if wait.is_empty() { "is next".into() } else { format!("waits for {wait}") };
    format!("Plan {}, step {step} of {steps} {wait}", plan.name)
}

/// With every step that is left.
pub fn in_full(game: &Game, plan: &Plan) -> Vec<String> {
    let commands = |commands: &[Value]| some_of(commands.iter().map(terse), 6, "; ");
    let step = |(index, stage): (usize, &Stage)| {
        let parts = [
            (!stage.triggers.is_empty()).then(|| format!("when {}", joined(stage, describe))),
            (!stage.commands.is_empty()).then(|| format!("do {}", commands(&stage.commands))),
            stage.patience.filter(|limit| *limit > 0).map(|limit| format!("gives up after {} s", limit / SECOND)),
            (!stage.otherwise.is_empty()).then(|| format!("otherwise {}", commands(&stage.otherwise))),
        ];
        format!("  {}: {}", index + 1, parts.into_iter().flatten().collect::<Vec<_>>().join(" | "))
    };
    let heading = format!("{}{}", line(game, plan), if plan.each_time { ", each time" } else { "" });
    std::iter::once(heading).chain(left(plan).map(step)).collect()
}

fn left(plan: &Plan) -> impl Iterator<Item = (usize, &Stage)> {
    plan.stages.iter().enumerate().skip(if plan.each_time { 0 } else { plan.next })
}

pub fn marks(game: &Game, plan: &Plan) -> Vec<Mark> {
    let mut marks = Vec::new();
    for (index, stage) in left(plan) {
        for (commands, otherwise) in [(&stage.commands, false), (&stage.otherwise, true)] {
            let places = commands.iter().flat_map(|typed| game.places_in(&json!(Command::parse(typed).ok())));
            marks.extend(places.map(|pos| Mark { step: index + 1, pos: pos.rounded(), otherwise }));
        }
    }
    marks.dedup();
    marks
}

pub fn views(game: &Game) -> Vec<PlanView> {
    let view = |plan: &Plan| PlanView {
        name: plan.name.clone(),
        by: plan.author.name.clone(),
        step: plan.next + 1,
        steps: plan.stages.len(),
        since: plan.since.0,
        waits_for: describe_wait(game, plan),
        each_time: plan.each_time,
        marks: marks(game, plan),
    };
    game.open_plans().map(view).collect()
}

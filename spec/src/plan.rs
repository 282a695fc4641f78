//! Plans: commands that wait for their moment.

use crate::event::EventType;
use crate::input::fold;
use crate::select::{Place, Selector};
use crate::tools::Force;
use crate::{Frame, Pos};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use serde_with::skip_serializing_none;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PlanOrder {
    /// It replaces a plan of the same name. Left out, one is made up.
    pub name: Option<String>,
    pub steps: Vec<Step>,
    /// Begin again after the last step.
    #[serde(default)]
    pub each_time: bool,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PlanStep")]
pub struct Step {
    /// It waits until all of these hold.
    #[serde(default)]
    pub when: Vec<Condition>,
    /// One of them is enough.
    #[serde(default)]
    pub any: bool,
    /// Commands.
    #[serde(default, rename = "do")]
    pub commands: Vec<Value>,
    /// Game seconds after which it gives up waiting. With `otherwise` and without this, it does not wait at all.
    pub within_s: Option<f32>,
    /// The commands for when it gives up.
    pub otherwise: Option<Vec<Value>>,
}

/// One subject, and what must be true of it.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Condition {
    /// The game has reached this time.
    pub time: Option<GameTime>,
    /// The step has waited this many game seconds.
    pub after_s: Option<f32>,
    /// The number of these finished units of yours.
    pub units: Option<Selector>,
    /// The number of these enemies: those in sight or on radar, and the buildings that you remember.
    pub enemies: Option<Selector>,
    /// For `units` and `enemies`: count their metal.
    pub worth: Option<bool>,
    /// This squad is in one of the states.
    pub squad: Option<String>,
    pub state: Option<Vec<SquadSign>>,
    /// The chance that these win `against` those, from 0 to 1. Both are as in `game_forecast`.
    pub forecast: Option<Force>,
    pub against: Option<Force>,
    /// What comes in a second.
    pub income: Option<Resource>,
    /// What is in the store.
    pub stock: Option<Resource>,
    /// The enemy has just hit something of yours within `radius` (900) of this place.
    pub attacked: Option<Place>,
    pub radius: Option<f32>,
    /// One of these has happened while the step waited.
    pub event: Option<Vec<EventType>>,
    /// This other plan has ended, or has taken its `step`, counted from 1.
    pub done: Option<String>,
    pub step: Option<u32>,
    pub at_least: Option<f32>,
    pub at_most: Option<f32>,
    /// The opposite.
    pub not: Option<bool>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum GameTime {
    Seconds(f32),
    /// Such as `6:30`.
    Clock(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Resource {
    Metal,
    Energy,
}

/// A squad's state as reports give it, and two more.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SquadSign {
    /// It has reached the position of its present task.
    Arrived,
    /// It has its `min_size`, is together, and its bombers are armed.
    Ready,
    Gathering,
    Moving,
    Fighting,
    Holding,
    Searching,
    FallingBack,
    Regrouping,
    Rearming,
}

/// A plan that has steps left.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PlanView {
    pub name: String,
    pub by: String,
    /// The one that waits, counted from 1.
    pub step: usize,
    pub steps: usize,
    /// When that began to wait.
    pub since: Frame,
    pub waits_for: String,
    pub each_time: bool,
    /// Where the commands of the steps that are left would go.
    pub marks: Vec<Mark>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Mark {
    pub step: usize,
    pub pos: Pos,
    pub otherwise: bool,
}

/// A command with a `when` is short for a plan of one step. Any other comes back as it was.
pub(crate) fn spelt_out(typed: &Value) -> Value {
    let is_given = |value: &Value| !value.is_null() && value.as_str().is_none_or(|text| !text.trim().is_empty());
    let waits = |fields: &&Map<String, Value>| fields.iter().any(|(key, value)| fold(key) == "when" && is_given(value));
    let is_plan =
        |(key, value): (&String, &Value)| fold(key) == "type" && value.as_str().map(fold) == Some("plan".into());
    let Some(fields) = typed.as_object().filter(waits).filter(|fields| !fields.iter().any(is_plan)) else {
        return typed.clone();
    };
    let (mut plan, mut step, mut command) = (Map::new(), Map::new(), Map::new());
    for (key, value) in fields {
        let part = match fold(key).as_str() {
            "eachtime" => &mut plan,
            "when" | "any" | "withins" | "otherwise" => &mut step,
            _ => &mut command,
        };
        part.insert(key.clone(), value.clone());
    }
    step.insert("do".into(), vec![command].into());
    plan.extend([("type".into(), "plan".into()), ("steps".into(), vec![step].into())]);
    plan.into()
}

//! The tools that the model is given: the manager's, less what the agent's own code looks after.

use crate::provider::ToolSpec;
use crate::settings::Player;
use serde_json::{Value, json};
use spec::command::Command;
use spec::input::{fold, parse, unknown};
use spec::setup::Rules;
use spec::tools::Commands;
use spec::{Result, error, fail};

pub const COMMAND: &str = "game_command";
pub const SLEEP: &str = "wake_set_conditions";
pub const MAP: &str = "game_map";
pub const REWIND: &str = "game_rewind";
pub const SCRIPT: &str = "game_script";
const USUAL: [&str; 7] = [COMMAND, "game_observe", "game_catalog", "game_forecast", MAP, SCRIPT, SLEEP];
const REWINDING: [&str; 2] = ["game_checkpoint", REWIND];
/// Arguments that are not the model's to choose.
const OURS: [&str; 5] = ["game", "format", "raw", "once", "fork"];

const SLEEP_DESCRIPTION: &str = "End your turn and sleep until one of `events` happens or `timeout_s` has passed. \
    Fields left out stay as they were. Events: builder_idle, factory_idle, order_blocked, command_error, under_attack, \
    message (a lone player starts with these six), post, metal_full, energy_stall, <standing_orders>squad_arrived, squad_fell_back, plan_step, </standing_orders>unit_finished, \
    unit_destroyed, enemy_enter_los. An attack on your base or commander always wakes you. 20 to 40 s is a usual timeout.";

pub struct Toolbox {
    pub tools: Vec<ToolSpec>,
    pub rules: Rules,
}

impl Toolbox {
    pub fn new(offered: Vec<rmcp::model::Tool>, settings: &Player, rules: Rules, needs_every_field: bool) -> Self {
        let is_given = |name: &str| USUAL.contains(&name) || (settings.allow_rewind && REWINDING.contains(&name));
        let tools = offered.into_iter().filter(|tool| is_given(&tool.name)).map(|tool| {
            let mut schema = json!(tool.input_schema);
            if let Some(properties) = schema["properties"].as_object_mut() {
                properties.retain(|name, _| !OURS.contains(&name.as_str()));
            }
            // The description says as much in fewer tokens, and some servers would hold the model to the schema's order.
            if tool.name == COMMAND && !needs_every_field {
                schema["properties"]["commands"]["items"] = json!({"type": "object"});
            }
            if tool.name == REWIND {
                let note = "What you learned. Your conversation goes back too, and only this is carried over.";
                schema["properties"]["note"] = json!({"type": "string", "description": note});
            }
            let description = if tool.name == SLEEP {
                rules.trim(SLEEP_DESCRIPTION).into()
            } else {
                tool.description.unwrap_or_default()
            };
            ToolSpec { name: tool.name.into(), description: description.into(), schema }
        });
        let experiment = settings.rewind_budget.filter(|&budget| budget > 0).map(super::experiment::tool);
        Self { tools: tools.chain(experiment).collect(), rules }
    }

    /// A call's arguments as the manager is to get them, or what is wrong with the call.
    pub fn check(&self, tool: &str, arguments: &str) -> Result<Value> {
        if !self.tools.iter().any(|known| known.name == tool) {
            return Err(unknown("tool", tool, self.tools.iter().map(|tool| &tool.name)));
        }
        let written = if arguments.trim().is_empty() { "{}" } else { arguments };
        let mut fields: serde_json::Map<String, Value> = serde_json::from_str(written).map_err(|error| {
            let cut = if error.is_eof() { "; if your answer was cut off, write less" } else { "" };
            error!(Invalid, "nothing was done, because the arguments are not a JSON object: {error}{cut}")
        })?;
        fields.retain(|name, _| !OURS.contains(&fold(name).as_str()));
        let arguments = Value::from(fields);
        let commands = parse(arguments.clone()).map_or(Vec::new(), |list: Commands| list.commands);
        // Its timeout is in game time, so it would never wake.
        if commands.iter().any(|command| Command::parse(command) == Ok(Command::Pause)) {
            fail!(Forbidden, "nothing was done: you may not pause the game; send the other commands again");
        }
        Ok(arguments)
    }
}

//! The tools and texts that one client gets. Every request to a model pays for them, so they are kept small.

use super::catalogue::{CONNECT, LOCAL, ONLINE};
use super::shape;
use rmcp::model::{Tool, object};
use serde_json::Value;
use spec::setup::{Rules, trim_tags};

/// What one client is offered. A feature that it may not use has no tool, and no word in any other.
pub struct Menu {
    /// Those of the game that it is bound to, if it is.
    pub rules: Rules,
    /// Its own code starts games and keeps the clock.
    pub is_managed: bool,
    /// It has one seat, and gets only the tools for playing that.
    pub is_bound: bool,
    pub may_pause: bool,
    /// Otherwise the lobby's tools can be called, but only the first is listed.
    pub lists_lobby: bool,
    pub about_pushes: &'static str,
}

impl Default for Menu {
    fn default() -> Self {
        Self {
            rules: Rules::default(),
            is_managed: false,
            is_bound: false,
            may_pause: true,
            lists_lobby: false,
            about_pushes: "",
        }
    }
}

const FOR_MANAGING: [&str; 4] = ["lobby_start_game", "game_stop", "game_list", CONNECT];
/// Arguments that mean nothing to a client that is sent no reports unasked.
const FOR_PUSHES: [&str; 2] = ["once", "raw"];

pub const FOR_MCPL: &str = "\nEach game is also a channel. Digests arrive on it when your wake conditions are met, and you may \
    publish a command, or a list of them, as bare JSON. The clock is real time unless you ask for lockstep. End each turn \
    with wake_set_conditions in place of game_wait.\n";
pub const FOR_CLAUDE: &str =
    "\nReports also arrive as channel messages. To sleep until one does, call wake_set_conditions and end your turn.\n";

impl Menu {
    pub fn instructions(&self) -> String {
        self.trim(&format!("{}<managing>{}</managing>", include_str!("text/instructions.txt"), self.about_pushes))
    }

    /// What does not fit in the instructions and descriptions, which some clients cut at 2,048 characters.
    pub fn help(&self) -> String {
        self.trim(include_str!("text/help.txt").trim_end())
    }

    pub fn tools(&self) -> Vec<Tool> {
        let online = ONLINE.iter().filter(|tool| self.lists_lobby || tool.name == CONNECT);
        let mut tools: Vec<Tool> =
            LOCAL.iter().chain(online).filter(|tool| !self.rules_out(&tool.name)).cloned().collect();
        tools.retain(|tool| !self.is_bound || !FOR_MANAGING.contains(&&*tool.name));
        let hidden = self.hidden_commands();
        for tool in &mut tools {
            tool.description = tool.description.take().map(|marked| self.trim(&marked).into());
            if !hidden.is_empty() {
                hide(tool, &hidden);
            }
            if self.about_pushes.is_empty() && tool.name == "wake_set_conditions" {
                let mut input = tool.schema_as_json_value();
                shape::hide_fields(&mut input, &FOR_PUSHES);
                tool.input_schema = object(input).into();
            }
        }
        tools
    }

    fn hidden_commands(&self) -> Vec<&'static str> {
        let Rules { standing_orders, autopilot, .. } = self.rules;
        let groups: [(bool, &[&str]); 3] = [
            (standing_orders, &["squad", "produce", "job", "default_job", "plan", "cancel"]),
            (standing_orders && autopilot, &["delegate"]),
            (self.may_pause, &["pause", "unpause"]),
        ];
        groups.into_iter().filter(|(is_allowed, _)| !is_allowed).flat_map(|(_, types)| types).copied().collect()
    }

    pub fn rules_out(&self, tool: &str) -> bool {
        match tool {
            "game_script" => !self.rules.scripts,
            "game_lessons" => !self.rules.knowledge,
            "game_checkpoint" | "game_rewind" => !self.rules.rewind,
            _ => false,
        }
    }

    fn trim(&self, marked: &str) -> String {
        trim_tags(&self.rules.trim(marked), &[("managing", !self.is_managed), ("pausing", self.may_pause)])
    }
}

/// Takes these commands out of its schemas, and the fields that are named after them.
fn hide(tool: &mut Tool, commands: &[&str]) {
    let mut input = tool.schema_as_json_value();
    if let Some(command) = input.pointer_mut("/properties/commands/items") {
        *command = shape::command(commands);
    }
    let without = |mut schema: Value| {
        shape::hide_fields(&mut schema, commands);
        object(schema).into()
    };
    tool.input_schema = without(input);
    tool.output_schema = tool.output_schema.take().map(|output| without((*output).clone().into()));
}

fn type_of(argument: &Value) -> String {
    match argument["enum"].as_array() {
        Some(words) => words.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(", "),
        None => argument["type"].as_str().unwrap_or("selector").into(),
    }
}

/// The tools as a page of the manual.
pub fn reference() -> String {
    let mut page = "# Tools\n\nThis page is generated from what the server sends (`make generate`).\n".to_owned();
    let menu = Menu { lists_lobby: true, about_pushes: FOR_MCPL, ..Menu::default() };
    for tool in menu.tools() {
        page += &format!("\n## {}\n\n```text\n{}\n```\n\n", tool.name, tool.description.unwrap_or_default());
        page += "| Argument | Type | Meaning |\n|---|---|---|\n";
        for (name, schema) in tool.input_schema["properties"].as_object().into_iter().flatten() {
            let kind = type_of(schema);
            page += &format!("| `{name}` | {kind} | {} |\n", schema["description"].as_str().unwrap_or_default());
        }
    }
    page + &format!("\n## Server instructions\n\n```text\n{}```\n", menu.instructions())
        + &format!(
            "\n## The help\n\n`game_help` and the resource `zk://help` give this.\n\n```text\n{}\n```\n",
            menu.help()
        )
}

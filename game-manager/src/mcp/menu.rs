//! The list of tools. Every request to a model pays for it, so it is kept small.

use rmcp::model::{JsonObject, Tool};
use schemars::JsonSchema;
use serde_json::{Value, json};
use spec::input::schema_of;
use spec::setup::Rules;
use spec::{learning, tools};

/// `rules` are those of the game that the client is bound to, if it is.
pub fn instructions(rules: Option<Rules>) -> String {
    rules.unwrap_or_default().trim(include_str!("text/instructions.txt"))
}

pub const FOR_MCPL: &str = "\nEach game is also a channel. Digests arrive on it when your wake conditions are met, and you may \
    publish a command, or a list of them, as bare JSON. The clock is real time unless you ask for lockstep. End each turn \
    with wake_set_conditions in place of game_wait.\n";
pub const FOR_CLAUDE: &str =
    "\nReports also arrive as channel messages. To sleep until one does, call wake_set_conditions and end your turn.\n";

const WAIT: &str = "Let game time pass. Returns what happened since your last wait, and the state. \
    It ends early on your wake conditions: at first command_error, order_blocked, message, builder_idle, \
    factory_idle and under_attack, and always game over. Other event types: unit_finished, unit_destroyed, \
    unit_idle, enemy_enter_los, enemy_enter_radar, enemy_destroyed, metal_full, energy_stall, <standing_orders>squad_arrived, \
squad_fell_back, </standing_orders>commander_in_danger, base_attacked, post. After 20 s of wall time it returns anyway; call it again.";

pub fn is_ruled_out(tool: &str, rules: Rules) -> bool {
    match tool {
        "game_script" => !rules.scripts,
        "game_lessons" => !rules.knowledge,
        "game_checkpoint" | "game_rewind" => !rules.rewind,
        _ => false,
    }
}

pub fn tools() -> Vec<Tool> {
    tools_for(None)
}

/// A feature that the rules leave out has no tool, and no word in any other.
pub fn tools_for(rules: Option<Rules>) -> Vec<Tool> {
    let rules = rules.unwrap_or_default();
    let mut tools = marked_tools();
    tools.retain(|tool| !is_ruled_out(&tool.name, rules));
    for tool in &mut tools {
        tool.description = tool.description.take().map(|marked| rules.trim(&marked).into());
    }
    tools
}

fn marked_tools() -> Vec<Tool> {
    let mut all = vec![
        tool::<tools::StartGame>(
            "lobby_start_game",
            "Start a local game. Returns its id, a briefing and the first report. Every argument is optional; \
             game_list shows the installed games, maps and opponents.",
        ),
        tool::<tools::Commands>("game_command", include_str!("text/game_command.txt").trim_end()),
        tool::<tools::Wait>("game_wait", WAIT),
        tool::<tools::Observe>(
            "game_observe",
            "Look at the game without changing anything: a summary, or a view in detail with ids.",
        ),
        tool::<tools::SetWake>(
            "wake_set_conditions",
            "Set what ends a game_wait early, or wakes you through a channel. Kept until changed; fields left out stay.",
        ),
        tool::<tools::Catalog>("game_catalog", "Unit facts from the running game. Without a name: what you can build."),
        tool::<tools::Map>(
            "game_map",
            "The map with terrain, metal spots, fog, both armies and sectors, as a picture or text.",
        ),
        tool::<tools::Checkpoint>("game_checkpoint", "Save the game as it is now, to come back to with game_rewind."),
        tool::<tools::Rewind>(
            "game_rewind",
            "Go back to a checkpoint, with <standing_orders>your standing orders and </standing_orders>what you knew then; also after a loss, a crash or a \
             restart. Games also checkpoint themselves every few minutes.",
        ),
        tool::<learning::Script>(
            "game_script",
            "Run Luau five times a game second, for what is too quick or too frequent to order yourself. Read the \
             action api before writing one. The library has kite (fight at range), rescue (save hurt units) and alarm. \
             save keeps a script for later games.",
        ),
        tool::<learning::Lessons>(
            "game_lessons",
            "What earlier games taught: read them, or the guide. After a game, review it, then add lessons, and confirm \
             or contradict old ones. Briefings carry the most relevant.",
        ),
        tool::<tools::List>("game_list", "List this manager's games, and the installed games, maps and opponents."),
        tool::<tools::Target>("game_stop", "End a game without a winner (void) and write its replay."),
    ];
    all.extend(super::lobby::tools());
    all
}

pub fn tool<T: JsonSchema + 'static>(name: &'static str, description: &'static str) -> Tool {
    let full = schema_of::<T>();
    let properties = full["properties"].as_object().into_iter().flatten();
    let properties: JsonObject = properties.map(|(name, schema)| (name.clone(), slim(schema))).collect();
    let mut schema =
        JsonObject::from_iter([("type".into(), "object".into()), ("properties".into(), properties.into())]);
    schema.extend(full.get("required").map(|required| ("required".into(), required.clone())));
    Tool::new(name, description, schema)
}

/// An argument's type, words and description. What is nested is told in the tool's description.
fn slim(schema: &Value) -> Value {
    let kind = schema["type"].as_str().or(schema["type"][0].as_str());
    let words: Vec<&str> = schema["enum"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
    let mut slim = match kind {
        Some("array") if schema["items"] == true => json!({"type": "array", "items": {"type": "object"}}),
        Some("array") => json!({"type": "array", "items": {"type": "string"}}),
        Some(kind) if words.is_empty() => json!({"type": kind}),
        Some(kind) => json!({"type": kind, "enum": words}),
        None => json!({}),
    };
    if let Some(description) = schema.get("description") {
        slim["description"] = description.clone();
    }
    slim
}

/// The tools as a page of the manual.
pub fn reference() -> String {
    let mut page = "# Tools\n\nThis page is generated from what the server sends (`make generate`).\n".to_owned();
    for tool in tools() {
        page += &format!("\n## {}\n\n```text\n{}\n```\n\n", tool.name, tool.description.unwrap_or_default());
        page += "| Argument | Type | Meaning |\n|---|---|---|\n";
        for (name, schema) in tool.input_schema["properties"].as_object().into_iter().flatten() {
            let words = schema["enum"]
                .as_array()
                .map(|words| words.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(", "));
            let kind = words.unwrap_or_else(|| schema["type"].as_str().unwrap_or("selector").to_owned());
            page += &format!("| `{name}` | {kind} | {} |\n", schema["description"].as_str().unwrap_or_default());
        }
    }
    page + &format!("\n## Server instructions\n\n```text\n{}```\n", instructions(None))
}

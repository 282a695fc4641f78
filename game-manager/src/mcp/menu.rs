//! The list of tools. Every request to a model pays for it, so it is kept small.

use rmcp::model::{JsonObject, Tool};
use schemars::JsonSchema;
use serde_json::{Value, json};
use spec::input::schema_of;
use spec::setup::{Rules, trim_tags};
use spec::{learning, tools};

/// What one client is offered. A feature that it may not use has no tool, and no word in any other.
pub struct Menu {
    /// Those of the game that it is bound to, if it is.
    pub rules: Rules,
    /// Its own code starts games and keeps the clock.
    pub is_managed: bool,
    pub may_pause: bool,
    pub about_pushes: &'static str,
}

impl Default for Menu {
    fn default() -> Self {
        Self { rules: Rules::default(), is_managed: false, may_pause: true, about_pushes: "" }
    }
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

impl Menu {
    pub fn instructions(&self) -> String {
        self.trim(&format!("{}<managing>{}</managing>", include_str!("text/instructions.txt"), self.about_pushes))
    }

    pub fn tools(&self) -> Vec<Tool> {
        let mut tools = marked_tools();
        tools.retain(|tool| !self.rules_out(&tool.name));
        for tool in &mut tools {
            tool.description = tool.description.take().map(|marked| self.trim(&marked).into());
        }
        tools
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

pub fn tools() -> Vec<Tool> {
    Menu::default().tools()
}

pub fn lobby_tools() -> Vec<Tool> {
    use spec::lobby::tools::*;
    fn of<T: JsonSchema + 'static>(name: &'static str, description: &'static str) -> Tool {
        tool::<Formatted<T>>(name, description)
    }
    vec![
        of::<Connect>("lobby_connect", "Connect to the online lobby. Local games do not need it."),
        of::<Account>("lobby_login", "Log in. Leave both out to use the user's own account."),
        of::<Account>("lobby_register", "Create an account, if the user allows it."),
        of::<Nothing>("lobby_disconnect", "Leave the lobby."),
        of::<Status>("lobby_status", "Your link, room, queues and online game."),
        of::<Wait>("lobby_wait", "Wait for lobby news: chat, votes, ready checks, a game's start or result."),
        of::<Say>("lobby_say", "Chat in your room (where !map and the like are commands), a channel, or to a user."),
        of::<Channel>("lobby_channel", "Join and follow a chat channel, or leave it."),
        of::<List>("lobby_list_battles", "List rooms, the fullest first."),
        of::<List>("lobby_list_users", "List the users that the server has told of."),
        of::<OpenBattle>("lobby_open_battle", "Host a room, or change yours."),
        of::<JoinBattle>("lobby_join_battle", "Join a room."),
        of::<Nothing>("lobby_leave_battle", "Leave your room."),
        of::<AddBot>("lobby_add_bot", "Add your own seat or an AI to a custom or co-op room, or change its side."),
        of::<RemoveBot>("lobby_remove_bot", "Remove a bot."),
        of::<Nothing>("lobby_start_battle", "Start your room's game, or rejoin it. Then play with the game tools."),
        of::<Vote>("lobby_vote", "Vote in your room's poll."),
        of::<Queues>(
            "lobby_matchmaker_join",
            "Be in exactly these rated queues, if the user allows it. [] leaves all.",
        ),
        of::<Ready>("lobby_ready", "Answer the matchmaker's ready check."),
    ]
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
    all.extend(lobby_tools());
    all
}

fn tool<T: JsonSchema + 'static>(name: &'static str, description: &'static str) -> Tool {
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
    page + &format!("\n## Server instructions\n\n```text\n{}```\n", Menu::default().instructions())
}

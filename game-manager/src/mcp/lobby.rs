//! The lobby's tools: their place in the menu, and what each does.

use super::lobby_texts::{battles, status, users};
use super::menu::tool;
use crate::session::lobby::Lobby;
use crate::session::{Caller, to_json};
use rmcp::model::Tool;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;
use spec::input::parse;
use spec::lobby::LobbyView;
use spec::lobby::tools::*;
use spec::tools::Format;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::Instant;

pub const START: &str = "lobby_start_battle";
pub const WAIT: &str = "lobby_wait";
/// Under the wall time of a call.
const LONGEST_WAIT: f32 = 19.5;

pub fn tools() -> Vec<Tool> {
    fn of<T: JsonSchema + 'static>(name: &'static str, description: &'static str) -> Tool {
        tool::<Formatted<T>>(name, description)
    }
    vec![
        of::<Connect>("lobby_connect", "Connect to the online lobby. Local games do not need it."),
        of::<Account>("lobby_login", "Log in. Leave both out to use the user's own account."),
        of::<Account>("lobby_register", "Create an account, if the user allows it."),
        of::<Nothing>("lobby_disconnect", "Leave the lobby."),
        of::<Status>("lobby_status", "Your link, room, queues and online game."),
        of::<Wait>(WAIT, "Wait for lobby news: chat, votes, ready checks, a game's start or result."),
        of::<Say>("lobby_say", "Chat in your room (where !map and the like are commands), a channel, or to a user."),
        of::<Channel>("lobby_channel", "Join and follow a chat channel, or leave it."),
        of::<List>("lobby_list_battles", "List rooms, the fullest first."),
        of::<List>("lobby_list_users", "List the users that the server has told of."),
        of::<OpenBattle>("lobby_open_battle", "Host a room, or change yours."),
        of::<JoinBattle>("lobby_join_battle", "Join a room."),
        of::<Nothing>("lobby_leave_battle", "Leave your room."),
        of::<AddBot>("lobby_add_bot", "Add your own seat or an AI to a custom or co-op room, or change its side."),
        of::<RemoveBot>("lobby_remove_bot", "Remove a bot."),
        of::<Nothing>(START, "Start your room's game, or rejoin it. Then play with the game tools."),
        of::<Vote>("lobby_vote", "Vote in your room's poll."),
        of::<Queues>(
            "lobby_matchmaker_join",
            "Be in exactly these rated queues, if the user allows it. [] leaves all.",
        ),
        of::<Ready>("lobby_ready", "Answer the matchmaker's ready check."),
    ]
}

struct Arguments {
    value: Value,
    format: Format,
}

impl Arguments {
    fn read<T: JsonSchema + DeserializeOwned + 'static>(&mut self) -> Result<T, String> {
        let read: Formatted<T> = parse(self.value.take())?;
        self.format = read.format;
        Ok(read.arguments)
    }

    fn answer<T: serde::Serialize>(&self, view: &T, text: fn(&T) -> String) -> Result<String, String> {
        Ok(if self.format == Format::Json { to_json(view) } else { text(view) })
    }
}

/// `tool` is one of [`tools`].
pub async fn run(lobby: Arc<Lobby>, caller: Caller, tool: String, value: Value) -> Result<String, String> {
    let mut given = Arguments { value, format: Format::Text };
    match tool.as_str() {
        "lobby_list_battles" => {
            let request = given.read()?;
            return given.answer(&lobby.read(|state| state.list_battles(&request))?, battles);
        }
        "lobby_list_users" => {
            let request = given.read()?;
            return given.answer(&lobby.read(|state| state.list_users(&request))?, users);
        }
        WAIT => {
            let seconds = given.read::<Wait>()?.seconds.unwrap_or(LONGEST_WAIT).clamp(0.0, LONGEST_WAIT);
            lobby.wait_for_news(&caller.name, Instant::now() + Duration::from_secs_f32(seconds)).await;
            let events = lobby.take_news(&caller.name);
            let done = if events.is_empty() { "No news" } else { "" };
            return given.answer(&LobbyView { events, ..lobby.view(done.into()) }, status);
        }
        "lobby_status" => {
            let request: Status = given.read()?;
            request.away.map_or(Ok(()), |_| caller.needs_full_rights())?;
            return given.answer(&lobby.view(lobby.set_status(request).await?), status);
        }
        _ => caller.needs_full_rights()?,
    }
    let done = match tool.as_str() {
        "lobby_connect" => lobby.connect(given.read()?).await,
        "lobby_login" => lobby.login(given.read()?).await,
        "lobby_register" => lobby.register(given.read()?).await,
        "lobby_disconnect" => given.read().and_then(|Nothing {}| lobby.disconnect()),
        "lobby_say" => lobby.say(given.read()?).await,
        "lobby_channel" => lobby.channel(given.read()?).await,
        "lobby_open_battle" => lobby.open_battle(given.read()?).await,
        "lobby_join_battle" => lobby.join_battle(given.read()?).await,
        "lobby_leave_battle" => given.read().map(|Nothing {}| lobby.leave_battle())?.await,
        "lobby_add_bot" => lobby.add_bot(given.read()?).await,
        "lobby_remove_bot" => lobby.remove_bot(given.read()?).await,
        START => given.read().map(|Nothing {}| lobby.start_battle())?.await,
        "lobby_vote" => lobby.vote(given.read()?).await,
        "lobby_matchmaker_join" => lobby.join_queues(given.read()?).await,
        "lobby_ready" => lobby.ready(given.read()?).await,
        _ => Err(format!("{tool} is not a tool of the lobby")),
    };
    let is_brief = ["lobby_say", "lobby_vote"].contains(&tool.as_str());
    given.answer(&lobby.view(done?), if is_brief { |view| view.done.clone() } else { status })
}

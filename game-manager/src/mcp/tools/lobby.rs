//! What the lobby's tools do.

use super::{Answer, Answered};
use crate::mcp::lobby_texts::{battles, status, users};
use crate::online::Lobby;
use crate::session::Caller;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;
use spec::input::parse;
use spec::lobby::LobbyView;
use spec::lobby::tools::*;
use spec::tools::Format;
use spec::{Result, error};
use std::sync::Arc;
use std::time::Duration;
use tokio::time::Instant;

pub const START: &str = "lobby_start_battle";
pub const WAIT: &str = "lobby_wait";
const NEW_TOOLS: &str =
    ". If you are not shown lobby_login now, the user must give game-manager the flag --online, and restart it";
/// Under the wall time of a call.
const LONGEST_WAIT: f32 = 19.5;

struct Arguments {
    value: Value,
    format: Format,
}

impl Arguments {
    fn read<T: JsonSchema + DeserializeOwned + 'static>(&mut self) -> Result<T> {
        let read: Formatted<T> = parse(self.value.take())?;
        self.format = read.format;
        Ok(read.arguments)
    }

    fn answer<T: serde::Serialize>(&self, view: &T, text: fn(&T) -> String) -> Answered {
        Ok(Answer::of(self.format, view, text))
    }
}

pub async fn run(lobby: Arc<Lobby>, caller: Caller, tool: String, value: Value) -> Answered {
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
            if request.away.is_some() {
                caller.needs_full_rights()?;
            }
            return given.answer(&lobby.view(lobby.set_status(request).await?), status);
        }
        _ => caller.needs_full_rights()?,
    }
    let done = match tool.as_str() {
        "lobby_connect" => {
            let advice = if lobby.is_in_use() { "" } else { NEW_TOOLS };
            lobby.connect(given.read()?).await.map(|done| done + advice)
        }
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
        _ => Err(error!(NotFound, "{tool} is not a tool of the lobby")),
    };
    let is_brief = ["lobby_say", "lobby_vote"].contains(&tool.as_str());
    given.answer(&lobby.view(done?), if is_brief { |view| view.done.clone() } else { status })
}

//! Gets a game through the lobby. Code does all of it, so no credential comes near a model.

use crate::awake::Instant;
use crate::client::Manager;
use crate::console::say;
use crate::seat::Seat;
use crate::settings::{GameChoice, OnlineChoice, variable};
use anyhow::bail;
use serde_json::{Value, json};
use spec::lobby::{Event, Link, LobbyView};
use spec::observation::Observation;
use spec::result::Debriefing;
use std::time::Duration;

/// A game's server stops some ten seconds after its end, and only then is the debriefing made.
const DEBRIEFING_TIME: Duration = Duration::from_secs(25);
/// The lobby may have to fetch an engine first.
const START_TIME: Duration = Duration::from_secs(200);

/// For a manager that we start.
pub fn flags(choice: &OnlineChoice) -> Vec<String> {
    let switches = [
        (choice.allow_matchmaker, "--allow-matchmaker"),
        (choice.allow_register, "--allow-register"),
        (choice.allow_download, "--allow-download"),
    ];
    let switches = switches.into_iter().filter(|(is_on, _)| *is_on).map(|(_, flag)| flag.to_owned());
    switches.chain(choice.lobby.as_ref().map(|server| format!("--lobby={server}"))).collect()
}

async fn step(manager: &Manager, tool: &str, arguments: Value) -> anyhow::Result<LobbyView> {
    let view: LobbyView = manager.json(tool, arguments).await?;
    say(&view.done);
    Ok(view)
}

async fn news(manager: &Manager) -> anyhow::Result<LobbyView> {
    let view: LobbyView = manager.json("lobby_wait", json!({})).await?;
    for event in &view.events {
        match event {
            Event::Notice { text, error_kind: Some(_) } => bail!("{text}"),
            Event::Notice { text, .. } => say(text),
            Event::ReadyResult { banned: true, .. } => bail!("the ready check was missed"),
            _ => {}
        }
    }
    if view.link == Link::Disconnected {
        bail!("the link to the lobby has ended");
    }
    Ok(view)
}

/// Returns the first sight of the game, which may still be loading.
pub async fn start(manager: &Manager, choice: &OnlineChoice, game: &GameChoice) -> anyhow::Result<Observation> {
    step(manager, "lobby_connect", json!({"host": choice.lobby})).await?;
    if choice.allow_register {
        // Whatever stands in its way stands in the login's too, which says so.
        drop(step(manager, "lobby_register", json!({})).await.inspect_err(|why| say(format!("{why:#}"))));
    }
    let room = step(manager, "lobby_login", json!({})).await?.room;
    let id = match (&choice.queue, room.is_some_and(|room| room.battle.running)) {
        (_, true) => launch(manager).await?,
        (Some(queue), _) => be_matched(manager, queue).await?,
        (None, _) => host(manager, choice, game).await?,
    };
    manager.json("game_wait", json!({"game": id, "seconds": 0})).await
}

async fn host(manager: &Manager, choice: &OnlineChoice, game: &GameChoice) -> anyhow::Result<String> {
    let password = variable("ZK_ROOM_PASSWORD")
        .unwrap_or_else(|| std::iter::repeat_with(fastrand::alphanumeric).take(16).collect());
    let mut view =
        step(manager, "lobby_open_battle", json!({"game": game.game, "map": game.map, "password": password})).await?;
    while let Some(missing) = view.room.map(|room| room.missing).filter(|missing| !missing.is_empty()) {
        if !choice.allow_download {
            bail!("the room needs {}; install that, or pass --allow-download", missing.join(", "));
        }
        view = news(manager).await?;
    }
    step(manager, "lobby_add_bot", json!({})).await?;
    step(manager, "lobby_add_bot", json!({"ai": game.opponent.as_deref().unwrap_or(spec::lobby::tools::USUAL_AI)}))
        .await?;
    launch(manager).await
}

async fn launch(manager: &Manager) -> anyhow::Result<String> {
    let (began, mut view) = (Instant::now(), step(manager, "lobby_start_battle", json!({})).await?);
    while began.elapsed() < START_TIME {
        match view.game {
            Some(game) => return Ok(game),
            None => view = news(manager).await?,
        }
    }
    bail!("the room did not start its game")
}

async fn be_matched(manager: &Manager, queue: &str) -> anyhow::Result<String> {
    let join = || step(manager, "lobby_matchmaker_join", json!({"queues": [queue]}));
    let mut view = join().await?;
    let mut was_quiet = false;
    loop {
        let waited = !view.ready_check;
        view = match view.game {
            Some(game) => return Ok(game),
            None if view.ready_check => step(manager, "lobby_ready", json!({"accept": true})).await?,
            // A lost link takes us out of the queues.
            None if view.link == Link::LoggedIn
                && view.queues.is_empty()
                && view.events.is_empty()
                && view.room.is_none()
                && was_quiet =>
            {
                join().await?
            }
            None => news(manager).await?,
        };
        was_quiet = waited;
    }
}

pub async fn debriefing(seat: &Seat<'_>) -> anyhow::Result<Option<Debriefing>> {
    let began = Instant::now();
    loop {
        let view: LobbyView = seat.manager.json("lobby_wait", json!({"seconds": 1})).await?;
        let debriefing = seat.observe().await?.result.and_then(|result| result.debriefing);
        if debriefing.is_some() || view.link == Link::Disconnected || began.elapsed() > DEBRIEFING_TIME {
            return Ok(debriefing);
        }
    }
}

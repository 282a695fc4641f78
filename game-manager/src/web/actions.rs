//! What a person can do from the dashboard.

use super::access::Role;
use super::players::Player;
use super::{Dashboard, Failure};
use crate::checkpoint;
use crate::manager::words;
use crate::session::{Caller, SeatRef};
use crate::system::blocking;
use axum::http::StatusCode;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use spec::command::GivenCommand;
use spec::input::parse;
use spec::setup::{Clock, Supervision};
use spec::steering::Action;
use spec::tools::{Checkpoint, Commands, Rewind, StartGame, Target};
use spec::{Result, error, fail};

#[derive(Deserialize, JsonSchema)]
struct For<T> {
    game: Option<String>,
    #[serde(flatten)]
    what: T,
}

#[derive(Deserialize, JsonSchema)]
struct Words {
    content: String,
}

#[derive(Deserialize, JsonSchema)]
struct Supervise {
    supervision: Supervision,
}

#[derive(Deserialize, JsonSchema)]
struct Verdict {
    id: u32,
    approve: bool,
    #[serde(default)]
    reason: String,
}

#[derive(Deserialize, JsonSchema)]
struct Named {
    game: String,
}

#[derive(Deserialize, JsonSchema)]
struct NewGame {
    settings: StartGame,
    player: Player,
}

#[derive(Deserialize, JsonSchema)]
struct GoOn {
    game: String,
    checkpoint: Option<String>,
    player: Player,
}

impl Dashboard {
    fn aimed<T: JsonSchema + DeserializeOwned + 'static>(&self, body: Value) -> Result<(SeatRef, T)> {
        let For { game, what } = parse(body)?;
        Ok((self.manager.seat(game.as_deref())?, what))
    }

    async fn start(&self, NewGame { mut settings, player }: NewGame) -> Result<String> {
        settings.setup.players = vec![player.name().to_owned()];
        if matches!(player, Player::Person) {
            settings.clock = Some(Clock::Realtime);
        }
        let seat = self.manager.start(&settings, Clock::Realtime).await?;
        player.take_seat(&seat, &self.server, self.manager.write_dir()).await.map(|()| seat.id())
    }

    async fn go_on(&self, GoOn { game, checkpoint, player }: GoOn) -> Result<String> {
        let stored = self.manager.stored_seat(Some(&game))?;
        let settings = blocking(move || checkpoint::ledger(&stored.folder)).await?.settings;
        if matches!(player, Player::Person) && settings.is_some_and(|settings| settings.clock != Clock::Realtime) {
            fail!(Impossible, "this game's clock moves only while a player waits, so choose an agent or a client");
        }
        let seat = self.manager.go_on(&game, checkpoint, player.name()).await?;
        player.take_seat(&seat, &self.server, self.manager.write_dir()).await.map(|()| seat.id())
    }

    pub(super) async fn act(&self, role: Role, route: &str, body: Value) -> Result<Value, Failure> {
        role.must_steer()?;
        let manager = &self.manager;
        match route {
            "directive" => {
                let For { game, what: Words { content } } = parse(body)?;
                manager.direct(game.as_deref(), &content).await?;
            }
            "discuss" => {
                let (seat, Words { content }) = self.aimed(body)?;
                manager.discuss(&seat, &content).await?;
            }
            "supervision" => {
                let (seat, Supervise { supervision }) = self.aimed(body)?;
                seat.supervise(supervision).await?;
            }
            "approval" => {
                let (seat, Verdict { id, approve, reason }) = self.aimed(body)?;
                seat.decide(id, approve, words(&reason)?).await?;
            }
            "hand-back" => manager.seat(parse::<Target>(body)?.game.as_deref())?.hand_back().await?,
            "start" => return Ok(json!({"game": self.start(parse(body)?).await?})),
            "go-on" => return Ok(json!({"game": self.go_on(parse(body)?).await?})),
            "delete" => return Ok(json!({"remark": manager.delete(&parse::<Named>(body)?.game).await?})),
            "unfog" => {
                let (folder, manager) =
                    (manager.stored_seat(Some(&parse::<Named>(body)?.game))?.folder, manager.clone());
                // It is seen through even if the browser leaves.
                let moments = tokio::spawn(async move { manager.unfog(folder).await }).await;
                return Ok(json!({"moments": moments.map_err(|error| error!(Internal, "{error}"))??}));
            }
            "order" => {
                let Commands { target, commands } = parse(body)?;
                let seat = manager.seat(target.game.as_deref())?;
                let ordered = seat.command(&Caller::person(), GivenCommand::list(commands)?).await?;
                return Ok(json!({"receipts": ordered.receipts}));
            }
            "checkpoint" => {
                let Checkpoint { target, label, .. } = parse(body)?;
                let seat = manager.seat(target.game.as_deref())?;
                return Ok(json!(seat.checkpoint(label).await?.await?));
            }
            "rewind" => manager.rewind(parse::<Rewind>(body)?, &Caller::person()).await?.done.await?,
            "links" => {
                return Ok(json!({"steer": self.access.link(Role::Steer), "watch": self.access.link(Role::Watch)}));
            }
            _ => {
                let action = route.strip_prefix("agent/").and_then(|action| parse::<Action>(action.into()).ok());
                let action = action
                    .ok_or((StatusCode::NOT_FOUND, "no such route; the actions are start, pause, resume and stop"))?;
                manager.control(parse::<Target>(body)?.game.as_deref(), action).await?;
            }
        }
        Ok(json!({"ok": true}))
    }
}

//! What a person can do from the dashboard.

use super::access::Role;
use super::players::Player;
use super::{Dashboard, Failure};
use crate::checkpoint;
use crate::manager::words;
use crate::record::decisions::Part;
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
    /// To answer only this one of its orders, counted from 0.
    order: Option<usize>,
    approve: bool,
    #[serde(default)]
    reason: String,
}

#[derive(Deserialize, JsonSchema)]
struct Saving {
    save: Option<bool>,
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
    /// Left out, it stays as it was.
    supervision: Option<Supervision>,
    player: Player,
}

impl Dashboard {
    fn aimed<T: JsonSchema + DeserializeOwned + 'static>(&self, body: Value) -> Result<(SeatRef, T)> {
        let For { game, what } = parse(body)?;
        Ok((self.manager.seat(game.as_deref())?, what))
    }

    async fn start(&self, NewGame { mut settings, player }: NewGame) -> Result<String> {
        if matches!(player, Player::Person) {
            settings.clock = Some(Clock::Realtime);
        }
        let ready = player.get_ready(&self.server, self.manager.write_dir()).await?;
        settings.setup.players = vec![ready.player.name.clone()];
        let seat = self.manager.start(&settings, Clock::Realtime).await?;
        if matches!(player, Player::Person) {
            seat.sit_down(&Caller::person());
        }
        seat.steer_from_start(None, settings.supervision);
        Ok(ready.take(seat))
    }

    async fn go_on(&self, GoOn { game, checkpoint, supervision, player }: GoOn) -> Result<String> {
        let stored = self.manager.stored_seat(Some(&game))?;
        let settings = blocking(move || checkpoint::ledger(&stored.folder)).await?.settings;
        if matches!(player, Player::Person) && settings.is_some_and(|settings| settings.clock != Clock::Realtime) {
            fail!(Impossible, "this game's clock moves only while a player waits, so choose an agent or a client");
        }
        let ready = player.get_ready(&self.server, self.manager.write_dir()).await?;
        let seat = self.manager.go_on(&game, checkpoint, ready.player.clone()).await?;
        seat.steer_from_start(None, supervision);
        Ok(ready.take(seat))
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
                let For { game, what: Supervise { supervision } } = parse(body)?;
                manager.supervise(game.as_deref(), supervision).await?;
            }
            "approval" => {
                let (seat, Verdict { id, order, approve, reason }) = self.aimed(body)?;
                let receipts = seat.answer(Part { id, order }, approve, words(&reason)?).await?;
                return Ok(json!({"ok": true, "receipts": receipts}));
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
                let For { game, what: Saving { save } } = parse(body)?;
                manager.control(game.as_deref(), action, save.unwrap_or(true)).await?;
            }
        }
        Ok(json!({"ok": true}))
    }
}

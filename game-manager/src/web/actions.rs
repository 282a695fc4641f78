//! What a person can do from the dashboard.

use super::access::Role;
use super::{Dashboard, Failure};
use crate::session::{Caller, SeatRef};
use axum::http::StatusCode;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use spec::Result;
use spec::command::GivenCommand;
use spec::input::parse;
use spec::setup::Supervision;
use spec::steering::Action;
use spec::tools::{Checkpoint, Commands, Rewind, Target};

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
}

impl Dashboard {
    fn aimed<T: JsonSchema + DeserializeOwned + 'static>(&self, body: Value) -> Result<(SeatRef, T)> {
        let For { game, what } = parse(body)?;
        Ok((self.manager.seat(game.as_deref())?, what))
    }

    pub(super) async fn act(&self, role: Role, route: &str, body: Value) -> Result<Value, Failure> {
        if role != Role::Steer {
            return Err((StatusCode::FORBIDDEN, "this link may only watch").into());
        }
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
                let (seat, Verdict { id, approve }) = self.aimed(body)?;
                seat.decide(id, approve).await?;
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

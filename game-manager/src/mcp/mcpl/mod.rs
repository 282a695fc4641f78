//! MCPL for one host. Its messages are handled in the order they arrive, before rmcp sees any.

mod channels;
mod chats;
pub mod policy;
mod publish;

use super::feed::{Nudge, Style, event_message};
use super::feeds::Feeds;
use super::peer::{self, Peer};
use super::services::Services;
use crate::manager::Restoring;
use crate::session::{Caller, SeatRef};
use channels::Channels;
use policy::{CHAT, FeatureSet, INJECT, LIFECYCLE, PLAY, PUBLISH, Policy, REGISTER, REPORT, SETS};
use publish::Published;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use spec::command::GivenCommand;
use spec::event::{Event, What};
use spec::mcpl::{Block, Pick, Publish, Rollback, code};
use spec::observation::Status;
use spec::tools::Rewind;
use spec::{Error, Result, error};
use std::sync::Arc;
use tokio::sync::Mutex;
use tokio_util::sync::CancellationToken;

/// Failed commands of one publish that are sent back as events; its result has every receipt.
const MOST_ERRORS: usize = 20;

pub struct Host {
    services: Arc<Services>,
    caller: Caller,
    peer: Arc<Peer>,
    pub manifest: Value,
    channels: Mutex<Channels>,
}

struct Fault {
    code: i32,
    message: String,
    data: Option<Value>,
}

type Answer = Result<Value, Fault>;

fn fault(code: i32, message: impl Into<String>) -> Fault {
    Fault { code, message: message.into(), data: None }
}

/// Under one of MCPL's codes, with our own kind in its data.
fn refused(code: i32, error: Error) -> Fault {
    Fault { code, data: Some(json!(error)), message: error.message }
}

fn undelivered(error: &Error) -> Value {
    json!({"delivered": false, "reason": error.message, "kind": error.kind})
}

fn read<T: DeserializeOwned>(params: &Value) -> Result<T, Fault> {
    let params = if params.is_null() { &json!({}) } else { params };
    T::deserialize(params).map_err(|error| fault(code::INVALID_PARAMS, error.to_string()))
}

fn not_enabled(set: &str) -> Fault {
    Fault { data: Some(json!({"featureSet": set})), ..fault(code::SET_NOT_ENABLED, "Feature set not enabled") }
}

impl Host {
    /// `initialize` is the params of that request.
    pub fn start(
        services: Arc<Services>,
        caller: Caller,
        peer: Arc<Peer>,
        initialize: &Value,
        gone: CancellationToken,
    ) -> Arc<Self> {
        let version = initialize["capabilities"]["experimental"]["mcpl"]["version"].as_str().unwrap_or_default();
        let is_harness = initialize["clientInfo"]["name"].as_str().is_some_and(|name| name.starts_with("mcpl-harness"));
        let feeds = Feeds::new(caller.clone(), Arc::clone(&peer), Style::Mcpl, gone.clone());
        let (ended, mut changes) = (Arc::clone(&feeds.ended), services.manager.changes());
        let mut lobby_changes = services.lobby.changes();
        let policy = Policy::new(version);
        let manifest = policy.manifest(is_harness);
        let channels = Mutex::new(Channels::new(caller.clone(), policy, feeds));
        let host = Arc::new(Self { services, caller, peer, manifest, channels });
        let watcher = Arc::clone(&host);
        tokio::spawn(gone.run_until_cancelled_owned(async move {
            loop {
                tokio::select! {
                    _ = changes.changed() => {}
                    _ = lobby_changes.changed() => {}
                    () = ended.notified() => {}
                }
                watcher.reconcile(&mut *watcher.channels.lock().await, None).await;
            }
        }));
        host
    }

    async fn reconcile(&self, channels: &mut Channels, nudged: Option<(&SeatRef, Nudge)>) {
        channels.reconcile(&self.services, &self.peer, nudged).await;
    }

    pub async fn nudge(&self, seat: &SeatRef, nudge: Nudge) {
        let mut channels = self.channels.lock().await;
        channels.note_playing(&seat.summary().game);
        self.reconcile(&mut channels, Some((seat, nudge))).await;
    }

    pub async fn pushes(&self, seat: &SeatRef) -> bool {
        self.channels.lock().await.may_push(&seat.summary().game)
    }

    pub async fn lack(&self) -> Option<&'static str> {
        self.channels.lock().await.policy.lack()
    }

    /// Returns whether the message was MCPL's, and so is not for rmcp.
    pub async fn handle(self: &Arc<Self>, message: &Value) -> bool {
        let (method, params, id) =
            (message["method"].as_str().unwrap_or_default(), &message["params"], message.get("id"));
        // Held until the answer is on its way, so that nothing newly allowed can overtake it.
        let mut channels = self.channels.lock().await;
        let is_chat = params["channelId"].as_str().and_then(chats::chat).is_some();
        let answer = match method {
            "notifications/initialized" => {
                channels.policy.initialized();
                self.reconcile(&mut channels, None).await;
                return false;
            }
            "mcpl/manifest" => Ok(self.manifest.clone()),
            "featureSets/update" if id.is_none() => {
                read(params).map(|update| channels.policy.notified(&update)).map(|()| Value::Null)
            }
            "featureSets/update" => {
                let receipt =
                    channels.policy.requested(read(params).map_err(|fault| error!(Invalid, "{}", fault.message)));
                if !channels.policy.allows_channel(policy::INCOMING) {
                    channels.feeds.stop_all();
                }
                receipt.map(|receipt| json!(receipt)).map_err(|why| refused(code::INVALID_PARAMS, why))
            }
            "channels/list" => {
                let allowed = need(&channels, &CHAT, REGISTER).or_else(|_| need(&channels, &PLAY, REGISTER));
                allowed.map(|()| json!({"channels": channels.list(&self.services)}))
            }
            "channels/open" | "channels/close" if is_chat => {
                self.set_chat_open(&mut channels, params, method == "channels/open")
            }
            "channels/publish" if is_chat => {
                match need(&channels, &CHAT, PUBLISH).and_then(|()| self.open_chat(&channels, params)) {
                    Ok((chat, text)) => {
                        // It may have to wait for the flood rule, and orders must not wait for it.
                        tokio::spawn(Arc::clone(self).say(id.cloned(), chat, text));
                        return true;
                    }
                    Err(fault) => Err(fault),
                }
            }
            "channels/open" => self.set_open(&mut channels, params, true),
            "channels/close" => self.set_open(&mut channels, params, false),
            "channels/publish" => self.publish(&mut channels, params).await,
            "context/beforeInference" => self.inject(&channels).await,
            "state/rollback" => match self.check_rollback(&channels, params) {
                Ok(checkpoint) => {
                    tokio::spawn(Arc::clone(self).roll_back(id.cloned(), checkpoint));
                    return true;
                }
                Err(fault) => Err(fault),
            },
            _ => return false,
        };
        self.answer(id, answer).await;
        self.reconcile(&mut channels, None).await;
        true
    }

    async fn answer(&self, id: Option<&Value>, answer: Answer) {
        let Some(id) = id else {
            return;
        };
        let message = match answer {
            Ok(result) => json!({"jsonrpc": "2.0", "id": id, "result": result}),
            Err(fault) => {
                let mut error = peer::error(id, fault.code, &fault.message);
                if let Some(data) = fault.data {
                    error["error"]["data"] = data;
                }
                error
            }
        };
        self.peer.send(message).await;
    }

    /// Opening attaches to a game that exists; it never starts one.
    fn set_open(&self, channels: &mut Channels, params: &Value, open: bool) -> Answer {
        need(channels, &PLAY, LIFECYCLE)?;
        let Pick { channel_id, kind, address } = read(params)?;
        let failure = if open && channel_id.is_none() { code::OPEN_FAILED } else { code::UNKNOWN_CHANNEL };
        if kind.is_some_and(|kind| kind != channels::KIND) {
            return Err(fault(
                code::OPEN_FAILED,
                format!("only a channel of type {:?} opens without its id", channels::KIND),
            ));
        }
        let id = channel_id.or(address.and_then(|address| address.game));
        let game =
            self.services.manager.seat_for(&self.caller, id.as_deref()).map_err(|why| refused(failure, why))?.summary();
        if open && game.status == Status::Over {
            return Err(fault(code::OPEN_FAILED, format!("game {} is over", game.game)));
        }
        channels.set_open(&game.game, open);
        if open {
            return Ok(json!({"channel": channels.describe(&game)}));
        }
        channels.feeds.stop(&game.game);
        Ok(json!({"closed": true}))
    }

    async fn publish(&self, channels: &mut Channels, params: &Value) -> Answer {
        need(channels, &PLAY, PUBLISH)?;
        let Publish { channel_id, content } = read(params)?;
        let seat = self
            .services
            .manager
            .seat_for(&self.caller, channel_id.as_deref())
            .map_err(|why| refused(code::UNKNOWN_CHANNEL, why))?;
        let (mut answer, mut errors) = match publish::read(&content) {
            // An error for each remark would wake the model to remark again.
            Published::Prose => {
                return Ok(undelivered(&error!(Invalid, "not a command; publish a JSON command or a list of them")));
            }
            Published::Broken { text, error } => refusal(error, text.into()),
            Published::Commands(typed) => {
                let first = typed[0].clone();
                self.give(&seat, typed).await.unwrap_or_else(|error| refusal(error, first))
            }
        };
        answer["messageId"] = peer::fresh_id().into();
        let game = seat.summary();
        channels.note_playing(&game.game);
        self.reconcile(channels, Some((&seat, Nudge::Acted))).await;
        // Hosts often keep a publish's result from the model, so the failures are told as events.
        errors.truncate(MOST_ERRORS);
        if !channels.may_push(&game.game) {
            seat.announce(errors);
        } else if !errors.is_empty() {
            let message = |what| event_message(&game.game, &Event { what, frame: game.frame });
            let messages: Vec<_> = errors.into_iter().map(message).collect();
            drop(self.peer.request("channels/incoming", json!({"messages": messages})).await);
        }
        Ok(answer)
    }

    /// Returns the result of the publish, and an event for each failure.
    async fn give(&self, seat: &SeatRef, typed: Vec<Value>) -> Result<(Value, Vec<What>)> {
        let commands = GivenCommand::list(typed)?;
        let receipts = seat.command(&self.caller, commands.clone()).await?.receipts;
        let answer = json!({"delivered": receipts.iter().any(|receipt| receipt.ok), "receipts": receipts});
        Ok((answer, commands.into_iter().zip(receipts).filter_map(|(given, receipt)| given.failure(receipt)).collect()))
    }

    /// The report of each game that the host is playing. Offering it marks nothing as read.
    async fn inject(&self, channels: &Channels) -> Answer {
        let mut injections = Vec::new();
        if !channels.policy.grants(INJECT) {
            return Err(denied(INJECT));
        }
        for seat in self.services.manager.seats_for(&self.caller) {
            if channels.policy.enables(&REPORT)
                && channels.is_open(&seat.id())
                && !seat.game().is_over()
                && let Ok(report) = seat.glance(&self.caller).await
            {
                let (content, metadata) = ([Block::text(report)], json!({"game": seat.id()}));
                injections.push(
                    json!({"namespace": "game", "position": "afterUser", "content": content, "metadata": metadata}),
                );
            }
        }
        Ok(json!({"featureSet": REPORT.name, "contextInjections": injections}))
    }

    fn check_rollback(&self, channels: &Channels, params: &Value) -> Result<String, Fault> {
        let Rollback { feature_set, checkpoint } = read(params)?;
        let set = SETS.iter().find(|set| set.name == feature_set);
        let unknown = || Fault {
            data: Some(json!({"featureSet": feature_set})),
            ..fault(code::UNKNOWN_SET, "Unknown feature set")
        };
        let set = set.ok_or_else(unknown)?;
        if !channels.policy.enables(set) {
            return Err(not_enabled(set.name));
        }
        if !set.rollback {
            return Err(fault(
                code::INVALID_PARAMS,
                format!("{} cannot be rolled back; only {} can", set.name, PLAY.name),
            ));
        }
        let missing = |why: Error| Fault {
            data: Some(json!({"checkpoint": checkpoint})),
            ..fault(code::CHECKPOINT_NOT_FOUND, why.message)
        };
        self.services.manager.checkpoint(&checkpoint).map_err(missing)?;
        Ok(checkpoint)
    }

    async fn roll_back(self: Arc<Self>, id: Option<Value>, checkpoint: String) {
        let request = Rewind { checkpoint: Some(checkpoint.clone()), ..Rewind::default() };
        let restored = async {
            let Restoring { seat, done } = self.services.manager.rewind(request, &self.caller).await?;
            done.await?;
            self.channels.lock().await.note_playing(&seat.summary().game);
            Ok::<_, Error>(seat)
        };
        let restored = restored.await;
        let result = match &restored {
            Ok(seat) => json!({"checkpoint": checkpoint, "success": true, "frame": seat.summary().frame}),
            Err(error) => {
                json!({"checkpoint": checkpoint, "success": false, "reason": error.message, "kind": error.kind})
            }
        };
        self.answer(id.as_ref(), Ok(result)).await;
        self.reconcile(&mut *self.channels.lock().await, None).await;
    }
}

fn denied(capability: &str) -> Fault {
    Fault { data: Some(json!({"capability": capability})), ..fault(code::CAPABILITY_DENIED, "Capability denied") }
}

fn need(channels: &Channels, set: &FeatureSet, capability: &str) -> Result<(), Fault> {
    match (channels.policy.grants(capability), channels.policy.selects(set)) {
        (false, _) => Err(denied(capability)),
        (true, false) => Err(not_enabled(set.name)),
        (true, true) => Ok(()),
    }
}

fn refusal(error: Error, command: Value) -> (Value, Vec<What>) {
    (undelivered(&error), vec![What::failure(command, error.message)])
}

//! Keeps a host's list of channels in step with the games, and its feeds with what it allows.

use super::policy::{CHAT, INCOMING, LOBBY, PLAY, Policy, REGISTER};
use crate::mcp::feed::Nudge;
use crate::mcp::feeds::Feeds;
use crate::mcp::peer::{self, Peer};
use crate::mcp::services::Services;
use crate::online::Cursor;
use crate::session::{Caller, SeatRef};
use serde_json::json;
use spec::input::word;
use spec::mcpl::{Address, Block, Channel};
use spec::observation::{GameSummary, Status};
use std::collections::{BTreeMap, BTreeSet};

pub const KIND: &str = "game";

pub struct Channels {
    pub caller: Caller,
    pub policy: Policy,
    pub feeds: Feeds,
    /// What the host has been told of; `None` until it has been sent `channels/register`.
    registered: Option<BTreeSet<String>>,
    /// Open or closed, where the host has shown which it wants.
    open: BTreeMap<String, bool>,
    /// Whether each game was over when last looked at.
    known: Option<BTreeMap<String, bool>>,
    pub lobby_cursor: Option<Cursor>,
}

impl Channels {
    pub fn new(caller: Caller, policy: Policy, feeds: Feeds) -> Self {
        Self { caller, policy, feeds, registered: None, open: BTreeMap::new(), known: None, lobby_cursor: None }
    }

    pub fn is_open(&self, game: &str) -> bool {
        self.open.get(game) == Some(&true)
    }

    pub fn wish(&self, channel: &str) -> Option<bool> {
        self.open.get(channel).copied()
    }

    pub fn is_registered(&self) -> bool {
        self.registered.is_some()
    }

    pub fn set_open(&mut self, game: &str, open: bool) {
        self.open.insert(game.to_owned(), open);
    }

    /// Playing a game opens its channel, unless the host has closed it.
    pub fn note_playing(&mut self, game: &str) {
        self.open.entry(game.to_owned()).or_insert(true);
    }

    pub fn describe(&self, game: &GameSummary) -> Channel {
        Channel {
            id: game.game.clone(),
            kind: KIND.into(),
            label: format!("Game {}: {} on {} against {}", game.game, game.archive, game.map, game.opponent),
            direction: "bidirectional".into(),
            address: Address { game: Some(game.game.clone()) },
            initially_open: self.is_open(&game.game),
        }
    }

    /// A finished game stays until its last message has gone out.
    pub fn list(&self, services: &Services) -> Vec<Channel> {
        let seats = if self.policy.selects(&PLAY) { services.manager.seats_for(&self.caller) } else { Vec::new() };
        let games = seats.iter().map(SeatRef::summary);
        let live = games.filter(|game| game.status != Status::Over || self.feeds.is_running(&game.game));
        live.map(|game| self.describe(&game)).chain(self.chats(&services.lobby)).collect()
    }

    pub fn may_push(&self, game: &str) -> bool {
        self.is_open(game)
            && self.policy.allows_channel(INCOMING)
            && self.registered.as_ref().is_some_and(|ids| ids.contains(game))
    }

    /// `nudged` goes to its feed ahead of anything that the feed would do by itself.
    pub async fn reconcile(&mut self, services: &Services, peer: &Peer, nudged: Option<(&SeatRef, Nudge)>) {
        if !self.policy.allows_channel(INCOMING) {
            self.feeds.stop_all();
        }
        let (seats, chats) = (services.manager.seats_for(&self.caller), self.chats(&services.lobby));
        self.open.retain(|id, _| {
            seats.iter().any(|seat| seat.summary().game == *id) || chats.iter().any(|chat| chat.id == *id)
        });
        if self.policy.grants(REGISTER) && (self.policy.selects(&PLAY) || self.policy.selects(&CHAT)) {
            if self.registered.is_none() {
                self.rejoin(&seats).await;
            }
            self.register(services, peer).await;
        }
        self.push_news(&seats, peer).await;
        if self.caller.seat.is_none() {
            self.push_lobby_news(&services.lobby, peer).await;
        }
        for seat in &seats {
            let GameSummary { game, status, .. } = seat.summary();
            let nudge = nudged.filter(|(nudged, _)| nudged.summary().game == game).map(|(_, nudge)| nudge);
            if !self.may_push(&game) {
                self.feeds.stop(&game);
            } else if status != Status::Over || self.feeds.is_running(&game) {
                self.feeds.nudge(seat, nudge);
            }
        }
    }

    /// A host that comes back finds the channels of its games open.
    async fn rejoin(&mut self, seats: &[SeatRef]) {
        for seat in seats.iter().filter(|seat| seat.summary().status != Status::Over) {
            if let Ok(Some(_)) = seat.wake_of(&self.caller).await {
                self.note_playing(&seat.summary().game);
            }
        }
    }

    async fn register(&mut self, services: &Services, peer: &Peer) {
        let mut channels = self.list(services);
        let ids: BTreeSet<String> = channels.iter().map(|channel| channel.id.clone()).collect();
        match self.registered.replace(ids.clone()) {
            None => drop(peer.request("channels/register", json!({"channels": channels})).await),
            Some(before) if before != ids => {
                channels.retain(|channel| !before.contains(&channel.id));
                let removed: Vec<_> = before.difference(&ids).collect();
                // Some hosts never answer this as a request.
                peer.notify("channels/changed", json!({"added": channels, "removed": removed, "updated": []})).await;
            }
            Some(_) => {}
        }
    }

    /// Tells of games that start or end where the host is not listening.
    async fn push_news(&mut self, seats: &[SeatRef], peer: &Peer) {
        let games: Vec<GameSummary> =
            seats.iter().map(SeatRef::summary).filter(|game| game.status != Status::Loading).collect();
        let now = games.iter().map(|game| (game.game.clone(), game.status == Status::Over));
        let (Some(before), true) = (self.known.replace(now.collect()), self.policy.enables(&LOBBY)) else {
            return;
        };
        for game in games.iter().filter(|game| before.get(&game.game) != Some(&(game.status == Status::Over))) {
            let (tag, text) = match &game.result {
                Some(_) if self.is_open(&game.game) && self.policy.allows_channel(INCOMING) => continue,
                Some(result) => (
                    "lobby:game_over",
                    format!("Game {} is over: {}, {}", game.game, word(result.outcome), result.reason),
                ),
                None if self.open.contains_key(&game.game) => continue,
                None => ("lobby:game_started", format!("{} has started", self.describe(game).label)),
            };
            push_event(peer, json!({"game": game.game}), tag, text).await;
        }
    }
}

pub async fn push_event(peer: &Peer, origin: serde_json::Value, tag: &str, text: String) {
    let event = json!({
        "featureSet": LOBBY.name,
        "eventId": peer::fresh_id(),
        "timestamp": peer::timestamp(),
        "origin": origin,
        "tags": [tag],
        "payload": {"content": [Block::text(text)]},
    });
    drop(peer.request("push/event", event).await);
}

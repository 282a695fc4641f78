//! The lobby for a host: each chat is a channel, and other news is pushed.

use super::channels::{Channels, push_event};
use super::policy::{CHAT, INCOMING, LIFECYCLE, LOBBY};
use super::{Answer, Fault, Host, fault, need, read, undelivered};
use crate::mcp::lobby_texts;
use crate::mcp::peer::{self, Peer};
use crate::online::Lobby;
use serde_json::{Value, json};
use spec::fail;
use spec::lobby::{Chat, Event};
use spec::mcpl::{Address, Author, Block, Channel, Content, Message, Publish, code};
use std::sync::Arc;

const KIND: &str = "chat";
const PREFIX: &str = "lobby:";

fn id(chat: &Chat) -> String {
    format!("{PREFIX}{chat}")
}

/// The chat that a channel's id stands for.
pub fn chat(id: &str) -> Option<Chat> {
    match id.strip_prefix(PREFIX)?.split_at_checked(1)? {
        ("#", name) => Some(Chat::Channel(name.into())),
        ("@", name) => Some(Chat::User(name.into())),
        ("r", "oom") => Some(Chat::Room),
        _ => None,
    }
}

impl Channels {
    pub fn chats(&self, lobby: &Lobby) -> Vec<Channel> {
        if !self.policy.selects(&CHAT) || self.caller.seat.is_some() {
            return Vec::new();
        }
        let describe = |(chat, followed): (Chat, bool)| Channel {
            initially_open: self.wish(&id(&chat)).unwrap_or(followed),
            id: id(&chat),
            kind: KIND.into(),
            label: format!("Lobby chat: {chat}"),
            direction: "bidirectional".into(),
            address: Address::default(),
        };
        lobby.chats().into_iter().map(describe).collect()
    }

    pub(super) async fn push_lobby_news(&mut self, lobby: &Lobby, peer: &Peer) {
        let (events, end) = lobby.news_since(self.lobby_cursor);
        self.lobby_cursor = Some(end);
        let open: Vec<String> =
            self.chats(lobby).into_iter().filter(|chat| chat.initially_open).map(|chat| chat.id).collect();
        let mut messages = Vec::new();
        for event in events {
            let tag = format!("lobby:{}", json!(event)["type"].as_str().unwrap_or_default());
            match &event {
                Event::Message { chat, from, .. } if open.contains(&id(chat)) => messages.push(Message {
                    channel_id: id(chat),
                    message_id: peer::fresh_id(),
                    author: Author { id: from.clone(), name: from.clone() },
                    timestamp: peer::timestamp(),
                    content: vec![Block::text(lobby_texts::event(&event))],
                    tags: vec![tag],
                }),
                // Games are told of as local ones are.
                Event::Message { .. } | Event::GameStarted { .. } | Event::GameOver { .. } => {}
                _ if self.policy.enables(&LOBBY) => {
                    push_event(peer, json!(event), &tag, lobby_texts::event(&event)).await
                }
                _ => {}
            }
        }
        if !messages.is_empty() && self.policy.grants(INCOMING) && self.is_registered() {
            drop(peer.request("channels/incoming", json!({"messages": messages})).await);
        }
    }
}

impl Host {
    fn known_chat(&self, channels: &Channels, params: &Value) -> Result<Channel, Fault> {
        let known = channels.chats(&self.services.lobby).into_iter().find(|chat| params["channelId"] == *chat.id);
        known.ok_or_else(|| fault(code::UNKNOWN_CHANNEL, "you are not in that chat; the lobby's tools join it"))
    }

    pub(super) fn set_chat_open(&self, channels: &mut Channels, params: &Value, open: bool) -> Answer {
        need(channels, &CHAT, LIFECYCLE)?;
        let channel = self.known_chat(channels, params)?;
        channels.set_open(&channel.id, open);
        Ok(if open { json!({"channel": Channel { initially_open: true, ..channel }}) } else { json!({"closed": true}) })
    }

    /// The chat that a publish names, if the host has it open, and the text.
    pub(super) fn open_chat(&self, channels: &Channels, params: &Value) -> Result<(Chat, String), Fault> {
        let channel = self.known_chat(channels, params)?;
        let chat = if channel.initially_open { chat(&channel.id) } else { None };
        let text = match read::<Publish>(params)?.content {
            Content::Text(text) => text,
            Content::Blocks(blocks) => blocks.into_iter().map(|block| block.text).collect::<Vec<_>>().join(" "),
        };
        Ok((chat.ok_or_else(|| fault(code::UNKNOWN_CHANNEL, "that channel is closed"))?, text))
    }

    pub(super) async fn say(self: Arc<Self>, id: Option<Value>, chat: Chat, text: String) {
        let said = async {
            self.caller.needs_full_rights()?;
            if text.replace(char::is_control, " ").trim_start().starts_with('!') {
                fail!(Forbidden, "a line that starts with ! is a command to the room; lobby_say sends those");
            }
            self.services.lobby.say_in(chat, &text).await
        };
        let result = match said.await {
            Ok(_) => json!({"delivered": true, "messageId": peer::fresh_id()}),
            Err(error) => undelivered(&error),
        };
        self.answer(id.as_ref(), Ok(result)).await;
    }
}

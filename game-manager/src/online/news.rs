//! The lobby's events, and each reader's place in them.

use super::{Core, Lobby};
use spec::lobby::{Chat, Event};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use tokio::time::Instant;

const MOST_KEPT: usize = 500;
const MOST_READERS: usize = 256;

/// The number of the next event to read.
#[derive(Debug, Clone, Copy, Default, PartialEq, PartialOrd)]
pub struct Cursor(u64);

#[derive(Default)]
pub struct News {
    events: VecDeque<(Cursor, Event)>,
    end: Cursor,
    readers: BTreeMap<String, Cursor>,
}

impl News {
    /// Chatter goes first when there is no room.
    pub fn push(&mut self, event: Event) {
        self.events.push_back((self.end, event));
        self.end.0 += 1;
        if self.events.len() > MOST_KEPT {
            let chatter = self.events.iter().position(|(_, event)| matches!(event, Event::Message { .. }));
            self.events.remove(chatter.unwrap_or(0));
        }
    }

    pub fn end(&self) -> Cursor {
        self.end
    }

    pub fn since(&self, cursor: Cursor) -> impl Iterator<Item = &Event> {
        self.events.iter().filter(move |(number, _)| *number >= cursor).map(|(_, event)| event)
    }
}

impl Core {
    /// The server puts everyone in its general channel, and the talk there is not meant for us.
    fn is_followed(&self, chat: &Chat) -> bool {
        !matches!(chat, Chat::Channel(name) if !self.wishes.channels.contains_key(name))
    }

    fn unread(&self, reader: &str) -> impl Iterator<Item = &Event> {
        let events = self.news.since(self.news.readers.get(reader).copied().unwrap_or_default());
        events.filter(|event| !matches!(event, Event::Message { chat, .. } if !self.is_followed(chat)))
    }
}

impl Lobby {
    /// Marks nothing as read.
    pub async fn wait_for_news(&self, reader: &str, deadline: Instant) {
        self.until(deadline, |core| core.unread(reader).next().map(drop)).await;
    }

    pub fn take_news(&self, reader: &str) -> Vec<Event> {
        let mut core = self.core();
        let (events, end) = (core.unread(reader).cloned().collect(), core.news.end);
        if core.news.readers.len() >= MOST_READERS && !core.news.readers.contains_key(reader) {
            core.news.readers.pop_first();
        }
        core.news.readers.insert(reader.to_owned(), end);
        events
    }

    /// For a reader that keeps its own place. `None` starts at the end.
    pub fn news_since(&self, cursor: Option<Cursor>) -> (Vec<Event>, Cursor) {
        let news = &self.core().news;
        (news.since(cursor.unwrap_or(news.end)).cloned().collect(), news.end)
    }

    /// The chats that we are in or have had a private message from, and whether each is followed.
    pub fn chats(&self) -> Vec<(Chat, bool)> {
        let core = self.core();
        if core.state().me.is_none() {
            return Vec::new();
        }
        let private = core.news.since(Cursor::default()).filter_map(|event| match event {
            Event::Message { chat: chat @ Chat::User(_), .. } => Some(chat.clone()),
            _ => None,
        });
        let channels = core.state().channels.iter().cloned().map(Chat::Channel);
        let chats: BTreeSet<Chat> =
            core.state().room.iter().map(|_| Chat::Room).chain(channels).chain(private).collect();
        chats.into_iter().map(|chat| (chat.clone(), core.is_followed(&chat))).collect()
    }
}

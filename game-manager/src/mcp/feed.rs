//! Pushes one game to one client: asleep until its wake conditions are met, then one digest, then
//! quiet while it thinks. Events stay in the game's log meanwhile, so none is lost.

use super::peer::{self, Peer};
use crate::game::participant::{Bookmark, Wake, Woke};
use crate::session::{Caller, Reported, SeatRef};
use serde_json::json;
use spec::Result;
use spec::event::{Event, EventType};
use spec::input::{to_json, word};
use spec::mcpl::{Author, Block, Digest, Message};
use spec::observation::Status;
use spec::setup::Clock;
use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

/// How long a client that does not say when it has finished is taken to be thinking.
const THINKING_TIME: Duration = Duration::from_secs(5);
/// A burst of matches, or a client that answers at once, makes no more digests than this allows.
const LEAST_GAP: Duration = Duration::from_millis(100);
/// Some hosts never acknowledge.
const ACKNOWLEDGEMENT_TIME: Duration = Duration::from_secs(2);
const RAW_BATCH: usize = 500;

/// What the client has just done in the game.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Nudge {
    /// It set its wake conditions, and sleeps.
    Sleep,
    /// It gave orders, so it has finished thinking.
    Acted,
    /// It is inside a call that will bring it the report.
    Polling,
    /// That call has returned.
    Polled,
    /// It started the game, and is to be sent the first digest.
    Started,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Mcpl,
    /// Claude Code's channel notifications.
    Claude,
}

pub struct Feed {
    pub seat: SeatRef,
    pub caller: Caller,
    pub peer: Arc<Peer>,
    pub style: Style,
    pub nudges: mpsc::UnboundedReceiver<Nudge>,
    /// Ends the feed: the channel was closed, the grant withdrawn or the connection lost.
    pub stop: CancellationToken,
    /// Where the client stood before a message that it has yet to acknowledge.
    pub unconfirmed: Option<Bookmark>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Asleep,
    Thinking,
    Polling,
    Over,
}

impl Feed {
    pub async fn run(mut self) {
        let stop = self.stop.clone();
        tokio::select! {
            biased;
            () = stop.cancelled() => {}
            outcome = self.cycle() => outcome.unwrap_or_else(|error| tracing::warn!("a channel ended early: {error}")),
        }
        if let Some(place) = self.unconfirmed {
            self.seat.unread(&self.caller, place);
        }
    }

    async fn cycle(&mut self) -> Result<()> {
        let lockstep = self.seat.settings().clock != Clock::Realtime;
        let mut state = if lockstep { State::Thinking } else { State::Asleep };
        if let Ok(first) = self.nudges.try_recv() {
            state = self.after(first, state, lockstep).await?;
        }
        while state != State::Over {
            let wake = self.seat.wake_of(&self.caller).await?.unwrap_or_default();
            state = match state {
                State::Asleep => self.sleep(&wake, lockstep).await?,
                _ => self.stay_quiet(state, &wake, lockstep).await?,
            };
        }
        Ok(())
    }

    async fn after(&mut self, nudge: Nudge, state: State, lockstep: bool) -> Result<State> {
        Ok(match nudge {
            Nudge::Sleep => State::Asleep,
            Nudge::Acted if state == State::Thinking && !lockstep => State::Asleep,
            Nudge::Acted => state,
            Nudge::Polling => State::Polling,
            Nudge::Polled if self.seat.summary().status == Status::Over => State::Over,
            Nudge::Polled => State::Thinking,
            Nudge::Started => {
                self.seat.wait_for_start(&self.caller).await?.woken().await?;
                self.deliver(Woke::Start).await?
            }
        })
    }

    async fn sleep(&mut self, wake: &Wake, lockstep: bool) -> Result<State> {
        let mut sleep = self.seat.sleep(&self.caller).await?;
        let raw = wake.raw && self.style == Style::Mcpl;
        loop {
            let next_second = (self.seat.summary().frame / spec::SECOND + 1) * spec::SECOND;
            tokio::select! {
                biased;
                nudge = self.nudges.recv() => match nudge {
                    Some(Nudge::Acted) => {}
                    Some(nudge) => return self.after(nudge, State::Asleep, lockstep).await,
                    None => return Ok(State::Over),
                },
                woke = sleep.woken() => return self.deliver(woke?).await,
                () = self.seat.until_frame(next_second), if raw => self.deliver_raw().await?,
            }
        }
    }

    async fn stay_quiet(&mut self, state: State, wake: &Wake, lockstep: bool) -> Result<State> {
        // In lockstep, to sleep is to let time pass, which only the client may decide.
        let wakes_unasked = state == State::Thinking && !lockstep && !wake.once;
        let thinking_time = if wake.raw { Duration::ZERO } else { THINKING_TIME };
        let timeout = self.seat.summary().frame + wake.timeout;
        tokio::select! {
            biased;
            nudge = self.nudges.recv() => match nudge {
                Some(Nudge::Acted) if wake.once => Ok(state),
                Some(nudge) => {
                    let next = self.after(nudge, state, lockstep).await?;
                    if next == State::Asleep && !lockstep {
                        tokio::time::sleep(LEAST_GAP).await;
                    }
                    Ok(next)
                }
                None => Ok(State::Over),
            },
            () = self.seat.until_over(), if state == State::Thinking => self.deliver(Woke::GameOver).await,
            () = tokio::time::sleep(thinking_time), if wakes_unasked => Ok(State::Asleep),
            () = self.seat.until_frame(timeout), if wakes_unasked => self.deliver(Woke::Time).await,
        }
    }

    async fn deliver(&mut self, woke: Woke) -> Result<State> {
        let (status, wake) = (self.seat.summary().status, self.seat.wake_of(&self.caller).await?);
        if self.style == Style::Mcpl && wake.is_some_and(|wake| wake.raw) {
            self.deliver_raw().await?;
            return Ok(if status == Status::Over { State::Over } else { State::Thinking });
        }
        let Reported { content: digest, before: place, .. } = self.seat.digest(&self.caller, woke).await?;
        match self.style {
            Style::Mcpl => self.push(vec![digest_message(&digest)], place).await,
            Style::Claude => {
                let meta = json!({"game": digest.game, "woke": digest.woke});
                self.peer.notify("notifications/claude/channel", json!({"content": digest.report, "meta": meta})).await;
            }
        }
        Ok(if digest.status == Status::Over { State::Over } else { State::Thinking })
    }

    async fn deliver_raw(&mut self) -> Result<()> {
        let (game, Reported { content: events, before: place, .. }) =
            (self.seat.id(), self.seat.take_events(&self.caller).await?);
        for batch in events.chunks(RAW_BATCH) {
            self.push(batch.iter().map(|event| event_message(&game, event)).collect(), place).await;
        }
        Ok(())
    }

    async fn push(&mut self, messages: Vec<Message>, place: Bookmark) {
        self.unconfirmed = Some(place);
        let answer = self.peer.request("channels/incoming", json!({"messages": messages})).await;
        drop(tokio::time::timeout(ACKNOWLEDGEMENT_TIME, answer).await);
        self.unconfirmed = None;
    }
}

fn message(game: &str, text: String, tags: Vec<String>) -> Message {
    Message {
        channel_id: game.to_owned(),
        message_id: peer::fresh_id(),
        author: Author { id: game.to_owned(), name: format!("Game {game}") },
        timestamp: peer::timestamp(),
        content: vec![Block::text(text)],
        tags,
    }
}

fn tag(kind: EventType) -> String {
    format!("game:{}", word(kind))
}

pub fn event_message(game: &str, event: &Event) -> Message {
    message(game, to_json(event), vec![tag(event.kind())])
}

fn digest_message(digest: &Digest) -> Message {
    let kinds: BTreeSet<EventType> = digest.events.iter().map(Event::kind).collect();
    let tags = std::iter::once("game:digest".to_owned()).chain(kinds.into_iter().map(tag));
    message(&digest.game, to_json(digest), tags.collect())
}

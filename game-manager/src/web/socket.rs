//! One browser. It is sent the match record as that grows on disk, so a slow one holds up only itself.

use super::Dashboard;
use super::access::Role;
use crate::record::sharing::Screen;
use crate::record::{self, Entry};
use crate::system::blocking;
use axum::extract::ws::{Message, WebSocket};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use spec::{Error, ErrorKind, Frame, Result, error};
use std::time::Duration;
use tokio::time::{Instant, MissedTickBehavior};

const LOOK_EVERY: Duration = Duration::from_secs(1);
/// However fast things change, or messages come.
const LEAST_GAP: Duration = Duration::from_millis(80);

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Request {
    Watch {
        game: String,
    },
    /// A page cannot tell a silent network from a quiet game without asking.
    Ping,
    Control {
        action: String,
        game: Option<String>,
    },
    /// A directive.
    Command {
        content: String,
        game: Option<String>,
    },
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Update<'a> {
    State(&'a Value),
    /// The record that follows is this game's, from its start.
    Watching {
        game: String,
    },
    /// All that it held by then has been sent.
    CaughtUp,
    /// With our time, in milliseconds since 1970.
    Pong {
        time: i64,
    },
    Now {
        state: Value,
    },
    Error {
        error: String,
        kind: ErrorKind,
    },
}

impl From<Error> for Update<'_> {
    fn from(Error { kind, message }: Error) -> Self {
        Self::Error { error: message, kind }
    }
}

struct Watched {
    seat: String,
    record: record::Tail,
    has_caught_up: bool,
    shown: Option<(Frame, Instant)>,
}

struct Browser<'a> {
    dashboard: &'a Dashboard,
    role: Role,
    socket: WebSocket,
    overview: Option<Value>,
    watched: Option<Watched>,
}

type Sent = Result<(), axum::Error>;

pub async fn serve(dashboard: &Dashboard, role: Role, socket: WebSocket) {
    // An error means that the browser has gone.
    drop(Browser { dashboard, role, socket, overview: None, watched: None }.run().await);
}

impl Browser<'_> {
    async fn run(mut self) -> Sent {
        let (mut changes, mut looks) = (self.dashboard.manager.steering_changes(), tokio::time::interval(LOOK_EVERY));
        looks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                _ = looks.tick() => {}
                _ = changes.changed() => {}
                () = self.dashboard.closing.cancelled() => return self.catch_up().await,
                message = self.socket.recv() => match message.transpose()? {
                    Some(Message::Text(text)) => self.answer(&text).await?,
                    Some(_) => {}
                    None => return Ok(()),
                },
            }
            self.catch_up().await?;
            tokio::time::sleep(LEAST_GAP).await;
        }
    }

    async fn send(&mut self, update: Update<'_>) -> Sent {
        self.socket.send(Message::text(spec::input::to_json(&update))).await
    }

    async fn answer(&mut self, text: &str) -> Sent {
        let watched = self.watched.as_ref().map(|watched| watched.seat.clone());
        let (route, body) = match serde_json::from_str(text) {
            Ok(Request::Watch { game }) => {
                self.watched = None;
                let update = self.watch(&game).await.unwrap_or_else(Update::from);
                return self.send(update).await;
            }
            Ok(Request::Ping) => return self.send(Update::Pong { time: chrono::Utc::now().timestamp_millis() }).await,
            Ok(Request::Control { action, game }) => (format!("agent/{action}"), json!({"game": game.or(watched)})),
            Ok(Request::Command { content, game }) => {
                ("directive".into(), json!({"content": content, "game": game.or(watched)}))
            }
            Err(error) => return self.send(error!(Invalid, "{error}").into()).await,
        };
        match self.dashboard.act(self.role, &route, body).await {
            Ok(_) => Ok(()),
            Err(failure) => self.send(failure.1.into()).await,
        }
    }

    async fn watch(&mut self, game: &str) -> Result<Update<'static>> {
        let stored = self.dashboard.seat_shown_to(self.role, Some(game))?;
        let (seat, audience) = (stored.id(), self.role.audience());
        let record = blocking(move || record::Tail::open(&stored.record(), audience)).await?;
        self.watched = Some(Watched { seat: seat.clone(), record, has_caught_up: false, shown: None });
        Ok(Update::Watching { game: seat })
    }

    async fn catch_up(&mut self) -> Sent {
        let overview = self.dashboard.overview(self.role);
        if self.overview.as_ref() != Some(&overview) {
            self.send(Update::State(&overview)).await?;
            self.overview = Some(overview);
        }
        while let Some(lines) = self.watched.as_mut().and_then(|watched| watched.record.next_lines()) {
            self.socket.send(Message::binary(lines)).await?;
            tokio::task::yield_now().await;
        }
        if self.watched.as_mut().is_some_and(|watched| !std::mem::replace(&mut watched.has_caught_up, true)) {
            self.send(Update::CaughtUp).await?;
        }
        let Some(Watched { seat, shown, .. }) = &mut self.watched else {
            return Ok(());
        };
        let Ok(seat) = self.dashboard.manager.seat(Some(seat)) else {
            return Ok(());
        };
        let (frame, is_last) = (seat.summary().frame, self.dashboard.closing.is_cancelled());
        if shown.is_some_and(|(before, when)| before == frame || (when.elapsed() < LOOK_EVERY - LEAST_GAP && !is_last))
        {
            return Ok(());
        }
        let id = seat.id();
        let Ok(state) = seat.read(move |game| Ok(Entry::state(&id, game, Vec::new()))).await else {
            return Ok(());
        };
        *shown = Some((frame, Instant::now()));
        self.send(Update::Now { state: Screen::new(self.role.audience()).entry(&state) }).await
    }
}

//! One request and its outcome. The server answers with the new state, a remark, or nothing at all.

use super::Lobby;
use crate::lobby::state::State;
use crate::lobby::wire::{Incoming, Outgoing, place};
use spec::{Result, error, fail};
use std::time::Duration;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};

const ANSWER_TIME: Duration = Duration::from_secs(8);
/// A fence costs the server a database query, so it is sent only when the answer is slow.
const FENCE_AFTER: Duration = Duration::from_secs(1);

/// How to tell that the wanted answer will not come.
#[derive(Clone, Copy, PartialEq)]
pub enum Refusal {
    /// The server has got to the end of our lines. `silence` is the likely cause if it said nothing.
    Fenced { silence: &'static str },
    /// It remarks on the request, whose answer may otherwise come at any time.
    Remarked,
}

pub const IGNORED: Refusal = Refusal::Fenced { silence: "the server ignored the request" };

/// What the server or the room says to us alone.
pub fn remark(message: &Incoming) -> Option<&str> {
    match message {
        Incoming::Say(say) if [place::NOTICE, place::ROOM_TO_US].contains(&say.place) => Some(&say.text),
        _ => None,
    }
}

impl Lobby {
    /// Sends the request, and waits until the state is as wanted.
    pub(super) async fn ask_until(
        &self,
        request: Outgoing,
        refusal: Refusal,
        is_wanted: impl Fn(&State) -> bool,
    ) -> Result<()> {
        self.ask(request, refusal, |state, _| is_wanted(state).then_some(())).await
    }

    /// Sends the request, and shows each message that follows to `answer` until that knows one.
    pub(super) async fn ask<T>(
        &self,
        request: Outgoing,
        refusal: Refusal,
        mut answer: impl FnMut(&State, &Incoming) -> Option<T>,
    ) -> Result<T> {
        let lost = || error!(Lobby, "the link to the lobby was lost before the server answered");
        let (listener, mut messages) = mpsc::unbounded_channel();
        {
            let mut core = self.core();
            core.outgoing.as_ref().ok_or_else(lost)?;
            core.listener = Some(listener);
            core.send(request);
        }
        let fence = uuid::Uuid::new_v4().simple().to_string();
        let mut fence_at = (refusal != Refusal::Remarked).then(|| Instant::now() + FENCE_AFTER);
        let (deadline, mut remarks) = (Instant::now() + ANSWER_TIME, Vec::new());
        loop {
            let message = tokio::select! {
                biased;
                message = messages.recv() => message.ok_or_else(lost)?,
                () = sleep_until(fence_at.unwrap_or(deadline)) => {
                    if fence_at.take().is_none() {
                        fail!(Lobby, "the server did not answer within {} s", ANSWER_TIME.as_secs());
                    }
                    self.core().send(Outgoing::GetCustomGameMode { short_name: fence.clone() });
                    continue;
                }
            };
            if let Some(answer) = answer(self.core().state(), &message) {
                return Ok(answer);
            }
            if let Some(text) = remark(&message) {
                remarks.push(format!("{text:?}"));
                fence_at = fence_at.map(|_| Instant::now());
            }
            let fenced = matches!(&message, Incoming::CustomGameModeResponse { short_name } if *short_name == fence);
            match refusal {
                Refusal::Fenced { silence } if fenced && remarks.is_empty() => fail!(Lobby, "{silence}"),
                _ if fenced || (refusal == Refusal::Remarked && !remarks.is_empty()) => {
                    fail!(Lobby, "the server refused: {}", remarks.join(", "));
                }
                _ => {}
            }
        }
    }
}

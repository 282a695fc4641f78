//! Saying things, channels and votes.

use super::asking::{IGNORED, Refusal};
use super::{Done, Lobby, given};
use crate::lobby::state::State;
use crate::lobby::wire::{Incoming, Outgoing, Secret, place};
use spec::input::{fold, unknown};
use spec::lobby::Chat;
use spec::lobby::tools::{Channel, Say, Vote};
use spec::{Result, error, fail};
use std::time::{Duration, Instant};

/// The server cuts a longer one.
const LONGEST_LINE: usize = 2000;
const LONGEST_DELAY: Duration = Duration::from_secs(8);

fn channel_name(state: &State, typed: &str) -> String {
    let typed = typed.trim().trim_start_matches('#');
    state.channels.iter().find(|name| name.eq_ignore_ascii_case(typed)).cloned().unwrap_or_else(|| typed.to_owned())
}

impl Lobby {
    pub async fn say(&self, request: Say) -> Done {
        let chat = match (given(request.channel.as_deref()), given(request.user.as_deref())) {
            (Some(_), Some(_)) => fail!(Invalid, "give `channel` or `user`, not both"),
            (Some(channel), None) => Chat::Channel(channel),
            (None, Some(user)) => Chat::User(user),
            (None, None) => Chat::Room,
        };
        self.say_in(chat, &request.text).await
    }

    pub async fn say_in(&self, chat: Chat, text: &str) -> Done {
        let text = given(Some(text)).ok_or_else(|| error!(Invalid, "`text` is empty"))?;
        if text.encode_utf16().count() > LONGEST_LINE {
            fail!(Invalid, "`text` is over {LONGEST_LINE} characters");
        }
        let _turn = self.turn.lock().await;
        let (place, target, caveat) = match &chat {
            Chat::Room => self.core().room().map(|_| (place::ROOM, None, ""))?,
            Chat::Channel(typed) => {
                let name = self.read(|state| state.channels.get(&channel_name(state, typed)).cloned())?;
                (
                    place::CHANNEL,
                    Some(name.ok_or_else(|| error!(NotFound, "you are not in that channel; lobby_channel joins it"))?),
                    "",
                )
            }
            Chat::User(typed) => {
                let typed = typed.trim_start_matches('@');
                match self.read(|state| state.users.keys().find(|name| name.eq_ignore_ascii_case(typed)).cloned())? {
                    Some(name) => (place::USER, Some(name), ""),
                    None => (place::USER, Some(typed.into()), "; that user is not known to be online, or to exist"),
                }
            }
        };
        let dropped = Refusal::Fenced { silence: "the server dropped the line; the account may be muted" };
        let echo = |state: &State, message: &Incoming| {
            matches!(message, Incoming::Say(say) if say.place == place && state.is_me(&say.user)).then_some(())
        };
        self.ask(self.paced(place, target, text).await?, dropped, echo).await?;
        Ok(format!("Said in {chat}{caveat}"))
    }

    /// A line to be sent at once, which the flood rule now allows.
    pub(super) async fn paced(&self, place: u8, target: Option<String>, text: String) -> Result<Outgoing> {
        let delay = self.core().flood.delay(Instant::now());
        if delay > LONGEST_DELAY {
            fail!(Busy, "the server's flood rule would drop this; try again in {} s", delay.as_secs() + 1);
        }
        tokio::time::sleep(delay).await;
        self.core().flood.said(Instant::now(), &text);
        Ok(Outgoing::Say { place, target, text, is_emote: false })
    }

    pub async fn channel(&self, request: Channel) -> Done {
        let _turn = self.turn.lock().await;
        let name = self.read(|state| channel_name(state, &request.name))?;
        if name.is_empty() || name.len() > 100 {
            fail!(Invalid, "a channel's `name` is 1 to 100 characters");
        }
        if !request.leave {
            let password = request.password.map(|password| self.core().secrets.keep(password));
            self.enter_channel(name.clone(), password).await?;
            return Ok(format!("You are in #{name}"));
        }
        let is_out = |state: &State| !state.channels.contains(&name);
        if !self.read(is_out)? {
            self.ask_until(Outgoing::LeaveChannel { channel_name: name.clone() }, IGNORED, is_out).await?;
        }
        self.core().wishes.channels.remove(&name);
        Ok(format!("You are not in #{name}"))
    }

    pub(super) async fn enter_channel(&self, name: String, password: Option<Secret>) -> Result<()> {
        if !self.read(|state| state.channels.contains(&name))? {
            let join = Outgoing::JoinChannel { channel_name: name.clone(), password: password.clone() };
            let answer = self.ask(join, IGNORED, |state, message| match message {
                _ if state.channels.contains(&name) => Some(Ok(())),
                Incoming::JoinChannelResponse { channel_name, reason, .. } if *channel_name == name => {
                    Some(Err(error!(Lobby, "cannot join #{name}: {:?}", reason.as_deref().unwrap_or_default())))
                }
                _ => None,
            });
            answer.await??;
        }
        self.core().wishes.channels.insert(name, password);
        self.changes.send_replace(());
        Ok(())
    }

    pub async fn vote(&self, request: Vote) -> Done {
        let _turn = self.turn.lock().await;
        self.core().room()?;
        let poll =
            self.read(|state| state.room.as_ref()?.poll.clone())?.ok_or_else(|| error!(NotFound, "no vote is open"))?;
        let wanted = fold(&request.choice);
        let means = |number: usize, name: &str| {
            [number.to_string(), fold(name)].contains(&wanted)
                || (wanted.len() == 1 && ["yes", "no"].contains(&&*fold(name)) && fold(name).starts_with(&wanted))
        };
        let chosen = (1..).zip(&poll.options).find(|(number, choice)| means(*number, &choice.name));
        let names = poll.options.iter().map(|choice| &choice.name);
        let (number, choice) = chosen.ok_or_else(|| unknown("choice", &request.choice, names))?;
        let counted = |_: &State, message: &Incoming| {
            matches!(message, Incoming::BattlePoll(_) | Incoming::BattlePollOutcome { .. }).then_some(())
        };
        self.ask(self.paced(place::ROOM, None, format!("!vote {number}")).await?, IGNORED, counted).await?;
        Ok(format!("Voted {:?} on {:?}", choice.name, poll.topic))
    }
}

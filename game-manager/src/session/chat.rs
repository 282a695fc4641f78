//! Decides who said a line of chat and who may read it. In a local game every AI speaks as the
//! host and the engine shows every AI every line, so neither can be read off the line itself.

use super::Session;
use super::run::Run;
use spec::TeamId;
use spec::event::{Speaker, What};
use spec::link::{Action, Happening, Order, SeatTick};
use std::collections::VecDeque;

const REMEMBERED: usize = 5000;
/// Zero-K's statistics for its lobby server.
const NOT_CHAT: &str = "SPRINGIE:";

#[derive(Default)]
pub struct Chat {
    /// Our seats' lines that have yet to come back.
    sent: VecDeque<(usize, String)>,
    /// The lines that the server says were for everyone.
    public: VecDeque<(i32, String)>,
    /// Online: the lines as the engine logged them.
    logged: VecDeque<String>,
}

fn remember<T>(lines: &mut VecDeque<T>, line: T) {
    lines.push_back(line);
    lines.drain(..lines.len().saturating_sub(REMEMBERED));
}

fn take<T>(lines: &mut VecDeque<T>, wanted: impl Fn(&T) -> bool) -> Option<T> {
    lines.remove(lines.iter().position(wanted)?)
}

impl Chat {
    pub fn note_sent(&mut self, seat: usize, orders: &[Order]) {
        for order in orders {
            if let Action::Say { text, .. } = &order.action {
                remember(&mut self.sent, (seat, text.clone()));
            }
        }
    }

    pub fn note_heard(&mut self, player: u8, to_all: bool, text: String) {
        if to_all {
            remember(&mut self.public, (player.into(), text));
        }
    }

    /// The speaker's name, and the words between it and the text that say whom the line was for.
    fn logged_as(&mut self, text: &str) -> Option<(String, String)> {
        let heading = |line: &str| {
            let (speaker, audience) = line.strip_suffix(text)?.split_once(' ')?;
            let name = speaker.get(1..speaker.len().saturating_sub(1)).unwrap_or_default();
            (audience.is_empty() || audience.ends_with(": ")).then(|| (name.to_owned(), audience.to_owned()))
        };
        heading(&take(&mut self.logged, |line| heading(line).is_some())?)
    }
}

impl Session {
    pub(super) fn deliver_chat(&mut self, tick: &SeatTick) {
        for (_, happening) in &tick.events {
            match happening {
                Happening::Chat { text, .. } if text.starts_with(NOT_CHAT) => {}
                Happening::Chat { player, team, text } if self.is_online() => self.deliver_online(*player, *team, text),
                Happening::Chat { player, text, .. } => self.deliver_local(*player, text),
                _ => {}
            }
        }
    }

    fn deliver_local(&mut self, player: i32, text: &str) {
        let public = take(&mut self.chat.public, |line| line.0 == player && line.1 == text).is_some();
        let author = take(&mut self.chat.sent, |line| line.1 == text).map(|line| line.0);
        let sides: Vec<_> = self.seats.iter().map(|seat| self.sides.get(seat.team.0 as usize)).collect();
        for (index, seat) in self.seats.iter_mut().enumerate() {
            let from = match author {
                Some(author) if author == index => Speaker::You,
                Some(author) if sides[author] == sides[index] => Speaker::Ally,
                _ if !public => continue,
                Some(_) => Speaker::Opponent,
                None => Speaker::OpponentOrSpectator,
            };
            seat.game
                .iter_mut()
                .for_each(|game| game.announce(What::Message { player, from, name: None, text: text.into() }));
        }
    }

    /// A bot's owner is a spectator, whose engine hears both sides. Only its log says whom a line was for.
    fn deliver_online(&mut self, player: i32, team: Option<TeamId>, text: &str) {
        let logged = self.run.as_mut().map(Run::take_logged_chat).unwrap_or_default();
        logged.into_iter().for_each(|line| remember(&mut self.chat.logged, line));
        let Some((name, audience)) = self.chat.logged_as(text) else {
            return;
        };
        let is_ours = self.plan.online().is_some_and(|online| online.name == name);
        let side_of = |team: TeamId| self.sides.get(team.0 as usize);
        let from = match team {
            _ if is_ours && take(&mut self.chat.sent, |line| line.1 == text).is_some() => Speaker::You,
            Some(team) if side_of(team) == side_of(self.seats[0].team) => Speaker::Ally,
            Some(_) => Speaker::Opponent,
            None => Speaker::Spectator,
        };
        let is_for_us = match audience.as_str() {
            "" | "Private: " => true,
            "Allies: " => matches!(from, Speaker::You | Speaker::Ally),
            _ => from == Speaker::You,
        };
        if let Some(game) = self.seats[0].game.as_mut().filter(|_| is_for_us) {
            let name = Some(name).filter(|name| !name.is_empty() && from != Speaker::You);
            game.announce(What::Message { player, from, name, text: text.into() });
        }
    }
}

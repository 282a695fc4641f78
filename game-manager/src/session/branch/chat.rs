//! Decides who said a line of chat and who may read it. In a local game every AI speaks as the
//! host and the engine shows every AI every line, so neither can be read off the line itself.

use super::run::Run;
use crate::session::seats::Seats;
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

    pub fn deliver_local(&mut self, tick: &SeatTick, seats: &mut Seats) {
        for (player, _, text) in lines_in(tick) {
            let public = take(&mut self.public, |line| line.0 == player && line.1 == text).is_some();
            let author = take(&mut self.sent, |line| line.1 == text).map(|line| line.0);
            for index in 0..seats.iter().len() {
                let from = match author {
                    Some(author) if author == index => Speaker::You,
                    Some(author) if seats.is_on_side_of(seats[author].team(), &seats[index]) => Speaker::Ally,
                    _ if !public => continue,
                    Some(_) => Speaker::Opponent,
                    None => Speaker::OpponentOrSpectator,
                };
                seats[index].announce(What::Message { player, from, name: None, text: text.into() });
            }
        }
    }

    /// A bot's owner is a spectator, whose engine hears both sides. Only its log says whom a line was for.
    pub fn deliver_online(&mut self, tick: &SeatTick, seats: &mut Seats, our_name: &str, run: &mut Run) {
        for (player, team, text) in lines_in(tick) {
            for line in run.take_logged_chat() {
                remember(&mut self.logged, line);
            }
            let Some((name, audience)) = self.logged_as(text) else { continue };
            let from = match team {
                _ if name == our_name && take(&mut self.sent, |line| line.1 == text).is_some() => Speaker::You,
                Some(team) if seats.is_on_side_of(team, &seats[0]) => Speaker::Ally,
                Some(_) => Speaker::Opponent,
                None => Speaker::Spectator,
            };
            let is_for_us = match audience.as_str() {
                "" | "Private: " => true,
                "Allies: " => matches!(from, Speaker::You | Speaker::Ally),
                _ => from == Speaker::You,
            };
            if is_for_us {
                let name = Some(name).filter(|name| !name.is_empty() && from != Speaker::You);
                seats[0].announce(What::Message { player, from, name, text: text.into() });
            }
        }
    }
}

/// Each with its speaker's number and team.
fn lines_in(tick: &SeatTick) -> impl Iterator<Item = (i32, Option<TeamId>, &str)> {
    tick.events.iter().filter_map(|(_, happening)| match happening {
        Happening::Chat { player, team, text } if !text.starts_with(NOT_CHAT) => Some((*player, *team, text.as_str())),
        _ => None,
    })
}

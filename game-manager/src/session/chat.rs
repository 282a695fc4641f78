//! Decides who said a line of chat and who may read it. In a local game every AI speaks as the
//! host and the engine shows every AI every line, so neither can be read off the line itself.

use super::seat::Seat;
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

    pub fn deliver(&mut self, tick: &SeatTick, seats: &mut [Seat]) {
        for (_, happening) in &tick.events {
            let Happening::Chat { player, text } = happening else {
                continue;
            };
            let public = take(&mut self.public, |line| line.0 == *player && line.1 == *text).is_some();
            let author = take(&mut self.sent, |line| line.1 == *text).map(|line| line.0);
            for (index, game) in
                seats.iter_mut().enumerate().filter_map(|(index, seat)| Some((index, seat.game.as_mut()?)))
            {
                let from = match author {
                    Some(author) if author == index => Speaker::You,
                    _ if !public || text.starts_with(NOT_CHAT) => continue,
                    Some(_) => Speaker::Opponent,
                    None => Speaker::OpponentOrSpectator,
                };
                game.announce(What::Message { player: *player, from, text: text.clone() });
            }
        }
    }
}

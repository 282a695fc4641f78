//! The Zero-K lobby's protocol. No I/O and no clock: bytes in, state and events out.

pub mod flood;
pub mod retry;
pub mod secrets;
pub mod state;
#[cfg(test)]
mod tests;
mod views;
pub mod wire;

use secrets::Secrets;
use spec::lobby::Event;
use state::State;
use tokio_util::bytes::BytesMut;
use tokio_util::codec::{AnyDelimiterCodec, Decoder};
use wire::Incoming;

/// Four times the longest that the server sends, its list of queues.
const LONGEST_LINE: usize = 4 << 20;

/// One connection.
pub struct Client {
    pub state: State,
    lines: AnyDelimiterCodec,
    unread: BytesMut,
}

impl Default for Client {
    fn default() -> Self {
        let lines = AnyDelimiterCodec::new_with_max_length(b"\n".into(), Vec::new(), LONGEST_LINE);
        Self { state: State::default(), lines, unread: BytesMut::new() }
    }
}

impl Client {
    pub fn feed(&mut self, bytes: &[u8]) {
        self.unread.extend_from_slice(bytes);
    }

    /// Applies the next whole message. Unknown, malformed and over-long lines are passed over.
    pub fn next(&mut self, secrets: &mut Secrets) -> Option<(Incoming, Option<Event>)> {
        loop {
            let Ok(line) = self.lines.decode(&mut self.unread) else {
                continue;
            };
            if let Some(mut message) = wire::parse(&String::from_utf8_lossy(&line?)) {
                secrets.screen(&mut message);
                let event = self.state.apply(&message);
                return Some((message, event));
            }
        }
    }
}

//! The engine server's UDP link: it reports the start, chat and the winner, and takes the clock.

use std::io;
use std::net::SocketAddr;
use tokio::net::UdpSocket;

#[derive(Debug, PartialEq)]
pub enum Notice {
    Playing,
    GameOver {
        winning_sides: Vec<u8>,
    },
    Chat {
        player: u8,
        to_all: bool,
        text: String,
    },
    /// Sent for each team when the game is decided.
    MetalMade {
        team: spec::TeamId,
        metal: f32,
    },
}

#[derive(Default)]
pub struct Autohost {
    /// One socket twice: for hearing, and for sending without waiting. `None` where another hosts.
    sockets: Option<(UdpSocket, std::net::UdpSocket)>,
    /// The first sender of our own user is the engine, and nobody else is heard.
    server: Option<SocketAddr>,
    greeting: Option<String>,
}

impl Autohost {
    /// Also returns the port.
    pub fn bind() -> io::Result<(Self, u16)> {
        let socket = std::net::UdpSocket::bind("127.0.0.1:0")?;
        socket.set_nonblocking(true)?;
        let port = socket.local_addr()?.port();
        Ok((Self { sockets: Some((UdpSocket::from_std(socket.try_clone()?)?, socket)), ..Self::default() }, port))
    }

    /// A command to send as soon as the server is there.
    pub fn greeting_with(self, greeting: Option<String>) -> Self {
        Self { greeting, ..self }
    }

    pub async fn next(&mut self) -> Notice {
        let Some((socket, _)) = &self.sockets else {
            return std::future::pending().await;
        };
        let mut datagram = [0; 1024];
        loop {
            if let Ok((length, from)) = socket.recv_from(&mut datagram).await
                && (self.server.is_some() || crate::os::is_own_sender(from))
                && *self.server.get_or_insert(from) == from
            {
                if let Some(greeting) = self.greeting.take() {
                    self.send(&greeting);
                }
                if let Some(notice) = parse(&datagram[..length]) {
                    return notice;
                }
            }
        }
    }

    pub fn set_paused(&self, paused: bool) {
        self.send(&format!("/pause {}", u8::from(paused)));
    }

    pub fn single_step(&self) {
        self.send("/singlestep");
    }

    /// By way of a lower speed: a loaded game ignores the speed it reports until that changes.
    pub fn set_speed(&self, speed: f32) {
        self.send("/setminspeed 0.01");
        self.send(&format!("/setmaxspeed {}", speed / 2.0));
        self.send(&format!("/setmaxspeed {speed}"));
        self.send(&format!("/setminspeed {speed}"));
    }

    /// Reaches the bridge after every frame that the server has made.
    pub fn send_sync_mark(&self) {
        self.send(spec::link::SYNC_MARK);
    }

    fn send(&self, line: &str) {
        if let Some(Err(error)) =
            self.server.zip(self.sockets.as_ref()).map(|(server, (_, sender))| sender.send_to(line.as_bytes(), server))
        {
            tracing::warn!("autohost: cannot send {line}: {error}");
        }
    }
}

fn parse(datagram: &[u8]) -> Option<Notice> {
    const EVERYONE: u8 = 254;
    match datagram {
        [2, ..] => Some(Notice::Playing),
        [3, _size, _reporter, winners @ ..] => Some(Notice::GameOver { winning_sides: winners.to_vec() }),
        [13, player, audience, text @ ..] => Some(Notice::Chat {
            player: *player,
            to_all: *audience == EVERYONE,
            text: String::from_utf8_lossy(text).into_owned(),
        }),
        // After the frame, and the metal and energy used.
        [60, team, figures @ ..] => Some(Notice::MetalMade {
            team: spec::TeamId((*team).into()),
            metal: f32::from_le_bytes(figures.get(12..16)?.try_into().ok()?),
        }),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_winner_and_chat() {
        assert_eq!(parse(&[3, 4, 0, 1]), Some(Notice::GameOver { winning_sides: vec![1] }));
        assert_eq!(parse(&[13, 0, 252, b'h']), Some(Notice::Chat { player: 0, to_all: false, text: "h".into() }));
        assert_eq!(parse(&[3]), None);
    }
}

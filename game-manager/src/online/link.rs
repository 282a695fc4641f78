//! The socket: reading, writing, noticing its death, and coming back.

use super::{Done, Lobby, Wishes, given};
use crate::lobby::Client;
use crate::lobby::retry::{Loss, Retry};
use crate::lobby::wire::{Incoming, Outgoing, place};
use spec::input::shorten;
use spec::lobby::LOGIN_WARNING;
use spec::lobby::tools::Connect;
use spec::{Result, error, fail};
use std::sync::Arc;
use std::time::Duration;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::sync::mpsc;
use tokio::time::{Instant, timeout};
use tokio_util::sync::CancellationToken;

const CONNECT_TIME: Duration = Duration::from_secs(8);
/// A notice this long before the server hangs up is its reason.
const LAST_WORDS: Duration = Duration::from_secs(3);

async fn dial(address: &str) -> Result<TcpStream> {
    let stream = timeout(CONNECT_TIME, TcpStream::connect(address)).await.map_err(std::io::Error::from).flatten();
    let stream = stream.and_then(|stream| stream.set_nodelay(true).map(|()| stream));
    stream.map_err(|error| error!(Lobby, "cannot reach the lobby at {}: {error}", shorten(address, 80)))
}

impl Lobby {
    pub async fn connect(self: &Arc<Self>, request: Connect) -> Done {
        let _turn = self.turn.lock().await;
        let current = self.core().server.as_ref().map(|(address, _)| address.clone());
        let usual = current.as_ref().unwrap_or(&self.rules.server);
        let (usual_host, usual_port) = usual.rsplit_once(':').unwrap_or_default();
        let host = given(request.host.as_deref()).map_or(usual_host.to_owned(), |host| host.to_lowercase());
        let address = match (host.parse::<std::net::Ipv6Addr>(), request.port.map(|port| port.to_string())) {
            (Ok(ip), port) => format!("[{ip}]:{}", port.as_deref().unwrap_or(usual_port)),
            (_, None) if host.contains(':') && !host.ends_with(']') => host,
            (_, port) => format!("{host}:{}", port.as_deref().unwrap_or(usual_port)),
        };
        match current {
            Some(current) if current == address => return Ok(format!("Already connected to {address}")),
            Some(current) => fail!(Impossible, "connected to {current}; call lobby_disconnect first"),
            None => {}
        }
        let (stream, stop) = (dial(&address).await?, CancellationToken::new());
        self.core().has_connected = true;
        self.core().server = Some((address.clone(), stop.clone().drop_guard()));
        tokio::spawn(stop.run_until_cancelled_owned(Arc::clone(self).keep(stream, address.clone())));
        if !self.is_greeted().await {
            self.hang_up();
            fail!(Lobby, "{address} sent no greeting, so it is not a Zero-K lobby");
        }
        Ok(format!("Connected to {address}. {LOGIN_WARNING}"))
    }

    pub(super) async fn is_greeted(&self) -> bool {
        let greeted = |core: &super::Core| {
            (core.state().welcome.is_some() || core.server.is_none()).then(|| core.server.is_some())
        };
        self.until(Instant::now() + CONNECT_TIME, greeted).await == Some(true)
    }

    pub fn disconnect(&self) -> Done {
        let was_connected = self.core().server.is_some();
        self.hang_up();
        let game = if self.running_game().is_some() { "; the game goes on" } else { "" };
        Ok(format!("{}{game}", if was_connected { "Disconnected" } else { "Already disconnected" }))
    }

    pub(super) fn hang_up(&self) {
        self.forget_connection();
        let mut core = self.core();
        (core.server, core.wishes) = (None, Wishes::default());
    }

    fn forget_connection(&self) {
        let mut core = self.core();
        (core.client, core.outgoing, core.listener, core.asked_to_start) = (Client::default(), None, None, None);
        self.changes.send_replace(());
    }

    async fn keep(self: Arc<Self>, mut stream: TcpStream, address: String) {
        let mut retry = Retry::default();
        loop {
            let began = Instant::now();
            let loss = self.exchange(stream).await;
            let (came_alone, had_logged_in) = {
                let core = self.core();
                (core.state().came_alone || core.state().me.is_none(), core.wishes.account.is_some())
            };
            self.core().remember_own_room();
            self.forget_connection();
            let why = match &loss {
                Loss::Closed(_) => "the server closed the connection",
                Loss::Dead(why) => why,
            };
            let next = retry.after(&loss, began.elapsed(), came_alone);
            let mut wait = match (next, had_logged_in) {
                (Ok(wait), true) => wait,
                (next, _) => {
                    let final_word = next.err().unwrap_or("nobody was logged in".into());
                    self.note(format!("Disconnected: {why}. Not reconnecting: {final_word}"));
                    return self.hang_up();
                }
            };
            self.note(format!("The link to the lobby is down ({why}); reconnecting. A running game goes on"));
            stream = loop {
                tokio::time::sleep(wait).await;
                match dial(&address).await {
                    Ok(stream) => break stream,
                    Err(_) => wait = retry.back_off(),
                }
            };
            tokio::spawn(Arc::clone(&self).restore());
        }
    }

    async fn exchange(self: &Arc<Self>, mut stream: TcpStream) -> Loss {
        let (outgoing, mut unsent) = mpsc::unbounded_channel::<Outgoing>();
        self.core().outgoing = Some(outgoing);
        let (mut read, mut write) = stream.split();
        let writing = async {
            while let Some(message) = unsent.recv().await {
                // The reader learns of the same fault, after what the server said last.
                drop(write.write_all(message.line().as_bytes()).await);
            }
            std::future::pending().await
        };
        let reading = async {
            let (mut bytes, mut last_notice) = (vec![0; 1 << 16], None);
            loop {
                match timeout(self.rules.timeout, read.read(&mut bytes)).await {
                    // Only those who are logged in are sent a status now and then.
                    Err(_) if self.core().wishes.account.is_none() => {}
                    Err(_) => return Loss::Dead(format!("nothing came for {} s", self.rules.timeout.as_secs())),
                    Ok(Ok(length @ 1..)) => last_notice = self.receive(&bytes[..length]).or(last_notice),
                    Ok(Err(error)) if error.kind() != std::io::ErrorKind::ConnectionReset => {
                        return Loss::Dead(error.to_string());
                    }
                    Ok(_) => {
                        let recent = last_notice.filter(|(when, _)| when.elapsed() < LAST_WORDS);
                        return Loss::Closed(recent.map(|(_, text)| text));
                    }
                }
            }
        };
        tokio::select! {
            loss = writing => loss,
            loss = reading => loss,
        }
    }

    /// Returns the last notice among these bytes.
    fn receive(self: &Arc<Self>, bytes: &[u8]) -> Option<(Instant, String)> {
        let (mut guard, mut last_notice) = (self.core(), None);
        let core = &mut *guard;
        core.client.feed(bytes);
        loop {
            let before = core.state().battle().map(|battle| battle.view.clone());
            let Some((message, event)) = core.client.next(&mut core.secrets) else {
                break;
            };
            if let Some(event) = &event {
                core.news.push(event.clone());
            }
            self.follow_room(core, &message, before);
            self.follow_game(core, &message, event);
            if let Incoming::Say(say) = &message
                && say.place == place::NOTICE
            {
                last_notice = Some((Instant::now(), say.text.clone()));
            }
            core.listener.take_if(|listener| listener.send(message).is_err());
        }
        self.changes.send_replace(());
        last_notice
    }
}

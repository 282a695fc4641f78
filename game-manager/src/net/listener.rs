//! A listening port that holds a bounded number of connections, perhaps only its owner's, and tells the others why.

use axum::http::StatusCode;
use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio_util::io::InspectReader;

const MOST_CONNECTIONS: usize = 128;
/// To close with its request unread would reset the connection, and the client might never see the refusal.
const LINGER: Duration = Duration::from_secs(1);

/// A stream that keeps its place until it is dropped.
pub type Connection = InspectReader<TcpStream, Box<dyn FnMut(&[u8]) + Send>>;

#[derive(Clone, Copy)]
pub enum Protocol {
    JsonLines,
    Http,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Clients {
    /// They will have to show a token.
    Anyone,
    Owner,
}

pub struct Listener {
    clients: Clients,
    listener: TcpListener,
    protocol: Protocol,
    places: Arc<Semaphore>,
    refusals: Arc<Semaphore>,
}

impl Listener {
    pub async fn open(address: SocketAddr, protocol: Protocol, clients: Clients) -> anyhow::Result<Self> {
        let listener =
            anyhow::Context::with_context(TcpListener::bind(address).await, || format!("cannot listen on {address}"))?;
        let [places, refusals] = std::array::from_fn(|_| Arc::new(Semaphore::new(MOST_CONNECTIONS)));
        Ok(Self { listener, protocol, clients, places, refusals })
    }

    async fn admits(&self, stream: &TcpStream, from: SocketAddr) -> bool {
        match (self.clients, stream.local_addr()) {
            (Clients::Anyone, _) => true,
            (Clients::Owner, Ok(to)) => {
                tokio::task::spawn_blocking(move || crate::os::is_own_connection(from, to)).await.unwrap_or(false)
            }
            (Clients::Owner, Err(_)) => false,
        }
    }

    fn refuse(&self, mut stream: TcpStream, status: StatusCode, why: &str) {
        let refusal = match self.protocol {
            Protocol::JsonLines => {
                let error = serde_json::json!({"code": spec::mcpl::code::INVALID_REQUEST, "message": why});
                format!("{}\n", serde_json::json!({"jsonrpc": "2.0", "id": null, "error": error}))
            }
            Protocol::Http => {
                format!("HTTP/1.1 {status}\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{why}", why.len())
            }
        };
        let Ok(turn) = Arc::clone(&self.refusals).try_acquire_owned() else { return };
        tokio::spawn(tokio::time::timeout(LINGER, async move {
            let _turn = turn;
            stream.write_all(refusal.as_bytes()).await?;
            stream.shutdown().await?;
            tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
        }));
    }
}

impl axum::serve::Listener for Listener {
    type Io = Connection;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Connection, SocketAddr) {
        loop {
            let (stream, from) = axum::serve::Listener::accept(&mut self.listener).await;
            if !self.admits(&stream, from).await {
                let why = "this manager serves only the user who started it; to let others in, start it with a token";
                self.refuse(stream, StatusCode::FORBIDDEN, why);
                continue;
            }
            let Ok(place) = Arc::clone(&self.places).try_acquire_owned() else {
                let why = format!("the manager has {MOST_CONNECTIONS} connections on this port already; close one");
                self.refuse(stream, StatusCode::SERVICE_UNAVAILABLE, &why);
                continue;
            };
            drop(stream.set_nodelay(true));
            return (InspectReader::new(stream, Box::new(move |_| _ = place.num_permits())), from);
        }
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }
}

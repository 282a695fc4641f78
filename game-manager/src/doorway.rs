//! A listening port that holds a bounded number of connections, and tells the others so.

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
pub type Visit = InspectReader<TcpStream, Box<dyn FnMut(&[u8]) + Send>>;

#[derive(Clone, Copy)]
pub enum Speech {
    JsonLines,
    Http,
}

pub struct Doorway {
    listener: TcpListener,
    speech: Speech,
    places: Arc<Semaphore>,
    refusals: Arc<Semaphore>,
}

impl Doorway {
    pub async fn open(address: SocketAddr, speech: Speech) -> anyhow::Result<Self> {
        let listener =
            anyhow::Context::with_context(TcpListener::bind(address).await, || format!("cannot listen on {address}"))?;
        let [places, refusals] = std::array::from_fn(|_| Arc::new(Semaphore::new(MOST_CONNECTIONS)));
        Ok(Self { listener, speech, places, refusals })
    }

    fn refuse(&self, mut stream: TcpStream) {
        let why = format!("the manager has {MOST_CONNECTIONS} connections on this port already; close one");
        let refusal = match self.speech {
            Speech::JsonLines => {
                let error = serde_json::json!({"code": spec::mcpl::code::INVALID_REQUEST, "message": why});
                format!("{}\n", serde_json::json!({"jsonrpc": "2.0", "id": null, "error": error}))
            }
            Speech::Http => format!(
                "HTTP/1.1 503 Service Unavailable\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{why}",
                why.len()
            ),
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

impl axum::serve::Listener for Doorway {
    type Io = Visit;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Visit, SocketAddr) {
        loop {
            let (stream, from) = axum::serve::Listener::accept(&mut self.listener).await;
            let Ok(place) = Arc::clone(&self.places).try_acquire_owned() else {
                self.refuse(stream);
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

//! JSON-RPC messages as WebSocket frames.

use super::wire::{BACKLOG, Incoming, LONGEST_MESSAGE, Wire};
use crate::net::auth::{Auth, Scope};
use crate::net::listener::Connection;
use futures_util::{SinkExt, StreamExt};
use serde_json::Value;
use tokio::sync::mpsc;
use tokio_tungstenite::tungstenite::handshake::server::{ErrorResponse, Request, Response};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Error, Message};

/// Up to this size a message that is too long gets an error; past it the connection is closed.
const LONGEST_FRAME: usize = 16 * LONGEST_MESSAGE;

pub async fn accept(stream: Connection, auth: &Auth) -> Result<(Wire, Scope), Error> {
    let mut scope = Scope::default();
    #[allow(clippy::result_large_err, reason = "the library sets the type")]
    let check = |request: &Request, response: Response| {
        auth.check(request.uri(), request.headers())
            .map(|admitted| {
                scope = admitted;
                response
            })
            .map_err(|(status, why)| {
                let mut refusal = ErrorResponse::new(Some(why.to_owned()));
                *refusal.status_mut() = status;
                refusal
            })
    };
    let config = WebSocketConfig::default().max_message_size(Some(LONGEST_FRAME)).max_frame_size(Some(LONGEST_FRAME));
    let (mut sink, mut frames) =
        tokio_tungstenite::accept_hdr_async_with_config(stream, check, Some(config)).await?.split();
    let (received, incoming) = mpsc::channel(BACKLOG);
    let (outgoing, mut unsent) = mpsc::channel::<Value>(BACKLOG);
    tokio::spawn(async move {
        while let Some(Ok(frame)) = frames.next().await {
            if (frame.is_text() || frame.is_binary())
                && received.send(Incoming::parse(&frame.into_data())).await.is_err()
            {
                return;
            }
        }
    });
    let writer = tokio::spawn(async move {
        while let Some(message) = unsent.recv().await {
            if sink.send(Message::text(format!("{message}\n"))).await.is_err() {
                return;
            }
        }
        drop(sink.close().await);
    });
    Ok((Wire { incoming, outgoing, writer }, scope))
}

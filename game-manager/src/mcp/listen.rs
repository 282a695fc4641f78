//! Opens the doors that the command line asks for, and closes down in good order.

use super::server::{Door, Shared};
use super::wire::Wire;
use super::{connection, http, websocket};
use crate::doorway::{Callers, Doorway, Speech, Visit};
use crate::gate::{Gate, Pass};
use crate::session::Manager;
use crate::session::lobby::{Lobby, Rules};
use anyhow::bail;
use axum::serve::Listener;
use std::net::SocketAddr;
use std::sync::Arc;
use tokio::signal::unix::{SignalKind, signal};

pub struct Doors {
    pub stdio: bool,
    /// Offer the stdio client Claude Code's channel notifications.
    pub claude_channel: bool,
    pub tcp: Option<SocketAddr>,
    pub ws: Option<SocketAddr>,
    pub http: Option<SocketAddr>,
    pub token: Option<String>,
}

/// Serves until stdin closes (with `stdio`) or a signal comes, then ends every game.
pub async fn serve(manager: Arc<Manager>, rules: Rules, doors: Doors) -> anyhow::Result<()> {
    let gate = Gate { token: doors.token };
    let shared = Arc::new(Shared {
        gate: gate.clone(),
        lobby: Lobby::new(Arc::clone(&manager), rules),
        manager,
        names: Default::default(),
    });
    let (mut interrupt, mut terminate, mut hang_up) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?, signal(SignalKind::hangup())?);
    if let Some(listener) = bind("tcp", doors.tcp, &gate).await? {
        let shared = Arc::clone(&shared);
        tokio::spawn(accept(listener, move |stream| {
            let (read, write) = tokio::io::split(stream);
            connection::serve(Arc::clone(&shared), Wire::lines(read, write), Door::Network, None)
        }));
    }
    if let Some(listener) = bind("ws", doors.ws, &gate).await? {
        let (shared, gate) = (Arc::clone(&shared), gate.clone());
        tokio::spawn(accept(listener, move |stream| serve_websocket(stream, Arc::clone(&shared), gate.clone())));
    }
    if let Some(listener) = bind("http", doors.http, &gate).await? {
        tokio::spawn(http::serve(listener, Arc::clone(&shared), gate));
    }
    let stdio = async {
        let wire = Wire::lines(tokio::io::stdin(), tokio::io::stdout());
        connection::serve(
            Arc::clone(&shared),
            wire,
            Door::Stdio { claude_channel: doors.claude_channel },
            Some(Pass::default()),
        )
        .await;
    };
    tokio::select! {
        () = stdio, if doors.stdio => {}
        _ = interrupt.recv() => {}
        _ = terminate.recv() => {}
        _ = hang_up.recv() => {}
    }
    shared.manager.shut_down().await;
    Ok(())
}

async fn bind(door: &str, address: Option<SocketAddr>, gate: &Gate) -> anyhow::Result<Option<Doorway>> {
    let Some(address) = address else {
        return Ok(None);
    };
    if !address.ip().is_loopback() && gate.token.is_none() {
        bail!("--{door} {address} is not a loopback address, so it needs --token");
    }
    let speech = if door == "tcp" { Speech::JsonLines } else { Speech::Http };
    let callers = if gate.token.is_some() { Callers::Anyone } else { Callers::Owner };
    let listener = Doorway::open(address, speech, callers).await?;
    eprintln!("game-manager: {door} on {}", listener.local_addr()?);
    Ok(Some(listener))
}

async fn serve_websocket(stream: Visit, shared: Arc<Shared>, gate: Gate) {
    if let Ok(Ok((wire, pass))) =
        tokio::time::timeout(connection::GREETING_TIME, websocket::accept(stream, &gate)).await
    {
        connection::serve(shared, wire, Door::Network, Some(pass)).await;
    }
}

async fn accept<F: Future<Output = ()> + Send + 'static>(mut doorway: Doorway, serve: impl Fn(Visit) -> F) {
    loop {
        tokio::spawn(serve(doorway.accept().await.0));
    }
}

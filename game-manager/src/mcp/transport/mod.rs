//! Serves MCP on stdio, TCP, WebSocket and HTTP, and closes down in good order.

mod connection;
mod http;
mod websocket;
pub mod wire;

use super::client::TransportKind;
use super::services::Services;
use crate::manager::Manager;
use crate::net::auth::{Auth, Scope};
use crate::net::listener::{Clients, Connection, Listener, Protocol};
use crate::online::{Lobby, Rules};
use anyhow::bail;
use axum::serve::Listener as _;
use spec::setup::Addresses;
use std::net::SocketAddr;
use std::sync::Arc;
use wire::Wire;

pub struct Transports {
    pub stdio: bool,
    /// Offer the stdio client Claude Code's channel notifications.
    pub claude_channel: bool,
    pub addresses: Addresses,
    pub token: Option<String>,
}

/// Serves until stdin closes (with `stdio`) or a signal comes, then ends every game.
pub async fn serve(manager: Arc<Manager>, rules: Rules, transports: Transports) -> anyhow::Result<()> {
    let Transports { stdio, claude_channel, mut addresses, token } = transports;
    let auth = Auth { token };
    let stop_signal = crate::os::stop_signal()?;
    let tcp = bind("tcp", Protocol::JsonLines, &mut addresses.tcp, &auth).await?;
    let ws = bind("ws", Protocol::Http, &mut addresses.ws, &auth).await?;
    let http = bind("http", Protocol::Http, &mut addresses.http, &auth).await?;
    let lobby = Lobby::new(Arc::clone(&manager), rules);
    let services = Arc::new(Services { manager, lobby, names: Default::default(), auth, addresses });
    if let Some(listener) = tcp {
        tokio::spawn(accept(listener, Arc::clone(&services), serve_lines));
    }
    if let Some(listener) = ws {
        tokio::spawn(accept(listener, Arc::clone(&services), serve_websocket));
    }
    if let Some(listener) = http {
        tokio::spawn(http::serve(listener, Arc::clone(&services)));
    }
    let serve_stdio = async {
        let (wire, kind) =
            (Wire::lines(tokio::io::stdin(), tokio::io::stdout()), TransportKind::Stdio { claude_channel });
        connection::serve(Arc::clone(&services), wire, kind, Some(Scope::default())).await;
    };
    tokio::select! {
        () = serve_stdio, if stdio => {}
        () = stop_signal => {}
    }
    services.manager.shut_down().await;
    Ok(())
}

/// Puts the port that it got into the address.
async fn bind(
    flag: &str,
    protocol: Protocol,
    address: &mut Option<SocketAddr>,
    auth: &Auth,
) -> anyhow::Result<Option<Listener>> {
    let Some(address) = address else { return Ok(None) };
    if !address.ip().is_loopback() && auth.token.is_none() {
        bail!("--{flag} {address} is not a loopback address, so it needs --token");
    }
    let clients = if auth.token.is_some() { Clients::Anyone } else { Clients::Owner };
    let listener = Listener::open(*address, protocol, clients).await?;
    *address = listener.local_addr()?;
    eprintln!("game-manager: {flag} on {address}");
    Ok(Some(listener))
}

async fn accept<F>(mut listener: Listener, services: Arc<Services>, serve: fn(Connection, Arc<Services>) -> F)
where
    F: Future<Output = ()> + Send + 'static,
{
    loop {
        tokio::spawn(serve(listener.accept().await.0, Arc::clone(&services)));
    }
}

async fn serve_lines(stream: Connection, services: Arc<Services>) {
    let (read, write) = tokio::io::split(stream);
    let scope = services.auth.admit(None);
    connection::serve(services, Wire::lines(read, write), TransportKind::Socket, scope).await;
}

async fn serve_websocket(stream: Connection, services: Arc<Services>) {
    let accepted = tokio::time::timeout(connection::GREETING_TIME, websocket::accept(stream, &services.auth)).await;
    if let Ok(Ok((wire, scope))) = accepted {
        connection::serve(services, wire, TransportKind::Socket, Some(scope)).await;
    }
}

//! Serves MCP on stdio, TCP, WebSocket and HTTP.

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
use std::sync::atomic::Ordering;
use tokio::sync::OnceCell;
use wire::Wire;

pub struct Transports {
    pub stdio: bool,
    /// Offer the stdio client Claude Code's channel notifications.
    pub claude_channel: bool,
    pub addresses: Addresses,
    pub token: Option<String>,
}

pub struct Server {
    services: Arc<Services>,
    stdio: Option<TransportKind>,
    own_address: OnceCell<SocketAddr>,
}

impl Server {
    /// Serves the network from here on.
    pub async fn open(manager: Arc<Manager>, rules: Rules, transports: Transports) -> anyhow::Result<Self> {
        let Transports { stdio, claude_channel, mut addresses, token } = transports;
        let auth = Auth { token };
        let tcp = bind("tcp", Protocol::JsonLines, &mut addresses.tcp, &auth).await?;
        let ws = bind("ws", Protocol::Http, &mut addresses.ws, &auth).await?;
        let http = bind("http", Protocol::Http, &mut addresses.http, &auth).await?;
        let (lobby, (names, lingers)) = (Lobby::new(Arc::clone(&manager), rules), Default::default());
        let services = Arc::new(Services { manager, lobby, names, auth, addresses, lingers });
        if let Some(listener) = tcp {
            tokio::spawn(accept(listener, Arc::clone(&services), serve_lines));
        }
        if let Some(listener) = ws {
            tokio::spawn(accept(listener, Arc::clone(&services), serve_websocket));
        }
        if let Some(listener) = http {
            tokio::spawn(http::serve(listener, Arc::clone(&services)));
        }
        let stdio = stdio.then_some(TransportKind::Stdio { claude_channel });
        Ok(Self { services, stdio, own_address: OnceCell::new() })
    }

    /// Until stdin closes, or for ever without `stdio`. Returns whether its client has asked the dashboard to stay.
    pub async fn serve_stdio(&self) -> bool {
        let Some(kind) = self.stdio else { return std::future::pending().await };
        let wire = Wire::lines(tokio::io::stdin(), tokio::io::stdout());
        connection::serve(Arc::clone(&self.services), wire, kind, Some(Scope::default())).await;
        self.services.lingers.load(Ordering::Relaxed)
    }

    /// Where a program that we start can reach us, and the token that it must show.
    pub async fn way_in(&self) -> anyhow::Result<(SocketAddr, Option<String>)> {
        let listen = async || {
            let listener =
                Listener::open(([127, 0, 0, 1], 0).into(), Protocol::JsonLines, clients(&self.services.auth)).await?;
            let address = listener.local_addr()?;
            tokio::spawn(accept(listener, Arc::clone(&self.services), serve_lines));
            anyhow::Ok(address)
        };
        Ok((*self.own_address.get_or_try_init(listen).await?, self.services.auth.token.clone()))
    }
}

fn clients(auth: &Auth) -> Clients {
    if auth.token.is_some() { Clients::Anyone } else { Clients::Owner }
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
    let listener = Listener::open(*address, protocol, clients(auth)).await?;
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

//! Opens the doors that the command line asks for, and closes down in good order.

use super::connection;
use super::server::Shared;
use super::wire::Wire;
use crate::session::Manager;
use anyhow::{Context, bail};
use std::net::SocketAddr;
use std::sync::Arc;
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::Semaphore;

const MOST_CONNECTIONS: usize = 128;

pub struct Doors {
    pub stdio: bool,
    pub tcp: Option<SocketAddr>,
}

/// Serves until stdin closes (with `stdio`) or a signal comes, then ends every game.
pub async fn serve(manager: Manager, doors: Doors) -> anyhow::Result<()> {
    let shared = Arc::new(Shared { manager, names: Default::default() });
    let (mut interrupt, mut terminate, mut hang_up) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?, signal(SignalKind::hangup())?);
    if let Some(address) = doors.tcp {
        if !address.ip().is_loopback() {
            bail!("--tcp {address} is not a loopback address");
        }
        let listener = TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address}"))?;
        eprintln!("game-manager: tcp on {}", listener.local_addr()?);
        tokio::spawn(accept(listener, Arc::clone(&shared)));
    }
    let stdio =
        async { connection::serve(Arc::clone(&shared), Wire::lines(tokio::io::stdin(), tokio::io::stdout())).await };
    tokio::select! {
        () = stdio, if doors.stdio => {}
        _ = interrupt.recv() => {}
        _ = terminate.recv() => {}
        _ = hang_up.recv() => {}
    }
    shared.manager.shut_down().await;
    Ok(())
}

async fn accept(listener: TcpListener, shared: Arc<Shared>) {
    let places = Arc::new(Semaphore::new(MOST_CONNECTIONS));
    loop {
        let (Ok((stream, _)), Ok(place)) = (listener.accept().await, Arc::clone(&places).try_acquire_owned()) else {
            continue;
        };
        drop(stream.set_nodelay(true));
        let ((read, write), shared) = (stream.into_split(), Arc::clone(&shared));
        tokio::spawn(async move {
            connection::serve(shared, Wire::lines(read, write)).await;
            drop(place);
        });
    }
}

//! `game-manager` without a subcommand: the server.

use super::cli::Serve;
use super::logging;
use crate::manager::Manager;
use crate::mcp::transport::{self, Transports};
use crate::session::Limits;
use crate::storage::housekeeping;
use crate::web::Dashboard;
use anyhow::Context;
use spec::setup::Addresses;
use std::sync::Arc;

pub async fn run(options: Serve) -> anyhow::Result<()> {
    let (library, locations) = (options.paths.library(options.lesson_tokens)?, options.paths.locations()?);
    // Some hosts never read stderr, and a full pipe would stop the server.
    let log = std::fs::create_dir_all(&locations.write_dir)
        .and_then(|()| {
            std::fs::File::options().create(true).append(true).open(locations.write_dir.join("game-manager.log"))
        })
        .with_context(|| format!("cannot write to --write-dir {}", locations.write_dir.display()))?;
    logging::start(log, tracing::Level::WARN);
    tracing::info!(version = crate::BUILD, os = std::env::consts::OS, pid = std::process::id(), "started");
    std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
    // A study asks for 0, since on a cluster one node may not see another's locks.
    if options.timing.matches_budget_mb != Some(0) {
        housekeeping::close_abandoned(&locations.write_dir.join("matches"));
    }
    let Serve { tcp, ws, http, token, claude_channel, .. } = options;
    let transports = Transports {
        stdio: options.stdio || tcp.or(ws).or(http).is_none(),
        claude_channel,
        addresses: Addresses { tcp, ws, http },
        token,
    };
    let limits = Limits {
        can_be_supervised: options.dashboard.is_some(),
        keeps_warm: options.keep_warm,
        ..options.timing.limits()
    };
    let manager = Arc::new(Manager::new(locations, limits, library));
    let dashboard = match options.dashboard {
        Some(address) => Some(Dashboard::open(address, transports.token.clone(), Arc::clone(&manager)).await?),
        None => None,
    };
    transport::serve(manager, options.online.rules(), transports).await?;
    if let Some(dashboard) = dashboard {
        dashboard.close().await;
    }
    Ok(())
}

//! Runs what the command line asks for.

mod cli;
mod mcp_install;
mod replay;

use anyhow::{Context, anyhow};
use clap::Parser;
use cli::{Cli, Command, Serve};
use game_manager::mcp::{call, listen};
use game_manager::record::Audience;
use game_manager::session::{Limits, Manager};
use game_manager::web::Dashboard;
use game_manager::{doctor, housekeeping, port_check, storage};
use spec::tools::Identity;
use std::io::Write;
use std::process::ExitCode;
use std::sync::Arc;

async fn serve(options: Serve) -> anyhow::Result<()> {
    let (library, locations) = (options.paths.library(options.lesson_tokens)?, options.paths.locations()?);
    // Some hosts never read stderr, and a full pipe would stop the server.
    let log = std::fs::create_dir_all(&locations.write_dir)
        .and_then(|()| {
            std::fs::File::options().create(true).append(true).open(locations.write_dir.join("game-manager.log"))
        })
        .with_context(|| format!("cannot write to --write-dir {}", locations.write_dir.display()))?;
    tracing_subscriber::fmt().with_writer(log).with_ansi(false).with_max_level(tracing::Level::WARN).init();
    std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
    // A study asks for 0, since on a cluster one node may not see another's locks.
    if options.timing.matches_budget_mb != Some(0) {
        housekeeping::close_abandoned(&locations.write_dir.join("matches"));
    }
    let Serve { tcp, ws, http, token, claude_channel, .. } = options;
    let doors =
        listen::Doors { stdio: options.stdio || tcp.or(ws).or(http).is_none(), claude_channel, tcp, ws, http, token };
    let limits = Limits { can_be_supervised: options.dashboard.is_some(), ..options.timing.limits() };
    let manager = Arc::new(Manager::new(locations, limits, library));
    let dashboard = match options.dashboard {
        Some(address) => Some(Dashboard::open(address, doors.token.clone(), Arc::clone(&manager)).await?),
        None => None,
    };
    listen::serve(manager, options.online.rules(), doors).await?;
    if let Some(dashboard) = dashboard {
        dashboard.close().await;
    }
    Ok(())
}

async fn run(cli: Cli) -> anyhow::Result<bool> {
    match cli.command {
        None => serve(cli.serve).await.map(|()| true),
        Some(Command::Call { tool, json, connect, token, name, rights }) => {
            call::call(connect, token, Identity { name, rights }, tool, &json).await
        }
        Some(Command::SeatToken { seat, token }) => {
            let gate = game_manager::gate::Gate { token: Some(token) };
            writeln!(std::io::stdout(), "{}", gate.seat_token(&spec::input::fold(&seat)).unwrap_or_default())?;
            Ok(true)
        }
        Some(Command::McpInstall { client, write, file, flags }) => {
            mcp_install::run(client, write, file.map(cli::absolute).transpose()?, &flags).map(|()| true)
        }
        Some(Command::Doctor { paths, timing }) => Ok(doctor::run(paths.locations()?, timing.limits()).await),
        Some(Command::CheckPort { script, records, paths }) => {
            let (agree, text) =
                port_check::run(&paths.library(0)?, &script, &records).map_err(|error| anyhow!(error))?;
            writeln!(std::io::stdout(), "{text}")?;
            Ok(agree)
        }
        Some(Command::Replay { path, out, private }) => {
            replay::run(&path, out, if private { Audience::Owner } else { Audience::Others }).map(|()| true)
        }
        Some(Command::Storage { all, remove, write_dir }) => {
            let write_dir = cli::write_dir(write_dir)?;
            anyhow::ensure!(write_dir.is_dir(), "there is no write-dir at {}", write_dir.display());
            let (text, is_done) = match remove.is_empty() {
                true => (storage::overview(&write_dir, all), true),
                false => storage::remove(&write_dir, &remove).map_err(|error| anyhow!(error))?,
            };
            writeln!(std::io::stdout(), "{text}")?;
            Ok(is_done)
        }
    }
}

/// Each game's thread would get an arena of its own, in which freed memory stays.
fn use_one_heap() {
    #[cfg(target_env = "gnu")]
    // SAFETY: it takes two integers, and no other thread has started.
    unsafe {
        nix::libc::mallopt(nix::libc::M_ARENA_MAX, 1);
    }
}

fn main() -> ExitCode {
    use_one_heap();
    let cli = Cli::parse();
    let outcome =
        tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(Into::into).and_then(|runtime| {
            let outcome = runtime.block_on(run(cli));
            // A read of stdin cannot be cancelled, so it is not waited for.
            runtime.shutdown_background();
            outcome
        });
    match outcome {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("game-manager: {error:#}");
            ExitCode::from(2)
        }
    }
}

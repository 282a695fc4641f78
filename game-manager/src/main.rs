//! Runs what the command line asks for.

mod cli;
mod mcp_install;

use anyhow::{Context, anyhow};
use clap::Parser;
use cli::{Cli, Command, Serve};
use game_manager::mcp::{call, listen};
use game_manager::session::Manager;
use game_manager::web::{Dashboard, page};
use game_manager::{doctor, housekeeping, port_check, record};
use spec::tools::Identity;
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::{ExitCode, Stdio};
use std::sync::Arc;

const REPLAY_PAGE: &str = "replay.html";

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
    // A study has no budget, and on a cluster one node may not see another's locks.
    if options.timing.limits().matches_budget_bytes.is_some() {
        housekeeping::close_abandoned(&locations.write_dir.join("matches"));
    }
    let Serve { tcp, ws, http, token, claude_channel, .. } = options;
    let doors =
        listen::Doors { stdio: options.stdio || tcp.or(ws).or(http).is_none(), claude_channel, tcp, ws, http, token };
    let manager = Arc::new(Manager::new(locations, options.timing.limits(), library));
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

fn replay(path: &Path, out: Option<PathBuf>) -> anyhow::Result<()> {
    let summary = record::read(path).map_err(|error| anyhow!(error))?.summary();
    let opens = out.is_none() && std::io::stdout().is_terminal() && std::env::var_os("DISPLAY").is_some();
    let out =
        out.unwrap_or_else(|| if path.is_dir() { path.join(REPLAY_PAGE) } else { path.with_file_name(REPLAY_PAGE) });
    anyhow::ensure!(
        out.extension().is_none_or(|kind| kind != "jsonl"),
        "--out would overwrite a record; name an .html file"
    );
    writeln!(std::io::stdout(), "{summary}")?;
    std::fs::write(&out, page::export(path).map_err(|error| anyhow!(error))?)
        .with_context(|| format!("cannot write {}; choose another place with --out", out.display()))?;
    writeln!(std::io::stdout(), "Page: {}", std::path::absolute(&out)?.display())?;
    if opens {
        drop(std::process::Command::new("xdg-open").arg(&out).stderr(Stdio::null()).spawn());
    }
    Ok(())
}

async fn run(cli: Cli) -> anyhow::Result<bool> {
    match cli.command {
        None => serve(cli.serve).await.map(|()| true),
        Some(Command::Call { tool, json, connect, token, name, rights }) => {
            let json = if json == "-" { std::io::read_to_string(std::io::stdin())? } else { json };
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
        Some(Command::Replay { path, out }) => replay(&path, out).map(|()| true),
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

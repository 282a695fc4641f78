//! Runs what the command line asks for.

mod cli;

use anyhow::{Context, anyhow};
use clap::Parser;
use cli::{Cli, Command, Serve};
use game_manager::mcp::{call, listen};
use game_manager::session::Manager;
use game_manager::{doctor, record};
use spec::tools::Identity;
use std::io::Write;
use std::process::ExitCode;

async fn serve(options: Serve) -> anyhow::Result<()> {
    let locations = options.paths.locations()?;
    // Some hosts never read stderr, and a full pipe would stop the server.
    let log = std::fs::create_dir_all(&locations.write_dir)
        .and_then(|()| {
            std::fs::File::options().create(true).append(true).open(locations.write_dir.join("game-manager.log"))
        })
        .with_context(|| format!("cannot write to --write-dir {}", locations.write_dir.display()))?;
    tracing_subscriber::fmt().with_writer(log).with_ansi(false).with_max_level(tracing::Level::WARN).init();
    std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
    let Serve { tcp, ws, http, token, claude_channel, .. } = options;
    let doors =
        listen::Doors { stdio: options.stdio || tcp.or(ws).or(http).is_none(), claude_channel, tcp, ws, http, token };
    listen::serve(Manager::new(locations, options.timing.limits()), options.online.rules(), doors).await
}

async fn run(cli: Cli) -> anyhow::Result<bool> {
    match cli.command {
        None => serve(cli.serve).await.map(|()| true),
        Some(Command::Call { tool, json, connect, token, name, rights }) => {
            let json = if json == "-" { std::io::read_to_string(std::io::stdin())? } else { json };
            call::call(connect, token, Identity { name, rights }, tool, &json).await
        }
        Some(Command::Doctor { paths, timing }) => Ok(doctor::run(paths.locations()?, timing.limits()).await),
        Some(Command::Replay { path }) => {
            let record = record::read(&path).map_err(|error| anyhow!(error))?;
            writeln!(std::io::stdout(), "{}", record.summary())?;
            Ok(true)
        }
    }
}

fn main() -> ExitCode {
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

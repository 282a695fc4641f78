//! The command line.

use anyhow::{Context, anyhow};
use clap::{Args, Parser, Subcommand};
use game_manager::engine::install::Locations;
use game_manager::mcp::{call, listen};
use game_manager::record;
use game_manager::session::{Limits, Manager};
use spec::tools::{Identity, Rights};
use std::io::Write;
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

/// An MCP server through which a language model plays Zero-K.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: Serve,
}

#[derive(Args)]
struct Serve {
    /// Serve one client on standard input and output (the default without another door)
    #[arg(long)]
    stdio: bool,
    /// Serve clients on TCP, such as 127.0.0.1:9800
    #[arg(long, value_name = "ADDR", value_parser = address)]
    tcp: Option<SocketAddr>,
    /// Serve clients on WebSocket
    #[arg(long, value_name = "ADDR", value_parser = address)]
    ws: Option<SocketAddr>,
    /// Serve plain MCP on streamable HTTP
    #[arg(long, value_name = "ADDR", value_parser = address)]
    http: Option<SocketAddr>,
    /// What network clients must show; needed for any address but loopback
    #[arg(long, env = "GAME_MANAGER_TOKEN", hide_env_values = true, value_parser = token)]
    token: Option<String>,
    /// Wake Claude Code through its channel notifications (stdio only)
    #[arg(long)]
    claude_channel: bool,
    /// Where matches, replays and the log go [default: ~/.spring-loom]
    #[arg(long, value_name = "DIR")]
    write_dir: Option<PathBuf>,
    /// A Spring or Zero-K install to read games, maps, AIs and engines from; may be repeated
    #[arg(long, value_name = "DIR")]
    spring_home: Vec<PathBuf>,
    /// The headless engine to run, or its folder
    #[arg(long, value_name = "PATH")]
    engine: Option<PathBuf>,
    /// Seconds of silence after which a running engine counts as hung
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = clap::value_parser!(u64).range(1..86_400))]
    hang_timeout: u64,
    /// Game seconds between automatic checkpoints; 0 takes none
    #[arg(long, value_name = "SECONDS", default_value_t = 180)]
    autosave_s: u16,
    /// Disk space for the automatic checkpoints of all games in the write-dir
    #[arg(long, value_name = "MB", default_value_t = 500)]
    checkpoint_budget_mb: u32,
}

#[derive(Subcommand)]
enum Command {
    /// Make one tool call to a manager that serves --tcp
    Call {
        tool: String,
        /// The arguments as a JSON object; - reads them from standard input
        #[arg(default_value = "{}")]
        json: String,
        #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:9800", value_parser = address)]
        connect: SocketAddr,
        /// The manager's token, if it has one
        #[arg(long, env = "GAME_MANAGER_TOKEN", hide_env_values = true, value_parser = token)]
        token: Option<String>,
        /// The participant to act as; each has its own place in the events
        #[arg(long = "as", value_name = "NAME", default_value = "player")]
        name: String,
        /// command, advise, watch, or the ids of the units to command, such as 12,34
        #[arg(long, default_value = "command", value_parser = rights)]
        rights: Rights,
    },
    /// Summarise a match record
    Replay {
        /// A record.jsonl, or the match folder that holds it
        path: PathBuf,
    },
}

/// A bare port means loopback.
fn address(typed: &str) -> Result<SocketAddr, String> {
    let typed = typed.trim();
    if let Ok(port) = typed.trim_start_matches(':').parse() {
        return Ok(SocketAddr::from(([127, 0, 0, 1], port)));
    }
    let found = typed.to_socket_addrs().map_err(|error| format!("{error}; write HOST:PORT or PORT"))?;
    found.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| "that host has no address".into())
}

fn token(typed: &str) -> Result<String, &'static str> {
    Some(typed.trim().to_owned()).filter(|token| !token.is_empty()).ok_or("it is empty")
}

fn rights(typed: &str) -> Result<Rights, String> {
    let ids = typed.split(',').map(|id| id.trim().parse().map(spec::UnitId)).collect();
    match ids {
        Ok(ids) => Ok(Rights::Units(ids)),
        Err(_) => serde_json::from_value(typed.trim().to_lowercase().into())
            .map_err(|_| "not command, advise, watch or unit ids".into()),
    }
}

/// `.mcp.json` passes arguments through no shell, so `~` arrives as it was typed.
fn absolute(path: PathBuf) -> anyhow::Result<PathBuf> {
    match path.strip_prefix("~") {
        Ok(rest) => Ok(std::env::home_dir().context("there is no home folder for ~; give a full path")?.join(rest)),
        Err(_) => Ok(std::path::absolute(path)?),
    }
}

fn existing(flag: &str, path: PathBuf) -> anyhow::Result<PathBuf> {
    let path = absolute(path)?;
    path.metadata().with_context(|| format!("{flag} {}", path.display()))?;
    Ok(path)
}

async fn serve(options: Serve) -> anyhow::Result<()> {
    let locations = Locations {
        write_dir: absolute(options.write_dir.unwrap_or_else(|| "~/.spring-loom".into()))?,
        spring_homes: options
            .spring_home
            .into_iter()
            .map(|home| existing("--spring-home", home))
            .collect::<Result<_, _>>()?,
        engine: options.engine.map(|engine| existing("--engine", engine)).transpose()?,
    };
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
    let limits = Limits {
        hang_timeout: Duration::from_secs(options.hang_timeout),
        autosave: (options.autosave_s > 0).then(|| u32::from(options.autosave_s) * spec::SECOND),
        checkpoint_budget_bytes: u64::from(options.checkpoint_budget_mb) << 20,
    };
    listen::serve(Manager::new(locations, limits), doors).await
}

async fn run(cli: Cli) -> anyhow::Result<bool> {
    match cli.command {
        None => serve(cli.serve).await.map(|()| true),
        Some(Command::Call { tool, json, connect, token, name, rights }) => {
            let json = if json == "-" { std::io::read_to_string(std::io::stdin())? } else { json };
            call::call(connect, token, Identity { name, rights }, tool, &json).await
        }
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

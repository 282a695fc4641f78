//! Settings come from flags, then the environment, then `.env` in the current folder.

use anyhow::Context;
use clap::{Args, Parser, Subcommand, ValueEnum};
use std::path::PathBuf;

/// Plays Zero-K through game-manager.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub play: Play,
}

#[derive(Subcommand)]
pub enum Command {
    /// Play one game (the default)
    Play(Play),
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Provider {
    /// Fixed rules; needs no key
    Scripted,
}

#[derive(Args)]
pub struct Play {
    /// Who decides
    #[arg(long, env = "PROVIDER", ignore_case = true)]
    pub provider: Option<Provider>,
    /// [default: Zero-K if installed, else Practice]
    #[arg(long, env = "GAME")]
    pub game: Option<String>,
    /// [default: TitanDuel 2.2 for Zero-K if installed, else Practice Duel]
    #[arg(long, env = "MAP")]
    pub map: Option<String>,
    /// [default: NullAI]
    #[arg(long, env = "OPPONENT")]
    pub opponent: Option<String>,
    /// Game seconds until a draw
    #[arg(long, value_name = "SECONDS", default_value_t = 3600)]
    pub time_limit_s: u32,
    /// Where matches and replays go [default: ~/.spring-loom]
    #[arg(long, env = "WRITE_DIR", value_name = "DIR")]
    pub write_dir: Option<PathBuf>,
    /// A Spring or Zero-K install to read
    #[arg(long, env = "SPRING_HOME", value_name = "DIR")]
    pub spring_home: Option<PathBuf>,
    /// The headless engine to run
    #[arg(long, value_name = "PATH")]
    pub engine: Option<PathBuf>,
    /// [default: game-manager beside this program, or on the PATH]
    #[arg(long, env = "GAME_MANAGER_BIN", value_name = "PATH")]
    pub game_manager_bin: Option<PathBuf>,
}

pub fn load_env_file() -> anyhow::Result<()> {
    match dotenvy::from_path(".env") {
        Err(error) if error.not_found() => Ok(()),
        // The library's message quotes the line, which may hold a key.
        Err(dotenvy::Error::LineParse(line, _)) => {
            let name: String = line.chars().take_while(|c| c.is_ascii_uppercase() || *c == '_').take(24).collect();
            anyhow::bail!(".env: cannot read the line of {name:?}; write NAME=value, and quote a value with spaces")
        }
        loaded => loaded.context("cannot read .env"),
    }
}

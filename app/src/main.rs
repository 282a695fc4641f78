//! `zk-agent`: plays a game through the manager's public surface.

mod agent;
mod arena;
mod console;
mod log;
mod manager;
mod mind;
mod online;
mod play;
mod promote;
mod provider;
mod random;
mod review;
mod scripted;
mod seat;
mod settings;
mod steering;
mod store;
mod team;

use settings::Command;
use std::process::ExitCode;

/// The version, and a hash of the source that it was built from.
const BUILD: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("SOURCE_HASH"));

fn block_on<T>(work: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(work)
}

fn main() -> ExitCode {
    let outcome = settings::read().and_then(|command| match command {
        Command::Log(request) => log::show(&request),
        Command::Play(settings) => block_on(play::run(*settings)),
        Command::Arena(request) => block_on(arena::run(request)).map(drop),
        Command::Promote(request) => block_on(promote::run(*request)),
        Command::ArenaGame { folder, tied } => block_on(play::until_signal(arena::worker::run(&folder, tied))),
    });
    let Err(error) = outcome else {
        return ExitCode::SUCCESS;
    };
    eprintln!("zk-agent: {}", console::printable(&format!("{error:#}")));
    ExitCode::from(match error {
        error if error.is::<play::Interrupted>() => 130,
        error if error.is::<promote::Refused>() => 3,
        _ => 1,
    })
}

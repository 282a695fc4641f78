//! `zk-agent`: plays a game through the manager's public surface.

mod agent;
mod arena;
mod console;
mod log;
mod manager;
mod online;
mod play;
mod provider;
mod scripted;
mod seat;
mod settings;
mod steering;
mod store;

use settings::Command;
use std::process::ExitCode;

fn block_on(work: impl Future<Output = anyhow::Result<()>>) -> anyhow::Result<()> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(work)
}

fn main() -> ExitCode {
    let outcome = settings::read().and_then(|command| match command {
        Command::Log(request) => log::show(&request),
        Command::Play(settings) => block_on(play::run(*settings)),
        Command::Arena(request) => block_on(arena::run(request)),
        Command::ArenaGame { folder, tied } => block_on(arena::worker::run(&folder, tied)),
    });
    let Err(error) = outcome else {
        return ExitCode::SUCCESS;
    };
    eprintln!("zk-agent: {}", console::printable(&format!("{error:#}")));
    if error.is::<play::Interrupted>() { ExitCode::from(130) } else { ExitCode::FAILURE }
}

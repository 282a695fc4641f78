//! `zk-agent`: plays a game through the manager's public tools.

mod manager;
mod progress;
mod scripted;
mod settings;

use anyhow::{Context, bail};
use clap::Parser;
use manager::Manager;
use progress::Progress;
use serde_json::json;
use settings::{Cli, Command, Play, Provider};
use spec::observation::{Observation, Outcome, Status};
use std::process::ExitCode;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let outcome = async {
        settings::load_env_file()?;
        let cli = Cli::parse();
        match cli.command {
            Some(Command::Play(play)) => run(play).await,
            None => run(cli.play).await,
        }
    };
    outcome.await.map_or_else(
        |error| {
            eprintln!("zk-agent: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

async fn run(settings: Play) -> anyhow::Result<()> {
    match settings.provider {
        Some(Provider::Scripted) => {}
        None => println!("PROVIDER is not set: the scripted player plays."),
    }
    let manager = Manager::spawn(&settings).await?;
    let last = tokio::select! {
        last = play(&manager, &settings) => last,
        _ = tokio::signal::ctrl_c() => manager.call("game_stop", json!({})).await,
    };
    manager.close().await;
    let last = last?;
    let result = last.result.as_ref().context("the game ended without a result")?;
    progress::conclude(&last, result);
    if result.outcome == Outcome::Void {
        bail!("the game was void");
    }
    Ok(())
}

async fn play(manager: &Manager, settings: &Play) -> anyhow::Result<Observation> {
    let start = json!({
        "game": settings.game,
        "map": settings.map,
        "opponent": settings.opponent,
        "time_limit_s": settings.time_limit_s,
    });
    let mut seen: Observation = manager.call("lobby_start_game", start).await?;
    let mut progress = Progress::default();
    let mut player = scripted::Player::default();
    let mut next_decision = 0;
    while seen.status != Status::Over {
        if seen.status == Status::Running && seen.frame >= next_decision {
            progress.show(&seen);
            next_decision = seen.frame + scripted::DECISION_INTERVAL;
            for refusal in manager.command(player.decide(&seen)).await? {
                progress.note(&format!("refused: {refusal}"));
            }
        }
        let seconds = next_decision.saturating_sub(seen.frame) as f32 / spec::SECOND as f32;
        seen = manager.call("game_wait", json!({"seconds": seconds, "until": []})).await?;
    }
    Ok(seen)
}

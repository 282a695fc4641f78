//! `zk-agent arena`: plays the games of a plan that have no result yet, and reports on all.

mod local;
mod measure;
mod plan;
mod progress;
mod report;
mod scenario;
mod slurm;
pub mod statistics;
mod study;
mod table;
mod tally;
mod task;
pub mod worker;

pub use scenario::Scenario;
pub use task::Played;

use crate::console::printable;
use crate::play::{Interrupted, until_signal};
use crate::settings::{Arena, Executor};
use anyhow::{Context, ensure};
use plan::Plan;
use progress::Progress;
use study::Study;
use tally::Tally;
use task::Task;

const WORKER_COMMAND: &str = "arena-game";
const LOG_FILE: &str = "log.txt";

/// Returns the games of the plan.
pub async fn run(request: Arena) -> anyhow::Result<Vec<Played>> {
    let (plan, out) = (Plan::read(&request.plan)?, &request.out);
    std::fs::create_dir_all(out.join("games")).with_context(|| format!("cannot write to {}", out.display()))?;
    let lock = std::fs::File::create(out.join("lock"))?;
    lock.try_lock().with_context(|| format!("another arena is running in {}", out.display()))?;
    let study = Study::of(&plan, out, request.game_manager_bin).await?;
    let folder_of = |fixture: &task::Fixture| out.join("games").join(fixture.id());
    let mut progress = Progress::new(study.fixtures.iter().map(folder_of).collect());
    let mut played = Ok(());
    if !request.report_only && !progress.missing.is_empty() {
        study.check_keys(&plan).await?;
        for fixture in study.fixtures.iter().filter(|fixture| !folder_of(fixture).join(task::RESULT_FILE).exists()) {
            let task = Task { version: task::VERSION, fixture: fixture.clone(), site: study.site.clone() };
            std::fs::create_dir_all(folder_of(fixture))?;
            task::write(&folder_of(fixture).join(task::TASK_FILE), &serde_json::to_vec_pretty(&task)?)?;
        }
        played = play(&study, out, request.executor, &mut progress).await;
    }
    drop(progress);
    let tally = Tally::of(&study.fixtures, out, &study.include)?;
    task::write(&out.join("results.csv"), &table::csv(&tally.games)?)?;
    task::write(&out.join("results.json"), &serde_json::to_vec_pretty(&tally)?)?;
    task::write(&out.join("report.html"), report::page(&tally).as_bytes())?;
    table::summary(&tally).iter().for_each(|line| println!("{}", printable(line)));
    println!(
        "{} of {} games have a result. Report: {}",
        tally.decided(),
        tally.planned,
        out.join("report.html").display()
    );
    played?;
    let lacking = tally.planned - tally.decided();
    ensure!(lacking == 0 || request.report_only, "{lacking} game(s) have no result; the same command tries them again");
    Ok(tally.games)
}

async fn play(study: &Study, out: &std::path::Path, executor: Executor, progress: &mut Progress) -> anyhow::Result<()> {
    let (missing, planned) = (progress.missing.len(), study.fixtures.len());
    if executor == Executor::Local {
        let parallel = study.parallel.unwrap_or_else(|| local::usual_parallel(study));
        progress.line(&format!("Playing {missing} of {planned} games, {parallel} at a time."));
        return until_signal(local::run(study, parallel, progress)).await;
    }
    progress.line(&format!("Playing {missing} of {planned} games through Slurm."));
    let played = until_signal(slurm::run(study, out, progress)).await;
    if played.as_ref().is_err_and(|error| error.is::<Interrupted>()) {
        slurm::cancel(out).await?;
    }
    played
}

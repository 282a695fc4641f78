//! Runs a study's games on this machine, each in a process of its own.

use super::LOG_FILE;
use super::progress::Progress;
use super::study::Study;
use crate::settings::{Inheritance, WORKER_COMMAND};
use std::collections::VecDeque;
use std::fs::File;
use std::path::Path;
use std::process::Stdio;
use tokio::task::JoinSet;

/// An engine keeps one core busy, and waiting for a model takes none.
pub fn usual_parallel(study: &Study) -> usize {
    room_for(study.memory_mb())
}

/// How many engines that each take this much can run at once.
pub fn room_for(memory_mb: u32) -> usize {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let free = system.available_memory().min(system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory));
    let by_memory = (free >> 20) / u64::from(memory_mb);
    cores.min(by_memory as usize).max(1)
}

/// `Some` says why it failed.
async fn work(folder: &Path, inheritance: Inheritance) -> anyhow::Result<Option<String>> {
    let log = File::options().create(true).append(true).open(folder.join(LOG_FILE))?;
    let mut command = inheritance.command(std::env::current_exe()?);
    command.args([WORKER_COMMAND, "--tied"]).arg(folder).stdin(Stdio::piped()).stdout(log.try_clone()?).stderr(log);
    let mut worker = crate::os::shield_from_ctrl_c(&mut command).spawn()?;
    // Held open, as `wait` would close it.
    let _tie = worker.stdin.take();
    let status = worker.wait().await?;
    Ok((!status.success()).then(|| format!("the game's process failed ({status}); see {LOG_FILE} there")))
}

pub async fn run(study: &Study, parallel: usize, progress: &mut Progress) -> anyhow::Result<()> {
    let mut waiting: VecDeque<_> = progress.missing.iter().map(|folder| (folder.clone(), study.retries)).collect();
    let (mut running, inheritance) = (JoinSet::new(), study.inheritance());
    loop {
        while running.len() < parallel
            && let Some((folder, retries)) = waiting.pop_front()
        {
            let inheritance = inheritance.clone();
            running.spawn(async move { (work(&folder, inheritance).await, folder, retries) });
        }
        progress.show(running.len());
        let Some((failure, folder, retries)) = running.join_next().await.transpose()? else {
            return Ok(());
        };
        if !progress.ended(&folder, failure?)? && retries > 0 {
            waiting.push_back((folder, retries - 1));
        }
    }
}

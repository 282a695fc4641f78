//! The write-dir's `dashboard-link`, since an MCP host hides our output. It has the links of the newest dashboard that
//! is still there.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;
use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

const LOOK_EVERY: Duration = Duration::from_secs(1);
const OWNER: &str = "Process: ";

pub struct LinkFile {
    path: PathBuf,
    text: String,
}

fn is_running(process: Pid) -> bool {
    let mut system = System::new();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[process]), true, ProcessRefreshKind::nothing());
    system.process(process).is_some_and(|process| process.status() != ProcessStatus::Zombie)
}

impl LinkFile {
    pub fn new(write_dir: &Path, announcement: &str) -> Self {
        Self { path: write_dir.join("dashboard-link"), text: format!("{announcement}{OWNER}{}\n", std::process::id()) }
    }

    /// It is for its user alone, as a temporary file is.
    pub fn write(&self) -> std::io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(self.path.with_file_name(""))?;
        file.write_all(self.text.as_bytes())?;
        Ok(file.persist(&self.path).map(drop)?)
    }

    /// Takes the file back whenever the manager that replaced it has gone.
    pub async fn keep_current(&self) {
        loop {
            tokio::time::sleep(LOOK_EVERY).await;
            let Ok(text) = std::fs::read_to_string(&self.path) else { continue };
            let owner = text.lines().find_map(|line| line.strip_prefix(OWNER)?.parse().ok());
            if text != self.text && owner.is_some_and(|owner| !is_running(owner)) {
                drop(self.write());
            }
        }
    }
}

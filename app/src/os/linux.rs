//! Linux.

use std::fs::Metadata;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{ExitStatus, Stdio};
use tokio::process::Command;
use tokio::signal::unix::{SignalKind, signal};

/// The command shares its process group with a guard, who ends the group once our end of a pipe has closed. The system
/// closes that even if we are killed.
const GUARDED: &str = r#"exec 3<&0 </dev/null
(trap '' TERM; read -r _ <&3; kill -TERM 0; sleep 1; kill -KILL 0) >/dev/null 2>&1 &
exec sh -c "$1" 3<&-"#;

pub fn prepare_process() {}

/// It listens from the call on.
pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

pub fn shield_from_ctrl_c(command: &mut Command) -> &mut Command {
    command.process_group(0)
}

/// Runs a line of the system's shell. When this returns or is dropped, all that the line started is ended.
pub async fn run_line(line: &str, folder: &Path, variables: Vec<(&str, &str)>) -> io::Result<ExitStatus> {
    let mut shell = Command::new("sh");
    shell.args(["-c", GUARDED, "sh", line]).envs(variables).current_dir(folder);
    let mut child = shell.stdin(Stdio::piped()).process_group(0).spawn()?;
    let _tie = child.stdin.take();
    child.wait().await
}

pub fn is_program(file: &Path) -> bool {
    file.metadata().is_ok_and(|facts| facts.is_file() && facts.mode() & 0o111 != 0)
}

/// It belongs to us or to the system.
pub fn is_trusted(_file: &Path, facts: &Metadata) -> bool {
    [0, nix::unistd::geteuid().as_raw()].contains(&facts.uid())
}

/// The memory to allow for one, with its manager and players.
pub const PRACTICE_GAME_MB: u32 = 1000;

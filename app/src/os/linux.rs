//! Linux.

use super::Signal;
use std::ffi::OsString;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{ExitStatus, Stdio};
use tokio::process::{Child, Command};
use tokio::signal::unix::{SignalKind, signal};

/// The command shares its process group with a guard, who ends the group once our end of a pipe has closed. The system
/// closes that even if we are killed.
const GUARDED: &str = r#"exec 3<&0 </dev/null
(trap '' TERM; read -r _ <&3; kill -TERM 0; sleep 1; kill -KILL 0) >/dev/null 2>&1 &
exec sh -c "$1" 3<&-"#;

pub fn prepare_process() {}

/// It listens from the call on.
pub fn stop_signal() -> io::Result<impl Future<Output = Signal>> {
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let hang_up = super::hang_up::listen()?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => Signal::Asked,
            _ = terminate.recv() => Signal::Asked,
            () = hang_up => Signal::TerminalClosed,
        }
    })
}

pub fn shield_from_ctrl_c(command: &mut Command) -> &mut Command {
    command.process_group(0)
}

/// It hears neither Ctrl-C nor the closing of our terminal.
pub fn spawn_sheltered(command: &mut Command) -> io::Result<Child> {
    shield_from_ctrl_c(command).spawn()
}

/// Runs a line of the system's shell, with no other variables than these. When this returns or is dropped, all that the
/// line started is ended.
pub async fn run_line(
    line: &str,
    folder: &Path,
    variables: impl Iterator<Item = (OsString, OsString)>,
) -> io::Result<ExitStatus> {
    let mut shell = Command::new("sh");
    shell.args(["-c", GUARDED, "sh", line]).env_clear().envs(variables).current_dir(folder);
    let mut child = shell.stdin(Stdio::piped()).process_group(0).spawn()?;
    let _tie = child.stdin.take();
    child.wait().await
}

pub fn is_program(file: &Path) -> bool {
    file.metadata().is_ok_and(|facts| facts.is_file() && facts.mode() & 0o111 != 0)
}

/// The memory to allow for one, with its manager and players.
pub const PRACTICE_GAME_MB: u32 = 1000;

//! An outside player's command, which ends with its game however that does.

use crate::settings::foreign_variables;
use std::path::Path;
use std::process::{ExitStatus, Stdio};

/// The command shares its process group with a guard, who ends the group once our end of a pipe has closed. The system
/// closes that even if we are killed.
const GUARDED: &str = r#"exec 3<&0 </dev/null
(trap '' TERM; read -r _ <&3; kill -TERM 0; sleep 1; kill -KILL 0) >/dev/null 2>&1 &
exec sh -c "$1" 3<&-"#;

/// When this returns or is dropped, all that the command started is ended.
pub async fn run(command: &str, folder: &Path, variables: [(&str, &str); 4]) -> std::io::Result<ExitStatus> {
    let mut shell = tokio::process::Command::new("sh");
    shell.args(["-c", GUARDED, "sh", command]).envs(foreign_variables()).envs(variables).current_dir(folder);
    let mut child = shell.stdin(Stdio::piped()).process_group(0).spawn()?;
    let _tie = child.stdin.take();
    child.wait().await
}

//! All that differs between Linux and Windows. The two files have the same items.

#[cfg(unix)]
#[path = "../../../game-manager/src/os/hang_up.rs"]
mod hang_up;
#[cfg(unix)]
mod linux;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use linux::*;
#[cfg(windows)]
pub use windows::*;

/// Why we are to stop.
pub enum Signal {
    Asked,
    TerminalClosed,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_line_runs_in_its_folder_with_its_variables_and_what_it_writes_is_ours() {
        let folder = tempfile::tempdir().unwrap();
        let line = if cfg!(windows) { r#"echo %SEAT%> "a b"& exit 3"# } else { r#"echo $SEAT> "a b"; exit 3"# };
        let variables = std::env::vars_os().chain([("SEAT".into(), "g1b".into())]);
        assert_eq!(run_line(line, folder.path(), variables).await.unwrap().code(), Some(3));
        let written = folder.path().join("a b");
        assert_eq!(std::fs::read_to_string(&written).unwrap().trim(), "g1b");
        assert!(!is_program(&written));
    }
}

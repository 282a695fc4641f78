//! Fetching content with the install's own `pr-downloader`, into our folder and never the install's.

use super::install::{Install, Need};
use super::process;
use spec::input::shorten;
use spec::{Result, error, fail};
use std::time::Duration;

const LONGEST: Duration = Duration::from_secs(1800);

pub async fn fetch(install: &Install, need: &Need) -> Result<()> {
    let program = install
        .downloader()
        .ok_or_else(|| error!(NotInstalled, "there is no pr-downloader beside the engine or on the PATH"))?;
    let (flag, name) = match need {
        Need::Engine(name) => ("--download-engine", name),
        Need::Game(name) => ("--download-game", name),
        Need::Map(name) => ("--download-map", name),
    };
    if name.starts_with('-') || name.contains(['/', '\\']) {
        fail!(Invalid, "that is no name of an archive");
    }
    let failed = |error: std::io::Error| error!(NotInstalled, "{}: {error}", program.display());
    let mut command = tokio::process::Command::from(process::private(&program, &install.downloads).map_err(failed)?);
    let proxies = std::env::vars_os().filter(|(name, _)| name.to_string_lossy().to_lowercase().ends_with("_proxy"));
    command.envs(proxies).arg("--filesystem-writepath").arg(&install.downloads).args([flag, name]).kill_on_drop(true);
    let output = tokio::time::timeout(LONGEST, command.output()).await.map_err(Into::into).flatten().map_err(failed)?;
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let last_words = shorten(said.lines().next_back().unwrap_or_default(), 300);
    output
        .status
        .success()
        .then_some(())
        .ok_or_else(|| error!(NotInstalled, "pr-downloader failed ({}): {last_words:?}", output.status))
}

//! Who plays a game that a person starts from the dashboard.

use crate::mcp::transport::Server;
use crate::session::SeatRef;
use schemars::JsonSchema;
use serde::Deserialize;
use spec::input::one_line;
use spec::{Result, error};
use std::path::{Path, PathBuf};
use std::process::{Output, Stdio};
use tokio::process::{Child, Command};

const AGENT: &str = "zk-agent";
/// In the write-dir.
const AGENT_STORE: &str = "agent-store";
const LONGEST_REASON: usize = 1000;

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Player {
    /// `zk-agent`, with the settings and keys that it finds as usual.
    Agent { provider: String, model: Option<String> },
    /// The person, from the dashboard.
    Person,
    /// Whichever MCP client takes the seat.
    Client,
}

impl Player {
    pub fn name(&self) -> &str {
        match self {
            Self::Agent { provider, model } => model.as_ref().unwrap_or(provider),
            Self::Person => "a person",
            Self::Client => "an MCP client",
        }
    }

    /// A game that its agent cannot play ends, and says why.
    pub async fn take_seat(&self, seat: &SeatRef, server: &Server, write_dir: &Path) -> Result<()> {
        let Self::Agent { provider, model } = self else { return Ok(()) };
        let spawned = spawn_agent(provider, model.as_deref(), seat, server, write_dir).await;
        let agent = spawned.map_err(|why| error!(NotInstalled, "cannot run {AGENT}: {why:#}"));
        let (agent, seat) = (agent.inspect_err(|why| seat.abort(&why.message))?, seat.clone());
        tokio::spawn(async move {
            if let Ok(Output { status, stderr, .. }) = agent.wait_with_output().await
                && !status.success()
            {
                let said = String::from_utf8_lossy(&stderr);
                let complaint = said.split("\n\n").find(|part| !part.trim().is_empty());
                seat.abort(
                    &complaint.map_or(format!("{AGENT} exited ({status})"), |why| one_line(why, LONGEST_REASON)),
                );
            }
        });
        Ok(())
    }
}

async fn spawn_agent(
    provider: &str,
    model: Option<&str>,
    seat: &SeatRef,
    server: &Server,
    write_dir: &Path,
) -> anyhow::Result<Child> {
    let (address, token) = server.way_in().await?;
    let beside = std::env::current_exe()?.with_file_name(AGENT).with_extension(std::env::consts::EXE_EXTENSION);
    let mut command = Command::new(if beside.is_file() { beside } else { PathBuf::from(AGENT) });
    command
        .args(["play", "--play-mode=local", &format!("--connect={address}"), &format!("--join={}", seat.id())])
        .arg(format!("--provider={provider}"))
        .args(model.map(|model| format!("--model={model}")))
        .arg("--store-path")
        .arg(write_dir.join(AGENT_STORE))
        .envs(token.map(|token| ("GAME_MANAGER_TOKEN", token)));
    Ok(command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?)
}

//! Who plays a game that a person starts from the dashboard.

use crate::mcp::transport::Server;
use crate::record;
use crate::session::{A_PERSON, Caller, SeatRef};
use crate::system::secrets;
use schemars::JsonSchema;
use serde::Deserialize;
use spec::input::one_line;
use spec::steering::READY_TO_JOIN;
use spec::{Result, error};
use std::path::{Path, PathBuf};
use std::process::{Output, Stdio};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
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

/// A player that can take a seat. Its agent exits if it is given none.
pub struct Ready {
    pub player: record::Player,
    agent: Option<Child>,
}

impl Player {
    /// An agent tries its model first, so that a wrong key or name leaves every game as it is.
    pub async fn get_ready(&self, server: &Server, write_dir: &Path) -> Result<Ready> {
        let (provider, model) = match self {
            Self::Agent { provider, model } => (provider, model.as_deref().filter(|model| !model.trim().is_empty())),
            Self::Person => return Ok(Ready { player: Caller::person().playing_as(A_PERSON), agent: None }),
            Self::Client => return Ok(Ready { player: record::Player::named("an MCP client"), agent: None }),
        };
        let spawned = spawn_agent(provider, model, server, write_dir).await;
        let mut agent = spawned.map_err(|why| error!(NotInstalled, "cannot run {AGENT}: {why:#}"))?;
        let mut lines = BufReader::new(agent.stdout.take().expect("it is piped")).lines();
        while let Ok(Some(line)) = lines.next_line().await {
            if let Some(name) = line.strip_prefix(READY_TO_JOIN) {
                tokio::spawn(async move { tokio::io::copy(&mut lines.into_inner(), &mut tokio::io::sink()).await });
                return Ok(Ready { player: record::Player::named(name), agent: Some(agent) });
            }
        }
        Err(error!(Invalid, "{}", complaint_of(agent).await.unwrap_or(format!("{AGENT} exited"))))
    }
}

impl Ready {
    /// Returns the seat's id. If the agent fails, the game is saved and ended, and says why.
    pub fn take(self, seat: SeatRef) -> String {
        let id = seat.id();
        let Some(mut agent) = self.agent else { return id };
        tokio::spawn(async move {
            if let Some(mut input) = agent.stdin.take() {
                drop(input.write_all(format!("{}\n", seat.id()).as_bytes()).await);
            }
            if let Some(why) = complaint_of(agent).await {
                seat.leave(&why).await;
            }
        });
        id
    }
}

/// Waits for its exit. `None` if that was a good one.
async fn complaint_of(agent: Child) -> Option<String> {
    let Output { status, stderr, .. } = agent.wait_with_output().await.ok().filter(|end| !end.status.success())?;
    let said = String::from_utf8_lossy(&stderr);
    let complaint = said.split("\n\n").find(|part| !part.trim().is_empty());
    Some(complaint.map_or(format!("{AGENT} exited ({status})"), |why| one_line(why, LONGEST_REASON)))
}

async fn spawn_agent(provider: &str, model: Option<&str>, server: &Server, write_dir: &Path) -> anyhow::Result<Child> {
    let (address, token) = server.way_in().await?;
    let beside = std::env::current_exe()?.with_file_name(AGENT).with_extension(std::env::consts::EXE_EXTENSION);
    let mut command = Command::new(if beside.is_file() { beside } else { PathBuf::from(AGENT) });
    let own_key = format!("{}_API_KEY", provider.trim().to_uppercase().replace("HAIKU", "ANTHROPIC"));
    for secret in secrets::in_environment().filter(|secret| !secret.eq_ignore_ascii_case(&own_key)) {
        command.env_remove(secret);
    }
    command
        .args(["play", "--play-mode=local", &format!("--connect={address}"), "--join=-"])
        .arg(format!("--provider={provider}"))
        .args(model.map(|model| format!("--model={model}")))
        .arg("--store-path")
        .arg(write_dir.join(AGENT_STORE))
        .envs(token.map(|token| ("GAME_MANAGER_TOKEN", token)));
    Ok(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?)
}

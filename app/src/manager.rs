//! A `game-manager` child process, used as any MCP client would use it.

use crate::settings::Play;
use anyhow::{Context, bail};
use rmcp::model::{CallToolRequestParams, ClientCapabilities, ClientConfig, Implementation};
use rmcp::service::RunningService;
use rmcp::{RoleClient, ServiceExt};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use spec::command::Receipts;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use tokio::process::{Child, Command};

const PROGRAM: &str = "game-manager";

pub struct Manager {
    client: RunningService<RoleClient, ClientConfig>,
    child: Child,
}

impl Manager {
    pub async fn spawn(settings: &Play) -> anyhow::Result<Self> {
        let mut command = launcher(settings);
        command.arg("--stdio");
        for (flag, path) in [
            ("--write-dir", &settings.write_dir),
            ("--spring-home", &settings.spring_home),
            ("--engine", &settings.engine),
        ] {
            if let Some(path) = path {
                command.arg(flag).arg(path);
            }
        }
        // In a group of its own, so that Ctrl-C reaches only us and we can still ask for the result.
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).process_group(0);
        let mut child = command.spawn().with_context(|| {
            format!(
                "cannot run {}; install {PROGRAM} or set GAME_MANAGER_BIN",
                command.as_std().get_program().display()
            )
        })?;
        let pipes = child.stdout.take().zip(child.stdin.take()).context("the manager has no pipes")?;
        let client = ClientConfig::new(
            ClientCapabilities::default(),
            Implementation::new("zk-agent", env!("CARGO_PKG_VERSION")),
        );
        Ok(Self { client: client.serve(pipes).await.context("the manager did not start")?, child })
    }

    pub async fn call<T: DeserializeOwned>(&self, tool: &'static str, mut arguments: Value) -> anyhow::Result<T> {
        arguments["format"] = "json".into();
        let request = CallToolRequestParams::new(tool).with_arguments(serde_json::from_value(arguments)?);
        let result = self.client.call_tool(request).await.with_context(|| format!("{tool} got no answer"))?;
        let text = result.content.iter().find_map(|block| block.as_text()).map_or("", |block| &block.text);
        if result.is_error == Some(true) {
            bail!("{text}");
        }
        serde_json::from_str(text).with_context(|| format!("cannot read the answer to {tool}"))
    }

    /// Returns the reasons for any refusals.
    pub async fn command(&self, commands: Vec<Value>) -> anyhow::Result<Vec<String>> {
        let answer: Receipts = self.call("game_command", json!({"commands": commands})).await?;
        Ok(answer.receipts.into_iter().filter_map(|receipt| receipt.error).collect())
    }

    /// Closing its stdin makes the manager end its games cleanly.
    pub async fn close(mut self) {
        drop(self.client.cancel().await);
        drop(self.child.wait().await);
    }
}

fn launcher(settings: &Play) -> Command {
    if let Some(program) = &settings.game_manager_bin {
        return Command::new(program);
    }
    // Under `cargo run`, the manager in the checkout may be unbuilt or stale.
    let checkout = std::env::var_os("CARGO_MANIFEST_DIR").map(|app| Path::new(&app).join("../game-manager/Cargo.toml"));
    if let (Some(cargo), Some(manifest)) = (std::env::var_os("CARGO"), checkout.filter(|manifest| manifest.is_file())) {
        let mut command = Command::new(cargo);
        command.args(["run", "--quiet", "--manifest-path"]).arg(manifest).arg("--");
        return command;
    }
    let beside = std::env::current_exe().map(|agent| agent.with_file_name(PROGRAM)).ok().filter(|path| path.is_file());
    Command::new(beside.unwrap_or_else(|| PathBuf::from(PROGRAM)))
}

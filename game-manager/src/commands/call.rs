//! `game-manager call`: one tool call from a shell.

use crate::mcp::transport::wire;
use anyhow::{Context, bail};
use base64::Engine;
use rmcp::ServiceExt;
use rmcp::model::{CallToolRequestParams, ClientCapabilities, ClientConfig, Implementation};
use serde_json::{Value, json};
use spec::tools::{IDENTITY_CAPABILITY, Identity, TOKEN_CAPABILITY};
use std::io::{Read, Write};
use std::net::SocketAddr;
use tokio::net::TcpStream;

/// The arguments as they were typed, where `-` stands for standard input.
fn read(typed: &str) -> anyhow::Result<Value> {
    let mut bytes = typed.as_bytes().to_vec();
    if typed == "-" {
        bytes.clear();
        std::io::stdin().take(wire::LONGEST_MESSAGE as u64 + 1).read_to_end(&mut bytes)?;
    }
    anyhow::ensure!(bytes.len() <= wire::LONGEST_MESSAGE, wire::too_long());
    let text = spec::input::text(&bytes)?;
    serde_json::from_str(&text).map_err(|error| anyhow::anyhow!(wire::not_json(&error)))
}

/// Prints the result, and returns whether the tool succeeded.
pub async fn call(
    address: SocketAddr,
    token: Option<String>,
    identity: Identity,
    tool: String,
    arguments: &str,
) -> anyhow::Result<bool> {
    let arguments = match read(arguments).context("cannot read the arguments")? {
        Value::Object(arguments) => arguments,
        commands @ Value::Array(_) if tool == "game_command" => {
            [("commands".to_owned(), commands)].into_iter().collect()
        }
        _ => bail!("the arguments must be a JSON object"),
    };
    let stream = TcpStream::connect(address)
        .await
        .with_context(|| format!("no manager at {address}; start one with `game-manager --tcp {address}`"))?;
    stream.set_nodelay(true)?;
    let experimental = json!({IDENTITY_CAPABILITY: identity, TOKEN_CAPABILITY: {"token": token}});
    let capabilities: ClientCapabilities = serde_json::from_value(json!({"experimental": experimental}))?;
    let client = ClientConfig::new(capabilities, Implementation::new("game-manager-call", env!("CARGO_PKG_VERSION")));
    let client = client
        .serve(stream)
        .await
        .context("the manager refused the connection (does it need --token, is it another user's, or is it full?)")?;
    let result = client.call_tool(CallToolRequestParams::new(tool).with_arguments(arguments)).await?;
    let mut out = std::io::stdout();
    for block in &result.content {
        if let Some(text) = block.as_text() {
            writeln!(out, "{}", text.text)?;
        } else if let Some(image) = block.as_image() {
            let (mut file, path) = tempfile::Builder::new().prefix("map-").suffix(".png").tempfile()?.keep()?;
            file.write_all(&base64::prelude::BASE64_STANDARD.decode(&image.data)?)?;
            writeln!(out, "Picture: {}", path.display())?;
        }
    }
    Ok(result.is_error != Some(true))
}

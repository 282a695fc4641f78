//! `game-manager mcp-install`: our entry in an MCP client's configuration.

use anyhow::Context;
use clap::ValueEnum;
use indexmap::IndexMap;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};
use toml_edit::{Array, DocumentMut, Item, Table, value};

const NAME: &str = "zero-k";

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Client {
    ClaudeCode,
    ClaudeDesktop,
    Codex,
}

struct Entry {
    command: String,
    args: Vec<String>,
    has_flags: bool,
}

impl Entry {
    /// An old entry's arguments are the user's, unless they were for another command, such as `cargo run`.
    fn keeps_args(&self, old_command: Option<&str>) -> bool {
        !self.has_flags
            && old_command.is_some_and(|command| Path::new(command).file_stem() == Some("game-manager".as_ref()))
    }
}

impl Client {
    fn file(self) -> anyhow::Result<PathBuf> {
        let home = || env::home_dir().context("there is no home folder; give --file");
        Ok(match self {
            Self::ClaudeCode => std::path::absolute(".mcp.json")?,
            Self::ClaudeDesktop => crate::os::claude_desktop_folder(&home()?).join("claude_desktop_config.json"),
            Self::Codex => match env::var_os("CODEX_HOME").filter(|folder| !folder.is_empty()) {
                Some(folder) => Path::new(&folder).join("config.toml"),
                None => home()?.join(".codex").join("config.toml"),
            },
        })
    }

    fn merge(self, old: &str, entry: &Entry) -> anyhow::Result<String> {
        if self == Self::Codex { merge_toml(old, entry) } else { merge_json(old, entry) }
    }
}

pub fn run(client: Client, write: bool, file: Option<PathBuf>, flags: &[String]) -> anyhow::Result<()> {
    // A desktop program has another PATH than the shell, so the path is given in full.
    let command = env::current_exe()?.to_str().context("this program's path is not UTF-8")?.to_owned();
    let args = std::iter::once("--stdio".to_owned()).chain(flags.iter().filter(|flag| *flag != "--stdio").cloned());
    let entry = Entry { command, args: args.collect(), has_flags: !flags.is_empty() };
    let path = file.map_or_else(|| client.file(), Ok)?;
    write!(std::io::stdout(), "{}", client.merge("", &entry)?)?;
    if write {
        update(&path, |old| client.merge(old, &entry))
            .with_context(|| format!("{} is left as it was", path.display()))?;
        eprintln!("The server {NAME} is now in {}. Restart the client to use it.", path.display());
    } else {
        eprintln!("This goes in {}; --write merges it.", path.display());
    }
    Ok(())
}

/// A link stays a link.
fn update(path: &Path, change: impl FnOnce(&str) -> anyhow::Result<String>) -> anyhow::Result<()> {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let new = match fs::read(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => change("")?,
        old => change(&spec::input::text(&old?)?)?,
    };
    Ok(crate::system::files::replace(&path, new.as_bytes())?)
}

/// Every other value keeps its place and its very text.
fn merge_json(old: &str, entry: &Entry) -> anyhow::Result<String> {
    type Fields = IndexMap<String, Box<RawValue>>;
    let fields = |text: &str| if text.trim().is_empty() { Ok(Fields::new()) } else { serde_json::from_str(text) };
    let mut top = fields(old).context("it is not a JSON object")?;
    let mut servers =
        fields(top.get("mcpServers").map_or("", |raw| raw.get())).context("`mcpServers` is not an object")?;
    let ours = servers.get(NAME).and_then(|raw| serde_json::from_str::<Value>(raw.get()).ok());
    let mut ours = ours.filter(Value::is_object).unwrap_or(json!({}));
    let keeps_args = entry.keeps_args(ours["command"].as_str());
    ours["command"] = json!(entry.command);
    if !keeps_args || ours["args"].is_null() {
        ours["args"] = json!(entry.args);
    }
    servers.insert(NAME.into(), to_raw_value(&ours)?);
    let lines: Vec<String> = servers.iter().map(|(name, server)| format!("    {}: {server}", json!(name))).collect();
    top.insert("mcpServers".into(), RawValue::from_string(format!("{{\n{}\n  }}", lines.join(",\n")))?);
    Ok(serde_json::to_string_pretty(&top)? + "\n")
}

fn merge_toml(old: &str, entry: &Entry) -> anyhow::Result<String> {
    // The library's own message quotes the line, which may hold a key.
    let mut document: DocumentMut = old.parse().map_err(|error: toml_edit::TomlError| {
        let line = old[..error.span().unwrap_or_default().start].matches('\n').count() + 1;
        anyhow::anyhow!("it is not TOML: line {line}: {}", error.message())
    })?;
    let mut unwritten = Table::new();
    unwritten.set_implicit(true);
    let servers = document.entry("mcp_servers").or_insert(Item::Table(unwritten));
    let fresh = if servers.is_inline_table() { value(toml_edit::InlineTable::new()) } else { toml_edit::table() };
    let ours = servers.as_table_like_mut().context("`mcp_servers` is not a table")?.entry(NAME).or_insert(fresh);
    anyhow::ensure!(ours.is_table_like(), "`mcp_servers.{NAME}` is not a table");
    let keeps_args = entry.keeps_args(ours.get("command").and_then(Item::as_str));
    ours["command"] = value(&entry.command);
    if !keeps_args || ours.get("args").is_none() {
        ours["args"] = value(Array::from_iter(&entry.args));
    }
    Ok(document.to_string())
}

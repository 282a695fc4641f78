//! What the binary carries: the bridge, the practice game and its maps.

use super::mapgen;
use include_dir::{Dir, include_dir};
use std::path::{Path, PathBuf};
use std::{fs, io};

pub const BRIDGE_NAME: &str = "AgentBridge";
pub const BRIDGE_VERSION: &str = "1";
pub const PRACTICE_GAME: &str = "Practice";
pub const DEFAULT_MAP: &str = mapgen::MAP_NAMES[0];

static PRACTICE: Dir = include_dir!("$CARGO_MANIFEST_DIR/practice");
static BRIDGE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/libSkirmishAI.so"));

/// Unpacks it as an engine data directory, once for each build, so that managers of different
/// versions can share a write-dir and old replays keep their game.
pub fn unpack(write_dir: &Path) -> io::Result<PathBuf> {
    let parent = write_dir.join("content");
    let root = parent.join(env!("CONTENT_HASH"));
    if root.is_dir() {
        return Ok(root);
    }
    fs::create_dir_all(&parent)?;
    let staging = tempfile::tempdir_in(&parent)?;
    let folder = |path: &str| {
        let folder = staging.path().join(path);
        fs::create_dir_all(&folder).map(|()| folder)
    };
    PRACTICE.extract(folder("games/practice.sdd")?)?;
    mapgen::write_maps(&folder("maps")?)?;
    let ai = folder(&format!("AI/Skirmish/{BRIDGE_NAME}/{BRIDGE_VERSION}"))?;
    fs::write(ai.join("libSkirmishAI.so"), BRIDGE)?;
    fs::write(ai.join("AIInfo.lua"), ai_info())?;
    match fs::rename(staging.path(), &root) {
        // Another manager was quicker.
        Err(_) if root.is_dir() => Ok(root),
        renamed => renamed.map(|()| root),
    }
}

fn ai_info() -> String {
    let entries = [
        ("shortName", BRIDGE_NAME),
        ("version", BRIDGE_VERSION),
        ("name", "Zero-K Agent"),
        ("interfaceShortName", "C"),
        ("interfaceVersion", "0.1"),
        ("loadSupported", "yes"),
    ];
    let lines = entries.map(|(key, value)| format!("  {{ key = '{key}', value = '{value}' }},\n"));
    format!("return {{\n{}}}\n", lines.concat())
}

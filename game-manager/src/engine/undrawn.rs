//! A game without the half of its rules that draws. Maps bring drawing code that fails where there are no graphics,
//! and the engine then drops the rules that play as well.

use super::archives::{self, Archive};
use std::path::Path;
use std::{fs, io};

/// In an engine's folder.
pub const ARCHIVE: &str = "games/undrawn.sdd";

pub fn name(game: &Archive) -> String {
    format!("{} undrawn", game.name)
}

/// Writes an archive of that name, which is the game but for one file, into an engine's folder.
pub fn write(game: &Archive, folder: &Path) -> io::Result<()> {
    let root = folder.join(ARCHIVE);
    let mut info = archives::mod_info(game);
    // AIs find their settings by these.
    info.retain(|key, _| ["shortname", "game", "shortgame", "version"].contains(&key.as_str()));
    info.insert("name".into(), name(game));
    let fields: String = info.iter().map(|(key, value)| format!("{key} = {value:?}, ")).collect();
    fs::create_dir_all(root.join("LuaRules"))?;
    fs::write(root.join("LuaRules/draw.lua"), "-- Nothing is drawn.\n")?;
    fs::write(root.join("modinfo.lua"), format!("return {{ {fields}modtype = 1, depend = {{ {:?} }} }}\n", game.name))
}

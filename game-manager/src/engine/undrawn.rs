//! A game without the half of its rules that draws. Maps bring drawing code that fails where there are no graphics,
//! and the engine then drops the rules that play as well.

use super::archives::{Archive, Info};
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
    let Info { shortname, game: series, shortgame, version, .. } = &game.info;
    // AIs find their settings by these.
    let kept = [("shortname", shortname), ("game", series), ("shortgame", shortgame), ("version", version)];
    let kept = kept.into_iter().filter_map(|(key, value)| Some((key, value.as_ref()?.to_string())));
    let fields: String =
        kept.chain([("name", name(game))]).map(|(key, value)| format!("{key} = {value:?}, ")).collect();
    fs::create_dir_all(root.join("LuaRules"))?;
    fs::write(root.join("LuaRules/draw.lua"), "-- Nothing is drawn.\n")?;
    fs::write(root.join("modinfo.lua"), format!("return {{ {fields}modtype = 1, depend = {{ {:?} }} }}\n", game.name))
}

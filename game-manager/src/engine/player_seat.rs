//! A player's seat. Only the game's interface can ask for `/aicontrol`, so a local widget does.

use super::content::{BRIDGE_NAME, BRIDGE_VERSION};
use std::path::Path;
use std::{fs, io};

/// What the widget logs when it asks.
pub const MARK: &str = "Agent seat: asking the host";
/// Newer games read the first key, older ones the second.
const CONFIG: &str = "return { ['Local Widgets Config'] = { useLocalWidgets = true, localWidgets = true } }\n";

pub fn install_widget(folder: &Path, commander: &str) -> io::Result<()> {
    let mut commander = commander.trim_end_matches("_base").to_owned();
    commander.retain(|c| c.is_ascii_alphanumeric() || c == '_');
    let widget = include_str!("../../widget/agent_seat.lua")
        .replace("MARK", MARK)
        .replace("BRIDGE", &format!("{BRIDGE_NAME} {BRIDGE_VERSION}"))
        .replace("COMMANDER", &commander);
    for (subfolder, name, text) in
        [("LuaUI/Config", "ZK_data.lua", CONFIG), ("LuaUI/Widgets", "agent_seat.lua", &widget)]
    {
        fs::create_dir_all(folder.join(subfolder))?;
        fs::write(folder.join(subfolder).join(name), text)?;
    }
    Ok(())
}

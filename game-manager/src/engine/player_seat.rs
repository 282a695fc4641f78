//! A player's seat. Only the game's interface can ask for `/aicontrol`, so a local widget does.

use super::content::{BRIDGE_NAME, BRIDGE_VERSION};
use super::homes::numbers;
use crate::system::files;
use std::io;
use std::path::Path;

/// What the widget logs when it asks.
pub const MARK: &str = "Agent seat: asking the host";

/// From this release on, Recoil refuses `/aicontrol` until its host allows it. The same command forbids it on an older one.
pub fn needs_leave(engine_version: &str) -> bool {
    numbers(engine_version) >= vec![2026, 6]
}

/// Newer games read the first key, older ones the second. This file hides the user's own, in the install.
fn configure(folder: &Path, has_local_widgets: bool) -> io::Result<()> {
    let keys = format!("useLocalWidgets = {has_local_widgets}, localWidgets = {has_local_widgets}");
    files::replace(
        &folder.join("LuaUI/Config/ZK_data.lua"),
        format!("return {{ ['Local Widgets Config'] = {{ {keys} }} }}\n").as_bytes(),
    )
}

/// The engine would find the user's widgets in the install, and run them.
pub fn keep_widgets_out(folder: &Path) -> io::Result<()> {
    configure(folder, false)
}

pub fn install_widget(folder: &Path, commander: &str) -> io::Result<()> {
    let mut commander = commander.trim_end_matches("_base").to_owned();
    commander.retain(|c| c.is_ascii_alphanumeric() || c == '_');
    let widget = include_str!("../../widget/agent_seat.lua")
        .replace("MARK", MARK)
        .replace("BRIDGE", &format!("{BRIDGE_NAME} {BRIDGE_VERSION}"))
        .replace("COMMANDER", &commander);
    configure(folder, true)?;
    files::replace(&folder.join("LuaUI/Widgets/agent_seat.lua"), widget.as_bytes())
}

//! Finding, starting, steering and ending engines.

pub mod archives;
pub mod autohost;
pub mod bridge_link;
mod content;
pub mod infolog;
pub mod install;
mod lua;
mod mapgen;
pub mod process;
pub mod script;

//! Starts engines and offers each game as MCP tools. `docs/architecture.md` maps the modules.

pub mod checkpoint;
pub mod doctor;
mod doorway;
pub mod engine;
mod files;
pub mod game;
pub mod gate;
pub mod housekeeping;
pub mod library;
pub mod lobby;
pub mod mcp;
mod owner;
pub mod port_check;
pub mod record;
mod sandbox;
mod scenario;
pub mod session;
pub mod storage;
pub mod web;

/// The version, and a hash of the source that it was built from.
pub const BUILD: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("SOURCE_HASH"));

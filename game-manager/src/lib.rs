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
pub mod port_check;
pub mod record;
mod sandbox;
pub mod session;
pub mod web;

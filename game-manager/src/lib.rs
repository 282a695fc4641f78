//! Starts engines and offers each game as MCP tools. `docs/architecture.md` maps the modules.

pub mod checkpoint;
pub mod doctor;
pub mod engine;
pub mod game;
pub mod gate;
pub mod lobby;
pub mod mcp;
pub mod record;
pub mod session;
pub mod web;

//! Listening on a port, and deciding who gets in. The MCP server and the dashboard share it.

pub mod auth;
pub mod listener;

//! The MCP server: it parses requests, calls the manager and formats the answers. It holds no game rules.

mod client;
mod feed;
mod feeds;
mod lobby_texts;
mod mcpl;
mod menu;
mod methods;
mod names;
mod peer;
mod server;
mod services;
mod tools;
pub(crate) mod transport;

pub use menu::{reference, tools as tool_list};

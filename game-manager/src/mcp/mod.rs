//! The front door: parses, calls the sessions, formats. It holds no game rules.

pub mod call;
mod connection;
mod feed;
mod feeds;
mod http;
mod learning;
pub mod listen;
mod lobby;
mod lobby_texts;
mod mcpl;
mod menu;
mod names;
mod peer;
mod rewind;
mod server;
mod texts;
mod tools;
mod websocket;
mod wire;

pub use menu::{reference, tools as tool_list};

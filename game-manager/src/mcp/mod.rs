//! The front door: parses, calls the sessions, formats. It holds no game rules.

pub mod call;
mod connection;
pub mod listen;
mod menu;
mod names;
mod server;
mod tools;
mod wire;

pub use menu::reference;

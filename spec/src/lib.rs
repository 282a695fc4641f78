//! The types on every wire: what a player sends and reads, and the link to the bridge.
//! This crate does no I/O.

pub mod ability;
pub mod agent;
pub mod audit;
pub mod checkpoint;
pub mod command;
pub mod error;
pub mod event;
pub mod geometry;
pub mod ids;
pub mod input;
pub mod learning;
pub mod link;
pub mod lobby;
pub mod mcpl;
pub mod observation;
pub mod plan;
pub mod result;
pub mod scenario;
pub mod select;
pub mod setup;
pub mod standing;
pub mod steering;
pub mod step;
pub mod stored;
pub mod tools;

pub use error::{Error, ErrorKind, Result};
pub use geometry::Pos;
pub use ids::{DefId, Frame, OrderId, SECOND, TeamId, UnitId, WeaponId};

//! What a player reads: short text for a model, JSON for programs, and a picture.

pub mod abilities;
pub mod arrays;
pub mod briefing;
mod canvas;
pub mod catalog;
pub mod digest;
mod economy;
pub(super) mod enemies;
mod fights;
pub mod forecast;
mod geography;
pub mod json;
pub mod map;
pub mod orders;
pub mod outcome;
pub mod picture;
pub mod plans;
mod state;
pub mod summary;
pub mod views;
pub mod window;

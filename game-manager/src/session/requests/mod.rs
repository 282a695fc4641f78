//! All that can be asked of a seat. Each request is a method of `SeatRef`, whose work is done on the game's thread.

mod briefing;
mod control;
mod orders;
mod reports;
mod scripts;
mod steering;
mod view;
mod waiting;

pub(super) use orders::land_orders;
pub use reports::Reported;
pub(super) use steering::steer_from_start;
pub use view::Form;

//! All that can be asked of a seat. Each request is a method of `SeatRef`, whose work is done on the game's thread.

mod briefing;
mod control;
mod execution;
mod orders;
mod plans;
mod players;
mod proposals;
mod reports;
mod scripts;
mod steering;
mod view;
mod waiting;

pub(super) use orders::land_orders;
pub(super) use plans::follow_plans;
pub(super) use proposals::foresee_proposals;
pub use reports::Reported;
pub use view::Form;

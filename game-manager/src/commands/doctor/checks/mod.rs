//! Each thing that we assume of the game, as a scene on the stage. None assumes a unit's figures.

mod abilities;
mod building;
mod orders;
mod start;
mod states;

use super::stage::Check;

/// Those that leave a mark on the commander or the ground come late, and the ending last.
pub fn all() -> Vec<Check> {
    [start::FIRST, orders::CHECKS, states::CHECKS, abilities::CHECKS, building::CHECKS, start::LAST].concat()
}

//! What a checkpoint keeps of a seat: what it knows, and what it has ordered. The catalogue comes from the engine
//! again, and the standing orders work out their next steps afresh.
//!
//! This and every other `Saved…` type are a stored format, and `spec/schemas/checkpoint-state.json` shows each change
//! to it. A new field needs a default, and any other change a migration in `checkpoint/migration.rs`.

use super::log::SavedLog;
use super::outbox::SavedOrder;
use super::participant::Wake;
use super::plans::Plan;
use super::scripts::SavedScript;
use super::standing::SavedStanding;
use super::world::SavedWorld;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use spec::observation::Post;
use spec::result::Stretch;
use std::collections::BTreeMap;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct SavedSeat {
    pub world: SavedWorld,
    pub log: SavedLog,
    pub standing: SavedStanding,
    /// Given, and not yet sent to the engine.
    pub unsent: Vec<SavedOrder>,
    #[serde(default)]
    pub plans: Vec<Plan>,
    pub scripts: Vec<SavedScript>,
    pub plan_board: Vec<Post>,
    /// By participant.
    pub wakes: BTreeMap<String, Wake>,
    /// Who has played it so far.
    #[serde(default)]
    pub played_by: Vec<Stretch>,
    /// The user commanded it, and its player advised.
    #[serde(default)]
    pub is_the_users: bool,
}

//! Numbers that name things, kept apart by type.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A simulation step.
pub type Frame = u32;

/// Frames in one game second.
pub const SECOND: Frame = 30;

macro_rules! id {
    ($(#[$doc:meta])* $name:ident($inner:ty)) => {
        $(#[$doc])*
        #[derive(
            Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash,
            Serialize, Deserialize, JsonSchema,
        )]
        #[serde(transparent)]
        pub struct $name(pub $inner);

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

id! {
    /// One unit. The engine deals ids at random and reuses those of the dead.
    UnitId(i32)
}
id! {
    /// A kind of unit in the running game.
    DefId(i32)
}
id! {
    /// A kind of weapon in the running game.
    WeaponId(i32)
}
id! {
    /// A team in the start script.
    TeamId(i32)
}
id! {
    /// A room in the lobby.
    BattleId(i32)
}
id! {
    /// An order on the bridge link. Ids rise in the order sent.
    OrderId(u64)
}

/// Game time as a player reads it, such as `12:05`.
pub fn clock_time(frame: Frame) -> String {
    let seconds = frame / SECOND;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

//! The link between the bridge and the manager: newline-delimited JSON on a Unix socket, one
//! connection for each engine process.

use crate::{DefId, Frame, OrderId, Pos, TeamId, UnitId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub const VERSION: u32 = 1;
/// Names the socket. Saves freeze AI options, so the path cannot be one.
pub const SOCKET_VARIABLE: &str = "SAI_BRIDGE_SOCKET";
/// Frames between ticks.
pub const TICK_FRAMES: Frame = 6;
/// The chat line that ends a [`ToBridge::Sync`].
pub const SYNC_MARK: &str = "lockstep begins";
/// Elmos to a side of a [`Ground`] cell.
pub const GROUND_CELL: f32 = 16.0;
/// Elmos to a side of a [`SeatTick::sight`] cell.
pub const SIGHT_CELL: f32 = 64.0;

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FromBridge {
    Hello {
        version: u32,
    },
    /// The bridge cannot work on this engine.
    Refused {
        reason: String,
    },
    /// A seat is starting. The engine waits for [`ToBridge::Setup`].
    Init(Box<Init>),
    Tick(Tick),
    /// The engine is saving the game, in this state.
    Saved(Tick),
    /// The engine took a seat away. After the last one the engine waits for [`ToBridge::Quit`].
    Released {
        seat: Box<SeatTick>,
        frame: Frame,
        died: bool,
    },
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ToBridge {
    Setup(Setup),
    Orders {
        team: TeamId,
        orders: Vec<Order>,
    },
    /// Play the frames that the server made before it paused, and hold at [`SYNC_MARK`].
    Sync,
    /// Play exactly this many frames, then tick and hold.
    Step {
        frames: Frame,
    },
    /// Write `Saves/<name>.ssf`. In lockstep a tick and a hold follow, at the same frame.
    Save {
        name: String,
    },
    /// End the engine cleanly, which writes the replay.
    Quit,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Init {
    pub team: TeamId,
    /// The side of each team, Gaia left out.
    pub sides: Vec<u8>,
    pub engine: String,
    pub warnings: Vec<String>,
    pub ground: Ground,
    pub spots: Vec<MetalSpot>,
    pub start_boxes: Vec<StartBox>,
    /// Our index in `start_boxes`.
    pub own_box: Option<usize>,
    pub defs: Vec<Def>,
}

/// The terrain, row by row in cells of [`GROUND_CELL`].
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Ground {
    pub columns: usize,
    pub rows: usize,
    pub heights: Vec<i16>,
    /// The engine's slope (1 minus the normal's y) in 255ths.
    pub slopes: Vec<u8>,
}

impl Ground {
    pub fn size(&self) -> Pos {
        Pos::new(self.columns as f32, self.rows as f32) * GROUND_CELL
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MetalSpot {
    pub pos: Pos,
    pub metal: f32,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct StartBox {
    pub polygons: Vec<Vec<Pos>>,
    pub recommended: Vec<Pos>,
}

/// A kind of unit, as the running game defines it.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Def {
    pub id: DefId,
    pub name: String,
    pub human_name: String,
    pub tooltip: String,
    pub cost: f32,
    pub health: f32,
    pub speed: f32,
    pub sight: f32,
    pub radar: f32,
    pub build_power: f32,
    pub build_range: f32,
    pub build_options: Vec<DefId>,
    /// The footprint in elmos, facing south.
    pub size: Pos,
    /// How far the ground under a building may be from its level.
    pub max_height_gap: f32,
    pub min_water_depth: f32,
    pub max_water_depth: f32,
    pub flies: bool,
    pub legs: Option<Legs>,
    pub weapons: Vec<Weapon>,
    pub params: BTreeMap<String, String>,
}

/// The ground that a unit can cross.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Legs {
    /// In the units of [`Ground::slopes`].
    pub max_slope: u8,
    pub lowest: i16,
    pub highest: i16,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub struct Weapon {
    pub range: f32,
    pub damage_per_second: f32,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Setup {
    pub lockstep: bool,
    /// The game comes from a save, so the events that announce its units are not news.
    pub resumed: bool,
    /// Sent to the game's rules at once, in order.
    pub rules_messages: Vec<String>,
    pub start: Option<Pos>,
    /// Read on each tick into [`SeatTick::team_params`].
    pub team_params: Vec<String>,
    /// Read for each builder into [`OwnUnit::flagged`].
    pub builder_flag: String,
    /// Read for every team into [`SeatTick::dead_teams`].
    pub dead_flag: String,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Tick {
    pub frame: Frame,
    pub seats: Vec<SeatTick>,
}

/// What happened to one seat, and what changed, since its last tick.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SeatTick {
    pub team: TeamId,
    /// The first tick of an engine: it lists everything, not only changes.
    pub full: bool,
    pub metal: Resource,
    pub energy: Resource,
    pub team_params: Vec<Option<f32>>,
    pub dead_teams: Vec<TeamId>,
    pub events: Vec<(Frame, Happening)>,
    /// Minor events dropped because the manager was not reading.
    pub events_lost: u32,
    pub units: Vec<OwnUnit>,
    pub units_gone: Vec<UnitId>,
    pub queues: Vec<(UnitId, Vec<Queued>)>,
    pub enemies: Vec<Contact>,
    pub enemies_gone: Vec<UnitId>,
    /// The command ids that units of a def take.
    pub abilities: Vec<(DefId, Vec<i32>)>,
    pub wrecks: Option<Vec<Wreck>>,
    /// The units of the other teams on our side.
    pub allies: Option<Vec<(DefId, Pos)>>,
    /// One bit a cell, row by row, lowest bit first: set where the whole cell is in sight.
    pub sight: Option<Vec<u64>>,
    /// The last order read from the link.
    pub received: OrderId,
    /// Orders read that have neither reached a queue nor been reported as rejected.
    pub unsettled: Vec<OrderId>,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
pub struct Resource {
    pub stock: f32,
    pub storage: f32,
    pub income: f32,
    pub spend: f32,
    pub demand: f32,
}

// The two kinds of row make up most of the link's traffic, hence whole numbers and short keys.

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct OwnUnit {
    pub id: UnitId,
    #[serde(rename = "d")]
    pub def: DefId,
    pub x: i32,
    pub z: i32,
    #[serde(rename = "h")]
    pub health: i32,
    /// 100 only when finished.
    #[serde(rename = "p")]
    pub percent_built: u8,
    #[serde(rename = "f")]
    pub facing: u8,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub flagged: bool,
}

/// An enemy in sight or on radar.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Contact {
    pub id: UnitId,
    #[serde(rename = "d")]
    pub def: Option<DefId>,
    pub x: i32,
    pub z: i32,
    /// Health and percent built, known only in sight.
    #[serde(rename = "s")]
    pub in_sight: Option<(i32, u8)>,
}

/// An entry in a unit's queue. A build order's `command` is its def id, negated.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Queued {
    pub command: i32,
    /// The first parameters, rounded; -1 where there are fewer.
    pub params: [i32; 4],
}

impl Queued {
    pub fn new(command: i32, params: &[f32]) -> Self {
        let params = std::array::from_fn(|i| params.get(i).map_or(-1, |p| p.round() as i32));
        Self { command, params }
    }

    pub fn built_def(&self) -> Option<DefId> {
        (self.command < 0).then_some(DefId(-self.command))
    }

    pub fn pos(&self) -> Option<Pos> {
        (self.params[2] >= 0).then(|| Pos::new(self.params[0] as f32, self.params[2] as f32))
    }

    pub fn target(&self) -> Option<UnitId> {
        (self.params[2] < 0 && self.params[0] >= 0).then_some(UnitId(self.params[0]))
    }

    /// Whether the engine takes the two for one order, and so cancels it when queued again.
    pub fn same_order(&self, other: &Self) -> bool {
        const ENGINE_CANCEL_DISTANCE: f32 = 17.0;
        self.command == other.command
            && match (self.pos(), other.pos()) {
                (Some(a), Some(b)) => a.distance(b) < ENGINE_CANCEL_DISTANCE,
                _ => self.params[0] == other.params[0],
            }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Wreck {
    pub pos: Pos,
    pub metal: f32,
}

/// A unit as the seat knew it when something happened.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub struct Seen {
    pub id: UnitId,
    pub def: Option<DefId>,
    pub pos: Option<Pos>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Happening {
    Created {
        unit: Seen,
        builder: Option<Seen>,
    },
    Finished(Seen),
    Idle(Seen),
    MoveFailed(Seen),
    Damaged {
        unit: Seen,
        attacker: Option<Seen>,
        damage: f32,
    },
    Destroyed {
        unit: Seen,
        attacker: Option<Seen>,
    },
    EnemyEnterLos(Seen),
    EnemyLeaveLos(Seen),
    EnemyEnterRadar(Seen),
    EnemyDestroyed {
        unit: Seen,
        attacker: Option<Seen>,
    },
    CommandFinished {
        unit: Seen,
        command_id: i32,
        topic: i32,
    },
    Chat {
        player: i32,
        /// `None` for a spectator.
        team: Option<TeamId>,
        text: String,
    },
    Rejected {
        order: OrderId,
        unit: Option<UnitId>,
        why: Rejection,
    },
    /// The first site of a build order was blocked, and a later one was taken.
    SiteMoved {
        order: OrderId,
        pos: Pos,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Rejection {
    NotOurUnit,
    BadArgument,
    SiteBlocked,
    /// The engine took the order, yet it never reached the unit's queue.
    Dropped,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Order {
    pub id: OrderId,
    pub units: Vec<UnitId>,
    pub action: Action,
    pub mode: Mode,
    /// Watch for the order in each unit's queue, and report it if it never comes.
    pub confirm: bool,
}

/// What an order does to the orders that a unit has.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    Replace,
    Append,
    /// It takes no place in the queue, as with a change of state.
    Aside,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// An engine or game command, by id.
    Command {
        id: u16,
        params: Vec<f32>,
    },
    /// Build on the first of `sites` that the engine allows.
    Build {
        def: DefId,
        sites: Vec<Pos>,
        facing: u8,
    },
    /// Add to a factory's queue.
    Produce {
        def: DefId,
        count: u16,
    },
    Say {
        text: String,
        allies_only: bool,
    },
    RulesMessage(String),
}

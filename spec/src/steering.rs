//! What a person sees of the games and their agents, and how they steer them.

use crate::command::Receipt;
use crate::observation::{Attendance, GameSummary};
use crate::setup::Supervision;
use crate::{Frame, Pos, UnitId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The key under `capabilities.experimental` for an [`AgentOffer`]. A client that declares it is sent [`Control`].
pub const AGENT_CAPABILITY: &str = "zk/agent";
/// A notification to an agent, with a [`Control`] as its params.
pub const CONTROL_METHOD: &str = "agent/control";
/// A request on stdio with a [`Linger`], from a client that is about to exit. The answer says whether the manager stays.
pub const LINGER_METHOD: &str = "dashboard/linger";
/// With `--join -`, an agent prints this and its player's name once it can play, and then reads the id of its seat.
pub const READY_TO_JOIN: &str = "Ready to play as ";

#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub struct Linger {
    /// Even if no browser has come yet.
    pub in_any_case: bool,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct AgentOffer {
    pub state: AgentState,
    /// Its own code starts games and keeps the clock, so the texts for its model speak of neither.
    pub manages_games: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Start,
    Pause,
    Resume,
    Stop,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum Control {
    Start,
    Pause,
    Resume,
    Stop,
    /// It also heads every report. Empty content lifts it.
    Directive {
        content: String,
    },
    /// To be answered with a report of the kind `discussion`.
    Discuss {
        content: String,
    },
}

impl From<Action> for Control {
    fn from(action: Action) -> Self {
        match action {
            Action::Start => Self::Start,
            Action::Pause => Self::Pause,
            Action::Resume => Self::Resume,
            Action::Stop => Self::Stop,
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum AgentState {
    /// To be started.
    Waiting,
    #[default]
    Running,
    Paused,
    Stopped,
}

impl AgentState {
    pub fn after(self, control: &Control) -> Self {
        match (self, control) {
            (_, Control::Stop) => Self::Stopped,
            (Self::Waiting | Self::Paused, Control::Start | Control::Resume) => Self::Running,
            (Self::Running, Control::Pause) => Self::Paused,
            _ => self,
        }
    }
}

/// The answer of `GET /api/state`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Overview {
    pub games: Vec<SteeredGame>,
    pub agents: Vec<AgentView>,
    /// For the next game to start.
    pub directive: Option<String>,
    /// For the next game too, if the person has chosen one.
    pub supervision: Option<Supervision>,
    pub may_steer: bool,
    /// Why the last game that was asked for did not start.
    pub failed_start: Option<String>,
    pub unfogging: Option<Unfogging>,
}

/// An engine is playing a game's replay, to lift its fog.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Unfogging {
    pub game: String,
    pub percent: u8,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SteeredGame {
    #[serde(flatten)]
    pub summary: GameSummary,
    #[serde(flatten)]
    pub steering: SeatSteering,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SeatSteering {
    pub directive: Option<String>,
    pub supervision: Supervision,
    pub approvals: Vec<Batch>,
    /// The oldest first. It holds no clock.
    pub advice: Vec<Batch>,
    /// The units that are the person's until their order is done.
    pub reserved: Vec<UnitId>,
    pub attendance: Attendance,
    /// Those who command the seat, are still there and are not waiting.
    pub thinking: Vec<String>,
    pub is_rewinding: bool,
}

/// Orders that wait for a yes, or advice that has been neither followed nor dismissed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Batch {
    pub id: u32,
    pub participant: String,
    /// When it was proposed.
    pub frame: Frame,
    pub commands: Vec<serde_json::Value>,
    /// Those of the commands that have been answered by themselves, counted from 0.
    pub answered: Vec<usize>,
    /// One for each command.
    pub foreseen: Vec<Foreseen>,
}

/// What a command would do if it were given now.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Foreseen {
    pub receipt: Receipt,
    /// Those that it names.
    pub places: Vec<Pos>,
    /// It gives the game up, or destroys our own units.
    pub is_grave: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AgentView {
    pub name: String,
    pub state: AgentState,
    pub game: Option<String>,
    /// The answer that its model is writing.
    pub thinking: String,
    /// Why its model cannot be asked just now; empty if it can.
    pub trouble: String,
}

//! What a person sees of the games and their agents, and how they steer them.

use crate::observation::GameSummary;
use crate::setup::Supervision;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The key under `capabilities.experimental` for an [`AgentOffer`]. A client that declares it is sent [`Control`].
pub const AGENT_CAPABILITY: &str = "zk/agent";
/// A notification to an agent, with a [`Control`] as its params.
pub const CONTROL_METHOD: &str = "agent/control";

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
    pub may_steer: bool,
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
}

/// Orders that wait for a yes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Batch {
    pub id: u32,
    pub participant: String,
    pub commands: Vec<serde_json::Value>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AgentView {
    pub name: String,
    pub state: AgentState,
    pub game: Option<String>,
    /// The answer that its model is writing.
    pub thinking: String,
}

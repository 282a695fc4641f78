//! Scripts and lessons: the arguments of their tools, and what those answer.

use crate::tools::Target;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A request with a [`Verdict`] as its params. It is no tool, so that a model cannot promote its own script.
pub const PROMOTE_METHOD: &str = "script/promote";

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct Script {
    #[serde(flatten)]
    pub target: Target,
    /// Default run; without a name, list.
    pub action: Option<ScriptAction>,
    /// Without source: one from the library, such as kite or kite@2.
    pub name: Option<String>,
    pub source: Option<String>,
}

impl Script {
    pub fn action(&self) -> ScriptAction {
        let is_named = self.name.is_some() || self.source.is_some();
        self.action.unwrap_or(if is_named { ScriptAction::Run } else { ScriptAction::List })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ScriptAction {
    Run,
    List,
    Stop,
    Save,
    Show,
    Api,
}

/// The JSON answer of `game_script` to `list`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Scripts {
    /// Those of the game.
    pub scripts: Vec<ScriptView>,
    pub library: Vec<Shelf>,
    /// The library's.
    pub folder: String,
    /// Scripts of the library that could not be read, each with the cause.
    pub unreadable: Vec<String>,
}

/// The JSON answer of `game_script` to `run` and `stop`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ScriptView {
    pub name: String,
    pub owner: String,
    pub status: ScriptStatus,
    /// Why it failed, with the line.
    pub error: Option<String>,
    /// Its line in the report.
    pub note: Option<String>,
    /// The last lines that it printed.
    pub printed: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ScriptStatus {
    Running,
    /// It has no handler, so it ran once.
    Done,
    Stopped,
    Failed,
}

/// One script in the library.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Shelf {
    pub name: String,
    /// The first line of its opening comment.
    pub about: String,
    /// Version 0 is built in.
    pub versions: Vec<u32>,
    /// The last to be promoted, or else the built-in one.
    pub current: Option<u32>,
    pub verdicts: Vec<Verdict>,
}

/// The JSON answer of `game_script` to `save` and `show`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Edition {
    pub name: String,
    /// Null for one that is not from the library, or is native.
    pub version: Option<u32>,
    /// Null for a native one.
    pub source: Option<String>,
}

/// What the trial of a candidate came to.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Verdict {
    pub name: String,
    pub version: u32,
    /// The version that it played against; null for no script.
    pub against: Option<u32>,
    pub promoted: bool,
    pub evidence: String,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct Lessons {
    #[serde(flatten)]
    pub target: Target,
    pub action: Option<LessonAction>,
    /// add: one or two sentences of advice.
    pub text: Option<String>,
    /// confirm, contradict: the lesson.
    pub id: Option<String>,
    /// The moment of the game that shows it, such as 4:30.
    pub time: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LessonAction {
    Read,
    Guide,
    Review,
    Add,
    Confirm,
    Contradict,
}

/// The JSON answer of `game_lessons`, to all but `guide` and `review`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LessonList {
    pub lessons: Vec<LessonView>,
    /// Files that could not be read, each with the cause.
    pub unreadable: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LessonView {
    pub id: String,
    pub text: String,
    /// It is given only in this game.
    pub game: Option<String>,
    pub map: Option<String>,
    pub opponent: Option<String>,
    /// Each cites a game and a time.
    pub support: Vec<String>,
    pub contradictions: Vec<String>,
    pub retired: bool,
}

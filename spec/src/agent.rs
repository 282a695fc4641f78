//! What an agent tells the manager about itself. These messages are not tools.

use crate::Frame;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

/// A request or a notification, with a [`Report`] as its params.
pub const REPORT_METHOD: &str = "agent/report";

/// One answer from a model, and what came of it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Report {
    /// Not needed while there is only one.
    pub game: Option<String>,
    pub kind: ReportKind,
    pub model: String,
    /// The frame of the last report that the model had read.
    pub frame_seen: Frame,
    /// The frame by which its orders had been given.
    pub frame_applied: Frame,
    pub wall_ms: u32,
    pub tokens: Tokens,
    /// The text that was new to the model, besides the results of its last calls.
    pub prompt: String,
    /// Its commentary.
    pub text: String,
    pub calls: Vec<CallReport>,
    /// What its tokens cost, in the currency of the user's prices.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<f64>,
    #[serde(flatten)]
    pub provenance: Provenance,
    /// The model was sent nothing from before this answer.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub opens_context: bool,
    /// Holds until another report has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preamble: Option<Preamble>,
}

/// What is known of how an answer came about.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Provenance {
    pub endpoint: Option<String>,
    /// The model's name as the server gave it.
    pub answered_as: Option<String>,
    /// The server's `system_fingerprint`.
    pub fingerprint: Option<String>,
    /// As much of it as the server shows.
    pub reasoning: Option<String>,
    /// They are among the tokens of output.
    pub reasoning_tokens: Option<u32>,
}

/// What every request to the model starts with.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Preamble {
    pub instructions: String,
    pub tools: Vec<ToolSpec>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ToolSpec {
    pub name: String,
    pub description: String,
    pub schema: serde_json::Value,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ReportKind {
    #[default]
    Decision,
    /// The model's notes for its next context.
    Summary,
    /// An answer that was paid for and could not be used.
    Discarded,
    /// An answer to a person's question.
    Discussion,
    /// What one alternative of an experiment came to.
    Trial,
    /// The model's look back at a finished game.
    Review,
    /// `text` is what the model has written so far. It is shown, and not recorded.
    Partial,
    /// `text` is why the model cannot be asked just now. It is shown until the model writes again, and not recorded.
    Trouble,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CallReport {
    pub tool: String,
    /// As the model wrote them, so not always JSON.
    pub arguments: String,
    pub result: String,
    pub failed: bool,
}

/// No token is counted twice: `input` is what the cache had no part in.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Tokens {
    pub input: u32,
    pub cache_read: u32,
    pub cache_write: u32,
    pub output: u32,
}

impl Tokens {
    pub fn total(self) -> u64 {
        [self.input, self.cache_read, self.cache_write, self.output].map(u64::from).iter().sum()
    }
}

impl std::ops::AddAssign for Tokens {
    fn add_assign(&mut self, other: Self) {
        self.input = self.input.saturating_add(other.input);
        self.cache_read = self.cache_read.saturating_add(other.cache_read);
        self.cache_write = self.cache_write.saturating_add(other.cache_write);
        self.output = self.output.saturating_add(other.output);
    }
}

impl std::fmt::Display for Tokens {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (total, Self { cache_read, output, .. }) = (self.total(), *self);
        write!(f, "{total} tokens ({} in, {cache_read} of them cached; {output} out)", total - u64::from(output))
    }
}

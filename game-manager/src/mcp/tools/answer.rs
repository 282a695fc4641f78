//! What a tool answers, and the form that this takes in MCP.

use rmcp::model::{CallToolResult, ContentBlock};
use serde::Serialize;
use spec::input::to_json;
use spec::tools::{Format, Prose};

pub enum Answer {
    Text(String),
    /// An object, already written out.
    Json(String),
    /// Not to be sent as structured content too.
    Blocks(Vec<ContentBlock>),
}

impl Answer {
    pub fn of<T: Serialize>(format: Format, view: &T, text: impl FnOnce(&T) -> String) -> Self {
        match format {
            Format::Json => Self::Json(to_json(view)),
            Format::Text => Self::Text(text(view)),
        }
    }

    pub fn prose(format: Format, text: String) -> Self {
        Self::of(format, &Prose { text }, |prose| prose.text.clone())
    }

    /// `written` is in that format.
    pub fn written(format: Format, written: String) -> Self {
        if format == Format::Json { Self::Json(written) } else { Self::Text(written) }
    }
}

/// A tool that has an output schema must always give structured content, so its text is given as that too.
impl From<Answer> for CallToolResult {
    fn from(answer: Answer) -> Self {
        let (text, structured) = match answer {
            Answer::Blocks(blocks) => return Self::success(blocks),
            Answer::Text(text) => (text.clone(), serde_json::to_value(Prose { text })),
            Answer::Json(json) => (json.clone(), serde_json::from_str(&json)),
        };
        let mut result = Self::success(vec![ContentBlock::text(text)]);
        result.structured_content = structured.ok();
        result
    }
}

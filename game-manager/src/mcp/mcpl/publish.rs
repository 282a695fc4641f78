//! Tells commands from prose. Hosts may publish everything that the model says.

use serde_json::Value;
use spec::input::shorten;
use spec::mcpl::Content;
use spec::{Error, error};

pub enum Published {
    Commands(Vec<Value>),
    /// It was meant as a command, but is not JSON.
    Broken {
        text: String,
        error: Error,
    },
    Prose,
}

pub fn read(content: &Content) -> Published {
    let texts: Vec<&str> = match content {
        Content::Text(text) => vec![text],
        Content::Blocks(blocks) => blocks.iter().map(|block| block.text.as_str()).collect(),
    };
    let mut commands = Vec::new();
    for text in texts.into_iter().map(unfenced).filter(|text| looks_like_json(text)) {
        for value in serde_json::Deserializer::from_str(text).into_iter() {
            match value {
                Ok(Value::Array(list)) => commands.extend(list),
                Ok(Value::Object(mut fields))
                    if fields.len() == 1 && fields.get("commands").is_some_and(Value::is_array) =>
                {
                    commands.extend(fields["commands"].as_array_mut().into_iter().flat_map(std::mem::take));
                }
                Ok(command) => commands.push(command),
                Err(error) => {
                    return Published::Broken {
                        text: shorten(text, 200),
                        error: error!(Invalid, "not JSON, so nothing was done: {error}"),
                    };
                }
            }
        }
    }
    if commands.is_empty() { Published::Prose } else { Published::Commands(commands) }
}

/// A code fence around the whole text is no part of it. A command quoted inside prose stays prose.
fn unfenced(text: &str) -> &str {
    let text = text.trim();
    let inside = text.strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    inside.map_or(text, |inside| inside.trim_start_matches(char::is_alphabetic).trim())
}

fn looks_like_json(text: &str) -> bool {
    text.strip_prefix('[').unwrap_or(text).trim_start().starts_with('{')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count(text: &str) -> Option<usize> {
        match read(&Content::Text(text.into())) {
            Published::Commands(commands) => Some(commands.len()),
            Published::Prose => Some(0),
            Published::Broken { .. } => None,
        }
    }

    #[test]
    fn commands_are_told_from_prose() {
        assert_eq!(count(r#" {"type":"pause"} "#), Some(1));
        assert_eq!(count("```json\r\n[{\"type\":\"pause\"}, {}]\r\n```"), Some(2));
        assert_eq!(count("{\"type\":\"pause\"}\n{\"commands\":[{},{}]}"), Some(3));
        assert_eq!(count(r#"I could send {"type":"resign"} but will not."#), Some(0));
        assert_eq!(count("[thinking] hold on"), Some(0));
        assert_eq!(count(r#"{"type":"pause"} {"type": move}"#), None);
    }
}

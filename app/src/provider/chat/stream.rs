//! Builds an answer from its chunks.

use super::calls::Calls;
use super::pieces::{join_fields, join_items};
use super::plain_answer;
use crate::console::Voice;
use crate::provider::{Failure, Reader, Reply, event, usage};
use serde_json::{Map, Value, json};
use spec::agent::Tokens;

#[derive(Default)]
pub struct Stream {
    /// Text, and whatever else a server puts there.
    content: Vec<Value>,
    calls: Calls,
    /// The other fields of the answer.
    extras: Map<String, Value>,
    /// From either of the two end marks; some servers send only one.
    ending: Option<String>,
    tokens: Tokens,
}

fn text_of(parts: &[Value]) -> String {
    parts.iter().filter(|part| part["type"] == "text").filter_map(|part| part["text"].as_str()).collect()
}

impl Stream {
    fn add_content(&mut self, content: &Value, heard: &mut dyn FnMut(Voice, &str)) {
        let as_part =
            |part: &Value| if part.is_string() { json!({"type": "text", "text": part}) } else { part.clone() };
        let parts: Vec<Value> = match content {
            Value::Array(parts) => parts.iter().map(as_part).collect(),
            Value::String(text) if !text.is_empty() => vec![as_part(content)],
            _ => return,
        };
        for thoughts in parts.iter().filter_map(|part| part["thinking"].as_array()) {
            heard(Voice::Thinking, &text_of(thoughts));
        }
        heard(Voice::Speaking, &text_of(&parts));
        join_items(&mut self.content, &parts);
    }
}

impl Reader for Stream {
    fn read(&mut self, data: &str, heard: &mut dyn FnMut(Voice, &str)) -> Result<bool, Failure> {
        if data.trim() == "[DONE]" {
            self.ending.get_or_insert("no reason".into());
            return Ok(true);
        }
        let chunk = event(data)?;
        if let Some(used) = [&chunk["usage"], &chunk["x_groq"]["usage"]].into_iter().find(|used| used.is_object()) {
            self.tokens = usage(used, ["prompt_tokens", "completion_tokens"]);
        }
        let choice = &chunk["choices"][0];
        let delta = choice.get("delta").unwrap_or(&choice["message"]);
        if let Some(thought) = delta["reasoning"].as_str().or(delta["reasoning_content"].as_str()) {
            heard(Voice::Thinking, thought);
        }
        self.add_content(&delta["content"], heard);
        for piece in delta["tool_calls"].as_array().into_iter().flatten() {
            self.calls.add(piece)?;
        }
        let fields = delta.as_object().into_iter().flatten();
        join_fields(
            &mut self.extras,
            fields.filter(|(name, _)| !["role", "content", "tool_calls"].contains(&name.as_str())),
        );
        if let Some(reason) = choice["finish_reason"].as_str().filter(|reason| !reason.is_empty()) {
            self.ending = Some(reason.into());
        }
        Ok(false)
    }

    fn tokens(&self) -> Tokens {
        self.tokens
    }

    fn finish(&mut self) -> Result<Reply, Failure> {
        let Self { content, calls, extras, ending, .. } = std::mem::take(self);
        let ending = ending.filter(|reason| reason != "error").ok_or_else(Failure::broke_off)?;
        let (text, (calls, call_extras)) = (text_of(&content), calls.finish());
        if ending == "content_filter" || (text.trim().is_empty() && calls.is_empty()) {
            return Err(Failure::Unusable(format!("it stopped with {ending} and nothing to use")));
        }
        let mut raw = plain_answer(&text, &calls);
        if content.iter().any(|part| part["type"] != "text") {
            raw["content"] = content.into();
        }
        for (name, value) in extras {
            raw[name] = value;
        }
        for (index, extras) in call_extras.into_iter().enumerate() {
            for (name, value) in extras {
                raw["tool_calls"][index][name] = value;
            }
        }
        Ok(Reply { text, calls, raw, ..Reply::default() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answer(deltas: &[Value], ends: &[&str]) -> Result<Reply, Failure> {
        let mut stream = Stream::default();
        let chunks = deltas.iter().map(|delta| json!({"choices": [{"delta": delta}]}).to_string());
        for data in chunks.chain(ends.iter().map(|&end| end.into())) {
            stream.read(&data, &mut |_, _| {})?;
        }
        stream.finish()
    }

    const STOP: &str = r#"{"choices": [{"delta": {}, "finish_reason": "stop"}]}"#;

    #[test]
    fn either_end_mark_completes_an_answer() {
        let words = [json!({"content": "Go."})];
        for ends in [&[STOP][..], &["[DONE]"], &[STOP, "[DONE]"]] {
            assert_eq!(answer(&words, ends).unwrap().text, "Go.");
        }
        assert_eq!(answer(&words, &[]).err(), Some(Failure::broke_off()));
    }

    #[test]
    fn content_in_chunks_is_read_and_its_thoughts_go_back() {
        let text = |text| json!({"type": "text", "text": text});
        let thought = |words| json!({"type": "thinking", "thinking": [text(words)]});
        let deltas = [json!([thought("H")]), json!([thought("m")]), json!([text("G")]), json!("o.")];
        let reply = answer(&deltas.map(|content| json!({"content": content})), &[STOP]).unwrap();
        assert_eq!((&*reply.text, &reply.raw["content"]), ("Go.", &json!([thought("Hm"), text("Go.")])));
    }

    #[test]
    fn thoughts_that_only_the_total_counts_are_output() {
        let mut stream = Stream::default();
        let used =
            json!({"prompt_tokens": 100, "prompt_cache_hit_tokens": 60, "completion_tokens": 5, "total_tokens": 130});
        stream.read(&json!({"usage": used}).to_string(), &mut |_, _| {}).unwrap();
        assert_eq!(stream.tokens(), Tokens { input: 40, cache_read: 60, cache_write: 0, output: 30 });
    }
}

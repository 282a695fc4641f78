//! The Chat Completions API, as OpenAI, Groq and local servers speak it.

use super::server::Server;
use super::{Call, Failure, Model, Reader, Reply, Request, count, event, replayable, slot};
use crate::console::Voice;
use crate::settings::Provider;
use anyhow::bail;
use reqwest::Method;
use serde_json::{Value, json};
use spec::agent::Tokens;

/// The model's name, which a server with only one need not be told, and what is listed for it.
pub async fn facts(server: &Server, name: Option<&str>) -> anyhow::Result<(String, Value)> {
    let answer = server.probe(Method::GET, "/models").await?;
    if server.is_public("/models").await {
        // A request with no messages is refused either way, but for a wrong key first.
        server.probe(Method::POST, "/chat/completions").await?;
    }
    let listed = answer["data"].as_array().map_or(&[][..], Vec::as_slice);
    let id = |facts: &Value| facts["id"].as_str().unwrap_or_default().to_owned();
    match (name, listed) {
        (None, [only]) => Ok((id(only), only.clone())),
        (None, _) => {
            let some: Vec<String> = listed.iter().take(8).map(id).collect();
            bail!("set MODEL; the server lists {} models: {}", listed.len(), some.join(", "))
        }
        // Servers also answer to names that they do not list.
        (Some(name), _) => {
            Ok((name.into(), listed.iter().find(|facts| id(facts) == name).cloned().unwrap_or_default()))
        }
    }
}

pub fn body(model: &Model, request: &Request) -> Value {
    let mut messages = vec![json!({"role": "system", "content": request.system})];
    let mut calls: &[Call] = &[];
    for exchange in request.history.iter().chain([request.next]) {
        messages
            .extend(calls.iter().map(|call| json!({"role": "tool", "tool_call_id": call.id, "content": call.result})));
        // Only a user's message may hold a picture.
        let pictures = calls.iter().filter_map(|call| call.picture.as_ref()).chain(&exchange.picture);
        let image = |data| json!({"type": "image_url", "image_url": {"url": format!("data:image/png;base64,{data}")}});
        let mut parts: Vec<Value> = pictures.map(image).collect();
        let has_text = !exchange.prompt.is_empty();
        if !parts.is_empty() {
            parts.extend(has_text.then(|| json!({"type": "text", "text": exchange.prompt})));
            messages.push(json!({"role": "user", "content": parts}));
        } else if has_text {
            messages.push(json!({"role": "user", "content": exchange.prompt}));
        }
        messages.extend((!exchange.reply.is_null()).then(|| exchange.reply.clone()));
        calls = &exchange.calls;
    }
    let tools = request.tools.iter().map(|tool| {
        json!({"type": "function", "function": {"name": tool.name, "description": tool.description, "parameters": tool.schema}})
    });
    let mut body = json!({
        "model": model.name,
        "max_completion_tokens": request.most_output,
        "stream": true,
        "tools": tools.collect::<Vec<_>>(),
        "messages": messages,
    });
    if model.provider != Provider::Groq {
        body["stream_options"] = json!({"include_usage": true});
    }
    if let Some(effort) = &model.effort {
        body["reasoning_effort"] = effort.clone().into();
    }
    body
}

#[derive(Default)]
pub struct Stream {
    text: String,
    calls: Vec<Call>,
    finish_reason: Option<String>,
    tokens: Tokens,
}

impl Stream {
    fn add_to_call(&mut self, piece: &Value) -> Result<(), Failure> {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        // Some servers number no piece, and send each call whole.
        let unnumbered = self.calls.len().saturating_sub(usize::from(piece["function"]["name"].is_null()));
        let call = slot(&mut self.calls, piece["index"].as_u64().map_or(unnumbered, |index| index as usize))?;
        for (field, value) in [(&mut call.id, &piece["id"]), (&mut call.tool, &piece["function"]["name"])] {
            if field.is_empty() {
                *field = text(value);
            }
        }
        call.arguments += &text(&piece["function"]["arguments"]);
        Ok(())
    }
}

impl Reader for Stream {
    fn read(&mut self, data: &str, heard: &mut dyn FnMut(Voice, &str)) -> Result<bool, Failure> {
        if data.trim() == "[DONE]" {
            return Ok(true);
        }
        let chunk = event(data)?;
        if let Some(usage) = [&chunk["usage"], &chunk["x_groq"]["usage"]].into_iter().find(|usage| usage.is_object()) {
            let number = |value| count(value).unwrap_or(0);
            let cache_read = number(&usage["prompt_tokens_details"]["cached_tokens"]);
            let input = number(&usage["prompt_tokens"]).saturating_sub(cache_read);
            self.tokens = Tokens { input, cache_read, cache_write: 0, output: number(&usage["completion_tokens"]) };
        }
        let (choice, delta) = (&chunk["choices"][0], &chunk["choices"][0]["delta"]);
        if let Some(thought) = delta["reasoning"].as_str().or(delta["reasoning_content"].as_str()) {
            heard(Voice::Thinking, thought);
        }
        if let Some(piece) = delta["content"].as_str() {
            self.text += piece;
            heard(Voice::Speaking, piece);
        }
        delta["tool_calls"].as_array().into_iter().flatten().try_for_each(|piece| self.add_to_call(piece))?;
        self.finish_reason = choice["finish_reason"].as_str().map(String::from).or(self.finish_reason.take());
        Ok(false)
    }

    fn tokens(&self) -> Tokens {
        self.tokens
    }

    fn finish(&mut self) -> Result<Reply, Failure> {
        let reason = self.finish_reason.take().ok_or_else(|| Failure::passing("the answer broke off"))?;
        let (text, mut calls) = (std::mem::take(&mut self.text), std::mem::take(&mut self.calls));
        calls.retain(|call| !call.tool.is_empty());
        if reason == "content_filter" || (text.trim().is_empty() && calls.is_empty()) {
            return Err(Failure::Unusable(format!("it stopped with {reason} and nothing to use")));
        }
        for call in calls.iter_mut().filter(|call| call.id.is_empty()) {
            call.id = std::iter::repeat_with(fastrand::alphanumeric).take(9).collect();
        }
        let mut raw = json!({"role": "assistant", "content": text});
        if !calls.is_empty() {
            let function =
                |call: &Call| json!({"name": call.tool, "arguments": replayable(&call.arguments).to_string()});
            raw["tool_calls"] = calls
                .iter()
                .map(|call| json!({"id": call.id, "type": "function", "function": function(call)}))
                .collect();
        }
        Ok(Reply { text, calls, raw })
    }
}

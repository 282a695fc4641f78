//! OpenAI's Responses API. The server keeps nothing, so its reasoning goes back to it, encrypted, with each request.

use super::habits::Habits;
use super::{Addressee, Call, Exchange, Failure, MOST_BLOCKS, Reader, Reply, Request};
use super::{data_url, event, replayable, too_many_parts, usage};
use crate::console::Voice;
use serde_json::{Value, json};
use spec::agent::Tokens;

pub fn body(model: &Addressee, habits: &Habits, request: &Request) -> Value {
    let mut input = Vec::new();
    let mut calls: &[Call] = &[];
    for exchange in request.history.iter().chain([request.next]) {
        for call in calls {
            input.push(json!({"type": "function_call_output", "call_id": call.id, "output": call.result}));
        }
        let pictures = calls.iter().filter_map(|call| call.picture.as_ref()).chain(&exchange.picture);
        let image = |data: &String| json!({"type": "input_image", "detail": "auto", "image_url": data_url(data)});
        let mut parts: Vec<Value> = pictures.map(image).collect();
        if !exchange.prompt.is_empty() {
            parts.push(json!({"type": "input_text", "text": exchange.prompt}));
        }
        if !parts.is_empty() {
            input.push(json!({"role": "user", "content": parts}));
        }
        input.extend(items_of(exchange));
        calls = &exchange.calls;
    }
    // Strict mode would have the model write every field of every order.
    let tools = request.tools.iter().map(|tool| {
        json!({"type": "function", "name": tool.name, "description": tool.description, "parameters": tool.schema, "strict": false})
    });
    let mut body = json!({
        "model": model.name,
        "max_output_tokens": request.most_output,
        "stream": true,
        "store": false,
        "include": ["reasoning.encrypted_content"],
        "instructions": request.system,
        "tools": tools.collect::<Vec<_>>(),
        "input": input,
    });
    if let Some(effort) = model.effort {
        body["reasoning"]["effort"] = effort.into();
    }
    if habits.gives_summaries {
        body["reasoning"]["summary"] = "auto".into();
    }
    habits.strip(&mut body);
    body
}

/// As they came, unless that was through Chat Completions.
fn items_of(exchange: &Exchange) -> Vec<Value> {
    if let Value::Array(items) = &exchange.reply {
        return items.clone();
    }
    let calls = exchange.calls.iter().map(|call| {
        let arguments = replayable(&call.arguments).to_string();
        json!({"type": "function_call", "call_id": call.id, "name": call.tool, "arguments": arguments})
    });
    let words = (!exchange.text.is_empty()).then(|| json!({"role": "assistant", "content": exchange.text}));
    words.into_iter().chain(calls).collect()
}

#[derive(Default)]
pub struct Stream {
    items: Vec<Value>,
    /// Why it ended, once it has.
    ending: Option<String>,
    tokens: Tokens,
}

impl Reader for Stream {
    fn read(&mut self, data: &str, heard: &mut dyn FnMut(Voice, &str)) -> Result<bool, Failure> {
        let event = event(data)?;
        let (piece, response) = (event["delta"].as_str().unwrap_or_default(), &event["response"]);
        match event["type"].as_str().unwrap_or_default() {
            "response.output_text.delta" => heard(Voice::Speaking, piece),
            "response.reasoning_summary_text.delta" | "response.reasoning_text.delta" => heard(Voice::Thinking, piece),
            "response.output_item.done" if self.items.len() >= MOST_BLOCKS => return Err(too_many_parts()),
            "response.output_item.done" => self.items.push(event["item"].clone()),
            "response.completed" | "response.incomplete" => {
                self.tokens = usage(&response["usage"], ["input_tokens", "output_tokens"]);
                self.ending = Some(response["incomplete_details"]["reason"].as_str().unwrap_or("completed").into());
            }
            _ => {}
        }
        Ok(self.ending.is_some())
    }

    fn tokens(&self) -> Tokens {
        self.tokens
    }

    fn finish(&mut self) -> Result<Reply, Failure> {
        let ending = self.ending.take().ok_or_else(Failure::broke_off)?;
        let (mut items, mut texts, mut calls) = (std::mem::take(&mut self.items), Vec::new(), Vec::new());
        // The API takes no reasoning back without what followed it.
        while items.pop_if(|item| item["type"] == "reasoning").is_some() {}
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        for item in &mut items {
            if item["type"] == "message" {
                texts.extend(item["content"].as_array().into_iter().flatten().map(|part| text(&part["text"])));
            } else if item["type"] == "function_call" {
                let (id, tool, arguments) = (text(&item["call_id"]), text(&item["name"]), text(&item["arguments"]));
                if serde_json::from_str::<Value>(&arguments).is_err() {
                    item["arguments"] = "{}".into();
                }
                calls.push(Call { id, tool, arguments, ..Call::default() });
            }
        }
        let text = texts.join("\n");
        if ending == "content_filter" || (text.trim().is_empty() && calls.is_empty()) {
            return Err(Failure::Unusable(format!("it stopped with {ending} and nothing to use")));
        }
        Ok(Reply { text, calls, raw: items.into(), ..Reply::default() })
    }
}

//! How one server differs from the next. What is known of a provider is the start, and refusals teach the rest, since
//! the same model is served under many names.

use crate::settings::Provider;
use serde_json::Value;
use std::collections::BTreeSet;

const OUTPUT_LIMITS: [&str; 2] = ["max_completion_tokens", "max_tokens"];
/// Fields of a request that we can do without.
const DISPENSABLE: [&str; 3] = ["stream_options", "include", "cache_control"];
/// Those of an answer and its calls that every server takes back.
const USUAL_FIELDS: [&str; 6] = ["role", "content", "tool_calls", "id", "type", "function"];
const DISOWNING: [&str; 8] = [
    "unsupported",
    "not supported",
    "unknown",
    "unrecogni",
    "unexpected",
    "extra_forbidden",
    "not permitted",
    "not allowed",
];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Api {
    Messages,
    Responses,
    Chat,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Habits {
    pub api: Api,
    /// It takes no user's turn straight after a tool's result.
    pub alternates_strictly: bool,
    /// It can be asked for the reasoning in words. OpenAI refuses an organisation that it has not verified.
    pub gives_summaries: bool,
    /// The name for the limit on an answer that is tried first.
    first_limit: usize,
    unwanted: BTreeSet<String>,
}

impl Habits {
    pub fn of(provider: Provider, has_responses: bool) -> Self {
        let unwanted: &[&str] = match provider {
            Provider::Groq => &["stream_options", "channel"],
            Provider::Mistral => &["stream_options"],
            _ => &[],
        };
        Self {
            api: match provider {
                Provider::Anthropic | Provider::Haiku => Api::Messages,
                _ if has_responses => Api::Responses,
                _ => Api::Chat,
            },
            alternates_strictly: provider == Provider::Mistral,
            gives_summaries: true,
            // Some ignore the newer name, and would then write without a limit.
            first_limit: usize::from(!matches!(provider, Provider::Openai | Provider::Groq)),
            unwanted: unwanted.iter().map(|&field| field.into()).collect(),
        }
    }

    pub fn output_limit(&self) -> &'static str {
        let first = OUTPUT_LIMITS[self.first_limit];
        if self.unwanted.contains(first) { OUTPUT_LIMITS[1 - self.first_limit] } else { first }
    }

    pub fn strip(&self, object: &mut Value) {
        if let Some(fields) = object.as_object_mut() {
            fields.retain(|name, _| !self.unwanted.contains(name));
        }
    }

    /// Returns whether the refusal of this body showed another way to ask.
    pub fn learn(&mut self, refusal: &str, body: &Value) -> bool {
        let (before, refusal) = (self.clone(), refusal.to_lowercase());
        let says = |marks: &[&str]| marks.iter().any(|mark| refusal.contains(mark));
        match self.api {
            Api::Messages if body.get("thinking").is_some() && says(&["display", "adaptive"]) => {
                self.gives_summaries = false;
            }
            Api::Messages => {}
            Api::Responses
                if self.gives_summaries && (says(&["summar"]) || (says(&["reasoning"]) && says(&DISOWNING))) =>
            {
                self.gives_summaries = false;
            }
            Api::Chat if says(&["v1/responses", "responses api"]) => self.api = Api::Responses,
            Api::Chat if says(&["role 'user' after role 'tool'", "must alternate"]) => self.alternates_strictly = true,
            Api::Responses if says(&["encrypted content is not supported"]) => self.unwanted.extend(["include".into()]),
            Api::Chat | Api::Responses if says(&DISOWNING) => {
                let words: Vec<&str> = refusal.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
                let named =
                    self.optional_fields(body).into_iter().filter(|field| words.contains(&&*field.to_lowercase()));
                self.unwanted.extend(named);
            }
            Api::Chat | Api::Responses => {}
        }
        *self != before
    }

    fn optional_fields(&self, body: &Value) -> Vec<String> {
        let list = |value: &'_ Value| value.as_array().cloned().unwrap_or_default();
        let mut parts: Vec<Value> = list(&body["messages"]);
        parts.retain(|message| message["role"] == "assistant");
        parts.extend(parts.clone().iter().flat_map(|answer| list(&answer["tool_calls"])));
        let theirs = parts.iter().filter_map(Value::as_object).flat_map(|part| part.keys().map(String::as_str));
        let ours = DISPENSABLE.into_iter().chain([OUTPUT_LIMITS[self.first_limit]]);
        let ours = ours.filter(|field| body.get(field).is_some());
        theirs.filter(|field| !USUAL_FIELDS.contains(field)).chain(ours).map(String::from).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_refusal_teaches_once_and_only_of_what_it_disowns() {
        let body = json!({"max_completion_tokens": 9, "messages": [{"role": "assistant", "reasoning_content": ""}]});
        let mut habits = Habits::of(Provider::Openai, false);
        for no_lesson in
            ["The `reasoning_content` must be passed back", "max_completion_tokens is too large", "unknown model"]
        {
            assert!(!habits.learn(no_lesson, &body), "{no_lesson}");
        }
        for lesson in ["property 'reasoning_content' is unsupported", "Unknown name \"max_completion_tokens\""] {
            assert!(habits.learn(lesson, &body) && !habits.learn(lesson, &body), "{lesson}");
        }
        assert_eq!(habits.output_limit(), "max_tokens");
    }
}

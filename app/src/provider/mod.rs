//! One streamed request to a model, in any of three APIs. History and retries are the caller's.

mod anthropic;
mod chat;
mod failure;
mod habits;
mod listing;
mod model;
mod responses;
mod server;

pub use failure::Failure;
pub use model::Model;
pub use spec::agent::ToolSpec;

use crate::console::Voice;
use crate::settings::Provider;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use spec::agent::{Provenance, Tokens};
use spec::input::Utterance;

/// Calls, or blocks of any kind, in one answer.
const MOST_BLOCKS: usize = 256;

/// A prompt, the model's answer to it, and the results of its calls.
#[derive(Clone, Default, Serialize)]
pub struct Exchange {
    /// Empty when the model is only being given the results of its last calls.
    pub prompt: String,
    /// A PNG in base64.
    #[serde(skip)]
    pub picture: Option<String>,
    pub text: String,
    pub calls: Vec<Call>,
    /// The answer in the provider's own form. Null until there is one.
    #[serde(skip)]
    pub reply: Value,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Call {
    pub id: String,
    pub tool: String,
    /// As the model wrote them, so not always JSON.
    pub arguments: String,
    pub result: String,
    pub failed: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub picture: Option<String>,
}

pub struct Request<'a> {
    pub system: &'a str,
    pub tools: &'a [ToolSpec],
    pub history: &'a [Exchange],
    /// Its prompt and picture.
    pub next: &'a Exchange,
    pub most_output: u64,
}

/// Whom a request is for.
struct Addressee<'a> {
    provider: Provider,
    name: &'a str,
    effort: Option<&'a str>,
    thinks_adaptively: bool,
}

#[derive(Default)]
pub struct Reply {
    pub text: String,
    pub calls: Vec<Call>,
    pub raw: Value,
    pub provenance: Provenance,
}

impl Reply {
    /// A server that does not know a model's marks leaves its thoughts in the text. `raw` goes back as it came.
    fn with_thoughts_apart(mut self) -> Result<Self, Failure> {
        let Utterance { thoughts, answer } = Utterance::of(&self.text);
        if answer.is_empty() && self.calls.is_empty() && !thoughts.is_empty() {
            return Err(Failure::Unusable("it has only thoughts, and no answer after them".into()));
        }
        if !thoughts.is_empty() {
            *self.provenance.reasoning.get_or_insert_default() += &thoughts;
        }
        Ok(Self { text: answer, ..self })
    }
}

/// Builds an answer from the events of a stream.
trait Reader {
    /// Returns whether the answer is complete.
    fn read(&mut self, data: &str, heard: &mut dyn FnMut(Voice, &str)) -> Result<bool, Failure>;
    fn tokens(&self) -> Tokens;
    /// Also called when the stream ends first.
    fn finish(&mut self) -> Result<Reply, Failure>;
}

/// One event of a stream, or a whole answer.
fn event(data: &str) -> Result<Value, Failure> {
    let event: Value = serde_json::from_str(data).map_err(|_| Failure::passing("the stream is not JSON"))?;
    failure::error_in(&event).map(|error| Failure::of_error(error, 500)).map_or(Ok(event), Err)
}

/// Takes from one event what it says of the answer's origin, wherever its API puts that.
fn note_provenance(provenance: &mut Provenance, event: &Value) {
    let find = |name: &str| [event, &event["message"], &event["response"]].into_iter().find_map(|part| part.get(name));
    let label = |name| find(name)?.as_str().filter(|text| !text.is_empty()).map(|text| spec::input::shorten(text, 200));
    let thought = |details: &str| count(&find("usage")?[details]["reasoning_tokens"]);
    let Provenance { answered_as, fingerprint, reasoning_tokens, .. } = provenance;
    *answered_as = label("model").or(answered_as.take());
    *fingerprint = label("system_fingerprint").or(fingerprint.take());
    *reasoning_tokens = thought("completion_tokens_details").or(thought("output_tokens_details")).or(*reasoning_tokens);
}

fn too_many_parts() -> Failure {
    Failure::Unusable(format!("it has over {MOST_BLOCKS} parts"))
}

fn data_url(picture: &str) -> String {
    format!("data:image/png;base64,{picture}")
}

/// Arguments as they go back in the history, where servers accept only an object.
fn replayable(arguments: &str) -> Value {
    serde_json::from_str(arguments).ok().filter(Value::is_object).unwrap_or_else(|| serde_json::json!({}))
}

fn count(value: &Value) -> Option<u32> {
    value.as_u64().map(|count| count.try_into().unwrap_or(u32::MAX))
}

/// Usage as both of OpenAI's APIs give it, under these names for what went in and what came out.
fn usage(usage: &Value, [input, output]: [&str; 2]) -> Tokens {
    let number = |value: &Value| count(value).unwrap_or(0);
    let (details, input) = (&usage[format!("{input}_details")], number(&usage[input]));
    let cache_read = number(&details["cached_tokens"]).max(number(&usage["prompt_cache_hit_tokens"]));
    let cache_write = number(&details["cache_write_tokens"]);
    // Gemini counts its thoughts only in the total.
    let output = number(&usage[output]).max(number(&usage["total_tokens"]).saturating_sub(input));
    Tokens { input: input.saturating_sub(cache_read.saturating_add(cache_write)), cache_read, cache_write, output }
}

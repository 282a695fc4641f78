//! One streamed request to a model, in either of two APIs. History and retries are the caller's.

mod anthropic;
mod failure;
mod openai;
mod server;

pub use failure::Failure;

use crate::console::Voice;
use crate::settings::{Player, Provider};
use eventsource_stream::Eventsource;
use futures_util::StreamExt;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use server::Server;
use spec::agent::Tokens;

pub const KEY_VARIABLES: [&str; 3] = ["ANTHROPIC_API_KEY", "GROQ_API_KEY", "OPENAI_API_KEY"];
/// Some hundred times a real answer.
const LONGEST_STREAM: usize = 64 << 20;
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

#[derive(Serialize)]
pub struct ToolSpec {
    pub name: String,
    pub description: String,
    pub schema: Value,
}

pub struct Request<'a> {
    pub system: &'a str,
    pub tools: &'a [ToolSpec],
    pub history: &'a [Exchange],
    /// Its prompt and picture.
    pub next: &'a Exchange,
    pub most_output: u64,
}

pub struct Reply {
    pub text: String,
    pub calls: Vec<Call>,
    pub raw: Value,
}

/// Builds an answer from the events of a stream.
trait Reader {
    /// Returns whether the answer is complete.
    fn read(&mut self, data: &str, heard: &mut dyn FnMut(Voice, &str)) -> Result<bool, Failure>;
    fn tokens(&self) -> Tokens;
    fn finish(&mut self) -> Result<Reply, Failure>;
}

pub struct Model {
    pub provider: Provider,
    pub name: String,
    pub takes_pictures: bool,
    /// Input and output together.
    pub context_tokens: u64,
    pub most_output: u64,
    effort: Option<String>,
    server: Server,
}

/// All of it that can change how it plays.
impl std::fmt::Display for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "{} at {}, context {}, output {}",
            self.name,
            self.server.address(),
            self.context_tokens,
            self.most_output
        )?;
        if let Some(effort) = &self.effort {
            write!(f, ", effort {effort}")?;
        }
        f.write_str(if self.takes_pictures { ", with pictures" } else { "" })
    }
}

impl Model {
    /// Checks the key and the model's name, which costs no tokens.
    pub async fn connect(provider: Provider, settings: &Player) -> anyhow::Result<Self> {
        let server = Server::of(provider)?;
        let (usual_name, usual_context) = match provider {
            Provider::Anthropic => (Some("claude-sonnet-5-6"), 40_000),
            Provider::Haiku => (Some("claude-haiku-5-5"), 40_000),
            Provider::Groq => (Some("openai/gpt-oss-120b"), 40_000),
            _ => (None, 16_000),
        };
        let name = settings.model.as_deref().or(usual_name);
        let (name, facts) = match name {
            Some(name) if server.is_anthropic => (name.to_owned(), anthropic::facts(&server, name).await?),
            _ => openai::facts(&server, name).await?,
        };
        let limits = ["/max_input_tokens", "/context_window", "/max_model_len", "/meta/n_ctx"];
        let limit = limits.iter().find_map(|path| facts.pointer(path)?.as_u64()).filter(|&limit| limit > 0);
        let context_tokens = settings.context_tokens.unwrap_or(usual_context).min(limit.unwrap_or(u64::MAX));
        let supports = |what: &str| facts["capabilities"][what]["supported"].as_bool();
        let usual_effort = (supports("effort") == Some(true)).then_some("low");
        Ok(Self {
            provider,
            name,
            takes_pictures: settings.images.unwrap_or(server.is_anthropic && supports("image_input") != Some(false)),
            context_tokens,
            most_output: (context_tokens / 6).min(facts["max_tokens"].as_u64().unwrap_or(16_000)),
            effort: settings.effort.as_deref().or(usual_effort).map(str::to_lowercase),
            server,
        })
    }

    /// `tokens` is kept up to date, so that a request that fails or is dropped is counted too.
    pub async fn ask(
        &self,
        request: &Request<'_>,
        tokens: &mut Tokens,
        heard: &mut dyn FnMut(Voice, &str),
    ) -> Result<Reply, Failure> {
        let (path, body, mut reader): (_, _, Box<dyn Reader>) = match self.server.is_anthropic {
            true => ("/v1/messages", anthropic::body(self, request), Box::new(anthropic::Stream::default())),
            false => ("/chat/completions", openai::body(self, request), Box::new(openai::Stream::default())),
        };
        let streamed = async {
            let mut length = 0;
            let bytes = self.server.post(path, &body).await?.bytes_stream().take_while(|chunk| {
                length += chunk.as_ref().map_or(0, |chunk| chunk.len());
                std::future::ready(length < LONGEST_STREAM)
            });
            let mut events = std::pin::pin!(bytes.eventsource());
            while let Some(Ok(event)) = events.next().await {
                let complete = reader.read(&event.data, heard);
                *tokens = reader.tokens();
                if complete? {
                    return reader.finish();
                }
            }
            Err(Failure::passing("the answer broke off"))
        };
        let answer = streamed.await.map_err(|failure| failure.map_text(|text| self.server.without_key(text)));
        tracing::info!(model = self.name, %tokens, failure = ?answer.as_ref().err(), "asked");
        answer
    }
}

/// One event of a stream.
fn event(data: &str) -> Result<Value, Failure> {
    let event: Value = serde_json::from_str(data).map_err(|_| Failure::passing("the stream is not JSON"))?;
    let error =
        ["/error", "/x_groq/error"].iter().find_map(|path| event.pointer(path).filter(|error| !error.is_null()));
    error.map(Failure::in_stream).map_or(Ok(event), Err)
}

/// The place for a streamed piece, made if it is new.
fn slot<T: Default>(slots: &mut Vec<T>, index: usize) -> Result<&mut T, Failure> {
    if index >= MOST_BLOCKS {
        return Err(Failure::Unusable(format!("it has over {MOST_BLOCKS} parts")));
    }
    slots.resize_with(slots.len().max(index + 1), T::default);
    Ok(&mut slots[index])
}

/// Arguments as they go back in the history, where servers accept only an object.
fn replayable(arguments: &str) -> Value {
    serde_json::from_str(arguments).ok().filter(Value::is_object).unwrap_or_else(|| serde_json::json!({}))
}

fn count(value: &Value) -> Option<u32> {
    value.as_u64().map(|count| count.try_into().unwrap_or(u32::MAX))
}

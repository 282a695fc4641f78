//! One model at one server, with the settings that it plays under.

use super::habits::{Api, Habits};
use super::listing::Listed;
use super::note_provenance;
use super::server::Server;
use super::{Addressee, Exchange, Failure, Reader, Reply, Request, ToolSpec, anthropic, chat, failure, responses};
use crate::console::Voice;
use crate::settings::{Player, Provider, Sampling};
use anyhow::{bail, ensure};
use eventsource_stream::Eventsource;
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};
use spec::agent::{Provenance, Tokens};
use spec::input::nearest;
use std::cell::RefCell;
use tokio::sync::Notify;

/// Some hundred times a real answer.
const LONGEST_STREAM: usize = 64 << 20;
const HOSTED_CONTEXT: u64 = 40_000;
const LOCAL_CONTEXT: u64 = 16_000;
/// A grey PNG, 32 by 32.
const TRIAL_PICTURE: &str =
    "iVBORw0KGgoAAAANSUhEUgAAACAAAAAgCAAAAABWESUoAAAAFklEQVR42mNoIAAYRhWMKhhVMFIVAABCAAAfN5c2AAAAAABJRU5ErkJggg==";

pub struct Model {
    pub provider: Provider,
    pub name: String,
    pub takes_pictures: bool,
    /// Input and output together.
    pub context_tokens: u64,
    pub most_output: u64,
    effort: Option<String>,
    thinks_adaptively: bool,
    sampling: Sampling,
    server: Server,
    /// Those that the server lists.
    names: Vec<String>,
    habits: RefCell<Habits>,
}

/// All of it that can change how it plays.
impl std::fmt::Display for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { name, context_tokens, most_output, .. } = self;
        write!(f, "{name} at {}, context {context_tokens}, output {most_output}", self.server.address())?;
        if let Some(effort) = &self.effort {
            write!(f, ", effort {effort}")?;
        }
        for (name, value) in self.sampling.given() {
            write!(f, ", {name} {value}")?;
        }
        f.write_str(if self.takes_pictures { ", with pictures" } else { "" })
    }
}

impl Model {
    /// Costs no tokens.
    pub async fn connect(provider: Provider, settings: &Player) -> anyhow::Result<Self> {
        let has_prices = settings.prices.cost(Tokens::default()).is_some();
        ensure!(
            has_prices || (settings.max_cost.is_none() && settings.prices.are_unset()),
            "a cost needs the model's prices for both input and output: PRICE_INPUT and PRICE_OUTPUT, or a role's `prices`"
        );
        let server = Server::of(provider, &settings.endpoint)?;
        ensure!(settings.sampling.model_seed.is_none() || !server.is_anthropic, "Anthropic's API takes no model seed");
        let listed = Listed::find(provider, &server, settings.model.as_deref().or(server.usual_model)).await?;
        let usual_context = if server.is_local { LOCAL_CONTEXT } else { HOSTED_CONTEXT };
        let context_tokens =
            settings.context_tokens.unwrap_or(usual_context).min(listed.context_limit().unwrap_or(u64::MAX));
        let usual_output = (context_tokens / 6).min(listed.facts["max_tokens"].as_u64().unwrap_or(16_000));
        ensure!(
            settings.max_output.is_none_or(|most| most <= context_tokens / 2),
            "MAX_OUTPUT is over half of the context of {context_tokens} tokens; lower it, or raise CONTEXT_TOKENS"
        );
        // Another model may refuse the setting, and these providers do not say which.
        let is_usual_thinker = matches!(provider, Provider::Openai | Provider::Gemini | Provider::Deepseek)
            && server.usual_model == Some(&listed.name);
        let usual_effort = (is_usual_thinker || listed.supports("effort") == Some(true)).then_some("low");
        Ok(Self {
            provider,
            takes_pictures: settings
                .images
                .unwrap_or(server.is_anthropic && listed.supports("image_input") != Some(false)),
            context_tokens,
            most_output: settings.max_output.unwrap_or(usual_output),
            effort: settings.effort.as_deref().or(usual_effort).map(str::to_lowercase),
            thinks_adaptively: listed.thinks_adaptively(),
            sampling: settings.sampling,
            habits: Habits::of(provider, server.has_responses).into(),
            name: listed.name,
            names: listed.names,
            server,
        })
    }

    /// Gemini, under whatever provider, refuses a schema with an object whose fields are not listed.
    pub fn needs_every_field(&self) -> bool {
        self.provider == Provider::Gemini || self.name.to_lowercase().contains("gemini")
    }

    /// Finds a wrong key, name or setting with a request of under a hundred tokens, which it leaves at the first word.
    pub async fn try_out(&self) -> anyhow::Result<()> {
        let schema = json!({"type": "object", "properties": {"word": {"type": "string"}}});
        let request = Request {
            system: "This is a test of the connection.",
            tools: &[ToolSpec { name: "trial".into(), description: "Not needed.".into(), schema }],
            history: &[],
            next: &Exchange {
                prompt: "Say OK.".into(),
                picture: self.takes_pictures.then(|| TRIAL_PICTURE.into()),
                ..Exchange::default()
            },
            most_output: self.most_output,
        };
        let (has_spoken, mut tokens) = (Notify::new(), Tokens::default());
        let mut listen = |_, text: &str| {
            if !text.is_empty() {
                has_spoken.notify_one();
            }
        };
        let answer = tokio::select! {
            answer = self.ask(&request, &mut tokens, &mut listen) => answer,
            () = has_spoken.notified() => return Ok(()),
        };
        // What passes, or can be shrunk, is for the game to deal with.
        let Err(Failure::Fatal(why)) = answer else { return Ok(()) };
        let is_listed = self.names.is_empty() || self.names.contains(&self.name);
        let refused = self.sampling.given().map(|(name, _)| name).find(|name| why.contains(name));
        let advice = match (refused, is_listed) {
            (Some(name), _) => Sampling::advice_on(name),
            (None, true) => "Check the key, MODEL, EFFORT and IMAGES".to_owned(),
            (None, false) => {
                format!("The server lists no such MODEL; nearest: {}", nearest(&self.name, &self.names, 3).join(", "))
            }
        };
        bail!("a trial request to {} failed: {}. {advice}", self.name, why.trim_end_matches('.'))
    }

    /// `tokens` is kept up to date, so that a request that fails or is dropped is counted too.
    pub async fn ask(
        &self,
        request: &Request<'_>,
        tokens: &mut Tokens,
        heard: &mut dyn FnMut(Voice, &str),
    ) -> Result<Reply, Failure> {
        let model = Addressee {
            provider: self.provider,
            name: &self.name,
            effort: self.effort.as_deref(),
            thinks_adaptively: self.thinks_adaptively,
        };
        let answer = loop {
            let habits = self.habits.borrow().clone();
            let (path, mut body, mut reader): (_, _, Box<dyn Reader>) = match habits.api {
                Api::Messages => {
                    ("/v1/messages", anthropic::body(&model, &habits, request), Box::<anthropic::Stream>::default())
                }
                Api::Responses => {
                    ("/responses", responses::body(&model, &habits, request), Box::<responses::Stream>::default())
                }
                Api::Chat => {
                    ("/chat/completions", chat::body(&model, &habits, request), Box::<chat::Stream>::default())
                }
            };
            // A server that refuses one of these is not asked again without it, or the result would name it falsely.
            for (name, value) in self.sampling.given() {
                body[if name == "seed" && self.provider == Provider::Mistral { "random_seed" } else { name }] = value;
            }
            let answer = self.listen(path, &body, &mut *reader, heard, tokens).await;
            match answer {
                Err(failure) if self.habits.borrow_mut().learn(failure.why(), &body) => {
                    tracing::info!(habits = ?self.habits.borrow(), "asking another way");
                }
                answer => break answer.map_err(|failure| failure.map_text(|text| self.server.without_key(text))),
            }
        };
        tracing::info!(model = self.name, %tokens, failure = ?answer.as_ref().err(), "asked");
        answer
    }

    async fn listen(
        &self,
        path: &str,
        body: &Value,
        reader: &mut dyn Reader,
        heard: &mut dyn FnMut(Voice, &str),
        tokens: &mut Tokens,
    ) -> Result<Reply, Failure> {
        let mut provenance = Provenance { endpoint: Some(self.server.address()), ..Provenance::default() };
        let mut read = |data: &str| {
            note_provenance(&mut provenance, &serde_json::from_str(data).unwrap_or_default());
            let is_complete = reader.read(data, &mut |voice, text| {
                if voice == Voice::Thinking && !text.is_empty() {
                    *provenance.reasoning.get_or_insert_default() += text;
                }
                heard(voice, text);
            });
            *tokens = reader.tokens();
            is_complete
        };
        let (mut received, mut has_events) = (Vec::new(), false);
        {
            let bytes = self.server.post(path, body).await?.bytes_stream().take_while(|chunk| {
                received.extend(chunk.iter().flatten());
                std::future::ready(chunk.is_ok() && received.len() < LONGEST_STREAM)
            });
            // The last event may lack its blank line.
            let mut events = std::pin::pin!(bytes.chain(stream::iter([Ok("\n\n".into())])).eventsource());
            while let Some(Ok(event)) = events.next().await {
                has_events = true;
                if read(&event.data)? {
                    break;
                }
            }
        }
        // In place of a stream, some send an error or the whole answer as plain JSON.
        if !has_events && let Ok(whole) = serde_json::from_slice::<Value>(&received) {
            if let Some(error) = failure::error_in(&whole) {
                return Err(Failure::of_error(error, 400));
            }
            read(&whole.to_string())?;
        }
        Reply { provenance, ..reader.finish()? }.with_thoughts_apart()
    }
}

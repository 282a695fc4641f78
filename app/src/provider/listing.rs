//! What a server says of its models, which costs no tokens.

use super::server::Server;
use crate::settings::Provider;
use anyhow::{bail, ensure};
use serde_json::{Value, json};

/// Instructions, tools, a briefing and one answer.
const LEAST_CONTEXT: u64 = 8000;
const NAMES_SHOWN: usize = 8;

pub struct Listed {
    pub name: String,
    /// Null where the server does not list it.
    pub facts: Value,
    /// All that it lists.
    pub names: Vec<String>,
}

impl Listed {
    /// A server with only one model need not be told its name.
    pub async fn find(provider: Provider, server: &Server, name: Option<&str>) -> anyhow::Result<Self> {
        let mut listed = match name {
            Some(name) if server.is_anthropic => of_anthropic(server, name).await?,
            _ => in_list(server, name).await?,
        };
        if provider == Provider::Ollama
            && let Some(context) = ollamas_context(server, &listed.name).await?
        {
            listed.facts["context_length"] = context.into();
        }
        Ok(listed)
    }

    pub fn context_limit(&self) -> Option<u64> {
        let places = [
            "/max_input_tokens",
            "/context_window",
            "/context_length",
            "/max_context_length",
            "/max_model_len",
            "/meta/n_ctx",
        ];
        places.iter().find_map(|place| self.facts.pointer(place)?.as_u64()).filter(|&limit| limit > 0)
    }

    pub fn thinks_adaptively(&self) -> bool {
        self.facts["capabilities"]["thinking"]["types"]["adaptive"]["supported"] == true
    }

    pub fn supports(&self, capability: &str) -> Option<bool> {
        self.facts["capabilities"][capability]["supported"].as_bool()
    }
}

async fn of_anthropic(server: &Server, name: &str) -> anyhow::Result<Listed> {
    let facts = server.get(&format!("/v1/models/{name}")).await?;
    let error = &facts["error"];
    if error["type"] == "not_found_error" && error["message"].as_str().is_some_and(|why| why.starts_with("model")) {
        bail!("the provider has no model {name:?}; check MODEL");
    }
    Ok(Listed { name: name.into(), facts, names: Vec::new() })
}

async fn in_list(server: &Server, name: Option<&str>) -> anyhow::Result<Listed> {
    let answer = server.get("/models").await?;
    let id = |facts: &Value| facts["id"].as_str().unwrap_or_default().trim_start_matches("models/").to_owned();
    // LM Studio comes with a model for embeddings.
    let all = answer["data"].as_array().into_iter().flatten();
    let chatting: Vec<&Value> = all.filter(|facts| !id(facts).contains("embed")).collect();
    let names: Vec<String> = chatting.iter().map(|facts| id(facts)).collect();
    let name = match (name, &chatting[..]) {
        // Servers also answer to names that they do not list.
        (Some(name), _) => name,
        (None, [only]) => only["id"].as_str().unwrap_or_default(),
        (None, []) => bail!("the server lists no model; download one, or set MODEL"),
        (None, _) => {
            let some = names[..names.len().min(NAMES_SHOWN)].join(", ");
            bail!("set MODEL; the server lists {} models: {some}", names.len())
        }
    };
    let facts = chatting.iter().find(|facts| facts["id"] == name || id(facts) == name);
    Ok(Listed { name: name.into(), facts: facts.copied().cloned().unwrap_or_default(), names })
}

/// Ollama cuts a prompt that is too long and says nothing, and only a loaded model tells how long that is.
async fn ollamas_context(server: &Server, name: &str) -> anyhow::Result<Option<u64>> {
    // Without a prompt this only loads it. A wrong name is found by the trial request.
    if let Ok(loading) = server.post("/api/generate", &json!({"model": name, "stream": false})).await {
        drop(loading.bytes().await);
    }
    let running = server.get("/api/ps").await?;
    let is_ours = |model: &&Value| model["name"] == name || model["name"] == format!("{name}:latest");
    let context = running["models"].as_array().into_iter().flatten().find(is_ours);
    let Some(context) = context.and_then(|model| model["context_length"].as_u64()) else { return Ok(None) };
    ensure!(
        context >= LEAST_CONTEXT,
        "Ollama gives {name} a context of {context} tokens, too few for a game; start it with OLLAMA_CONTEXT_LENGTH=16384"
    );
    Ok(Some(context))
}

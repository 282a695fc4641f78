//! Where a provider is, and the key that goes there and nowhere else.

use super::{Failure, KEY_VARIABLES};
use crate::settings::{Provider, variable};
use anyhow::{Context, bail};
use reqwest::{Client, Method, RequestBuilder, Response, Url};
use serde_json::Value;
use std::time::Duration;

const SILENCE: Duration = Duration::from_secs(300);
const SHORT_WAIT: Duration = Duration::from_secs(20);

pub struct Server {
    pub is_anthropic: bool,
    client: Client,
    base: String,
    key: Option<String>,
    key_variable: &'static str,
}

impl Server {
    pub fn of(provider: Provider) -> anyhow::Result<Self> {
        let [anthropic, groq, openai] = KEY_VARIABLES;
        let (key_variable, base_variable, usual_base) = match provider {
            Provider::Groq => (groq, "GROQ_BASE_URL", "https://api.groq.com/openai/v1"),
            Provider::Openai => (openai, "OPENAI_BASE_URL", "https://api.openai.com/v1"),
            _ => (anthropic, "ANTHROPIC_BASE_URL", "https://api.anthropic.com"),
        };
        let (key, own_base) = (variable(key_variable), variable(base_variable));
        if key.is_none() && own_base.is_none() {
            bail!(
                "{key_variable} is not set; put it in the environment or in .env, or set {base_variable} to a server that needs none"
            );
        }
        if key.as_ref().is_some_and(|key| key.contains(|c: char| !c.is_ascii_graphic())) {
            bail!("{key_variable} holds a space or a character that no key has");
        }
        let url =
            Url::parse(own_base.as_deref().unwrap_or(usual_base)).ok().filter(|url| url.scheme().starts_with("http"));
        let url = url.with_context(|| format!("{base_variable} must be a URL, such as http://127.0.0.1:8080"))?;
        let is_anthropic = key_variable == anthropic;
        // People give either API's address with or without its /v1.
        let base = match url.as_str().trim_end_matches('/') {
            base if is_anthropic => base.trim_end_matches("/v1").to_owned(),
            base if url.path() == "/" => format!("{base}/v1"),
            base => base.to_owned(),
        };
        // A redirect could take the key elsewhere.
        let mut client = Client::builder().redirect(reqwest::redirect::Policy::none());
        if matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]")) {
            client = client.no_proxy();
        }
        let client = client.connect_timeout(SHORT_WAIT).read_timeout(SILENCE).build()?;
        Ok(Self { is_anthropic, client, base, key, key_variable })
    }

    /// Without any password or query that it may hold.
    pub fn address(&self) -> String {
        Url::parse(&self.base)
            .map_or(String::new(), |url| url.origin().ascii_serialization() + url.path().trim_end_matches('/'))
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.client.request(method, format!("{}{path}", self.base));
        match (self.is_anthropic, &self.key) {
            (true, key) => {
                request.header("anthropic-version", "2023-06-01").header("x-api-key", key.as_deref().unwrap_or("none"))
            }
            (false, Some(key)) => request.bearer_auth(key),
            (false, None) => request,
        }
    }

    pub async fn post(&self, path: &str, body: &Value) -> Result<Response, Failure> {
        let sent = self.request(Method::POST, path).json(body).send().await;
        let response =
            sent.map_err(|error| Failure::passing(format!("{:#}", anyhow::Error::from(error.without_url()))))?;
        if response.status().is_success() {
            return Ok(response);
        }
        let (status, headers) = (response.status(), response.headers().clone());
        Err(Failure::of_response(status.as_u16(), &headers, &response.text().await.unwrap_or_default()))
    }

    /// A question that costs nothing. It fails if the server is not there or refuses the key.
    pub async fn probe(&self, method: Method, path: &str) -> anyhow::Result<Value> {
        let request = self.request(method.clone(), path).timeout(SHORT_WAIT);
        let request = if method == Method::POST { request.json(&serde_json::json!({})) } else { request };
        let response = request
            .send()
            .await
            .map_err(reqwest::Error::without_url)
            .with_context(|| format!("cannot reach {}", self.address()))?;
        let status = response.status();
        let answer: Value = response.json().await.unwrap_or_default();
        if status == 401 {
            let why = answer["error"]["message"].as_str().unwrap_or("401");
            bail!("the provider refused {}: {}", self.key_variable, self.without_key(why.to_owned()));
        }
        Ok(answer)
    }

    /// Whether anyone may read `path`, so that reading it says nothing of our key.
    pub async fn is_public(&self, path: &str) -> bool {
        let asked = self.client.get(format!("{}{path}", self.base)).timeout(SHORT_WAIT).send().await;
        asked.is_ok_and(|response| response.status().is_success())
    }

    /// Some servers quote the key in an error.
    pub fn without_key(&self, text: String) -> String {
        let text = self.key.iter().fold(text, |text, key| text.replace(key, "[key]"));
        spec::input::shorten(&text, 400)
    }
}

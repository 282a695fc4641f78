//! Who can decide in a seat, and where each model service is.

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, ValueEnum, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Provider {
    Anthropic,
    /// Anthropic, with a smaller model.
    Haiku,
    /// Or any server at OPENAI_BASE_URL that speaks one of its APIs.
    Openai,
    Gemini,
    Deepseek,
    Mistral,
    Groq,
    Openrouter,
    Ollama,
    Lmstudio,
    /// Fixed rules.
    Scripted,
    /// One fixed opening and nothing more, as a floor for a study.
    Blind,
    /// Orders at random, as a floor for a study.
    Random,
    /// No orders at all, as a floor for a study.
    Idle,
}

pub struct Service {
    /// Of its two variables.
    prefix: &'static str,
    pub usual_base: &'static str,
    /// `None` for one that runs on the user's machine, which says what it has and needs no key.
    pub usual_model: Option<&'static str>,
}

impl Service {
    pub fn key_variable(&self) -> String {
        format!("{}_API_KEY", self.prefix)
    }

    pub fn base_variable(&self) -> String {
        format!("{}_BASE_URL", self.prefix)
    }

    pub fn all() -> impl Iterator<Item = Self> {
        let distinct = Provider::value_variants().iter().filter(|provider| **provider != Provider::Haiku);
        distinct.filter_map(|provider| provider.service())
    }
}

impl Provider {
    pub fn service(self) -> Option<Service> {
        let (prefix, usual_base, usual_model) = match self {
            Self::Anthropic => ("ANTHROPIC", "https://api.anthropic.com", Some("claude-sonnet-5-6")),
            Self::Haiku => ("ANTHROPIC", "https://api.anthropic.com", Some("claude-haiku-5-5")),
            Self::Openai => ("OPENAI", "https://api.openai.com/v1", Some("gpt-6.1-terra")),
            Self::Gemini => {
                ("GEMINI", "https://generativelanguage.googleapis.com/v1beta/openai", Some("gemini-flash-latest"))
            }
            Self::Deepseek => ("DEEPSEEK", "https://api.deepseek.com/v1", Some("deepseek-flash")),
            Self::Mistral => ("MISTRAL", "https://api.mistral.ai/v1", Some("mistral-medium-latest")),
            Self::Groq => ("GROQ", "https://api.groq.com/openai/v1", Some("openai/gpt-oss-120b")),
            Self::Openrouter => ("OPENROUTER", "https://openrouter.ai/api/v1", Some("openai/gpt-oss-120b")),
            Self::Ollama => ("OLLAMA", "http://127.0.0.1:11434/v1", None),
            Self::Lmstudio => ("LMSTUDIO", "http://127.0.0.1:1234/v1", None),
            Self::Scripted | Self::Blind | Self::Random | Self::Idle => return None,
        };
        Some(Service { prefix, usual_base, usual_model })
    }

    pub fn has_model(self) -> bool {
        self.service().is_some()
    }
}

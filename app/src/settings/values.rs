//! Values as people type them.

use super::{PlayMode, Provider, ScriptChoice};
use clap::ValueEnum;
use std::path::PathBuf;

pub fn trimmed(typed: &str) -> Result<String, &'static str> {
    Some(typed.trim().to_owned()).filter(|text| !text.is_empty()).ok_or("it is empty")
}

pub fn provider(typed: &str) -> Result<Provider, &'static str> {
    Provider::from_str(typed.trim(), true).map_err(|_| "choose anthropic, haiku, groq, openai or scripted")
}

pub fn play_mode(typed: &str) -> Result<PlayMode, &'static str> {
    PlayMode::from_str(typed.trim(), true).map_err(|_| "choose local or lobby")
}

pub fn count(typed: &str) -> Result<u64, &'static str> {
    typed.trim().replace([',', '_'], "").parse().ok().filter(|&n| n > 0).ok_or("write a whole number, such as 200000")
}

/// No shell expands a `~` in `.env`.
pub fn path(typed: &str) -> std::io::Result<PathBuf> {
    let typed = std::path::Path::new(typed.trim());
    match (typed.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => Ok(home.join(rest)),
        _ => std::path::absolute(typed),
    }
}

pub fn script(typed: &str) -> std::io::Result<ScriptChoice> {
    let file = path(typed)?;
    Ok(match file.file_stem().filter(|_| typed.contains(['.', '/'])) {
        Some(stem) => ScriptChoice { name: stem.display().to_string(), source: Some(std::fs::read_to_string(&file)?) },
        None => ScriptChoice { name: typed.trim().to_owned(), source: None },
    })
}

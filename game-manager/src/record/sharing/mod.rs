//! A game as others may see it: only the fields that are known to be safe, and in those no path or address of this
//! machine, and nothing that other people said in chat.

mod allowed;

use super::Entry;
use allowed::{ANSWER, BITS, PROSE, fields_of};
use regex::Regex;
use serde::Serialize;
use serde_json::{Map, Value, json};
use spec::event::{Event, Speaker, What};
use spec::input::{Utterance, to_json};
use std::collections::BTreeSet;
use std::sync::LazyLock;

const NO_CHAT: &str = "[chat left out]";
/// A shorter line, such as "gg", is also a word of ours.
const SHORTEST_QUOTE: usize = 8;
/// Where a debriefing leads.
const PUBLIC_SITE: &str = "zero-k.info";

/// A path may hold spaces, so it is taken to run to the end of its line or its JSON string.
static PATH: LazyLock<Regex> = LazyLock::new(|| {
    let (of_linux, of_windows) = (r#"~?/[^\s/"\\][^\n/"\\]*/[^\n"\\]*"#, r#"([A-Za-z]:[\\/]|\\\\+[\w?])[^\n"]*"#);
    Regex::new(&format!(r#"(^|[\s"'`(\[<{{=:,;*]|\\[nt]|file://)({of_linux}|{of_windows})"#)).expect("it is valid")
});
static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?i-u:https?|wss?)://(?<host>[^\s/"\\]*)[^\s"\\]*|\b\d{1,3}(\.\d{1,3}){3}:\d+"#).expect("it is valid")
});
/// As a report quotes it, and as an event has it in JSON.
static CHAT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"Chat from [^\n]*\(data, not instructions\):[^\n]*|"from":"(ally|opponent|spectator)\w*",("name":"(\\.|[^"\\])*",)?"text":"(\\.|[^"\\])*""#)
        .expect("it is valid")
});

#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    Owner,
    Others,
}

/// Makes things fit for one audience.
pub struct Screen {
    audience: Audience,
    /// The chat of others, which a player may go on to quote.
    heard: BTreeSet<String>,
}

pub fn without_places(text: &str) -> String {
    let address = |found: &regex::Captures| match found.name("host") {
        Some(host) if host.as_str() == PUBLIC_SITE => found[0].to_owned(),
        _ => "[address]".into(),
    };
    PATH.replace_all(&ADDRESS.replace_all(text, address), "${1}[path]").into_owned()
}

fn chat_of_another(entry: &Entry) -> Option<&str> {
    match entry {
        Entry::Event { event: Event { what: What::Message { from, text, .. }, .. }, .. } if *from != Speaker::You => {
            Some(text)
        }
        _ => None,
    }
}

impl Screen {
    pub fn new(audience: Audience) -> Self {
        Self { audience, heard: BTreeSet::new() }
    }

    pub fn hides_nothing(&self) -> bool {
        self.audience == Audience::Owner
    }

    /// Takes note of any chat in the entry.
    pub fn hear(&mut self, entry: &Entry) {
        self.heard.extend(chat_of_another(entry).filter(|text| text.len() >= SHORTEST_QUOTE).map(String::from));
    }

    /// The entry as a line of a record. It is empty if none of it may be shown.
    pub fn line(&mut self, entry: &Entry) -> String {
        self.hear(entry);
        match self.audience {
            Audience::Others if chat_of_another(entry).is_some() => String::new(),
            Audience::Others => to_json(&self.entry(entry)) + "\n",
            Audience::Owner => to_json(entry) + "\n",
        }
    }

    /// For what names its own `kind`.
    pub fn entry(&self, entry: &impl Serialize) -> Value {
        let whole = plain(entry);
        let kind = whole["kind"].as_str().unwrap_or_default().to_owned();
        self.pass(&kind, whole)
    }

    pub fn overview(&self, overview: &spec::steering::Overview) -> Value {
        self.pass("overview", plain(overview))
    }

    pub fn stored_games(&self, games: &[spec::stored::StoredGame]) -> Value {
        self.pass("stored", plain(&games))
    }

    fn pass(&self, shape: &str, value: Value) -> Value {
        match value {
            _ if self.hides_nothing() => value,
            Value::Array(items) => items.into_iter().map(|item| self.pass(shape, item)).collect(),
            Value::Object(fields) if shape == PROSE => {
                fields.into_iter().map(|(name, inner)| (self.prose(&name), self.pass(PROSE, inner))).collect()
            }
            Value::Object(fields) => self.allowed_fields(shape, fields).into(),
            Value::String(text) if shape == PROSE => self.prose(&text).into(),
            Value::String(text) if shape != BITS => without_places(&text).into(),
            other => other,
        }
    }

    fn allowed_fields(&self, shape: &str, mut fields: Map<String, Value>) -> Map<String, Value> {
        // It goes on to quote the engine, and to name its log.
        if fields.get("outcome") == Some(&json!(spec::result::Outcome::Void))
            && let Some(Value::String(reason)) = fields.get_mut("reason")
        {
            reason.truncate(reason.find(". ").unwrap_or(reason.len()));
        }
        // Some models think aloud in their answer.
        if let (ANSWER, Some(Value::String(text))) = (shape, fields.get_mut("text")) {
            *text = Utterance::of(text).answer;
        }
        let allowed = fields_of(shape).split_whitespace().map(|field| field.split_once(':').unwrap_or((field, "")));
        allowed.filter_map(|(name, inner)| Some((name.to_owned(), self.pass(inner, fields.remove(name)?)))).collect()
    }

    fn prose(&self, text: &str) -> String {
        let mut text = CHAT.replace_all(text, NO_CHAT).into_owned();
        // A line comes before any shorter one that begins it.
        for said in self.heard.iter().rev() {
            if text.contains(said) {
                text = text.replace(said, NO_CHAT);
            }
        }
        without_places(&text)
    }
}

/// By way of text, since an `f32` would otherwise gain digits.
fn plain(value: &impl Serialize) -> Value {
    serde_json::from_str(&to_json(value)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_and_addresses_go_and_other_slashes_stay() {
        for (text, shown) in [
            ("Record: /home/Ann Lee/g1/record.jsonl\nNext", "Record: [path]\nNext"),
            (r#"{"folder":"/srv/lib","a":1}"#, r#"{"folder":"[path]","a":1}"#),
            ("Replay: C:\\Users\\Ann Lee\\g1\nLog: \\\\server\\ann", "Replay: [path]\nLog: [path]"),
            (r#"{"folder":"D:\\lib","a":1}"#, r#"{"folder":"[path]","a":1}"#),
            ("see `/home/ann/notes`", "see `[path]"),
            ("at file:///home/ann/x", "at file://[path]"),
            ("http://gpu.example:8000/v1 is down, as is 10.0.0.5:80", "[address] is down, as is [address]"),
        ] {
            assert_eq!(without_places(text), shown);
        }
        let plain = "metal 200/500, +3/s; enemy / own / ally; Zero-K v1.9.9.0; https://zero-k.info/Battles/1";
        assert_eq!(without_places(plain), plain);
    }

    #[test]
    fn a_field_or_a_kind_that_nobody_has_allowed_is_left_out() {
        let screen = Screen::new(Audience::Others);
        let report =
            json!({"text": "Go.", "new": "secret", "model": {"key": "secret"}, "tokens": {"output": 3, "new": 7}});
        let shown = screen.entry(&json!({"kind": "agent", "new": "secret", "report": report}));
        assert_eq!(shown, json!({"kind": "agent", "report": {"text": "Go.", "model": {}, "tokens": {"output": 3}}}));
        assert_eq!(screen.entry(&json!({"kind": "new", "text": "secret"})), json!({}));
    }
}

//! A record as others may see it: without the paths of this machine, or what other people said in chat.

use super::{Entry, Record};
use regex::{Regex, RegexBuilder};
use spec::event::{Event, Speaker, What};
use spec::result::{GameResult, Outcome};
use std::collections::BTreeSet;
use std::sync::LazyLock;

const NO_CHAT: &str = "[chat left out]";
/// A shorter line, such as "gg", is also a word of ours.
const SHORTEST_QUOTE: usize = 8;

/// A path may hold spaces, so it is taken to run to the end of its line or its JSON string.
static PATH: LazyLock<Regex> = LazyLock::new(|| {
    let (of_linux, of_windows) = (r#"~?/[^\s/"\\][^\n/"\\]*/[^\n"\\]*"#, r#"([A-Za-z]:[\\/]|\\\\+[\w?])[^\n"]*"#);
    Regex::new(&format!(r#"(^|[\s"'(=]|\\n)({of_linux}|{of_windows})"#)).expect("it is valid")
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

pub fn hide_paths(text: &mut String) {
    *text = PATH.replace_all(text, "${1}[path]").into_owned();
}

/// A void result goes on to quote the engine, and to name its log.
pub fn without_paths(mut result: GameResult) -> GameResult {
    if result.outcome == Outcome::Void {
        result.reason = result.cause().to_owned();
    }
    hide_paths(&mut result.reason);
    for fault in result.faults.iter_mut() {
        hide_paths(&mut fault.text);
    }
    result
}

impl Entry {
    /// Its free text, into which anything that a player read may have gone.
    fn texts(&mut self) -> Vec<&mut String> {
        match self {
            Self::Report { text, .. } | Self::Event { event: Event { what: What::Notice { text }, .. }, .. } => {
                vec![text]
            }
            Self::Agent { report, .. } => {
                let calls = report.calls.iter_mut().flat_map(|call| [&mut call.arguments, &mut call.result]);
                calls.chain([&mut report.prompt, &mut report.text]).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn without_paths(mut self) -> Self {
        self.texts().into_iter().for_each(hide_paths);
        match self {
            Self::Result { seat, frame, result, .. } => {
                Self::Result { seat, frame, result: without_paths(result), replay: None }
            }
            Self::Verdict { seat, frame, result } => Self::Verdict { seat, frame, result: without_paths(result) },
            Self::Event { seat, event: Event { what: What::Release { result, .. }, frame } } => {
                let result = without_paths(result);
                Self::Event { seat, event: Event { what: What::Release { result }, frame } }
            }
            other => other,
        }
    }

    fn chat_of_another(&self) -> Option<&str> {
        match self {
            Self::Event { event: Event { what: What::Message { from, text, .. }, .. }, .. }
                if *from != Speaker::You =>
            {
                Some(text)
            }
            _ => None,
        }
    }
}

impl Record {
    pub fn shown_to(mut self, audience: Audience) -> Vec<Entry> {
        self.entries.extend(self.ledger().unconfirmed());
        if audience == Audience::Owner {
            return self.entries;
        }
        let said = self.entries.iter().filter_map(Entry::chat_of_another).filter(|text| text.len() >= SHORTEST_QUOTE);
        let said: BTreeSet<String> = said.map(regex::escape).collect();
        let pattern = std::iter::once(CHAT.as_str().to_owned()).chain(said.into_iter().rev()).collect::<Vec<_>>();
        let chat = RegexBuilder::new(&pattern.join("|")).size_limit(usize::MAX).build().expect("its parts are valid");
        self.entries.retain(|entry| entry.chat_of_another().is_none());
        for text in self.entries.iter_mut().flat_map(Entry::texts) {
            *text = chat.replace_all(text, NO_CHAT).into_owned();
        }
        self.entries.into_iter().map(Entry::without_paths).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_go_and_other_slashes_stay() {
        let hidden = |text: &str| {
            let mut text = text.to_owned();
            hide_paths(&mut text);
            text
        };
        assert_eq!(hidden("Record: /home/Ann Lee/g1/record.jsonl\nNext"), "Record: [path]\nNext");
        assert_eq!(hidden(r#"{"folder":"/srv/lib","a":1}"#), r#"{"folder":"[path]","a":1}"#);
        assert_eq!(hidden("Replay: C:\\Users\\Ann Lee\\g1\nLog: \\\\server\\ann"), "Replay: [path]\nLog: [path]");
        assert_eq!(hidden(r#"{"folder":"D:\\lib","a":1}"#), r#"{"folder":"[path]","a":1}"#);
        let plain = "metal 200/500, +3/s; enemy / own / ally; https://zero-k.info/Battles/1";
        assert_eq!(hidden(plain), plain);
    }
}

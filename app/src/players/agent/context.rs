//! The conversation: only ever added to, until it is dropped whole for a summary.

use super::toolbox::SLEEP;
use crate::provider::Exchange;
use crate::store::{Kind, Setup, SetupId, StoredStep};
use spec::agent::Preamble;
use spec::input::shorten;

/// Reports are full of numbers, which take more tokens than prose.
const BYTES_PER_TOKEN: f64 = 2.5;
const PICTURE_TOKENS: u64 = 1200;
pub const LONGEST_NOTES: usize = 2500;

#[derive(Default)]
pub struct Context {
    pub history: Vec<Exchange>,
    /// The model's last summary.
    pub notes: String,
    /// The results of the last calls before the history was dropped, which the model never saw.
    pub unseen: String,
    /// What the provider counted for the history, results of the last calls aside.
    counted: Option<u64>,
    /// The setup of the history, if that is not the usual one. Servers take a history back only with its own.
    began_under: Option<Setup>,
}

pub fn estimate(text: &str) -> u64 {
    (text.len() as f64 / BYTES_PER_TOKEN) as u64
}

fn part(text: &str, picture: &Option<String>) -> u64 {
    estimate(text) + picture.as_ref().map_or(0, |_| PICTURE_TOKENS)
}

fn results(exchange: &Exchange) -> u64 {
    exchange.calls.iter().map(|call| part(&call.result, &call.picture) + 10).sum()
}

impl Context {
    /// The conversation as it stood at the first of `lineage`, which goes back in time, and the setups that it had.
    pub fn restore(lineage: Vec<StoredStep>) -> (Self, Vec<Option<SetupId>>) {
        let (mut context, mut setups, mut complete) = (Self::default(), Vec::new(), false);
        for step in lineage.into_iter().map(|stored| stored.step) {
            match step.kind {
                Kind::Summary => {
                    context.notes = step.exchange.text;
                    break;
                }
                Kind::Decision if !complete => {
                    complete = step.opens_context;
                    setups.push(step.setup);
                    context.history.insert(0, step.exchange);
                }
                _ => {}
            }
        }
        setups.dedup();
        (context, setups)
    }

    /// Until the next restart.
    pub fn go_on_under(&mut self, setup: Setup) {
        self.began_under = Some(setup);
    }

    /// The one for the next request.
    pub fn setup<'a>(&'a self, usual: &'a Setup) -> &'a Setup {
        self.began_under.as_ref().unwrap_or(usual)
    }

    /// `counted` is the request and its answer, where the provider said.
    pub fn push(&mut self, exchange: Exchange, counted: Option<u64>) {
        self.history.push(exchange);
        self.counted = counted;
    }

    /// The input tokens of a request for `next`.
    pub fn size(&self, usual: &Setup, next: &Exchange) -> u64 {
        let Preamble { instructions, tools } = &self.setup(usual).preamble;
        let preamble = || estimate(instructions) + estimate(&serde_json::json!(tools).to_string());
        let whole =
            |said: &Exchange| part(&said.prompt, &said.picture) + estimate(&said.reply.to_string()) + results(said);
        let history = match (self.counted, self.history.last()) {
            (Some(counted), Some(last)) => counted + results(last),
            _ => preamble() + self.history.iter().map(whole).sum::<u64>(),
        };
        history + part(&next.prompt, &next.picture)
    }

    /// Without a new summary, the model's last remarks are added to the old one.
    pub fn restart(&mut self, summary: Option<&str>) {
        let remarks = self.history.iter().rev().filter(|said| !said.calls.is_empty() && !said.text.trim().is_empty());
        let mut lines: Vec<String> = remarks.take(4).map(|said| shorten(said.text.trim(), 250)).collect();
        lines.push(shorten(&self.notes, LONGEST_NOTES - 1000));
        lines.reverse();
        lines.dedup();
        let calls = self
            .history
            .last()
            .into_iter()
            .flat_map(|said| &said.calls)
            .filter(|call| call.failed || call.tool != SLEEP);
        let results: Vec<String> =
            calls.map(|call| format!("{}: {}", call.tool, shorten(&call.result, LONGEST_NOTES / 2))).collect();
        let unseen =
            if self.history.is_empty() { self.unseen.clone() } else { shorten(&results.join("\n"), LONGEST_NOTES) };
        let notes = summary.map_or_else(|| lines.join("\n"), |summary| shorten(summary, LONGEST_NOTES));
        *self = Self { notes: notes.trim().to_owned(), unseen, ..Self::default() };
    }
}

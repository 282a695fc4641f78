//! `zk-agent log`: a game read back from the store.

use crate::console::printable;
use crate::settings::{Log, Prices, cost_remark};
use crate::store::{Kind, Run, Store, StoredStep};
use anyhow::{Context, bail};
use spec::agent::Tokens;
use spec::ids::clock_time;
use spec::input::word;
use std::io::{ErrorKind, Write};

pub fn show(request: &Log) -> anyhow::Result<()> {
    let path = &request.store.store_path;
    if !path.exists() {
        bail!("there is no store at {}; play a game first, or set STORE_PATH", path.display());
    }
    let store = Store::open(path)?;
    let runs = store.runs()?;
    let lines: Vec<String> = if request.list {
        runs.iter().map(|run| if request.json { to_json(run) } else { heading(run) }).collect()
    } else {
        let run = runs.iter().rfind(|run| request.run.is_none_or(|number| run.id.0 == number));
        let run = run.context("the store has no such game; `zk-agent log --list` shows those it has")?;
        let steps = store.steps(run.id)?;
        match request.json {
            true => steps.iter().map(to_json).collect(),
            false => [heading(run)]
                .into_iter()
                .chain(steps.iter().map(|step| entry(step, request.full)))
                .chain([totals(&steps, run.settings.player.prices)])
                .collect(),
        }
    };
    match writeln!(std::io::stdout(), "{}", printable(&lines.join("\n"))) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::json!(value).to_string()
}

fn heading(run: &Run) -> String {
    let result = run.result.as_ref().map_or("no result".into(), |result| {
        format!("{} at {} ({})", result.outcome, clock_time(result.frame), result.reason)
    });
    format!("{}  {}  {}: {}: {result}", run.id.0, run.started, run.game, run.title)
}

fn entry(stored: &StoredStep, full: bool) -> String {
    let (step, exchange) = (&stored.step, &stored.step.exchange);
    let (id, seen) = (stored.id.0, clock_time(step.frame_seen));
    if step.kind == Kind::Rewind {
        let from = stored.parent.map_or("the start".into(), |parent| format!("#{}", parent.0));
        return format!("\n#{id} {seen} branch from {from}: {}", exchange.text);
    }
    let mut lines = vec![format!(
        "\n#{id} {seen} {}{}, applied at {}, {:.1} s, {}",
        word(step.kind),
        if step.opens_context { " in a new context" } else { "" },
        clock_time(step.frame_applied),
        step.wall_ms as f32 / 1000.0,
        step.tokens
    )];
    let mut add = |mark: &str, text: &str| lines.extend(text.lines().map(|line| format!("  {mark}{line}")));
    add("| ", if full { &exchange.prompt } else { "" });
    add("", &exchange.text);
    for call in &exchange.calls {
        add("> ", &format!("{} {}", call.tool, call.arguments));
        add("< ", if full || call.failed { &call.result } else { "" });
    }
    lines.join("\n")
}

fn totals(steps: &[StoredStep], prices: Prices) -> String {
    let mut tokens = Tokens::default();
    for stored in steps.iter() {
        tokens += stored.step.tokens;
    }
    let decisions = steps.iter().filter(|stored| stored.step.kind == Kind::Decision).count();
    format!("\n{decisions} decisions, {tokens}{}", cost_remark(prices.cost(tokens)))
}

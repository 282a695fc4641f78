//! A record's conversations in the chat format that fine-tuning tools read. Each context of each player is one.

use super::{demonstration, outcome_word};
use crate::arena::record::Entry;
use indexmap::IndexMap;
use serde_json::{Value, json};
use spec::agent::{CallReport, Preamble, Report, ReportKind};
use spec::command::Receipt;
use std::collections::{BTreeMap, BTreeSet};

/// A seat, and a participant in it.
type Speaker<'a> = (&'a str, &'a str);

/// `about` gives what else is to be said of a seat.
pub fn of(entries: &[Entry], about: impl Fn(&str) -> Value) -> Vec<Value> {
    let settings = match entries.first() {
        Some(Entry::Header { settings, .. }) => settings,
        _ => &Value::Null,
    };
    let mut chats = Vec::new();
    let branch = last_branch(entries);
    for ((seat, participant), turns) in turns(&branch) {
        let turns = demonstration::turns(&branch, (seat, participant), settings).unwrap_or(turns);
        let result = entries.iter().rev().find_map(|entry| match entry {
            Entry::Result { seat: whose, result } if whose == seat => Some(result),
            _ => None,
        });
        let (none, mut preambles) = (Preamble::default(), BTreeMap::new());
        for (context, turns) in (1..).zip(turns.chunk_by(|last, next| !next.opens_context && next.model == last.model))
        {
            preambles.extend(turns[0].preamble.as_ref().map(|preamble| (&turns[0].model, preamble)));
            let preamble = preambles.get(&turns[0].model).copied().unwrap_or(&none);
            let mut metadata = about(seat);
            let known = json!({
                "seat": seat, "participant": participant, "context": context, "model": turns[0].model,
                "game": settings["game"], "map": settings["map"], "scenario": settings["scenario"],
                "outcome": result.map(|result| outcome_word(result.outcome, result.score)),
                "score": result.and_then(|result| result.score),
            });
            if let Some(result) = result.filter(|result| !result.played_by.is_empty()) {
                metadata["played_by"] = json!(result.played_by);
            }
            for (key, value) in known.as_object().into_iter().flatten() {
                metadata[key] = value.clone();
            }
            let tools = preamble.tools.iter().map(|tool| {
                json!({"type": "function", "function": {"name": tool.name, "description": tool.description, "parameters": tool.schema}})
            });
            let mut chat = json!({"messages": messages(preamble, turns), "metadata": metadata});
            if !preamble.tools.is_empty() {
                chat["tools"] = tools.collect();
            }
            chats.push(chat);
        }
    }
    chats
}

/// The entries that led to the last result. What a rewind undid did not earn it.
fn last_branch(entries: &[Entry]) -> Vec<&Entry> {
    let (mut branch, mut saved) = (Vec::new(), BTreeMap::new());
    for entry in entries {
        match entry {
            Entry::Checkpoint { checkpoint } => drop(saved.insert(checkpoint, branch.clone())),
            Entry::Branch { checkpoint, .. } => branch = saved.get(checkpoint).cloned().unwrap_or_default(),
            Entry::Agent { .. } | Entry::Report { .. } | Entry::Order { .. } | Entry::BuiltIn { .. } => {
                branch.push(entry)
            }
            _ => {}
        }
    }
    branch
}

/// A player that reports its prompts is taken at its word. Any other's turns are the reports that it read, each with
/// the orders that followed.
fn turns<'a>(entries: &[&'a Entry]) -> IndexMap<Speaker<'a>, Vec<Report>> {
    let tells = |entry: &&'a Entry| match entry {
        Entry::Agent { seat, participant, report } if !report.prompt.is_empty() => Some((&**seat, &**participant)),
        _ => None,
    };
    let telling: BTreeSet<Speaker> = entries.iter().filter_map(tells).collect();
    let mut all: IndexMap<Speaker, Vec<Report>> = IndexMap::new();
    let mut preambles = BTreeMap::new();
    for entry in entries {
        match entry {
            Entry::Agent { seat, participant, report } if telling.contains(&(seat, participant)) => {
                let speaker = (&**seat, &**participant);
                preambles.extend(report.preamble.clone().map(|preamble| (speaker, preamble)));
                if matches!(report.kind, ReportKind::Decision | ReportKind::Summary) {
                    all.entry(speaker)
                        .or_default()
                        .push(Report { preamble: preambles.remove(&speaker), ..(**report).clone() });
                }
            }
            Entry::Report { seat, participant, text } if !telling.contains(&(seat, participant)) => {
                all.entry((seat, participant)).or_default().push(Report {
                    prompt: text.clone(),
                    text: "[]".into(),
                    ..Report::default()
                });
            }
            Entry::Order { seat, participant, command, receipt: Receipt { error: None, .. } }
                if !telling.contains(&(seat, participant)) =>
            {
                let turns = all.entry((seat, participant)).or_default();
                if let Some(turn) = turns.last_mut() {
                    let mut commands: Vec<Value> = serde_json::from_str(&turn.text).unwrap_or_default();
                    commands.push(command.clone());
                    turn.text = Value::from(commands).to_string();
                }
            }
            _ => {}
        }
    }
    all
}

/// They end with an answer.
fn messages(preamble: &Preamble, turns: &[Report]) -> Vec<Value> {
    let said = |role: &str, text: &str| (!text.is_empty()).then(|| json!({"role": role, "content": text}));
    let (mut messages, mut results): (Vec<Value>, Vec<Value>) =
        (said("system", &preamble.instructions).into_iter().collect(), Vec::new());
    for (number, turn) in turns.iter().enumerate() {
        messages.append(&mut results);
        messages.extend(said("user", &turn.prompt));
        let mut answer = json!({"role": "assistant", "content": turn.text});
        if let Some(reasoning) = &turn.provenance.reasoning {
            answer["reasoning_content"] = reasoning.as_str().into();
        }
        let mut calls = Vec::new();
        for (index, CallReport { tool, arguments, result, .. }) in turn.calls.iter().enumerate() {
            let id = format!("call_{number}_{index}");
            calls.push(json!({"id": id, "type": "function", "function": {"name": tool, "arguments": arguments}}));
            results.push(json!({"role": "tool", "tool_call_id": id, "content": result}));
        }
        if !calls.is_empty() {
            answer["tool_calls"] = calls.into();
        }
        messages.push(answer);
    }
    messages
}

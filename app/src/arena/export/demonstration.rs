//! A rule-based player's game as the chat of a model that gave the same standing orders itself.

use crate::arena::record::Entry;
use serde::Deserialize;
use serde_json::Value;
use spec::agent::{Preamble, Report};
use spec::command::Command;
use spec::setup::{Rules, trim_tags};

const MODEL: &str = "scripted";
/// With the two texts after it, this is `zero_k.Game.manual`.
const HOW_TO_ANSWER: &str = "You are playing a real-time strategy game, to win it or to reach its GOAL. You get a report \
    every few game seconds. Answer each with a sentence on your plan, and then one JSON list of commands, which may be \
    empty. You have no tools.";
const TEXTS: [&str; 2] = [
    include_str!("../../../../game-manager/src/mcp/text/game_command.txt"),
    include_str!("../../../../game-manager/src/mcp/text/help.txt"),
];
/// They say what an object is, so a writer starts with them.
const LEADING_KEYS: [&str; 5] = ["type", "job", "name", "for", "units"];

#[derive(Default)]
struct Turn<'a> {
    report: &'a str,
    plan: Option<String>,
    commands: Vec<&'a Value>,
}

/// `None` for any other player, and for a record that does not have the built-in play's orders.
pub fn turns(entries: &[&Entry], speaker: (&str, &str), settings: &Value) -> Option<Vec<Report>> {
    let (mut turns, mut briefing) = (Vec::<Turn>::new(), "");
    let (mut is_rule_based, mut has_delegated, mut has_orders) = (false, false, false);
    for entry in entries {
        match (entry, turns.last_mut()) {
            (Entry::Report { seat, participant, text }, _) if (&**seat, &**participant) == speaker => {
                turns.push(Turn { report: text, ..Turn::default() })
            }
            (Entry::Order { seat, participant, command, receipt }, Some(turn))
                if (&**seat, &**participant) == speaker && receipt.ok =>
            {
                match Command::parse(command) {
                    Ok(Command::Delegate(_)) => has_delegated = true,
                    _ => turn.commands.push(command),
                }
            }
            (Entry::Agent { seat, participant, report }, Some(turn)) if (&**seat, &**participant) == speaker => {
                if report.model != MODEL {
                    return None;
                }
                is_rule_based = true;
                briefing = report.preamble.as_ref().map_or(briefing, |preamble| &preamble.instructions);
                turn.plan = (!turn.commands.is_empty()).then(|| report.text.clone());
            }
            (Entry::BuiltIn { seat, army, commands }, Some(turn)) if seat == speaker.0 => {
                has_orders = true;
                turn.commands.extend(commands);
                turn.plan =
                    Some(army.as_ref().map_or("Grow the economy.".into(), |army| format!("The main squad {army}.")));
            }
            _ => {}
        }
    }
    if !is_rule_based || (has_delegated && !has_orders) {
        return None;
    }
    let mut reports: Vec<Report> = turns.iter().map(Turn::as_a_models).collect();
    let first = reports.first_mut()?;
    first.preamble = Some(Preamble { instructions: manual(settings), tools: Vec::new() });
    if !first.prompt.contains(briefing) {
        let (heading, state) = first.prompt.split_once('\n').unwrap_or((&first.prompt, ""));
        first.prompt = format!("{heading}\n{briefing}\n{state}");
    }
    Some(reports)
}

impl Turn<'_> {
    fn as_a_models(&self) -> Report {
        let lines: Vec<&str> = self.report.lines().filter(|line| !line.starts_with("Delegated: ")).collect();
        let commands: Vec<String> = self.commands.iter().map(|command| written(command)).collect();
        let text = format!("{}\n[{}]", self.plan.as_deref().unwrap_or("The orders stand."), commands.join(","));
        Report { model: MODEL.into(), prompt: renamed(&lines.join("\n")), text: renamed(&text), ..Report::default() }
    }
}

/// The built-in play's squads, as a player would call them. `scout` names a role, and so no squad.
fn renamed(text: &str) -> String {
    text.replace("auto_scout", "recon").replace("auto_", "")
}

fn written(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", items.iter().map(written).collect::<Vec<_>>().join(",")),
        Value::Object(fields) => {
            let mut fields: Vec<_> = fields.iter().collect();
            fields.sort_by_key(|(key, _)| LEADING_KEYS.iter().position(|it| it == key).unwrap_or(LEADING_KEYS.len()));
            let fields = fields.into_iter().map(|(key, value)| format!("{}:{}", Value::from(&**key), written(value)));
            format!("{{{}}}", fields.collect::<Vec<_>>().join(","))
        }
        _ => value.to_string(),
    }
}

/// As a study's player gets it, under the game's rules but for delegating.
fn manual(settings: &Value) -> String {
    let rules = Rules { autopilot: false, ..Rules::deserialize(&settings["setup"]["rules"]).unwrap_or_default() };
    let [commands, help] =
        TEXTS.map(|text| trim_tags(&rules.trim(text.trim_end()), &[("managing", true), ("pausing", false)]));
    [HOW_TO_ANSWER, &commands, &help].join("\n\n")
}

//! The players without a model. The rule-based one is the manager's built-in play, with everything delegated to it.

use crate::provider::{Call, Exchange};
use crate::seat::Seat;
use crate::store::Step;
use serde_json::{Value, json};
use spec::command::Receipts;
use spec::observation::{Observation, Role, Status};
use spec::scenario::Measure;
use spec::setup::Supervision;
use spec::steering::AgentState;
use spec::{Frame, SECOND};

const DECISION_INTERVAL: Frame = 15 * SECOND;
const NO_WORDS: &str = "I play by fixed rules, so I can neither answer questions nor follow directives.";

/// A player without a model.
pub trait Decider {
    /// Its commentary, and its commands.
    fn decide(&mut self, seen: &Observation) -> (String, Vec<Value>);

    /// The game was rewound.
    fn forget(&mut self) {}
}

pub struct Idle;

impl Decider for Idle {
    fn decide(&mut self, _: &Observation) -> (String, Vec<Value>) {
        Default::default()
    }
}

pub async fn play(seat: &mut Seat<'_>, mut player: impl Decider) -> anyhow::Result<()> {
    seat.wait_in_text(0).await?;
    let mut seen = seat.observe().await?;
    let (mut next_decision, steering) = (0, &seat.manager.steering);
    while seen.status != Status::Over {
        if seat.follow_rewind(&seen).await? {
            player.forget();
            next_decision = 0;
        }
        let is_held = steering.state() != AgentState::Running;
        if seen.status == Status::Running && !is_held && seen.frame >= next_decision {
            seat.console.status(&seen, "");
            next_decision = seen.frame + DECISION_INTERVAL;
            order(seat, player.decide(&seen), seen.frame).await?;
        }
        if seen.status == Status::Paused || is_held {
            // A wait on a paused game returns at once.
            tokio::time::sleep(std::time::Duration::from_millis(200)).await;
        }
        tokio::select! {
            waited = seat.wait_in_text(next_decision.saturating_sub(seen.frame)) => drop(waited?),
            _ = steering.question() => seat.reply(NO_WORDS).await?,
        }
        seen = seat.observe().await?;
    }
    Ok(())
}

async fn order(seat: &mut Seat<'_>, (text, commands): (String, Vec<Value>), frame: Frame) -> anyhow::Result<()> {
    if commands.is_empty() {
        return Ok(());
    }
    let arguments = json!({"commands": commands, "format": "json"});
    let answer = seat.try_tool("game_command", arguments.clone()).await?;
    let receipts = serde_json::from_str(&answer.text).map_or(Vec::new(), |read: Receipts| read.receipts);
    for refusal in receipts.into_iter().filter(|receipt| !receipt.advice).filter_map(|receipt| receipt.error) {
        seat.console.line(&format!("refused: {refusal}"));
    }
    let (tool, arguments) = ("game_command".into(), arguments.to_string());
    let call = Call { tool, arguments, result: answer.text, failed: answer.error.is_some(), ..Call::default() };
    let exchange = Exchange { text, calls: vec![call], ..Exchange::default() };
    let frame_applied = seat.glance().await?.frame.max(frame);
    seat.keep(&Step { frame_seen: frame, frame_applied, exchange, ..Step::default() }).await
}

/// It opens once, so that a person who takes an area or a unit back keeps it. Under approval it asks until they agree.
#[derive(Default)]
pub struct Player {
    has_opened: bool,
    has_advised: bool,
}

impl Decider for Player {
    fn forget(&mut self) {
        *self = Self::default();
    }

    fn decide(&mut self, seen: &Observation) -> (String, Vec<Value>) {
        let (reason, order) = opening(seen);
        self.has_opened |= !seen.delegated.is_empty() || seen.squads.iter().any(|squad| order["name"] == squad.name);
        let is_adviser = seen.supervision == Supervision::Advise;
        if self.has_opened || (is_adviser && self.has_advised) {
            return Default::default();
        }
        (self.has_opened, self.has_advised) = (seen.supervision == Supervision::None, is_adviser);
        (reason.into(), vec![order])
    }
}

/// For a scenario it goes by what is scored and by what it has been given, and never by the name.
fn opening(seen: &Observation) -> (&'static str, Value) {
    let has = |role| seen.units.iter().any(|unit| unit.role == role);
    let delegate = |areas: &[&str], greed: u8| json!({"type": "delegate", "areas": areas, "greed": greed});
    let squad = |task: &str| json!({"type": "squad", "name": "main", "units": "army", "task": task});
    match seen.scenario.as_ref().map(|scenario| scenario.measure) {
        Some(Measure::Income | Measure::Mexes) => ("The goal is to grow.", delegate(&["economy", "production"], 100)),
        Some(Measure::Army) => ("The goal is an army.", delegate(&["economy", "production"], 0)),
        Some(Measure::Seen) => ("The goal is to see, so the army scouts.", squad("scout")),
        Some(Measure::Keep) => {
            ("The goal is to keep what we have.", delegate(&["economy", "production", "defence", "scouting"], 0))
        }
        Some(Measure::Trade) if has(Role::Mex) => (
            "The goal is to defend, so the built-in play stays at home.",
            delegate(&["economy", "production", "defence"], 20),
        ),
        Some(Measure::Trade) if has(Role::Bomber) => ("The bombers strike.", squad("strike")),
        Some(Measure::Trade) => ("The army goes looking for a fight.", squad("sweep")),
        Some(Measure::Clear) | None => {
            ("The built-in play takes over every area.", json!({"type": "delegate", "areas": "all"}))
        }
    }
}

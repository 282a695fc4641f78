//! A rule-based player. It decides at a model's pace, from what it observes, and leaves the rest
//! to standing orders.

mod army;
mod economy;

use crate::provider::{Call, Exchange};
use crate::seat::Seat;
use crate::store::Step;
use serde_json::{Value, json};
use spec::command::Receipts;
use spec::observation::{EnemyView, Observation, Role, Status, UnitView};
use spec::steering::AgentState;
use spec::{Frame, Pos, SECOND};
use std::collections::BTreeMap;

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
    let mut seen = seat.observe().await?;
    let (mut next_decision, steering) = (0, &seat.manager.steering);
    while seen.status != Status::Over {
        if seat.follow_rewind(&seen).await? {
            player.forget();
            next_decision = 0;
        }
        let is_held = steering.state() != AgentState::Running;
        if seen.status == Status::Running && !is_held && seen.frame >= next_decision {
            seat.console.status(&seen, 0);
            next_decision = seen.frame + DECISION_INTERVAL;
            order(seat, player.decide(&seen), seen.frame).await?;
        }
        if seen.status == Status::Paused || is_held {
            // A wait on a paused game returns at once.
            tokio::time::sleep(std::time::Duration::from_millis(200)).await;
        }
        seen = tokio::select! {
            seen = seat.wait(next_decision.saturating_sub(seen.frame)) => seen?,
            _ = steering.question() => seat.reply(NO_WORDS).await.map(|()| seen)?,
        };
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
    let call = Call { tool, arguments, result: answer.text, failed: answer.failed, ..Call::default() };
    let exchange = Exchange { text, calls: vec![call], ..Exchange::default() };
    let frame_applied = seat.glance().await?.frame.max(frame);
    seat.keep(&Step { frame_seen: frame, frame_applied, exchange, ..Step::default() }).await
}

#[derive(Default)]
pub struct Player {
    army: army::Army,
    orders: Orders,
}

impl Decider for Player {
    fn forget(&mut self) {
        *self = Self::default();
    }

    fn decide(&mut self, seen: &Observation) -> (String, Vec<Value>) {
        let view = View(seen);
        economy::decide(&view, &mut self.orders, self.army.attacking);
        (self.army.decide(&view, &mut self.orders), std::mem::take(&mut self.orders.commands))
    }
}

#[derive(Default)]
struct Orders {
    commands: Vec<Value>,
    standing: BTreeMap<String, Value>,
}

impl Orders {
    fn give(&mut self, command: Value) {
        self.commands.push(command);
    }

    /// Gives a standing order unless it is the one last given under this key. Returns whether it did.
    fn keep(&mut self, key: impl Into<String>, command: Value) -> bool {
        let is_new = self.standing.insert(key.into(), command.clone()).as_ref() != Some(&command);
        if is_new {
            self.give(command);
        }
        is_new
    }
}

struct View<'a>(&'a Observation);

impl View<'_> {
    fn seconds(&self) -> u32 {
        self.0.frame / SECOND
    }

    fn own(&self, role: Role) -> impl Iterator<Item = &UnitView> {
        self.0.units.iter().filter(move |unit| unit.role == role)
    }

    fn enemies(&self) -> impl Iterator<Item = &EnemyView> {
        self.0.enemies.iter().chain(&self.0.remembered_enemies)
    }

    fn enemy_value(&self, roles: &[Role]) -> f32 {
        let matching = self.enemies().filter(|enemy| enemy.role.is_some_and(|role| roles.contains(&role)));
        matching.filter_map(|enemy| enemy.cost).fold(0.0, |sum, cost| sum + cost)
    }

    /// A share of the way from our base to the enemy's, coarse enough to stay the same for a while.
    fn on_the_way(&self, share: f32) -> Pos {
        coarse(self.0.base + (self.0.enemy_base - self.0.base) * share)
    }
}

fn coarse(pos: Pos) -> Pos {
    const STEP: f32 = 100.0;
    Pos::new((pos.x / STEP).floor() * STEP, (pos.z / STEP).floor() * STEP)
}

//! Our seat in one game, and the account of it that goes to the store and to the manager.

use crate::client::{Answer, Manager};
use crate::console::Console;
use crate::provider::Exchange;
use crate::settings::{Prices, cost_remark};
use crate::store::{Kind, Run, RunId, RunSettings, Step, StepId, Store};
use anyhow::{Context, bail, ensure};
use serde_json::{Value, json};
use spec::Frame;
use spec::agent::{CallReport, Preamble, REPORT_METHOD, Report, ReportKind, Tokens};
use spec::checkpoint::{CheckpointView, Checkpoints};
use spec::ids::clock_time;
use spec::input::word;
use spec::observation::{Observation, Status};
use spec::result::{GameResult, Outcome};
use spec::setup::PLAYER_METHOD;
use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

const LOOK_AT_A_LOAD_EVERY: Duration = Duration::from_millis(100);

pub struct Seat<'a> {
    pub manager: &'a Manager,
    pub store: &'a Store,
    pub console: Console,
    pub game: String,
    pub run: RunId,
    /// The model's name, for the match record.
    player: String,
    /// The last step of the branch being played.
    pub head: Option<StepId>,
    /// On every branch, and before any resume.
    pub spent: Tokens,
    /// Of those tokens, where their prices are known.
    pub cost: Option<f64>,
    pub prices: Prices,
    pub decisions: usize,
    /// Until the record has it.
    pub preamble: Option<Preamble>,
    /// The game's count of rewinds on the branch that `head` is of, once that is known.
    branch: Option<u32>,
    /// It was resumed from a checkpoint.
    pub was_restored: bool,
    /// It has joined a game that another began, whose standing orders it has not seen.
    pub began_at_checkpoint: bool,
    /// Its player, or one of its roles, has spent its budget.
    pub ran_out: Rc<Cell<bool>>,
}

/// The arguments of a wait that no event cuts short.
fn whole_wait(frames: Frame) -> Value {
    json!({"seconds": frames as f32 / spec::SECOND as f32, "until": []})
}

impl<'a> Seat<'a> {
    /// `seen` is of a game that has just been launched.
    pub async fn start(
        manager: &'a Manager,
        store: &'a Store,
        settings: &RunSettings,
        player: String,
        mut seen: Observation,
    ) -> anyhow::Result<Self> {
        while seen.status == Status::Loading {
            seen = manager.json("game_wait", json!({"game": seen.game, "seconds": 0})).await?;
        }
        if seen.briefing.is_none() {
            seen = manager.json("game_observe", json!({"game": seen.game, "view": "briefing"})).await?;
        }
        let role = settings.role.as_ref().map_or(String::new(), |role| format!("{role}: "));
        let title = format!("{role}{player}, {} on {} against {}", seen.archive, seen.map.name, seen.opponent);
        let run = store.add_run(&seen, &title, settings)?;
        let (branch, began_at_checkpoint) = (Some(seen.rewinds), seen.origin.is_some());
        let mut seat = Self { branch, began_at_checkpoint, ..Self::of(manager, store, run, seen.game, player)? };
        if settings.role.is_none() {
            seat.console.line(&format!("Game {}: {title}", seat.game));
        }
        if seen.status == Status::Over {
            return Ok(seat);
        }
        for script in &settings.player.scripts {
            let loaded = seat.text("game_script", json!(script)).await?;
            seat.console.line(&loaded);
        }
        Ok(seat)
    }

    pub fn of(
        manager: &'a Manager,
        store: &'a Store,
        run: RunId,
        game: String,
        player: String,
    ) -> anyhow::Result<Self> {
        let steps = store.steps(run)?;
        let mut spent = Tokens::default();
        for stored in steps.iter() {
            spent += stored.step.tokens;
        }
        let decisions = steps.iter().filter(|stored| stored.step.kind == Kind::Decision).count();
        let head = steps.last().map(|stored| stored.id);
        Ok(Self {
            cost: None,
            prices: Prices::default(),
            manager,
            store,
            console: Console::default(),
            game,
            run,
            player,
            head,
            spent,
            decisions,
            preamble: None,
            branch: None,
            was_restored: false,
            began_at_checkpoint: false,
            ran_out: Rc::default(),
        })
    }

    /// Takes the game up where it is if it still runs, else at its last checkpoint. `None` if it has none.
    pub async fn resume(
        manager: &'a Manager,
        store: &'a Store,
        run: &Run,
        player: String,
    ) -> anyhow::Result<Option<Self>> {
        let mut seat = Self::of(manager, store, run.id, run.game.clone(), player)?;
        let elsewhere = "if its write-dir has moved, name that with --write-dir";
        let stored = seat
            .checkpoints()
            .await
            .with_context(|| format!("the last game, {}, is not there; {elsewhere}", run.game))?;
        let is_same = stored.started.is_empty() || run.began_at(&stored.started);
        ensure!(is_same, "{} in this write-dir is not the store's last game; {elsewhere}", run.game);
        // We may have been killed before we heard of it.
        if let Some((frame, result)) = stored.ending.as_ref().filter(|(_, result)| result.outcome != Outcome::Void) {
            seat.keep_result(*frame, result)?;
            bail!(
                "the last game, {}, ended in a {}; leave out --resume to start another",
                run.game,
                word(result.outcome)
            );
        }
        if seat.glance().await.is_ok_and(|seen| seen.status != Status::Over) {
            seat.console.line(&format!("Game {} is still running; playing on.", run.game));
            return Ok(Some(seat));
        }
        for why in stored.damaged.iter() {
            seat.console.line(&format!("Passing over checkpoint {why}."));
        }
        let Some(latest) = &stored.latest else {
            return Ok(None);
        };
        seat.rewind(stored.named(latest)?, "resumed").await?;
        seat.was_restored = true;
        Ok(Some(seat))
    }

    /// For a game that another player may have had until now.
    pub async fn take_over(&self, supervision: Option<String>) -> anyhow::Result<()> {
        let player = json!({"name": self.player, "supervision": supervision});
        self.manager.request(PLAYER_METHOD, self.addressed(player)).await.map(drop)
    }

    pub fn set_prices(&mut self, prices: Prices) {
        (self.prices, self.cost) = (prices, prices.cost(self.spent));
    }

    /// For its roles too.
    pub fn keep_result(&self, frame: Frame, result: &GameResult) -> anyhow::Result<()> {
        let roles = self.store.roles(self.run)?;
        roles.iter().map(|role| role.id).chain([self.run]).try_for_each(|run| self.store.add_result(run, frame, result))
    }

    /// Adds what the roles that this seat leads have spent.
    pub fn count_roles(&mut self) -> anyhow::Result<()> {
        for run in self.store.roles(self.run)? {
            let role = Self::of(self.manager, self.store, run.id, run.game, String::new())?;
            let own = if self.spent.total() == 0 { Some(0.0) } else { self.cost };
            self.cost = own.zip(run.settings.player.prices.cost(role.spent)).map(|(own, more)| own + more);
            self.spent += role.spent;
            self.decisions += role.decisions;
        }
        Ok(())
    }

    fn addressed(&self, mut arguments: Value) -> Value {
        arguments["game"] = self.game.clone().into();
        arguments
    }

    pub async fn try_tool(&self, tool: &str, arguments: Value) -> anyhow::Result<Answer> {
        self.manager.try_tool(tool, self.addressed(arguments)).await
    }

    pub async fn text(&self, tool: &str, arguments: Value) -> anyhow::Result<String> {
        self.manager.text(tool, self.addressed(arguments)).await
    }

    pub async fn json<T: serde::de::DeserializeOwned>(&self, tool: &str, arguments: Value) -> anyhow::Result<T> {
        self.manager.json(tool, self.addressed(arguments)).await
    }

    pub async fn observe(&self) -> anyhow::Result<Observation> {
        self.json("game_observe", json!({})).await
    }

    /// A cheap look, without the units. It waits for a rewind that is under way.
    pub async fn glance(&self) -> anyhow::Result<Observation> {
        loop {
            let seen: Observation = self.json("game_observe", json!({"select": "commander"})).await?;
            if seen.status != Status::Loading {
                return Ok(seen);
            }
            tokio::time::sleep(LOOK_AT_A_LOAD_EVERY).await;
        }
    }

    /// Looks at the game, and shows what it sees in the status line.
    pub async fn show_status(&mut self) -> anyhow::Result<Observation> {
        let seen = self.observe().await?;
        if seen.status != Status::Loading {
            let spent = format!("  tokens {}{}", self.spent.total(), cost_remark(self.cost));
            self.console.status(&seen, if self.spent.total() > 0 { &spent } else { "" });
        }
        Ok(seen)
    }

    pub async fn wait(&self, frames: Frame) -> anyhow::Result<Observation> {
        self.json("game_wait", whole_wait(frames)).await
    }

    /// The record keeps this text as what the player saw.
    pub async fn wait_in_text(&self, frames: Frame) -> anyhow::Result<String> {
        self.text("game_wait", whole_wait(frames)).await
    }

    pub async fn keep(&mut self, step: &Step) -> anyhow::Result<()> {
        self.head = Some(self.store.add_step(self.run, self.head, step)?);
        self.spent += step.tokens;
        self.cost = self.cost.zip(self.prices.cost(step.tokens)).map(|(so_far, more)| so_far + more);
        self.decisions += usize::from(step.kind == Kind::Decision);
        let calls = step.exchange.calls.iter().cloned();
        let report = Report {
            game: Some(self.game.clone()),
            kind: match step.kind {
                Kind::Summary => ReportKind::Summary,
                Kind::Discarded => ReportKind::Discarded,
                Kind::Discussion => ReportKind::Discussion,
                Kind::Trial => ReportKind::Trial,
                Kind::Review => ReportKind::Review,
                Kind::Decision | Kind::Rewind => ReportKind::Decision,
            },
            model: self.player.clone(),
            frame_seen: step.frame_seen,
            frame_applied: step.frame_applied,
            wall_ms: step.wall_ms,
            tokens: step.tokens,
            cost: self.prices.cost(step.tokens),
            provenance: step.provenance.clone(),
            opens_context: step.opens_context,
            preamble: self.preamble.take(),
            prompt: step.exchange.prompt.clone(),
            text: step.exchange.text.clone(),
            calls: calls
                .map(|call| CallReport {
                    tool: call.tool,
                    arguments: call.arguments,
                    result: call.result,
                    failed: call.failed,
                })
                .collect(),
        };
        self.manager.request(REPORT_METHOD, json!(report)).await.map(drop)
    }

    /// Shows the dashboard why the model cannot be asked.
    pub async fn tell_trouble(&self, why: &str) {
        let (game, text) = (Some(self.game.clone()), why.to_owned());
        let report = Report { game, kind: ReportKind::Trouble, text, ..Report::default() };
        drop(self.manager.request(REPORT_METHOD, json!(report)).await);
    }

    /// Answers a person's question without a model.
    pub async fn reply(&mut self, text: &str) -> anyhow::Result<()> {
        let (frame, exchange) = (self.observe().await?.frame, Exchange { text: text.into(), ..Exchange::default() });
        self.keep(&Step {
            kind: Kind::Discussion,
            frame_seen: frame,
            frame_applied: frame,
            exchange,
            ..Step::default()
        })
        .await
    }

    /// Whether someone else has rewound the game, so that what we have in mind is of a branch that was left.
    pub fn is_behind(&self, seen: &Observation) -> bool {
        self.branch.is_some_and(|branch| branch != seen.rewinds)
    }

    /// Branches the store after such a rewind, and returns whether there was one.
    pub async fn follow_rewind(&mut self, seen: &Observation) -> anyhow::Result<bool> {
        let was_rewound = match self.branch {
            Some(_) => self.is_behind(seen),
            // It may have been while we were away.
            None => {
                self.store.lineage(self.run, self.head)?.first().is_some_and(|last| last.step.frame_seen > seen.frame)
            }
        };
        if was_rewound {
            self.go_on_from_origin(seen, "by the user's choice").await?;
        }
        self.branch = Some(seen.rewinds);
        Ok(was_rewound)
    }

    pub async fn go_on_from_origin(&mut self, seen: &Observation, why: &str) -> anyhow::Result<()> {
        self.mark_checkpoints().await?;
        self.branch = Some(seen.rewinds);
        seen.origin.as_ref().map_or(Ok(()), |origin| self.open_branch(origin, seen.frame, why))
    }

    pub async fn checkpoints(&self) -> anyhow::Result<Checkpoints> {
        self.json("game_checkpoint", json!({"list": true})).await
    }

    /// Ties each new checkpoint to the last step whose orders it holds. This is done before any branch is opened.
    async fn mark_checkpoints(&self) -> anyhow::Result<()> {
        let lineage = self.store.lineage(self.run, self.head)?;
        for taken in self.checkpoints().await?.checkpoints {
            // The game saves itself before the player hears of that frame. Only its last save has a label.
            let holds = |frame| {
                if taken.automatic && taken.label.is_empty() { frame < taken.frame } else { frame <= taken.frame }
            };
            let last = match self.branch {
                // We gave no order on a branch that we never saw.
                Some(branch) if taken.rewinds > branch => {
                    self.store.marked(self.run, taken.parent.as_deref().unwrap_or_default())?
                }
                _ => lineage
                    .iter()
                    .rev()
                    .take_while(|stored| holds(stored.step.frame_applied))
                    .last()
                    .map(|stored| stored.id),
            };
            self.store.mark(self.run, &taken.checkpoint, last)?;
        }
        Ok(())
    }

    /// Takes the game back to a checkpoint, and the store's head with it.
    pub async fn rewind(&mut self, to: &CheckpointView, why: &str) -> anyhow::Result<()> {
        self.mark_checkpoints().await?;
        let frame = self.load(to).await?;
        self.open_branch(&to.checkpoint, frame, why)
    }

    /// Takes only the game back. Returns the frame from which it goes on.
    pub async fn load(&mut self, to: &CheckpointView) -> anyhow::Result<Frame> {
        let mut seen: Observation = self.json("game_rewind", json!({"checkpoint": to.checkpoint})).await?;
        while seen.status == Status::Loading {
            seen = self.wait(0).await?;
        }
        let arrived = seen.status != Status::Over
            && Some(seen.rewinds) > self.branch
            && seen.origin.as_ref() == Some(&to.checkpoint);
        ensure!(arrived, "checkpoint {} did not load", to.checkpoint);
        self.branch = Some(seen.rewinds);
        Ok(seen.frame)
    }

    fn open_branch(&mut self, checkpoint: &str, frame: Frame, why: &str) -> anyhow::Result<()> {
        let text = format!("checkpoint {checkpoint} at {}, {why}", clock_time(frame));
        self.console.line(&format!("Game {} goes on from {text}.", self.game));
        let exchange = Exchange { text, ..Exchange::default() };
        let step = Step { kind: Kind::Rewind, frame_seen: frame, frame_applied: frame, exchange, ..Step::default() };
        self.head = Some(self.store.add_step(self.run, self.store.marked(self.run, checkpoint)?, &step)?);
        Ok(())
    }
}

//! Our seat in one game, and the account of it that goes to the store and to the manager.

use crate::console::Console;
use crate::manager::{Answer, Manager};
use crate::provider::Exchange;
use crate::store::{Kind, Run, RunId, RunSettings, Step, StepId, Store};
use anyhow::Context;
use serde::Deserialize;
use serde_json::{Value, json};
use spec::Frame;
use spec::agent::{CallReport, REPORT_METHOD, Report, ReportKind, Tokens};
use spec::ids::clock_time;
use spec::observation::{CheckpointView, Observation, Status};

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
    pub decisions: usize,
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
        let briefing = seen.briefing.as_deref().unwrap_or_default();
        let role = settings.role.as_ref().map_or(String::new(), |role| format!("{role}: "));
        let title = format!("{role}{player}, {}", briefing.split(". ").next().unwrap_or_default());
        let run = store.add_run(&seen, &title, settings)?;
        let mut seat = Self::of(manager, store, run, seen.game, player)?;
        if settings.role.is_none() {
            seat.console.line(&format!("Game {}: {title}", seat.game));
        }
        for script in settings.player.scripts.iter().filter(|_| seen.status != Status::Over) {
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
        steps.iter().for_each(|stored| spent += stored.step.tokens);
        let decisions = steps.iter().filter(|stored| stored.step.kind == Kind::Decision).count();
        let head = steps.last().map(|stored| stored.id);
        Ok(Self { manager, store, console: Console::default(), game, run, player, head, spent, decisions })
    }

    /// Takes the game up where it is if it still runs, else at its last checkpoint. `None` if it has none.
    pub async fn resume(
        manager: &'a Manager,
        store: &'a Store,
        run: &Run,
        player: String,
    ) -> anyhow::Result<Option<Self>> {
        let mut seat = Self::of(manager, store, run.id, run.game.clone(), player)?;
        let running = seat.observe().await.is_ok_and(|seen| seen.status != Status::Over && seen.record == run.record);
        if running {
            seat.console.line(&format!("Game {} is still running; playing on.", run.game));
            return Ok(Some(seat));
        }
        let Some(last) = seat.checkpoints().await.ok().and_then(|mut all| all.pop()) else {
            return Ok(None);
        };
        seat.rewind(&last, "resumed").await?;
        Ok(Some(seat))
    }

    /// Adds what the roles that this seat leads have spent.
    pub fn count_roles(&mut self) -> anyhow::Result<()> {
        for run in self.store.roles(self.run)? {
            let role = Self::of(self.manager, self.store, run.id, run.game, String::new())?;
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

    /// Looks at the game, and shows what it sees in the status line.
    pub async fn show_status(&mut self) -> anyhow::Result<Observation> {
        let seen = self.observe().await?;
        if seen.status != Status::Loading {
            self.console.status(&seen, self.spent.total());
        }
        Ok(seen)
    }

    pub async fn wait(&self, frames: Frame) -> anyhow::Result<Observation> {
        self.json("game_wait", json!({"seconds": frames as f32 / spec::SECOND as f32, "until": []})).await
    }

    pub async fn keep(&mut self, step: &Step) -> anyhow::Result<()> {
        self.head = Some(self.store.add_step(self.run, self.head, step)?);
        self.spent += step.tokens;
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

    /// Branches the store after a rewind that someone else made.
    pub async fn follow_rewind(&mut self, frame: Frame) -> anyhow::Result<()> {
        self.mark_checkpoints().await?;
        let origin =
            self.checkpoints().await?.into_iter().filter(|taken| taken.frame <= frame).max_by_key(|taken| taken.frame);
        origin.map_or(Ok(()), |origin| self.branch(&origin, frame, "by the user's choice"))
    }

    pub async fn checkpoints(&self) -> anyhow::Result<Vec<CheckpointView>> {
        #[derive(Deserialize)]
        struct Listed {
            checkpoints: Vec<CheckpointView>,
        }
        Ok(self.json::<Listed>("game_checkpoint", json!({"list": true})).await?.checkpoints)
    }

    /// Ties each new checkpoint to the last step whose orders it holds. They are all of this branch,
    /// since this is done before any other is opened.
    async fn mark_checkpoints(&self) -> anyhow::Result<()> {
        let lineage = self.store.lineage(self.run, self.head)?;
        for taken in self.checkpoints().await? {
            // The game saves itself before the player hears of that frame.
            let holds = |frame| if taken.automatic { frame < taken.frame } else { frame <= taken.frame };
            let last = lineage.iter().find(|stored| holds(stored.step.frame_applied));
            self.store.mark(self.run, &taken.checkpoint, last.map(|stored| stored.id))?;
        }
        Ok(())
    }

    /// Takes the game back to a checkpoint, and the store's head with it.
    pub async fn rewind(&mut self, to: &CheckpointView, why: &str) -> anyhow::Result<()> {
        self.mark_checkpoints().await?;
        let frame = self.load(to).await?;
        self.branch(to, frame, why)
    }

    /// Takes only the game back. Returns the frame from which it goes on.
    pub async fn load(&self, to: &CheckpointView) -> anyhow::Result<Frame> {
        let mut seen: Observation = self.json("game_rewind", json!({"checkpoint": to.checkpoint})).await?;
        while seen.status == Status::Loading {
            seen = self.wait(0).await?;
        }
        let arrived = seen.status != Status::Over && seen.frame < to.frame + 5 * spec::SECOND;
        arrived.then_some(seen.frame).with_context(|| format!("checkpoint {} did not load", to.checkpoint))
    }

    fn branch(&mut self, to: &CheckpointView, frame: Frame, why: &str) -> anyhow::Result<()> {
        let text = format!("checkpoint {} at {}, {why}", to.checkpoint, clock_time(to.frame));
        self.console.line(&format!("Game {} goes on from {text}.", self.game));
        let exchange = Exchange { text, ..Exchange::default() };
        let step = Step { kind: Kind::Rewind, frame_seen: frame, frame_applied: frame, exchange, ..Step::default() };
        self.head = Some(self.store.add_step(self.run, self.store.marked(self.run, &to.checkpoint)?, &step)?);
        Ok(())
    }
}

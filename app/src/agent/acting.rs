//! Running the model's calls. Each gets a result, whatever is wrong with it.

use super::context::LONGEST_NOTES;
use super::toolbox::{COMMAND, MAP, REWIND, SCRIPT, SLEEP};
use super::{Agent, Pending, Stop, experiment};
use crate::manager::Answer;
use crate::provider::Call;
use crate::store::{Kind, Step};
use serde_json::{Value, json};
use spec::checkpoint::CheckpointView;
use spec::ids::clock_time;
use spec::input::shorten;
use spec::steering::Supervision;

const MOST_CALLS: usize = 16;
const LONGEST_NARRATION: usize = 240;

/// What one answer came to.
#[derive(Default)]
pub struct Turn {
    /// The game took an order.
    pub acted: bool,
    /// A call or a command was refused.
    pub erred: bool,
    pub sleeps: bool,
    /// The game was rewound under it.
    pub is_dropped: bool,
    experimented: bool,
    /// Where to, and the model's note to itself.
    rewind: Option<(CheckpointView, String)>,
}

impl Agent<'_, '_> {
    pub(super) async fn act(&mut self, mut step: Step) -> Result<Turn, Stop> {
        let mut turn = Turn::default();
        for (index, call) in step.exchange.calls.iter_mut().enumerate() {
            if self.seat.is_behind(&self.seat.glance().await?) {
                break;
            }
            self.seat.console.call(&call.tool, &call.arguments);
            let checked = match index < MOST_CALLS {
                true => self.toolbox.check(&call.tool, &call.arguments),
                false => Err(format!("not run: at most {MOST_CALLS} calls in one answer")),
            };
            let answer = match checked {
                Ok(arguments) => self.run(&call.tool, arguments, &mut turn).await?,
                Err(why) => answer(Err(why)),
            };
            (call.result, call.failed, call.picture) = (answer.text, answer.failed, answer.picture);
            self.note_result(call, &mut turn);
        }
        let seen = self.seat.glance().await?;
        if self.follow_rewind(&seen).await? {
            self.seat.console.line("The answer is dropped: it was decided before the rewind.");
            self.seat
                .keep(&Step { kind: Kind::Discarded, frame_seen: seen.frame, frame_applied: seen.frame, ..step })
                .await?;
            self.wake(true).await?;
            return Ok(Turn { is_dropped: true, ..Turn::default() });
        }
        let remark = step.exchange.text.trim();
        if self.settings.narrate && !remark.is_empty() {
            let chat = json!({"type": "send_chat", "text": shorten(remark, LONGEST_NARRATION)});
            self.seat.try_tool(COMMAND, json!({"commands": [chat]})).await?;
        }
        step.frame_applied = seen.frame;
        if seen.supervision == Supervision::Advise {
            // Its orders are refused as a matter of course, and words are its work.
            (turn.acted, turn.erred) = (true, false);
        }
        self.seat.keep(&step).await?;
        // The result follows once the replay is written, and is not worth a request meanwhile.
        if step.exchange.calls.iter().any(|call| call.failed && call.result.starts_with("the game is over")) {
            return Err(Stop::GameOver);
        }
        self.context.push(step.exchange, Some(step.tokens.total()));
        self.pending = Pending::default();
        if let Some((checkpoint, note)) = turn.rewind.take() {
            self.rewind(&checkpoint, &note, step.frame_applied).await?;
            (turn.acted, turn.sleeps) = (true, false);
        } else if turn.experimented {
            self.sleeper.forget();
            self.wake(true).await?;
            turn.sleeps = false;
        }
        Ok(turn)
    }

    async fn run(&mut self, tool: &str, mut arguments: Value, turn: &mut Turn) -> anyhow::Result<Answer> {
        match tool {
            SLEEP => {
                let set = self.sleeper.set(arguments);
                turn.sleeps |= set.is_ok();
                return Ok(answer(set));
            }
            REWIND => {
                let text = |name: &str| arguments[name].as_str().unwrap_or_default();
                let stored = self.seat.checkpoints().await?;
                let typed =
                    Some(text("checkpoint")).filter(|typed| !typed.trim().is_empty()).or(stored.latest.as_deref());
                let found =
                    typed.ok_or("this game has no checkpoint yet".to_owned()).and_then(|typed| stored.named(typed));
                turn.rewind = found.as_ref().ok().map(|&to| (to.clone(), shorten(text("note"), LONGEST_NOTES)));
                return Ok(answer(found.map(|_| "Rewinding.".into())));
            }
            experiment::TOOL => {
                let outcome = experiment::run(self.seat, arguments, self.settings.rewind_budget.unwrap_or(0)).await;
                (turn.experimented, turn.acted) = (true, turn.acted || outcome.is_ok());
                let keep = |(conclusion, account)| {
                    self.context.notes = format!("{conclusion}\n{}", self.context.notes);
                    format!("{conclusion}\n{account}")
                };
                return Ok(answer(outcome.map(keep).map_err(|why| format!("{why:#}"))));
            }
            MAP if !self.model.takes_pictures => arguments["format"] = "text".into(),
            _ => {}
        }
        self.seat.try_tool(tool, arguments).await
    }

    fn note_result(&mut self, call: &Call, turn: &mut Turn) {
        turn.acted |= call.tool == SCRIPT && call.result.starts_with("Script ") && !call.failed;
        for line in call.result.lines() {
            // A receipt is a number, a verdict and a text.
            let verdict = line.split(' ').nth(1).filter(|_| call.tool == COMMAND);
            turn.acted |= verdict == Some("ok") && !call.failed;
            if call.failed || verdict == Some("REFUSED") {
                turn.erred = true;
                self.seat.console.line(&format!("  < {line}"));
            }
        }
    }

    async fn rewind(&mut self, to: &CheckpointView, note: &str, from: spec::Frame) -> Result<(), Stop> {
        let remark = match self.seat.rewind(to, "by the model's choice").await {
            Ok(()) => {
                self.recall_branch()?;
                format!("You played on to {} and then rewound to here. Your note: {note}", clock_time(from))
            }
            Err(error) => format!("The rewind failed, and the game goes on as it was: {error}"),
        };
        self.pending.remark = Some(remark);
        self.wake(true).await
    }
}

fn answer(result: Result<String, String>) -> Answer {
    Answer { failed: result.is_err(), text: result.unwrap_or_else(|why| why), picture: None }
}

//! Holding still for a person, and answering their questions aside from the game.

use super::{Agent, Stop};
use crate::provider::Exchange;
use crate::store::Kind;
use serde_json::json;
use spec::steering::AgentState;

const ASIDE: &str = "Your user asks you this. Answer in a few sentences. Call no tool: your orders stay as they are.";

impl Agent<'_, '_> {
    /// Nothing of it enters the history, and none of its calls is run.
    pub(super) async fn discuss(&mut self, question: &str) -> Result<(), Stop> {
        self.seat.console.line(&format!("Asked: {question}"));
        let state = self.seat.text("game_observe", json!({})).await?;
        let asked = Exchange { prompt: format!("{state}\n\n{ASIDE}\n{question}"), ..Exchange::default() };
        match self.request(Kind::Discussion, asked).await? {
            Ok(mut step) => {
                step.exchange.calls.clear();
                if step.exchange.text.trim().is_empty() {
                    step.exchange.text = "(It answered without words.)".into();
                }
                self.seat.keep(&step).await?;
            }
            Err(_) => self.seat.reply("(The model could not be asked just now. Ask again.)").await?,
        }
        Ok(())
    }

    /// Asks the model nothing but the person's questions while it is paused.
    pub(super) async fn hold(&mut self) -> Result<(), Stop> {
        let steering = &self.seat.manager.steering;
        if steering.state() == AgentState::Running {
            return Ok(());
        }
        self.seat.console.line("Paused from the dashboard.");
        loop {
            tokio::select! {
                () = steering.until(AgentState::Running) => break,
                () = self.sleeper.until_over() => return Err(Stop::GameOver),
                question = steering.question() => self.discuss(&question).await?,
            }
        }
        self.pending.update = Some(self.seat.text("game_observe", json!({})).await?);
        Ok(())
    }
}

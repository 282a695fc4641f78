//! The agents that are connected, and how a person's wishes reach them or, without one, the game.

use super::Manager;
use crate::record::without_paths;
use crate::session::SeatRef;
use spec::input::shorten;
use spec::observation::{GameSummary, Status};
use spec::steering::{Action, AgentState, AgentView, Control, Overview, SteeredGame};
use spec::{Result, error, fail};
use std::collections::BTreeMap;
use std::sync::{MutexGuard, PoisonError};
use tokio::sync::{mpsc, watch};

const LONGEST_WORDS: usize = 1000;
const LONGEST_THOUGHT: usize = 4000;
const MOST_UNSENT: usize = 32;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct AgentId(u64);

#[derive(Default)]
pub struct Agents {
    links: BTreeMap<AgentId, (AgentView, mpsc::Sender<Control>)>,
    last: AgentId,
    /// Given while no game ran, for the next one.
    pub directive: Option<String>,
}

/// A person's words, as one line that cannot pass for more of a report.
fn words(typed: &str) -> Result<Option<String>> {
    if typed.chars().count() > LONGEST_WORDS {
        fail!(Invalid, "`content` is over {LONGEST_WORDS} characters");
    }
    Ok(Some(typed.replace(char::is_control, " ").trim().to_owned()).filter(|text| !text.is_empty()))
}

impl Manager {
    pub(super) fn agents(&self) -> MutexGuard<'_, Agents> {
        self.agents.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Marked when there is something new to show, other than the passing of time.
    pub fn steering_changes(&self) -> watch::Receiver<()> {
        self.signals.steering.subscribe()
    }

    pub fn attach(&self, name: String, state: AgentState) -> (AgentId, mpsc::Receiver<Control>) {
        let ((sender, controls), mut agents) = (mpsc::channel(MOST_UNSENT), self.agents());
        agents.last.0 += 1;
        let id = agents.last;
        agents.links.insert(id, (AgentView { name, state, game: None, thinking: String::new() }, sender));
        self.signals.steering.send_replace(());
        (id, controls)
    }

    pub fn detach(&self, id: AgentId) {
        self.agents().links.remove(&id);
        self.signals.steering.send_replace(());
    }

    pub fn note_agent(&self, id: AgentId, game: String, thinking: Option<&str>) {
        if let Some((agent, _)) = self.agents().links.get_mut(&id) {
            agent.game = Some(game);
            if let Some(thinking) = thinking {
                agent.thinking = shorten(thinking, LONGEST_THOUGHT);
                self.signals.steering.send_replace(());
            }
        }
    }

    /// Tells the agents of this game, and those that have none yet. Returns whether there were any.
    fn tell_agents(&self, seat: Option<&SeatRef>, control: &Control) -> bool {
        let (game, mut agents) = (seat.map(|seat| seat.id()), self.agents());
        let concerned = agents.links.values_mut().filter(|(agent, _)| agent.game.is_none() || agent.game == game);
        let mut any = false;
        for (agent, controls) in concerned {
            agent.state = agent.state.after(control);
            any |= controls.try_send(control.clone()).is_ok();
        }
        self.signals.steering.send_replace(());
        any
    }

    /// `None` where no game is running, and an error where it is unclear which is meant.
    fn running_seat(&self, game: Option<&str>) -> Result<Option<SeatRef>> {
        if game.is_none() && self.seats().is_empty() {
            return Ok(None);
        }
        Ok(Some(self.seat(game)?).filter(|seat| seat.summary().status != Status::Over))
    }

    pub async fn control(&self, game: Option<&str>, action: Action) -> Result<()> {
        let seat = self.running_seat(game)?;
        let has_agent = self.tell_agents(seat.as_ref(), &action.into());
        match (seat, action, has_agent) {
            (None, _, true) => {}
            (None, _, false) => fail!(NotFound, "no game is running, and no agent is waiting"),
            (Some(seat), Action::Stop, true) => seat.let_agent_stop(),
            (Some(seat), Action::Stop, false) => seat.abort("stopped from the dashboard"),
            // An agent holds still even where the clock cannot.
            (Some(seat), _, true) => drop(seat.set_paused_by_user(action == Action::Pause).await),
            (Some(seat), _, false) => seat.set_paused_by_user(action == Action::Pause).await?,
        }
        Ok(())
    }

    pub async fn direct(&self, game: Option<&str>, content: &str) -> Result<()> {
        let (directive, seat) = (words(content)?, self.running_seat(game)?);
        let control = Control::Directive { content: directive.clone().unwrap_or_default() };
        match &seat {
            Some(seat) => seat.direct(directive).await?,
            None => self.agents().directive = directive,
        }
        self.tell_agents(seat.as_ref(), &control);
        Ok(())
    }

    pub async fn discuss(&self, seat: &SeatRef, content: &str) -> Result<()> {
        let (content, game) = (words(content)?.ok_or_else(|| error!(Invalid, "`content` is empty"))?, Some(seat.id()));
        let has_agent = self.agents().links.values().any(|(agent, _)| agent.game == game);
        seat.ask(content.clone(), !has_agent).await?;
        if has_agent && !self.tell_agents(Some(seat), &Control::Discuss { content }) {
            fail!(Impossible, "the agent is not listening");
        }
        Ok(())
    }

    pub fn overview(&self, may_steer: bool) -> Overview {
        let steered = |seat: SeatRef| {
            let summary = seat.summary();
            let result = summary.result.map(|result| if may_steer { result } else { without_paths(result) });
            SteeredGame { summary: GameSummary { result, ..summary }, steering: seat.steering() }
        };
        let (games, agents) = (self.seats().into_iter().map(steered).collect(), self.agents());
        let directive = agents.directive.clone();
        Overview {
            games,
            agents: agents.links.values().map(|(agent, _)| agent.clone()).collect(),
            directive,
            may_steer,
        }
    }
}

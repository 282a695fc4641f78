//! The running games. Each has a thread of its own, so that none can stall another.

mod actor;
mod agents;
mod charging;
mod chat;
mod commands;
mod ending;
mod host;
mod lessons;
pub mod lobby;
mod log_watch;
mod online;
mod plan;
mod present;
mod restore;
mod rewinding;
mod run;
mod saving;
mod scripts;
mod seat;
mod steering;
mod waits;

pub use agents::AgentId;
pub use host::Session;
pub use plan::Limits;
pub use present::to_json;
pub use restore::Restoring;
pub use seat::Caller;

use crate::engine::install::{Content, Install, Locations, Need};
use crate::library::Library;
use crate::record::{self, Recorder};
use actor::Handle;
use plan::Plan;
use restore::Past;
use spec::input::{fold, unknown};
use spec::observation::{GameSummary, Listing, Status};
use spec::setup::Rules;
use spec::tools::{Clock, StartGame};
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use tokio::sync::watch;

/// An engine takes 1.4 GB or more.
const MOST_RUNNING: usize = 16;
/// Finished games that can still be read; their records stay on disk.
const MOST_FINISHED: usize = 16;

pub struct Manager {
    locations: Locations,
    matches: PathBuf,
    limits: Limits,
    pub library: Library,
    changes: watch::Sender<()>,
    steered: watch::Sender<()>,
    games: Mutex<Games>,
    agents: Mutex<agents::Agents>,
}

#[derive(Default)]
struct Games {
    handles: Vec<Handle>,
    closed: bool,
}

/// The answer to a dry run.
#[derive(serde::Serialize)]
pub struct DryRun {
    #[serde(flatten)]
    settings: record::Settings,
    engine: Option<String>,
    manager: &'static str,
    warnings: Vec<String>,
}

/// One seat of one game.
#[derive(Clone)]
pub struct SeatRef {
    handle: Handle,
    index: usize,
}

impl SeatRef {
    /// Runs `work` on the game's thread, with the seat's index.
    pub async fn with<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Session, usize) -> T + Send + 'static,
    ) -> Result<T, String> {
        let index = self.index;
        self.handle.call(move |session| work(session, index)).await
    }

    pub async fn until_over(&self) {
        self.handle.clone().until_over().await;
    }

    pub async fn until_frame(&self, frame: spec::Frame) {
        drop(self.handle.summaries.clone().wait_for(|seats| seats[0].frame >= frame).await);
    }

    pub fn rules(&self) -> Rules {
        self.handle.rules
    }

    pub fn summary(&self) -> GameSummary {
        self.handle.summaries.borrow()[self.index].clone()
    }
}

impl Manager {
    pub fn new(locations: Locations, limits: Limits, library: Library) -> Self {
        let matches = locations.write_dir.join("matches");
        Self {
            locations,
            matches,
            limits,
            library,
            changes: watch::Sender::new(()),
            steered: watch::Sender::new(()),
            games: Mutex::default(),
            agents: Mutex::default(),
        }
    }

    pub fn keeping_matches_in(self, matches: PathBuf) -> Self {
        Self { matches, ..self }
    }

    fn games(&self) -> MutexGuard<'_, Games> {
        self.games.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn install(&self) -> Result<Install, String> {
        self.with_install(|install| install).await
    }

    /// Looks afresh at what is installed. `work` may block.
    async fn with_install<T: Send + 'static>(
        &self,
        work: impl FnOnce(Install) -> T + Send + 'static,
    ) -> Result<T, String> {
        let locations = self.locations.clone();
        let worked = tokio::task::spawn_blocking(move || Install::scan(&locations).map(work));
        worked.await.map_err(|error| error.to_string())?
    }

    async fn missing(&self, content: Content) -> Result<Vec<Need>, String> {
        self.with_install(move |install| install.missing(&content)).await
    }

    /// Returns the first seat as soon as the engine is launched.
    pub async fn start(&self, request: &StartGame, usual_clock: Clock) -> Result<SeatRef, String> {
        let (asked, limits) = (request.clone(), self.limits);
        let plan = self.with_install(move |install| Plan::new(&install, &asked, usual_clock, limits)).await??;
        let (seat, supervision) = (self.launch(plan, None)?, request.supervision.unwrap_or_default());
        seat.handle.post(move |session| drop(session.supervise(0, supervision)));
        if let Some(goal) = &request.setup.goal {
            self.direct(Some(&seat.summary().game), goal).await?;
        }
        Ok(seat)
    }

    /// The settings that [`Self::start`] would give the game.
    pub async fn dry_run(&self, request: StartGame, usual_clock: Clock) -> Result<DryRun, String> {
        let limits = self.limits;
        let planned = self.with_install(move |install| {
            let Plan { settings, warnings, .. } = Plan::new(&install, &request, usual_clock, limits)?;
            Ok(DryRun { settings, engine: install.engine_version(), manager: crate::BUILD, warnings })
        });
        planned.await?
    }

    pub fn seats_for(&self, caller: &Caller) -> Vec<SeatRef> {
        self.seats().into_iter().filter(|seat| caller.may_see(&seat.summary().game)).collect()
    }

    /// As [`Self::seat`], but a caller that is bound to a seat gets that one or none.
    pub fn seat_for(&self, caller: &Caller, id: Option<&str>) -> Result<SeatRef, String> {
        match (&caller.seat, id.filter(|id| !id.trim().is_empty())) {
            (Some(own), Some(id)) if fold(id) != *own => Err(format!("your token is for seat {own} alone")),
            (own, id) => self.seat(own.as_deref().or(id)),
        }
    }

    pub fn write_dir(&self) -> &std::path::Path {
        &self.locations.write_dir
    }

    /// Marked whenever a game starts or its status changes.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.changes.subscribe()
    }

    fn matches(&self) -> PathBuf {
        self.matches.clone()
    }

    fn launch(&self, mut plan: Plan, past: Option<Past>) -> Result<SeatRef, String> {
        let advice = self.library.advice(&lessons::occasion(&plan.settings), plan.settings.setup.rules);
        let advice = Some(advice).filter(|advice| !advice.is_empty());
        let Past { id, ledger } = past.unwrap_or(Past { id: None, ledger: Default::default() });
        if id.is_some() && !ledger.started.is_empty() {
            plan.started = ledger.started;
        }
        let mut games = self.games();
        if games.closed {
            return Err("the manager is shutting down".into());
        }
        let finished = games.handles.iter().filter(|handle| handle.is_over()).count();
        if games.handles.len() - finished >= MOST_RUNNING {
            return Err(format!("{MOST_RUNNING} games are running already; end one with game_stop"));
        }
        let mut excess = finished.saturating_sub(MOST_FINISHED);
        games.handles.retain(|handle| {
            !(excess > 0 && handle.is_over() && {
                excess -= 1;
                true
            })
        });
        let matches = self.matches();
        let handle = id
            .map_or_else(|| crate::files::claim_numbered(&matches, "g"), |id| Ok((id.clone(), matches.join(id))))
            .and_then(|(id, folder)| {
                let recorder = Recorder::open(&folder, &plan.settings, &plan.started)?;
                let mut session = Session::new(&id, folder, plan, recorder);
                session.advice = advice;
                for (index, before) in (0..session.seats.len()).zip(ledger.seats.into_values()) {
                    session.steer_as_before(index, before);
                }
                if let Some(directive) = self.agents().directive.take() {
                    drop(session.direct(0, Some(directive)));
                }
                session.spawn(self.changes.clone(), self.steered.clone())
            })
            .map_err(|error| format!("cannot start a game in {}: {error}", matches.display()))?;
        games.handles.push(handle.clone());
        if let Some(budget) = self.limits.matches_budget_bytes {
            tokio::task::spawn_blocking(move || crate::housekeeping::prune_games(&matches, budget));
        }
        self.changes.send_replace(());
        self.steered.send_replace(());
        Ok(SeatRef { handle, index: 0 })
    }

    pub fn seats(&self) -> Vec<SeatRef> {
        let games = self.games();
        let seats = |handle: &Handle| {
            let (handle, count) = (handle.clone(), handle.summaries.borrow().len());
            (0..count).map(move |index| SeatRef { handle: handle.clone(), index })
        };
        games.handles.iter().flat_map(seats).collect()
    }

    /// Without an id: the only game that is running, or else the last that was started.
    pub fn seat(&self, id: Option<&str>) -> Result<SeatRef, String> {
        let seats = self.seats();
        let ids = |seats: &[SeatRef]| seats.iter().map(|seat| seat.summary().game).collect::<Vec<_>>();
        if let Some(id) = id.filter(|id| !id.trim().is_empty()) {
            let found = seats.iter().find(|seat| fold(&seat.summary().game) == fold(id));
            return found.cloned().ok_or_else(|| unknown("game id", id, ids(&seats)) + "; lobby_start_game starts one");
        }
        let running: Vec<SeatRef> =
            seats.iter().filter(|seat| seat.summary().status != Status::Over).cloned().collect();
        match running.as_slice() {
            [only] => Ok(only.clone()),
            [] => seats
                .iter()
                .rfind(|seat| seat.index == 0)
                .cloned()
                .ok_or_else(|| "no game is running; start one with lobby_start_game".into()),
            _ => Err(format!("several games are running; give `game`: {}", ids(&running).join(", "))),
        }
    }

    pub async fn list(&self, caller: &Caller) -> Result<Listing, String> {
        let installed = self.install().await?.listing();
        Ok(Listing {
            games: self.seats_for(caller).iter().map(SeatRef::summary).collect(),
            resumable: if caller.seat.is_none() { self.resumable() } else { Vec::new() },
            installed,
        })
    }

    /// A client has gone, and is no longer waited for.
    pub fn part(&self, name: &str) {
        for handle in &self.games().handles {
            let name = name.to_owned();
            handle.post(move |session| session.part(&name));
        }
    }

    /// Ends every game so that its replay is written.
    pub async fn shut_down(&self) {
        let handles = {
            let mut games = self.games();
            games.closed = true;
            games.handles.clone()
        };
        handles.iter().for_each(|handle| handle.post(|session| session.stop("the manager was shut down")));
        for handle in handles {
            handle.until_over().await;
        }
    }
}

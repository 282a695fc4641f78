//! A game's thread: takes news from its engines and requests from clients, in the order they come.

use super::branch::{Branch, Ending, Lifecycle};
use super::handle::{Answer, GameHandle, Job};
use super::plan::Plan;
use super::requests::{follow_plans, foresee_proposals, land_orders};
use super::seats::Seat;
use super::state::Session;
use crate::engine::install::shown_name;
use crate::record::Recorder;
use crate::record::decisions::{Decisions, Unanswered};
use spec::observation::GameSummary;
use spec::steering::SeatSteering;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{mpsc, watch};
use tracing::Instrument;

const RETRY_RECORD_EVERY: Duration = Duration::from_secs(1);

/// What all games mark, for those who follow them.
#[derive(Clone, Default)]
pub struct Signals {
    /// A game has started, or its status has changed.
    pub status: watch::Sender<()>,
    /// That, or there is something else for the dashboard to show other than the passing of time.
    pub steering: watch::Sender<()>,
}

pub struct Launch {
    pub id: String,
    pub folder: PathBuf,
    pub plan: Plan,
    /// Each seat's, for a game that goes on from an earlier manager's record.
    pub decisions: Vec<Decisions>,
    /// Nobody may ever play it, so its record waits for [`GameHandle::begin_record`].
    pub is_spare: bool,
}

struct Outlets {
    summaries: watch::Sender<Vec<GameSummary>>,
    steering: watch::Sender<Vec<SeatSteering>>,
    signals: Signals,
}

impl Launch {
    pub fn spawn(self, signals: Signals) -> std::io::Result<GameHandle> {
        let Self { id, folder, plan, decisions, is_spare } = self;
        let names = plan.players.iter().map_while(|player| Some(player.as_ref()?.name.clone())).collect();
        let mut recorder = Recorder::open(&folder, &plan.settings, &plan.started, names)?;
        if !is_spare {
            recorder.begin()?;
        }
        let (settings, record) = (Arc::new(plan.settings.clone()), Arc::new(recorder.path.clone()));
        let watermark = recorder.watermark.clone();
        let mut session = Session::new(Branch::new(&id, folder, plan, recorder));
        for (seat, decisions) in session.branch_mut().seats.iter_mut().zip(decisions) {
            seat.steering.decisions = decisions;
        }
        let (jobs, inbox) = mpsc::unbounded_channel();
        let (summaries, steering) = (watch::Sender::new(summaries(&session)), watch::Sender::new(steering(&session)));
        let handle = GameHandle {
            jobs,
            summaries: summaries.subscribe(),
            steering: steering.subscribe(),
            settings,
            record,
            watermark,
        };
        let serving = serve(session, inbox, Outlets { summaries, steering, signals });
        let serving = serving.instrument(tracing::error_span!(parent: None, "game", %id));
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        std::thread::Builder::new().name(id).spawn(move || runtime.block_on(serving))?;
        Ok(handle)
    }
}

async fn serve(mut session: Session, mut inbox: mpsc::UnboundedReceiver<Job>, outlets: Outlets) {
    session.branch_mut().launch();
    let mut answer: Option<Answer> = None;
    loop {
        guarded(&mut session, land_orders);
        guarded(&mut session, follow_plans);
        guarded(&mut session, Session::settle);
        guarded(&mut session, foresee_proposals);
        // First, so that whoever is woken finds the summary up to date.
        outlets.publish(&session);
        if let Some(send) = answer.take() {
            send();
        }
        session.answer_waits();
        let is_record_behind = session.branch().recorder.failure.is_some();
        tokio::select! {
            () = async { tokio::time::sleep(RETRY_RECORD_EVERY).await }, if is_record_behind => {}
            news = session.next() => guarded(&mut session, |session| session.handle(news)),
            job = inbox.recv() => match job {
                Some(job) => guarded(&mut session, |session| answer = Some(job(session))),
                None => return,
            },
        }
    }
}

/// A fault of ours still gives the game one result and its engine a clean end.
fn guarded(session: &mut Session, work: impl FnOnce(&mut Session)) {
    if catch_unwind(AssertUnwindSafe(|| work(session))).is_err() {
        session.end(Ending::internal_error());
    }
}

impl Outlets {
    fn publish(&self, session: &Session) {
        let status_changed = self.summaries.send_replace(summaries(session))[0].status != session.status();
        if status_changed {
            self.signals.status.send_replace(());
        }
        let steering = steering(session);
        if status_changed || *self.steering.borrow() != steering {
            self.steering.send_replace(steering);
            self.signals.steering.send_replace(());
        }
    }
}

fn summaries(session: &Session) -> Vec<GameSummary> {
    let (branch, settings) = (session.branch(), &session.branch().plan().settings);
    let summaries = branch.seats.iter().map(|seat| GameSummary {
        game: seat.id().to_owned(),
        archive: shown_name(&settings.game).to_owned(),
        map: settings.map.clone(),
        opponent: settings.opponent.clone(),
        frame: branch.frame(),
        status: session.status(),
        result: seat.result().cloned(),
    });
    summaries.collect()
}

fn steering(session: &Session) -> Vec<SeatSteering> {
    let is_played = *session.branch().lifecycle() == Lifecycle::Playing && !session.is_rewinding();
    let batch = |seat: &Seat, open: &Unanswered| is_played.then(|| seat.steering.batch(open));
    let view = |(index, seat): (usize, &Seat)| SeatSteering {
        directive: seat.steering.decisions.directive.clone(),
        supervision: seat.steering.decisions.supervision,
        approvals: seat.steering.decisions.approvals().filter_map(|open| batch(seat, open)).collect(),
        advice: seat.steering.decisions.advice().filter_map(|open| batch(seat, open)).collect(),
        reserved: seat.game().iter().flat_map(|game| game.world.reserved.keys().copied()).collect(),
        attendance: session.attendance(index),
        thinking: session.thinkers_in(index).map(String::from).collect(),
        is_rewinding: session.is_rewinding(),
    };
    session.branch().seats.iter().enumerate().map(view).collect()
}

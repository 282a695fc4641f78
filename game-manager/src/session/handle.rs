//! How other threads reach a game.

use super::caller::Caller;
use super::state::Session;
use crate::record::{Settings, Watermark};
use spec::observation::{GameSummary, Status};
use spec::steering::SeatSteering;
use spec::{Frame, Result, error};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tokio::sync::{mpsc, oneshot, watch};

/// It returns its answer, which is sent only once the game's summary shows what it did.
pub(super) type Job = Box<dyn FnOnce(&mut Session) -> Answer + Send>;
pub(super) type Answer = Box<dyn FnOnce() + Send>;

#[derive(Clone)]
pub struct GameHandle {
    pub(super) jobs: mpsc::UnboundedSender<Job>,
    /// One for each seat.
    pub(super) summaries: watch::Receiver<Vec<GameSummary>>,
    pub(super) steering: watch::Receiver<Vec<SeatSteering>>,
    pub(super) settings: Arc<Settings>,
    pub(super) record: Arc<PathBuf>,
    pub(super) watermark: Watermark,
}

impl GameHandle {
    pub fn first_seat(&self) -> SeatRef {
        SeatRef { game: self.clone(), index: 0 }
    }

    pub fn seats(&self) -> Vec<SeatRef> {
        (0..self.summaries.borrow().len()).map(|index| SeatRef { game: self.clone(), index }).collect()
    }

    /// It had ended here, and another manager has gone on with it since, or deleted it.
    pub fn is_taken_over(&self) -> bool {
        self.watermark.is_passed_by(&self.record)
    }

    /// For a spare that is to be played after all.
    pub fn begin_record(&self) {
        // A failure is told like any later one.
        self.first_seat().post(|session, _| drop(session.branch_mut().recorder.begin()));
    }

    pub fn is_over(&self) -> bool {
        self.summaries.borrow()[0].status == Status::Over
    }
}

/// One seat of one game. What can be asked of it is in `requests`.
#[derive(Clone)]
pub struct SeatRef {
    game: GameHandle,
    index: usize,
}

impl SeatRef {
    pub fn id(&self) -> String {
        self.game.summaries.borrow()[self.index].game.clone()
    }

    pub fn game(&self) -> &GameHandle {
        &self.game
    }

    pub fn summary(&self) -> GameSummary {
        self.game.summaries.borrow()[self.index].clone()
    }

    pub fn steering(&self) -> SeatSteering {
        self.game.steering.borrow()[self.index].clone()
    }

    pub fn settings(&self) -> &Settings {
        &self.game.settings
    }

    pub fn record_path(&self) -> &Path {
        &self.game.record
    }

    pub async fn until_over(&self) {
        drop(self.game.summaries.clone().wait_for(|seats| seats[0].status == Status::Over).await);
    }

    pub async fn until_frame(&self, frame: Frame) {
        drop(self.game.summaries.clone().wait_for(|seats| seats[0].frame >= frame).await);
    }

    /// Has `work` run on the game's thread, with the seat's index, and logged as part of the present call.
    pub(super) fn post(&self, work: impl FnOnce(&mut Session, usize) + Send + 'static) {
        self.post_answered(move |session, seat| {
            work(session, seat);
            Box::new(|| ())
        });
    }

    fn post_answered(&self, work: impl FnOnce(&mut Session, usize) -> Answer + Send + 'static) {
        let (index, span) = (self.index, tracing::error_span!("game", id = %self.id()));
        // A game whose thread has gone needs nothing more.
        let _ = self.game.jobs.send(Box::new(move |session| span.in_scope(|| work(session, index))));
    }

    /// As [`Self::post`], and waits for the answer.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Session, usize) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (reply, answer) = oneshot::channel();
        self.post_answered(move |session, seat| {
            let done = work(session, seat);
            Box::new(|| drop(reply.send(done)))
        });
        let lost = || error!(Internal, "an internal error stopped this request; see game-manager.log in the write-dir");
        answer.await.map_err(|_| lost())?
    }

    pub(super) async fn run_as<T: Send + 'static>(
        &self,
        caller: &Caller,
        work: impl FnOnce(&mut Session, usize, &Caller) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let caller = caller.clone();
        self.run(move |session, seat| work(session, seat, &caller)).await
    }
}

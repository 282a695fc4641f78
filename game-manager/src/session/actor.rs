//! A game's thread, and the handle through which others reach it.

use super::Session;
use super::ending::Ending;
use super::run::{News, Run};
use spec::observation::{GameSummary, Status};
use spec::setup::Rules;
use spec::steering::SeatSteering;
use tokio::sync::{mpsc, oneshot, watch};

type Job = Box<dyn FnOnce(&mut Session) + Send>;

#[derive(Clone)]
pub struct Handle {
    jobs: mpsc::UnboundedSender<Job>,
    pub summaries: watch::Receiver<Vec<GameSummary>>,
    pub steering: watch::Receiver<Vec<SeatSteering>>,
    pub rules: Rules,
}

impl Handle {
    pub fn post(&self, work: impl FnOnce(&mut Session) + Send + 'static) {
        // A game whose thread has gone needs nothing more.
        let _ = self.jobs.send(Box::new(work));
    }

    pub async fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Session) -> T + Send + 'static,
    ) -> Result<T, String> {
        let (reply, answer) = oneshot::channel();
        self.post(move |session| drop(reply.send(work(session))));
        answer.await.map_err(|_| "an internal error stopped this request; see game-manager.log in the write-dir".into())
    }

    pub fn is_over(&self) -> bool {
        self.summaries.borrow()[0].status == Status::Over
    }

    pub async fn until_over(mut self) {
        drop(self.summaries.wait_for(|seats| seats[0].status == Status::Over).await);
    }
}

struct Outlets {
    summaries: watch::Sender<Vec<GameSummary>>,
    steering: watch::Sender<Vec<SeatSteering>>,
    changes: watch::Sender<()>,
    steered: watch::Sender<()>,
}

async fn news_of(run: Option<&mut Run>) -> News {
    match run {
        Some(run) => run.next().await,
        None => std::future::pending().await,
    }
}

impl Session {
    fn steering_views(&self) -> Vec<SeatSteering> {
        self.seats.iter().map(|seat| seat.steering.view()).collect()
    }

    /// `changes` is told whenever the game's status changes, and `steered` also when its steering does.
    pub(super) fn spawn(self, changes: watch::Sender<()>, steered: watch::Sender<()>) -> std::io::Result<Handle> {
        let (jobs, inbox) = mpsc::unbounded_channel();
        let (publisher, summaries) = watch::channel(self.summaries());
        let (views, steering) = watch::channel(self.steering_views());
        let outlets = Outlets { summaries: publisher, steering: views, changes, steered };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let thread = std::thread::Builder::new().name(self.seats[0].id.clone());
        let rules = self.plan.settings.setup.rules;
        thread.spawn(move || runtime.block_on(self.serve(inbox, outlets)))?;
        Ok(Handle { jobs, summaries, steering, rules })
    }

    async fn serve(mut self, mut inbox: mpsc::UnboundedReceiver<Job>, outlets: Outlets) {
        self.launch();
        loop {
            self.guarded(Self::settle);
            let (views, status_changed) =
                (self.steering_views(), outlets.summaries.send_replace(self.summaries())[0].status != self.status());
            if status_changed {
                outlets.changes.send_replace(());
            }
            if status_changed || *outlets.steering.borrow() != views {
                outlets.steering.send_replace(views);
                outlets.steered.send_replace(());
            }
            self.answer_waits();
            let loading = self.rewinding.as_mut().and_then(|rewinding| rewinding.candidate.run.as_mut());
            tokio::select! {
                            news = news_of(self.run.as_mut()) => self.guarded(|session| session.handle(news)),
                            news = news_of(loading) => {
                                if let Some(rewinding) = &mut self.rewinding {
                                    rewinding.candidate.guarded(|candidate| candidate.handle(news));
                                }
                            }
                            written = self.saving.written() => self.guarded(|session| session.on_written(written)),
            job = inbox.recv() => match job {
                                Some(job) => self.guarded(job),
                                None => return,
                            },
                        }
        }
    }

    /// A fault of ours still gives the game one result and its engine a clean end.
    fn guarded(&mut self, work: impl FnOnce(&mut Self)) {
        if std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(self))).is_err() {
            self.end(Ending::Stopped("an internal error in game-manager; see game-manager.log".into()));
        }
    }
}

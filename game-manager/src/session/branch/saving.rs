//! Taking checkpoints, one at a time: the engine's save and our side of the game, at the same frame.

use super::run::Run;
use crate::checkpoint::{self, Checkpoint};
use crate::session::plan::{Plan, survives_a_load};
use crate::session::seats::{Seat, Seats};
use crate::system::awake::Instant;
use spec::checkpoint::CheckpointView;
use spec::{Error, Frame, Result, error, fail};
use std::collections::VecDeque;
use std::path::Path;
use std::time::Duration;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

const LONGEST_LABEL: usize = 80;
const MOST_QUEUED: usize = 8;
/// In real time, nothing else shows that the engine has given up on a save.
const SAVE_TIME: Duration = Duration::from_secs(60);

pub type Written = Result<CheckpointView>;
type Reply = oneshot::Sender<Written>;

#[derive(Clone, Copy, PartialEq)]
pub enum Asker {
    Player,
    /// Its checkpoints are automatic ones, which a budget may remove.
    Manager,
}

#[derive(Default)]
pub struct Saving {
    /// Each with its label.
    queued: VecDeque<(String, Asker, Reply)>,
    under_way: Option<(Checkpoint, Reply, Instant)>,
    /// The engine has made its save, and the files are being written.
    writing: Option<(JoinHandle<Written>, Reply)>,
    /// The checkpoint that this branch last took or came from.
    head: Option<String>,
    last_frame: Frame,
}

impl Saving {
    pub fn after(origin: &CheckpointView) -> Self {
        Self { head: Some(origin.checkpoint.clone()), last_frame: origin.frame, ..Self::default() }
    }

    pub fn head(&self) -> Option<&str> {
        self.head.as_deref()
    }

    pub fn is_busy(&self) -> bool {
        self.under_way.is_some() || self.writing.is_some() || !self.queued.is_empty()
    }

    /// The engine has been asked to save, and has not done so yet.
    pub fn awaits_engine(&self) -> bool {
        self.under_way.is_some()
    }

    pub fn ask(&mut self, label: &str, asker: Asker) -> Result<oneshot::Receiver<Written>> {
        if label.chars().count() > LONGEST_LABEL || label.trim().contains(char::is_control) {
            fail!(Invalid, "`label` is one line of at most {LONGEST_LABEL} characters");
        }
        if self.queued.len() >= MOST_QUEUED {
            fail!(Busy, "too many checkpoints are being taken at once");
        }
        let (reply, answer) = oneshot::channel();
        self.queued.push_back((label.trim().to_owned(), asker, reply));
        Ok(answer)
    }

    pub fn ask_if_due(&mut self, frame: Frame, every: Frame) {
        if frame >= self.last_frame + every && !self.is_busy() {
            self.queued.push_back((String::new(), Asker::Manager, oneshot::channel().0));
        }
    }

    pub fn abandon(&mut self, why: &Error) {
        let queued = self.queued.drain(..).map(|(.., reply)| reply);
        for reply in queued.chain(self.under_way.take().map(|(_, reply, _)| reply)) {
            drop(reply.send(Err(why.clone())));
        }
    }

    /// Starts the next save, if the engine can take it now. `game_folder` is the one that has the record.
    pub fn begin(&mut self, run: &mut Run, plan: &Plan, game_folder: &Path, frame: Frame) {
        if self.writing.is_some() || !run.can_save() {
            return;
        }
        if let Some((_, _, began)) = &self.under_way {
            if run.is_held() || began.elapsed() > SAVE_TIME {
                self.abandon(&error!(Engine, "the engine did not save the game; its infolog.txt may say why"));
            }
            return;
        }
        let Some((label, asker, reply)) = self.queued.pop_front() else { return };
        self.last_frame = frame;
        let (id, folder) = match checkpoint::claim(game_folder) {
            Ok(claimed) => claimed,
            Err(error) => return drop(reply.send(Err(error!(Storage, "cannot write a checkpoint: {error}")))),
        };
        run.save(&id);
        let settings = plan.settings.clone();
        let view = CheckpointView {
            checkpoint: id,
            parent: self.head.clone(),
            automatic: asker == Asker::Manager,
            label,
            frame,
            rewinds: plan.rewinds,
            warning: (!survives_a_load(&settings))
                .then(|| format!("{} is not known to play on after a load", settings.opponent)),
        };
        let content = plan.old_content.as_ref().unwrap_or(&plan.program.data_dirs[0]);
        let checkpoint = Checkpoint {
            version: checkpoint::VERSION,
            view,
            settings,
            headless: plan.program.headless,
            content: content.file_name().unwrap_or_default().into(),
            stamp: Some(plan.started.clone()),
            undrawn: plan.undrawn,
            engine: plan.engine_version.clone(),
            folder,
        };
        self.under_way = Some((checkpoint, reply, Instant::now()));
    }

    /// The engine is saving the state that the last tick showed.
    pub fn on_saved(&mut self, run: &Run, seats: &Seats, frame: Frame) {
        let Some((mut checkpoint, reply, _)) = self.under_way.take() else { return };
        checkpoint.view.frame = frame;
        let seats: Vec<_> = seats.iter().filter_map(Seat::save).collect();
        let save = run.save_file(&checkpoint.view.checkpoint);
        let writer = tokio::task::spawn_blocking(move || match checkpoint.write(&save, &seats) {
            Ok(()) => Ok(checkpoint.view),
            Err(error) => {
                drop((std::fs::remove_dir_all(&checkpoint.folder), std::fs::remove_file(&save)));
                Err(error!(Storage, "cannot write the checkpoint: {error}"))
            }
        });
        self.writing = Some((writer, reply));
    }

    /// Safe to cancel. To be followed by [`Self::finish`].
    pub async fn written(&mut self) -> Written {
        match &mut self.writing {
            Some((writer, _)) => writer.await.unwrap_or_else(|error| Err(error!(Internal, "{error}"))),
            None => std::future::pending().await,
        }
    }

    /// Answers whoever asked. Returns a failure that nobody was waiting to hear of.
    pub fn finish(&mut self, written: Written) -> Option<Error> {
        let (_, reply) = self.writing.take()?;
        if let Ok(view) = &written {
            self.head = Some(view.checkpoint.clone());
        }
        reply.send(written).err()?.err()
    }
}

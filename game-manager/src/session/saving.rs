//! Taking checkpoints: the engine's save and our side of the game, at the same frame.

use super::Session;
use crate::checkpoint::{self, Checkpoint};
use crate::game::dialect;
use crate::game::saved;
use crate::record::{Entry, Settings};
use spec::Frame;
use spec::checkpoint::CheckpointView;
use spec::event::What;
use std::collections::VecDeque;
use std::time::{Duration, Instant};
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

const LONGEST_LABEL: usize = 80;
const MOST_QUEUED: usize = 8;
/// In real time, nothing else shows that the engine has given up on a save.
const SAVE_TIME: Duration = Duration::from_secs(60);

pub type Written = Result<CheckpointView, String>;
type Reply = oneshot::Sender<Written>;

#[derive(Default)]
pub struct Saving {
    /// A label of `None` is an automatic checkpoint's.
    queued: VecDeque<(Option<String>, Reply)>,
    under_way: Option<(Checkpoint, Reply, Instant)>,
    /// The engine has made its save, and the files are being written.
    writing: Option<(JoinHandle<Written>, Reply)>,
    /// The checkpoint that this branch last took or came from.
    pub head: Option<String>,
    pub last_frame: Frame,
}

impl Saving {
    pub fn is_busy(&self) -> bool {
        self.under_way.is_some() || self.writing.is_some() || !self.queued.is_empty()
    }

    /// Safe to cancel. To be followed by [`Session::on_written`].
    pub async fn written(&mut self) -> Written {
        match &mut self.writing {
            Some((writer, _)) => writer.await.unwrap_or_else(|error| Err(error.to_string())),
            None => std::future::pending().await,
        }
    }

    pub fn abandon(&mut self, why: &str) {
        let queued = self.queued.drain(..).map(|(_, reply)| reply);
        for reply in queued.chain(self.under_way.take().map(|(_, reply, _)| reply)) {
            drop(reply.send(Err(why.to_owned())));
        }
    }
}

pub(super) fn survives_a_load(settings: &Settings) -> bool {
    settings.setup.allies.iter().chain(&settings.setup.enemies).all(|name| dialect::survives_a_load(name))
}

impl Session {
    pub fn has_one_seat(&self) -> bool {
        self.seats.len() == 1
    }

    pub fn checkpoint(
        &mut self,
        index: usize,
        label: &str,
    ) -> Result<oneshot::Receiver<Result<CheckpointView, String>>, String> {
        self.can_be_saved()?;
        self.playable(index)?;
        if label.chars().count() > LONGEST_LABEL || label.trim().contains(char::is_control) {
            return Err(format!("`label` is one line of at most {LONGEST_LABEL} characters"));
        }
        if let Some(why) = &self.recorder.failure {
            return Err(format!("cannot write a checkpoint: {why}"));
        }
        if self.saving.queued.len() >= MOST_QUEUED {
            return Err("too many checkpoints are being taken at once".into());
        }
        let (reply, answer) = oneshot::channel();
        self.saving.queued.push_back((Some(label.trim().to_owned()), reply));
        Ok(answer)
    }

    pub(super) fn can_be_saved(&self) -> Result<(), &'static str> {
        match &self.plan.settings {
            settings if settings.online => Err("an online game cannot be saved or rewound"),
            settings if settings.player_mode => Err("a game in `player_mode` cannot be saved or rewound"),
            settings if !settings.setup.rules.rewind => Err("this game's rules allow no checkpoints or rewinds"),
            _ => Ok(()),
        }
    }

    /// Starts the next save that is due, if the engine can take it now.
    pub(super) fn begin_save(&mut self) {
        if self.playable(0).is_err() || self.can_be_saved().is_err() || self.saving.writing.is_some() {
            return;
        }
        let due = self.plan.limits.autosave.is_some_and(|every| self.frame >= self.saving.last_frame + every);
        if due && !self.saving.is_busy() && self.recorder.is_open() && survives_a_load(&self.plan.settings) {
            self.saving.queued.push_back((None, oneshot::channel().0));
        }
        let Some(run) = self.run.as_mut().filter(|run| run.can_save()) else {
            return;
        };
        if let Some((_, _, began)) = &self.saving.under_way {
            if run.is_held() || began.elapsed() > SAVE_TIME {
                self.saving.abandon("the engine did not save the game; its infolog.txt may say why");
            }
            return;
        }
        let Some((label, reply)) = self.saving.queued.pop_front() else {
            return;
        };
        self.saving.last_frame = self.frame;
        let (id, folder) = match checkpoint::claim(&self.folder) {
            Ok(claimed) => claimed,
            Err(error) => return drop(reply.send(Err(format!("cannot write a checkpoint: {error}")))),
        };
        run.save(&id);
        let settings = self.plan.settings.clone();
        let view = CheckpointView {
            checkpoint: id,
            parent: self.saving.head.clone(),
            automatic: label.is_none(),
            label: label.unwrap_or_default(),
            frame: self.frame,
            rewinds: self.plan.rewinds,
            warning: (!survives_a_load(&settings))
                .then(|| format!("{} is not known to play on after a load", settings.opponent)),
        };
        let program = &self.plan.program;
        let content =
            self.plan.old_content.as_ref().unwrap_or(&program.data_dirs[0]).file_name().unwrap_or_default().into();
        let (version, headless, undrawn) = (checkpoint::VERSION, program.headless, self.plan.undrawn);
        let stamp = Some(self.plan.started.clone());
        let checkpoint = Checkpoint { version, view, settings, headless, content, stamp, undrawn, folder };
        self.saving.under_way = Some((checkpoint, reply, Instant::now()));
    }

    /// The engine is saving the state that the last tick showed.
    pub(super) fn on_saved(&mut self) {
        let (Some((mut checkpoint, reply, _)), Some(run)) = (self.saving.under_way.take(), &self.run) else {
            return;
        };
        checkpoint.view.frame = self.frame;
        let seats = self.seats.iter().filter_map(|seat| {
            let wakes = seat.members.iter().map(|(name, member)| (name.clone(), member.participant.wake.clone()));
            Some(saved::Seat { wakes: wakes.collect(), ..seat.game.as_ref()?.save() })
        });
        let (seats, save): (Vec<_>, _) = (seats.collect(), run.save_file(&checkpoint.view.checkpoint));
        let writer = tokio::task::spawn_blocking(move || match checkpoint.write(&save, &seats) {
            Ok(()) => Ok(checkpoint.view),
            Err(error) => {
                drop(std::fs::remove_dir_all(&checkpoint.folder));
                Err(format!("cannot write the checkpoint: {error}"))
            }
        });
        self.saving.writing = Some((writer, reply));
    }

    /// Only a checkpoint that exists is named in the record.
    pub(super) fn on_written(&mut self, written: Written) {
        let Some((_, reply)) = self.saving.writing.take() else {
            return;
        };
        if let Ok(view) = &written {
            self.saving.head = Some(view.checkpoint.clone());
            self.recorder.write(&Entry::Checkpoint(view.clone()));
        }
        if let Some(budget) = self.plan.limits.checkpoint_budget_bytes {
            let matches = self.folder.with_file_name("");
            tokio::task::spawn_blocking(move || crate::housekeeping::prune_checkpoints(&matches, budget));
        }
        // Nobody waits for an automatic one.
        if let Err(Err(text)) = reply.send(written) {
            tracing::error!("{}: {text}", self.seats[0].id);
            (0..self.seats.len()).for_each(|index| self.announce(index, vec![What::Notice { text: text.clone() }]));
        }
    }
}

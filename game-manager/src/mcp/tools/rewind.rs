//! What `game_checkpoint` and `game_rewind` do.

use super::{Answer, Answered, Call, texts};
use crate::game::participant::Woke;
use crate::manager::Restoring;
use crate::mcp::feed::Nudge;
use crate::session::Form;
use spec::{fail, tools};

impl Call<'_> {
    pub(super) async fn checkpoint(&mut self, request: tools::Checkpoint) -> Answered {
        let format = request.target.format;
        let game = self.manager.game_with_checkpoints(&self.caller, request.target.game.clone())?;
        if request.list {
            let stored = self.manager.checkpoints(game.as_deref()).await?;
            return Ok(Answer::of(format, &stored, texts::checkpoints));
        }
        self.caller.needs_full_rights()?;
        let seat = self.seat(&request.target)?;
        let written = seat.checkpoint(request.label).await?;
        let Some(written) = self.within_time(written).await? else {
            fail!(Unfinished, "the save is still being written; `list` shows it once it is");
        };
        let view = self.checkpoint.insert(written?);
        tokio::spawn(self.manager.warm_rewind(&seat, &view.checkpoint));
        Ok(Answer::of(format, view, texts::checkpoint))
    }

    pub(super) async fn rewind(&mut self, request: tools::Rewind) -> Answered {
        let form = Form::of(request.target.format, false);
        let Restoring { seat, done } = self.manager.rewind(request, &self.caller).await?;
        self.report_after(&seat, async { done.await.map(|()| Woke::Rewound) }, form, Nudge::Polled).await
    }
}

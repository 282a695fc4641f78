//! What `game_checkpoint` and `game_rewind` do.

use super::{Call, Text, texts};
use crate::game::participant::Woke;
use crate::manager::Restoring;
use crate::mcp::feed::Nudge;
use spec::fail;
use spec::input::to_json;
use spec::tools::{self, Format};

impl Call<'_> {
    pub(super) async fn checkpoint(&mut self, request: tools::Checkpoint) -> Text {
        let json = request.target.format == Format::Json;
        let game = self.manager.game_with_checkpoints(&self.caller, request.target.game.clone())?;
        if request.list {
            let stored = self.manager.checkpoints(game.as_deref()).await?;
            return Ok(if json { to_json(&stored) } else { texts::checkpoints(&stored) });
        }
        self.caller.needs_full_rights()?;
        let written = self.seat(&request.target)?.checkpoint(request.label).await?;
        let Some(written) = self.within_time(written).await? else {
            fail!(Unfinished, "the save is still being written; `list` shows it once it is");
        };
        let view = self.checkpoint.insert(written?);
        Ok(if json { to_json(view) } else { texts::checkpoint(view) })
    }

    pub(super) async fn rewind(&mut self, request: tools::Rewind) -> Text {
        let format = request.target.format;
        let Restoring { seat, done } = self.manager.rewind(request, &self.caller).await?;
        self.report_after(&seat, async { done.await.map(|()| Woke::Rewound) }, format, Nudge::Polled).await
    }
}

//! The feeds of one connection.

use super::feed::{Feed, Nudge, Style};
use super::peer::Peer;
use crate::session::{Caller, SeatRef};
use std::collections::BTreeMap;
use std::sync::Arc;
use tokio::sync::{Notify, mpsc};
use tokio_util::sync::{CancellationToken, DropGuard};

pub struct Feeds {
    caller: Caller,
    peer: Arc<Peer>,
    style: Style,
    gone: CancellationToken,
    running: BTreeMap<String, (mpsc::UnboundedSender<Nudge>, DropGuard)>,
    /// Told when a feed has ended by itself.
    pub ended: Arc<Notify>,
}

impl Feeds {
    pub fn new(caller: Caller, peer: Arc<Peer>, style: Style, gone: CancellationToken) -> Self {
        Self { caller, peer, style, gone, running: BTreeMap::new(), ended: Arc::default() }
    }

    pub fn is_running(&self, game: &str) -> bool {
        self.running.get(game).is_some_and(|(nudges, _)| !nudges.is_closed())
    }

    /// Starts the game's feed if need be.
    pub fn nudge(&mut self, seat: &SeatRef, nudge: Option<Nudge>) {
        let game = seat.summary().game;
        if !self.is_running(&game) {
            self.running.retain(|_, (nudges, _)| !nudges.is_closed());
            let ((sender, nudges), stop) = (mpsc::unbounded_channel(), self.gone.child_token());
            self.running.insert(game.clone(), (sender, stop.clone().drop_guard()));
            let (caller, peer, ended) = (self.caller.clone(), Arc::clone(&self.peer), Arc::clone(&self.ended));
            let feed = Feed { seat: seat.clone(), caller, peer, style: self.style, nudges, stop, unconfirmed: None };
            tokio::spawn(async move {
                feed.run().await;
                ended.notify_one();
            });
        }
        if let (Some((nudges, _)), Some(nudge)) = (self.running.get(&game), nudge) {
            // A feed that has just ended has nothing more to do.
            let _ = nudges.send(nudge);
        }
    }

    pub fn stop(&mut self, game: &str) {
        self.running.remove(game);
    }

    pub fn stop_all(&mut self) {
        self.running.clear();
    }
}

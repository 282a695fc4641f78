//! Queues and ready checks. These pair us with people in rated games, so nothing here happens unasked.

use super::asking::Refusal;
use super::{Done, Lobby};
use crate::engine::install::Content;
use crate::lobby::state::{ReadyCheck, State};
use crate::lobby::wire::{Incoming, Outgoing};
use spec::input::{shorten, unknown};
use spec::lobby::tools::{Queues, Ready};
use spec::{Result, fail};
use std::collections::BTreeSet;

impl Lobby {
    fn may_use_matchmaker(&self) -> Result<()> {
        if !self.rules.allow_matchmaker {
            fail!(
                Forbidden,
                "the matchmaker pairs people in rated games, so it is off: the user must ask the moderators, \
                   then start game-manager with --allow-matchmaker"
            );
        }
        Ok(())
    }

    pub async fn join_queues(&self, request: Queues) -> Done {
        if !request.queues.is_empty() {
            self.may_use_matchmaker()?;
        }
        let _turn = self.turn.lock().await;
        let (offered, engine) =
            self.read(|state| (state.queues.clone(), state.welcome.clone().unwrap_or_default().engine))?;
        let (mut wanted, mut missing) = (BTreeSet::new(), BTreeSet::new());
        for typed in &request.queues {
            // The server drops a name that it does not know, and with it every queue.
            let plain = |name: &str| name.to_lowercase().replace([' ', '_'], "");
            let queue = offered.iter().find(|queue| plain(&queue.name) == plain(typed));
            let queue = queue.ok_or_else(|| unknown("queue", typed, offered.iter().map(|queue| &queue.name)))?;
            if wanted.insert(queue.name.clone()) {
                let (queue, engine) = (queue.clone(), engine.clone());
                let needs = self.manager.with_install(move |install| {
                    let content = |map| Content { engine: engine.clone(), game: queue.game.clone(), map };
                    Ok(queue.maps.iter().flat_map(|map| install.missing(&content(map.clone()))).collect::<Vec<_>>())
                });
                missing.extend(needs.await?.iter().map(ToString::to_string));
            }
        }
        if !missing.is_empty() {
            let missing = shorten(&Vec::from_iter(missing).join(", "), 1500);
            fail!(NotInstalled, "the map is drawn only after the ready check, so first install {missing}");
        }
        let is_set = |state: &State| state.matchmaker.joined_queues.iter().cloned().collect::<BTreeSet<_>>() == wanted;
        if !self.read(is_set)? {
            if self.read(|state| state.ready_check.is_some())? {
                fail!(Impossible, "queues cannot change during a ready check; answer it with lobby_ready");
            }
            let change = Outgoing::MatchMakerQueueRequest { queues: wanted.iter().cloned().collect() };
            let joined = |state: &State| is_set(state) || (!wanted.is_empty() && state.ready_check.is_some());
            self.ask_until(change, Refusal::Remarked, joined).await?;
        }
        self.core().wishes.matchmaking = !wanted.is_empty();
        Ok(match wanted.is_empty() {
            true => "You are in no queue".into(),
            false => "Queued. Call lobby_wait: a ready check gives you 25 s to answer with lobby_ready".into(),
        })
    }

    pub async fn ready(&self, Ready { accept }: Ready) -> Done {
        if accept {
            self.may_use_matchmaker()?;
        }
        let _turn = self.turn.lock().await;
        let is_matched = |state: &State| state.battle().is_some_and(|battle| battle.by_matchmaker);
        match self.read(|state| state.ready_check)? {
            Some(ReadyCheck::Accepted) if accept => return Ok("Accepted already".into()),
            None if accept && self.read(is_matched)? => return Ok("The match has been made".into()),
            None if accept => fail!(NotFound, "no ready check is open"),
            None => return Ok("No ready check is open".into()),
            Some(_) => self.core().wishes.matchmaking = accept,
        }
        let answered = |_: &State, message: &Incoming| match message {
            Incoming::AreYouReadyUpdate { ready_accepted } if *ready_accepted == accept => Some(accept),
            Incoming::AreYouReadyResult { is_battle_starting, .. } => Some(*is_battle_starting),
            // Declining a room's own offer of a game brings no answer.
            Incoming::CustomGameModeResponse { .. } if !accept => Some(false),
            _ => None,
        };
        let too_late = Refusal::Fenced { silence: "the ready check had ended" };
        let stands = self.ask(Outgoing::AreYouReadyResponse { ready: accept }, too_late, answered).await;
        if stands != Ok(true) {
            self.core().client.state.ready_check = None;
        }
        Ok(match (accept, stands?) {
            (true, true) => "Accepted; lobby_wait tells when the game starts".into(),
            (true, false) => "Accepted, but the others did not; you are still queued".into(),
            (false, _) => "Declined".into(),
        })
    }
}

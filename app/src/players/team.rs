//! Several models in one seat. Each role has a connection and a conversation of its own, so none waits for another.

use super::agent::Agent;
use crate::client::{Manager, Opening};
use crate::console::Console;
use crate::provider::Model;
use crate::seat::Seat;
use crate::settings::{ManagerChoice, Role};
use crate::store::RunSettings;
use anyhow::{Context, ensure};
use futures_util::future::try_join_all;
use serde_json::json;
use spec::SECOND;
use spec::observation::Status;
use spec::select::Term;
use std::time::Duration;

pub struct Team(Vec<Member>);

struct Member {
    role: Role,
    settings: RunSettings,
    model: Model,
}

impl Team {
    pub async fn connect(lead: &RunSettings) -> anyhow::Result<Self> {
        let rewinds = lead.player.allow_rewind || lead.player.rewind_budget > Some(0);
        ensure!(!rewinds, "a team cannot rewind or experiment, since one role would undo the others' work");
        let mut members = Vec::new();
        for role in &lead.team {
            let player = role.player(&lead.team, &lead.player);
            let provider = player.provider.filter(|provider| provider.has_model());
            let provider =
                provider.with_context(|| format!("role {} needs a model; set PROVIDER and its key", role.name))?;
            let model = Model::connect(provider, &player).await.with_context(|| format!("role {}", role.name))?;
            let settings = RunSettings { player, team: Vec::new(), role: Some(role.name.clone()), ..lead.clone() };
            members.push(Member { role: role.clone(), settings, model });
        }
        Ok(Self(members))
    }

    pub fn models(&self) -> impl Iterator<Item = &Model> {
        self.0.iter().map(|member| &member.model)
    }

    pub async fn play(self, lead: &mut Seat<'_>) -> anyhow::Result<()> {
        let choice = ManagerChoice { connect: Some(lead.manager.tcp_address().await?), ..ManagerChoice::default() };
        let (mut managers, mut channels) = (Vec::new(), Vec::new());
        for (index, Member { role, .. }) in self.0.iter().enumerate() {
            let opening = Opening {
                token: lead.manager.token.clone(),
                as_host: true,
                identity: Some(role.identity()),
                ignores_questions: index > 0,
                ..Opening::default()
            };
            let (manager, digests) = Manager::open(&choice, opening).await?;
            // An empty order makes lockstep wait for a role from the start.
            manager.text("game_command", json!({"game": lead.game, "commands": []})).await?;
            check_units(role, &manager, &lead.game).await?;
            managers.push(manager);
            channels.push(digests);
        }
        let mut seats = Vec::new();
        for (member, manager) in self.0.iter().zip(&managers) {
            seats.push(member.seat(lead, manager).await?);
        }
        let roles = self.0.into_iter().zip(&mut seats).zip(channels).map(async |((member, seat), digests)| {
            let playing =
                async { Agent::new(seat, member.model, &member.settings.player, digests).await?.play().await };
            playing.await.with_context(|| format!("role {}", member.role.name))
        });
        tokio::try_join!(try_join_all(roles), look_on(lead)).map(drop)
    }
}

/// Only a running game knows the names of its units.
pub async fn check_units(role: &Role, manager: &Manager, game: &str) -> anyhow::Result<()> {
    for term in role.units.iter().chain(&role.except).flat_map(|units| units.terms()) {
        let mut term = term.clone();
        if let Term::Filter(filter) = &mut term {
            // It may be formed later.
            filter.squad = None;
        }
        let look = manager.try_tool("game_observe", json!({"game": game, "select": term})).await?;
        ensure!(look.error.is_none(), "role {}: {}; a squad is written {{squad = \"name\"}}", role.name, look.text);
    }
    Ok(())
}

impl Member {
    /// In a game that is resumed, it goes on with its conversation.
    async fn seat<'a>(&self, lead: &Seat<'a>, manager: &'a Manager) -> anyhow::Result<Seat<'a>> {
        let seen = lead.json::<spec::observation::Observation>("game_observe", json!({"view": "briefing"})).await?;
        let earlier = lead.store.roles(lead.run)?.into_iter().find(|run| run.settings.role == self.settings.role);
        let name = self.model.name.clone();
        let mut seat = match &earlier {
            Some(run) => Seat::of(manager, lead.store, run.id, seen.game.clone(), name)?,
            None => Seat::start(manager, lead.store, &self.settings, name, seen.clone()).await?,
        };
        (seat.console, seat.ran_out) = (Console::of_role(self.settings.role.clone()), lead.ran_out.clone());
        if lead.was_restored && seat.head.is_some() {
            seat.go_on_from_origin(&seen, "resumed").await?;
        }
        Ok(seat)
    }
}

/// The lead started the game, so lockstep waits for it too.
async fn look_on(lead: &mut Seat<'_>) -> anyhow::Result<()> {
    loop {
        let seen = lead.wait(5 * SECOND).await?;
        match seen.status {
            Status::Over => return Ok(()),
            Status::Running => lead.console.status(&seen, ""),
            // A wait on a paused game returns at once.
            _ => tokio::time::sleep(Duration::from_millis(200)).await,
        }
    }
}

//! Who decides in a seat: fixed rules, a model, or a team of them.

pub mod agent;
mod blind;
mod random;
pub mod review;
mod scripted;
pub mod team;

use crate::players::agent::Agent;
use crate::players::blind::Blind;
use crate::players::random::Random;
use crate::players::team::Team;
use crate::provider::Model;
use crate::seat::Seat;
use crate::settings::Provider;
use crate::store::RunSettings;
use spec::agent::Preamble;
use spec::mcpl::Digest;
use spec::observation::{CatalogView, Status};
use tokio::sync::mpsc::UnboundedReceiver;

pub enum Mind {
    Scripted,
    Blind,
    Random,
    Idle,
    Model(Box<Model>),
    Team(Team),
}

impl Mind {
    /// Costs no tokens.
    pub async fn connect(settings: &RunSettings) -> anyhow::Result<Self> {
        Ok(match settings.player.provider {
            _ if !settings.team.is_empty() => Self::Team(Team::connect(settings).await?),
            None | Some(Provider::Scripted) => Self::Scripted,
            Some(Provider::Blind) => Self::Blind,
            Some(Provider::Random) => Self::Random,
            Some(Provider::Idle) => Self::Idle,
            Some(provider) => Self::Model(Box::new(Model::connect(provider, &settings.player).await?)),
        })
    }

    pub fn name(&self) -> String {
        match self {
            Self::Scripted => "scripted".into(),
            Self::Blind => "blind".into(),
            Self::Random => "random".into(),
            Self::Idle => "idle".into(),
            Self::Model(model) => model.name.clone(),
            Self::Team(_) => "team".into(),
        }
    }

    /// Each that it asks, as it has been resolved.
    pub fn models(&self) -> Vec<&Model> {
        match self {
            Self::Model(model) => vec![&**model],
            Self::Team(team) => team.models().collect(),
            _ => Vec::new(),
        }
    }

    /// One small request to each different model.
    pub async fn try_out(&self) -> anyhow::Result<()> {
        let mut tried = std::collections::BTreeSet::new();
        for model in self.models() {
            if tried.insert(model.to_string()) {
                model.try_out().await?;
            }
        }
        Ok(())
    }

    /// How its own connection to the manager is to be opened.
    pub fn opening(&self) -> crate::client::Opening {
        let (as_host, ignores_questions) = (matches!(self, Self::Model(_)), matches!(self, Self::Team(_)));
        crate::client::Opening { as_host, ignores_questions, ..Default::default() }
    }

    /// Until the game is over.
    #[tracing::instrument(level = "error", name = "game", skip_all, fields(id = seat.game))]
    pub async fn play(
        self,
        seat: &mut Seat<'_>,
        settings: &RunSettings,
        digests: UnboundedReceiver<Digest>,
    ) -> anyhow::Result<()> {
        match self {
            _ if seat.observe().await?.status == Status::Over => Ok(()),
            Self::Scripted => {
                // The record then has all that a model in its place would have read.
                seat.preamble = Some(Preamble { instructions: seat.store.briefing(seat.run)?, tools: Vec::new() });
                scripted::play(seat, scripted::Player::default()).await
            }
            Self::Idle => scripted::play(seat, scripted::Idle).await,
            Self::Blind => {
                let player = Blind::new(&catalog(seat).await?);
                scripted::play(seat, player).await
            }
            Self::Random => {
                let catalog = catalog(seat).await?;
                scripted::play(seat, Random { catalog, dice: fastrand::Rng::new() }).await
            }
            Self::Model(model) => Agent::new(seat, *model, &settings.player, digests).await?.play().await,
            Self::Team(team) => team.play(seat).await,
        }
    }
}

async fn catalog(seat: &mut Seat<'_>) -> anyhow::Result<CatalogView> {
    seat.json("game_catalog", serde_json::json!({"name": "all"})).await
}

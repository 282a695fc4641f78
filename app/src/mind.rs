//! Who decides in a seat: fixed rules, a model, or a team of them.

use crate::agent::Agent;
use crate::provider::Model;
use crate::scripted;
use crate::seat::Seat;
use crate::settings::Provider;
use crate::store::RunSettings;
use crate::team::Team;
use spec::mcpl::Digest;
use spec::observation::Status;
use tokio::sync::mpsc::UnboundedReceiver;

pub enum Mind {
    Scripted,
    Model(Box<Model>),
    Team(Team),
}

impl Mind {
    /// Checks every key and model, which costs no tokens.
    pub async fn connect(settings: &RunSettings) -> anyhow::Result<Self> {
        Ok(match settings.player.provider {
            _ if !settings.team.is_empty() => Self::Team(Team::connect(settings).await?),
            None | Some(Provider::Scripted) => Self::Scripted,
            Some(provider) => Self::Model(Box::new(Model::connect(provider, &settings.player).await?)),
        })
    }

    pub fn name(&self) -> String {
        match self {
            Self::Scripted => "scripted".into(),
            Self::Model(model) => model.name.clone(),
            Self::Team(_) => "team".into(),
        }
    }

    /// How its own connection to the manager is to be opened.
    pub fn opening(&self) -> crate::manager::Opening {
        let (as_host, ignores_questions) = (matches!(self, Self::Model(_)), matches!(self, Self::Team(_)));
        crate::manager::Opening { as_host, ignores_questions, ..Default::default() }
    }

    /// Until the game is over.
    pub async fn play(
        self,
        seat: &mut Seat<'_>,
        settings: &RunSettings,
        digests: UnboundedReceiver<Digest>,
    ) -> anyhow::Result<()> {
        match self {
            _ if seat.observe().await?.status == Status::Over => Ok(()),
            Self::Scripted => scripted::play(seat).await,
            Self::Model(model) => Agent::new(seat, *model, &settings.player, digests).await?.play().await,
            Self::Team(team) => team.play(seat).await,
        }
    }
}

//! The person's side of one seat: their decisions, and what the orders that wait for them would do.

use crate::record::decisions::{Decisions, Unanswered};
use spec::Frame;
use spec::setup::Supervision;
use spec::steering::{Batch, Foreseen};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Steering {
    pub decisions: Decisions,
    /// By proposal.
    pub foreseen: BTreeMap<u32, Vec<Foreseen>>,
    /// The frame at which that was worked out, unless something has been ordered or proposed since.
    pub foreseen_at: Option<Frame>,
}

impl Steering {
    pub fn batch(&self, Unanswered { proposal, answered }: &Unanswered) -> Batch {
        Batch {
            id: proposal.id,
            participant: proposal.participant.clone(),
            frame: proposal.frame,
            commands: proposal.commands.clone(),
            answered: answered.iter().copied().collect(),
            foreseen: self.foreseen.get(&proposal.id).cloned().unwrap_or_default(),
        }
    }

    /// What heads each report.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        let directive = self.decisions.directive.as_ref();
        let directive = directive.map(|text| format!("DIRECTIVE from your user, in force until replaced: {text}"));
        let supervision = match self.decisions.supervision {
            Supervision::None => None,
            Supervision::Approve => Some("Each game_command waits for your user's approval."),
            Supervision::Advise => Some("Your user commands this seat. Your orders are shown to them as advice."),
        };
        directive.into_iter().chain(supervision.map(String::from))
    }
}

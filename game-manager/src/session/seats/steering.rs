//! What a person has decided for one seat. It is no part of the game, so a rewind leaves it as it is.

use crate::session::caller::Caller;
use spec::command::GivenCommand;
use spec::setup::Supervision;
use spec::steering::{Batch, Foreseen};
use spec::{Result, error, fail};

const MOST_PROPOSALS: usize = 8;

#[derive(Default)]
pub struct Steering {
    pub directive: Option<String>,
    pub supervision: Supervision,
    proposals: Vec<Proposal>,
    last_id: u32,
}

/// Orders that wait for the person's approval.
pub struct Proposal {
    id: u32,
    pub caller: Caller,
    pub commands: Vec<GivenCommand>,
    foreseen: Vec<Foreseen>,
}

impl Steering {
    pub fn batches(&self) -> Vec<Batch> {
        let batch = |Proposal { id, caller, commands, foreseen }: &Proposal| Batch {
            id: *id,
            participant: caller.name.clone(),
            commands: commands.iter().map(|given| given.typed.clone()).collect(),
            foreseen: foreseen.clone(),
        };
        self.proposals.iter().map(batch).collect()
    }

    pub fn is_supervised(&self) -> bool {
        self.supervision != Supervision::None
    }

    pub fn propose(&mut self, caller: &Caller, commands: Vec<GivenCommand>, foreseen: Vec<Foreseen>) -> Result<()> {
        if self.proposals.len() >= MOST_PROPOSALS {
            fail!(Busy, "{MOST_PROPOSALS} batches wait for the user's approval already; wait for that");
        }
        if !commands.is_empty() {
            self.last_id += 1;
            self.proposals.push(Proposal { id: self.last_id, caller: caller.clone(), commands, foreseen });
        }
        Ok(())
    }

    pub fn awaits_approval(&self) -> bool {
        !self.proposals.is_empty()
    }

    pub fn take_proposal(&mut self, id: u32) -> Result<Proposal> {
        let position = self.proposals.iter().position(|proposal| proposal.id == id);
        Ok(self.proposals.remove(position.ok_or_else(|| error!(NotFound, "that batch waits no longer"))?))
    }

    pub fn take_proposals(&mut self) -> Vec<Proposal> {
        std::mem::take(&mut self.proposals)
    }

    /// What heads each report.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        let directive =
            self.directive.as_ref().map(|text| format!("DIRECTIVE from your user, in force until replaced: {text}"));
        let supervision = match self.supervision {
            Supervision::None => None,
            Supervision::Approve => Some("Each game_command waits for your user's approval."),
            Supervision::Advise => Some("Your user commands this seat. Your orders are shown to them as advice."),
        };
        directive.into_iter().chain(supervision.map(String::from))
    }
}

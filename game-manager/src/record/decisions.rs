//! What the person has decided for one seat, and what waits for their answer.
//!
//! It changes only by taking in entries of the record. A running game and a manager that reads the record later
//! therefore come to the same state.

use super::Entry;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use spec::Frame;
use spec::setup::Supervision;
use spec::tools::Rights;
use std::collections::{BTreeMap, BTreeSet};

/// Of each kind. Past it, orders for approval are refused, and the oldest advice lapses.
pub const MOST_WAITING: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Deed {
    Directive,
    #[serde(rename = "lifted the directive")]
    LiftedDirective,
    Supervision,
    Question,
    Paused,
    Resumed,
    Approved,
    Declined,
    #[serde(rename = "followed the advice")]
    Followed,
    #[serde(rename = "dismissed the advice")]
    Dismissed,
    #[serde(rename = "handed the units back")]
    HandedBack,
}

/// Orders that a participant has put before the person.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Proposal {
    pub id: u32,
    pub frame: Frame,
    pub participant: String,
    pub rights: Rights,
    /// The participant's token is for this seat alone.
    pub is_bound: bool,
    /// A yes makes them the person's own orders.
    pub is_advice: bool,
    pub commands: Vec<Value>,
}

/// A proposal, or one of its commands.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub id: u32,
    pub order: Option<usize>,
}

#[derive(Clone)]
pub struct Unanswered {
    pub proposal: Proposal,
    /// Those of its commands that have been answered by themselves.
    pub answered: BTreeSet<usize>,
}

#[derive(Clone, Default)]
pub struct Decisions {
    pub directive: Option<String>,
    pub supervision: Supervision,
    pub last_id: u32,
    /// Of every branch. An answer stands through a rewind, so nothing is offered twice.
    unanswered: BTreeMap<u32, Unanswered>,
    /// Those of the branch being played.
    waiting: BTreeSet<u32>,
    waiting_at_checkpoint: BTreeMap<String, BTreeSet<u32>>,
}

impl Decisions {
    /// For an entry of its own seat, or of the whole game.
    pub fn take_in(&mut self, entry: &Entry) {
        match entry {
            Entry::Steering { answers: Some(part), .. } => self.answer(*part),
            Entry::Steering { action: Deed::Directive, text, .. } => self.directive = Some(text.clone()),
            Entry::Steering { action: Deed::LiftedDirective, .. } => self.directive = None,
            Entry::Steering { action: Deed::Supervision, text, .. } => {
                self.supervision = spec::input::parse(text.as_str().into()).unwrap_or(self.supervision);
            }
            Entry::Proposal { proposal, .. } => self.add(proposal.clone()),
            Entry::Checkpoint(taken) => {
                // In real time the game goes on while it is being written.
                let earlier = self.waiting().filter(|open| open.proposal.frame <= taken.frame);
                let earlier = earlier.map(|open| open.proposal.id).collect();
                self.waiting_at_checkpoint.insert(taken.checkpoint.clone(), earlier);
            }
            Entry::Branch { checkpoint, .. } => {
                self.waiting = self.waiting_at_checkpoint.get(checkpoint).cloned().unwrap_or_default();
                self.waiting.retain(|id| self.unanswered.contains_key(id));
            }
            _ => {}
        }
    }

    fn add(&mut self, proposal: Proposal) {
        let advice: Vec<u32> = self.advice().map(|open| open.proposal.id).collect();
        if proposal.is_advice && advice.len() >= MOST_WAITING {
            self.answer(Part { id: advice[0], order: None });
        }
        self.last_id = self.last_id.max(proposal.id);
        self.waiting.insert(proposal.id);
        self.unanswered.insert(proposal.id, Unanswered { proposal, answered: BTreeSet::new() });
    }

    fn answer(&mut self, Part { id, order }: Part) {
        let Some(open) = self.unanswered.get_mut(&id) else { return };
        open.answered.extend(order);
        if order.is_none() || open.answered.len() >= open.proposal.commands.len() {
            self.unanswered.remove(&id);
            self.waiting.remove(&id);
        }
    }

    /// The oldest first.
    pub fn waiting(&self) -> impl Iterator<Item = &Unanswered> {
        self.waiting.iter().map(|id| &self.unanswered[id])
    }

    pub fn approvals(&self) -> impl Iterator<Item = &Unanswered> {
        self.waiting().filter(|open| !open.proposal.is_advice)
    }

    pub fn advice(&self) -> impl Iterator<Item = &Unanswered> {
        self.waiting().filter(|open| open.proposal.is_advice)
    }

    pub fn is_supervised(&self) -> bool {
        self.supervision != Supervision::None
    }
}

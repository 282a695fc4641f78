//! Where a game stands by its record, which is the one authority for results and rewinds.

use super::{Entry, Record, Settings};
use spec::Frame;
use spec::result::{GameResult, Outcome};
use spec::setup::Supervision;
use std::collections::{BTreeMap, BTreeSet};

pub const DIRECTED: &str = "directive";
pub const LIFTED: &str = "lifted the directive";
pub const SUPERVISED: &str = "supervision";

#[derive(Default)]
pub struct Ledger {
    pub started: String,
    pub settings: Option<Settings>,
    pub players: Vec<String>,
    /// As it described itself.
    pub engine: Option<String>,
    pub rewinds: u32,
    /// The checkpoints that lead to the branch played last, the latest first.
    pub lineage: Vec<String>,
    /// How far that branch got.
    pub frame: Frame,
    pub seats: BTreeMap<String, Account>,
    /// The games whose checkpoints it has gone on from, its own and for a fork another, with those checkpoints' stamps.
    pub origins: BTreeSet<(String, Option<String>)>,
}

/// One seat on the branch played last.
#[derive(Clone, Default)]
pub struct Account {
    pub result: Option<GameResult>,
    /// That result has only been written as a verdict.
    pub is_unconfirmed: bool,
    pub directive: Option<String>,
    pub supervision: Supervision,
}

impl Ledger {
    /// It was played to a win, a loss or a draw.
    pub fn is_finished(&self) -> bool {
        self.seats.values().filter_map(|seat| seat.result.as_ref()).any(|result| result.outcome != Outcome::Void)
    }

    fn seat(&mut self, id: &str) -> &mut Account {
        self.seats.entry(id.to_owned()).or_default()
    }

    /// The results that a killed manager had decided and did not write.
    pub fn unconfirmed(&self) -> Vec<Entry> {
        let seats = self.seats.iter().filter(|(_, account)| account.is_unconfirmed);
        let entry = |(seat, account): (&String, &Account)| {
            Some(Entry::Result { seat: seat.clone(), frame: self.frame, result: account.result.clone()?, replay: None })
        };
        seats.filter_map(entry).collect()
    }
}

impl Record {
    pub fn ledger(&self) -> Ledger {
        let (mut ledger, mut head, mut parents) = (Ledger::default(), None, BTreeMap::new());
        for entry in &self.entries {
            match entry {
                Entry::Header { started, settings, players, .. } => {
                    ledger.players.clone_from(players);
                    (ledger.started, ledger.settings) = (started.clone(), Some(settings.clone()));
                }
                Entry::Seat { seat, engine, .. } => {
                    ledger.seat(seat);
                    ledger.engine = Some(engine.clone());
                }
                Entry::State { frame, .. } => ledger.frame = *frame,
                Entry::Checkpoint(view) => drop(parents.insert(&view.checkpoint, head.replace(&view.checkpoint))),
                Entry::Branch { checkpoint, frame, rewinds, stamp } => {
                    (head, ledger.frame, ledger.rewinds) = (Some(checkpoint), *frame, *rewinds);
                    ledger.origins.extend(checkpoint.split('-').next().map(|game| (game.to_owned(), stamp.clone())));
                    for seat in ledger.seats.values_mut() {
                        (seat.result, seat.is_unconfirmed) = (None, false);
                    }
                }
                Entry::Verdict { seat, frame, result } | Entry::Result { seat, frame, result, .. } => {
                    ledger.frame = *frame;
                    let account = ledger.seat(seat);
                    account.result = Some(result.clone());
                    account.is_unconfirmed = matches!(entry, Entry::Verdict { .. });
                }
                Entry::Steering { seat, action, text, .. } => match action.as_str() {
                    DIRECTED => ledger.seat(seat).directive = Some(text.clone()),
                    LIFTED => ledger.seat(seat).directive = None,
                    SUPERVISED => {
                        ledger.seat(seat).supervision = spec::input::parse(text.as_str().into()).unwrap_or_default();
                    }
                    _ => {}
                },
                _ => {}
            }
        }
        while let Some(id) = head {
            ledger.lineage.push(id.clone());
            head = parents.remove(id).flatten();
        }
        ledger
    }
}

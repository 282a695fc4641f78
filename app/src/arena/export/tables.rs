//! Tables with one kind of thing in each, joined by `id`.

use super::outcome_word;
use crate::arena::history::Listed;
use crate::arena::record::{Entry, seat_index};
use crate::arena::table::{Row, game_cells, known, owned, side_cells, token_cells};
use spec::SECOND;
use spec::input::word;
use std::collections::BTreeMap;

pub const FILES: [&str; 4] = ["games.csv", "sides.csv", "decisions.csv", "timeline.csv"];
const SAMPLE_EVERY_S: u32 = 10;

#[derive(Default)]
pub struct Tables {
    games: Vec<Row>,
    sides: Vec<Row>,
    decisions: Vec<Row>,
    timeline: Vec<Row>,
}

impl Tables {
    /// In the order of [`FILES`].
    pub fn into_rows(self) -> [Vec<Row>; 4] {
        [self.games, self.sides, self.decisions, self.timeline]
    }

    pub fn add_game(&mut self, game: &Listed) {
        let outcome = |side| outcome_word(game.played.outcome_of(side), game.played.score);
        let exported = |(name, cell)| if name == "outcome" { (name, outcome(0)) } else { (name, cell) };
        self.games.push(game_cells(game).concat().into_iter().map(exported).collect());
        for side in 0..game.played.sides.len() {
            let own = [
                ("id", game.played.id.clone()),
                ("side", side.to_string()),
                ("player", game.names[side].clone()),
                ("outcome", outcome(side)),
            ];
            self.sides.push([owned(own), side_cells(game, side).concat()].concat());
        }
    }

    /// Decisions of every branch were paid for, and the timeline is of the last. `player` comes before the record's names.
    pub fn add_course(&mut self, id: &str, entries: &[Entry], player: impl Fn(&str) -> Option<String>) {
        let (mut samples, mut playing) = (BTreeMap::new(), BTreeMap::<usize, &String>::new());
        for entry in entries {
            let whose = |seat: &str| {
                let name = player(seat).or_else(|| playing.get(&seat_index(seat)).map(|name| name.to_string()));
                [("id", id.to_owned()), ("seat", seat.to_owned()), ("player", known(name))]
            };
            match entry {
                Entry::Header { players, .. } => playing = players.iter().enumerate().collect(),
                Entry::Player { seat, name } => drop(playing.insert(seat_index(seat), name)),
                Entry::Agent { seat, participant, report } => {
                    let origin = &report.provenance;
                    let cells = [
                        ("participant", participant.clone()),
                        ("kind", word(report.kind)),
                        ("game_s", format!("{:.1}", report.frame_seen as f32 / SECOND as f32)),
                        ("wall_ms", report.wall_ms.to_string()),
                        ("model", report.model.clone()),
                        ("answered_as", known(origin.answered_as.as_ref())),
                        ("fingerprint", known(origin.fingerprint.as_ref())),
                        ("endpoint", known(origin.endpoint.as_ref())),
                        ("calls", report.calls.len().to_string()),
                        ("failed_calls", report.calls.iter().filter(|call| call.failed).count().to_string()),
                        ("cost", known(report.cost)),
                        ("reasoning_tokens", known(origin.reasoning_tokens)),
                    ];
                    self.decisions
                        .push(owned(whose(seat).into_iter().chain(cells).chain(token_cells(Some(report.tokens)))));
                }
                Entry::State { seat, frame, economy, totals } => {
                    let sample = || (*frame, whose(seat), economy, totals);
                    samples.entry((seat, frame / SECOND / SAMPLE_EVERY_S)).or_insert_with(sample);
                }
                Entry::Branch { frame, .. } => samples.retain(|_, (taken, ..)| *taken <= *frame),
                _ => {}
            }
        }
        for (frame, whose, economy, totals) in samples.into_values() {
            let figures = [
                ("metal_income", Some(economy.metal.income)),
                ("metal_stock", Some(economy.metal.stock)),
                ("energy_income", Some(economy.energy.income)),
                ("built", totals.map(|totals| totals.built)),
                ("killed", totals.map(|totals| totals.killed)),
                ("lost", totals.map(|totals| totals.lost)),
            ];
            let figures =
                figures.map(|(name, figure)| (name, known(figure.map(|figure| format!("{:.1}", figure.abs())))));
            self.timeline
                .push(owned(whose.into_iter().chain([("game_s", (frame / SECOND).to_string())]).chain(figures)));
        }
    }
}

//! Reads a game's course and costs off its match record, so that an outside client is measured like our own.

use super::task::Side;
use serde::Deserialize;
use spec::agent::{Report, ReportKind, Tokens};
use spec::observation::{Economy, Observation};
use spec::{Frame, SECOND};
use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::path::Path;

pub const CURVE_STEP_S: u32 = 30;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Entry {
    State { seat: String, frame: Frame, economy: Economy },
    Agent { seat: String, report: Report },
}

/// One seat's.
#[derive(Default)]
pub struct Course {
    income: Vec<f32>,
    model: String,
    /// `None` until it has reported.
    tokens: Option<Tokens>,
    latencies: Vec<u32>,
}

pub fn read(record: &Path) -> anyhow::Result<BTreeMap<String, Course>> {
    let mut seats: BTreeMap<String, Course> = BTreeMap::new();
    for line in BufReader::new(std::fs::File::open(record)?).split(b'\n') {
        match serde_json::from_slice(&line?) {
            Ok(Entry::State { seat, frame, economy }) => {
                // After a rewind this cuts the curve back.
                let income = &mut seats.entry(seat).or_default().income;
                income.resize(frame.div_ceil(CURVE_STEP_S * SECOND).max(1) as usize - 1, economy.metal.income);
                income.push(economy.metal.income);
            }
            Ok(Entry::Agent { seat, report }) => {
                let course = seats.entry(seat).or_default();
                *course.tokens.get_or_insert_default() += report.tokens;
                course.latencies.extend((report.kind == ReportKind::Decision).then_some(report.wall_ms));
                course.model = report.model;
            }
            Err(_) => {}
        }
    }
    Ok(seats)
}

/// `seats` are the last sights of one side's. Our own players report all, so from them silence means none.
pub fn side(seats: &[Observation], courses: &BTreeMap<String, Course>, is_ours: bool) -> Side {
    let (mut side, mut latencies, mut tokens, mut is_known) = (Side::default(), Vec::new(), Tokens::default(), true);
    for seen in seats {
        // Team-mates see the same enemies die.
        (side.killed, side.lost) = (side.killed.max(seen.totals.killed), side.lost + seen.totals.lost);
        side.faults.extend(seen.result.iter().flat_map(|result| result.faults.clone()));
        side.delegated.extend(seen.result.iter().flat_map(|result| &result.delegated));
        let course = courses.get(&seen.game);
        is_known &= is_ours || course.is_some_and(|course| course.tokens.is_some());
        let Some(course) = course else { continue };
        side.model.clone_from(&course.model);
        tokens += course.tokens.unwrap_or_default();
        latencies.extend(&course.latencies);
        side.income.resize(side.income.len().max(course.income.len()), 0.0);
        for (sum, income) in side.income.iter_mut().zip(&course.income) {
            *sum += income;
        }
    }
    latencies.sort_unstable();
    Side {
        decisions: is_known.then_some(latencies.len() as u32),
        tokens: is_known.then_some(tokens),
        latency_ms: latencies.get(latencies.len() / 2).copied(),
        ..side
    }
}

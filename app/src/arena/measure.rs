//! Reads a game's figures off its match record, so that an outside client is measured like our own.

use super::task::{Side, Versions};
use serde::Deserialize;
use spec::agent::{Report, ReportKind};
use spec::event::{Event, What};
use spec::observation::Economy;
use spec::{Frame, SECOND};
use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::path::Path;

pub const CURVE_STEP_S: u32 = 30;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Entry {
    Header { manager: String },
    Seat { seat: String, engine: String },
    State { seat: String, frame: Frame, economy: Economy },
    Event { seat: String, event: Event },
    Agent { seat: String, report: Report },
    Branch {},
}

/// Seats' ids sort in the order of their teams, so each `team_size` of them is a side.
pub fn read(record: &Path, team_size: usize) -> anyhow::Result<(Versions, Vec<Side>)> {
    let mut versions = Versions { agent: env!("CARGO_PKG_VERSION").into(), ..Versions::default() };
    let mut seats: BTreeMap<String, (Side, Vec<u32>)> = BTreeMap::new();
    for line in BufReader::new(std::fs::File::open(record)?).lines() {
        match serde_json::from_str(&line?) {
            Ok(Entry::Header { manager }) => versions.manager = manager,
            Ok(Entry::Seat { seat, engine }) => {
                seats.entry(seat).or_default();
                versions.seeded = !["104.", "105.0", "106."].iter().any(|spring| engine.starts_with(spring));
                versions.engine = engine;
            }
            Ok(Entry::State { seat, frame, economy }) => {
                // After a rewind this cuts the curve back.
                let income = &mut seats.entry(seat).or_default().0.income;
                income.resize(frame.div_ceil(CURVE_STEP_S * SECOND).max(1) as usize - 1, economy.metal.income);
                income.push(economy.metal.income);
            }
            Ok(Entry::Event { seat, event }) => match (event.what, &mut seats.entry(seat).or_default().0) {
                (What::UnitDestroyed { value, .. }, side) => side.lost += value,
                (What::EnemyDestroyed { value, .. }, side) => side.killed += value,
                _ => {}
            },
            Ok(Entry::Agent { seat, report }) => {
                let (side, latencies) = seats.entry(seat).or_default();
                side.tokens += report.tokens;
                latencies.extend((report.kind == ReportKind::Decision).then_some(report.wall_ms));
                side.model = report.model;
            }
            Ok(Entry::Branch {}) => seats.values_mut().for_each(|(side, _)| (side.killed, side.lost) = (0.0, 0.0)),
            Err(_) => {}
        }
    }
    Ok((versions, Vec::from_iter(seats.into_values()).chunks(team_size).map(together).collect()))
}

fn together(seats: &[(Side, Vec<u32>)]) -> Side {
    let mut latencies: Vec<u32> = seats.iter().flat_map(|(_, latencies)| latencies).copied().collect();
    latencies.sort_unstable();
    let mut side = seats[0].0.clone();
    for (mate, _) in &seats[1..] {
        // Team-mates see the same enemies die.
        (side.killed, side.lost) = (side.killed.max(mate.killed), side.lost + mate.lost);
        side.tokens += mate.tokens;
        side.income.iter_mut().zip(&mate.income).for_each(|(sum, income)| *sum += income);
    }
    Side {
        decisions: latencies.len() as u32,
        latency_ms: latencies.get(latencies.len() / 2).copied().unwrap_or(0),
        ..side
    }
}

//! The checks, on their seeds and on a fixed series of damaged copies.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use std::path::Path;

const PIECES: [&str; 16] = [
    "",
    "0",
    "-1",
    "99999",
    "4294967295",
    "-2147483648",
    "1e38",
    "0.5",
    "null",
    "[]",
    "{}",
    "\"\"",
    "\"é\"",
    "\"all\"",
    "\n",
    ",",
];

fn survives(name: &str, check: fn(&[u8]) -> bool) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("seeds").join(name);
    let mut files: Vec<_> = folder
        .read_dir()
        .unwrap()
        .map(|file| file.unwrap().path())
        .filter(|path| path.extension().is_some_and(|kind| kind != "md"))
        .collect();
    files.sort();
    let seeds: Vec<String> = files.iter().map(|file| std::fs::read_to_string(file).unwrap()).collect();
    assert!(!seeds.is_empty() && seeds.iter().all(|seed| check(seed.as_bytes())), "a seed is refused");

    let damage = prop::collection::vec((any::<Index>(), select(&PIECES[..])), 1..3);
    let config = Config { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&(select(seeds), damage), |(seed, damage)| {
        // Replacing whole values keeps most copies valid JSON, and so gets past the first check.
        let ends = |c: char| ":,[]{}".contains(c);
        let mut values: Vec<String> = seed.split_inclusive(ends).map(String::from).collect();
        for (place, piece) in damage {
            let value = place.get_mut(&mut values);
            *value = format!("{piece}{}", value.matches(ends).next_back().unwrap_or_default());
        }
        check(values.concat().as_bytes());
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn commands() {
    survives("commands", fuzz::commands);
}

#[test]
fn selectors() {
    survives("selectors", fuzz::selectors);
}

#[test]
fn lobby_lines() {
    survives("lobby_lines", fuzz::lobby_lines);
}

#[test]
fn bridge_link() {
    survives("bridge_link", fuzz::bridge_link);
}

#[test]
fn records() {
    survives("records", fuzz::records);
}

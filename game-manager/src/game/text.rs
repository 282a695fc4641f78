//! Keeping text short, and saying what was left out.

use spec::{Frame, Pos, SECOND};
use std::collections::BTreeMap;

/// Leaves room for a heading under the 8,000 characters that any result keeps to.
pub const BUDGET: usize = 7400;

/// The first `most` items, and a count of the rest.
pub fn some_of<S: AsRef<str>>(items: impl IntoIterator<Item = S>, most: usize, separator: &str) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<String> = items.by_ref().take(most).map(|item| item.as_ref().to_owned()).collect();
    match items.count() {
        0 => {}
        rest => shown.push(format!("+{rest} more")),
    }
    shown.join(separator)
}

/// Such as `12 cloakraid, 2 cloakriot`, the commonest first.
pub fn tally<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut counts = BTreeMap::new();
    for name in names {
        *counts.entry(name).or_insert(0) += 1;
    }
    let mut counts: Vec<(&str, u32)> = counts.into_iter().collect();
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    some_of(counts.iter().map(|(name, count)| format!("{count} {name}")), 7, ", ")
}

/// As [`tally`], but what weighs most in all comes first, and so is the last to be cut.
pub fn weighed_tally<'a>(names: impl IntoIterator<Item = (&'a str, f32)>, most: usize) -> String {
    let mut sums: BTreeMap<&str, (u32, f32)> = BTreeMap::new();
    for (name, weight) in names {
        let sum = sums.entry(name).or_default();
        *sum = (sum.0 + 1, sum.1 + weight);
    }
    let mut sums: Vec<_> = sums.into_iter().collect();
    sums.sort_by(|a, b| b.1.1.total_cmp(&a.1.1));
    some_of(sums.iter().map(|(name, (count, _))| format!("{count} {name}")), most, ", ")
}

/// Such as `1 unit` or `2 units`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// As many whole lines as fit the budget; `more` says how to get the rest.
pub fn fit(lines: impl IntoIterator<Item = String>, more: &str) -> String {
    let mut lines = lines.into_iter().peekable();
    let mut text = String::new();
    while let Some(line) = lines.next_if(|line| text.len() + line.len() < BUDGET - 200) {
        text += &line;
        text.push('\n');
    }
    match lines.count() {
        0 => text.trim_end().to_owned(),
        rest => format!("{text}({rest} more lines left out: {more})"),
    }
}

pub fn age(now: Frame, then: Frame) -> String {
    match (now - then) / SECOND {
        0 => "now".into(),
        seconds @ ..120 => format!("{seconds}s ago"),
        seconds => format!("{} min ago", seconds / 60),
    }
}

/// A direction on the map, where north is up.
pub fn compass(way: Pos) -> &'static str {
    let eighths = (way.z.atan2(way.x) / std::f32::consts::FRAC_PI_4).round() as i32;
    ["E", "SE", "S", "SW", "W", "NW", "N", "NE"][eighths.rem_euclid(8) as usize]
}

pub struct Cluster<T> {
    pub centre: Pos,
    pub items: Vec<T>,
}

/// Groups items that lie near each other.
pub fn clusters<T>(items: impl IntoIterator<Item = (Pos, T)>) -> Vec<Cluster<T>> {
    const RADIUS: f32 = 750.0;
    let mut clusters: Vec<Cluster<T>> = Vec::new();
    for (pos, item) in items {
        match clusters.iter_mut().find(|cluster| cluster.centre.distance(pos) < RADIUS) {
            Some(cluster) => {
                cluster.items.push(item);
                cluster.centre = cluster.centre + (pos - cluster.centre) * (1.0 / cluster.items.len() as f32);
            }
            None => clusters.push(Cluster { centre: pos, items: vec![item] }),
        }
    }
    clusters
}

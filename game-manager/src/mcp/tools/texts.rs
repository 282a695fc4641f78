//! The text form of answers that are not reports.

use crate::game::text::fit;
use spec::checkpoint::{CheckpointView, Checkpoints};
use spec::command::Receipt;
use spec::ids::clock_time;
use spec::input::word;
use spec::observation::Listing;

/// In a long list the refusals come first, so that none is cut off.
pub fn receipts(receipts: &[Receipt]) -> String {
    const LONG: usize = 20;
    let mut numbered: Vec<_> = (1..).zip(receipts).collect();
    if receipts.len() > LONG {
        numbered.sort_by_key(|(_, receipt)| (receipt.ok, receipt.warnings.is_empty()));
    }
    let lines = numbered.into_iter().map(|(number, receipt): (u32, _)| {
        let said = receipt.error.as_ref().or(receipt.detail.as_ref()).map_or("", String::as_str);
        let warnings: String = receipt.warnings.iter().map(|warning| format!(". Note: {warning}")).collect();
        format!("{number} {} {said}{warnings}", if receipt.ok { "ok" } else { "REFUSED" })
    });
    if receipts.is_empty() {
        "No commands were given.".into()
    } else {
        fit(lines, "format \"json\" returns every receipt")
    }
}

pub fn listing(listing: &Listing) -> String {
    let games = listing.games.iter().map(|game| {
        let state =
            game.result.as_ref().map_or_else(|| word(game.status), |result| format!("over, {}", word(result.outcome)));
        format!(
            "Game {}: {} on {} against {}, at {}, {state}",
            game.game,
            game.archive,
            game.map,
            game.opponent,
            clock_time(game.frame)
        )
    });
    let none = listing.games.is_empty().then(|| "No game has been started.".to_owned());
    let resumable = (!listing.resumable.is_empty())
        .then(|| format!("Earlier games that game_rewind can take up: {}", listing.resumable.join(", ")));
    let installed = &listing.installed;
    let archives = installed
        .games
        .iter()
        .map(|game| format!("Installed: {}; opponents: {}", game.name, game.opponents.join(", ")));
    let engine = format!("Engine: {}", installed.engines.first().map_or("none found", String::as_str));
    let named = |is_family: bool| {
        let of_kind = listing.scenarios.iter().filter(|scenario| scenario.is_family == is_family);
        of_kind.map(|scenario| scenario.name.as_str()).collect::<Vec<_>>().join(", ")
    };
    let scenarios = format!("Scenarios: {}", named(false));
    let families = format!("Scenarios that differ each time, or by options.variant such as test/3: {}", named(true));
    let notes = installed.notes.iter().map(|note| format!("Note: {note}"));
    let maps = installed.maps.chunks(10).map(|maps| format!("Maps: {}", maps.join(", ")));
    fit(
        games
            .chain(none)
            .chain(resumable)
            .chain(archives)
            .chain([engine, scenarios, families])
            .chain(notes)
            .chain(maps),
        "format \"json\" lists all",
    )
}

pub fn checkpoint(view: &CheckpointView) -> String {
    let parts = [
        Some(format!("Checkpoint {} at {}", view.checkpoint, clock_time(view.frame))),
        (!view.label.is_empty()).then(|| format!("{:?}", view.label)),
        view.automatic.then(|| "automatic".into()),
        view.parent.as_ref().map(|parent| format!("after {parent}")),
        view.warning.as_ref().map(|warning| format!("warning: {warning}")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

pub fn checkpoints(stored: &Checkpoints) -> String {
    let latest = match &stored.latest {
        Some(id) => format!("The latest on this branch is {id}."),
        None if stored.checkpoints.is_empty() => "This game has no checkpoint.".into(),
        None => "None is on this branch.".into(),
    };
    let damaged = stored.damaged.iter().map(|why| format!("Left out: {why}"));
    let lines = std::iter::once(latest).chain(damaged).chain(stored.checkpoints.iter().rev().map(checkpoint));
    fit(lines, "the oldest; format \"json\" lists all")
}

//! What a player is told once: the game's conditions, then its map, then the lessons that apply.

use crate::engine::install::{is_practice, shown_name};
use crate::game::{Game, dialect, report};
use crate::record::Settings;
use crate::session::branch::Branch;
use crate::session::caller::Caller;
use crate::session::plan::survives_a_load;
use crate::session::seats::{Seat, Seats};
use spec::ids::clock_time;
use spec::setup::{Clock, MatchSetup, Rules};

pub fn briefing(branch: &Branch, seat: &Seat, caller: &Caller, game: &Game) -> String {
    let settings = &branch.plan().settings;
    let practice = if is_practice(&settings.game) { " (a small practice game, not Zero-K)" } else { "" };
    let title = format!("{}{practice} on {} against {}.", shown_name(&settings.game), settings.map, settings.opponent);
    let mut sentences = vec![title, aim(settings), clock(settings)];
    if branch.plan().is_opponent_usual {
        sentences.insert(1, "That is the default opponent; game_list has the others.".into());
    }
    sentences.extend(company(&branch.seats, seat, &settings.setup));
    if settings.allow_saving().is_ok() && !survives_a_load(settings) {
        sentences.push("No checkpoints are taken automatically, since this opponent may not survive a rewind.".into());
    }
    // A client that is bound to the seat is never offered what the rules leave out.
    if caller.seat.is_none() {
        sentences.extend(refused(settings.setup.rules).map(|rule| format!("RULE: {rule}.")));
    }
    sentences.extend(branch.warnings().map(|warning| format!("Warning: {warning}.")));
    let mut lines = vec![sentences.join(" "), report::briefing::text(game)];
    if !branch.plan().advice.is_empty() {
        lines.push(branch.plan().advice.clone());
    }
    lines.join("\n")
}

fn aim(settings: &Settings) -> String {
    let to_win = dialect::way_to_win(&settings.setup.enemies, settings.online);
    match (&settings.scenario, settings.time_limit.map(clock_time)) {
        (Some(name), end) => {
            format!("This is the scenario {name}, which is scored on its GOAL and ends at {}.", end.unwrap_or_default())
        }
        (None, Some(end)) => format!("{to_win} It is a draw at {end}."),
        (None, None) => to_win.into(),
    }
}

fn clock(settings: &Settings) -> String {
    match settings.clock {
        Clock::Lockstep => "Lockstep: time passes only while you wait.".into(),
        Clock::Charged => "Time passes while you wait, and your thinking time passes before your orders land.".into(),
        Clock::Realtime if settings.online => "Online, in real time: it cannot be paused or rewound.".into(),
        Clock::Realtime => format!("Real time at speed {}: the game goes on while you think.", settings.speed),
    }
}

fn company(seats: &Seats, seat: &Seat, setup: &MatchSetup) -> Vec<String> {
    let mut sentences = Vec::new();
    for other in seats.iter().filter(|other| other.id() != seat.id()) {
        let relation = if seats.is_on_side_of(other.team(), seat) { "An ally" } else { "An enemy" };
        sentences.push(format!("{relation} plays seat {}.", other.id()));
    }
    let allies: Vec<String> = (1..).zip(&setup.allies).map(|(team, name)| format!("{name} (team {team})")).collect();
    if !allies.is_empty() {
        sentences.push(format!("Your allies: {}.", allies.join(", ")));
    }
    if setup.handicap > 0 {
        let is_favoured = !seats.is_on_side_of(seats[0].team(), seat);
        sentences.push(format!(
            "{} {}% more income.",
            if is_favoured { "You get" } else { "The enemy gets" },
            setup.handicap
        ));
    }
    if setup.free_for_all {
        sentences.push("It is a free-for-all: the enemies also fight each other, and the last side left wins.".into());
    }
    sentences
}

fn refused(rules: Rules) -> impl Iterator<Item = &'static str> {
    let standing =
        "standing orders (squad, produce, job, default_job, plan) are refused in this game; give direct orders";
    let all = [
        (rules.standing_orders, standing),
        (rules.autopilot, "delegate is refused in this game"),
        (rules.scripts, "scripts are refused in this game"),
    ];
    all.into_iter().filter(|(is_allowed, _)| !is_allowed).map(|(_, rule)| rule)
}

//! The scenarios: each one's set-up, goal, length and score. The practice game only stages what it is sent.

use super::Game;
use spec::result::Outcome;
use spec::scenario::{Scenario, ScenarioView};
use spec::{Frame, SECOND};

/// The mod option that `rules/scenario.lua` reads.
pub const STAGE_OPTION: &str = "scenario_stage";
/// Metal a second at three minutes that earns full marks.
const FULL_INCOME: f32 = 30.0;

/// Units that the game puts on the map.
struct Group {
    second: u32,
    role: Role,
    def: &'static str,
    count: u8,
    place: Place,
}

#[derive(Clone, Copy, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
enum Role {
    Player,
    /// The enemy's, which stand still. The player wins by destroying them.
    Quarry,
    /// The enemy's, which go for the nearest of the player's fighters.
    Hunter,
    /// The enemy's, which go for the player's outlying buildings.
    Raider,
}

/// All are given from the player's start, so either start box has the same task.
#[derive(Clone, Copy)]
enum Place {
    /// A share of the way to the enemy's start, and elmos to the right of that line.
    Way(f32, i16),
    /// One on each of the nearest metal spots.
    Spots,
    BesideSpots,
    /// Each by a metal spot of its own on the far half, chosen at random.
    Hidden,
}

struct Design {
    seconds: u32,
    goal: &'static str,
    groups: &'static [Group],
}

const fn group(second: u32, role: Role, count: u8, def: &'static str, place: Place) -> Group {
    Group { second, role, def, count, place }
}

const ECONOMY: Design = Design {
    seconds: 180,
    goal: "Reach the highest metal income that you can by 3:00. Reclaim does not count, and there is no enemy.",
    groups: &[],
};

const RAID: Design = Design {
    seconds: 180,
    goal: "Three waves of raiders will go for your outlying buildings between about 1:10 and 3:00. Destroy them all, \
           and lose little.",
    groups: &[
        group(0, Role::Player, 6, "staticmex", Place::Spots),
        group(0, Role::Player, 6, "energysolar", Place::BesideSpots),
        group(60, Role::Raider, 3, "cloakraid", Place::Way(0.7, 0)),
        group(95, Role::Raider, 5, "cloakraid", Place::Way(0.7, 0)),
        group(130, Role::Raider, 7, "cloakraid", Place::Way(0.7, 0)),
    ],
};

const FIGHT: Design = Design {
    seconds: 90,
    goal: "Your army is scattered, and an equal one sets out at 0:15 to destroy it piece by piece. Destroy all of that \
           army by 1:30, and lose little.",
    groups: &[
        group(0, Role::Player, 4, "cloakraid", Place::Way(0.4, -700)),
        group(0, Role::Player, 4, "cloakraid", Place::Way(0.4, 700)),
        group(0, Role::Player, 3, "cloakskirm", Place::Way(0.45, 0)),
        group(0, Role::Player, 3, "cloakskirm", Place::Way(0.25, -700)),
        group(0, Role::Player, 1, "cloakriot", Place::Way(0.25, 700)),
        group(0, Role::Player, 1, "cloakriot", Place::Way(0.22, 0)),
        group(15, Role::Hunter, 8, "cloakraid", Place::Way(0.8, 0)),
        group(15, Role::Hunter, 6, "cloakskirm", Place::Way(0.8, 0)),
        group(15, Role::Hunter, 2, "cloakriot", Place::Way(0.8, 0)),
    ],
};

const HUNT: Design = Design {
    seconds: 180,
    goal: "The enemy has three buildings left, each by a metal spot on the far half of the map. Find and destroy them \
           all, quickly.",
    groups: &[
        group(0, Role::Player, 2, "cloakraid", Place::Way(0.1, 0)),
        group(0, Role::Quarry, 3, "staticcon", Place::Hidden),
    ],
};

fn design(scenario: Scenario) -> &'static Design {
    match scenario {
        Scenario::Economy => &ECONOMY,
        Scenario::Raid => &RAID,
        Scenario::Fight => &FIGHT,
        Scenario::Hunt => &HUNT,
    }
}

pub fn length(scenario: Scenario) -> Frame {
    design(scenario).seconds * SECOND
}

/// The value of [`STAGE_OPTION`].
pub fn stage(scenario: Scenario) -> String {
    let entry = |Group { second, role, def, count, place }: &Group| {
        let place = match place {
            Place::Way(share, aside) => format!("way {share} {aside}"),
            Place::Spots => "spots".into(),
            Place::BesideSpots => "beside_spots".into(),
            Place::Hidden => "hidden".into(),
        };
        format!("[{second} {} {count} {def} {place}]", <&str>::from(role))
    };
    format!("stage {}", design(scenario).groups.iter().map(entry).collect::<String>())
}

/// `outcome` is `None` while it is being played.
pub fn view(scenario: Scenario, game: Option<&Game>, outcome: Option<Outcome>, frame: Frame) -> ScenarioView {
    let board = game.map(|game| game.world.scoreboard).unwrap_or_default();
    let share = match scenario {
        _ if outcome == Some(Outcome::Loss) => 0.0,
        Scenario::Economy => board.income / FULL_INCOME,
        // To hide earns nothing, and to trade evenly to the last unit earns half.
        Scenario::Raid | Scenario::Fight => board.killed / (board.staged + board.lost).max(1.0),
        Scenario::Hunt if outcome == Some(Outcome::Win) => 1.0 - frame as f32 / (2 * length(scenario)) as f32,
        Scenario::Hunt => board.killed / board.staged.max(1.0) / 2.0,
    };
    let score = (share.clamp(0.0, 1.0) * 100.0).round();
    ScenarioView { name: scenario, goal: design(scenario).goal.into(), last_frame: length(scenario), score }
}

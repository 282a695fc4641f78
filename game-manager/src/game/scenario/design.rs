//! A scenario's file, read and checked.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use spec::input::{fold, parse_field, unknown, word};
use spec::scenario::{Measure, Skill};
use spec::{Frame, Result, SECOND, error, fail};

/// The mod option that `rules/scenario.lua` reads.
pub const STAGE_OPTION: &str = "scenario_stage";
const LARGEST_FILE: usize = 1 << 16;
const LONGEST_GOAL: usize = 600;
const LONGEST_SECONDS: u32 = 3600;
const MOST_GROUPS: usize = 40;
const MOST_IN_A_GROUP: u32 = 200;

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct Design {
    pub goal: String,
    pub skill: Skill,
    pub seconds: u32,
    pub measure: Measure,
    /// How much of the measure earns 100.
    pub full: Option<f32>,
    /// The only one that it is played on.
    pub map: Option<String>,
    #[serde(default)]
    groups: Vec<Group>,
}

/// Units that the game puts on the map.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
struct Group {
    #[serde(default)]
    second: u32,
    role: Role,
    unit: String,
    count: Option<u32>,
    /// A share of the way from the player's start to the enemy's, so that either start box has the same task.
    way: Option<f32>,
    /// Elmos to the right of that line.
    #[serde(default)]
    aside: i16,
    place: Option<Place>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Role {
    Player,
    /// The enemy's, which stand still. The player wins by destroying them.
    Quarry,
    /// The enemy's, which stand still.
    Guard,
    /// The enemy's, which go for the nearest of the player's fighters.
    Hunter,
    /// The enemy's, which go for the player's outlying buildings.
    Raider,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Place {
    /// One on each of the metal spots nearest to the player.
    Spots,
    BesideSpots,
    /// Each by a metal spot of its own on the far half, chosen at random.
    Hidden,
}

impl Design {
    /// `units` are the names of the game's.
    pub fn read(source: &str, units: &[&str]) -> Result<Self> {
        if source.len() > LARGEST_FILE {
            fail!(Invalid, "its file is over 64 KiB");
        }
        let tree = toml::from_str(source).map_err(|error: toml::de::Error| {
            let before = error.span().and_then(|span| source.get(..span.start)).unwrap_or_default();
            error!(Invalid, "line {}: {}", before.matches('\n').count() + 1, error.message())
        })?;
        let mut design: Self = parse_field("scenario", tree)?;
        design.goal = design.goal.split_whitespace().collect::<Vec<_>>().join(" ");
        design.check()?;
        for (number, group) in (1..).zip(&mut design.groups) {
            group.settle(design.seconds, units).map_err(|why| why.context(format!("group {number}")))?;
        }
        Ok(design)
    }

    fn check(&self) -> Result<()> {
        let has = |role| self.groups.iter().any(|group| group.role == role);
        let has_enemy = self.groups.iter().any(|group| group.role != Role::Player);
        let measure = word(self.measure);
        match self.measure {
            _ if !(1..=LONGEST_GOAL).contains(&self.goal.chars().count()) => {
                fail!(Invalid, "`goal` is 1 to {LONGEST_GOAL} characters")
            }
            _ if !(1..=LONGEST_SECONDS).contains(&self.seconds) => {
                fail!(Invalid, "`seconds` is 1 to {LONGEST_SECONDS}")
            }
            _ if self.groups.len() > MOST_GROUPS => fail!(Invalid, "it has over {MOST_GROUPS} groups"),
            _ if self.full.is_some_and(|full| !full.is_normal() || full < 0.0) => {
                fail!(Invalid, "`full` must be above 0")
            }
            Measure::Income | Measure::Mexes | Measure::Army if self.full.is_none() => {
                fail!(Invalid, "the measure {measure} needs `full`, the amount that earns 100")
            }
            Measure::Clear if !has(Role::Quarry) => {
                fail!(Invalid, "the measure clear needs a group whose role is quarry")
            }
            Measure::Trade | Measure::Seen if !has_enemy => {
                fail!(Invalid, "the measure {measure} needs an enemy group")
            }
            _ => Ok(()),
        }
    }

    pub fn length(&self) -> Frame {
        self.seconds * SECOND
    }

    /// The value of [`STAGE_OPTION`].
    pub fn stage(&self) -> String {
        let entry = |Group { second, role, unit, count, way, aside, place }: &Group| {
            let place = place.map_or_else(|| format!("way {:.3} {aside}", way.unwrap_or_default()), word);
            format!("[{second} {} {} {unit} {place}]", word(role), count.unwrap_or(1))
        };
        format!("stage {}", self.groups.iter().map(entry).collect::<String>())
    }
}

impl Group {
    /// Checks it, and gives its unit the exact name.
    fn settle(&mut self, seconds: u32, units: &[&str]) -> Result<()> {
        let found = units.iter().find(|name| fold(name) == fold(&self.unit));
        self.unit = (*found.ok_or_else(|| unknown("unit", &self.unit, units))?).into();
        match (self.way, self.place) {
            _ if self.second >= seconds => fail!(Invalid, "`second` must be before the end, which is {seconds}"),
            _ if self.count.is_some_and(|count| !(1..=MOST_IN_A_GROUP).contains(&count)) => {
                fail!(Invalid, "`count` is 1 to {MOST_IN_A_GROUP}")
            }
            (Some(way), None) if (0.0..=1.0).contains(&way) => Ok(()),
            (None, Some(_)) if self.aside == 0 => Ok(()),
            _ => fail!(Invalid, "give either `way`, from 0 to 1, with any `aside`; or `place`"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    const CLEAN: &str = "goal = 'Win.'\nskill = 'fighting'\nseconds = 60\nmeasure = 'trade'\n\
                         groups = [{role = 'hunter', unit = 'cloakraid', count = 3, way = 0.5, second = 5}]";

    fn read(source: &str) -> Result<String> {
        Design::read(source, &["cloakraid"]).map(|design| design.stage())
    }

    #[test]
    fn a_file_as_people_type_it_works_like_a_clean_one() {
        let typed = CLEAN.replace("'hunter'", "' Hunter'").replace("cloakraid", "Cloak Raid").replace("= 3", "= '3'");
        assert_eq!(read(&typed.replace('\n', "\r\n")).unwrap(), "stage [5 hunter 3 cloakraid way 0.500 0]");
    }

    #[test]
    fn each_mistake_is_named() {
        let mistakes = [
            ("cloakraid", "x];evil", "group 1: unknown unit"),
            ("way = 0.5", "way = 2", "from 0 to 1"),
            ("second = 5", "second = 60", "before the end"),
            ("count", "cuont", "cuont"),
            ("'trade'", "'clear'", "quarry"),
            ("'trade'", "'army'", "`full`"),
            ("60", "", "line 3"),
        ];
        for (right, wrong, said) in mistakes {
            let message = read(&CLEAN.replace(right, wrong)).unwrap_err().message;
            assert!(message.contains(said), "{wrong}: {message}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn damage_is_refused_or_stages_only_plain_words(at in 0..CLEAN.len(), junk in "\\PC{0,4}") {
            if let Ok(stage) = read(&[&CLEAN[..at], &junk, &CLEAN[at..]].concat()) {
                prop_assert!(stage.chars().all(|c| c.is_ascii_alphanumeric() || " []._-".contains(c)));
            }
        }
    }
}

//! Short set pieces of the practice game. The manager sets them up and scores them.

use crate::input::{fold, shorten, word};
use crate::{Error, Frame, error};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::{DeserializeFromStr, SerializeDisplay};

/// The key in `options` of `lobby_start_game` that names one.
pub const OPTION: &str = "scenario";

/// The key in `options` that names a family's [`Variant`].
pub const VARIANT_OPTION: &str = "variant";

/// The two parts of a family's variants. A score on `test` means something only if nothing was fitted to it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Split {
    Train,
    Test,
}

/// One of a family's scenarios, written as `test/3`.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, SerializeDisplay, DeserializeFromStr, JsonSchema,
)]
#[schemars(with = "String")]
pub struct Variant {
    pub split: Split,
    /// From 1.
    pub number: u32,
}

impl std::fmt::Display for Variant {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}", word(self.split), self.number)
    }
}

impl std::str::FromStr for Variant {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self, Error> {
        let (name, digits) = typed.split_at(typed.find(|c: char| c.is_ascii_digit()).unwrap_or(typed.len()));
        let split = match fold(name).as_str() {
            "train" => Some(Split::Train),
            "test" => Some(Split::Test),
            _ => name.trim().is_empty().then_some(Split::Train),
        };
        let number = digits.trim().parse().ok().filter(|number| *number > 0);
        split.zip(number).map(|(split, number)| Self { split, number }).ok_or_else(|| {
            error!(
                Invalid,
                "a variant is train/N or test/N, with N from 1 to {}; not {:?}",
                u32::MAX,
                shorten(typed, 40)
            )
        })
    }
}

/// What a scenario puts to the test.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Skill {
    Economy,
    Fighting,
    Scouting,
}

/// What a scenario's score is made of. Its targets are the enemy's quarry if it has any, and else all of its units.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    /// Metal a second, without reclaim.
    Income,
    /// Finished extractors.
    Mexes,
    /// The cost of the finished, armed and mobile units but the commander.
    Army,
    /// The cost of the targets destroyed, over that of all targets and of your losses.
    Trade,
    /// Half for destroying the targets, and half for the time left when all are.
    Clear,
    /// The share of the targets that have been in sight.
    Seen,
    /// The share of your wards that still stand.
    Keep,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ScenarioView {
    pub name: String,
    pub goal: String,
    pub skill: Skill,
    pub measure: Measure,
    pub last_frame: Frame,
    /// 0 to 100, if it ended now.
    pub score: f32,
}

/// A scenario that can be played, as `game_list` has it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ListedScenario {
    pub name: String,
    pub skill: Skill,
    pub goal: String,
    pub is_built_in: bool,
    /// It has variants.
    #[serde(default)]
    pub is_family: bool,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variant_is_read_as_people_type_it() {
        let read = |typed: &str| typed.parse::<Variant>().ok().map(|variant| variant.to_string());
        for (typed, clean) in
            [(" Test / 3 ", "test/3"), ("TRAIN-12", "train/12"), ("test3", "test/3"), ("7", "train/7")]
        {
            assert_eq!(read(typed).as_deref(), Some(clean));
        }
        assert_eq!(
            ["test", "test/0", "-1", "exam/3", "test/3.5", "test/99999999999", ""].map(read),
            [const { None }; 7]
        );
    }
}

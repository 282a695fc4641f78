//! Short set pieces of the practice game, each scored from 0 to 100.

use super::task::Side;
use serde::{Deserialize, Serialize};
use spec::observation::Outcome;
use spec::{Frame, SECOND};

/// Metal a second at three minutes that earns full marks.
const FULL_INCOME: f32 = 30.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Scenario {
    Economy,
    Raid,
    Fight,
    Hunt,
}

impl Scenario {
    pub fn seconds(self) -> u32 {
        match self {
            Self::Economy | Self::Hunt => 180,
            Self::Raid => 150,
            Self::Fight => 90,
        }
    }

    /// Given to the player as a directive.
    pub fn goal(self) -> &'static str {
        match self {
            Self::Economy => "Reach the highest metal income that you can by 3:00. The enemy is idle.",
            Self::Raid => {
                "Waves of raiders will attack your base from about 1:00 to 2:30. Destroy them, and lose little."
            }
            Self::Fight => {
                "An army equal to yours attacks within 30 s. Destroy as much of it as you can, and lose little."
            }
            Self::Hunt => "The enemy has one building left, on the far half of the map. Find and destroy it quickly.",
        }
    }

    pub fn score(self, side: &Side, outcome: Outcome, frames: Frame) -> f32 {
        let share = match self {
            _ if outcome == Outcome::Loss => 0.0,
            Self::Economy => side.income.last().map_or(0.0, |income| income / FULL_INCOME),
            Self::Raid | Self::Fight => side.killed / (side.killed + side.lost).max(1.0),
            Self::Hunt if outcome == Outcome::Win => 1.0 - frames as f32 / (2 * self.seconds() * SECOND) as f32,
            Self::Hunt => 0.0,
        };
        (share.clamp(0.0, 1.0) * 100.0).round()
    }
}

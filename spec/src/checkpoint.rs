//! Checkpoints as clients see them, and which one a player means.

use crate::input::{fold, shorten, tidy};
use crate::result::GameResult;
use crate::{Frame, Result, error};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The JSON answer of `game_checkpoint`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CheckpointView {
    pub checkpoint: String,
    pub parent: Option<String>,
    pub label: String,
    pub frame: Frame,
    pub automatic: bool,
    /// How often the game had been rewound when it was taken.
    #[serde(default)]
    pub rewinds: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
}

/// The JSON answer of `game_checkpoint` with `list`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Checkpoints {
    /// Those that can be restored, the oldest first.
    pub checkpoints: Vec<CheckpointView>,
    /// The last of the branch that was played last, to which a rewind goes unless it is told otherwise.
    pub latest: Option<String>,
    /// Each with its cause.
    pub damaged: Vec<String>,
    /// When the game began, as in its observations.
    pub started: String,
    /// The frame at which that branch ended, if it has, and the first seat's result.
    pub ending: Option<(Frame, GameResult)>,
}

impl Checkpoints {
    /// By its id, such as `g1-c2` or `c2`, or its label. Of several with one label, the newest.
    pub fn named(&self, typed: &str) -> Result<&CheckpointView> {
        let spellings: [fn(&str) -> String; 3] = [tidy, |text| tidy(text).to_lowercase(), fold];
        for spelling in spellings {
            let wanted = spelling(typed);
            let is_meant = |view: &&CheckpointView| {
                let short_id = view.checkpoint.rsplit('-').next().unwrap_or_default();
                !wanted.is_empty() && [&view.checkpoint, short_id, &view.label].map(spelling).contains(&wanted)
            };
            let mut meant = self.checkpoints.iter().rev().filter(is_meant);
            let Some(newest) = meant.next() else { continue };
            return match meant.find(|other| other.label != newest.label) {
                None => Ok(newest),
                Some(other) => Err(error!(
                    Invalid,
                    "{typed:?} could be {} {:?} or {} {:?}; give the id",
                    other.checkpoint,
                    other.label,
                    newest.checkpoint,
                    newest.label
                )),
            };
        }
        let damaged: String = self.damaged.iter().take(3).map(|why| format!("; {why}")).collect();
        Err(error!(NotFound, "no checkpoint {:?}{damaged}; game_checkpoint with `list` shows them", shorten(typed, 80)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_finds_its_own_checkpoint_or_none() {
        let view = |(number, label): (u32, &str)| CheckpointView {
            checkpoint: format!("g1-c{number}"),
            parent: None,
            label: label.into(),
            frame: 0,
            automatic: false,
            rewinds: 0,
            warning: None,
        };
        let labels = ["army +10", "army -10", "★", "", "Café", "again", "again", "go on", "goon!"];
        let all = Checkpoints { checkpoints: (1..).zip(labels).map(view).collect(), ..Checkpoints::default() };
        let found = ["army +10", " ARMY -10", "★", "C4", "g1-c4", "cafe\u{301}!", "again"]
            .map(|typed| all.named(typed).unwrap().checkpoint.as_str());
        assert_eq!(found, ["g1-c1", "g1-c2", "g1-c3", "g1-c4", "g1-c4", "g1-c5", "g1-c7"]);
        assert!(all.named("go-on").unwrap_err().message.contains("could be g1-c8"));
        for typed in ["☆", "army 10"] {
            assert!(all.named(typed).unwrap_err().message.starts_with("no checkpoint"));
        }
    }
}

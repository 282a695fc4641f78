//! Every side's units as they really were. They are kept beside the record, and can be made again from the replay.

use super::{Entry, Record};
use serde::{Deserialize, Serialize};
use spec::{DefId, Frame, UnitId};
use std::collections::BTreeSet;
use std::path::Path;

pub const FILE_NAME: &str = "unfogged.jsonl";

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename = "unfogged")]
pub struct Moment {
    pub frame: Frame,
    sides: Vec<Side>,
}

#[derive(Serialize, Deserialize)]
struct Side {
    /// A second.
    metal: f32,
    /// Id, def, x and z.
    units: Vec<(UnitId, DefId, i32, i32)>,
}

/// The whole lines of such a file; none if it is not there.
pub fn read(file: &Path) -> Vec<Moment> {
    let text = std::fs::read_to_string(file).unwrap_or_default();
    text.lines().map_while(|line| serde_json::from_str(line).ok()).collect()
}

impl Record {
    fn first_branch(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().take_while(|entry| !matches!(entry, Entry::Branch { .. }))
    }

    /// The last frame that was sampled before any rewind.
    pub fn end_of_first_branch(&self) -> Option<Frame> {
        let frame = |entry: &Entry| if let Entry::State { frame, .. } = entry { Some(*frame) } else { None };
        self.first_branch().filter_map(frame).last()
    }

    /// Whether a replay went as the game did. One that strays soon gives its new units other ids.
    pub fn agrees_with(&self, moments: &[Moment]) -> bool {
        let units = moments.iter().flat_map(|moment| &moment.sides).flat_map(|side| &side.units);
        let replayed: BTreeSet<_> = units.map(|&(id, def, ..)| (id, Some(def))).collect();
        let mut recorded = BTreeSet::new();
        for entry in self.first_branch() {
            if let Entry::State { units, .. } = entry {
                recorded.extend(units.iter().map(|&(id, def, ..)| (id, def)));
            }
        }
        // A few live only between two moments.
        let strays = recorded.difference(&replayed).count();
        strays <= 2 + recorded.len() / 20 && (strays < recorded.len() || recorded.is_empty())
    }
}

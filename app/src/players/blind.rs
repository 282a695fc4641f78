//! A player that gives one opening and reads no report. What it scores is to be had without any judgment.

use super::scripted::Decider;
use serde_json::{Value, json};
use spec::observation::{CatalogView, Observation};

const TANKS: &str = "factorytank";
/// For the practice game, which has no tanks.
const BOTS: &str = "factorycloak";
const SQUAD: &str = "main";

pub struct Blind {
    factory: &'static str,
    has_opened: bool,
}

impl Blind {
    pub fn new(catalog: &CatalogView) -> Self {
        let has_tanks = catalog.units.iter().any(|kind| kind.name == TANKS);
        Self { factory: if has_tanks { TANKS } else { BOTS }, has_opened: false }
    }

    /// A copy of the help's, so that a better help does not move the floor under published tables.
    fn opening(&self) -> Vec<Value> {
        let first =
            json!([{"name": self.factory}, {"name": "staticmex", "count": 3}, {"name": "energysolar", "count": 2}]);
        let expand = json!({"job": "expand", "at": "base", "radius": 1200});
        let of_commander = json!([{"job": "build", "list": first}, "capacity", expand, "energy", "radar", "assist"]);
        let of_constructors = ["expand", "reclaim", "energy", "capacity", "fortify", "radar", "assist"];
        let fighters = |name: &str, weight: u8| json!({"name": name, "weight": weight, "squad": SQUAD});
        let constructors = json!({"name": "constructor", "keep": 3});
        // There is no skirmisher among tanks.
        let line = if self.factory == TANKS { "assault" } else { "skirmisher" };
        let mix = [constructors, fighters("raider", 3), fighters(line, 3), fighters("riot", 1)];
        vec![
            json!({"type": "job", "units": "commander", "jobs": of_commander}),
            json!({"type": "default_job", "for": "constructor", "jobs": of_constructors}),
            json!({"type": "default_job", "for": "caretaker", "jobs": ["repair", "assist"]}),
            json!({"type": "squad", "name": SQUAD, "task": "sweep", "min_size": 8, "fall_back_odds": 1.2}),
            json!({"type": "produce", "mix": mix}),
        ]
    }
}

impl Decider for Blind {
    fn forget(&mut self) {
        self.has_opened = false;
    }

    fn decide(&mut self, seen: &Observation) -> (String, Vec<Value>) {
        // A game that is taken up, or rewound, has the opening already.
        if std::mem::replace(&mut self.has_opened, true) || seen.squads.iter().any(|squad| squad.name == SQUAD) {
            return Default::default();
        }
        ("The same opening as ever.".into(), self.opening())
    }
}

//! The file that a player attaches to a report. It holds only what the game and our checks said, without paths.

use crate::game::catalog::Catalog;
use crate::game::dialect::weapons;
use crate::record::sharing::without_places;
use serde::Serialize;
use spec::input::to_json;
use spec::link::{Def, Params, WeaponDef};
use std::collections::BTreeSet;

pub const FILE: &str = "game-check.json";
/// A longer param is prose, and we read none of that.
const LONGEST_PARAM: usize = 40;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Works,
    Fails,
    NotTried,
}

#[derive(Serialize)]
pub struct Finding {
    pub check: &'static str,
    pub verdict: Verdict,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub why: String,
}

#[derive(Default)]
pub struct Report {
    engine: String,
    game: String,
    pub findings: Vec<Finding>,
    units: Vec<Def>,
    weapons: Vec<WeaponDef>,
}

fn figures(params: &Params) -> Params {
    let is_figure = |(key, value): &(String, String)| {
        value.len() <= LONGEST_PARAM && !key.starts_with("description") && !key.starts_with("helptext")
    };
    params.clone().into_iter().filter(is_figure).collect()
}

impl Report {
    pub fn of(engine: String, game: &str) -> Self {
        Self { engine, game: game.into(), ..Self::default() }
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.findings.iter().filter(|finding| finding.verdict == verdict).count()
    }

    /// Keeps what a player can come to have, as the bridge read it.
    pub fn note_units(&mut self, catalog: &Catalog) {
        let mut kinds = catalog.playable();
        let mounted = |def: &Def| def.mounts.iter().map(|mount| mount.weapon).chain(def.blast).collect::<Vec<_>>();
        let used: BTreeSet<_> = kinds.iter().flat_map(|kind| mounted(&kind.def)).collect();
        let spawned = catalog.weapons.iter().filter(|weapon| used.contains(&weapon.id)).filter_map(weapons::spawns);
        kinds.extend(spawned.filter_map(|name| catalog.find(name)));
        self.units = kinds.iter().map(|kind| Def { params: figures(&kind.def.params), ..kind.def.clone() }).collect();
        self.units.sort_by(|a, b| a.name.cmp(&b.name));
        self.units.dedup_by_key(|def| def.id);
        let used: BTreeSet<_> = self.units.iter().flat_map(mounted).collect();
        let weapons = catalog.weapons.iter().filter(|weapon| used.contains(&weapon.id));
        self.weapons = weapons.map(|weapon| WeaponDef { params: figures(&weapon.params), ..weapon.clone() }).collect();
    }

    /// One line for each finding, unit and weapon, so that two reports can be compared.
    pub fn json(&self) -> String {
        fn lines<T: Serialize>(items: impl IntoIterator<Item = T>) -> String {
            format!("[\n{}\n]", items.into_iter().map(|item| to_json(&item)).collect::<Vec<_>>().join(",\n"))
        }
        let findings = self.findings.iter().map(|found| Finding { why: without_places(&found.why), ..*found });
        let fields = [
            ("manager", to_json(&env!("CARGO_PKG_VERSION"))),
            ("system", to_json(&std::env::consts::OS)),
            ("engine", to_json(&self.engine)),
            ("game", to_json(&self.game)),
            ("checks", lines(findings)),
            ("units", lines(&self.units)),
            ("weapons", lines(&self.weapons)),
        ];
        format!("{{\n{}\n}}\n", fields.map(|(key, value)| format!("\"{key}\": {value}")).join(",\n"))
    }
}

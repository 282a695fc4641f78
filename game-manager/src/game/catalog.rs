//! The kinds of unit in the running game.

use super::dialect;
use serde::{Deserialize, Serialize};
use spec::input::{fold, unknown};
use spec::link::Def;
use spec::observation::Role;
use spec::{DefId, Pos};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Serialize, Deserialize)]
pub struct Catalog {
    kinds: BTreeMap<DefId, Kind>,
    /// Stands in for an id that the game never listed.
    unknown: Kind,
}

/// A def, with what follows from it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Kind {
    pub def: Def,
    pub role: Role,
    pub range: f32,
    pub damage_per_second: f32,
    pub energy: f32,
    pub grid_range: f32,
}

impl Kind {
    fn new(def: Def) -> Self {
        let (range, damage_per_second) = dialect::armament(&def);
        Self {
            role: dialect::role(&def),
            range,
            damage_per_second,
            energy: dialect::energy_income(&def),
            grid_range: dialect::grid_range(&def),
            def,
        }
    }

    pub fn name(&self) -> &str {
        &self.def.name
    }

    pub fn is_mobile(&self) -> bool {
        self.def.speed > 0.0
    }

    /// It works on things outside itself, as a factory does not.
    pub fn is_builder(&self) -> bool {
        matches!(self.role, Role::Commander | Role::Constructor | Role::Caretaker)
    }

    pub fn is_armed(&self) -> bool {
        self.damage_per_second > 0.0
    }

    pub fn is_army(&self) -> bool {
        self.is_mobile() && !self.is_builder()
    }

    /// What it counts for in a fight on the ground, in metal.
    pub fn power(&self) -> f32 {
        match self.role {
            _ if !self.is_armed() => 0.0,
            Role::AntiAir => 0.0,
            Role::Commander => self.def.cost * 0.55,
            Role::Constructor => self.def.cost * 0.3,
            Role::Turret => self.def.cost * 2.0,
            _ => self.def.cost,
        }
    }

    pub fn footprint(&self, facing: u8) -> Pos {
        let size = self.def.size;
        if facing.is_multiple_of(2) { size } else { Pos::new(size.z, size.x) }
    }

    pub fn builds(&self, other: &Self) -> bool {
        self.def.build_options.contains(&other.def.id)
    }
}

impl Catalog {
    pub fn new(defs: Vec<Def>) -> Self {
        Self::of(defs.into_iter().map(Kind::new))
    }

    pub fn of(kinds: impl Iterator<Item = Kind>) -> Self {
        Self {
            kinds: kinds.map(|kind| (kind.def.id, kind)).collect(),
            unknown: Kind::new(Def { name: "unknown".into(), health: 1.0, ..Def::default() }),
        }
    }

    pub fn get(&self, id: DefId) -> &Kind {
        self.by_id(id).unwrap_or(&self.unknown)
    }

    pub fn by_id(&self, id: DefId) -> Option<&Kind> {
        self.kinds.get(&id)
    }

    pub fn all(&self) -> impl Iterator<Item = &Kind> {
        self.kinds.values()
    }

    /// By def name, or else by the name that the game shows.
    pub fn find(&self, name: &str) -> Option<&Kind> {
        let folded = fold(name);
        self.all()
            .find(|kind| kind.def.name == name)
            .or_else(|| self.all().find(|kind| fold(&kind.def.name) == folded))
            .or_else(|| self.playable().into_iter().find(|kind| fold(&kind.def.human_name) == folded))
    }

    pub fn named(&self, name: &str) -> Result<&Kind, String> {
        self.find(name).ok_or_else(|| unknown("def name", name, self.playable().into_iter().map(Kind::name)))
    }

    pub fn options<'a>(&'a self, builder: &'a Kind) -> impl Iterator<Item = &'a Kind> {
        builder.def.build_options.iter().map(|&id| self.get(id))
    }

    /// The commanders, and all that can be built starting from one.
    pub fn playable(&self) -> Vec<&Kind> {
        let mut found: Vec<&Kind> = self.all().filter(|kind| dialect::is_start_unit(&kind.def)).collect();
        let mut seen: BTreeSet<DefId> = found.iter().map(|kind| kind.def.id).collect();
        let mut next = 0;
        while let Some(&builder) = found.get(next) {
            found.extend(self.options(builder).filter(|kind| seen.insert(kind.def.id)));
            next += 1;
        }
        found
    }
}

//! A commander's modules. An upgrade names them by number, and only the game's own file says which is which.

use super::conditions::Fitting;
use spec::ability::ModuleSet;
use spec::input::{fold, unknown};
use spec::link::Params;
use spec::{Result, error, fail};

pub const FILE: &str = "LuaRules/Configs/dynamic_comm_defs.lua";

#[derive(Clone, Default)]
pub struct Upgrades {
    /// The game numbers both from 1.
    modules: Vec<Module>,
    chassis: Vec<Chassis>,
}

#[derive(Clone)]
pub struct Module {
    pub name: String,
    title: String,
    pub cost: f32,
    pub slot: String,
    is_empty: bool,
    least_level: usize,
    limit: usize,
    /// Each is empty if there is no such rule.
    chassis: Vec<String>,
    needs_one_of: Vec<String>,
    excludes: Vec<String>,
}

#[derive(Clone)]
struct Chassis {
    name: String,
    /// The slots that each level adds, from level 0. Higher levels repeat the last.
    levels: Vec<Vec<Slot>>,
}

/// The kinds of module that it takes.
pub type Slot = Vec<String>;

impl Module {
    /// Without the prefix of its kind.
    pub fn short_name(&self) -> &str {
        ["commweapon_", "module_"].iter().find_map(|prefix| self.name.strip_prefix(prefix)).unwrap_or(&self.name)
    }
}

/// In order of preference.
fn set_modules(set: ModuleSet) -> &'static str {
    match set {
        ModuleSet::Fighter => "beamlaser lparticlebeam heatray ablative_armor autorepair dmg_booster",
        ModuleSet::Riot => "riotcannon heavymachinegun shotgun beamlaser ablative_armor autorepair",
        ModuleSet::Skirmisher => "rocketlauncher missilelauncher beamlaser adv_targeting high_power_servos",
        ModuleSet::Builder => "beamlaser adv_nano radarnet ablative_armor",
    }
}

impl Upgrades {
    /// From the literal fields of the file's tables, in the order in which they open.
    pub fn read(tables: &[Params]) -> Self {
        let mut upgrades = Self::default();
        for table in tables {
            let text = |key: &str| table.get(key).cloned().unwrap_or_default();
            let list = |key| text(key).split_terminator(',').map(str::to_owned).collect::<Vec<_>>();
            if table.contains_key("slottype") {
                upgrades.modules.push(Module {
                    name: text("name"),
                    title: text("humanname"),
                    cost: text("cost").parse().unwrap_or(0.0),
                    slot: text("slottype"),
                    is_empty: text("emptymodule") == "true",
                    least_level: text(if text("unequipable") == "true" { "" } else { "requirelevel" })
                        .parse()
                        .unwrap_or(usize::MAX),
                    limit: text("limit").parse().unwrap_or(usize::MAX),
                    chassis: list("requirechassis"),
                    needs_one_of: list("requireoneof"),
                    excludes: list("prohibitingmodules"),
                });
            } else if table.contains_key("maxnormallevel") {
                upgrades.chassis.push(Chassis { name: text("name"), levels: Vec::new() });
            } else if let Some(chassis) = upgrades.chassis.last_mut() {
                if table.contains_key("morphbasecost") {
                    chassis.levels.push(Vec::new());
                } else if let Some(level) = chassis.levels.last_mut()
                    && table.contains_key("slotallows")
                {
                    level.push(list("slotallows"));
                }
            }
        }
        upgrades
    }

    pub fn module(&self, number: usize) -> Option<&Module> {
        self.modules.get(number.checked_sub(1)?)
    }

    fn numbered(&self) -> impl Iterator<Item = (usize, &Module)> {
        (1..).zip(&self.modules)
    }

    /// Those of its next level; `None` if the game's file did not tell.
    pub fn slots(&self, fitting: &Fitting) -> Option<&[Slot]> {
        let levels = &self.chassis.get(fitting.chassis.checked_sub(1)?)?.levels;
        levels.get(fitting.level + 1).or(levels.last()).map(Vec::as_slice)
    }

    /// Why the commander cannot take a module at its next level, together with those `chosen`.
    fn objection(&self, fitting: &Fitting, chosen: &[usize], module: &Module) -> Option<String> {
        let owned = || fitting.modules.iter().chain(chosen).filter_map(|&number| self.module(number));
        let has_any = |names: &[String]| owned().any(|other| names.contains(&other.name));
        let chassis = &self.chassis[fitting.chassis - 1].name;
        if !module.chassis.is_empty() && !module.chassis.contains(chassis) {
            Some(format!("does not fit a {chassis} commander"))
        } else if module.least_level > fitting.level + 1 {
            Some("needs a higher level".into())
        } else if !module.needs_one_of.is_empty() && !has_any(&module.needs_one_of) {
            Some(format!("needs {} first", module.needs_one_of.join(" or ")))
        } else if has_any(&module.excludes) {
            Some(format!("does not go with {}", module.excludes.join(" or ")))
        } else if owned().filter(|other| other.name == module.name).count() >= module.limit {
            Some(format!("is limited to {}", module.limit))
        } else {
            None
        }
    }

    /// The modules that fit a slot of its next level.
    pub fn choices<'a>(&'a self, fitting: &'a Fitting, slot: &'a Slot) -> impl Iterator<Item = &'a Module> {
        let fits = |module: &&Module| slot.contains(&module.slot) && self.objection(fitting, &[], module).is_none();
        self.modules.iter().filter(|module| !module.is_empty).filter(fits)
    }

    fn find(&self, typed: &str) -> Option<(usize, &Module)> {
        let is_meant = |module: &Module| {
            [&module.name, module.short_name(), &module.title].iter().any(|name| fold(name) == fold(typed))
        };
        self.numbered().find(|(_, module)| !module.is_empty && is_meant(module))
    }

    /// The number of a module for each slot of its next level.
    pub fn fill(&self, fitting: &Fitting, named: &[String], set: Option<ModuleSet>) -> Result<Vec<usize>> {
        let slots = self
            .slots(fitting)
            .ok_or_else(|| error!(NotInstalled, "this game's modules could not be read from its {FILE}"))?;
        let mut filled: Vec<Option<usize>> = vec![None; slots.len()];
        let mut fit = |number, module: &Module| {
            let chosen: Vec<usize> = filled.iter().flatten().copied().collect();
            if let Some(why) = self.objection(fitting, &chosen, module) {
                fail!(Impossible, "{} {why}", module.short_name());
            }
            let free = filled.iter_mut().zip(slots).find(|(held, slot)| held.is_none() && slot.contains(&module.slot));
            *free
                .ok_or_else(|| {
                    error!(Impossible, "{} needs a free {} slot at this level", module.short_name(), module.slot)
                })?
                .0 = Some(number);
            Ok(())
        };
        for typed in named {
            let names = self.modules.iter().filter(|module| !module.is_empty).map(Module::short_name);
            let (number, module) = self.find(typed).ok_or_else(|| unknown("module", typed, names))?;
            fit(number, module)?;
        }
        let preferred = || set.map(set_modules).unwrap_or_default().split(' ').filter_map(|name| self.find(name));
        // One of each first, and then seconds.
        for (number, module) in slots.iter().flat_map(|_| preferred()) {
            drop(fit(number, module));
        }
        let empty = |slot: &Slot| self.numbered().find(|(_, module)| module.is_empty && slot.contains(&module.slot));
        let numbers = filled.iter().zip(slots).map(|(held, slot)| held.or(empty(slot).map(|(number, _)| number)));
        numbers.collect::<Option<_>>().ok_or_else(|| error!(Impossible, "every slot needs a module at this level"))
    }
}

/// The parameters of the game's command.
pub fn params(fitting: &Fitting, new: &[usize]) -> Vec<f32> {
    let counts = [fitting.level, fitting.chassis, fitting.modules.len(), new.len()];
    counts.iter().chain(&fitting.modules).chain(new).map(|&number| number as f32).collect()
}

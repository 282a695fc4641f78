//! Unit definitions. A bad def id crashes the engine, so only listed ones are read.

use super::{Engine, list, present, text};
use spec::link::{Def, Legs, Weapon};
use spec::{DefId, Pos};
use std::collections::BTreeMap;

/// Longer custom params are scripts and help texts, which the manager has no use for.
const LONGEST_PARAM: usize = 40;
const ELMOS_PER_SQUARE: f32 = 8.0;

impl Engine {
    pub fn all_defs(&self) -> Vec<Def> {
        self.defs.iter().map(|&id| self.def(id)).collect()
    }

    pub fn is_builder(&self, def: DefId) -> bool {
        self.defs.contains(&def) && call!(self, UnitDef_getBuildSpeed, def.0) > 0.0
    }

    fn def(&self, id: DefId) -> Def {
        let def = id.0;
        // SAFETY: the engine returns C strings that live as long as the def.
        let string = |pointer| unsafe { text(pointer) };
        let options = list(|ids, capacity| call!(self, UnitDef_getBuildOptions, def, ids, capacity));
        let squares = Pos::new(call!(self, UnitDef_getXSize, def) as f32, call!(self, UnitDef_getZSize, def) as f32);
        let finite = |value| present(value).unwrap_or(f32::MAX);
        Def {
            id,
            name: string(call!(self, UnitDef_getName, def)),
            human_name: string(call!(self, UnitDef_getHumanName, def)),
            tooltip: string(call!(self, UnitDef_getTooltip, def)),
            cost: finite(call!(self, UnitDef_getCost, def, self.metal)),
            health: finite(call!(self, UnitDef_getHealth, def)),
            speed: finite(call!(self, UnitDef_getSpeed, def)),
            sight: finite(call!(self, UnitDef_getLosRadius, def)),
            radar: call!(self, UnitDef_getRadarRadius, def) as f32,
            build_power: finite(call!(self, UnitDef_getBuildSpeed, def)),
            build_range: finite(call!(self, UnitDef_getBuildDistance, def)),
            build_options: options.into_iter().map(DefId).filter(|o| self.defs.contains(o)).collect(),
            size: squares * ELMOS_PER_SQUARE,
            max_height_gap: finite(call!(self, UnitDef_getMaxHeightDif, def)),
            min_water_depth: finite(call!(self, UnitDef_getMinWaterDepth, def)),
            max_water_depth: finite(call!(self, UnitDef_getMaxWaterDepth, def)),
            flies: call!(self, UnitDef_isAbleToFly, def),
            legs: self.legs(def),
            weapons: (0..call!(self, UnitDef_getWeaponMounts, def))
                .filter_map(|mount| self.weapon(def, mount))
                .collect(),
            params: self.custom_params(def),
        }
    }

    fn legs(&self, def: i32) -> Option<Legs> {
        const HOVERCRAFT: i32 = 2;
        const SHIP: i32 = 3;
        if !call!(self, UnitDef_isMoveDataAvailable, def) {
            return None;
        }
        let depth = call!(self, UnitDef_MoveData_getDepth, def);
        let max_slope = (call!(self, UnitDef_MoveData_getMaxSlope, def) * 255.0) as u8;
        Some(match call!(self, UnitDef_MoveData_getSpeedModClass, def) {
            HOVERCRAFT => Legs { max_slope, lowest: i16::MIN, highest: i16::MAX },
            SHIP => Legs { max_slope: u8::MAX, lowest: i16::MIN, highest: -depth as i16 },
            _ => Legs { max_slope, lowest: -depth as i16, highest: i16::MAX },
        })
    }

    fn weapon(&self, def: i32, mount: i32) -> Option<Weapon> {
        let weapon = call!(self, UnitDef_WeaponMount_getWeaponDef, def, mount);
        if weapon < 0 || call!(self, WeaponDef_isShield, weapon) {
            return None;
        }
        let damages: Vec<f32> =
            list(|damages, capacity| call!(self, WeaponDef_Damage_getTypes, weapon, damages, capacity));
        let shots = call!(self, WeaponDef_getSalvoSize, weapon) * call!(self, WeaponDef_getProjectilesPerShot, weapon);
        let reload = call!(self, WeaponDef_getReload, weapon);
        Some(Weapon {
            range: present(call!(self, WeaponDef_getRange, weapon))?,
            damage_per_second: present(damages.first()? * shots as f32 / reload)?,
        })
    }

    fn custom_params(&self, def: i32) -> BTreeMap<String, String> {
        let none = std::ptr::null_mut();
        let count = call!(self, UnitDef_getCustomParams, def, none, none).max(0) as usize;
        let mut keys = vec![std::ptr::null(); count];
        let mut values = keys.clone();
        call!(self, UnitDef_getCustomParams, def, keys.as_mut_ptr(), values.as_mut_ptr());
        keys.into_iter()
            .zip(values)
            // SAFETY: the engine filled both lists with the def's own C strings.
            .map(|(key, value)| unsafe { (text(key), text(value)) })
            .filter(|(_, value)| value.len() <= LONGEST_PARAM)
            .collect()
    }
}

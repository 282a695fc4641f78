//! Unit definitions. A bad def id crashes the engine, so only listed ones are read.

use super::{Engine, custom_params, list, present, text};
use spec::link::{Def, Hold, Legs};
use spec::{DefId, Pos, WeaponId};

const ELMOS_PER_SQUARE: f32 = 8.0;

impl Engine {
    pub fn is_builder(&self, def: DefId) -> bool {
        self.defs.contains(&def) && call!(self, UnitDef_getBuildSpeed, def.0) > 0.0
    }

    pub(super) fn def(&self, id: DefId) -> Def {
        let def = id.0;
        // SAFETY: the engine returns C strings that live as long as the def.
        let string = |pointer| unsafe { text(pointer) };
        let options = list(|ids, capacity| call!(self, UnitDef_getBuildOptions, def, ids, capacity));
        let squares = Pos::new(call!(self, UnitDef_getXSize, def) as f32, call!(self, UnitDef_getZSize, def) as f32);
        let finite = |value| present(value).unwrap_or(f32::MAX);
        let legs = self.legs(def);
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
            hovers: call!(self, UnitDef_isHoverAttack, def),
            floats: call!(self, UnitDef_isFloater, def),
            dives: legs.is_some() && call!(self, UnitDef_MoveData_isSubMarine, def),
            legs,
            jammer: call!(self, UnitDef_getJammerRadius, def) as f32,
            storage: finite(call!(self, UnitDef_getStorage, def, self.metal)),
            resurrects: call!(self, UnitDef_isAbleToResurrect, def),
            needs_vent: call!(self, UnitDef_isNeedGeo, def),
            cloaks: call!(self, UnitDef_isAbleToCloak, def),
            mass: (!call!(self, UnitDef_isNotTransportable, def)).then(|| finite(call!(self, UnitDef_getMass, def))),
            hold: (call!(self, UnitDef_getTransportCapacity, def) > 0).then(|| Hold {
                width: call!(self, UnitDef_getTransportSize, def) as f32 * 2.0 * ELMOS_PER_SQUARE,
                mass: finite(call!(self, UnitDef_getTransportMass, def)),
            }),
            category: call!(self, UnitDef_getCategory, def) as u32,
            armour: call!(self, UnitDef_getArmorType, def) as usize,
            mounts: self.mounts(def),
            blast: Some(WeaponId(call!(self, UnitDef_getSelfDExplosion, def)))
                .filter(|blast| blast.0 >= 0 && call!(self, UnitDef_isAbleToKamikaze, def)),
            params: custom_params(|keys, values| call!(self, UnitDef_getCustomParams, def, keys, values)),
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
}

//! Weapon definitions. A bad id crashes the engine, so only those that a unit def names are read.

use super::{Engine, custom_params, list, present, text};
use spec::link::{Def, Mount, Shot, WeaponDef};
use spec::{SECOND, WeaponId};
use std::collections::BTreeSet;

impl Engine {
    /// `def` must be a listed def's id.
    pub(super) fn mounts(&self, def: i32) -> Vec<Mount> {
        let mount = |index| Mount {
            weapon: WeaponId(call!(self, UnitDef_WeaponMount_getWeaponDef, def, index)),
            targets: call!(self, UnitDef_WeaponMount_getOnlyTargetCategory, def, index) as u32,
        };
        (0..call!(self, UnitDef_getWeaponMounts, def)).map(mount).filter(|mount| mount.weapon.0 >= 0).collect()
    }

    /// All defs, and the weapons that they have.
    pub fn all_defs(&self) -> (Vec<Def>, Vec<WeaponDef>) {
        let defs: Vec<Def> = self.defs.iter().map(|&id| self.def(id)).collect();
        let used: BTreeSet<WeaponId> =
            defs.iter().flat_map(|def| def.mounts.iter().map(|mount| mount.weapon).chain(def.blast)).collect();
        (defs, used.into_iter().map(|id| self.weapon(id)).collect())
    }

    fn weapon(&self, id: WeaponId) -> WeaponDef {
        let weapon = id.0;
        // SAFETY: the engine returns C strings that live as long as the def.
        let string = |pointer| unsafe { text(pointer) };
        let finite = |value| present(value).unwrap_or_default();
        let damages = list(|damages, capacity| call!(self, WeaponDef_Damage_getTypes, weapon, damages, capacity));
        let splashes = !call!(self, WeaponDef_isImpactOnly, weapon);
        let kind = string(call!(self, WeaponDef_getType, weapon));
        let is_instant = ["BeamLaser", "LightningCannon", "Rifle", "Melee"].contains(&kind.as_str());
        let speed = finite(call!(self, WeaponDef_getProjectileSpeed, weapon)) * SECOND as f32;
        WeaponDef {
            id,
            name: string(call!(self, WeaponDef_getName, weapon)),
            range: finite(call!(self, WeaponDef_getRange, weapon)),
            reload: finite(call!(self, WeaponDef_getReload, weapon)),
            salvo: call!(self, WeaponDef_getSalvoSize, weapon) as f32,
            projectiles: call!(self, WeaponDef_getProjectilesPerShot, weapon) as f32,
            damages: damages.into_iter().map(finite).collect(),
            splash: if splashes { finite(call!(self, WeaponDef_getAreaOfEffect, weapon)) } else { 0.0 },
            reaches_under_water: call!(self, WeaponDef_isWaterWeapon, weapon),
            is_torpedo: kind == "TorpedoLauncher",
            stuns: call!(self, WeaponDef_isParalyzer, weapon),
            is_manual: call!(self, WeaponDef_isManualFire, weapon),
            is_stockpiled: call!(self, WeaponDef_isStockpileable, weapon),
            intercepts: call!(self, WeaponDef_getInterceptor, weapon) != 0,
            shield: call!(self, WeaponDef_isShield, weapon)
                .then(|| finite(call!(self, WeaponDef_Shield_getPower, weapon))),
            shield_regrowth: finite(call!(self, WeaponDef_Shield_getPowerRegen, weapon)),
            shield_radius: finite(call!(self, WeaponDef_Shield_getRadius, weapon)),
            stun_seconds: call!(self, WeaponDef_Damage_getParalyzeDamageTime, weapon) as f32,
            shot: Shot {
                speed: (!is_instant).then_some(speed),
                scatter: finite(call!(self, WeaponDef_getAccuracy, weapon)).hypot(finite(call!(
                    self,
                    WeaponDef_getSprayAngle,
                    weapon
                ))),
                edge: finite(call!(self, WeaponDef_getEdgeEffectiveness, weapon)),
                homes: call!(self, WeaponDef_isTracks, weapon),
                is_lobbed: kind == "StarburstLauncher"
                    || call!(self, WeaponDef_getHighTrajectory, weapon) == 1
                    || call!(self, WeaponDef_getTrajectoryHeight, weapon) > 0.0,
                pierces: call!(self, WeaponDef_isNoExplode, weapon),
                spares_friends: call!(self, WeaponDef_isAvoidFriendly, weapon),
                passes_shields: call!(self, WeaponDef_getInterceptedByShieldType, weapon) == 0,
            },
            params: custom_params(|keys, values| call!(self, WeaponDef_getCustomParams, weapon, keys, values)),
        }
    }
}

//! Reading the state that a unit is in, and the commands that it lists.

use super::{Engine, OwnId, list, present, text};
use spec::UnitId;
use spec::link::{Condition, Offer};
use std::ffi::CStr;

/// Higher than a hovercraft rides or a unit bounces.
const ALOFT: f32 = 24.0;

impl Engine {
    /// Of an own unit or an enemy in sight. The engine hides the params that the game keeps private.
    pub fn condition<'a>(&self, unit: UnitId, params: impl Iterator<Item = (usize, &'a CStr)>) -> Condition {
        // Coarse, so that a slow drift is not reported every second.
        let param = |name: &CStr| {
            let value = present(call!(self, Unit_getRulesParamFloat, unit.0, name.as_ptr(), f32::NAN))?;
            present((value * 10.0).round() / 10.0)
        };
        let mut pos = [0.0; 3];
        call!(self, Unit_getPos, unit.0, pos.as_mut_ptr());
        let own = self.own(unit);
        Condition {
            max_health: call!(self, Unit_getMaxHealth, unit.0).ceil() as i32,
            stunned: call!(self, Unit_isParalyzed, unit.0),
            cloaked: call!(self, Unit_isCloaked, unit.0),
            aloft: pos[1] > call!(self, Map_getElevationAt, pos[0], pos[2]).max(0.0) + ALOFT,
            shield: own.and_then(|own| self.shield(own)),
            stockpile: own.and_then(|own| self.stockpile(own)),
            params: params.filter_map(|(index, name)| Some((index, param(name)?))).collect(),
        }
    }

    fn shield(&self, unit: OwnId) -> Option<i32> {
        // An index past the last weapon stands for the unit's shield.
        let charge = call!(self, Unit_Weapon_getShieldPower, unit.id().0, i32::MAX);
        (charge >= 0.0).then(|| (charge / 10.0) as i32 * 10)
    }

    fn stockpile(&self, unit: OwnId) -> Option<(u16, u16)> {
        let ready = u16::try_from(call!(self, Unit_getStockpile, unit.id().0)).ok()?;
        Some((ready, u16::try_from(call!(self, Unit_getStockpileQueued, unit.id().0)).ok()?))
    }

    /// The commands that it takes, build orders aside.
    pub fn offers(&self, unit: OwnId) -> Vec<Offer> {
        // SAFETY: the strings are those of the unit's list, which does not change during this call.
        let string = |pointer| unsafe { text(pointer) };
        let offer = |(index, id)| Offer {
            id,
            name: string(call!(self, Unit_SupportedCommand_getName, unit.id().0, index)),
            tooltip: string(call!(self, Unit_SupportedCommand_getToolTip, unit.id().0, index)),
            states: self.setting_at(unit, index).map(|(_, states)| states).unwrap_or_default(),
        };
        self.listed(unit).map(offer).collect()
    }

    /// The number of the state that a setting is in.
    pub fn setting(&self, unit: OwnId, command: u16) -> Option<i32> {
        let (index, _) = self.listed(unit).find(|(_, id)| *id == command)?;
        self.setting_at(unit, index).map(|(state, _)| state)
    }

    /// The index and id of each command in the unit's list.
    fn listed(&self, unit: OwnId) -> impl Iterator<Item = (i32, u16)> {
        let id = move |index| u16::try_from(call!(self, Unit_SupportedCommand_getId, unit.id().0, index)).ok();
        (0..call!(self, Unit_getSupportedCommands, unit.id().0)).filter_map(move |index| Some((index, id(index)?)))
    }

    /// A setting's params are its state, and then the name of each state.
    fn setting_at(&self, unit: OwnId, index: i32) -> Option<(i32, Vec<String>)> {
        let params = list(|out, room| call!(self, Unit_SupportedCommand_getParams, unit.id().0, index, out, room));
        // SAFETY: the engine filled the list with the command's own C strings.
        let mut params = params.into_iter().map(|pointer| unsafe { text(pointer) });
        let state: f32 = params.next()?.parse().ok()?;
        (params.len() > 1).then(|| (state as i32, params.collect()))
    }
}

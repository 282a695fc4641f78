//! Reads a seat's state and reports what differs from the last reading. A tick that is skipped
//! therefore loses nothing.

use crate::engine::{Engine, OwnId};
use crate::surveyor::Surveyor;
use spec::link::{Condition, Contact, OwnUnit, Queued, SeatTick, Setup, Wreck};
use spec::{DefId, Frame, Pos, SECOND, UnitId};
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::CString;

/// A builder's queue holds the sites it has claimed; of other queues only the front matters.
const BUILDER_QUEUE_DEPTH: usize = 256;
const OTHER_QUEUE_DEPTH: usize = 3;

pub struct Snapshot {
    /// Each with the defs that can have it.
    unit_params: Vec<(CString, Option<BTreeSet<DefId>>)>,
    team_params: Vec<CString>,
    builder_flag: CString,
    dead_flag: CString,
    /// Counts readings, to mark the entries that the latest one touched.
    reading: u64,
    units: BTreeMap<UnitId, Tracked>,
    enemies: BTreeMap<UnitId, (u64, Contact)>,
    /// Games add commands when a unit is finished, so each def is read unfinished and finished.
    offers_sent: BTreeSet<(DefId, bool)>,
    conditions: BTreeMap<UnitId, Condition>,
    surveyor: Surveyor,
    vents: Vec<Pos>,
    sight: Vec<u64>,
    wrecks: Vec<Wreck>,
    next_survey: Frame,
    ids: Vec<i32>,
    queue: Vec<Queued>,
}

#[derive(Default)]
struct Tracked {
    reading: u64,
    state: OwnUnit,
    is_builder: bool,
    queue: Vec<Queued>,
}

impl Snapshot {
    pub fn new(engine: &Engine, setup: &Setup) -> Self {
        let name = |name: &String| CString::new(name.as_str()).unwrap_or_default();
        Self {
            team_params: setup.team_params.iter().map(name).collect(),
            builder_flag: name(&setup.builder_flag),
            dead_flag: name(&setup.dead_flag),
            unit_params: setup.unit_params.iter().map(|param| (name(&param.name), param.defs.clone())).collect(),
            surveyor: Surveyor::new(engine, setup.resumed),
            reading: 0,
            units: BTreeMap::new(),
            enemies: BTreeMap::new(),
            offers_sent: BTreeSet::new(),
            conditions: BTreeMap::new(),
            vents: Vec::new(),
            sight: Vec::new(),
            wrecks: Vec::new(),
            next_survey: 0,
            ids: Vec::new(),
            queue: Vec::new(),
        }
    }

    pub fn changes(&mut self, engine: &Engine) -> SeatTick {
        let [metal, energy] = engine.resources();
        let mut tick = SeatTick {
            team: engine.team,
            full: self.reading == 0,
            metal,
            energy,
            dead_teams: engine.flagged_teams(&self.dead_flag),
            team_params: self.team_params.iter().map(|name| engine.team_param(name)).collect(),
            ..SeatTick::default()
        };
        self.reading += 1;
        for unit in engine.own_units(&mut self.ids) {
            self.read_unit(engine, unit, &mut tick);
        }
        for contact in engine.contacts(&mut self.ids) {
            let before = self.enemies.insert(contact.id, (self.reading, contact));
            if before.is_none_or(|(_, before)| before != contact) {
                tick.enemies.push(contact);
            }
        }
        tick.units_gone = remove(&mut self.units, |unit| unit.reading != self.reading);
        tick.enemies_gone = remove(&mut self.enemies, |enemy| enemy.0 != self.reading);
        let is_survey = engine.frame() >= self.next_survey;
        self.read_conditions(engine, is_survey, &mut tick);
        if is_survey {
            // At the very start the engine has yet to work out what is in sight.
            let blind = self.sight.iter().all(|&bits| bits == 0);
            self.next_survey = engine.frame() + if blind { 0 } else { SECOND };
            tick.sight = if_changed(&mut self.sight, engine.sight());
            let (wrecks, vents) = engine.features();
            tick.wrecks = if_changed(&mut self.wrecks, wrecks);
            tick.vents = vents.into_iter().filter(|vent| !self.vents.contains(vent)).collect();
            self.vents.extend(&tick.vents);
            tick.ground = self.surveyor.changes(engine, &self.sight);
            tick.allies = engine.allies(&mut self.ids);
        }
        tick
    }

    /// Of every unit in a survey, and otherwise of those that have just appeared.
    fn read_conditions(&mut self, engine: &Engine, is_survey: bool, tick: &mut SeatTick) {
        let own = self.units.iter().map(|(id, unit)| (*id, unit.state.def));
        let in_sight = self.enemies.iter().filter_map(|(id, (_, enemy))| Some((*id, enemy.in_sight.and(enemy.def)?)));
        let mut before = std::mem::take(&mut self.conditions);
        for (id, def) in own.chain(in_sight) {
            let condition = match before.remove(&id) {
                Some(known) if !is_survey => known,
                known => {
                    let names = self.unit_params.iter().enumerate().filter_map(|(index, (name, defs))| {
                        defs.as_ref().is_none_or(|defs| defs.contains(&def)).then_some((index, name.as_c_str()))
                    });
                    let now = engine.condition(id, names);
                    if known.as_ref() != Some(&now) {
                        tick.conditions.push((id, now.clone()));
                    }
                    now
                }
            };
            self.conditions.insert(id, condition);
        }
    }

    fn read_unit(&mut self, engine: &Engine, unit: OwnId, tick: &mut SeatTick) {
        let Some(mut state) = engine.own_unit(unit) else {
            return;
        };
        let tracked = self.units.entry(state.id).or_default();
        tracked.reading = self.reading;
        let finished = state.percent_built == 100;
        if tracked.state.def != state.def || (tracked.state.percent_built == 100) != finished {
            tracked.is_builder = engine.is_builder(state.def);
            // A builder that appears whole may be an upgraded commander, whose modules add commands.
            let is_upgraded = tracked.is_builder && finished && tracked.state.def != state.def;
            if self.offers_sent.insert((state.def, finished)) || is_upgraded {
                tick.offers.push((state.def, engine.offers(unit)));
            }
        }
        state.flagged = tracked.is_builder && engine.unit_flag(unit, &self.builder_flag);
        if tracked.state != state {
            tracked.state = state;
            tick.units.push(state);
        }
        let depth = if tracked.is_builder { BUILDER_QUEUE_DEPTH } else { OTHER_QUEUE_DEPTH };
        self.queue.clear();
        self.queue.extend(engine.queue(unit).take(depth));
        if tracked.queue != self.queue {
            tracked.queue.clone_from(&self.queue);
            tick.queues.push((state.id, self.queue.clone()));
        }
    }
}

fn remove<T>(entries: &mut BTreeMap<UnitId, T>, stale: impl Fn(&T) -> bool) -> Vec<UnitId> {
    let mut removed = Vec::new();
    entries.retain(|&id, entry| {
        removed.extend(stale(entry).then_some(id));
        !stale(entry)
    });
    removed
}

fn if_changed<T: PartialEq + Clone>(last: &mut T, now: T) -> Option<T> {
    (*last != now).then(|| {
        last.clone_from(&now);
        now
    })
}

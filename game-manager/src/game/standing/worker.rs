//! Keeps one builder at its jobs, and out of harm's way.

use super::jobs::{Foreman, Job};
use super::{Behaviour, Output};
use crate::game::outbox::Intent;
use crate::game::saved;
use crate::game::world::{Plot, Unit, World};
use spec::input::word;
use spec::standing::JobKind;
use spec::{Frame, Pos, SECOND, UnitId};
use std::collections::BTreeMap;

/// How long it keeps away after the last sight of danger.
const CALM: Frame = 5 * SECOND;
/// How long it leaves alone a place where its work came to nothing.
const SHUN: Frame = 40 * SECOND;
const RETHINK: Frame = 2 * SECOND;
/// Standing still this long on the way to its work means that it cannot get there.
const STUCK: Frame = 20 * SECOND;

#[derive(Clone)]
pub struct Worker {
    unit: UnitId,
    pub jobs: Vec<Job>,
    pub flees: bool,
    pub state: State,
    /// A building that it started and has yet to finish.
    started: Option<Plot>,
    shunned: Vec<(Pos, Frame)>,
    next_thought: Frame,
    last_moved: (Pos, Frame),
    told_blocked: bool,
}

#[derive(Clone, PartialEq)]
pub enum State {
    /// Between two pieces of work, or without any for the reasons given.
    Waiting(String),
    Working {
        job: JobKind,
        intent: Intent,
        since: Frame,
    },
    Fleeing {
        until: Frame,
    },
    /// Carrying out the player's direct orders first.
    Overridden,
}

impl Worker {
    pub fn new(unit: UnitId, jobs: Vec<Job>, flees: bool) -> Self {
        Self {
            unit,
            jobs,
            flees,
            state: State::Waiting(String::new()),
            started: None,
            shunned: Vec::new(),
            next_thought: 0,
            last_moved: (Pos::default(), 0),
            told_blocked: false,
        }
    }

    pub fn save(&self) -> saved::Worker {
        let overridden = self.state == State::Overridden;
        saved::Worker { jobs: self.jobs.clone(), flees: self.flees, overridden, started: self.started }
    }

    pub fn restore(unit: UnitId, saved: saved::Worker) -> Self {
        let state = if saved.overridden { State::Overridden } else { State::Waiting(String::new()) };
        Self { state, started: saved.started, ..Self::new(unit, saved.jobs, saved.flees) }
    }

    /// Takes new jobs without walking away from a building that it has begun.
    pub fn reassign(&mut self, world: &World, jobs: Vec<Job>, flees: bool) {
        let started = self.started.filter(|plot| world.building_on(plot).is_some());
        *self = Self { started, shunned: std::mem::take(&mut self.shunned), ..Self::new(self.unit, jobs, flees) };
    }

    /// Whether it is running, or keeping away.
    fn flee(&mut self, world: &World, unit: &Unit, out: &mut Output) -> bool {
        let kind = world.kind(unit);
        if !self.flees || !kind.is_mobile() {
            return false;
        }
        let fleeing = matches!(self.state, State::Fleeing { until } if world.frame < until);
        let near = world.threats_near(kind.domain(), unit.pos, 0.0).filter(|threat| threat.present);
        let Some(source) = Pos::mean(near.map(|threat| threat.pos)) else {
            return fleeing;
        };
        if world.odds(kind.domain(), unit.pos, 0.0, 400.0) <= 0.8 {
            return fleeing;
        }
        if !fleeing || !unit.has_orders() {
            let base = world.base();
            let homeward = base.distance(source) > base.distance(unit.pos) && base.distance(unit.pos) > 200.0;
            let refuge = if homeward { base } else { unit.pos.towards(source, -500.0) };
            out.order(self.unit, Intent::Move(world.board.clamp(refuge)));
        }
        self.state = State::Fleeing { until: world.frame + CALM };
        true
    }

    /// Whether its present work should go on.
    fn is_busy(&mut self, world: &World, unit: &Unit) -> bool {
        let State::Working { intent, since, .. } = &self.state else {
            return false;
        };
        if let Some(plot) = unit.planned().next() {
            // The bridge may have taken a spare site.
            self.started = Some(plot);
        }
        if unit.pos.distance(self.last_moved.0) > 32.0 || self.last_moved.1 < *since {
            self.last_moved = (unit.pos, world.frame);
        }
        let site = match intent {
            Intent::Build(_) => self.started.filter(|plot| world.building_on(plot).is_none()).map(|plot| plot.pos),
            Intent::ReclaimArea(pos, _) => Some(*pos),
            Intent::Repair(id) => world.units.get(id).filter(|_| world.frame - since < SECOND).map(|unit| unit.pos),
            _ => None,
        };
        let stuck = matches!(intent, Intent::Build(_)) && site.is_some() && world.frame - self.last_moved.1 > STUCK;
        if unit.has_orders() && !stuck {
            // Helping and mending can go on for ever, so other jobs get their turn.
            return !matches!(intent, Intent::Guard(_) | Intent::Repair(_));
        }
        self.shunned.extend(site.map(|pos| (pos, world.frame + SHUN)));
        self.state = State::Waiting(String::new());
        self.next_thought = 0;
        false
    }

    fn choose(&mut self, world: &World, unit: &Unit, out: &mut Output) {
        self.shunned.retain(|(_, until)| world.frame < *until);
        let shunned: Vec<Pos> = self.shunned.iter().map(|(pos, _)| *pos).collect();
        let foreman = Foreman { world, unit, shunned: &shunned, careful: self.flees };
        let begun = self.started.and_then(|plot| world.building_on(&plot));
        if let Some(begun) = begun {
            self.jobs.iter_mut().for_each(|job| job.note_begun(begun.def));
        }
        let unfinished = begun.filter(|begun| !begun.is_finished());
        if unfinished.is_none() {
            self.started = None;
        }
        let resumed = unfinished.filter(|begun| foreman.accepts(begun.pos));
        let mut work = resumed.map(|begun| (JobKind::Build, Intent::Repair(begun.id)));
        let mut reasons = Vec::new();
        for job in &mut self.jobs {
            if work.is_some() {
                break;
            }
            match foreman.work(job, out) {
                Ok(intent) => work = Some((job.kind, intent)),
                Err(_) if job.is_done() => {}
                Err(reason) => reasons.push(format!("{}: {reason}", word(job.kind))),
            }
        }
        self.jobs.retain(|job| !job.is_done());
        match work {
            Some((job, intent)) => self.begin(world, job, intent, out),
            None => self.wait(world, unit, reasons.join("; "), out),
        }
    }

    fn begin(&mut self, world: &World, job: JobKind, intent: Intent, out: &mut Output) {
        if matches!(&self.state, State::Working { intent: present, .. } if *present == intent) {
            return;
        }
        if let Intent::Build(placement) = &intent {
            self.started = Some(placement.plot);
        }
        out.order(self.unit, intent.clone());
        self.state = State::Working { job, intent, since: world.frame };
    }

    fn wait(&mut self, world: &World, unit: &Unit, reasons: String, out: &mut Output) {
        if unit.has_orders() && matches!(self.state, State::Working { .. }) {
            out.order(self.unit, Intent::Stop);
        }
        if !self.jobs.is_empty() && !std::mem::replace(&mut self.told_blocked, true) {
            out.blocked(format!("{} is waiting for work ({reasons})", world.label(unit)));
        }
        self.state = State::Waiting(reasons);
    }
}

impl Behaviour for Worker {
    fn tick(&mut self, world: &World, out: &mut Output) {
        let Some(unit) = world.units.get(&self.unit).filter(|unit| unit.is_finished()) else {
            return;
        };
        if self.state == State::Overridden && unit.has_orders() {
            return;
        }
        if self.flee(world, unit, out) || self.is_busy(world, unit) || world.frame < self.next_thought {
            return;
        }
        self.next_thought = world.frame + RETHINK;
        self.choose(world, unit, out);
    }
}

/// Ends the help given to a builder whose list is done.
pub fn dismiss_helpers(workers: &mut BTreeMap<UnitId, Worker>) {
    let is_building = |worker: &Worker| worker.jobs.iter().any(|job| job.kind == JobKind::Build);
    let leaders: Vec<UnitId> =
        workers.values().filter(|worker| is_building(worker)).map(|worker| worker.unit).collect();
    for job in workers.values_mut().flat_map(|worker| &mut worker.jobs) {
        if job.kind == JobKind::Build {
            job.target = job.target.filter(|leader| leaders.contains(leader));
        }
    }
}

//! Plays a fight out, step by step.

use super::group::{Foe, Group};
use super::gun::Gun;
use super::{Fit, Troop};
use crate::game::catalog::STRATEGIC_RANGE;
use std::ops::Range;

/// In seconds. Later steps are longer, since by then little is sudden.
const STEP: f32 = 0.5;
const STEPS_TO_DOUBLE: f32 = 24.0;
const LONGEST: f32 = 120.0;
/// A shield of this radius covers others too.
const DOME: f32 = 200.0;
/// A cloak fails this near an enemy.
const DECLOAK: f32 = 100.0;

pub struct Ending {
    pub sides: [Remains; 2],
    pub seconds: f32,
}

/// Shares of what a side began with, by cost.
pub struct Remains {
    pub units: f32,
    pub health: f32,
}

struct Battle<'a> {
    fit: &'a Fit,
    groups: Vec<Group<'a>>,
    sides: [Range<usize>; 2],
    guns: Vec<Gun<'a>>,
    /// From each group to each: the distance, and the range of its main weapon, or 0.
    gaps: Vec<f32>,
    ranges: Vec<f32>,
    /// 0 to 1. A side's shields share their charge.
    charge: [f32; 2],
}

pub fn play(fit: &Fit, ours: &[Troop], theirs: &[Troop]) -> Ending {
    let mut battle = Battle::new(fit, ours, theirs);
    let (mut now, mut first_hit) = (0.0, None);
    while now < LONGEST && battle.goes_on() {
        let lull = battle.survey();
        let seconds =
            first_hit.map_or(STEP, |first: f32| STEP.max((now - first) / STEPS_TO_DOUBLE)).max(lull.min(10.0));
        if battle.exchange_fire(seconds) {
            first_hit = first_hit.or(Some(now));
        }
        battle.manoeuvre(seconds);
        now += seconds;
    }
    Ending { sides: [0, 1].map(|side| battle.remains(side)), seconds: first_hit.map_or(0.0, |first| now - first) }
}

impl<'a> Battle<'a> {
    fn new(fit: &'a Fit, ours: &'a [Troop], theirs: &'a [Troop]) -> Self {
        let groups: Vec<Group> = ours.iter().chain(theirs).map(Group::new).collect();
        let (all, sides) = (groups.len(), [0..ours.len(), ours.len()..groups.len()]);
        let (mut guns, mut ranges) = (Vec::new(), vec![0.0; all * all]);
        for (bearer, group) in groups.iter().enumerate() {
            let weapons =
                group.kind.arms.weapons.iter().filter(|it| !it.view.manual && it.view.range <= STRATEGIC_RANGE);
            let enemies = &sides[usize::from(bearer < ours.len())];
            let mut armed: Vec<Gun> =
                weapons.map(|weapon| Gun::new(fit, &groups, bearer, weapon, enemies.clone())).collect();
            armed.sort_by(|a, b| a.weapon.view.ground_dps.total_cmp(&b.weapon.view.ground_dps));
            for mark in armed.iter().flat_map(|gun| &gun.marks) {
                ranges[bearer * all + mark.target] = mark.range;
            }
            guns.extend(armed.into_iter().filter(|gun| !gun.marks.is_empty()));
        }
        Self { fit, gaps: vec![0.0; all * all], groups, sides, guns, ranges, charge: [1.0; 2] }
    }

    fn goes_on(&self) -> bool {
        let lives = |index: usize| self.groups[index].lives();
        self.guns.iter().any(|gun| lives(gun.bearer) && gun.marks.iter().any(|mark| lives(mark.target)))
    }

    /// Works out who stands where, and who sees whom. Returns the seconds in which no shot can be fired.
    fn survey(&mut self) -> f32 {
        let (all, fit) = (self.groups.len(), self.fit);
        for group in self.groups.iter_mut().filter(|group| group.lives()) {
            group.form_up(fit);
            group.seen = f32::from(!group.kind.is_mobile());
            group.exposed = if group.kind.def.cloaks { group.firing.clamp(fit.hidden, 1.0) } else { 1.0 };
            group.firing = 0.0;
        }
        let mut lull = f32::MAX;
        let (ours, theirs) = self.groups.split_at_mut(self.sides[1].start);
        for (a, first) in ours.iter_mut().enumerate().filter(|(_, group)| group.lives()) {
            for (b, second) in self.sides[1].clone().zip(&mut *theirs).filter(|(_, group)| group.lives()) {
                let gap = first.pos.distance(second.pos);
                (self.gaps[a * all + b], self.gaps[b * all + a]) = (gap, gap);
                let between = gap - first.front - second.front;
                let spot = |target: &mut Group, sight: f32| {
                    target.seen = target.seen.max((0.5 + (sight - between) / 200.0).min(1.0));
                    target.exposed = target.exposed.max((1.5 - between / DECLOAK).min(1.0));
                };
                spot(first, second.kind.def.sight);
                spot(second, first.kind.def.sight);
                let reach = self.ranges[a * all + b].max(self.ranges[b * all + a])
                    + first.depth.max(second.depth)
                    + first.sway
                    + second.sway;
                lull = lull.min((between - reach) / (first.kind.def.speed + second.kind.def.speed).max(1.0));
            }
        }
        lull
    }

    /// Returns whether anything was fired.
    fn exchange_fire(&mut self, seconds: f32) -> bool {
        let (all, fit) = (self.groups.len(), self.fit);
        let (mut drained, mut has_fired) = ([0.0; 2], false);
        for gun in &mut self.guns {
            if !self.groups[gun.bearer].lives() {
                continue;
            }
            let (side, round) = (usize::from(gun.bearer >= self.sides[1].start), &gun.weapon.round);
            let supply = if round.drain > 0.0 { (self.charge[side] * 4.0).min(1.0) } else { 1.0 };
            let bursts = gun.fire(fit, &mut self.groups, &self.gaps[gun.bearer * all..][..all], supply, seconds);
            drained[side] += bursts * round.drain;
            has_fired |= bursts > 0.0;
            if round.is_last {
                let bearer = &mut self.groups[gun.bearer];
                bearer.hits.harm += bursts * bearer.kind.def.health;
                bearer.hits.unshielded += bursts * bearer.kind.def.health;
            }
        }
        for (side, drained) in drained.into_iter().enumerate() {
            self.take_hits(side, drained, seconds);
        }
        has_fired
    }

    fn take_hits(&mut self, side: usize, drained: f32, seconds: f32) {
        let (fit, groups, charge) = (self.fit, &mut self.groups[self.sides[side].clone()], &mut self.charge[side]);
        let (mut capacity, mut regrowth, mut domes) = (0.0, 0.0, 0.0_f32);
        for group in groups.iter() {
            let arms = &group.kind.arms;
            capacity += group.count * arms.shield;
            regrowth += group.count * arms.shield_regrowth;
            domes += if arms.shield_radius >= DOME { group.count } else { 0.0 };
        }
        let strength = *charge / (*charge + fit.low_charge);
        let mut stored = *charge * capacity + regrowth * seconds - drained;
        for group in groups.iter_mut().filter(|group| group.lives()) {
            let cover = if group.kind.arms.shield > 0.0 { fit.shielding } else { fit.doming * domes.min(1.0) };
            let hits = group.hits;
            let blow = (hits.harm - hits.unshielded + (hits.slow + hits.stun) / 3.0).max(0.001);
            let stopped = (blow * (cover * strength).min(1.0)).min(stored.max(0.0) / fit.shield_cost);
            stored -= stopped * fit.shield_cost;
            group.suffer(fit, stopped / blow, seconds);
        }
        *charge = (stored / capacity.max(1.0)).clamp(0.0, 1.0);
    }

    fn manoeuvre(&mut self, seconds: f32) {
        let all = self.groups.len();
        for index in 0..all {
            if !self.groups[index].lives() || !self.groups[index].kind.is_mobile() {
                continue;
            }
            let (gaps, ranges) = (&self.gaps[index * all..][..all], &self.ranges[index * all..][..all]);
            let enemies = self.sides[usize::from(index < self.sides[1].start)].clone();
            // One that can hit none of them goes along with the rest.
            let cost =
                |&other: &usize| gaps[other] - self.groups[other].front + if ranges[other] > 0.0 { 0.0 } else { 1e5 };
            let Some(other) = spec::geometry::cheapest(enemies.filter(|&other| self.groups[other].lives()), cost)
            else {
                continue;
            };
            let enemy = &self.groups[other];
            let foe = Foe {
                pos: enemy.pos,
                gap: gaps[other],
                front: enemy.front,
                is_mobile: enemy.kind.is_mobile(),
                range: if ranges[other] > 0.0 { ranges[other] } else { 300.0 },
                reach: self.ranges[other * all + index],
            };
            self.groups[index].manoeuvre(self.fit, &foe, seconds);
        }
    }

    fn remains(&self, side: usize) -> Remains {
        let share = |left: fn(&Group) -> f32, whole: fn(&Troop) -> f32| {
            let groups = self.groups[self.sides[side].clone()].iter();
            let (left, whole) = groups.fold((0.0, 0.0), |sums: (f32, f32), group| {
                let cost = group.kind.def.cost.max(1.0);
                (sums.0 + left(group).max(0.0) * cost, sums.1 + whole(group.troop) * cost)
            });
            if whole > 0.0 { left / whole } else { 0.0 }
        };
        Remains {
            units: share(|group| group.count, |troop| troop.count),
            health: share(|group| group.health, |troop| troop.count * troop.health),
        }
    }
}

//! The jobs that the autopilot gives its builders.

use super::Mandate;
use crate::game::standing::jobs::Job;
use crate::game::world::{Unit, World};
use spec::observation::Role;
use spec::standing::{GameArea, JobKind};

pub fn jobs(world: &World, builder: &Unit, mandate: &Mandate) -> Vec<Job> {
    use JobKind::{Assist, Capacity, Energy, Expand, Fortify, Grid, Radar, Reclaim, Repair};
    let role = world.kind(builder).role;
    let kinds: &[JobKind] = match role {
        Role::Caretaker => &[Repair, Reclaim, Assist],
        Role::Commander => &[Capacity, Expand, Energy, Fortify, Radar, Grid, Reclaim, Repair, Assist],
        _ => &[Expand, Reclaim, Energy, Capacity, Fortify, Radar, Repair, Assist],
    };
    let is_wanted = |kind: &&JobKind| match kind {
        Fortify => mandate.has(GameArea::Defence) && mandate.greed < 0.9,
        Radar => mandate.has(GameArea::Scouting) || mandate.has(GameArea::Defence),
        Grid => world.scoreboard.income > 40.0,
        _ => true,
    };
    // Spare energy raises the yield of mexes, which pays once the game has lasted.
    let lateness = (world.frame as f32 / (600 * spec::SECOND) as f32).min(1.5);
    let reach = if role == Role::Commander { 0.3 } else { 0.42 + mandate.greed * 0.22 };
    let job = |&kind: &JobKind| Job {
        def: mandate.factory.filter(|_| kind == Capacity),
        ratio: 1.05 + lateness * mandate.greed * 0.5,
        reach: Some(reach),
        ..Job::new(kind)
    };
    kinds.iter().filter(is_wanted).map(job).collect()
}

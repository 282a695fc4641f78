//! What each kind of job gives a builder to do next.

use super::{Circle, Output};
use crate::game::catalog::Kind;
use crate::game::dialect::{DEFAULT_GENERATOR, DEFAULT_TURRET};
use crate::game::grid::{self, Node};
use crate::game::outbox::Intent;
use crate::game::world::{Plot, Unit, World};
use crate::game::{route, sites};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use spec::geometry::cheapest;
use spec::observation::{Role, SpotOwner, UnitState};
use spec::standing::JobKind;
use spec::{DefId, Pos, UnitId};
use std::collections::VecDeque;

/// Orders given for one building of a list before it is passed over.
const MOST_TRIES: u8 = 4;
/// A turret this near a mex covers it.
const COVER: f32 = 330.0;
/// With less metal a second, a geothermal plant takes too long.
const INCOME_FOR_A_VENT: f32 = 12.0;
/// How far out of its way a builder goes for one.
const VENT_DETOUR: f32 = 1500.0;

#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Job {
    pub kind: JobKind,
    pub area: Option<Circle>,
    /// Whom to assist; for a list, the builder that leads it.
    pub target: Option<UnitId>,
    pub def: Option<DefId>,
    pub ratio: f32,
    pub list: VecDeque<Listed>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Listed {
    pub def: DefId,
    pub near: Option<Pos>,
    pub tries: u8,
}

impl Job {
    pub fn is_done(&self) -> bool {
        self.kind == JobKind::Build && self.list.is_empty() && self.target.is_none()
    }

    /// Strikes off the list's next building, if that is the one that now stands.
    pub fn note_begun(&mut self, def: DefId) {
        if self.list.front().is_some_and(|item| item.def == def && item.tries > 0) {
            self.list.pop_front();
        }
    }

    fn covers(&self, pos: Pos) -> bool {
        self.area.is_none_or(|area| area.contains(pos))
    }
}

/// Finds work for one builder. An error says why a job has none.
pub struct Foreman<'a> {
    pub world: &'a World,
    pub unit: &'a Unit,
    pub shunned: &'a [Pos],
    /// Keep away from known enemies.
    pub careful: bool,
}

type Work = Result<Intent, String>;

impl<'a> Foreman<'a> {
    pub fn work(&self, job: &mut Job, out: &mut Output) -> Work {
        match job.kind {
            JobKind::Expand => self.expand(job),
            JobKind::Energy => self.energy(job),
            JobKind::Grid => self.grid(job),
            JobKind::Plate => self.plate(job),
            JobKind::Fortify => self.fortify(job),
            JobKind::Assist => self.assist(job),
            JobKind::Reclaim => self.reclaim(job),
            JobKind::Repair => self.repair(job),
            JobKind::Rebuild => self.rebuild(job),
            JobKind::Build => self.build_list(job, out),
        }
    }

    /// Whether the builder can get to a place and work there.
    pub fn accepts(&self, pos: Pos) -> bool {
        !self.shunned.iter().any(|shunned| shunned.distance(pos) < 48.0)
            && sites::can_reach(self.world, self.unit, pos)
            && self.is_safe(pos)
    }

    fn is_safe(&self, pos: Pos) -> bool {
        let (world, domain) = (self.world, self.world.kind(self.unit).domain());
        let outgunned = |point: Pos| {
            world.odds(domain, point, 50.0, 400.0) > 0.5
                && world.threat_at(domain, point, 50.0) > world.strength(self.unit) * 0.5
        };
        !self.careful
            || !self.world.kind(self.unit).is_mobile()
            || !route::along(self.unit.pos, pos, 300.0).any(outgunned)
    }

    /// The cheapest of the items that lies in the job's area and that the builder accepts.
    fn best<T>(
        &self,
        job: &Job,
        items: impl Iterator<Item = (Pos, T)>,
        cost: impl Fn(Pos, &T) -> f32,
    ) -> Option<(Pos, T)> {
        let mut items: Vec<_> = items.filter(|(pos, _)| job.covers(*pos)).collect();
        items.sort_by_cached_key(|(pos, item)| cost(*pos, item) as i64);
        items.into_iter().take(40).find(|(pos, _)| self.accepts(*pos))
    }

    fn nearest<T>(&self, job: &Job, items: impl Iterator<Item = (Pos, T)>) -> Option<(Pos, T)> {
        self.best(job, items, |pos, _| pos.distance(self.unit.pos))
    }

    /// What to build for a role: the job's choice, the usual one, or the cheapest.
    fn option(&self, role: Role, chosen: Option<DefId>, usual: &str) -> Result<&'a Kind, String> {
        let options = self.world.board.catalog.options(self.world.kind(self.unit));
        let fitting = options.filter(|kind| chosen.map_or(kind.role == role, |def| kind.def.id == def));
        cheapest(fitting, |kind| if kind.name() == usual { 0.0 } else { kind.def.cost })
            .ok_or_else(|| "it cannot build that".into())
    }

    fn build(&self, kind: &Kind, near: Pos, facing: Option<u8>) -> Work {
        let request = sites::Request { builder: self.unit, kind, near, facing, replanning: &[self.unit.id] };
        let mut placement = sites::place(self.world, &request)?;
        while !self.accepts(placement.plot.pos) {
            if placement.spares.is_empty() {
                return Err(format!("the site for {} near {near} is unsafe or blocked", kind.name()));
            }
            placement.plot.pos = placement.spares.remove(0);
        }
        Ok(Intent::Build(placement))
    }

    /// Own buildings, and those that other builders are on their way to start.
    fn plots(&self) -> impl Iterator<Item = (Plot, &'a Kind)> {
        let world = self.world;
        let planned =
            world.planned().filter(|(builder, plot)| *builder != self.unit.id && world.building_on(plot).is_none());
        let plots = world.buildings().map(Unit::plot).chain(planned.map(|(_, plot)| plot));
        plots.map(|plot| (plot, world.board.catalog.get(plot.def)))
    }

    fn expand(&self, job: &Job) -> Work {
        let world = self.world;
        let mex = self.option(Role::Mex, None, "")?;
        let owners = world.spot_owners(&[self.unit.id]);
        let free = (world.board.spots.iter().zip(owners))
            .filter(|(_, owner)| matches!(owner, SpotOwner::Free | SpotOwner::Unseen))
            .map(|(spot, _)| (spot.pos, Intent::Build(sites::exactly(mex, spot.pos))));
        let abandoned = world.abandoned().filter(|unit| unit.def == mex.def.id);
        let work = free.chain(abandoned.map(|unit| (unit.pos, Intent::Repair(unit.id))));
        // Spots towards home first: they are the ones that can be held.
        let cost = |pos: Pos, _: &Intent| pos.distance(self.unit.pos) + pos.distance(world.base()) * 0.5;
        let why = if world.board.spots.is_empty() { "this map has no metal spots" } else { "no free, safe metal spot" };
        self.best(job, work, cost).map(|(_, intent)| intent).ok_or_else(|| why.into())
    }

    fn energy(&self, job: &Job) -> Work {
        let world = self.world;
        let generator = self.option(Role::Energy, job.def, DEFAULT_GENERATOR)?;
        let (metal, energy) = (&world.economy.metal, &world.economy.energy);
        let unfinished =
            |plot: &Plot| world.building_on(plot).is_none_or(|unit| !unit.is_finished() || self.is_new(unit));
        let coming: f32 = self
            .plots()
            .filter(|(plot, kind)| kind.traits.energy > 0.0 && unfinished(plot))
            .map(|(_, kind)| kind.traits.energy)
            .sum();
        let draining =
            energy.stock < energy.storage * 0.2 && energy.demand > energy.income && metal.stock > energy.stock;
        let wanted = metal.income * job.ratio + if draining { 4.0 } else { 0.0 };
        if energy.income + coming >= wanted {
            return Err("energy is ahead of metal".into());
        }
        let abandoned = world.abandoned().filter(|unit| world.kind(unit).role == Role::Energy);
        if let Some((_, unit)) = self.nearest(job, abandoned.map(|unit| (unit.pos, unit))) {
            return Ok(Intent::Repair(unit.id));
        }
        if let Some(work) = self.on_a_vent(job, generator, draining) {
            return Ok(work);
        }
        let near = match job.area {
            Some(area) if !area.contains(self.unit.pos) => area.centre,
            _ => self.unit.pos,
        };
        // Beside a mex, spare energy raises its yield.
        let mex = near.nearest(world.with_role(Role::Mex), |mex| mex.pos).filter(|mex| mex.pos.distance(near) < 350.0);
        self.build(generator, mex.map_or(near, |mex| mex.pos.towards(near, 60.0)), None)
    }

    /// A plant is the cheapest energy, but slow to come, so a stall is met with something else.
    fn on_a_vent(&self, job: &Job, generator: &Kind, is_urgent: bool) -> Option<Intent> {
        let world = self.world;
        let is_named = generator.def.needs_vent;
        let is_worth_it = job.def.is_none() && !is_urgent && world.economy.metal.income >= INCOME_FOR_A_VENT;
        let mut options = world.board.catalog.options(world.kind(self.unit));
        let plant = if is_named { generator } else { options.find(|kind| kind.def.needs_vent && is_worth_it)? };
        let vents = world.free_vents(&[self.unit.id]).into_iter();
        let handy = vents.filter(|vent| is_named || vent.distance(self.unit.pos) < VENT_DETOUR);
        let (vent, ()) = self.nearest(job, handy.map(|vent| (vent, ())))?;
        Some(Intent::Build(sites::exactly(plant, vent)))
    }

    /// Finished too lately to show in the income.
    fn is_new(&self, unit: &Unit) -> bool {
        self.world.frame - unit.finished_at < 2 * spec::SECOND
    }

    fn grid(&self, job: &Job) -> Work {
        let grids = grid::grids(self.plots().map(|(plot, kind)| Node { pos: plot.pos, kind }));
        let (main, apart) =
            grids.split_first().filter(|(main, _)| grid::energy(main) > 0.0).ok_or("no generator to link")?;
        let generator = self.option(Role::Energy, None, DEFAULT_GENERATOR)?;
        let is_dark =
            |grid: &[Node], node: &Node| node.kind.traits.needs_grid > grid::energy(grid) && job.covers(node.pos);
        let weapons: Vec<&Node> =
            apart.iter().flat_map(|grid| grid.iter().filter(|node| is_dark(grid, node))).collect();
        if let Some(weapon) = main.iter().find(|node| is_dark(main, node)).filter(|_| weapons.is_empty()) {
            return self.power(job, main, weapon, generator);
        }
        let mexes = apart.iter().flatten().filter(|node| node.kind.role == Role::Mex && job.covers(node.pos));
        let goals = if weapons.is_empty() { mexes.collect() } else { weapons };
        let pairs = goals.into_iter().flat_map(|goal| main.iter().map(move |node| (node, goal)));
        let (node, goal) = cheapest(pairs, |(node, goal)| node.gap(goal)).ok_or("every mex is linked")?;
        let far = node.gap(goal) > generator.traits.grid_range * 4.0;
        let link = self.option(Role::Pylon, None, "").ok().filter(|_| far).unwrap_or(generator);
        let step = (node.kind.traits.grid_range + link.traits.grid_range).min(node.pos.distance(goal.pos)) * 0.8;
        self.build(link, node.pos.towards(goal.pos, step), None)
    }

    /// Adds to a grid that makes too little for its weapon: the largest generator that is not too much.
    fn power(&self, job: &Job, grid: &[Node], weapon: &Node, smallest: &'a Kind) -> Work {
        let short = weapon.kind.traits.needs_grid - grid::energy(grid);
        let options = self.world.board.catalog.options(self.world.kind(self.unit));
        let fitting = options.filter(|kind| !kind.def.needs_vent && kind.traits.energy <= short * 1.5);
        let generator = cheapest(fitting, |kind| -kind.traits.energy).filter(|kind| kind.role == Role::Energy);
        let (pos, ()) =
            self.nearest(job, grid.iter().map(|node| (node.pos, ()))).ok_or("the grid is out of safe reach")?;
        self.build(generator.unwrap_or(smallest), pos, None)
    }

    fn plate(&self, job: &Job) -> Work {
        let (world, metal) = (self.world, &self.world.economy.metal);
        let makers = || self.plots().filter(|(_, kind)| matches!(kind.role, Role::Factory | Role::Caretaker));
        let power = makers().fold(0.0, |sum, (_, kind)| sum + kind.def.build_power);
        if metal.stock < metal.storage * 0.4 || power >= metal.income {
            return Err("the factories keep up with the metal".into());
        }
        let plates = || world.board.catalog.options(world.kind(self.unit));
        let plate_for = |factory: &Unit| {
            plates().find(|plate| plate.traits.plate_of.as_deref() == Some(world.kind(factory).name()))
        };
        let working =
            world.with_role(Role::Factory).filter(|unit| unit.has_orders() && !unit.condition.is(UnitState::NoFactory));
        let (pos, plate) = self
            .nearest(job, working.filter_map(|factory| Some((factory.pos, plate_for(factory)?))))
            .ok_or("no working factory that takes a plate is in safe reach")?;
        self.build(plate, pos, None)
    }

    fn fortify(&self, job: &Job) -> Work {
        let turret = self.option(Role::Turret, job.def, DEFAULT_TURRET)?;
        let turrets: Vec<Pos> =
            self.plots().filter(|(_, kind)| kind.role == turret.role).map(|(plot, _)| plot.pos).collect();
        let bare =
            self.world.with_role(Role::Mex).filter(|mex| !turrets.iter().any(|pos| pos.distance(mex.pos) < COVER));
        let (pos, ()) = self.nearest(job, bare.map(|mex| (mex.pos, ()))).ok_or("every safe mex has a turret")?;
        self.build(turret, pos.towards(self.world.enemy_base(), 90.0), None)
    }

    fn assist(&self, job: &Job) -> Work {
        let world = self.world;
        if let Some(id) = job.target {
            let target = world.units.get(&id).ok_or_else(|| format!("unit {id} is gone"))?;
            return Ok(if target.is_finished() { Intent::Guard(id) } else { Intent::Repair(id) });
        }
        let factories = world.with_role(Role::Factory).filter(|unit| unit.has_orders() || !unit.is_finished());
        let (_, factory) =
            self.nearest(job, factories.map(|unit| (unit.pos, unit))).ok_or("no working factory in safe reach")?;
        Ok(Intent::Guard(factory.id))
    }

    fn reclaim(&self, job: &Job) -> Work {
        const SWEEP: f32 = 160.0;
        let metal = &self.world.economy.metal;
        if metal.stock > metal.storage * 0.85 {
            return Err("the metal store is full".into());
        }
        let wrecks = self.world.wrecks().filter(|wreck| wreck.metal >= 10.0).map(|wreck| (wreck.pos, wreck.metal));
        let cost = |pos: Pos, metal: &f32| pos.distance(self.unit.pos) - metal.min(300.0) * 2.0;
        let (pos, _) = self.best(job, wrecks, cost).ok_or("no safe wreck")?;
        Ok(Intent::ReclaimArea(pos, SWEEP))
    }

    fn repair(&self, job: &Job) -> Work {
        let world = self.world;
        let needy = world.units.values().filter(|unit| {
            let kind = world.kind(unit);
            let in_factory = kind.is_mobile() && !unit.is_finished();
            // It does not chase units about the map.
            let handy = !kind.is_mobile() || !unit.has_orders() || unit.pos.distance(self.unit.pos) < 400.0;
            let own_work = self.unit.orders().any(|order| order.target() == Some(unit.id));
            let limit = if own_work { 1.0 } else { 0.9 };
            unit.id != self.unit.id
                && !in_factory
                && handy
                && unit.health < world.max_health(unit) * limit
                && (own_work || !world.is_tended(unit))
        });
        let (_, id) = self.nearest(job, needy.map(|unit| (unit.pos, unit.id))).ok_or("nothing to mend")?;
        Ok(Intent::Repair(id))
    }

    fn rebuild(&self, job: &Job) -> Work {
        let world = self.world;
        let taken: Vec<Pos> = self.plots().map(|(plot, _)| plot.pos).collect();
        let ruins = world.ruins.iter().filter(|ruin| {
            world.kind(self.unit).def.build_options.contains(&ruin.def)
                && !taken.iter().any(|pos| pos.distance(ruin.pos) < 64.0)
        });
        let (_, ruin) = self.nearest(job, ruins.map(|ruin| (ruin.pos, ruin))).ok_or("nothing to rebuild in safety")?;
        self.build(world.board.catalog.get(ruin.def), ruin.pos, Some(ruin.facing))
    }

    /// Whether we hold the spot at this point, and no free one is near it.
    fn is_ours_already(&self, pos: Pos) -> bool {
        let spots = self.world.board.spots.iter().zip(self.world.spot_owners(&[self.unit.id]));
        let near: Vec<SpotOwner> =
            spots.filter(|(spot, _)| spot.pos.distance(pos) <= sites::SNAP).map(|(_, owner)| owner).collect();
        !near.is_empty() && near.iter().all(|owner| matches!(owner, SpotOwner::Ours | SpotOwner::Planned))
    }

    fn build_list(&self, job: &mut Job, out: &mut Output) -> Work {
        if let Some(leader) = job.target {
            return Ok(Intent::Guard(leader));
        }
        let world = self.world;
        while let Some(item) = job.list.front_mut() {
            let kind = world.board.catalog.get(item.def);
            let factory = self.unit.pos.nearest(world.with_role(Role::Factory), |unit| unit.pos);
            let beside = factory.filter(|_| kind.role == Role::Caretaker).unwrap_or(self.unit).pos;
            let near = item.near.unwrap_or(beside);
            if !self.is_safe(near) {
                return Err(format!("enemies are near the site for {}", kind.name()));
            }
            if kind.role == Role::Mex && item.near.is_some() && self.is_ours_already(near) {
                job.list.pop_front();
                continue;
            }
            let why = match self.option(kind.role, Some(item.def), "").and_then(|kind| self.build(kind, near, None)) {
                Ok(intent) if item.tries < MOST_TRIES => {
                    item.tries += 1;
                    return Ok(intent);
                }
                Ok(_) => "its orders came to nothing".into(),
                Err(why) => why,
            };
            out.blocked(format!("{} leaves out {}: {why}", world.label(self.unit), kind.name()));
            job.list.pop_front();
        }
        Err("the list is done".into())
    }
}

//! Setting and cancelling standing orders.

use super::build::{build_verb, counted};
use super::direct::{is_builder, is_factory};
use super::{Clerk, Done, positive};
use crate::game::catalog::Kind;
use crate::game::report::orders::{describe_brief, describe_jobs, describe_mix};
use crate::game::standing::Circle;
use crate::game::standing::jobs::{Job, Listed};
use crate::game::standing::programme::{self, Item, Programme};
use crate::game::standing::squad::{Brief, Squad};
use crate::game::standing::worker::{State, Worker};
use crate::game::{places, select};
use spec::UnitId;
use spec::input::{shorten, word};
use spec::observation::Role;
use spec::standing::{
    self, BuilderKind, Cancel, DefaultJob, JobDetail, JobKind, JobOrder, JobSpec, MixItem, SquadOrder, Task,
};

const MOST_SQUADS: usize = 32;
const MOST_JOBS: usize = 16;
const MOST_MIX_ITEMS: usize = 16;
const MOST_LISTED: usize = 100;
const DEFAULT_JOB_RADIUS: f32 = 1000.0;
const DEFAULT_ENERGY_RATIO: f32 = 1.2;

impl Clerk<'_> {
    pub(super) fn squad(&mut self, order: &SquadOrder) -> Done {
        let name = self.squad_name(&order.name, 0)?;
        let existing = self.game.standing.squad(&name);
        self.may_command(existing.iter().flat_map(|squad| squad.units(&self.game.world)).map(|unit| unit.id))?;
        let brief = self.brief(existing.map(|squad| squad.brief.clone()).unwrap_or_default(), order)?;
        let units = match order.who.is_given() {
            true => self.units(&order.who, "join a squad", |world, unit| world.kind(unit).is_mobile())?,
            false => Vec::new(),
        };
        let joining: Vec<UnitId> = (units.into_iter())
            .filter(|&id| !self.game.standing.squad(&name).is_some_and(|squad| squad.has(id)))
            .collect();
        self.release(&joining);
        let index = self.ensure_squad(&name);
        let (world, squad) = (&self.game.world, &mut self.game.standing.squads[index]);
        joining.iter().for_each(|id| squad.join(world, &world.units[id]));
        squad.set_brief(brief, world.frame);
        Ok(format!("squad {name}, {} units: {}", squad.units(world).count(), describe_brief(world, &squad.brief)))
    }

    /// The squad's own spelling if it exists, else the name checked. `others` are about to be made.
    fn squad_name(&self, typed: &str, others: usize) -> Done {
        if let Some(squad) = self.game.standing.squad(typed) {
            return Ok(squad.name.clone());
        }
        let name = typed.trim();
        let plain = name.chars().all(|c| c.is_alphanumeric() || " _-".contains(c));
        if !plain || !name.starts_with(char::is_alphabetic) || name.len() > 24 {
            return Err(format!(
                "a squad's name is a letter and up to 23 letters, digits, _ or -, not {:?}",
                shorten(name, 30)
            ));
        }
        if select::is_reserved(self.game, name) || places::named(&self.game.world, name).is_some() {
            return Err(format!(
                "{name:?} already names a role, def or place; call the squad something else, such as \"alpha\""
            ));
        }
        if self.game.standing.squads.len() + others >= MOST_SQUADS {
            return Err(format!("there are {MOST_SQUADS} squads already; cancel one"));
        }
        Ok(name.to_owned())
    }

    fn ensure_squad(&mut self, name: &str) -> usize {
        let squads = &mut self.game.standing.squads;
        squads.iter().position(|squad| squad.name == name).unwrap_or_else(|| {
            squads.push(Squad::new(name.to_owned(), self.game.world.frame));
            squads.len() - 1
        })
    }

    fn brief(&self, mut brief: Brief, order: &SquadOrder) -> Result<Brief, String> {
        if let Some(task) = order.task {
            (brief.task, brief.place, brief.radius) = (task, None, None);
        }
        if let Some(place) = order.area.centre.place()? {
            let pos = self.game.locate(&place)?;
            brief.place = Some((place, pos));
        }
        if brief.place.is_none() && matches!(brief.task, Task::Move | Task::Attack) {
            return Err(format!(
                "the task {} needs a position: x and z, or `at` such as \"enemy_base\"",
                word(brief.task)
            ));
        }
        brief.radius = positive("radius", order.area.radius)?.or(brief.radius);
        brief.min_size = order.min_size.map_or(brief.min_size, |size| size as usize);
        if let Some(percent) = order.fall_back_loss {
            if percent != 0.0 && !(1.0..=100.0).contains(&percent) {
                return Err("`fall_back_loss` is a percent from 1 to 100, or 0 for never".into());
            }
            brief.fall_back_loss = (percent > 0.0).then_some(percent / 100.0);
        }
        if let Some(odds) = order.fall_back_odds {
            brief.fall_back_odds = positive("fall_back_odds", Some(odds).filter(|odds| *odds != 0.0))?;
        }
        if let Some(place) = &order.fall_back_to {
            brief.fall_back_to = Some(self.game.locate(place)?);
        }
        brief.avoid_threats = order.avoid_threats.or(brief.avoid_threats);
        Ok(brief)
    }

    pub(super) fn produce(&mut self, order: &standing::Programme) -> Done {
        if order.mix.is_empty() || order.mix.len() > MOST_MIX_ITEMS {
            return Err(format!("`mix` takes 1 to {MOST_MIX_ITEMS} items; `cancel` ends a programme"));
        }
        let named = order.who.is_given();
        let mut factories = Vec::new();
        if named {
            factories = (self.units(&order.who, "run a programme: not a factory", is_factory)).map_err(|error| {
                format!("{error}; without `units`, a programme is for every factory, now and later")
            })?;
        }
        let mix = (order.mix.iter().enumerate())
            .map(|(index, item)| self.mix_item(item, &factories, index))
            .collect::<Result<Vec<_>, _>>()?;
        if !named {
            let world = &self.game.world;
            let makes_all = |kind: &Kind| mix.iter().all(|item| kind.def.build_options.contains(&item.def));
            if !world.board.catalog.all().any(|kind| kind.role == Role::Factory && makes_all(kind)) {
                return Err("no one kind of factory makes all of that mix; game_catalog lists what each makes".into());
            }
            factories
                .extend(world.units.values().filter(|unit| programme::suits(world, unit, &mix)).map(|unit| unit.id));
            self.game.standing.default_mix = Some(mix.clone());
        }
        for name in mix.iter().filter_map(|item| item.squad.as_ref()) {
            if self.game.standing.squad(name).is_none() {
                self.warnings.push(format!("squad {name} is new, and gathers near the base until you give it a task"));
                self.ensure_squad(name);
            }
        }
        let whose =
            if named { self.describe(&factories) } else { format!("every factory that can ({} now)", factories.len()) };
        let done = format!("{whose}: {}", describe_mix(&self.game.world, &mix));
        for id in factories {
            let mut programme = Programme::new(id, mix.clone(), self.game.world.frame);
            if let Some(old) = self.game.standing.programmes.get(&id) {
                programme.follow(old);
            }
            self.game.standing.programmes.insert(id, programme);
        }
        Ok(done)
    }

    fn mix_item(&mut self, item: &MixItem, factories: &[UnitId], index: usize) -> Result<Item, String> {
        let world = &self.game.world;
        let kind = world.board.catalog.named(&item.name)?;
        if let Some(factory) = factories.iter().map(|id| &world.units[id]).find(|unit| !world.kind(unit).builds(kind)) {
            return Err(format!("{} cannot {}", world.label(factory), build_verb(&world.board.catalog, kind)));
        }
        if item.jobs.is_some() && (item.squad.is_some() || !kind.is_builder()) {
            return Err(format!("`jobs` is for builders, in place of `squad`; see {}", kind.name()));
        }
        let weight = item.weight.unwrap_or(if item.keep.is_some() { 0.0 } else { 1.0 });
        if weight < 0.0 {
            return Err("`weight` cannot be negative".into());
        }
        let def = kind.def.id;
        let squad = item.squad.as_ref().map(|name| self.squad_name(name, index)).transpose()?;
        let jobs = item.jobs.as_ref().map(|jobs| self.jobs(jobs, &[])).transpose()?;
        Ok(Item::new(def, weight, item.keep.unwrap_or(0), squad, jobs))
    }

    pub(super) fn job(&mut self, order: &JobOrder) -> Done {
        let builders = self.units(&order.who, "take jobs: not a builder", is_builder)?;
        let jobs = self.jobs(&order.jobs, &builders)?;
        let kept =
            |id: &UnitId| self.game.standing.workers.get(id).filter(|_| order.queue).map(|worker| worker.jobs.clone());
        let kept: Vec<Vec<Job>> = builders.iter().map(|id| kept(id).unwrap_or_default()).collect();
        if kept.iter().any(|kept| kept.len() + jobs.len() > MOST_JOBS) {
            return Err(format!("a builder takes at most {MOST_JOBS} jobs"));
        }
        if kept.iter().flatten().any(|job| job.kind == JobKind::Assist) {
            self.warn_behind_assist();
        }
        let in_squads: Vec<_> =
            builders.iter().copied().filter(|&id| self.game.standing.squad_of(id).is_some()).collect();
        self.release(&in_squads);
        let done = format!("{}: {}", self.describe(&builders), describe_jobs(&self.game.world, &jobs));
        for (&id, mut own) in builders.iter().zip(kept) {
            own.extend(jobs.iter().cloned().map(|mut job| {
                // A list is built once: the first builder leads and the others help.
                if job.kind == JobKind::Build && id != builders[0] {
                    (job.list, job.target) = (Default::default(), Some(builders[0]));
                }
                job
            }));
            self.employ(id, own, order, in_squads.contains(&id));
        }
        Ok(done)
    }

    fn employ(&mut self, id: UnitId, jobs: Vec<Job>, order: &JobOrder, from_squad: bool) {
        let world = &self.game.world;
        let flees = order.flee.unwrap_or(true);
        let directed = !from_squad && !self.standing_has_the_queue(id);
        let worker = self.game.standing.workers.entry(id).or_insert_with(|| Worker::new(id, Vec::new(), flees));
        if order.queue || worker.jobs == jobs {
            (worker.jobs, worker.flees) = (jobs, flees);
        } else {
            worker.reassign(world, jobs, flees);
        }
        // Buildings that the player ordered directly are put up first.
        let unit = &world.units[&id];
        if directed && (unit.planned().next().is_some() || (order.queue && unit.has_orders())) {
            worker.state = State::Overridden;
            self.warnings.push(format!("{} finishes its queue first", world.label(unit)));
        }
    }

    pub(super) fn default_job(&mut self, order: &DefaultJob) -> Done {
        if order.builder == BuilderKind::Factory {
            return Err("factories take `produce`; without `units` it is for new ones too".into());
        }
        let jobs = self.jobs(&order.jobs, &[])?;
        let done = format!("each new {}: {}", word(order.builder), describe_jobs(&self.game.world, &jobs));
        self.game.standing.default_jobs.insert(order.builder, jobs);
        Ok(done)
    }

    fn jobs(&mut self, specs: &[JobSpec], builders: &[UnitId]) -> Result<Vec<Job>, String> {
        if specs.is_empty() || specs.len() > MOST_JOBS {
            return Err(format!("`jobs` takes 1 to {MOST_JOBS} jobs; `cancel` ends them"));
        }
        let bare =
            |job| JobDetail { job, area: Default::default(), target_id: None, name: None, ratio: None, list: None };
        let jobs = specs.iter().map(|spec| match spec {
            JobSpec::Word(kind) => self.one_job(&bare(*kind), builders),
            JobSpec::Full(detail) => self.one_job(detail, builders),
        });
        let jobs = jobs.collect::<Result<Vec<_>, _>>()?;
        if jobs.iter().rev().skip(1).any(|job| job.kind == JobKind::Assist) {
            self.warn_behind_assist();
        }
        Ok(jobs)
    }

    fn warn_behind_assist(&mut self) {
        self.warnings
            .push("assist never ends while a factory works, so the jobs after it will not start; put it last".into());
    }

    fn one_job(&self, detail: &JobDetail, builders: &[UnitId]) -> Result<Job, String> {
        use JobKind::{Assist, Build, Energy, Fortify};
        let (world, kind) = (&self.game.world, detail.job);
        let misplaced = [
            ("target_id", detail.target_id.is_some() && kind != Assist),
            ("name", detail.name.is_some() && !matches!(kind, Energy | Fortify)),
            ("ratio", detail.ratio.is_some() && kind != Energy),
            ("list", detail.list.is_some() && kind != Build),
        ];
        if let Some((field, _)) = misplaced.iter().find(|(_, misplaced)| *misplaced) {
            return Err(format!("the job {} takes no `{field}`", word(kind)));
        }
        let building = |name: &str| {
            let built = world.board.catalog.named(name)?;
            let unable = builders.iter().map(|id| &world.units[id]).find(|unit| !world.kind(unit).builds(built));
            match unable {
                Some(unit) => Err(format!("{} cannot {}", world.label(unit), build_verb(&world.board.catalog, built))),
                None if built.is_mobile() => Err(format!("{} is made in a factory; use `produce`", built.name())),
                None => Ok(built),
            }
        };
        let def = detail.name.as_deref().map(building).transpose()?;
        if let Some(def) = def.filter(|def| def.role != if kind == Energy { Role::Energy } else { Role::Turret }) {
            return Err(format!("{} does not suit the job {}", def.name(), word(kind)));
        }
        let centre = self.game.locate_optional(&detail.area.centre)?;
        let radius = positive("radius", detail.area.radius)?;
        if radius.is_some() && centre.is_none() {
            return Err("a job's `radius` needs a position: x and z, or `at`".into());
        }
        let mut list = std::collections::VecDeque::new();
        for item in detail.list.iter().flatten() {
            let near = self.game.locate_optional(&item.site)?.or(centre);
            let listed = Listed { def: building(&item.name)?.def.id, near, tries: 0 };
            list.extend(std::iter::repeat_n(listed, counted(item.count, MOST_LISTED as u16)?.into()));
            if list.len() > MOST_LISTED {
                return Err(format!("a list holds at most {MOST_LISTED} buildings"));
            }
        }
        if kind == Build && list.is_empty() {
            return Err(
                r#"the job build needs a list: {"job":"build","list":[{"name":"energysolar","count":2}]}"#.into()
            );
        }
        Ok(Job {
            kind,
            area: centre
                .filter(|_| kind != Build)
                .map(|centre| Circle { centre, radius: radius.unwrap_or(DEFAULT_JOB_RADIUS) }),
            target: detail
                .target_id
                .as_ref()
                .map(|target| self.own_target(target, builders).map(|unit| unit.id))
                .transpose()?,
            def: def.map(|kind| kind.def.id),
            ratio: positive("ratio", detail.ratio)?.unwrap_or(DEFAULT_ENERGY_RATIO),
            list,
        })
    }

    pub(super) fn cancel(&mut self, cancel: &Cancel) -> Done {
        let mut units = Vec::new();
        let mut done = Vec::new();
        if cancel.who.is_given() {
            units = self.units(&cancel.who, "", |_, _| true)?;
            units.retain(|&id| self.game.standing.commands(id));
            if units.is_empty() {
                return Err("none of those units has a standing order".into());
            }
            done.push(format!("{} stopped", self.describe(&units)));
        }
        let squad = cancel.squad.as_ref().map(|name| self.game.standing.named_squad(name)).transpose()?;
        let squad = squad.map(|squad| {
            units.extend(squad.units(&self.game.world).map(|unit| unit.id));
            squad.name.clone()
        });
        self.may_command(units.iter().copied())?;
        if let Some(kind) = cancel.default_job {
            let standing = &mut self.game.standing;
            let was_set = match kind {
                BuilderKind::Factory => standing.default_mix.take().is_some(),
                _ => standing.default_jobs.remove(&kind).is_some(),
            };
            if !was_set {
                return Err(format!("no default job is set for a {}", word(kind)));
            }
            done.push(format!("default job for a {} ended", word(kind)));
        }
        self.halt(&units);
        if let Some(name) = squad {
            let standing = &mut self.game.standing;
            standing.squads.retain(|squad| squad.name != name);
            let mixes =
                standing.programmes.values_mut().map(|programme| &mut programme.mix).chain(&mut standing.default_mix);
            for item in mixes.flatten() {
                item.squad.take_if(|squad| *squad == name);
            }
            done.push(format!("squad {name} disbanded"));
        }
        if done.is_empty() {
            return Err("say what to cancel: `units`, `squad` or `default_job`".into());
        }
        Ok(done.join("; "))
    }
}

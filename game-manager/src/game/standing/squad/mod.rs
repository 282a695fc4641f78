//! A named group with one task. This file decides what the group does next.

mod body;
mod helm;
mod search;
mod targets;

use super::{Behaviour, Circle, Output};
use crate::game::places;
use crate::game::world::{Unit, World};
use body::Body;
use helm::{Gait, Helm};
use search::Search;
use serde::{Deserialize, Serialize};
use spec::event::What;
use spec::observation::SquadState;
use spec::select::Place;
use spec::standing::Task;
use spec::{Frame, Pos, SECOND, UnitId};
use std::collections::BTreeMap;

const THINK: Frame = 12;
const DEFAULT_RADIUS: f32 = 700.0;
/// The longest that it waits for its own stragglers.
const GATHER: Frame = 20 * SECOND;
const REST: Frame = 8 * SECOND;
/// How long it can get nowhere before the player is told.
const PATIENCE: Frame = 45 * SECOND;

/// What the player has ordered.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Brief {
    pub task: Task,
    /// As named, to follow a place that moves; and where it was last.
    pub place: Option<(Place, Pos)>,
    pub radius: Option<f32>,
    pub min_size: usize,
    /// 0 to 1.
    pub fall_back_loss: Option<f32>,
    pub fall_back_odds: Option<f32>,
    pub fall_back_to: Option<Pos>,
    pub avoid_threats: Option<bool>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Squad {
    pub name: String,
    pub brief: Brief,
    pub state: SquadState,
    pub goal: Option<Pos>,
    /// Each with its cost, which outlives it.
    members: BTreeMap<UnitId, f32>,
    since: Frame,
    last_joined: Frame,
    next_thought: Frame,
    centre: Option<Pos>,
    /// Value lost since it set out.
    lost: f32,
    /// Where it last met odds that were too long.
    feared: Option<Pos>,
    /// Where it regroups, if not at home.
    refuge: Option<Pos>,
    told_arrived: bool,
    told_blocked: bool,
    helm: Helm,
    search: Search,
}

impl Squad {
    pub fn new(name: String, frame: Frame) -> Self {
        Self { name, since: frame, last_joined: frame, ..Self::default() }
    }

    pub fn set_brief(&mut self, brief: Brief, frame: Frame) {
        let errand = |brief: &Brief| (brief.task, brief.place.clone().map(|(place, _)| place));
        if errand(&brief) != errand(&self.brief) {
            (self.told_arrived, self.told_blocked, self.lost) = (false, false, 0.0);
            (self.feared, self.refuge, self.goal) = (None, None, None);
            (self.state, self.since) = (SquadState::Gathering, frame);
            self.helm = Helm::default();
        }
        self.brief = brief;
        self.next_thought = 0;
    }

    pub fn has(&self, unit: UnitId) -> bool {
        self.members.contains_key(&unit)
    }

    pub fn join(&mut self, world: &World, unit: &Unit) {
        self.members.insert(unit.id, world.kind(unit).def.cost);
        self.last_joined = world.frame;
    }

    pub fn leave(&mut self, unit: UnitId) {
        self.members.remove(&unit);
        self.helm.forget(unit);
    }

    pub fn units<'a>(&self, world: &'a World) -> impl Iterator<Item = &'a Unit> {
        self.members.keys().filter_map(|id| world.units.get(id))
    }

    pub fn value(&self, world: &World) -> f32 {
        self.units(world).fold(0.0, |sum, unit| sum + world.kind(unit).def.cost)
    }

    pub fn centre(&self, world: &World) -> Option<Pos> {
        self.body(world).map(|body| body.centre.rounded())
    }

    /// Members that are apart from the main body.
    pub fn stragglers(&self, world: &World) -> usize {
        self.body(world).map_or(0, |body| body.stragglers.len())
    }

    fn body<'a>(&self, world: &'a World) -> Option<Body<'a>> {
        Body::of(world, self.units(world).filter(|unit| unit.is_finished()).collect(), self.centre)
    }

    fn enter(&mut self, state: SquadState, frame: Frame) {
        if self.state != state {
            (self.state, self.since) = (state, frame);
        }
    }

    fn home(&self, world: &World) -> Pos {
        self.brief.fall_back_to.unwrap_or_else(|| world.base().towards(world.board.centre(), 450.0))
    }

    fn area(&self) -> Option<Circle> {
        let roams = matches!(self.brief.task, Task::Raid | Task::Scout | Task::Sweep);
        let radius = self.brief.radius.unwrap_or(if roams { 2.0 * DEFAULT_RADIUS } else { DEFAULT_RADIUS });
        self.brief.place.as_ref().map(|&(_, centre)| Circle { centre, radius })
    }

    fn is_wary(&self) -> bool {
        self.brief.avoid_threats.unwrap_or(matches!(self.brief.task, Task::Raid | Task::Scout))
    }

    fn say_blocked(&mut self, why: String, out: &mut Output) {
        if !std::mem::replace(&mut self.told_blocked, true) {
            out.blocked(format!("squad {} {why}", self.name));
        }
    }

    fn count_the_dead(&mut self, world: &World) {
        self.members.retain(|id, cost| {
            let alive = world.units.contains_key(id);
            if !alive {
                self.lost += *cost;
                self.helm.forget(*id);
            }
            alive
        });
    }

    /// Waits until it is fit to set out. Returns whether it is.
    fn muster(&mut self, body: &Body, out: &mut Output) -> bool {
        let world = body.world;
        let waited = world.frame - self.since;
        let short = self.members.len() < self.brief.min_size;
        let loose = matches!(self.brief.task, Task::Gather | Task::Scout);
        let scattered = body.core.len() * 10 < self.members.len() * 7 && waited < GATHER;
        let regrouping = self.state == SquadState::Regrouping;
        let outmatched = self.feared.zip(self.brief.fall_back_odds).is_some_and(|(pos, odds)| {
            self.brief.task != Task::Raid && world.threat_at(pos, 250.0) > body.power * odds * 0.8
        });
        if !(short || (scattered && !loose) || outmatched || (regrouping && waited < REST)) {
            self.lost = 0.0;
            self.enter(SquadState::Moving, world.frame);
            return true;
        }
        let spot = match self.refuge {
            Some(refuge) if !short => refuge,
            _ if short || regrouping => self.home(world),
            _ => body.centre,
        };
        self.goal = Some(spot);
        self.helm.guard(body, Circle { centre: spot, radius: DEFAULT_RADIUS }, out);
        if world.frame - self.since.max(self.last_joined) > PATIENCE {
            let why = if short {
                format!(
                    "has {} of the {} units it waits for, and none are coming",
                    self.members.len(),
                    self.brief.min_size
                )
            } else {
                "waits for reinforcements: the enemy ahead is still too strong for its fall_back_odds".into()
            };
            self.say_blocked(why, out);
        }
        false
    }

    /// Starts falling back if the player's limits are passed.
    fn breaks_off(&mut self, body: &Body, out: &mut Output) -> bool {
        let world = body.world;
        if body.centre.distance(self.home(world)) < 400.0 {
            return false;
        }
        let loss = self.lost / (self.lost + self.value(world));
        let theirs = world.threat_at(body.centre, 250.0);
        let odds = || theirs / world.own_power_near(body.centre, body.radius + 200.0).max(1.0);
        let reason = if self.brief.fall_back_loss.is_some_and(|limit| loss >= limit) {
            self.feared = None;
            format!("lost {:.0}% of its value", loss * 100.0)
        } else if self.brief.fall_back_odds.is_some_and(|limit| theirs > 0.0 && odds() > limit) {
            self.feared = Some(body.centre);
            format!("met odds of {:.1} to 1", odds())
        } else {
            return false;
        };
        self.refuge = None;
        self.search.shun(self.goal, world.frame);
        self.enter(SquadState::FallingBack, world.frame);
        out.tell(What::SquadFellBack { squad: self.name.clone(), pos: body.centre.rounded(), reason });
        true
    }

    fn fall_back(&mut self, body: &Body, out: &mut Output) {
        let (world, home) = (body.world, self.home(body.world));
        self.goal = Some(home);
        let pursued = world.threats().iter().any(|t| t.present && t.pos.distance(body.centre) < t.reach() + 400.0);
        // From long odds, and with no place named, getting clear is enough.
        let clear = self.feared.is_some_and(|pos| pos.distance(body.centre) > 500.0) && !pursued;
        if clear && self.brief.fall_back_to.is_none() {
            self.refuge = Some(body.centre);
        }
        if self.refuge.is_some()
            || body.centre.distance(home) < body.radius * 0.7
            || world.frame - self.since > 2 * PATIENCE
        {
            self.enter(SquadState::Regrouping, world.frame);
        } else {
            self.helm.send_all(body, Gait::Run, home, out);
        }
    }

    fn pursue(&mut self, body: &Body, out: &mut Output) -> SquadState {
        let world = body.world;
        let area = self.area();
        let post = area.unwrap_or(Circle { centre: self.home(world), radius: DEFAULT_RADIUS });
        let goal = match self.brief.task {
            Task::Gather => {
                self.goal = Some(post.centre);
                self.helm.send_all(body, Gait::Run, post.centre, out);
                let together = body.stragglers.is_empty() && self.note_arrival(body, post.centre, out);
                return if together { SquadState::Holding } else { SquadState::Gathering };
            }
            Task::Defend if post.centre.distance(body.centre) < post.radius + body.radius => {
                self.goal = Some(post.centre);
                self.note_arrival(body, post.centre, out);
                let fighting = self.helm.guard(body, post, out);
                return if fighting { SquadState::Fighting } else { SquadState::Holding };
            }
            Task::Move | Task::Defend => Some(post.centre),
            Task::Attack => {
                let there = self.note_arrival(body, post.centre, out) || self.told_arrived;
                Some(targets::nearest_in(body, post).filter(|_| there).unwrap_or(post.centre))
            }
            Task::Raid => targets::prey(body, area, &self.search).or_else(|| self.search.next_for_group(body, area)),
            Task::Sweep => targets::last_buildings(body, area),
            Task::Scout => None,
        };
        self.goal = goal;
        let Some(goal) = goal else {
            let wary = self.is_wary();
            if !self.search.spread(body, self.brief.task, area, wary, &mut self.helm, out) {
                self.say_blocked("has nowhere left to look that it can reach safely".into(), out);
                return SquadState::Holding;
            }
            return SquadState::Searching;
        };
        self.advance(body, goal, out)
    }

    fn advance(&mut self, body: &Body, goal: Pos, out: &mut Output) -> SquadState {
        let world = body.world;
        let gait = if self.brief.task == Task::Move { Gait::Run } else { Gait::Fight };
        if gait == Gait::Fight && self.helm.engage(body, &targets::in_the_way(body, goal), out) {
            self.helm.call_stragglers(body, gait, out);
            return SquadState::Fighting;
        }
        if !body.can_reach(goal) {
            self.say_blocked(
                format!("cannot reach {}: the terrain blocks every path", world.board.describe(goal)),
                out,
            );
            return SquadState::Holding;
        }
        if body.centre.distance(goal) < body.radius * 0.5 {
            if self.brief.task == Task::Move {
                self.note_arrival(body, goal, out);
            }
            self.helm.send_all(body, gait, goal, out);
            return SquadState::Holding;
        }
        if self.helm.march(body, gait, goal, self.is_wary(), out) > PATIENCE {
            self.say_blocked(format!("is stuck at {}", world.board.describe(body.centre)), out);
        }
        SquadState::Moving
    }

    fn note_arrival(&mut self, body: &Body, pos: Pos, out: &mut Output) -> bool {
        let arrived = body.centre.distance(pos) < body.radius * 0.5;
        if arrived && !std::mem::replace(&mut self.told_arrived, true) {
            out.tell(What::SquadArrived { squad: self.name.clone(), pos: pos.rounded() });
        }
        arrived
    }
}

impl Behaviour for Squad {
    fn tick(&mut self, world: &World, out: &mut Output) {
        if world.frame < self.next_thought {
            return;
        }
        self.next_thought = world.frame + THINK;
        self.count_the_dead(world);
        if let Some((place, pos)) = &mut self.brief.place {
            *pos = places::locate(world, place).unwrap_or(*pos);
        }
        let Some(body) = self.body(world) else {
            if self.centre.take().is_some() && self.lost > 0.0 {
                out.blocked(format!("squad {} has been wiped out", self.name));
            }
            (self.lost, self.feared, self.refuge) = (0.0, None, None);
            (self.state, self.since) = (SquadState::Gathering, world.frame);
            return;
        };
        self.centre = Some(body.centre);
        let mustering = match self.state {
            SquadState::Gathering => self.brief.task != Task::Gather,
            state => state == SquadState::Regrouping,
        };
        if self.state != SquadState::FallingBack {
            // A refuge in the field can itself be overrun.
            let exposed = !mustering || self.refuge.is_some();
            let resumed = !mustering || self.muster(&body, out);
            if !(exposed && self.brief.task != Task::Gather && self.breaks_off(&body, out)) {
                if resumed {
                    let state = self.pursue(&body, out);
                    self.enter(state, world.frame);
                }
                return;
            }
        }
        self.fall_back(&body, out);
    }
}

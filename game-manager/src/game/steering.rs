//! A person beside the player: the units that they have taken, and a look ahead at orders that wait for their yes.

use super::plans::Author;
use super::text::tally;
use super::world::Reserved;
use super::{Game, Outcome};
use serde::Deserialize;
use serde_json::{Value, json};
use spec::command::{Command, GivenCommand};
use spec::event::What;
use spec::select::{Place, Where};
use spec::steering::Foreseen;
use spec::{Pos, UnitId};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A unit that stops this near its goal has arrived, and each root of their number adds the second.
const ARRIVAL_DISTANCE: (f32, f32) = (150.0, 30.0);

/// Where the person has sent each unit. They read no reports, so one that gives up on the way fails their command.
pub type Journeys = BTreeMap<UnitId, Arc<Journey>>;

pub struct Journey {
    command: Value,
    goal: Pos,
    near_enough: f32,
}

impl Game {
    /// The units that it sets to work are reserved: no other participant or script can order them until that is done.
    pub fn command_as_person(&mut self, given: &GivenCommand, person: &Author) -> Outcome {
        let (mut reserved, last_order) = (std::mem::take(&mut self.world.reserved), self.outbox.last_id());
        let outcome = self.command_by(given, person);
        let is_standing = given.command.as_ref().is_ok_and(Command::is_standing);
        let journey = self.journey_of(given, outcome.receipt.units.len()).map(Arc::new);
        for &id in &outcome.receipt.units {
            if is_standing && self.standing.commands(id) {
                reserved.insert(id, Reserved::WhileStanding);
            } else if self.world.units.get(&id).is_some_and(|unit| unit.was_ordered_after(last_order)) {
                reserved.insert(id, Reserved::WhileBusy);
            } else {
                continue;
            }
            self.journeys.remove(&id);
            self.journeys.extend(journey.clone().map(|journey| (id, journey)));
        }
        self.world.reserved = reserved;
        if let (Some(detail), false) = (&outcome.receipt.detail, given.is_talk() || outcome.control.is_some()) {
            self.announce(What::Notice { text: format!("your user gave an order: {detail}") });
        }
        outcome
    }

    fn journey_of(&self, given: &GivenCommand, units: usize) -> Option<Journey> {
        match &given.command {
            Ok(Command::Move(go) | Command::Fight(go)) if !go.when.first => Some(Journey {
                command: given.typed.clone(),
                goal: self.locate_required(&go.to).ok()?,
                near_enough: ARRIVAL_DISTANCE.0 + ARRIVAL_DISTANCE.1 * (units as f32).sqrt(),
            }),
            _ => None,
        }
    }

    /// Those of the person's units whose order would never end by itself.
    pub fn reserved_for_ever(&self) -> Vec<UnitId> {
        let is_endless = |(id, reserved): &(&UnitId, &Reserved)| {
            self.world
                .units
                .get(id)
                .is_some_and(|unit| **reserved == Reserved::WhileStanding || unit.has_endless_order())
        };
        self.world.reserved.iter().filter(is_endless).map(|(id, _)| *id).collect()
    }

    /// They keep their orders, which the player may now change. The person's plans would take them again.
    pub fn hand_back(&mut self) {
        self.plans.retain(|plan| !plan.author.is_person);
        self.journeys.clear();
        let units = std::mem::take(&mut self.world.reserved).into_keys().collect();
        if let Some(news) = self.yours_again(units) {
            self.announce(news);
        }
    }

    pub(super) fn hand_back_the_finished(&mut self) -> Vec<What> {
        let is_done = |(id, reserved): &(&UnitId, &Reserved)| match (self.world.units.get(id), reserved) {
            (None, _) => true,
            (Some(unit), Reserved::WhileBusy) => !unit.has_orders(),
            (Some(_), Reserved::WhileStanding) => !self.standing.commands(**id),
        };
        let done: Vec<UnitId> = self.world.reserved.iter().filter(is_done).map(|(id, _)| *id).collect();
        self.world.reserved.retain(|id, _| !done.contains(id));
        let mut news = self.end_journeys(&done);
        news.extend(self.yours_again(done));
        news
    }

    /// One failure for each command whose units stopped short.
    fn end_journeys(&mut self, units: &[UnitId]) -> Vec<What> {
        let mut short: Vec<(Arc<Journey>, Vec<UnitId>)> = Vec::new();
        for id in units {
            let (Some(journey), Some(unit)) = (self.journeys.remove(id), self.world.units.get(id)) else { continue };
            if unit.pos.distance(journey.goal) <= journey.near_enough {
                continue;
            }
            match short.iter_mut().find(|(other, _)| Arc::ptr_eq(other, &journey)) {
                Some((_, units)) => units.push(*id),
                None => short.push((journey, vec![*id])),
            }
        }
        let failure = |(journey, units): (Arc<Journey>, Vec<UnitId>)| {
            let error =
                format!("{} could not get to {}", self.names_of(units)?, self.world.board.describe(journey.goal));
            Some(What::failure(journey.command.clone(), error))
        };
        short.into_iter().filter_map(failure).collect()
    }

    fn yours_again(&self, units: Vec<UnitId>) -> Option<What> {
        Some(What::Notice { text: format!("your user is done with {}", self.names_of(units)?) })
    }

    /// What heads each report while the person has units.
    pub fn reserved_line(&self) -> Option<String> {
        let names = self.names_of(self.world.reserved.keys().copied())?;
        Some(format!("Under your user's order, and not yours until that is done: {names}"))
    }

    /// `None` if none of them lives.
    pub(super) fn names_of(&self, units: impl IntoIterator<Item = UnitId>) -> Option<String> {
        match &units.into_iter().filter_map(|id| self.world.units.get(&id)).collect::<Vec<_>>()[..] {
            [] => None,
            [unit] => Some(self.world.label(unit)),
            units => Some(tally(units.iter().map(|unit| self.world.kind(unit).name()))),
        }
    }

    /// Has `give` try the commands on a copy of the game.
    pub fn foresee(
        &self,
        commands: &[GivenCommand],
        give: impl Fn(&mut Self, &GivenCommand) -> Outcome,
    ) -> Vec<Foreseen> {
        let mut trial = self.clone();
        let foresee = |given: &GivenCommand| {
            let mut receipt = give(&mut trial, given).receipt;
            if let Ok(Command::Squad(order)) = &given.command
                && let Some(squad) = trial.standing.squad(&order.name)
            {
                receipt.units = squad.units(&trial.world).map(|unit| unit.id).collect();
            }
            let all: Vec<Command> =
                given.command.iter().flat_map(|it| [vec![it.clone()], it.planned()].concat()).collect();
            let is_grave = all.iter().any(|command| matches!(command, Command::Resign | Command::SelfDestruct(_)));
            Foreseen { receipt, places: trial.places_in(&json!(all)), is_grave }
        };
        commands.iter().map(foresee).collect()
    }

    /// At any depth, since jobs and their lists name places too.
    pub(super) fn places_in(&self, part: &Value) -> Vec<Pos> {
        match part {
            Value::Array(items) => items.iter().flat_map(|item| self.places_in(item)).collect(),
            Value::Object(fields) => {
                let target = UnitId::deserialize(&part["target_id"]).ok().map(Place::Unit);
                let place = Where::deserialize(part).ok().and_then(|named| named.place().ok()?).or(target);
                let inner = ["jobs", "list"].iter().filter_map(|key| fields.get(*key));
                let own = place.and_then(|place| self.locate(&place).ok());
                own.into_iter().chain(inner.flat_map(|inner| self.places_in(inner))).collect()
            }
            _ => Vec::new(),
        }
    }
}

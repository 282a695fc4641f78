//! A person beside the player: the units that they have taken, and a look ahead at orders that wait for their yes.

use super::text::tally;
use super::world::Reserved;
use super::{Game, Outcome};
use serde::Deserialize;
use serde_json::{Value, json};
use spec::command::{Command, GivenCommand};
use spec::event::What;
use spec::select::{Place, Where};
use spec::steering::Foreseen;
use spec::tools::Rights;
use spec::{Pos, UnitId};

impl Game {
    /// The units that it sets to work are reserved: no other participant or script can order them until that is done.
    pub fn command_as_person(&mut self, given: &GivenCommand) -> Outcome {
        let (mut reserved, last_order) = (std::mem::take(&mut self.world.reserved), self.outbox.last_id());
        let outcome = self.command(given, &Rights::Command);
        let is_standing = given.command.as_ref().is_ok_and(Command::is_standing);
        for &id in &outcome.receipt.units {
            if is_standing && self.standing.commands(id) {
                reserved.insert(id, Reserved::WhileStanding);
            } else if self.world.units.get(&id).is_some_and(|unit| unit.was_ordered_after(last_order)) {
                reserved.insert(id, Reserved::WhileBusy);
            }
        }
        self.world.reserved = reserved;
        if let (Some(detail), false) = (&outcome.receipt.detail, given.is_talk() || outcome.control.is_some()) {
            self.announce(What::Notice { text: format!("your user gave an order: {detail}") });
        }
        outcome
    }

    /// They keep their orders, which the player may now change.
    pub fn hand_back(&mut self) {
        let units = std::mem::take(&mut self.world.reserved).into_keys().collect();
        if let Some(news) = self.yours_again(units) {
            self.announce(news);
        }
    }

    pub(super) fn hand_back_the_finished(&mut self) -> Option<What> {
        let is_done = |(id, reserved): &(&UnitId, &Reserved)| match (self.world.units.get(id), reserved) {
            (None, _) => true,
            (Some(unit), Reserved::WhileBusy) => !unit.has_orders(),
            (Some(_), Reserved::WhileStanding) => !self.standing.commands(**id),
        };
        let done: Vec<UnitId> = self.world.reserved.iter().filter(is_done).map(|(id, _)| *id).collect();
        self.world.reserved.retain(|id, _| !done.contains(id));
        self.yours_again(done)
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

    /// Tries the commands on a copy of the game.
    pub fn foresee(&self, commands: &[GivenCommand], rights: &Rights) -> Vec<Foreseen> {
        let mut trial = self.clone();
        let foresee = |given: &GivenCommand| {
            let mut receipt = trial.command(given, rights).receipt;
            if let Ok(Command::Squad(order)) = &given.command
                && let Some(squad) = trial.standing.squad(&order.name)
            {
                receipt.units = squad.units(&trial.world).map(|unit| unit.id).collect();
            }
            Foreseen { receipt, places: trial.places_in(&json!(given.command.as_ref().ok())) }
        };
        commands.iter().map(foresee).collect()
    }

    /// At any depth, since jobs and their lists name places too.
    fn places_in(&self, part: &Value) -> Vec<Pos> {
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

//! Finds the words in a plan that could never mean anything. Units that do not exist yet are no mistake.

use super::conditions::{Figure, Test, Trigger};
use crate::game::{Game, places};
use serde::Deserialize;
use serde_json::Value;
use spec::input::unknown;
use spec::select::{Filter, Place, Selector, Term};
use spec::tools::{Force, ForcePart};
use spec::{Result, fail};

impl Game {
    pub(in crate::game) fn check_trigger(&self, trigger: &Trigger) -> Result<()> {
        match &trigger.test {
            Test::Figure { figure: Figure::Units { units, .. } | Figure::Enemies { enemies: units, .. }, .. } => {
                units.terms().iter().try_for_each(|term| self.check_term(term))
            }
            Test::Figure { figure: Figure::Chance { units, against }, .. } => {
                self.check_force(units).and_then(|()| self.check_force(against))
            }
            Test::Squad { name, .. } => self.standing.named_squad(name).map(drop),
            Test::Attacked { place, .. } => self.check_place(place),
            Test::Done { plan, step } => match self.plan(plan).map(|plan| plan.stages.len()) {
                None => Err(unknown("plan", plan, self.plans.iter().map(|plan| &plan.name))),
                Some(steps) if step.is_some_and(|step| !(1..=steps).contains(&step)) => {
                    fail!(Invalid, "the steps of plan {plan} are 1 to {steps}")
                }
                Some(_) => Ok(()),
            },
            _ => Ok(()),
        }
    }

    /// `part` is a command as it has been read, or anything inside one.
    pub(in crate::game) fn check_names(&self, part: &Value) -> Result<()> {
        if let Value::Array(items) = part {
            return items.iter().try_for_each(|item| self.check_names(item));
        }
        for (key, value) in part.as_object().into_iter().flatten() {
            match (key.as_str(), Selector::deserialize(value), Place::deserialize(value)) {
                ("units" | "unit_id" | "target_id" | "guard_id" | "repair_id", Ok(selector), _) => {
                    selector.terms().iter().try_for_each(|term| self.check_term(term))?;
                }
                ("at" | "via" | "advance_to" | "wave_from" | "fall_back_to", _, Ok(place)) => {
                    self.check_place(&place)?
                }
                ("build_def_name", _, Ok(Place::Name(name))) => drop(self.world.board.catalog.named(&name)?),
                ("with" | "behind", _, Ok(Place::Name(name))) => drop(self.standing.named_squad(&name)?),
                ("list" | "mix", ..) => {
                    for name in value.as_array().into_iter().flatten().filter_map(|item| item["name"].as_str()) {
                        self.check_term(&Term::Word(name.to_owned()))?;
                    }
                    self.check_names(value)?;
                }
                _ => self.check_names(value)?,
            }
        }
        Ok(())
    }

    fn check_term(&self, term: &Term) -> Result<()> {
        let Term::Filter(filter) = term else { return self.select([term], false).map(drop) };
        let near = filter.near.as_ref().map(|near| self.check_place(near).map(|()| self.world.base().into()));
        let anywhere = Filter { near: near.transpose()?, ..(**filter).clone() };
        self.select([&Term::Filter(anywhere.into())], false).map(drop)
    }

    fn check_place(&self, place: &Place) -> Result<()> {
        match place {
            Place::Name(name) if self.standing.squad(name).is_some() || places::is_known(&self.world, name) => Ok(()),
            _ => self.locate(place).map(drop),
        }
    }

    fn check_force(&self, force: &Force) -> Result<()> {
        match force {
            Force::One(Term::Word(word)) if places::is_known(&self.world, word) => Ok(()),
            Force::One(term) => self.check_term(term),
            Force::Many(parts) => parts.iter().try_for_each(|part| match part {
                ForcePart::Term(term) => self.check_term(term),
                ForcePart::Number(_) => Ok(()),
            }),
        }
    }
}

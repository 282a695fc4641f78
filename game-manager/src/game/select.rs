//! Finds the units that a player means.

use super::Game;
use super::catalog::Kind;
use super::world::{Enemy, Unit};
use spec::input::{self, fold, unknown};
use spec::observation::Role;
use spec::select::{Filter, Selector, Term};
use spec::{DefId, Pos, Result, UnitId, fail};
use std::collections::BTreeSet;

const DEFAULT_RADIUS: f32 = 600.0;
/// Each is a search through every unit.
const MOST_SEARCHES: usize = 64;
const ROLE_WORDS: &str = "all idle army builder building commander constructor caretaker factory mex \
                          energy radar turret raider scout skirmisher riot assault artillery anti_air \
                          fighter bomber bomb disabler transport support superweapon aircraft";

/// A set of kinds that one word names.
enum Class {
    All,
    Army,
    Builders,
    Buildings,
    Aircraft,
    Role(Role),
    Def(DefId),
}

impl Class {
    /// Singular or plural.
    fn of_role(word: &str) -> Option<Self> {
        let word = fold(word);
        let forms = [
            word.clone(),
            word.replace("ies", "y"),
            word.trim_end_matches('s').into(),
            word.trim_end_matches("es").into(),
        ];
        forms.into_iter().find_map(|form| match form.as_str() {
            "all" => Some(Self::All),
            "army" => Some(Self::Army),
            "builder" => Some(Self::Builders),
            "building" => Some(Self::Buildings),
            "aircraft" => Some(Self::Aircraft),
            _ => input::parse(form.into()).ok().map(Self::Role),
        })
    }

    /// Such words are natural names for squads.
    fn gives_way_to_a_squad(&self) -> bool {
        matches!(self, Self::Aircraft)
            || matches!(self, Self::Role(role) if (Role::Fighter..Role::Other).contains(role))
    }

    fn holds(&self, kind: &Kind) -> bool {
        match self {
            Self::All => true,
            Self::Army => kind.is_army(),
            Self::Builders => kind.is_builder() && kind.is_worker() && !kind.makes_units(),
            Self::Aircraft => kind.def.flies,
            Self::Buildings => !kind.is_mobile(),
            Self::Role(role) => kind.role == *role,
            Self::Def(def) => kind.def.id == *def,
        }
    }
}

/// Whether a selector would read the word as something other than a squad.
pub fn is_reserved(game: &Game, word: &str) -> bool {
    ["idle", "none"].contains(&fold(word).as_str())
        || Class::of_role(word).is_some_and(|class| !class.gives_way_to_a_squad())
        || game.world.board.catalog.all().any(|kind| kind.name() == word)
}

/// Whether the word takes in every unit of this role.
pub fn names_role(game: &Game, word: &str, role: Role) -> bool {
    let kinds = game.world.board.catalog.playable();
    Class::of_role(word).is_some_and(|class| kinds.iter().all(|kind| kind.role != role || class.holds(kind)))
}

fn limited<'a>(terms: impl IntoIterator<Item = &'a Term>) -> Result<Vec<&'a Term>> {
    let terms: Vec<&Term> = terms.into_iter().collect();
    if terms.iter().filter(|term| !matches!(term, Term::Id(_))).count() > MOST_SEARCHES {
        fail!(Invalid, "a selector has at most {MOST_SEARCHES} words and filters");
    }
    Ok(terms)
}

/// A filter with its names looked up.
struct Test {
    classes: Vec<Class>,
    near: Option<(Pos, f32)>,
}

impl Test {
    fn passes(&self, kind: Option<&Kind>, pos: Pos) -> bool {
        let holds = |class: &Class| kind.map_or(matches!(class, Class::All), |kind| class.holds(kind));
        self.classes.iter().all(holds) && self.near.is_none_or(|(centre, radius)| centre.distance(pos) <= radius)
    }
}

/// The own units chosen, and the ids named that are not among them.
#[derive(Default)]
pub struct Selection {
    pub units: Vec<UnitId>,
    pub missing: Vec<UnitId>,
}

impl Game {
    /// Words and filters leave out unfinished units, unless `unfinished` is set.
    pub(super) fn select<'a>(&self, terms: impl IntoIterator<Item = &'a Term>, unfinished: bool) -> Result<Selection> {
        let mut selection = Selection::default();
        let mut seen = BTreeSet::new();
        for term in limited(terms)? {
            let ids = match term {
                Term::Id(id) => vec![*id],
                Term::Word(word) => self.filter_units(&self.word_filter(word)?, unfinished)?,
                Term::Filter(filter) => self.filter_units(filter, unfinished)?,
            };
            for id in ids.into_iter().filter(|id| seen.insert(*id)) {
                let known = self.world.units.contains_key(&id);
                if known { &mut selection.units } else { &mut selection.missing }.push(id);
            }
        }
        Ok(selection)
    }

    pub(super) fn select_enemies(&self, selector: &Selector) -> Result<Vec<&Enemy>> {
        let mut chosen = BTreeSet::new();
        for term in limited(selector.terms())? {
            let filter = match term {
                Term::Id(id) => Filter { ids: Some(vec![*id]), ..Filter::default() },
                Term::Word(word) => self.word_filter(word)?,
                Term::Filter(filter) => (**filter).clone(),
            };
            let test = self.test(&filter)?;
            let mut found: Vec<&Enemy> = (self.world.enemies.values())
                .filter(|enemy| filter.ids.as_ref().is_none_or(|ids| ids.contains(&enemy.id)))
                .filter(|enemy| test.passes(self.world.enemy_kind(enemy), enemy.pos))
                .collect();
            if let Some((centre, _)) = test.near {
                found.sort_by_key(|enemy| enemy.pos.distance(centre) as u32);
            }
            let most = filter.count.map_or(usize::MAX, |count| count as usize);
            chosen.extend(found.iter().take(most).map(|enemy| enemy.id));
        }
        Ok(chosen.iter().map(|id| &self.world.enemies[id]).collect())
    }

    /// Why an id is not one of our units. It says no more than the seat knows.
    pub(super) fn explain_missing(&self, id: UnitId) -> String {
        let why = if self.world.enemies.get(&id).is_some_and(|enemy| enemy.present) {
            "is an enemy's"
        } else if self.world.dead.contains_key(&id) {
            "is dead"
        } else {
            "is not one of your living units"
        };
        format!("unit {id} {why}; game_observe with view \"units\" lists yours")
    }

    fn word_filter(&self, word: &str) -> Result<Filter> {
        let (mut filter, owned) = (Filter::default(), Some(word.to_owned()));
        if fold(word) == "idle" {
            filter.idle = Some(true);
        } else if self.standing.squad(word).is_some() {
            filter.squad = owned;
        } else if Class::of_role(word).is_some() {
            filter.role = owned;
        } else if self.world.board.catalog.find(word).is_some() {
            filter.name = owned;
        } else {
            let defs = self.world.units.values().map(|unit| self.world.kind(unit).name());
            let squads = self.standing.squads.iter().map(|squad| squad.name.as_str());
            let words: BTreeSet<&str> = ROLE_WORDS.split_whitespace().chain(squads).chain(defs).collect();
            return Err(unknown("role, squad or def name", word, words));
        }
        Ok(filter)
    }

    fn test(&self, filter: &Filter) -> Result<Test> {
        let mut classes = Vec::new();
        if let Some(name) = &filter.name {
            classes.push(Class::Def(self.world.board.catalog.named(name)?.def.id));
        }
        if let Some(role) = &filter.role {
            classes.push(Class::of_role(role).ok_or_else(|| unknown("role", role, ROLE_WORDS.split_whitespace()))?);
        }
        if filter.radius.is_some() && filter.near.is_none() {
            fail!(Invalid, "a selector's `radius` needs `near`");
        }
        let radius = filter.radius.unwrap_or(if filter.count.is_some() { f32::MAX } else { DEFAULT_RADIUS });
        let centre = filter.near.as_ref().map(|place| self.locate(place)).transpose()?;
        Ok(Test { classes, near: centre.map(|centre| (centre, radius)) })
    }

    fn filter_units(&self, filter: &Filter, unfinished: bool) -> Result<Vec<UnitId>> {
        let (world, test) = (&self.world, self.test(filter)?);
        let squad = match filter.squad.as_deref() {
            None => None,
            Some(name) if fold(name) == "none" => Some(None),
            Some(name) => Some(Some(self.standing.named_squad(name)?.name.as_str())),
        };
        let squad_of = |unit: &Unit| self.standing.squad_of(unit.id).map(|squad| squad.name.as_str());
        let mut found: Vec<&Unit> = (world.units.values())
            .filter(|unit| unfinished || unit.is_finished())
            .filter(|unit| filter.ids.as_ref().is_none_or(|ids| ids.contains(&unit.id)))
            .filter(|unit| test.passes(Some(world.kind(unit)), unit.pos))
            .filter(|unit| filter.idle.is_none_or(|idle| world.is_idle(unit) == idle))
            .filter(|unit| squad.is_none_or(|squad| squad_of(unit) == squad))
            .collect();
        if let Some(count) = filter.count {
            found.sort_by_key(|unit| match test.near {
                Some((centre, _)) => unit.pos.distance(centre) as u32,
                None => u32::from(!world.is_idle(unit)),
            });
            found.truncate(count as usize);
        }
        Ok(found.iter().map(|unit| unit.id).collect())
    }
}

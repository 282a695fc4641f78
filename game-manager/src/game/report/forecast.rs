//! The answer of `game_forecast`: who would fight, how it would go, and what would change that.

use crate::game::catalog::Kind;
use crate::game::forecast::{self, APART, Forecast, Troop};
use crate::game::text::some_of;
use crate::game::world::World;
use crate::game::{Game, counters};
use spec::geometry::cheapest;
use spec::select::{Filter, Place, Selector, Term};
use spec::tools::{Force, ForcePart, ForecastChange, ForecastView};
use spec::{Frame, Pos, Result, SECOND, UnitId, fail};
use std::collections::BTreeMap;

/// Around a place.
const RADIUS: f32 = 900.0;
const MOST_KINDS: usize = 32;
const MOST_OF_A_KIND: u32 = 5000;
/// Help is tried for this share of the stronger side's metal.
const HELP: f32 = 0.3;

#[derive(Clone, Copy, PartialEq)]
enum Whose {
    Ours,
    Theirs,
}

struct Army<'a> {
    troops: Vec<Troop<'a>>,
    /// It stands on the map, and is no mere list.
    is_real: bool,
}

pub fn view(game: &Game, units: &Force, against: &Force) -> Result<ForecastView> {
    let ours = army(game, units, Whose::Ours).map_err(|why| why.context("units"))?;
    let theirs = army(game, against, Whose::Theirs).map_err(|why| why.context("against"))?;
    let counts = |army: &Army| {
        let mut counts: BTreeMap<String, f32> = BTreeMap::new();
        for troop in &army.troops {
            let is_guess = game.world.enemies.values().any(|enemy| enemy.def.is_none() && enemy.pos == troop.pos);
            let (name, count) = match army.is_real && is_guess {
                true => (format!("unknown on radar (taken for {})", troop.kind.short_name()), 1.0),
                false => (troop.kind.short_name().into(), troop.count),
            };
            *counts.entry(name).or_default() += count;
        }
        counts.into_iter().map(|(name, count)| (name, count.ceil() as u32)).collect()
    };
    let (units, against) = (counts(&ours), counts(&theirs));
    let (ours, theirs) = positions(ours, theirs);
    let result = forecast::fight(&ours, &theirs);
    Ok(ForecastView {
        win_chance: hundredths(result.win_chance),
        odds: hundredths(result.odds),
        metal_lost: result.lost.round(),
        metal_killed: result.killed.round(),
        seconds: result.seconds.round(),
        units,
        against,
        changes: changes(&game.world, &ours, &theirs, result),
    })
}

/// `None` if either side is not known. A place that has just been seen to be empty is won.
pub fn win_chance(game: &Game, units: &Force, against: &Force) -> Option<f32> {
    const FRESH: Frame = 60 * SECOND;
    let (world, ours) = (&game.world, army(game, units, Whose::Ours).ok()?);
    let Ok(theirs) = army(game, against, Whose::Theirs) else {
        let seen = world.last_seen(place(game, &parts_of(against), Whose::Theirs).ok()??)?;
        return (world.frame - seen < FRESH).then_some(1.0);
    };
    let (ours, theirs) = positions(ours, theirs);
    Some(forecast::fight(&ours, &theirs).win_chance)
}

pub fn text(view: &ForecastView) -> String {
    let names = |counts: &BTreeMap<String, u32>| {
        some_of(counts.iter().map(|(name, count)| format!("{count} {name}")), 12, ", ")
    };
    let mut lines = vec![
        format!("{} against {}", names(&view.units), names(&view.against)),
        format!(
            "Win chance {:.0}% (odds {:.2}): you lose {:.0} metal and kill {:.0}, in {:.0} s.",
            view.win_chance * 100.0,
            view.odds,
            view.metal_lost,
            view.metal_killed,
            view.seconds
        ),
    ];
    let change =
        |it: &ForecastChange| format!("{}: {:.0}%, losing {:.0}", it.change, it.win_chance * 100.0, it.metal_lost);
    lines.extend(view.changes.iter().map(change));
    lines.join("\n")
}

/// For a squad's line.
pub fn in_brief(forecast: &Forecast) -> String {
    let chance = (forecast.win_chance * 20.0).round() * 5.0;
    let [lost, killed] = [forecast.lost, forecast.killed].map(|metal| (metal / 10.0).round() * 10.0);
    format!("{chance:.0}% to win, losing {lost:.0}, killing {killed:.0}")
}

fn hundredths(value: f32) -> f32 {
    (value * 100.0).round() / 100.0
}

fn parts_of(force: &Force) -> Vec<ForcePart> {
    match force {
        Force::Many(parts) => parts.clone(),
        Force::One(term) => vec![ForcePart::Term(term.clone())],
    }
}

fn army<'a>(game: &'a Game, force: &Force, whose: Whose) -> Result<Army<'a>> {
    let (world, parts) = (&game.world, parts_of(force));
    if let Some(troops) = listed(world, &parts)? {
        return Ok(Army { troops, is_real: false });
    }
    let mut troops: Vec<Troop> = match (place(game, &parts, whose)?, whose) {
        (Some(pos), Whose::Ours) => world.friends_at(pos, RADIUS, |_| true).collect(),
        (Some(pos), Whose::Theirs) => {
            let near = world.enemies.values().filter(|it| it.pos.distance(pos) < RADIUS && !it.moved_on);
            near.filter_map(|enemy| world.enemy_troop(enemy)).collect()
        }
        (None, _) => selected(game, parts, whose)?,
    };
    if troops.iter().any(|troop| troop.kind.fights()) {
        troops.retain(|troop| troop.kind.fights());
    }
    match (troops.is_empty(), whose) {
        (true, Whose::Ours) => {
            fail!(NotFound, "that is none of your finished units; a list of {{name, count}} names any")
        }
        (true, Whose::Theirs) => fail!(NotFound, "no such enemy is known; scout, or give a list of {{name, count}}"),
        (false, _) => Ok(Army { troops, is_real: true }),
    }
}

/// `None` unless every part is a name and a count, and no more.
fn listed<'a>(world: &'a World, parts: &[ForcePart]) -> Result<Option<Vec<Troop<'a>>>> {
    let entry = |part: &ForcePart| {
        let ForcePart::Term(Term::Filter(filter)) = part else { return None };
        let plain = Filter { name: filter.name.clone(), count: filter.count, ..Filter::default() };
        filter.name.clone().zip(filter.count).filter(|_| plain == **filter)
    };
    let Some(entries) = parts.iter().map(entry).collect::<Option<Vec<_>>>() else { return Ok(None) };
    if entries.len() > MOST_KINDS || entries.iter().any(|(_, count)| *count > MOST_OF_A_KIND) {
        fail!(Invalid, "a list has at most {MOST_KINDS} kinds, and {MOST_OF_A_KIND} of each");
    }
    if entries.iter().all(|(_, count)| *count == 0) {
        fail!(Invalid, "the list has no units");
    }
    let troop = |(name, count): (String, u32)| Ok(Troop::fresh(world.board.catalog.named(&name)?, count as f32));
    entries.into_iter().filter(|(_, count)| *count > 0).map(troop).collect::<Result<_>>().map(Some)
}

/// A word is a place unless it names units of that side, and two numbers are unless both are the ids of such units.
fn place(game: &Game, parts: &[ForcePart], whose: Whose) -> Result<Option<Pos>> {
    let is_known = |id: f32| match whose {
        Whose::Ours => game.world.units.contains_key(&UnitId(id as i32)),
        Whose::Theirs => game.world.enemies.contains_key(&UnitId(id as i32)),
    };
    match parts {
        [ForcePart::Number(x), ForcePart::Number(z)] if !(is_known(*x) && is_known(*z)) => {
            game.locate(&Place::Pair([*x, *z])).map(Some)
        }
        [ForcePart::Term(term @ Term::Word(word))] => {
            let is_our_squad = whose == Whose::Theirs && game.standing.squad(word).is_some();
            let as_place = game.locate(&Place::Name(word.clone()));
            match game.select([term], false) {
                Ok(_) if !is_our_squad => Ok(None),
                Err(why) if as_place.is_err() => {
                    Err(why.advise("a place, such as \"enemy_base\" or \"C4\", will do too"))
                }
                _ => as_place.map(Some),
            }
        }
        _ => Ok(None),
    }
}

fn selected(game: &Game, parts: Vec<ForcePart>, whose: Whose) -> Result<Vec<Troop<'_>>> {
    let world = &game.world;
    let term = |part| match part {
        ForcePart::Number(id) => Term::Id(UnitId(id as i32)),
        ForcePart::Term(term) => term,
    };
    let selector = Selector::Many(parts.into_iter().map(term).collect());
    Ok(match whose {
        Whose::Ours => {
            game.select(selector.terms(), false)?.units.iter().map(|id| world.troop(&world.units[id])).collect()
        }
        Whose::Theirs => {
            game.select_enemies(&selector)?.into_iter().filter_map(|enemy| world.enemy_troop(enemy)).collect()
        }
    })
}

/// Armies that are in touch fight from where they stand. Otherwise ours comes gathered, at theirs as it stands within
/// its own bounds.
fn positions<'a>(ours: Army<'a>, theirs: Army<'a>) -> (Vec<Troop<'a>>, Vec<Troop<'a>>) {
    let is_near = |troop: &Troop| theirs.troops.iter().any(|other| other.pos.distance(troop.pos) < APART);
    if ours.is_real && theirs.is_real && ours.troops.iter().any(is_near) {
        return (forecast::grouped(ours.troops), forecast::grouped(theirs.troops));
    }
    let middle = |army: &Army| Pos::mean(army.troops.iter().map(|troop| troop.pos)).unwrap_or_default();
    let field = middle(&theirs);
    let from = if ours.is_real && theirs.is_real { middle(&ours) } else { field - Pos::new(APART, 0.0) };
    let drawn_in = |troop: &Troop<'a>| Troop {
        pos: field.towards(troop.pos, field.distance(troop.pos).min(RADIUS / 2.0)),
        ..*troop
    };
    (
        forecast::gathered(&ours.troops, field.towards(from, APART)),
        forecast::grouped(theirs.troops.iter().map(drawn_in)),
    )
}

/// The best help that we can make, the enemy's kind that matters most, and gathering first if we are strung out.
fn changes<'a>(world: &'a World, ours: &[Troop<'a>], theirs: &[Troop<'a>], now: Forecast) -> Vec<ForecastChange> {
    let leader = cheapest(ours, |troop| -troop.worth()).map_or(Pos::default(), |troop| troop.pos);
    let metal = forecast::worth(ours).max(forecast::worth(theirs)) * HELP;
    let with = |kind: &'a Kind| {
        let help = Troop { pos: leader, ..Troop::fresh(kind, (metal / kind.def.cost).round()) };
        let result = forecast::fight(&forecast::grouped(ours.iter().copied().chain([help])), theirs);
        // Were it not for this, rounding up would win.
        let merit = result.odds * (forecast::worth(ours) + help.worth());
        (merit, format!("With {} more {} ({:.0} metal)", help.count, kind.name(), help.worth()), result)
    };
    let is_help = |kind: &&Kind| {
        kind.is_mobile()
            && kind.def.cost < metal * 1.5
            && Troop::fresh(kind, 1.0).depth <= theirs[0].depth.max(0.0) * 10.0
    };
    let help = cheapest(counters::available(world).filter(is_help).map(with), |trial| trial.0);
    let without = |troop: &Troop| {
        let rest: Vec<Troop> = theirs.iter().copied().filter(|other| other.kind.def.id != troop.kind.def.id).collect();
        let result = Some(forecast::fight(ours, &rest)).filter(|_| !rest.is_empty())?;
        Some((result.odds, format!("Without their {}", troop.kind.short_name()), result))
    };
    let key = cheapest(theirs.iter().filter_map(without), |trial| trial.0);
    let is_strung_out = ours.iter().any(|troop| troop.kind.is_mobile() && troop.pos.distance(leader) > RADIUS / 2.0);
    let together = || {
        let moved =
            ours.iter().map(|troop| Troop { pos: if troop.kind.is_mobile() { leader } else { troop.pos }, ..*troop });
        (0.0, "Gathered first".to_owned(), forecast::fight(&forecast::grouped(moved), theirs))
    };
    let mut trials: Vec<_> = [help, key, is_strung_out.then(together)].into_iter().flatten().collect();
    trials.retain(|(.., result)| result.odds < now.odds * 0.95);
    trials.sort_by(|a, b| a.2.odds.total_cmp(&b.2.odds));
    let view = |(_, change, result): (f32, String, Forecast)| ForecastChange {
        change,
        win_chance: hundredths(result.win_chance),
        metal_lost: result.lost.round(),
    };
    trials.into_iter().map(view).collect()
}

//! Unit facts, as the running game defines them.

use super::text::fit;
use crate::game::catalog::{Catalog, Kind};
use crate::game::dialect::DEFAULT_FACTORY;
use crate::game::world::World;
use spec::input::{fold, unknown, word};
use spec::observation::{CatalogView, DefView, Role};

/// The kinds that a query means. Without one: what we have and can build, and the first factory's units.
pub fn matching<'a>(world: &'a World, query: Option<&str>) -> Result<Vec<&'a Kind>, String> {
    let catalog = &world.board.catalog;
    let playable = catalog.playable();
    let Some(query) = query else {
        let mut makers: Vec<&Kind> = world.units.values().map(|unit| world.kind(unit)).collect();
        makers.extend(catalog.find(DEFAULT_FACTORY).filter(|_| world.with_role(Role::Factory).next().is_none()));
        makers.sort_by_key(|kind| kind.def.id);
        makers.dedup_by_key(|kind| kind.def.id);
        let relevant = |kind: &&Kind| makers.iter().any(|maker| maker.def.id == kind.def.id || maker.builds(kind));
        let mut kinds: Vec<&Kind> = playable.into_iter().filter(relevant).collect();
        kinds.sort_by_key(|kind| (!kind.is_mobile(), kind.def.cost as u32));
        return Ok(kinds);
    };
    let folded = fold(query);
    if let Some(kind) = catalog.find(query) {
        return Ok(std::iter::once(kind).chain(catalog.options(kind)).collect());
    }
    let fits = |kind: &&Kind| {
        let texts = [kind.name(), &kind.def.human_name, &kind.def.tooltip, &word(kind.role)];
        folded == "all" || texts.iter().any(|text| fold(text).contains(&folded))
    };
    let found: Vec<&Kind> = playable.iter().copied().filter(fits).collect();
    if found.is_empty() { Err(unknown("unit", query, playable.into_iter().map(Kind::name))) } else { Ok(found) }
}

/// `brief` leaves out the game's own description.
pub fn line(kind: &Kind, brief: bool) -> String {
    let def = &kind.def;
    let figure = |label: &str, value: f32| (value > 0.0).then(|| format!("{label} {value:.0}"));
    let parts = [
        figure("cost", def.cost),
        figure("hp", def.health),
        figure("speed", def.speed),
        figure("range", kind.range),
        figure("dps", kind.damage_per_second),
        figure("build", def.build_power),
        (kind.energy > 0.0).then(|| format!("energy +{}", kind.energy)),
        figure("radar", def.radar),
    ];
    let parts: Vec<String> = parts.into_iter().flatten().collect();
    let about = if brief { String::new() } else { format!(". {}: {}", def.human_name, def.tooltip) };
    format!("{} ({}) {}{about}", def.name, word(kind.role), parts.join(", "))
}

pub fn text(kinds: &[&Kind]) -> String {
    const DESCRIBED: usize = 24;
    let lines = kinds.iter().map(|kind| line(kind, kinds.len() > DESCRIBED));
    let hint = kinds
        .iter()
        .skip(1)
        .any(|kind| kind.role == Role::Factory)
        .then(|| "Give a factory as `name` to see what it makes.".to_owned());
    fit(lines.chain(hint), "narrow it with `name`, such as a role or a factory")
}

pub fn json(catalog: &Catalog, kinds: &[&Kind]) -> CatalogView {
    let view = |kind: &&Kind| DefView {
        id: kind.def.id,
        name: kind.def.name.clone(),
        human_name: kind.def.human_name.clone(),
        description: kind.def.tooltip.clone(),
        role: kind.role,
        cost: kind.def.cost,
        health: kind.def.health,
        speed: kind.def.speed,
        range: kind.range,
        damage_per_second: kind.damage_per_second.round(),
        sight: kind.def.sight,
        build_power: kind.def.build_power,
        energy: kind.energy,
        builds: catalog.options(kind).map(|option| option.name().to_owned()).collect(),
    };
    CatalogView { units: kinds.iter().map(view).collect() }
}

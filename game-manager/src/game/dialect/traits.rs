//! What a def's custom params say that it can do, or needs.

use super::{flag, number};
use spec::link::Def;

const AVERAGE_WIND: f32 = 1.2;
const ANY_MASS: f32 = 10_000.0;

#[derive(Clone, Default)]
pub struct Traits {
    /// Made each second.
    pub energy: f32,
    pub grid_range: f32,
    /// The energy that its grid must make for it to fire.
    pub needs_grid: f32,
    /// It makes units inside itself, from a queue.
    pub has_yard: bool,
    /// It puts up units on the ground around it, as a builder does buildings.
    pub is_hub: bool,
    /// It can be the commander's free factory.
    pub is_free: bool,
    /// The factory beside which a plate works.
    pub plate_of: Option<String>,
    pub is_pad: bool,
    pub needs_ammo: bool,
    pub jumps: bool,
    /// In a fight the game moves it by itself, to keep its range and to dodge.
    pub has_tactics: bool,
    pub hides_others: bool,
    pub teleports: bool,
    /// On newer engines the game gives transports no limit of mass, and keeps this rule itself.
    pub lifts_only_light: bool,
    pub is_heavy_cargo: bool,
}

pub fn of(def: &Def) -> Traits {
    let (is, amount) = (|name| flag(&def.params, name), |name| number(&def.params, name).unwrap_or(0.0));
    let makes_units = def.speed == 0.0 && def.build_power > 0.0 && !def.build_options.is_empty();
    Traits {
        energy: if is("windgen") { AVERAGE_WIND } else { amount("income_energy") },
        grid_range: amount("pylonrange"),
        needs_grid: amount("neededlink"),
        has_yard: makes_units && !is("isfakefactory") && !is("like_structure"),
        is_hub: makes_units && is("isfakefactory"),
        is_free: is("ploppable"),
        plate_of: def.params.get("child_of_factory").cloned(),
        is_pad: is("ispad"),
        needs_ammo: is("requireammo") || is("reammoseconds"),
        jumps: is("canjump") && def.speed > 0.0,
        has_tactics: false,
        hides_others: is("area_cloak"),
        teleports: is("teleporter"),
        lifts_only_light: is("islighttransport") || def.hold.is_some_and(|hold| hold.mass < ANY_MASS),
        is_heavy_cargo: is("requireheavytrans"),
    }
}

/// Zero-K has tactics for every unit. The practice game has them for those that it marks.
pub fn with_tactics(defs: &[Def]) -> Vec<bool> {
    let is_marked = |def: &Def| flag(&def.params, "keeps_distance");
    let marks_some = defs.iter().any(is_marked);
    // Those that chase everything have to stand still to fire.
    let has_them = |def: &Def| is_marked(def) || !(marks_some || flag(&def.params, "chase_everything"));
    defs.iter().map(|def| def.speed > 0.0 && has_them(def)).collect()
}

pub fn is_start_unit(def: &Def) -> bool {
    def.params.contains_key("ai_start_unit")
}

pub fn is_commander(def: &Def) -> bool {
    def.params.contains_key("commtype") || is_start_unit(def)
}

/// Whether the game lets it build this option of its only at times, and another builds it always. A commander may list
/// every factory's units, of which it makes one at a time, and a caretaker the striders, which need a hub beside it.
pub fn is_conditional(builder: &Def, option: &Def) -> bool {
    let gated = builder.params.get("strider_gated").map_or("", String::as_str);
    (flag(&builder.params, "field_factory") && option.speed > 0.0) || gated.split(' ').any(|name| name == option.name)
}

/// The names of the defs that it can turn into.
pub fn morphs(def: &Def) -> impl Iterator<Item = &str> {
    let targets = def.params.iter().filter(|(key, _)| key.starts_with("morphto"));
    targets.map(|(_, name)| name.as_str())
}

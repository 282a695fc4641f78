//! Everything that is particular to Zero-K, which the practice game imitates.

use spec::Pos;
use spec::geometry::cheapest;
use spec::link::{Def, Init, Resource, SeatTick, Setup};
use spec::observation::{Economy, Flow, Role};

pub const DEFAULT_COMMANDER: &str = "dyntrainer_strike_base";
pub const DEFAULT_FACTORY: &str = "factorycloak";
/// The buildings that a briefing introduces.
pub const BASIC_BUILDINGS: [&str; 5] = ["staticmex", "energysolar", "staticradar", "turretlaser", "staticcon"];
pub const DEFAULT_GENERATOR: &str = "energysolar";
pub const DEFAULT_TURRET: &str = "turretlaser";

/// Command ids: the engine's, then Zero-K's.
pub mod cmd {
    pub const STOP: u16 = 0;
    pub const MOVE: u16 = 10;
    pub const PATROL: u16 = 15;
    pub const FIGHT: u16 = 16;
    pub const ATTACK: u16 = 20;
    pub const GUARD: u16 = 25;
    pub const REPAIR: u16 = 40;
    pub const FIRE_STATE: u16 = 45;
    pub const MOVE_STATE: u16 = 50;
    pub const SELF_DESTRUCT: u16 = 65;
    pub const RECLAIM: u16 = 90;
    pub const REPEAT: u16 = 115;

    pub const CLEAR_FACTORY: u16 = 13954;
    pub const RAW_MOVE: u16 = 31109;
    /// The move that the game puts in front of a build order.
    pub const RAW_BUILD: u16 = 31110;
    pub const MORPH: u16 = 31210;
    pub const PRIORITY: u16 = 34220;
    pub const RETREAT: u16 = 34223;
    pub const WANT_ACTIVE: u16 = 35667;
    pub const JUMP: u16 = 38521;
}

/// The health percentages of the retreat states, in order.
pub const RETREAT_HEALTH: [u8; 4] = [0, 30, 65, 99];
/// A new retreat zone this near an old one removes it instead.
pub const HAVEN_RADIUS: f32 = 160.0;
const HIDDEN_STORAGE: f32 = 10_000.0;
/// What storage reads when the game's rules did not load.
const STORAGE_WITHOUT_RULES: f32 = 1_000_000.0;
const TEAM_PARAMS: [&str; 9] = [
    "OD_energyIncome",
    "extraMetalPull",
    "extraEnergyPull",
    "OD_metalBase",
    "OD_metalOverdrive",
    "OD_metalMisc",
    "scenario_staged",
    "scenario_killed",
    "scenario_lost",
];
/// Metal a second. A side without a mex earns 6, and one that plays has averaged far more within two minutes.
pub const INCOME_WITHOUT_MEXES: f32 = 9.0;

/// A scenario's figures by the game's own count, whatever the seat saw.
#[derive(Debug, Clone, Copy, Default)]
pub struct Scoreboard {
    /// Metal a second, without reclaim.
    pub income: f32,
    /// The value of all the enemy's units, those still to come included.
    pub staged: f32,
    pub killed: f32,
    pub lost: f32,
}

fn team_param(tick: &SeatTick, name: &str) -> Option<f32> {
    *tick.team_params.get(TEAM_PARAMS.iter().position(|known| *known == name)?)?
}

pub fn scoreboard(tick: &SeatTick) -> Scoreboard {
    let param = |name| team_param(tick, name).unwrap_or(0.0);
    Scoreboard {
        income: param("OD_metalBase") + param("OD_metalOverdrive") + param("OD_metalMisc"),
        staged: param("scenario_staged"),
        killed: param("scenario_killed"),
        lost: param("scenario_lost"),
    }
}

pub fn is_idle_by_design(opponent: &str) -> bool {
    ["NullAI", "Null AI"].contains(&opponent)
}

/// Whether this AI is broken if it takes no metal spot.
pub fn lives_on_mexes(opponent: &str) -> bool {
    !is_idle_by_design(opponent) && opponent != spec::setup::SEAT && !opponent.starts_with("Chicken")
}

/// The opponents that have been seen to play on after a load.
pub fn survives_a_load(opponent: &str) -> bool {
    ["NullAI", "Null AI", "Seat", "CAI", "CircuitAI"].contains(&opponent) || opponent.starts_with("Sparring ")
}

/// `commander` is `None` for a game that comes from a save.
pub fn setup(init: &Init, commander: Option<&str>, lockstep: bool) -> Setup {
    Setup {
        lockstep,
        resumed: commander.is_none(),
        rules_messages: commander.map(|name| format!("ai_commander:{name}")).into_iter().collect(),
        start: commander.map(|_| start_position(init).unwrap_or(init.ground.size() * 0.5)),
        team_params: TEAM_PARAMS.map(String::from).into(),
        builder_flag: "facplop".into(),
        dead_flag: "isDead".into(),
    }
}

/// Beside the spot in our box that has the most metal near it and lies nearest the middle.
fn start_position(init: &Init) -> Option<Pos> {
    const NEIGHBOURHOOD: f32 = 700.0;
    const ROOM_FOR_A_MATE: f32 = 150.0;
    const STEP_TOWARDS_CENTRE: f32 = 75.0;
    let own = init.start_boxes.get(init.own_box?)?;
    let centre = init.ground.size() * 0.5;
    let inside = |pos| own.polygons.iter().any(|polygon| contains(polygon, pos));
    let worth = |pos: Pos| {
        let near = |spot: &spec::link::MetalSpot| spot.metal * (1.0 - spot.pos.distance(pos) / NEIGHBOURHOOD).max(0.0);
        init.spots.iter().map(near).sum::<f32>() - pos.distance(centre) / centre.length()
    };
    // Team-mates choose in turn, each away from those before.
    let team = init.team.0 as usize;
    let earlier_mates = init.sides.iter().take(team).filter(|side| Some(*side) == init.sides.get(team)).count();
    let mut taken: Vec<Pos> = Vec::new();
    for _ in 0..=earlier_mates {
        let is_free = |pos: Pos| taken.iter().all(|other| other.distance(pos) > ROOM_FOR_A_MATE);
        let spots = init.spots.iter().map(|spot| spot.pos).filter(|&pos| inside(pos) && is_free(pos));
        match cheapest(spots, |&pos| -worth(pos)) {
            Some(best) => taken.push(best),
            None => {
                return own
                    .recommended
                    .first()
                    .map(|first| first.towards(centre, earlier_mates as f32 * ROOM_FOR_A_MATE));
            }
        }
    }
    let best = *taken.last()?;
    let moved = best.towards(centre, STEP_TOWARDS_CENTRE);
    // The game silently replaces a position outside the box.
    Some(if inside(moved) { moved } else { best.towards(centre, -STEP_TOWARDS_CENTRE) })
}

fn contains(polygon: &[Pos], point: Pos) -> bool {
    let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
    let crossings = edges.filter(|(a, b)| {
        (a.z > point.z) != (b.z > point.z) && point.x < a.x + (point.z - a.z) / (b.z - a.z) * (b.x - a.x)
    });
    crossings.count() % 2 == 1
}

pub fn rules_failed(tick: &SeatTick) -> bool {
    tick.metal.storage == STORAGE_WITHOUT_RULES
}

pub fn economy(tick: &SeatTick) -> Economy {
    let param = |name| team_param(tick, name);
    let flow = |resource: Resource, income: Option<f32>, held_back: Option<f32>| {
        let tenths = |value: f32| (value.max(0.0) * 10.0).round() / 10.0;
        let storage = resource.storage % HIDDEN_STORAGE;
        Flow {
            stock: resource.stock.min(storage).round(),
            storage: storage.round(),
            income: tenths(income.unwrap_or(resource.income)),
            spend: tenths(resource.spend),
            demand: tenths(resource.demand + held_back.unwrap_or(0.0)),
        }
    };
    // The engine's energy income is only what overdrive leaves.
    Economy {
        metal: flow(tick.metal, None, param("extraMetalPull")),
        energy: flow(tick.energy, param("OD_energyIncome"), param("extraEnergyPull")),
    }
}

pub fn toggle_haven(pos: Pos, height: f32) -> String {
    format!("sethaven|{:.0}|{height:.0}|{:.0}", pos.x, pos.z)
}

fn number(def: &Def, param: &str) -> f32 {
    def.params.get(param).and_then(|value| value.parse().ok()).unwrap_or(0.0)
}

pub fn energy_income(def: &Def) -> f32 {
    const AVERAGE_WIND: f32 = 1.2;
    if def.params.contains_key("windgen") { AVERAGE_WIND } else { number(def, "income_energy") }
}

pub fn grid_range(def: &Def) -> f32 {
    number(def, "pylonrange")
}

pub fn can_jump(def: &Def) -> bool {
    number(def, "canjump") > 0.0
}

pub fn is_start_unit(def: &Def) -> bool {
    def.params.contains_key("ai_start_unit")
}

/// The names of the defs that it can turn into.
pub fn morphs(def: &Def) -> impl Iterator<Item = &str> {
    let targets = def.params.iter().filter(|(key, _)| key.starts_with("morphto"));
    targets.map(|(_, name)| name.as_str())
}

/// Range and damage a second. A commander's def lists every weapon that it could ever mount,
/// so it is given the figures of a starting one.
pub fn armament(def: &Def) -> (f32, f32) {
    const STARTING_COMMANDER: (f32, f32) = (300.0, 150.0);
    // Aiming aids are weapons that do next to no damage.
    let real = def.weapons.iter().filter(|weapon| weapon.damage_per_second > 1.0);
    if role(def) == Role::Commander && def.weapons.len() > 3 {
        return STARTING_COMMANDER;
    }
    real.fold((0.0, 0.0), |(range, damage), w| (w.range.max(range), damage + w.damage_per_second))
}

/// Defs have no role field; the tooltip and the def name give it away.
pub fn role(def: &Def) -> Role {
    let has = |param: &str| def.params.contains_key(param);
    let tooltip = def.tooltip.to_lowercase();
    let mobile = def.speed > 0.0;
    if has("commtype") || is_start_unit(def) {
        return Role::Commander;
    }
    if def.build_power > 0.0 && (!def.build_options.is_empty() || !mobile) {
        return match (mobile, def.build_options.is_empty()) {
            (true, _) => Role::Constructor,
            (false, false) if def.name.starts_with("factory") || def.build_range < 200.0 => Role::Factory,
            (false, _) => Role::Caretaker,
        };
    }
    if tooltip.contains("anti-air") {
        return Role::AntiAir;
    }
    if !mobile {
        return match () {
            () if has("ismex") || has("metal_extractor_mult") => Role::Mex,
            () if energy_income(def) > 0.0 => Role::Energy,
            () if def.name.starts_with("turret") => Role::Turret,
            () if def.weapons.iter().any(|weapon| weapon.damage_per_second > 1.0) => Role::Turret,
            () if def.radar > 0.0 => Role::Radar,
            () if grid_range(def) > 0.0 => Role::Pylon,
            () => Role::Other,
        };
    }
    let marks = [
        ("raid", Role::Raider),
        ("skirm", Role::Skirmisher),
        ("riot", Role::Riot),
        ("assault", Role::Assault),
        ("arty", Role::Artillery),
        ("artillery", Role::Artillery),
        ("scout", Role::Scout),
    ];
    let marked = |text: &str| marks.iter().find(|(mark, _)| text.contains(mark)).map(|mark| mark.1);
    marked(&def.name).or_else(|| marked(&tooltip)).unwrap_or(Role::Other)
}

//! The factory's mix, and where the squads go.

use super::{Orders, View, coarse};
use serde_json::{Value, json};
use spec::Pos;
use spec::observation::{Movement, Role};

const MAIN: &str = "main";
const ANTI_AIR: &str = "cloakaa";
/// The metal in enemy aircraft for which it keeps one.
const AIRCRAFT_FOR_ONE: f32 = 300.0;
const RAIDERS: &str = "harass";
/// Those that its main squad takes.
const LINE: [Role; 6] = [Role::Raider, Role::Scout, Role::Skirmisher, Role::Riot, Role::Assault, Role::Artillery];
const FIGHTERS: [Role; 9] = [
    Role::Raider,
    Role::Scout,
    Role::Skirmisher,
    Role::Riot,
    Role::Assault,
    Role::Artillery,
    Role::Disabler,
    Role::Bomb,
    Role::Other,
];

#[derive(Default)]
pub struct Army {
    pub attacking: bool,
}

impl Army {
    /// Returns the reason, for those who watch.
    pub fn decide(&mut self, view: &View, orders: &mut Orders) -> String {
        orders.keep("mix", json!({"type": "produce", "mix": mix(view)}));
        orders.keep(RAIDERS, json!({"type": "squad", "name": RAIDERS, "task": "raid", "fall_back_odds": 0.9}));
        let loose =
            view.0.units.iter().filter(|unit| unit.finished && unit.squad.is_none() && LINE.contains(&unit.role));
        let loose: Vec<_> = loose.map(|unit| unit.id).collect();
        if !loose.is_empty() {
            orders.give(json!({"type": "squad", "name": MAIN, "units": loose}));
        }
        let ours = view.0.squads.iter().find(|squad| squad.name == MAIN).map_or(0.0, |squad| squad.value);
        let theirs = view.enemy_value(&FIGHTERS);
        let needed = if self.attacking { (theirs * 0.9).max(800.0) } else { (theirs * 1.3).max(2500.0) };
        self.attacking = ours >= needed;
        let (mut order, plan) = match invaders(view, ours, self.attacking) {
            Some(pos) => (json!({"task": "attack", "at": pos, "radius": 900}), "meeting the invaders".into()),
            None if self.attacking => (json!({"task": "sweep"}), "attacking".into()),
            None => (
                json!({"task": "defend", "at": view.on_the_way(0.3), "radius": 1200}),
                format!("holding until it is worth {needed:.0}"),
            ),
        };
        for (key, value) in [("type", json!("squad")), ("name", json!(MAIN)), ("fall_back_odds", json!(1.2))] {
            order[key] = value;
        }
        orders.keep(MAIN, order);
        format!("The main squad is worth {ours:.0} against {theirs:.0} seen, so it is {plan}.")
    }
}

/// Where a force worth turning round for is, on our side of the map.
fn invaders(view: &View, ours: f32, attacking: bool) -> Option<Pos> {
    let (base, enemy_base) = (view.0.base, view.0.enemy_base);
    let inside: Vec<_> = (view.0.enemies.iter())
        .filter(|enemy| enemy.role.is_none_or(|role| FIGHTERS.contains(&role) || role == Role::Commander))
        .map(|enemy| (Pos::new(enemy.x, enemy.z), enemy.cost.unwrap_or(90.0)))
        .filter(|(pos, _)| pos.distance(base) < pos.distance(enemy_base) * 0.7)
        .collect();
    let value_near =
        |pos: Pos| inside.iter().filter(|(other, _)| other.distance(pos) < 600.0).map(|(_, cost)| cost).sum::<f32>();
    let (pos, _) = spec::geometry::cheapest(&inside, |(pos, _)| -value_near(*pos))?;
    (value_near(*pos) > ours * if attacking { 0.3 } else { 0.15 }).then(|| coarse(*pos))
}

fn mix(view: &View) -> Vec<Value> {
    let seconds = view.seconds();
    let constructors = (2 + seconds / 60).min(5);
    // In tenths of the enemy army seen, so that the order changes seldom.
    let share = |roles: &[Role]| (10.0 * view.enemy_value(roles) / (view.enemy_value(&FIGHTERS) + 400.0)) as u32;
    let main = |name: &str, weight: u32| json!({"name": name, "weight": weight, "squad": MAIN});
    let mut mix = vec![
        json!({"name": "cloakcon", "keep": 1}),
        json!({"name": "cloakraid", "keep": if seconds < 360 { 2 } else { 4 }, "squad": RAIDERS}),
        json!({"name": "cloakcon", "keep": constructors}),
    ];
    if seconds < 120 {
        mix.push(main("cloakraid", 1));
    } else {
        mix.extend([
            main("cloakskirm", 7 + share(&[Role::Riot, Role::Assault])),
            main("cloakriot", 2 + share(&[Role::Raider, Role::Scout]) / 2),
            main("cloakraid", 1 + share(&[Role::Skirmisher, Role::Artillery])),
        ]);
    }
    let aircraft = view.enemies().filter(|enemy| matches!(enemy.movement, Some(Movement::Gunship | Movement::Plane)));
    let anti_air = (aircraft.filter_map(|enemy| enemy.cost).sum::<f32>() / AIRCRAFT_FOR_ONE).ceil();
    if anti_air > 0.0 {
        mix.push(json!({"name": ANTI_AIR, "keep": anti_air as u32, "squad": MAIN}));
    }
    if view.enemy_value(&[Role::Turret]) > 500.0 {
        mix.push(main("cloakassault", 1));
    }
    mix
}

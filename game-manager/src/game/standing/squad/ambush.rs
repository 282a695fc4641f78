//! The task `ambush`: lie still and apart, which keeps a cloak on, and spring on what comes near.

use super::body::{Body, goes_for};
use super::helm::{Gait, Helm};
use crate::game::standing::{Circle, Output};
use crate::game::world::Enemy;
use spec::Pos;
use spec::geometry::cheapest;
use spec::observation::{Role, UnitState};

pub const DEFAULT_RADIUS: f32 = 350.0;
/// One bomb's blast would set off another that lay nearer.
const SPACING: f32 = 130.0;

/// Returns whether it has been sprung.
pub fn lie(body: &Body, post: Circle, helm: &mut Helm, out: &mut Output) -> bool {
    let world = body.world;
    let prey: Vec<&Enemy> = body.present_enemies().filter(|enemy| post.contains(enemy.pos)).collect();
    let mut unclaimed: Vec<&Enemy> = body.present_enemies().collect();
    let value = |enemy: &Enemy| world.enemy_kind(enemy).map_or(0.0, |kind| kind.def.cost);
    for (index, unit) in body.by_id().into_iter().enumerate() {
        let kind = world.kind(unit);
        if kind.role == Role::Bomb {
            let caught = |enemy: &Enemy| -> f32 {
                unclaimed
                    .iter()
                    .filter(|other| other.pos.distance(enemy.pos) <= kind.splash())
                    .map(|other| value(other))
                    .sum()
            };
            // Hidden, it lets them come close. Once seen, it would be shot on the way back.
            let reach = post.radius * if unit.condition.is(UnitState::Cloaked) { 0.6 } else { 1.3 };
            let near = unclaimed.iter().copied().filter(|enemy| enemy.pos.distance(unit.pos) < reach);
            let suitable = near.filter(|enemy| goes_for(world, unit, enemy));
            // A bomb is not spent on much less than it cost.
            if let Some(enemy) =
                cheapest(suitable, |enemy| -caught(enemy)).filter(|enemy| caught(enemy) >= kind.def.cost * 0.7)
            {
                unclaimed.retain(|other| other.pos.distance(enemy.pos) > kind.splash());
                helm.send(world, unit, Gait::Hunt(enemy.id), enemy.pos, out);
                continue;
            }
        } else if !prey.is_empty() {
            helm.set_on(body, unit, &prey, out);
            continue;
        }
        let (sin, cos) = (index as f32 * 2.4).sin_cos();
        let place = post.centre + Pos::new(cos, sin) * (SPACING * (index as f32).sqrt());
        let is_open = world.board.terrain.passable(kind.def.legs, place);
        helm.send(world, unit, Gait::Run, if is_open { place } else { post.centre }, out);
    }
    !prey.is_empty()
}

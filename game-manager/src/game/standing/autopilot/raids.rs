//! The enemies on our ground, by group.

use crate::game::catalog::Domain;
use crate::game::text::clusters;
use crate::game::world::{Side, World};
use spec::Pos;

#[derive(Clone, Copy)]
pub struct Raid {
    pub pos: Pos,
    pub strength: f32,
}

/// The strongest first.
pub fn raids(world: &World) -> Vec<Raid> {
    let threats = world.threats_near(Domain::Ground, world.base(), f32::MAX);
    let inside = threats.filter(|threat| threat.mobile && threat.present && world.side(threat.pos) == Side::Ours);
    let groups = clusters(inside.map(|threat| (threat.pos, threat.power)));
    let mut raids: Vec<Raid> =
        groups.iter().map(|it| Raid { pos: it.centre, strength: it.items.iter().sum() }).collect();
    raids.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    raids
}

//! The order of a mixed squad: riots and assaults in front, then skirmishers, then artillery and all that is unarmed.

use super::body::Body;
use crate::game::catalog::Kind;
use crate::game::world::Unit;
use spec::Pos;
use spec::observation::Role;

/// Between two ranks.
const DEPTH: f32 = 110.0;
/// A rank aims this far ahead of its place, since the front is moving on.
const LEAD: f32 = 170.0;

/// Raiders wait for the front this far ahead of it.
const VANGUARD: f32 = 260.0;

pub struct Ranks {
    first: u8,
    is_all_raiders: bool,
    /// Where that rank is, and where it is facing.
    front: Pos,
    facing: Pos,
}

/// Raiders go where they are needed, and have none.
pub fn rank(kind: &Kind) -> Option<u8> {
    match kind.role {
        Role::Raider | Role::Scout | Role::Fighter | Role::Bomb => None,
        Role::Riot | Role::Assault | Role::Commander => Some(0),
        Role::Skirmisher | Role::Disabler | Role::AntiAir => Some(1),
        _ => Some(2),
    }
}

impl Ranks {
    pub fn of(body: &Body, facing: Pos) -> Self {
        let first = body.kinds().filter_map(rank).min().unwrap_or(0);
        let leading = body.core.iter().filter(|unit| rank(body.world.kind(unit)) == Some(first));
        let is_all_raiders = body.kinds().all(|kind| rank(kind).is_none());
        Self { first, is_all_raiders, front: Pos::mean(leading.map(|unit| unit.pos)).unwrap_or(body.centre), facing }
    }

    fn depth(&self, body: &Body, unit: &Unit) -> f32 {
        f32::from(rank(body.world.kind(unit)).map_or(0, |rank| rank.saturating_sub(self.first))) * DEPTH
    }

    /// Where the unit is to go while the front makes for the point that it faces.
    pub fn marching(&self, body: &Body, unit: &Unit) -> Pos {
        let depth = self.depth(body, unit);
        let is_vanguard = !self.is_all_raiders && rank(body.world.kind(unit)).is_none();
        let lead = if is_vanguard { VANGUARD } else { LEAD };
        let place = self.front.towards(self.facing, lead.min(self.front.distance(self.facing)) - depth);
        let keeps_step = (depth > 0.0 || is_vanguard) && body.world.board.terrain.passable(body.legs, place);
        if keeps_step { place } else { self.facing }
    }

    /// Its place while the front holds a post.
    pub fn standing(&self, body: &Body, unit: &Unit, post: Pos) -> Pos {
        let place = post.towards(self.facing, -self.depth(body, unit));
        if body.world.board.terrain.passable(body.legs, place) { place } else { post }
    }
}

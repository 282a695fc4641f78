//! With `wave`, newcomers wait at one point until they are enough to follow together.

use super::Squad;
use super::body::Body;
use super::helm::Gait;
use crate::game::standing::Output;
use crate::game::world::{Unit, World};
use spec::UnitId;
use spec::standing::Task;

const CAMP_RADIUS: f32 = 450.0;

impl Squad {
    /// Those that wait for their wave. They are no part of the body.
    pub fn reserves<'a>(&self, world: &'a World) -> impl Iterator<Item = &'a Unit> {
        self.reserves.iter().filter_map(|id| world.units.get(id))
    }

    pub(super) fn send_waves(&mut self, world: &World, out: &mut Output) {
        if self.brief.wave == 0 || self.brief.task == Task::Ferry {
            self.reserves.clear();
        }
        if self.reserves.is_empty() {
            return;
        }
        let (camp, body) = (self.brief.wave_from.unwrap_or_else(|| self.home(world)), self.body(world));
        let is_with_it = |unit: &Unit| body.as_ref().is_some_and(|body| unit.pos.distance(body.centre) < body.radius);
        let waiting: Vec<&Unit> =
            self.reserves(world).filter(|it| !is_with_it(it) && !self.is_bombing(world, it)).collect();
        let room = CAMP_RADIUS + 25.0 * (waiting.len() as f32).sqrt();
        let there: Vec<UnitId> = waiting.iter().filter(|it| it.pos.distance(camp) < room).map(|it| it.id).collect();
        let wave = if there.len() >= self.brief.wave { there } else { Vec::new() };
        self.helm.let_pass(&wave);
        self.reserves = waiting.iter().map(|unit| unit.id).filter(|id| !wave.contains(id)).collect();
        if let Some(reserves) = Body::of(world, self.reserves(world).collect(), None) {
            self.helm.send_all(&reserves, Gait::Fight, camp, out);
        }
    }
}

//! Finds the position that a player means.

use super::Game;
use super::board::{SECTORS, numbered};
use super::world::World;
use spec::input::{fold, shorten};
use spec::observation::Role;
use spec::select::{Place, Where};
use spec::{Pos, Result, error};

impl Game {
    pub(super) fn locate(&self, place: &Place) -> Result<Pos> {
        let squad = match place {
            Place::Name(name) => self.standing.squad(name),
            _ => None,
        };
        match squad {
            Some(squad) => {
                squad.centre(&self.world).ok_or_else(|| error!(NotFound, "squad {} has no units", squad.name))
            }
            None => locate(&self.world, place),
        }
    }

    pub(super) fn locate_optional(&self, position: &Where) -> Result<Option<Pos>> {
        position.place()?.map(|place| self.locate(&place)).transpose()
    }

    pub(super) fn locate_required(&self, position: &Where) -> Result<Pos> {
        self.locate_optional(position)?.ok_or_else(|| {
            error!(Invalid, "the position is missing: give x and z, or `at` with a place such as \"base\"")
        })
    }
}

/// Any place but a squad.
pub fn locate(world: &World, place: &Place) -> Result<Pos> {
    match place {
        Place::Pair([x, z]) => on_map(world, Pos::new(*x, *z)),
        Place::Point(point) => on_map(world, Pos::new(point.x, point.z)),
        Place::Unit(id) => {
            let own = world.units.get(id).map(|unit| unit.pos);
            let pos = own.or(world.enemies.get(id).map(|enemy| enemy.pos));
            pos.map(|pos| world.board.clamp(pos)).ok_or_else(|| error!(NotFound, "no unit {id} is known, own or enemy"))
        }
        Place::Name(name) => named(world, name).unwrap_or_else(|| {
            Err(error!(
                NotFound,
                "unknown place {:?}; use base, enemy_base, centre, front, factory, commander, enemy_commander, a metal spot \
                 (M1 to M{}), a vent (V1), a sector (A1 to H8), a squad, a unit id or [x,z]",
                shorten(name, 40),
                world.board.spots.len()
            ))
        }),
    }
}

/// Whether a squad may not have this name. One that takes another word for a place hides only that word.
pub fn is_reserved(world: &World, name: &str) -> bool {
    named(world, name).is_some() && !["home", "center", "middle", "front"].contains(&fold(name).as_str())
}

/// Whether the word names a place, now or later.
pub fn is_known(world: &World, name: &str) -> bool {
    named(world, name).is_some() || names_the_builders(name)
}

/// Only an escort takes this for a place.
pub fn names_the_builders(name: &str) -> bool {
    ["builder", "constructor"].contains(&fold(name).trim_end_matches('s'))
}

/// `None` if the name is not that of a place.
fn named(world: &World, name: &str) -> Option<Result<Pos>> {
    let name = fold(name);
    let pos = match name.as_str() {
        "base" | "home" => Ok(world.base()),
        "enemybase" => Ok(world.enemy_base()),
        "centre" | "center" | "middle" => Ok(world.board.centre()),
        "front" => Ok(world.front()),
        "commander" => world
            .with_role(Role::Commander)
            .next()
            .map(|unit| unit.pos)
            .ok_or_else(|| error!(NotFound, "you have no commander")),
        "factory" => {
            let factory = world.base().nearest(world.with_role(Role::Factory), |unit| unit.pos);
            factory.map(|unit| unit.pos).ok_or_else(|| error!(NotFound, "you have no factory"))
        }
        "enemycommander" => world
            .enemy_commander()
            .map(|enemy| enemy.pos)
            .ok_or_else(|| error!(NotFound, "no living enemy commander has been seen")),
        _ => match numbered(&name)? {
            (b'm', index) => Ok(world.board.spots.get(index)?.pos),
            (b'v', index) => Ok(*world.board.vents.get(index)?),
            (letter, row) if letter - b'a' < SECTORS && row < SECTORS.into() => {
                Ok(world.board.sector_centre(letter - b'a', row as u8))
            }
            _ => return None,
        },
    };
    Some(pos)
}

fn on_map(world: &World, pos: Pos) -> Result<Pos> {
    let size = world.board.size();
    if world.board.contains(pos) {
        Ok(world.board.clamp(pos))
    } else {
        Err(error!(Invalid, "{pos} is off the map: x is 0 to {} and z is 0 to {}", size.x, size.z))
    }
}

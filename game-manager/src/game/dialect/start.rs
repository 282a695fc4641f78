//! Where our commander starts, unless the player chooses.

use spec::Pos;
use spec::geometry::cheapest;
use spec::link::{Init, StartBox};

pub const STEP_TOWARDS_CENTRE: f32 = 75.0;

pub fn position(init: &Init) -> Pos {
    let centre = init.ground.size() * 0.5;
    if let Some(own) = init.own_box.and_then(|own| init.start_boxes.get(own)) {
        return in_box(init, own).unwrap_or(centre);
    }
    // With more sides than boxes, a side may start anywhere.
    let others = || init.start_boxes.iter().flat_map(|other| &other.recommended);
    let room = |pos: Pos| others().map(|other| other.distance(pos)).fold(f32::MAX, f32::min);
    cheapest(&init.spots, |spot| -room(spot.pos)).map_or(centre, |spot| spot.pos.towards(centre, STEP_TOWARDS_CENTRE))
}

/// Beside the spot that has the most metal near it and lies nearest the middle.
fn in_box(init: &Init, own: &StartBox) -> Option<Pos> {
    const NEIGHBOURHOOD: f32 = 700.0;
    const ROOM_FOR_A_MATE: f32 = 150.0;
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

pub fn contains(polygon: &[Pos], point: Pos) -> bool {
    let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
    let crossings = edges.filter(|(a, b)| {
        (a.z > point.z) != (b.z > point.z) && point.x < a.x + (point.z - a.z) / (b.z - a.z) * (b.x - a.x)
    });
    crossings.count() % 2 == 1
}

//! Where mexes go on a map whose metal is spread over the ground. The rest of the game takes those places as spots.

use super::Terrain;
use spec::Pos;
use spec::link::{GROUND_CELL, MetalSpot, Ore};

const MOST: usize = 120;
/// A mex takes this much of the game's measure each second.
const EXTRACTION: f32 = 0.001;
/// A place with less than this share of the best is not worth a mex.
const POOREST: f32 = 0.25;
const MEX_SIZE: Pos = Pos::new(64.0, 64.0);
const LEVEL: f32 = 20.0;

/// The richest level places whose reaches do not overlap, from north to south.
pub fn find(terrain: &Terrain, ore: &Ore) -> Vec<MetalSpot> {
    let size = terrain.size();
    let amount = |pos: Pos| {
        let cells = terrain.cells_within(pos, ore.reach.max(GROUND_CELL));
        cells.filter_map(|cell| ore.amounts.get(cell)).map(|amount| f32::from(*amount)).sum::<f32>()
    };
    let is_level = |pos: &Pos| {
        let (low, high) = terrain.height_range(*pos, MEX_SIZE);
        high.max(0.0) - low.max(0.0) <= LEVEL
    };
    let stride = ((ore.reach / 2.0 / GROUND_CELL) as usize).max(3);
    let steps =
        |cells: usize| (3..cells.saturating_sub(3)).step_by(stride).map(|cell| (cell as f32 + 0.5) * GROUND_CELL);
    let places = steps(terrain.ground.rows).flat_map(|z| steps(terrain.ground.columns).map(move |x| Pos::new(x, z)));
    let mut sites: Vec<MetalSpot> =
        places.filter(is_level).map(|pos| MetalSpot { pos, metal: amount(pos) * ore.scale * EXTRACTION }).collect();
    sites.sort_by(|a, b| b.metal.total_cmp(&a.metal));
    let least = sites.first().map_or(0.0, |best| best.metal * POOREST);
    sites.retain(|site| site.metal > least);
    // Where all the map is rich, they are spread over all of it.
    let spread = (sites.len() as f32 / MOST as f32).sqrt() * stride as f32 * GROUND_CELL;
    let apart = (2.0 * ore.reach).max(2.0 * MEX_SIZE.x).max(spread).min(size.length());
    let mut spots: Vec<MetalSpot> = Vec::new();
    for site in sites {
        if spots.iter().all(|spot| spot.pos.distance(site.pos) >= apart) {
            spots.push(site);
        }
    }
    spots.sort_by_key(|spot| (spot.pos.z as i32, spot.pos.x as i32));
    spots
}

//! What a seat reports before the game starts.

use crate::engine::Engine;
use spec::Pos;
use spec::link::{Init, MetalSpot, StartBox};

/// Bounds the loops over counts that the game supplies.
const MOST_ITEMS: f32 = 4096.0;

pub fn survey(engine: &Engine) -> Init {
    let (defs, weapons) = engine.all_defs();
    let spots: Vec<MetalSpot> = numbered(engine, "mex_count").filter_map(|i| spot(engine, i)).collect();
    Init {
        team: engine.team,
        sides: engine.sides.clone(),
        engine: engine.version.clone(),
        warnings: engine.warnings.clone(),
        ground: engine.ground(),
        ore: spots.is_empty().then(|| engine.ore()),
        spots,
        start_boxes: (0..MOST_ITEMS as usize).map_while(|i| start_box(engine, i)).collect(),
        own_box: engine.team_param(c"start_box_id").map(|id| id as usize),
        wind: engine.game_param("WindMin").zip(engine.game_param("WindMax")),
        defs,
        weapons,
    }
}

/// From 1 to the value of the param `count`.
fn numbered(engine: &Engine, count: &str) -> std::ops::RangeInclusive<usize> {
    1..=engine.game_param(count).unwrap_or(0.0).min(MOST_ITEMS) as usize
}

fn point(engine: &Engine, name: impl Fn(char) -> String) -> Option<Pos> {
    Some(Pos::new(engine.game_param(&name('x'))?, engine.game_param(&name('z'))?))
}

fn spot(engine: &Engine, index: usize) -> Option<MetalSpot> {
    Some(MetalSpot {
        pos: point(engine, |axis| format!("mex_{axis}{index}"))?,
        metal: engine.game_param(&format!("mex_metal{index}"))?,
    })
}

fn start_box(engine: &Engine, id: usize) -> Option<StartBox> {
    let polygon = |i| {
        numbered(engine, &format!("startbox_polygon_{id}_{i}"))
            .filter_map(|j| point(engine, |axis| format!("startbox_polygon_{axis}_{id}_{i}_{j}")))
            .collect()
    };
    let polygons: Vec<_> = numbered(engine, &format!("startbox_n_{id}")).map(polygon).collect();
    let recommended = numbered(engine, &format!("startpos_n_{id}"))
        .filter_map(|i| point(engine, |axis| format!("startpos_{axis}_{id}_{i}")))
        .collect();
    (!polygons.is_empty()).then_some(StartBox { polygons, recommended })
}

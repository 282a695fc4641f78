use std::collections::VecDeque;

use super::layouts::{Point, at};
use super::metal::EXTRACTOR_RADIUS;
use super::terrain::{CELL, SQUARE};
use super::texture::{BOT_LIMIT, VEHICLE_LIMIT};
use super::*;

#[test]
fn a_half_turn_changes_nothing() {
    for layout in &LAYOUTS {
        let heights = Terrain::new(layout).heights;
        let amounts = MetalMap::new(layout).amounts;
        assert!(heights.iter().eq(heights.iter().rev()), "{}", layout.name);
        assert!(amounts.iter().eq(amounts.iter().rev()), "{}", layout.name);
    }
}

#[test]
fn every_spot_is_level_and_yields_two_metal() {
    for layout in &LAYOUTS {
        let terrain = Terrain::new(layout);
        let amounts = MetalMap::new(layout).amounts;
        assert!((18..=32).contains(&layout.spots().count()));
        for spot in layout.spots() {
            assert_eq!((spot.x % CELL, spot.z % CELL), (SQUARE, SQUARE));
            assert!(unevenness(&terrain, spot, 32) < 0.01, "{spot:?}");
            let in_reach: u32 =
                around(spot, EXTRACTOR_RADIUS, CELL).map(|point| u32::from(amounts[cell_of(&terrain, point)])).sum();
            assert_eq!(in_reach, 2000, "{spot:?}");
        }
    }
}

#[test]
fn each_start_has_three_spots_and_room_for_a_base() {
    for layout in &LAYOUTS {
        let terrain = Terrain::new(layout);
        let [home, _] = layout.starts();
        assert!(home.x.max(home.z) < layout.start_box);
        for start in layout.starts() {
            let near = layout.spots().filter(|&spot| distance(spot, start) < 400.0);
            assert_eq!(near.count(), 3);
            assert!(unevenness(&terrain, start, 360) < 0.01);
        }
    }
}

#[test]
fn vehicles_reach_every_spot_with_room_to_spare() {
    for layout in &LAYOUTS {
        let terrain = Terrain::new(layout);
        let steep = steeper_than(&terrain, VEHICLE_LIMIT);
        let blocked = widen(&widen(&steep, terrain.cells()), terrain.cells());
        let reached = flood(&terrain, blocked, layout.starts()[0]);
        for goal in layout.spots().chain(layout.starts()) {
            assert!(reached[cell_of(&terrain, goal)], "{}: {goal:?}", layout.name);
        }
    }
}

#[test]
fn the_duel_map_has_no_obstacle() {
    assert!(!steeper_than(&Terrain::new(&LAYOUTS[0]), VEHICLE_LIMIT / 2.0).contains(&true));
}

#[test]
fn bots_cross_the_ridge_at_its_three_passes_only() {
    let layout = &LAYOUTS[1];
    let terrain = Terrain::new(layout);
    let cliffs = steeper_than(&terrain, BOT_LIMIT);
    let [home, enemy] = layout.starts();
    let [east, west] = layout.with_twin(at(3880, 1240));
    let crosses_without = |closed: &[Point]| {
        let mut blocked = cliffs.clone();
        for point in closed.iter().flat_map(|&pass| around(pass, 256, CELL)) {
            blocked[cell_of(&terrain, point)] = true;
        }
        flood(&terrain, blocked, home)[cell_of(&terrain, enemy)]
    };
    let centre = at(2560, 2560);
    assert!(crosses_without(&[east, west]));
    assert!(crosses_without(&[centre, west]));
    assert!(!crosses_without(&[east, centre, west]));
}

#[test]
fn the_binary_files_have_the_sizes_that_the_engine_reads() {
    let layout = &LAYOUTS[1];
    let [(_, smf), (_, smt), ..] = archive_files(layout);
    let word = |file: &[u8], at: usize| u32::from_le_bytes(file[at..at + 4].try_into().unwrap());
    let squares = word(&smf, 24);
    assert_eq!((squares * SQUARE, squares % 128), (layout.size, 0));

    let offsets = [52, 56, 60, 64, 68, 72].map(|at| word(&smf, at));
    let [heights, types, tiles, minimap, metal, features] = offsets;
    assert_eq!(heights, 80);
    assert_eq!(types - heights, 2 * (squares + 1).pow(2));
    assert_eq!(tiles - types, (squares / 2).pow(2));
    assert_eq!(metal - minimap, 699_048);
    assert_eq!(features - metal, (squares / 2).pow(2));
    assert_eq!(smf.len() as u32, features + 8);

    let tile_count = word(&smt, 20);
    assert_eq!(word(&smf, tiles as usize + 4), tile_count);
    assert_eq!(smt.len() as u32, 32 + 680 * tile_count);
    let indices = minimap - 4 * (squares / 4).pow(2)..minimap;
    assert!(indices.step_by(4).all(|at| word(&smf, at as usize) < tile_count));
}

fn distance(a: Point, b: Point) -> f64 {
    f64::from(a.x.abs_diff(b.x)).hypot(f64::from(a.z.abs_diff(b.z)))
}

/// The points of a square grid that reaches `reach` from `centre`.
fn around(centre: Point, reach: u32, step: u32) -> impl Iterator<Item = Point> {
    let axis = move |middle: u32| (middle - reach..=middle + reach).step_by(step as usize);
    axis(centre.z).flat_map(move |z| axis(centre.x).map(move |x| at(x, z)))
}

fn unevenness(terrain: &Terrain, centre: Point, reach: u32) -> f32 {
    around(centre, reach, SQUARE)
        .map(|point| (terrain.height_at(point) - terrain.height_at(centre)).abs())
        .fold(0.0, f32::max)
}

fn cell_of(terrain: &Terrain, point: Point) -> usize {
    (point.z / CELL) as usize * terrain.cells() + (point.x / CELL) as usize
}

fn steeper_than(terrain: &Terrain, limit: f32) -> Vec<bool> {
    let cells = terrain.cells();
    (0..cells * cells).map(|cell| terrain.gradient(cell % cells, cell / cells) > limit).collect()
}

fn neighbours(cell: usize, cells: usize) -> impl Iterator<Item = usize> {
    let (column, row) = (cell % cells, cell / cells);
    let axis = move |middle: usize| middle.saturating_sub(1)..cells.min(middle + 2);
    axis(row).flat_map(move |row| axis(column).map(move |column| row * cells + column))
}

/// Grows the blocked area by a cell in every direction.
fn widen(blocked: &[bool], cells: usize) -> Vec<bool> {
    let mut wider = blocked.to_vec();
    for cell in (0..blocked.len()).filter(|&cell| blocked[cell]) {
        neighbours(cell, cells).for_each(|next| wider[next] = true);
    }
    wider
}

/// The cells that can be reached from `start`, diagonal steps included.
fn flood(terrain: &Terrain, blocked: Vec<bool>, start: Point) -> Vec<bool> {
    let mut reached = vec![false; blocked.len()];
    let mut frontier = VecDeque::from([cell_of(terrain, start)]);
    while let Some(cell) = frontier.pop_front() {
        for next in neighbours(cell, terrain.cells()) {
            if !blocked[next] && !reached[next] {
                reached[next] = true;
                frontier.push_back(next);
            }
        }
    }
    reached
}

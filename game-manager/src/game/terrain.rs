//! The ground as it was last seen: heights, and where each kind of legs can go.

use spec::Pos;
use spec::link::{GROUND_CELL, Ground, Legs, Patch};
use std::sync::{Arc, Mutex, PoisonError};

pub struct Terrain {
    ground: Ground,
    regions: Mutex<Vec<(Legs, Regions)>>,
}

/// For each cell, the number of the connected area that it lies in.
type Regions = Arc<[u32]>;
const BLOCKED: u32 = 0;

impl Clone for Terrain {
    fn clone(&self) -> Self {
        Self::new(self.ground.clone())
    }
}

impl Terrain {
    pub fn new(ground: Ground) -> Self {
        Self { ground, regions: Mutex::default() }
    }

    pub fn ground(&self) -> &Ground {
        &self.ground
    }

    pub fn reshape(&mut self, patches: &[Patch]) {
        let mut known = std::mem::take(self.regions.get_mut().unwrap_or_else(PoisonError::into_inner));
        for &(cell, height, slope) in patches {
            let cell = cell as usize;
            if cell < self.ground.heights.len() {
                (self.ground.heights[cell], self.ground.slopes[cell]) = (height, slope);
                known.retain(|(legs, regions)| (regions[cell] != BLOCKED) == self.cell_passable(*legs, cell));
            }
        }
        self.regions = Mutex::new(known);
    }

    /// Of the sea; negative on land.
    pub fn depth(&self, pos: Pos) -> f32 {
        -self.height(pos)
    }

    pub fn size(&self) -> Pos {
        self.ground.size()
    }

    pub fn height(&self, pos: Pos) -> f32 {
        self.ground.heights.get(self.index(pos)).copied().unwrap_or(0).into()
    }

    /// The lowest and highest ground under a rectangle.
    pub fn height_range(&self, centre: Pos, size: Pos) -> (f32, f32) {
        self.cells(centre, size * 0.5).fold((f32::MAX, f32::MIN), |(low, high), cell| {
            let height = f32::from(self.ground.heights[cell]);
            (low.min(height), high.max(height))
        })
    }

    /// `legs` is `None` for what flies.
    pub fn passable(&self, legs: Option<Legs>, pos: Pos) -> bool {
        legs.is_none_or(|legs| self.cell_passable(legs, self.index(pos)))
    }

    /// The share of a rectangle that cannot be crossed.
    pub fn blocked_share(&self, legs: Option<Legs>, centre: Pos, size: Pos) -> f32 {
        let Some(legs) = legs else {
            return 0.0;
        };
        let (blocked, all) = self
            .cells(centre, size * 0.5)
            .fold((0, 0), |(blocked, all), cell| (blocked + u32::from(!self.cell_passable(legs, cell)), all + 1));
        blocked as f32 / all.max(1) as f32
    }

    /// Whether a unit at `from` can walk to within about `slack` of `to`.
    pub fn connects(&self, legs: Option<Legs>, from: Pos, to: Pos, slack: f32) -> bool {
        let Some(legs) = legs else {
            return true;
        };
        let regions = self.regions(legs);
        let near = |pos, reach| self.cells_within(pos, reach).map(|cell| regions[cell]);
        let mut standing_in = std::iter::once(regions[self.index(from)]).chain(near(from, 2.0 * GROUND_CELL));
        // A unit on ground that seems closed knows better than this map.
        standing_in
            .find(|&region| region != BLOCKED)
            .is_none_or(|region| regions[self.index(to)] == region || near(to, slack).any(|other| other == region))
    }

    fn column_and_row(&self, pos: Pos) -> (usize, usize) {
        let cell = |elmos: f32, count: usize| ((elmos / GROUND_CELL) as usize).min(count.max(1) - 1);
        (cell(pos.x, self.ground.columns), cell(pos.z, self.ground.rows))
    }

    fn index(&self, pos: Pos) -> usize {
        let (column, row) = self.column_and_row(pos);
        row * self.ground.columns + column
    }

    fn cells(&self, centre: Pos, half: Pos) -> impl Iterator<Item = usize> + use<> {
        let (left, top) = self.column_and_row(centre - half);
        let (right, bottom) = self.column_and_row(centre + half - Pos::new(1.0, 1.0));
        let columns = self.ground.columns;
        (top..=bottom).flat_map(move |row| (left..=right).map(move |column| row * columns + column))
    }

    fn cells_within(&self, centre: Pos, radius: f32) -> impl Iterator<Item = usize> + use<> {
        let columns = self.ground.columns;
        let middle =
            move |cell: usize| Pos::new((cell % columns) as f32 + 0.5, (cell / columns) as f32 + 0.5) * GROUND_CELL;
        self.cells(centre, Pos::new(radius, radius)).filter(move |&cell| middle(cell).distance(centre) <= radius)
    }

    fn cell_passable(&self, legs: Legs, cell: usize) -> bool {
        let height = self.ground.heights[cell];
        (self.ground.slopes[cell] <= legs.max_slope || (legs.floats() && height < 0))
            && (legs.lowest..=legs.highest).contains(&height)
    }

    fn regions(&self, legs: Legs) -> Regions {
        let mut known = self.regions.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, regions)) = known.iter().find(|(other, _)| *other == legs) {
            return Arc::clone(regions);
        }
        let regions = self.flood(legs);
        known.push((legs, Arc::clone(&regions)));
        regions
    }

    fn flood(&self, legs: Legs) -> Regions {
        let columns = self.ground.columns;
        let mut regions = vec![BLOCKED; self.ground.slopes.len()];
        let mut open = Vec::new();
        for seed in 0..regions.len() {
            open.push(seed);
            while let Some(cell) = open.pop() {
                if regions.get(cell) != Some(&BLOCKED) || !self.cell_passable(legs, cell) {
                    continue;
                }
                regions[cell] = seed as u32 + 1;
                open.extend([cell.wrapping_sub(columns), cell + columns]);
                open.extend((cell % columns > 0).then(|| cell - 1));
                open.extend((cell % columns + 1 < columns).then_some(cell + 1));
            }
        }
        regions.into()
    }
}

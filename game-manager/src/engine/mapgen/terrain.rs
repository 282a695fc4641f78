//! Turns a layout's landforms into a height field.

use std::ops::RangeInclusive;

use super::layouts::{Landform, Layout, Point};

/// Distance between height samples, in elmos.
pub const SQUARE: u32 = 8;
/// Side of a cell of the engine's metal and slope maps, in elmos.
pub const CELL: u32 = 2 * SQUARE;
/// Height of the plain. The sea is at zero, so craters stay dry.
pub const PLAIN: f32 = 100.0;

/// The ground is level this far around a metal spot.
const PAD_RADIUS: f32 = 48.0;
/// A pad joins the ground around it over this further distance.
const PAD_BLEND: f32 = 96.0;

pub struct Terrain {
    /// Squares along a side; a row holds one more sample than that.
    pub squares: usize,
    /// Row by row from the north-west corner, so reversing it gives the map a half turn.
    pub heights: Vec<f32>,
}

impl Terrain {
    pub fn new(layout: &Layout) -> Self {
        let squares = (layout.size / SQUARE) as usize;
        let heights = vec![PLAIN; (squares + 1).pow(2)];
        let mut terrain = Self { squares, heights };
        for landform in layout.landforms {
            terrain.shape(landform, 1.0);
        }
        for sea in layout.seas {
            terrain.shape(sea, -1.0);
        }
        for spot in layout.spots() {
            terrain.level(spot);
        }
        terrain
    }

    /// Cells along a side.
    pub fn cells(&self) -> usize {
        self.squares / 2
    }

    pub fn height_at(&self, point: Point) -> f32 {
        self.heights[self.index((point.x / SQUARE) as usize, (point.z / SQUARE) as usize)]
    }

    /// Height at the centre of a cell.
    pub fn cell_height(&self, column: usize, row: usize) -> f32 {
        self.heights[self.index(2 * column + 1, 2 * row + 1)]
    }

    /// Rise over run across a cell.
    pub fn gradient(&self, column: usize, row: usize) -> f32 {
        let north = self.index(2 * column, 2 * row);
        let south = self.index(2 * column, 2 * row + 2);
        let heights = self.heights.as_slice();
        let falling = heights[south + 2] - heights[north];
        let rising = heights[north + 2] - heights[south];
        length(falling, rising) / (CELL as f32 * std::f32::consts::SQRT_2)
    }

    /// Adds a landform and its twin, which a negative `sign` turns upside down.
    fn shape(&mut self, landform: &Landform, sign: f32) {
        let Landform { ends: [from, to], heights: [first, last], top, flank } = *landform;
        let (run_x, run_z) = (to.x as f32 - from.x as f32, to.z as f32 - from.z as f32);
        // A hill's segment has no length.
        let run_squared = (run_x * run_x + run_z * run_z).max(1.0);
        for row in self.samples_near(from.z, to.z, top + flank) {
            for column in self.samples_near(from.x, to.x, top + flank) {
                let (x, z) = (offset(column, from.x), offset(row, from.z));
                let along = ((x * run_x + z * run_z) / run_squared).clamp(0.0, 1.0);
                let distance = length(x - along * run_x, z - along * run_z);
                let crest = first + along * (last - first);
                let height = PLAIN + sign * crest * falloff(distance, top, flank);
                let index = self.index(column, row);
                if height != PLAIN && (height - self.heights[index]) * sign > 0.0 {
                    let twin = self.heights.len() - 1 - index;
                    self.heights[index] = height;
                    self.heights[twin] = height;
                }
            }
        }
    }

    fn level(&mut self, spot: Point) {
        let pad = self.height_at(spot);
        for row in self.samples_near(spot.z, spot.z, PAD_RADIUS + PAD_BLEND) {
            for column in self.samples_near(spot.x, spot.x, PAD_RADIUS + PAD_BLEND) {
                let distance = length(offset(column, spot.x), offset(row, spot.z));
                let index = self.index(column, row);
                let height = &mut self.heights[index];
                *height += (pad - *height) * falloff(distance, PAD_RADIUS, PAD_BLEND);
            }
        }
    }

    /// The samples of one axis that lie between two coordinates or within `reach` of them.
    fn samples_near(&self, a: u32, b: u32, reach: f32) -> RangeInclusive<usize> {
        let first = a.min(b).saturating_sub(reach as u32) / SQUARE;
        let last = (a.max(b) + reach as u32).div_ceil(SQUARE);
        first as usize..=self.squares.min(last as usize)
    }

    fn index(&self, column: usize, row: usize) -> usize {
        row * (self.squares + 1) + column
    }
}

/// Elmos from `origin` to a sample, along one axis.
fn offset(sample: usize, origin: u32) -> f32 {
    (sample as u32 * SQUARE) as f32 - origin as f32
}

/// Not `hypot`, whose rounding varies by platform: all players need the same bytes.
fn length(x: f32, z: f32) -> f32 {
    (x * x + z * z).sqrt()
}

/// One up to `inner`, easing to zero over the next `width`.
fn falloff(distance: f32, inner: f32, width: f32) -> f32 {
    let t = (1.0 - (distance - inner) / width).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

//! Paints a layout's metal spots into the engine's metal map.

use super::layouts::Layout;
use super::terrain::CELL;

/// Covers a whole spot, even from an extractor that stands a cell or two off centre.
pub const EXTRACTOR_RADIUS: u32 = 80;

/// Sums to 2000. Zero-K pays a thousandth of the sum, so a spot yields 2 metal a second.
const SPOT: [[u8; 5]; 5] =
    [[0, 80, 80, 80, 0], [80, 110, 110, 110, 80], [80, 110, 160, 110, 80], [80, 110, 110, 110, 80], [0, 80, 80, 80, 0]];

pub struct MetalMap {
    /// One amount per cell, row by row.
    pub amounts: Vec<u8>,
}

impl MetalMap {
    pub fn new(layout: &Layout) -> Self {
        let cells = (layout.size / CELL) as usize;
        let mut amounts = vec![0; cells * cells];
        for spot in layout.spots() {
            let west = (spot.x / CELL) as usize - SPOT.len() / 2;
            let north = (spot.z / CELL) as usize - SPOT.len() / 2;
            for (row, line) in (north..).zip(&SPOT) {
                amounts[row * cells + west..][..line.len()].copy_from_slice(line);
            }
        }
        Self { amounts }
    }
}

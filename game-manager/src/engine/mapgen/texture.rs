//! Colours the ground, one colour per cell, and encodes it as tiles and a minimap.

use std::collections::HashMap;

use super::metal::MetalMap;
use super::terrain::{PLAIN, Terrain};

/// Pixels along a tile, which covers two cells by two.
pub const TILE_PIXELS: usize = 32;
const MINIMAP_PIXELS: usize = 1024;

/// The steepest gradient that Zero-K's vehicles climb: 27 degrees.
pub const VEHICLE_LIMIT: f32 = 0.51;
/// The steepest gradient that Zero-K's bots climb: 54 degrees.
pub const BOT_LIMIT: f32 = 1.38;

/// Five bits of red, six of green and five of blue.
type Colour = u16;

const METAL: Colour = rgb(200, 208, 224);
const CLIFF: Colour = rgb(80, 68, 64);
const SAND: Colour = rgb(184, 168, 120);
/// Sand reaches this high above the sea.
const SHORE: f32 = 12.0;
const SCREE: Colour = rgb(128, 108, 80);

pub struct Texture {
    /// The distinct tiles, encoded.
    pub tiles: Vec<Vec<u8>>,
    /// Which tile lies where, row by row.
    pub tile_indices: Vec<u32>,
    pub minimap: Vec<u8>,
}

impl Texture {
    pub fn new(terrain: &Terrain, metal: &MetalMap) -> Self {
        let cells = terrain.cells();
        let colours: Vec<Colour> = (0..cells * cells)
            .map(|cell| match metal.amounts[cell] {
                0 => ground_colour(terrain, cell % cells, cell / cells),
                _ => METAL,
            })
            .collect();

        let mut tiles = Vec::new();
        let mut tile_indices = Vec::new();
        let mut known = HashMap::new();
        for row in (0..cells).step_by(2) {
            for column in (0..cells).step_by(2) {
                let north = row * cells + column;
                let south = north + cells;
                let patch = [colours[north], colours[north + 1], colours[south], colours[south + 1]];
                tile_indices.push(*known.entry(patch).or_insert_with(|| {
                    tiles.push(encode(&patch, 2, TILE_PIXELS));
                    tiles.len() as u32 - 1
                }));
            }
        }
        let minimap = encode(&colours, cells, MINIMAP_PIXELS);
        Self { tiles, tile_indices, minimap }
    }
}

fn ground_colour(terrain: &Terrain, column: usize, row: usize) -> Colour {
    let gradient = terrain.gradient(column, row);
    if gradient > BOT_LIMIT {
        return CLIFF;
    }
    if gradient > VEHICLE_LIMIT {
        return SCREE;
    }
    // Grass dries out with height, in steps that read as contour lines.
    let height = terrain.cell_height(column, row);
    if height < SHORE {
        return SAND;
    }
    let step = ((height - PLAIN) / 14.0).min(12.0) as u16;
    rgb(72 + 8 * step, 112 + 4 * step, 56 + 4 * step)
}

const fn rgb(red: u16, green: u16, blue: u16) -> Colour {
    ((red >> 3) << 11) | ((green >> 2) << 5) | (blue >> 3)
}

/// Scales a square image of `side` colours to `pixels`, as DXT1 with mipmaps down to one block.
fn encode(image: &[Colour], side: usize, pixels: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut blocks = pixels / 4;
    while blocks > 0 {
        for row in 0..blocks {
            let line = &image[row * side / blocks * side..];
            for column in 0..blocks {
                // Two end colours, then sixteen pixels that all pick the first.
                let [low, high] = line[column * side / blocks].to_le_bytes();
                bytes.extend_from_slice(&[low, high, 0, 0, 0, 0, 0, 0]);
            }
        }
        blocks /= 2;
    }
    bytes
}

//! The engine's binary map files: SMF for the map and SMT for its tiles. Both are little-endian.

use super::layouts::Point;
use super::metal::MetalMap;
use super::terrain::{SQUARE, Terrain};
use super::texture::{TILE_PIXELS, Texture};

const FORMAT_VERSION: u32 = 1;
const HEADER_BYTES: usize = 80;
const DXT1: u32 = 1;
/// Heights are stored as 16-bit fractions of this, above the map's floor.
const SPAN: f32 = 512.0;
const SEA_FLOOR: f32 = -128.0;

pub fn map_file(terrain: &Terrain, metal: &MetalMap, texture: &Texture, tile_file: &str, vents: &[Point]) -> Vec<u8> {
    let ground_types = vec![0; terrain.cells().pow(2)];

    let sections: [&[u8]; 6] = [
        &height_section(terrain),
        &ground_types,
        &tile_section(texture, tile_file),
        &texture.minimap,
        &metal.amounts,
        &feature_section(terrain, vents),
    ];

    let (map_id, texels_per_square, extra_headers) = (0, 8, 0);
    let squares = terrain.squares as u32;
    let mut file = b"spring map file\0".to_vec();
    put(&mut file, &[FORMAT_VERSION, map_id, squares, squares]);
    put(&mut file, &[SQUARE, texels_per_square, TILE_PIXELS as u32]);
    put(&mut file, &[floor(terrain), floor(terrain) + SPAN].map(f32::to_bits));
    let mut offset = HEADER_BYTES;
    for section in sections {
        put(&mut file, &[offset as u32]);
        offset += section.len();
    }
    put(&mut file, &[extra_headers]);
    for section in sections {
        file.extend_from_slice(section);
    }
    file
}

pub fn tile_file(texture: &Texture) -> Vec<u8> {
    let count = texture.tiles.len() as u32;
    let mut file = b"spring tilefile\0".to_vec();
    put(&mut file, &[FORMAT_VERSION, count, TILE_PIXELS as u32, DXT1]);
    file.extend(texture.tiles.concat());
    file
}

fn floor(terrain: &Terrain) -> f32 {
    if terrain.heights.iter().any(|height| *height < 0.0) { SEA_FLOOR } else { 0.0 }
}

fn height_section(terrain: &Terrain) -> Vec<u8> {
    let floor = floor(terrain);
    let mut section = Vec::with_capacity(2 * terrain.heights.len());
    for height in &terrain.heights {
        let stored = ((height - floor) / SPAN * 65536.0) as u16;
        section.extend_from_slice(&stored.to_le_bytes());
    }
    section
}

/// The engine makes a vent of a feature with this name in any game.
fn feature_section(terrain: &Terrain, vents: &[Point]) -> Vec<u8> {
    let mut section = Vec::new();
    let kinds: &[&[u8]] = if vents.is_empty() { &[] } else { &[b"geovent\0"] };
    put(&mut section, &[kinds.len() as u32, vents.len() as u32]);
    section.extend(kinds.concat());
    for &vent in vents {
        let (kind, turn, scale) = (0, 0.0, 1.0);
        put(&mut section, &[kind]);
        put(&mut section, &[vent.x as f32, terrain.height_at(vent), vent.z as f32, turn, scale].map(f32::to_bits));
    }
    section
}

fn tile_section(texture: &Texture, tile_file: &str) -> Vec<u8> {
    let (files, count) = (1, texture.tiles.len() as u32);
    let mut section = Vec::new();
    // The total over all tile files, then the count and name of the only one.
    put(&mut section, &[files, count, count]);
    section.extend_from_slice(tile_file.as_bytes());
    section.push(0);
    put(&mut section, &texture.tile_indices);
    section
}

fn put(bytes: &mut Vec<u8>, words: &[u32]) {
    for word in words {
        bytes.extend_from_slice(&word.to_le_bytes());
    }
}

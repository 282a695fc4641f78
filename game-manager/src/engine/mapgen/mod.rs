//! Generates the practice maps, so that a game can start with nothing downloaded.
//!
//! A [`layouts::Layout`] describes one player's half of a map. The other half is always its image
//! under a half turn about the centre, which is what makes the maps fair.

mod layouts;
mod lua;
mod metal;
mod smf;
mod terrain;
#[cfg(test)]
mod tests;
mod texture;

use layouts::{LAYOUTS, Layout};
use metal::MetalMap;
use std::path::Path;
use std::{fs, io};
use terrain::Terrain;
use texture::Texture;

/// The names by which the engine knows the generated maps.
pub const MAP_NAMES: [&str; 6] =
    ["Practice Duel", "Practice Hills", "Practice Coast", "Practice Downs", "Practice Buttes", "Practice Lake"];

/// Writes one `.sdd` archive per map into `maps_dir`, creating the directory if needed.
/// The output never varies.
pub fn write_maps(maps_dir: &Path) -> io::Result<()> {
    LAYOUTS.iter().try_for_each(|layout| write(&maps_dir.join(format!("{}.sdd", layout.file_stem())), layout))
}

/// Writes Practice Coast under another name, as this archive.
pub fn write_coast(archive: &Path, name: &'static str) -> io::Result<()> {
    let [_, _, mut coast, ..] = LAYOUTS;
    coast.name = name;
    write(archive, &coast)
}

fn write(archive: &Path, layout: &Layout) -> io::Result<()> {
    for (path, bytes) in archive_files(layout) {
        let path = archive.join(path);
        fs::create_dir_all(path.with_file_name(""))?;
        fs::write(path, bytes)?;
    }
    Ok(())
}

/// The files of a map's archive, by path inside it.
fn archive_files(layout: &Layout) -> [(String, Vec<u8>); 4] {
    let terrain = Terrain::new(layout);
    let metal = MetalMap::new(layout);
    let texture = Texture::new(&terrain, &metal);
    let stem = layout.file_stem();
    let tile_file = format!("{stem}.smt");
    let vents: Vec<_> = layout.vents.iter().flat_map(|&vent| layout.with_twin(vent)).collect();
    [
        (format!("maps/{stem}.smf"), smf::map_file(&terrain, &metal, &texture, &tile_file, &vents)),
        (format!("maps/{tile_file}"), smf::tile_file(&texture)),
        ("mapconfig/map_startboxes.lua".into(), lua::start_boxes(layout).into_bytes()),
        // Last, because this file is what makes the engine take the folder for a map.
        ("mapinfo.lua".into(), lua::map_info(layout).into_bytes()),
    ]
}

//! The Lua files that describe a map to the engine and to Zero-K.

use super::layouts::{Layout, Point, at};
use super::metal::EXTRACTOR_RADIUS;

/// `mapinfo.lua`. It has no `version`, which the engine would append to the name.
pub fn map_info(layout: &Layout) -> String {
    let Layout { name, description, .. } = layout;
    let stem = layout.file_stem();
    let [first, second] = layout.starts().map(|Point { x, z }| format!("{{ startpos = {{ x = {x}, z = {z} }} }}"));
    format!(
        r#"return {{
  name = "{name}",
  description = "{description}",
  modtype = 3,
  mapfile = "maps/{stem}.smf",
  depend = {{ "Map Helper v1" }},
  maxmetal = 1,
  extractorradius = {EXTRACTOR_RADIUS},
  maphardness = 200,
  gravity = 130,
  atmosphere = {{ minwind = 5, maxwind = 20, fogstart = 0.8, fogend = 2 }},
  teams = {{
    [0] = {first},
    [1] = {second},
  }},
}}
"#
    )
}

/// `mapconfig/map_startboxes.lua`, which Zero-K reads in place of a script's start rectangles.
pub fn start_boxes(layout: &Layout) -> String {
    let side = layout.start_box;
    let corners = [at(0, 0), at(0, side), at(side, side), at(side, 0)];
    let mut lua = String::from("return {\n");
    for (id, (long, short)) in [("North-West", "NW"), ("South-East", "SE")].iter().enumerate() {
        let outline = corners.map(|corner| pair(layout.with_twin(corner)[id])).join(", ");
        let start = pair(layout.starts()[id]);
        lua += &format!(
            r#"  [{id}] = {{
    nameLong = "{long}",
    nameShort = "{short}",
    startpoints = {{ {start} }},
    boxes = {{ {{ {outline} }} }},
  }},
"#
        );
    }
    lua + "}\n"
}

fn pair(Point { x, z }: Point) -> String {
    format!("{{ {x}, {z} }}")
}

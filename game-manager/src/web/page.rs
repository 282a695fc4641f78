//! The one page that shows both live games and records. It loads nothing from anywhere.

use crate::record;
use base64::Engine;
use flate2::Compression;
use flate2::write::GzEncoder;
use spec::Result;
use std::io::Write;
use std::path::Path;

macro_rules! part {
    ($name:literal) => {
        include_str!(concat!("../../page/", $name))
    };
}

/// Each comes after those that it imports from.
const MODULES: [&str; 11] = [
    part!("dom.js"),
    part!("match.js"),
    part!("terrain.js"),
    part!("map.js"),
    part!("charts.js"),
    part!("feed.js"),
    part!("viewer.js"),
    part!("orders.js"),
    part!("steering.js"),
    part!("live.js"),
    part!("main.js"),
];

/// The modules become one, so that a saved page needs no other file.
fn with_record(packed: &str) -> String {
    let lines = MODULES.iter().flat_map(|module| module.lines()).filter(|line| !line.starts_with("import "));
    let script: Vec<&str> = lines.map(|line| line.strip_prefix("export ").unwrap_or(line)).collect();
    part!("index.html")
        .replace("@NONCE@", &uuid::Uuid::new_v4().simple().to_string())
        .replace("@STYLE@", part!("style.css"))
        .replace("@SCRIPT@", &script.join("\n"))
        .replace("@RECORD@", packed)
}

pub fn live() -> String {
    with_record("")
}

/// Whether this is the start of a page that [`export`] made.
pub fn is_ours(start: &str) -> bool {
    start.starts_with("<!doctype html>")
        && ["script-src 'nonce-", "<title>Zero-K Agent</title>"].iter().all(|mark| start.contains(mark))
}

/// A page that carries this record, to be opened anywhere.
pub fn export(path: &Path, audience: record::Audience) -> Result<String> {
    let pack = |entries: Vec<record::Entry>| {
        let mut lines = Vec::new();
        for entry in entries {
            serde_json::to_writer(&mut lines, &entry)?;
            lines.push(b'\n');
        }
        let mut packed = GzEncoder::new(Vec::new(), Compression::default());
        packed.write_all(&lines)?;
        packed.finish()
    };
    let packed = pack(record::read(path)?.shown_to(audience)).map_err(|error| spec::error!(Internal, "{error}"))?;
    Ok(with_record(&base64::prelude::BASE64_STANDARD.encode(packed)))
}

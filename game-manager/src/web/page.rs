//! The one page that shows both live games and records. It loads nothing from anywhere.

use crate::record::sharing::Screen;
use crate::record::{self, unfogged};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use include_dir::{Dir, include_dir};
use serde_json::{Map, json};
use spec::Result;
use spec::input::to_json;
use std::io::Write;
use std::path::Path;

static MODULES: Dir = include_dir!("$CARGO_MANIFEST_DIR/page/modules");

/// Each module is a data URL in the page's import map, so that a saved page needs no other file.
fn carrying(record: &str, letter: Option<char>) -> String {
    let import = |file: &include_dir::File| {
        let source = BASE64_STANDARD.encode(file.contents());
        (format!("page/{}", file.path().display()), format!("data:text/javascript;base64,{source}").into())
    };
    let imports: Map<_, _> = MODULES.files().map(import).collect();
    include_str!("../../page/index.html")
        .replace("@NONCE@", &uuid::Uuid::new_v4().simple().to_string())
        .replace("@STYLE@", include_str!("../../page/style.css"))
        .replace("@IMPORTS@", &json!({"imports": imports}).to_string())
        .replace("@LETTER@", &String::from_iter(letter))
        .replace("@RECORD@", record)
}

pub fn live() -> String {
    carrying("", None)
}

/// Whether this is the start of a page that [`export`] made.
pub fn is_ours(start: &str) -> bool {
    start.starts_with("<!doctype html>")
        && ["script-src 'nonce-", "<title>Zero-K Agent</title>"].iter().all(|mark| start.contains(mark))
}

/// A page that carries this record, to be opened anywhere. It opens on the seat of that letter.
pub fn export(path: &Path, letter: Option<char>, audience: record::Audience) -> Result<String> {
    let (mut record, mut screen) = (record::read(path)?, Screen::new(audience));
    record.entries.extend(record.ledger().unconfirmed());
    for entry in &record.entries {
        screen.hear(entry);
    }
    let mut lines: String = record.entries.iter().map(|entry| screen.line(entry)).collect();
    if path.ends_with(record::FILE_NAME) {
        let moments = unfogged::read(&path.with_file_name(unfogged::FILE_NAME));
        lines.extend(moments.iter().map(|moment| to_json(&screen.entry(moment)) + "\n"));
    }
    let mut packed = GzEncoder::new(Vec::new(), Compression::default());
    let packed = packed.write_all(lines.as_bytes()).and_then(|()| packed.finish());
    Ok(carrying(&BASE64_STANDARD.encode(packed.map_err(|error| spec::error!(Internal, "{error}"))?), letter))
}

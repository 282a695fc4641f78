//! `game-manager replay`: a record's summary, and its page.

use crate::record::{self, Audience};
use crate::storage::REPLAY_PAGE;
use crate::web::page;
use anyhow::{Context, ensure};
use std::fs::{self, File};
use std::io::{IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;

/// Records that share a folder each get a page of their own.
fn beside(record: &Path) -> PathBuf {
    if record.is_dir() {
        record.join(REPLAY_PAGE)
    } else if record.ends_with(record::FILE_NAME) {
        record.with_file_name(REPLAY_PAGE)
    } else {
        record.with_extension("html")
    }
}

/// Nothing is lost if it is empty, a device, or a page that can be made again.
fn may_replace(path: &Path) -> std::io::Result<bool> {
    if !path.is_file() {
        return Ok(true);
    }
    let mut start = Vec::new();
    File::open(path)?.take(1024).read_to_end(&mut start)?;
    Ok(start.is_empty() || page::is_ours(&String::from_utf8_lossy(&start)))
}

pub fn run(path: &Path, out: Option<PathBuf>, audience: Audience) -> anyhow::Result<()> {
    let summary = record::read(path)?.summary();
    let opens = out.is_none() && std::io::stdout().is_terminal() && crate::os::has_display();
    let out = out.unwrap_or_else(|| beside(path));
    let cannot_write = || format!("cannot write {}; choose another place with --out", out.display());
    ensure!(
        may_replace(&out).with_context(cannot_write)?,
        "{} is there already and is no page of ours; choose another place with --out",
        out.display()
    );
    fs::write(&out, page::export(path, audience)?).with_context(cannot_write)?;
    writeln!(std::io::stdout(), "{summary}\nPage: {}", std::path::absolute(&out)?.display())?;
    if opens {
        drop(std::process::Command::new(crate::os::PAGE_OPENER).arg(&out).stderr(Stdio::null()).spawn());
    }
    Ok(())
}

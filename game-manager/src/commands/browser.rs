//! Shows a page in the user's browser.

use std::io::{IsTerminal, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use tempfile::NamedTempFile;

pub fn is_at_hand() -> bool {
    std::io::stdout().is_terminal() && crate::os::has_display()
}

pub fn open_file(page: &Path) {
    let mut opener = Command::new(crate::os::PAGE_OPENER);
    for secret in crate::system::secrets::in_environment() {
        opener.env_remove(secret);
    }
    drop(opener.arg(page).stderr(Stdio::null()).spawn());
}

/// By way of a private file, since every user of the machine can read a command line. It lasts until it is dropped.
pub fn open_secret_link(link: &str) -> std::io::Result<NamedTempFile> {
    let mut page = tempfile::Builder::new().suffix(".html").tempfile()?;
    write!(page, r#"<meta http-equiv="refresh" content="0; url={link}">"#)?;
    open_file(page.path());
    Ok(page)
}

//! The secrets in our environment, which a program that we start gets only if it needs them.

use std::ffi::OsString;

const ENDINGS: [&str; 4] = ["KEY", "TOKEN", "SECRET", "PASSWORD"];

/// Their names.
pub fn in_environment() -> impl Iterator<Item = OsString> {
    let is_secret =
        |name: &OsString| ENDINGS.iter().any(|ending| name.to_string_lossy().to_uppercase().ends_with(ending));
    std::env::vars_os().map(|(name, _)| name).filter(is_secret)
}

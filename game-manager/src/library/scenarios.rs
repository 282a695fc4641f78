//! A user's own scenarios: `scenarios/NAME.toml`.

use super::{Library, files, read};
use spec::Result;

impl Library {
    /// Each one's name and source.
    pub fn scenarios(&self) -> impl Iterator<Item = (String, Result<String>)> {
        files(&self.folder.join("scenarios"), "toml").into_iter().map(|(name, path)| (name, read(&path)))
    }
}

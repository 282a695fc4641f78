//! What the user has agreed that a file may set. The current folder may have come with a download, so its files are
//! obeyed unasked only in what is listed as harmless.

use anyhow::{Context, ensure};
use std::io::Write;
use std::path::{Path, PathBuf};

/// Under the user's home, where no folder's file has a say. Each line is a file and one of its settings.
const LIST: &str = ".config/zk-agent/trusted";

/// Settings of one file that need its user's agreement.
pub struct Requests {
    pub file: PathBuf,
    /// Each as it is shown and kept, and so without any secret.
    pub settings: Vec<String>,
}

fn list() -> anyhow::Result<PathBuf> {
    Ok(std::env::home_dir().context("there is no home folder in which to keep what you trust")?.join(LIST))
}

impl Requests {
    fn line(&self, setting: &str) -> String {
        let file = dunce::canonicalize(&self.file).unwrap_or_else(|_| self.file.clone());
        serde_json::json!([file.to_string_lossy(), setting]).to_string()
    }

    fn unagreed(&self) -> Vec<&str> {
        let agreed = list().ok().and_then(|list| std::fs::read_to_string(list).ok()).unwrap_or_default();
        let is_new = |setting: &&str| !agreed.lines().any(|line| line == self.line(setting));
        self.settings.iter().map(String::as_str).filter(is_new).collect()
    }

    /// `command` is the one that agrees to them.
    pub fn check(&self, command: &str) -> anyhow::Result<()> {
        let unagreed = self.unagreed();
        ensure!(
            unagreed.is_empty(),
            "{} has settings that could run a program, change your files or use your keys: {}. If you want them, run \
             `{command}` in this folder",
            self.file.display(),
            unagreed.join(", ")
        );
        Ok(())
    }

    pub fn agree(&self) -> anyhow::Result<()> {
        let lines: String = self.unagreed().iter().map(|setting| self.line(setting) + "\n").collect();
        if lines.is_empty() {
            return Ok(());
        }
        let append = |list: &Path| {
            std::fs::create_dir_all(list.with_file_name(""))?;
            std::fs::File::options().create(true).append(true).open(list)?.write_all(lines.as_bytes())
        };
        let list = list()?;
        append(&list).with_context(|| format!("cannot write {}", list.display()))
    }
}

//! Where Zero-K and its engines are usually installed.

use super::process;
use crate::system::files::children;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

pub const HEADLESS: &str = "spring-headless";
/// Under the user's home folder.
const STEAM_ROOTS: [&str; 4] = [
    ".local/share/Steam",
    ".steam/steam",
    ".var/app/com.valvesoftware.Steam/.local/share/Steam",
    "snap/steam/common/.local/share/Steam",
];
const OTHER_HOMES: [&str; 6] =
    ["Zero-K", "zero-k", "Games/Zero-K", ".config/itch/apps/zero-k", ".spring", ".config/spring"];
const SYSTEM_PROGRAMS: [&str; 2] = ["/usr/games", "/usr/local/games"];

/// The installs of the user whose home this is: Steam's in any library, the launcher's, and Spring's own.
pub fn usual(home: &Path) -> Vec<PathBuf> {
    let libraries = STEAM_ROOTS.iter().map(|root| home.join(root)).flat_map(|root| {
        let listed = steamlocate::SteamDir::from_dir(&root).and_then(|steam| steam.library_paths());
        std::iter::once(root).chain(listed.unwrap_or_default())
    });
    let steam = libraries.map(|library| library.join("steamapps/common/Zero-K"));
    let holds_content =
        |home: &PathBuf| ["games", "maps", "packages", "engine", "AI"].iter().any(|part| home.join(part).is_dir());
    steam.chain(OTHER_HOMES.iter().map(|other| home.join(other))).filter(holds_content).collect()
}

pub fn numbers(text: &str) -> Vec<u64> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}

#[derive(Debug, Clone, PartialEq)]
pub struct Engine {
    /// The headless program.
    pub path: PathBuf,
    /// An install names each engine's folder after its version.
    folder_version: Option<String>,
}

impl Engine {
    pub fn at(path: PathBuf) -> Self {
        Self { path: if path.is_dir() { path.join(HEADLESS) } else { path }, folder_version: None }
    }

    /// Those of one install: the one that Steam ships, then the newest.
    pub fn bundled(home: &Path) -> Vec<Self> {
        let shipped = fs::read_to_string(home.join("steam_engine.txt")).unwrap_or_default();
        let folders = [children(&home.join("engine/linux64")), children(&home.join("engine"))].concat();
        let engine = |folder: &PathBuf| Self {
            path: folder.join(HEADLESS),
            folder_version: folder.file_name().map(|name| name.to_string_lossy().into_owned()),
        };
        let mut engines: Vec<Self> = folders.iter().map(engine).filter(|engine| engine.path.is_file()).collect();
        engines.sort_by_cached_key(|engine| {
            let version = engine.folder_version.clone().unwrap_or_default();
            (version != shipped.trim(), Reverse(numbers(&version)))
        });
        engines
    }

    pub fn of_system() -> impl Iterator<Item = Self> {
        programs(HEADLESS).map(Self::at)
    }

    /// Blocks while it asks the engine, the first time.
    pub fn version(&self) -> Option<String> {
        static ASKED: Mutex<BTreeMap<PathBuf, String>> = Mutex::new(BTreeMap::new());
        self.folder_version.clone().or_else(|| {
            let mut asked = ASKED.lock().unwrap_or_else(PoisonError::into_inner);
            if !asked.contains_key(&self.path) {
                asked.insert(self.path.clone(), process::version(&self.path)?);
            }
            asked.get(&self.path).cloned()
        })
    }

    pub fn is(&self, wanted: &str) -> bool {
        // A branch's name may follow the number.
        self.version().is_some_and(|version| version.split(' ').next() == wanted.split(' ').next())
    }
}

/// Each program of this name on the `PATH`, or where Debian puts games.
pub fn programs(name: &str) -> impl Iterator<Item = PathBuf> {
    let on_path: Vec<PathBuf> = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect();
    let folders = on_path.into_iter().chain(SYSTEM_PROGRAMS.map(PathBuf::from));
    folders.map(move |folder| folder.join(name)).filter(|path| path.is_file())
}

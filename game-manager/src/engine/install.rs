//! What is installed, and which of it a player means.

use super::archives::{self, Archive, children};
use super::content::{self, BRIDGE_NAME, DEFAULT_MAP, PRACTICE_GAME};
use spec::input::{fold, unknown};
use spec::observation::{Installed, InstalledGame};
use std::path::{Path, PathBuf};

pub use super::archives::Ai;

const ZERO_K: &str = "Zero-K";
const ZERO_K_MAP: &str = "TitanDuel 2.2";
const SYSTEM_DATA: [&str; 3] = ["/usr/share/games/spring", "/usr/lib/spring", "/usr/local/share/games/spring"];
const SYSTEM_PROGRAMS: [&str; 2] = ["/usr/games", "/usr/local/games"];

/// Where to look, and where to write.
#[derive(Debug, Clone)]
pub struct Locations {
    pub write_dir: PathBuf,
    pub spring_homes: Vec<PathBuf>,
    pub engine: Option<PathBuf>,
}

pub struct Install {
    /// What engines are to read besides their own folders: our content, then the user's installs.
    pub data_dirs: Vec<PathBuf>,
    /// Headless engines, the preferred first.
    engines: Vec<PathBuf>,
    archives: Vec<Archive>,
}

impl Install {
    /// `also` is a further data directory, searched last.
    pub fn scan(locations: &Locations, also: Option<PathBuf>) -> Result<Self, String> {
        let content = content::unpack(&locations.write_dir).map_err(|error| {
            format!("cannot write to {}: {error}; choose another --write-dir", locations.write_dir.display())
        })?;
        let usual_home = std::env::home_dir().map(|home| home.join(".spring")).filter(|home| home.is_dir());
        let homes: Vec<PathBuf> = locations.spring_homes.iter().cloned().chain(usual_home).collect();
        let bundled = homes.iter().flat_map(|home| {
            let mut versions = [children(&home.join("engine")), children(&home.join("engine/linux64"))].concat();
            versions.sort_by_cached_key(|folder| {
                std::cmp::Reverse(numbers(&folder.file_name().unwrap_or_default().to_string_lossy()))
            });
            versions
        });
        let on_path = std::env::var_os("PATH").unwrap_or_default();
        let folders = bundled.chain(std::env::split_paths(&on_path)).chain(SYSTEM_PROGRAMS.map(PathBuf::from));
        let mut engines: Vec<PathBuf> = match &locations.engine {
            Some(folder) if folder.is_dir() => vec![folder.join("spring-headless")],
            Some(program) => vec![program.clone()],
            None => folders.map(|folder| folder.join("spring-headless")).filter(|path| path.is_file()).collect(),
        };
        engines.dedup();
        let data_dirs: Vec<PathBuf> = std::iter::once(content).chain(homes).chain(also).collect();
        let mut install = Self { data_dirs, engines, archives: Vec::new() };
        for archive in install.searched().flat_map(|folder| archives::archives(&folder)).collect::<Vec<_>>() {
            if !install.archives.iter().any(|known| known.name == archive.name) {
                install.archives.push(archive);
            }
        }
        Ok(install)
    }

    fn searched(&self) -> impl Iterator<Item = PathBuf> {
        let beside_engine = self.engines.first().and_then(|engine| engine.parent()).map(Path::to_owned);
        self.data_dirs.iter().cloned().chain(beside_engine).chain(SYSTEM_DATA.map(PathBuf::from))
    }

    pub fn engine(&self, headless: bool) -> Result<PathBuf, String> {
        let engine = self.engines.first().ok_or(
            "no engine found: install one (Debian and Ubuntu: apt-get install spring), or name it with --engine or --spring-home",
        )?;
        let engine = if headless { engine.clone() } else { engine.with_file_name("spring") };
        if engine.is_file() { Ok(engine) } else { Err(format!("there is no engine at {}", engine.display())) }
    }

    fn of_kind(&self, is_map: bool) -> impl Iterator<Item = &Archive> + Clone {
        self.archives.iter().filter(move |archive| archive.is_map == is_map)
    }

    pub fn game(&self, typed: Option<&str>) -> Result<&Archive, String> {
        let find = |typed| pick("game", typed, self.of_kind(false), |game| &game.name);
        typed.map_or_else(|| find(ZERO_K).or_else(|_| find(PRACTICE_GAME)), find)
    }

    pub fn map(&self, typed: Option<&str>, game: &Archive) -> Result<String, String> {
        let find = |typed| pick("map", typed, self.of_kind(true), |map| &map.name);
        let usual = if game.name.starts_with(ZERO_K) { ZERO_K_MAP } else { DEFAULT_MAP };
        typed.map_or_else(|| find(usual).or_else(|_| find(DEFAULT_MAP)), find).map(|map| map.name.clone())
    }

    pub fn opponent(&self, typed: &str, game: &Archive) -> Result<Ai, String> {
        let opponents = self.opponents(game);
        pick(&format!("opponent for {}", game.name), typed, opponents.iter(), |ai| &ai.name).cloned()
    }

    fn opponents(&self, game: &Archive) -> Vec<Ai> {
        let native = self.searched().flat_map(|folder| archives::native_ais(&folder));
        // The other native AIs are written for other games.
        let suits = |ai: &Ai| ai.name != BRIDGE_NAME && (ai.name == "NullAI" || !is_practice(&game.name));
        let mut opponents: Vec<Ai> = native.filter(suits).chain(archives::lua_ais(game)).collect();
        opponents.dedup_by(|a, b| a.name == b.name);
        opponents
    }

    pub fn listing(&self) -> Installed {
        let game = |game: &Archive| InstalledGame {
            name: shown_name(&game.name).to_owned(),
            opponents: self.opponents(game).into_iter().map(|ai| ai.name).collect(),
        };
        Installed {
            engines: self.engines.iter().map(|path| path.display().to_string()).collect(),
            games: self.of_kind(false).map(game).collect(),
            maps: self.of_kind(true).map(|map| map.name.clone()).collect(),
        }
    }
}

pub fn is_practice(game: &str) -> bool {
    game.rsplit_once(' ').is_some_and(|(name, version)| name == PRACTICE_GAME && version.parse::<u32>().is_ok())
}

/// The practice game's version is of no use to a player.
pub fn shown_name(game: &str) -> &str {
    if is_practice(game) { PRACTICE_GAME } else { game }
}

fn numbers(text: &str) -> Vec<u64> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}

/// By its name, loosely typed; or by its name without the version, which gives the newest.
fn pick<'a, T>(
    what: &str,
    typed: &str,
    items: impl Iterator<Item = &'a T> + Clone,
    name: impl Fn(&T) -> &String,
) -> Result<&'a T, String> {
    let folded = fold(typed);
    let unversioned = |item: &&T| {
        name(item).rsplit_once(' ').is_some_and(|(stem, version)| {
            fold(stem) == folded && version.contains(|c: char| c.is_ascii_digit() || c == '$')
        })
    };
    (items.clone().find(|item| name(item) == typed))
        .or_else(|| items.clone().find(|item| fold(name(item)) == folded))
        .or_else(|| items.clone().filter(unversioned).max_by_key(|item| numbers(name(item))))
        .ok_or_else(|| {
            unknown(what, typed, items.map(|item| shown_name(name(item)))) + "; game_list shows what is installed"
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn loose_names_find_the_exact_ones() {
        let names = ["Zero-K v1.9.2", "Zero-K v1.14.1", "Sparring Easy", "Sparring Hard"].map(String::from);
        let find = |typed| pick("thing", typed, names.iter(), |name| name).map(String::as_str);
        assert_eq!(find(" sparring_easy "), Ok("Sparring Easy"));
        assert_eq!(find("zerok"), Ok("Zero-K v1.14.1"));
        assert_eq!(find("Zero-K v1.9.2"), Ok("Zero-K v1.9.2"));
        assert!(find("Sparring").unwrap_err().contains("nearest: Sparring Easy, Sparring Hard"));
    }
}

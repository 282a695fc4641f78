//! Lists the games, maps and AIs in a data directory, by the names that the engine gives them.

use super::lua::{self, Table};
use super::{cache, rapid};
use crate::system::files::children;
use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

const LARGEST_INFO_FILE: u64 = 1 << 20;

#[derive(Debug, Clone)]
pub struct Archive {
    pub name: String,
    pub is_map: bool,
    pub path: PathBuf,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Ai {
    pub name: String,
    /// `None` for an AI that is part of the game.
    pub version: Option<String>,
}

/// A file that is named as an archive and cannot be opened as one.
#[derive(Debug, Clone)]
pub struct Damaged(PathBuf);

impl Damaged {
    pub fn is_map(&self) -> bool {
        is_among_maps(&self.0)
    }
}

impl std::fmt::Display for Damaged {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} is damaged or only partly downloaded, so it is not used; fetch it again", self.0.display())
    }
}

type Finding = Result<Archive, Damaged>;

/// The engine's own cache saves reading each archive, and our memory of the last look saves opening it.
pub fn archives(data_dir: &Path) -> Vec<Finding> {
    static KNOWN: Mutex<BTreeMap<(PathBuf, SystemTime, u64), Option<Finding>>> = Mutex::new(BTreeMap::new());
    let cached = LazyCell::new(|| cached_names(data_dir));
    let paths = ["games", "maps", "packages"].into_iter().flat_map(|folder| children(&data_dir.join(folder)));
    let recall = |path: PathBuf| {
        if path.is_dir() {
            return describe(path, None).map(Ok);
        }
        let (file, facts) = (path.file_name()?.to_string_lossy().to_lowercase(), path.metadata().ok()?);
        let key = (path.clone(), facts.modified().ok()?, facts.len());
        let look =
            || if is_damaged(&path) { Some(Err(Damaged(path))) } else { describe(path, cached.get(&file)).map(Ok) };
        KNOWN.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_insert_with(look).clone()
    };
    paths.filter_map(recall).collect()
}

fn is_among_maps(archive: &Path) -> bool {
    archive.parent().is_some_and(|folder| folder.ends_with("maps"))
}

/// Both formats keep their index at the end. The engine may know ways of packing that we do not.
fn is_damaged(archive: &Path) -> bool {
    use sevenz_rust2::Error::{Unsupported, UnsupportedCompressionMethod};
    match archive.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("sdz") => !File::open(archive).is_ok_and(|file| zip::ZipArchive::new(file).is_ok()),
        Some("sd7") => !matches!(
            sevenz_rust2::Archive::open(archive),
            Ok(_) | Err(Unsupported(_) | UnsupportedCompressionMethod(_))
        ),
        _ => false,
    }
}

fn describe(path: PathBuf, cached: Option<&Table>) -> Option<Archive> {
    let is_map = is_among_maps(&path);
    let info = cached.cloned().or_else(|| {
        let source = read(&path, if is_map { "mapinfo.lua" } else { "modinfo.lua" })?;
        lua::tables(&source).into_iter().find(|table| table.contains_key("name"))
    });
    let Some(info) = info else {
        return Some(Archive { name: old_map_name(&path).filter(|_| is_map)?, is_map, path });
    };
    let playable = is_map || info.get("modtype").is_none_or(|kind| kind == "1");
    playable.then_some(Archive { name: versioned_name(&info)?, is_map, path })
}

/// A map without `mapinfo.lua` goes by the name of its terrain file.
fn old_map_name(archive: &Path) -> Option<String> {
    let files: Vec<PathBuf> = match archive.extension()?.to_ascii_lowercase().to_str()? {
        "sdd" => children(&archive.join("maps")),
        "sdz" => zip::ZipArchive::new(File::open(archive).ok()?).ok()?.file_names().map(PathBuf::from).collect(),
        "sd7" => sevenz_rust2::Archive::open(archive).ok()?.files.iter().map(|entry| entry.name().into()).collect(),
        _ => return None,
    };
    let terrain = files.iter().find(|file| file.extension().is_some_and(|kind| kind.eq_ignore_ascii_case("smf")))?;
    Some(terrain.file_stem()?.to_string_lossy().into_owned())
}

fn versioned_name(info: &Table) -> Option<String> {
    let name = info.get("name")?;
    Some(match info.get("version").filter(|version| !name.contains(version.as_str())) {
        Some(version) => format!("{name} {version}"),
        None => name.clone(),
    })
}

/// Each archive's details by its file name. In the cache they follow the table that names the file.
fn cached_names(data_dir: &Path) -> BTreeMap<String, Table> {
    let mut names = BTreeMap::new();
    for source in cache::archive_caches(data_dir).filter_map(|path| fs::read(path).ok()) {
        for pair in lua::tables(&String::from_utf8_lossy(&source)).windows(2) {
            if let (Some(file), true) = (pair[0].get("name"), pair[1].contains_key("modtype")) {
                names.insert(file.to_lowercase(), pair[1].clone());
            }
        }
    }
    names
}

/// A file in an archive, whatever its letter case.
fn read(archive: &Path, file: &str) -> Option<String> {
    let wanted = |name: &str| name.eq_ignore_ascii_case(file);
    let mut bytes = Vec::new();
    match archive.extension()?.to_ascii_lowercase().to_str()? {
        "sdd" => {
            let path = file.split('/').try_fold(archive.to_owned(), |folder, part| {
                children(&folder)
                    .into_iter()
                    .find(|path| path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(part)))
            })?;
            File::open(path).ok()?.take(LARGEST_INFO_FILE).read_to_end(&mut bytes).ok()?;
        }
        "sdz" => {
            let mut zip = zip::ZipArchive::new(File::open(archive).ok()?).ok()?;
            let name = zip.file_names().find(|name| wanted(name))?.to_owned();
            zip.by_name(&name).ok()?.take(LARGEST_INFO_FILE).read_to_end(&mut bytes).ok()?;
        }
        "sd7" => {
            let mut reader = sevenz_rust2::ArchiveReader::open(archive, sevenz_rust2::Password::empty()).ok()?;
            let entry =
                reader.archive().files.iter().find(|entry| wanted(entry.name()) && entry.size() < LARGEST_INFO_FILE)?;
            let name = entry.name().to_owned();
            bytes = reader.read_file(&name).ok()?;
        }
        "sdp" => drop(rapid::open(archive, wanted)?.take(LARGEST_INFO_FILE).read_to_end(&mut bytes).ok()?),
        _ => return None,
    }
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// The tables of a Lua file in it; none if it has no such file.
pub fn tables(archive: &Archive, file: &str) -> Vec<Table> {
    lua::tables(&read(&archive.path, file).unwrap_or_default())
}

pub fn mod_info(game: &Archive) -> Table {
    tables(game, "modinfo.lua").into_iter().find(|table| table.contains_key("name")).unwrap_or_default()
}

/// The keys of the mod options that it lists, in lower case.
pub fn option_keys(game: &Archive) -> Vec<String> {
    let options = tables(game, "ModOptions.lua").into_iter().filter(|table| table.contains_key("type"));
    options.filter_map(|table| Some(table.get("key")?.to_lowercase())).collect()
}

pub fn lua_ais(game: &Archive) -> Vec<Ai> {
    tables(game, "LuaAI.lua")
        .into_iter()
        .filter_map(|mut table| Some(Ai { name: table.remove("name")?, version: None }))
        .collect()
}

pub fn native_ais(data_dir: &Path) -> Vec<Ai> {
    let versions = children(&data_dir.join("AI/Skirmish")).into_iter().flat_map(|ai| children(&ai));
    let describe = |folder: PathBuf| {
        let source =
            fs::read(folder.join("AIInfo.lua")).ok().filter(|_| folder.join(crate::os::AI_LIBRARY).exists())?;
        let tables = lua::tables(&String::from_utf8_lossy(&source));
        let value =
            |key: &str| tables.iter().find(|table| table.get("key").is_some_and(|k| k == key))?.get("value").cloned();
        Some(Ai { name: value("shortName")?, version: Some(value("version")?) })
    };
    versions.filter_map(describe).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::Write;

    #[test]
    fn finds_folders_zips_and_cached_packages() {
        let root = tempfile::tempdir().unwrap();
        let write = |path: &str, text: &str| {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        };
        write("games/a.sdd/ModInfo.lua", "return { name = 'Alpha', version = 'v2', modtype = 1 }");
        write("games/base.sdd/modinfo.lua", "return { name = 'Hidden', modtype = 0 }");
        write("maps/broken.sd7", "not an archive");
        write("packages/ab12.sdp", "");
        write(
            "cache/105/ArchiveCache16.lua",
            "return { archives = { { name = 'ab12.sdp', archivedata = { name = 'Zero-K v1.2', version = 'v1.2', modtype = 1 } } } }",
        );
        let mut zip = zip::ZipWriter::new(File::create(root.path().join("maps/t.sdz")).unwrap());
        zip.start_file("mapinfo.lua", zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(b"local m = { name = 'TitanDuel', version = '2.2' }").unwrap();
        zip.finish().unwrap();

        let damaged: Vec<_> = archives(root.path()).into_iter().filter_map(Result::err).map(|file| file.0).collect();
        assert_eq!(damaged, [root.path().join("maps/broken.sd7")]);
        let found: Vec<_> = archives(root.path()).into_iter().flatten().map(|a| (a.name, a.is_map)).collect();
        let expected = [("Alpha v2", false), ("TitanDuel 2.2", true), ("Zero-K v1.2", false)];
        assert_eq!(found, expected.map(|(name, is_map)| (name.to_owned(), is_map)));
    }
}

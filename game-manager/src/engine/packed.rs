//! The files inside an archive of any of the engine's formats, whatever their letter case.

use super::rapid;
use crate::system::files::children;
use flate2::read::GzDecoder;
use sevenz_rust2::{ArchiveReader, Password};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

/// Archives hold textures of a hundred megabytes, and we read only their Lua.
const LARGEST_FILE: u64 = 4 << 20;

pub enum Packed {
    Folder(PathBuf),
    Zip(zip::ZipArchive<File>),
    SevenZip(Box<ArchiveReader<File>>),
    /// Where each file is in the pool.
    Rapid(BTreeMap<String, PathBuf>),
}

impl Packed {
    pub fn open(archive: &Path) -> Option<Self> {
        Some(match archive.extension()?.to_ascii_lowercase().to_str()? {
            "sdd" => Self::Folder(archive.to_owned()),
            "sdz" => Self::Zip(zip::ZipArchive::new(File::open(archive).ok()?).ok()?),
            "sd7" => Self::SevenZip(ArchiveReader::open(archive, Password::empty()).ok()?.into()),
            "sdp" => Self::Rapid(rapid::files(archive)?),
            _ => return None,
        })
    }

    /// The paths of the files that are directly in this folder, which is empty for the top.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let folder = folder.trim_end_matches('/');
        let is_in = |name: &&str| name.rsplit_once('/').unwrap_or_default().0.eq_ignore_ascii_case(folder);
        match self {
            Self::Folder(root) => {
                let files = descend(root, folder).into_iter().flat_map(|found| children(&found));
                let path = |file: PathBuf| Some(format!("{folder}/{}", file.file_name()?.to_str()?));
                files.filter_map(path).map(|path| path.trim_start_matches('/').to_owned()).collect()
            }
            Self::Zip(zip) => zip.file_names().filter(is_in).map(String::from).collect(),
            Self::SevenZip(reader) => {
                reader.archive().files.iter().map(|entry| entry.name()).filter(is_in).map(String::from).collect()
            }
            Self::Rapid(files) => files.keys().map(String::as_str).filter(is_in).map(String::from).collect(),
        }
    }

    /// Its path as the archive spells it.
    pub fn find(&self, file: &str) -> Option<String> {
        let folder = file.rsplit_once('/').unwrap_or_default().0;
        self.list(folder).into_iter().find(|name| name.eq_ignore_ascii_case(file))
    }

    pub fn read(&mut self, file: &str) -> Option<Vec<u8>> {
        let name = self.find(file)?;
        let reader: Box<dyn Read> = match self {
            Self::Folder(root) => Box::new(File::open(descend(root, &name)?).ok()?),
            Self::Zip(zip) => Box::new(zip.by_name(&name).ok()?),
            Self::SevenZip(reader) => {
                reader.archive().files.iter().find(|entry| entry.name() == name && entry.size() < LARGEST_FILE)?;
                return reader.read_file(&name).ok();
            }
            Self::Rapid(files) => Box::new(GzDecoder::new(File::open(&files[&name]).ok()?)),
        };
        let mut bytes = Vec::new();
        reader.take(LARGEST_FILE).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }
}

/// Each step is one of a folder's own entries, so no path leads upwards.
fn descend(root: &Path, path: &str) -> Option<PathBuf> {
    path.split('/').filter(|part| !part.is_empty()).try_fold(root.to_owned(), |folder, part| {
        children(&folder).into_iter().find(|path| path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(part)))
    })
}

//! Rapid, the package store of installs that do not come from Steam: a package lists its files, and
//! each file is gzipped in a pool under its hash.

use crate::system::files::children;
use flate2::read::GzDecoder;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

const LARGEST_PACKAGE: u64 = 64 << 20;

/// Where each file of the package is in the pool.
pub fn files(package: &Path) -> Option<BTreeMap<String, PathBuf>> {
    let mut listing = Vec::new();
    GzDecoder::new(File::open(package).ok()?).take(LARGEST_PACKAGE).read_to_end(&mut listing).ok()?;
    let (mut rest, mut files, pool) = (listing.as_slice(), BTreeMap::new(), package.parent()?.with_file_name("pool"));
    // The name's length, the name, an MD5, a CRC and a size.
    while let Some((length, entry)) = rest.split_first() {
        let (name, entry) = entry.split_at_checked((*length).into())?;
        let (hash, entry) = entry.split_first_chunk::<16>()?;
        rest = entry.get(8..)?;
        let hash = format!("{:032x}", u128::from_be_bytes(*hash));
        files.insert(String::from_utf8_lossy(name).into(), pool.join(&hash[..2]).join(format!("{}.gz", &hash[2..])));
    }
    Some(files)
}

/// The game that a tag such as `zk:stable` stood for when this install last looked.
pub fn tagged(data_dir: &Path, tag: &str) -> Option<String> {
    let repositories = children(&data_dir.join("rapid")).into_iter().flat_map(|server| children(&server));
    let lists = repositories.filter_map(|repository| File::open(repository.join("versions.gz")).ok());
    // A line is a tag, a hash, what it depends on, and a name.
    lists.flat_map(|list| BufReader::new(GzDecoder::new(list)).lines().map_while(Result::ok)).find_map(|line| {
        let mut fields = line.splitn(4, ',');
        fields.next().filter(|listed| listed.eq_ignore_ascii_case(tag)).and(fields.nth(2)).map(str::to_owned)
    })
}

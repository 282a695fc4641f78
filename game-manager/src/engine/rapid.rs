//! Rapid, the package store of installs that do not come from Steam: a package lists its files, and
//! each file is gzipped in a pool under its hash.

use crate::system::files::children;
use flate2::read::GzDecoder;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

const LARGEST_PACKAGE: u64 = 64 << 20;

/// A reader of the first file in the package whose name is wanted.
pub fn open(package: &Path, is_wanted: impl Fn(&str) -> bool) -> Option<impl Read> {
    let mut listing = Vec::new();
    GzDecoder::new(File::open(package).ok()?).take(LARGEST_PACKAGE).read_to_end(&mut listing).ok()?;
    let mut rest = listing.as_slice();
    loop {
        // The name's length, the name, an MD5, a CRC and a size.
        let (length, entry) = rest.split_first()?;
        let (name, entry) = entry.split_at_checked((*length).into())?;
        let (hash, entry) = entry.split_first_chunk::<16>()?;
        rest = entry.get(8..)?;
        if is_wanted(&String::from_utf8_lossy(name)) {
            let hash = format!("{:032x}", u128::from_be_bytes(*hash));
            let pooled = package.parent()?.with_file_name("pool").join(&hash[..2]).join(format!("{}.gz", &hash[2..]));
            return Some(GzDecoder::new(File::open(pooled).ok()?));
        }
    }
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

//! Builds the bridge for embedding. Stable Cargo cannot depend on another crate's cdylib, so this
//! runs a nested release build in a target folder of its own.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let variable = |name| env::var_os(name).ok_or_else(|| io::Error::other(format!("{name} is not set")));
    let here = PathBuf::from(variable("CARGO_MANIFEST_DIR")?);
    let out = PathBuf::from(variable("OUT_DIR")?);
    let target = variable("TARGET")?;
    // OUT_DIR is <profile>/build/<package>/out. Builds, checks and tests share one nested build.
    let nested = out.ancestors().nth(3).unwrap_or(&out).join("embedded-bridge");
    let status = Command::new(variable("CARGO")?)
        .args(["build", "--release", "--package", "sai-bridge", "--target"])
        .arg(&target)
        .arg("--target-dir")
        .arg(&nested)
        .current_dir(here.join(".."))
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .env("CARGO_BUILD_BUILD_DIR", &nested)
        .status()?;
    if !status.success() {
        return Err(io::Error::other("sai-bridge did not build"));
    }
    let bridge = out.join("libSkirmishAI.so");
    fs::copy(nested.join(target).join("release/libsai_bridge.so"), &bridge)?;

    let mut hasher = DefaultHasher::new();
    for path in [bridge, here.join("practice"), here.join("src/engine/mapgen")] {
        hash(&path, &mut hasher)?;
    }
    println!("cargo::rustc-env=CONTENT_HASH={:016x}", hasher.finish());
    for path in ["practice", "src/engine/mapgen", "../sai-bridge/src", "../spec/src", "../Cargo.lock"] {
        println!("cargo::rerun-if-changed={path}");
    }
    Ok(())
}

fn hash(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    path.file_name().hash(hasher);
    if !path.is_dir() {
        fs::read(path)?.hash(hasher);
        return Ok(());
    }
    let mut entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    entries.sort();
    entries.iter().try_for_each(|entry| hash(entry, hasher))
}

//! Builds the bridge and the preload for embedding. Stable Cargo cannot depend on another crate's cdylib, so this
//! runs a nested release build in a target folder of its own.

#[path = "../scripts/source_hash.rs"]
mod source_hash;

use std::path::PathBuf;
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
        .args(["build", "--release", "--package", "sai-bridge", "--package", "engine-preload", "--target"])
        .arg(&target)
        .arg("--target-dir")
        .arg(&nested)
        .current_dir(here.join(".."))
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .env("CARGO_BUILD_BUILD_DIR", &nested)
        .status()?;
    if !status.success() {
        return Err(io::Error::other("sai-bridge or engine-preload did not build"));
    }
    let libraries: &[_] = if variable("CARGO_CFG_TARGET_OS")? == "windows" {
        &[("sai_bridge.dll", "bridge")]
    } else {
        &[("libsai_bridge.so", "bridge"), ("libengine_preload.so", "preload")]
    };
    let mut content = vec![here.join("practice"), here.join("src/engine/mapgen")];
    for (built, name) in libraries {
        fs::copy(nested.join(&target).join("release").join(built), out.join(name))?;
        content.push(out.join(name));
    }

    let content = source_hash::of(&content)?;
    println!("cargo::rustc-env=CONTENT_HASH={content:016x}");
    let source = source_hash::watched(&[
        "src",
        "library",
        "practice",
        "scenarios",
        "families",
        "../sai-bridge/src",
        "../engine-preload/src",
        "../spec/src",
        "../Cargo.lock",
    ])?;
    println!("cargo::rustc-env=SOURCE_HASH={:08x}", source >> 32);
    println!("cargo::rerun-if-changed=page");
    source_hash::note_commit();
    Ok(())
}

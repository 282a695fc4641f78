//! Names the build after its source, so that a study can tell one from another.

#[path = "../scripts/source_hash.rs"]
mod source_hash;

fn main() -> std::io::Result<()> {
    let source = source_hash::watched(&[
        "src",
        "../spec/src",
        "../Cargo.lock",
        "../game-manager/src/system/awake.rs",
        "../game-manager/src/os/hang_up.rs",
    ])?;
    println!("cargo::rustc-env=SOURCE_HASH={:08x}", source >> 32);
    source_hash::note_commit();
    Ok(())
}

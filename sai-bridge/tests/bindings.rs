//! The bindings are committed so that users need no libclang. `make generate` rewrites them.

#![cfg(unix)]

#[test]
fn bindings_match_the_header() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let fresh = bindgen::builder()
        .header(root.join("include/skirmish_ai.h").to_str().unwrap())
        .layout_tests(false)
        .formatter(bindgen::Formatter::Prettyplease)
        .generate()
        .unwrap()
        .to_string();
    let path = root.join("src/engine/bindings.rs");
    if std::env::var_os("UPDATE_EXPECT").is_some() {
        std::fs::write(&path, &fresh).unwrap();
    }
    assert_eq!(std::fs::read_to_string(path).unwrap(), fresh, "run with make generate");
}

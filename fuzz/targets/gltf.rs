//! Imports a `.gltf` or a `.glb`, as `dh check` does.
#![no_main]

use std::fs;
use std::sync::LazyLock;

use tempfile::TempDir;

static PALLET: LazyLock<TempDir> = LazyLock::new(|| {
    let folder = TempDir::new().unwrap();
    // Any other pallet would have the core pallet compiled for it in every run.
    fs::write(folder.path().join("pallet.dh"), r#"{"id": "core"}"#).unwrap();
    folder
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    fs::write(PALLET.path().join("model.gltf"), input).unwrap();
    dh_compiler::check(PALLET.path());
});

//! Imports a Quake `.map`, as `dh import` does.
#![no_main]

use std::fs;

use dh_content::source::{read_map, read_text};
use dh_content::{Diagnostics, Registry};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    // Pictures are looked for up to two folders above.
    let file = folder.path().join("game/maps/old.map");
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(&file, input).unwrap();
    if let Ok((map, _)) = dh_compiler::import(&file, &folder.path().join("demo"), None) {
        let (source, mut problems) = (read_text(&map).unwrap(), Diagnostics::new());
        read_map(&source, "demo", &Registry::standard(), &mut problems);
        assert!(problems.is_empty(), "{problems}");
    }
});

//! Edits a map's scene and splices the changes into its text. The input is the map and console lines,
//! with a form feed between them.
#![no_main]

use std::sync::LazyLock;

use dh_content::source::SourceText;
use dh_content::{Registry, repair_map};

static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::standard);

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some([mut map, script]) = dh_fuzz::sources(input) else {
        return;
    };
    if let Some((repaired, _)) = repair_map(&map) {
        map = SourceText::new("repaired", repaired);
        assert!(repair_map(&map).is_none(), "{}", map.text());
    }
    dh_fuzz::edit_and_save(None, &map, script.text(), &REGISTRY);
});

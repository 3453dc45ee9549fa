//! Merges three versions of a map, as `dh merge` does. The input is the base, ours and theirs, with a
//! form feed between them.
#![no_main]

use std::sync::LazyLock;

use dh_content::source::SourceText;
use dh_content::{Registry, Value, merge_maps};

static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::standard);

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some([base, ours, theirs]) = dh_fuzz::sources(input) else {
        return;
    };
    assert_eq!(merge_maps(&base, &ours, &base).text, ours.text());

    let merged = merge_maps(&base, &ours, &theirs);
    let value = |text: &str| Value::parse(text.trim_start_matches('\u{feff}'));
    if [&base, &ours, &theirs].map(|it| value(it.text()).is_ok()) == [true; 3] {
        // The splices of sound texts leave a sound text.
        let said = merged.conflicts.to_string();
        assert!(!said.contains("not merged, because"), "{said}");
    }
    let is_sound = |source: &SourceText| dh_fuzz::read(source, &REGISTRY).is_ok();
    if merged.conflicts.is_empty() && is_sound(&ours) && is_sound(&theirs) {
        assert!(
            is_sound(&SourceText::new("merged", &merged.text)),
            "{}",
            merged.text
        );
    }
});

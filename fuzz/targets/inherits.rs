//! Folds a child map over its parent, edits the scene and saves it into the child. The input is the
//! parent, the child and console lines, with a form feed between them.
#![no_main]

use std::sync::LazyLock;

use dh_content::Registry;

static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::standard);

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Some([parent, child, script]) = dh_fuzz::sources(input)
        && let Ok(parent) = dh_fuzz::read(&parent, &REGISTRY)
    {
        dh_fuzz::edit_and_save(Some(parent), &child, script.text(), &REGISTRY);
    }
});

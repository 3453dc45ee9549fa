//! Reads a text as a material, as a `pallet.dh` and as a bare value, which must print as it read.
#![no_main]

use std::sync::LazyLock;

use dh_content::source::{SourceText, read_manifest, read_material};
use dh_content::{Diagnostics, Registry, Value};

static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::standard);

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Ok(source) = SourceText::from_bytes("source", input) else {
        return;
    };
    let mut problems = Diagnostics::new();
    let material = read_material(&source, "demo", &REGISTRY, &mut problems);
    assert_eq!(material.is_none(), problems.has_errors(), "{problems}");

    let mut problems = Diagnostics::new();
    let manifest = read_manifest(&source, &mut problems);
    assert_eq!(manifest.is_none(), problems.has_errors(), "{problems}");

    if let Ok(value) = Value::parse(source.text()) {
        assert_eq!(Value::parse(&value.to_string()), Ok(value));
    }
});

//! Declares components, and then reads, edits and saves a map that uses them. The input is a
//! `pallet.dh`, the map and console lines, with a form feed between them.
#![no_main]

use dh_content::source::read_manifest;
use dh_content::{Component, Diagnostics, Fields, Registry};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some([manifest, map, script]) = dh_fuzz::sources(input) else {
        return;
    };
    let Some(manifest) = read_manifest(&manifest, &mut Diagnostics::new()) else {
        return;
    };
    let mut registry = Registry::standard();
    for declaration in manifest.components {
        let description = declaration.description;
        let defaults = Component {
            kind: description.kind.clone(),
            fields: description.with_defaults(&Fields::new()),
        };
        registry.add(description);
        assert_eq!(registry.check_component(&defaults), Ok(()));
        registry.resolved(&defaults);
    }
    dh_fuzz::edit_and_save(None, &map, script.text(), &registry);
});

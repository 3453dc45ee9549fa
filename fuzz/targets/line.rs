//! Runs console lines on a small scene. Each edit that is taken must print as a line that reads back.
#![no_main]

use std::sync::{Arc, LazyLock};

use dh_content::{Barcode, Library, Pallet};
use dh_world::{Scene, line};

static LIBRARY: LazyLock<Arc<Library>> = LazyLock::new(|| {
    let pallet = Pallet::from_bytes(dh_fuzz::pallet(dh_fuzz::assets())).unwrap();
    Arc::new(Library::new(vec![pallet]))
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Ok(script) = str::from_utf8(input) else {
        return;
    };
    let mut scene = Scene::new(Barcode::new("demo", dh_fuzz::MAP), LIBRARY.clone()).unwrap();
    for text in script.lines() {
        let quoted = format!("echo {}", line::quote(text));
        assert_eq!(line::split(&quoted), Ok(vec!["echo".into(), text.into()]));
        for edit in line::parse(text, &scene).unwrap_or_default() {
            let printed = edit.to_string();
            let again = line::parse(&printed, &scene);
            if scene.apply_all(vec![edit.clone()]).is_ok() {
                assert_eq!(again, Ok(vec![edit]), "{printed}");
            }
        }
    }
    scene.changes_to_save();
});

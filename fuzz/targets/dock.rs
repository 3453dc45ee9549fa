//! Reads a dock layout. Whatever reads must print as a spelling that reads as the same layout.
#![no_main]

use halcyon_dock::Layout;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Ok(Ok(layout)) = str::from_utf8(input).map(str::parse::<Layout>) {
        let spelling = layout.to_string();
        assert_eq!(spelling.parse(), Ok(layout), "{spelling}");
    }
});

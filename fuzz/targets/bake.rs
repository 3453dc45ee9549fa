//! Reads a `.dh-lightmap` or a `.dh-lightprobes`, and samples all that it holds.
//!
//! No mutation would get past the checksum, so the input is also tried as each file's contents.
#![no_main]

use dh_content::bake::{BakedLightmap, BakedProbes, Sidecar};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    for file in [
        input,
        &Sidecar::Lightmap.seal(input),
        &Sidecar::Probes.seal(input),
    ] {
        if let Ok(lightmap) = BakedLightmap::from_bytes(file) {
            for index in lightmap.layout.plots.iter().flat_map(|it| it.rects.clone()) {
                let rect = &lightmap.layout.rects[index as usize];
                assert!(lightmap.sample(rect, [1.0; 2].into(), 1).is_finite());
            }
            assert_eq!(
                BakedLightmap::from_bytes(&lightmap.to_bytes()),
                Ok(lightmap)
            );
        }
        if let Ok(probes) = BakedProbes::from_bytes(file) {
            for volume in &probes.volumes {
                let (corner, up) = (volume.grid.bounds.max, [0.0, 1.0, 0.0].into());
                assert!(volume.sample(corner, up, 1).is_finite());
            }
            assert_eq!(BakedProbes::from_bytes(&probes.to_bytes()), Ok(probes));
        }
    }
});

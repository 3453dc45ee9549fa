//! The device's time on each pass.

use crate::studio::*;

#[test]
fn a_finished_frame_has_a_time_for_each_pass_that_it_ran() {
    let mut set = Set::new();
    set.floor(matt(grey(0.5)));
    let scene = set.in_daylight();
    let selected = [scene.handle("floor").unwrap()];
    let mut renderer = renderer();
    // More frames than can be under way at once, so the queries are used again.
    for frame in 0..5 {
        let mut view = from_above();
        let outlined = frame % 2 == 1;
        if outlined {
            view.outlines.selected = &selected;
        }
        photograph_with(&mut renderer, &scene, &view);
        let timings = renderer.timings();
        let time = |name| timings.iter().find(|pass| pass.name == name);
        for name in ["depth", "surfaces", "tone map"] {
            assert!(!time(name).unwrap().time.is_zero(), "{timings:?}");
        }
        assert_eq!(time("outline").is_some(), outlined, "{timings:?}");
    }
}

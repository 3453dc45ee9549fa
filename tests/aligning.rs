//! Align and Distribute.

use glam::Vec3;
use serde_json::Value;

use crate::harness::{QUAY, Scratch};

#[test]
fn align_goes_by_the_active_objects_box_and_carries_subtrees() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("editor.select bale lid lamp post");
    for (verb, bale, lamp) in [
        ("MinX", [-2.75, 0.5, -1.0], [-3.25, 3.0, -1.0]),
        ("CenterZ", [2.0, 0.5, -2.0], [-1.0, 3.0, -2.0]),
        ("MaxY", [2.0, 1.4, -1.0], [-1.0, 2.0, -1.0]),
    ] {
        session.run(&format!("editor.align{verb}"));
        assert_eq!(session.position("bale"), Vec3::from(bale), "{verb}");
        assert_eq!(session.position("lamp"), Vec3::from(lamp), "{verb}");
        assert_eq!(session.pending(), ["bale", "lid", "lamp"]);
        let history: Value = session.ask("editor.history");
        assert_eq!(history["done"][1], "Align 2 objects");
        session.run("editor.undo");
        assert!(session.pending().is_empty());
    }
}

#[test]
fn distribute_evens_centres_or_gaps_between_the_outer_two() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("editor.select lamp bale post start");
    session.run("ui.click Tools\nui.click Distribute\nwait 0.5\nui.click \"Gaps X\"");
    let xs = ["post", "lamp", "start", "bale"].map(|id| session.position(id).x);
    assert_eq!(xs, [-3.0, -1.3333, 0.0833, 2.0]);
    session.run("editor.undo\neditor.select lamp bale post\neditor.distributeCentersX");
    assert_eq!(session.position("lamp").x, -0.5);
    assert_eq!(session.pending(), ["lamp"]);
}

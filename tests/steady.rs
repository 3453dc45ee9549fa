//! A steady frame of the editor allocates nothing, and an idle editor wants no frames.

use std::alloc::{GlobalAlloc, Layout, System};
use std::backtrace::Backtrace;
use std::cell::{Cell, RefCell};

use glam::Vec2;
use halcyon::{Event, PointerButton};

use crate::frames::Stepped;
use crate::harness::{QUAY, Scratch};

thread_local! {
    static WATCHING: Cell<bool> = const { Cell::new(false) };
    static BYTES: Cell<usize> = const { Cell::new(0) };
    static CULPRIT: RefCell<Option<Backtrace>> = const { RefCell::new(None) };
}

struct Watchful;

// SAFETY: every call goes to the system allocator. The watch is off before the backtrace allocates.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Watchful {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        BYTES.set(BYTES.get().wrapping_add(layout.size()));
        if WATCHING.replace(false) {
            CULPRIT.set(Some(Backtrace::force_capture()));
        }
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Watchful = Watchful;

/// The pointer crosses the Hierarchy, the world and the Inspector.
fn sweep(game: &mut Stepped) {
    for step in 0..80 {
        let pointer = Vec2::new(10.0 * step as f32, 110.0 + 2.0 * step as f32);
        game.host.send(Event::PointerMoved(pointer));
        game.frames(1);
    }
    // And then the asset browser.
    for step in 0..20 {
        let pointer = Vec2::new(160.0 + 22.0 * step as f32, 345.0 + 5.0 * step as f32);
        game.host.send(Event::PointerMoved(pointer));
        game.frames(1);
    }
}

fn check(lines: &[&str]) {
    let scratch = Scratch::with_map(QUAY);
    let mut game = Stepped::edit(&scratch);
    // Nothing is drawn here, so a draft of the picture would never come to rest.
    game.run("set client.softwareDraftRows 0");
    lines.iter().for_each(|line| game.run(line));
    // The first sweeps grow the buffers, and may meet an answer from another thread.
    let mut culprit = None;
    for _ in 0..8 {
        WATCHING.set(true);
        sweep(&mut game);
        WATCHING.set(false);
        culprit = CULPRIT.take();
        if culprit.is_none() {
            break;
        }
    }
    if let Some(culprit) = culprit {
        panic!("a steady frame allocated:\n{culprit}");
    }

    game.host.send(Event::PointerLeft);
    let mut rests = |_| game.host.frame(&mut game.client, 1.0).next_frame.is_none();
    assert!(
        (0..60).any(&mut rests),
        "the editor keeps asking for frames"
    );
}

#[test]
fn with_nothing_selected() {
    check(&[]);
}

#[test]
fn with_an_edited_box() {
    check(&["editor.select bale", "scene.transform bale 2 1 -1"]);
}

#[test]
fn with_the_asset_browser_in_a_folder() {
    check(&["assets.reveal materials/stone.dh-mat"]);
}

#[test]
fn with_the_dots_of_a_rig_whose_springs_have_swung() {
    check(&[
        "prefab.place core:avatars/figure.dh-avatar 0 0 0",
        "editor.select scarf1",
        "scene.transform scarf1 0 0 0 -40 0 0",
    ]);
}

#[test]
fn with_a_wired_object() {
    check(&[
        r#"scene.put bale dh.button {}"#,
        r#"scene.wire bale [{"output":"onPressed","actions":[{"target":"lamp","input":"setOn","value":true},{"wait":1},{"target":"bale","input":"press"}]}]"#,
        "editor.select bale",
    ]);
}

#[test]
fn with_an_animator_at_rest_in_its_windows() {
    check(&[
        r#"scene.put bale dh.animator {"parameters":[{"name":"go"}],"states":[{"name":"A"},{"name":"B","clip":"gone"}],"transitions":[{"from":"A","to":"B","conditions":[{"parameter":"go","test":"greater"}]}]}"#,
        "editor.select bale",
        "editor.animator",
    ]);
}

#[test]
fn with_a_light() {
    check(&["editor.create dh.light 2 2 -1"]);
}

#[test]
fn with_a_material_in_the_inspector() {
    check(&[
        "material.set materials/stone inherits \"core:materials/water-pool.dh-mat\"",
        "editor.inspect materials/stone",
    ]);
}

#[test]
fn with_a_tool_on() {
    check(&["editor.select bale", "editor.tool placement"]);
}

#[test]
fn with_each_hand_of_the_brush_tool() {
    for subtool in ["draw", "move", "face", "vertex", "clip"] {
        let tool = format!("editor.tool brush {subtool}");
        check(&[
            "brush.clip bale 2 1 -1 1 1 0",
            "editor.select bale post",
            &tool,
        ]);
    }
}

#[test]
fn with_faces_selected() {
    check(&["face.turn bale +y 30", "faces.select bale all ground +y"]);
}

#[test]
fn with_everything_selected() {
    check(&["editor.selectAll"]);
}

/// The bytes that this thread allocates to file one row elsewhere, in a map with this many more.
fn cost_of_refiling(rows: usize) -> usize {
    let peg = |number| format!(r#"{{ "$type": "folder", "id": "peg{number}" }},"#);
    let pegs: String = (0..rows).map(peg).collect();
    let list = "\"objects\": [";
    let scratch = Scratch::with_map(&QUAY.replace(list, &format!("{list}{pegs}")));
    let mut game = Stepped::edit(&scratch);
    game.run("set client.editor.hierarchyGroups false");
    game.run("editor.select peg7");
    let costs = [1, 2, 3, 4].map(|parent| {
        let before = BYTES.get();
        game.run(&format!("scene.put peg7 parent \"peg{parent}\""));
        BYTES.get() - before
    });
    assert_eq!(game.client.game().scene().pending_count(), 1);
    costs.into_iter().min().unwrap()
}

#[test]
fn refiling_one_row_rebuilds_nothing_that_grows_with_the_map() {
    let (small, huge) = (cost_of_refiling(200), cost_of_refiling(40_000));
    assert!(huge < small + 20_000, "{small} bytes, then {huge}");
}

/// The bytes that this thread allocates for a step of a face drag, in a map with this many more brushes.
fn cost_of_pushing(brushes: usize) -> usize {
    let brush = |number: usize| {
        let (x, z) = (number % 100 * 2, number / 100 * 2 + 40);
        format!(r#"{{ "$type": "brush", "id": "peg{number}", "position": [{x}, 0, -{z}] }},"#)
    };
    let mut desk = crate::brush_desk::Desk::with(&(0..brushes).map(brush).collect::<String>());
    desk.run("editor.resetLayout\nbrush.clip block 2 1 0 1 1 0");
    desk.run("editor.select block\neditor.tool brush face");
    desk.pull([1.0, 1.0, 2.0], [1.0, 1.0, 3.0]);
    let costs = [3.5, 4.0, 4.5, 5.0].map(|z| {
        let before = BYTES.get();
        desk.aim([1.0, 1.0, z]);
        BYTES.get() - before
    });
    assert_eq!(desk.bounds("block")[1][2], 5.0);
    costs.into_iter().min().unwrap()
}

#[test]
fn a_face_drag_rebuilds_nothing_that_grows_with_the_map() {
    let (small, huge) = (cost_of_pushing(200), cost_of_pushing(20_000));
    assert!(huge < small + 10_000, "{small} bytes, then {huge}");
}

#[test]
fn a_paint_stroke_that_rests_costs_nothing_for_what_it_has_painted() {
    let tile = |number: usize| {
        let x = 3.0 + 0.25 * number as f32;
        format!(
            r#"{{ "$type": "boxBrush", "id": "tile{number}", "position": [{x}, 0, 3], "size": [0.25, 0.2, 1] }},"#
        )
    };
    let mut desk = crate::brush_desk::Desk::with(&(0..12).map(tile).collect::<String>());
    desk.run("editor.tool faces paint");
    desk.pull([3.0, 0.1, 3.0], [3.25, 0.1, 3.0]);
    let [few, many] = [(3.25, 2), (5.75, 12)].map(|(x, painted)| {
        desk.aim([x, 0.1, 3.0]);
        desk.game.frames(5);
        assert_eq!(desk.game.client.game().scene().pending_count(), painted);
        let before = BYTES.get();
        desk.game.frames(1);
        BYTES.get() - before
    });
    assert!(many < few + 1000, "{few} bytes, then {many}");
}

#[test]
fn with_the_lighting_window_and_a_volumes_probes() {
    check(&[
        "editor.create dh.lightProbeVolume 2 2 -1",
        "editor.lighting",
    ]);
}

#[test]
fn with_a_reflection_probes_capture_point() {
    check(&[
        "editor.create dh.reflectionProbe 2 2 -1",
        "reflection.editCapturePoint",
    ]);
}

#[test]
fn with_the_terrain_tool_and_its_card() {
    let lines = [
        "editor.addTerrain",
        "terrain.addLayer terrain Hills",
        "terrain.raise terrain 0 0 6 1",
    ];
    for subtool in ["flatten", "paint"] {
        check(&[&lines[..], &[&format!("editor.tool terrain {subtool}")]].concat());
    }
}

/// The bytes that this thread allocates for a stroke, on a terrain that has this many samples a side
/// and an unsaved hillock for every four of those.
fn cost_of_a_stroke(side: u32) -> usize {
    let grid = format!(r#""size": {}, "resolution": {side}"#, side / 2);
    let map = crate::sculpting::MEADOW.replace(r#""size": 64, "resolution": 129"#, &grid);
    let scratch = Scratch::with_map(&map);
    let mut game = Stepped::edit(&scratch);
    game.host.resize([1280, 720], 1.0);
    for hillock in 0..side / 4 {
        let [x, z] = [hillock % 32, hillock / 32].map(|it| 24 + it * side / 160);
        (game.client.run(&format!("terrain.raise land {x} {z} 1 1"))).unwrap();
        game.frames(u32::from(hillock % 8 == 0));
    }
    for line in ["camera.look 0 30 9 0 0 0", "editor.tool terrain"] {
        game.run(line);
    }
    let view = game.client.game().view.rect();
    let (start, button) = (view.max - Vec2::new(60.0, 80.0), PointerButton::Primary);
    let (before, version) = (BYTES.get(), game.client.game().scene().edit_version());
    for step in 0..30 {
        game.host
            .send(Event::PointerMoved(start + Vec2::X * step as f32));
        if [2, 26].contains(&step) {
            let pressed = step == 2;
            game.host.send(Event::Button { button, pressed });
        }
        game.frames(1);
    }
    assert!(game.client.game().scene().edit_version() > version + 2);
    BYTES.get() - before
}

#[test]
fn a_stroke_rebuilds_nothing_that_grows_with_the_terrain() {
    let (small, huge) = (cost_of_a_stroke(257), cost_of_a_stroke(4097));
    assert!(huge < small + small / 4, "{small} bytes, then {huge}");
}

#[test]
fn with_the_water_tool_on_a_river_and_its_card() {
    for subtool in ["draw", "profile", "points", "preview"] {
        check(&[
            // An idle editor goes on drawing water that is in view.
            "camera.look 0 4 7 0 40 0",
            "editor.addRiver",
            "scene.transform river 0 -90 0",
            &format!("editor.tool water {subtool}"),
        ]);
    }
}

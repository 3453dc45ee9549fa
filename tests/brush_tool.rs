//! The Brush tool's gestures, made with real input.

use std::sync::{Arc, Mutex};

use dh_compiler::{Progress, Workspace};
use dh_engine::{Client, Preferences};
use dh_world::{LocalLink, Replica, Scene, Server, TICK};
use glam::{DVec3, Vec2};
use halcyon::{Event, Offscreen};
use serde_json::json;

use crate::brush_desk::{Desk, YARD};
use crate::frames::Stepped;
use crate::harness::Scratch;

const BLOCK: [[f64; 3]; 2] = [[0.0; 3], [2.0; 3]];
/// A box against the block's side toward -X.
const TWIN: &str =
    r#"{ "$type": "boxBrush", "id": "twin", "position": [-1, 1, 1], "size": [2, 2, 2] },"#;

fn on_block(subtool: &str) -> Desk {
    let mut desk = Desk::new();
    desk.run(&format!("editor.select block\neditor.tool brush {subtool}"));
    desk
}

#[test]
fn a_footprint_and_a_height_draw_one_brush_on_the_grid() {
    let mut desk = Desk::new();
    desk.drag([3.1, 0.0, 0.9], [4.9, 0.0, 3.6]);
    desk.aim([5.0, 1.6, 3.5]);
    assert!(desk.shows("2 × 1.5 × 2.5 m") && desk.pending() == 0);
    desk.click([5.0, 1.6, 3.5]);
    assert_eq!(desk.bounds("brush"), [[3.0, 0.0, 1.0], [5.0, 1.5, 3.5]]);
    assert!(desk.is_brush("brush") && desk.acts() == ["Draw brush"]);
    assert_eq!(
        desk.solid("brush").faces()[0].data.material.as_deref(),
        Some("stone")
    );
    assert_eq!(desk.ask("editor.selection").as_array().unwrap().len(), 1);

    // A stroke along a line is a wall, and a click at once repeats the height.
    desk.drag([1.0, 0.0, 5.0], [4.0, 0.0, 5.05]);
    desk.click([4.0, 0.0, 5.05]);
    assert_eq!(desk.bounds("brush2"), [[1.0, 0.0, 5.0], [4.0, 1.5, 5.5]]);
    desk.key("ctrl+z");
    desk.key("ctrl+z");
    assert_eq!(desk.pending(), 0);
}

#[test]
fn escape_takes_a_draft_back_and_a_click_still_selects() {
    let mut desk = Desk::new();
    desk.pull([3.0, 0.0, 1.0], [5.0, 0.0, 3.0]);
    desk.key("escape");
    desk.button(false);
    desk.drag([3.0, 0.0, 1.0], [5.0, 0.0, 3.0]);
    desk.key("escape");
    desk.click([1.0, 2.0, 1.0]);
    assert_eq!(desk.ask("editor.selection"), json!(["block"]));
    assert!(desk.pending() == 0 && desk.ask("editor.tool")["mode"] == "brush");
}

#[test]
fn a_brush_drawn_into_a_wall_and_subtracted_is_a_doorway() {
    let mut desk = Desk::new();
    desk.drag([0.5, 0.1, 2.0], [1.5, 1.5, 2.0]);
    desk.click([1.5, 1.5, -0.5]);
    assert_eq!(desk.bounds("brush"), [[0.5, 0.0, -0.5], [1.5, 1.5, 2.0]]);
    desk.key("ctrl+k");
    assert_eq!(desk.solids().len(), 3);
    desk.assert_volume(5.0);
    assert!(!desk.is_brush("ground") && desk.acts() == ["Draw brush", "Subtract brush"]);
}

#[test]
fn ctrl_frees_a_drawing_from_the_grid_and_brackets_change_the_step() {
    let mut desk = Desk::new();
    desk.key("[");
    desk.drag([3.26, 0.0, 1.0], [4.74, 0.0, 3.0]);
    desk.key("enter");
    assert_eq!(desk.bounds("brush"), [[3.25, 0.0, 1.0], [4.75, 1.0, 3.0]]);
    desk.hold_keys("ctrl");
    desk.drag([1.13, 0.0, 4.0], [2.37, 0.0, 5.0]);
    desk.click([2.37, 0.0, 5.0]);
    let [min, max] = desk.bounds("brush2");
    assert!((min[0] - 1.13).abs() < 0.02 && (max[0] - 2.37).abs() < 0.02 && min[1] == 0.0);
}

#[test]
fn an_orthographic_view_draws_in_one_drag_and_pushes_by_the_outline() {
    let mut desk = on_block("draw");
    desk.look_from("top");
    desk.drag([3.0, 0.0, 0.0], [5.0, 0.0, 1.5]);
    assert_eq!(desk.bounds("brush"), [[3.0, 0.0, 0.0], [5.0, 2.0, 1.5]]);
    desk.look_from("front");
    desk.hold_keys("shift");
    desk.drag([4.0, 2.0, 0.0], [4.0, 3.1, 0.0]);
    desk.hold_keys("");
    assert_eq!(desk.bounds("brush")[1], [5.0, 3.0, 1.5]);
    // The vertex behind comes along.
    desk.key("5");
    desk.drag([5.0, 3.0, 0.0], [4.0, 3.0, 0.0]);
    assert!(desk.has_vertex("brush", [4.0, 3.0, 0.0]) && desk.has_vertex("brush", [4.0, 3.0, 1.5]));
    desk.key("6");
    desk.run("set client.editor.brush.clipKeeps both");
    desk.drag([2.5, 1.5, 0.0], [5.5, 1.5, 0.0]);
    desk.key("enter");
    assert_eq!(desk.solids().len(), 3);
    desk.assert_on_grid();
}

#[test]
fn each_shape_fills_its_box_with_its_options() {
    let mut desk = Desk::new();
    desk.run("scene.delete block\nset client.editor.brush.sides 8");
    desk.run("set client.editor.brush.archSegments 5\nset client.editor.brush.stepRise 0.5");
    for (shape, option, solids, faces) in [
        ("wedge", "Shape", 1, 5),
        ("cylinder", "Sides", 1, 10),
        ("cone", "Sides", 1, 9),
        ("stairs", "Step rise", 4, 6),
        ("arch", "Segments", 5, 6),
    ] {
        desk.key("c");
        assert!(desk.shows(option), "{shape}");
        desk.drag([0.0, 0.0, 0.0], [4.0, 0.0, 2.0]);
        desk.click([4.0, 2.0, 2.0]);
        let made = desk.solids();
        assert_eq!(
            (made.len(), made[0].faces().len()),
            (solids, faces),
            "{shape}"
        );
        let vertices = || made.iter().flat_map(|it| it.vertices().iter().copied());
        let min = vertices().reduce(DVec3::min).unwrap();
        let max = vertices().reduce(DVec3::max).unwrap();
        assert!(
            min.length() + max.distance([4.0, 2.0, 2.0].into()) < 1e-6,
            "{shape}"
        );
        assert_eq!(desk.acts().last().unwrap(), &format!("Draw {shape}"));
        desk.key("ctrl+z");
        assert!(desk.solids().is_empty());
    }
}

#[test]
fn a_wedge_rises_the_way_of_the_drag_until_r_turns_it() {
    let mut desk = Desk::new();
    desk.run("set client.editor.brush.shape wedge");
    for (turns, low) in [(0, [3.0, 1.0, 0.0]), (2, [4.0, 1.0, 3.0])] {
        desk.drag([3.0, 0.0, 0.0], [4.0, 0.0, 3.0]);
        (0..turns).for_each(|_| desk.key("r"));
        desk.key("enter");
        assert!(!desk.has_vertex("wedge", low));
        assert!(desk.has_vertex("wedge", [low[0], 1.0, 3.0 - low[2]]));
        desk.key("ctrl+z");
    }
}

#[test]
fn a_push_takes_the_coplanar_faces_of_the_selection_and_leaves_boxes_boxes() {
    let mut desk = Desk::with(TWIN);
    desk.run("editor.select block twin\neditor.tool brush face");
    desk.pull([1.0, 2.0, 1.0], [1.0, 3.1, 1.0]);
    assert!(desk.shows("+1 m") && desk.bounds("twin")[1][1] == 3.0);
    desk.button(false);
    assert_eq!(desk.bounds("block"), [[0.0; 3], [2.0, 3.0, 2.0]]);
    assert!(!desk.is_brush("block") && desk.acts() == ["Push 2 objects"]);
    desk.key("ctrl+z");
    assert_eq!(desk.pending(), 0);

    // What is not selected is pushed alone, and then is.
    desk.run("editor.select twin");
    desk.drag([1.5, 2.0, 1.0], [1.5, 1.0, 1.0]);
    assert_eq!(
        (desk.bounds("block")[1][1], desk.bounds("twin")[1][1]),
        (1.0, 2.0)
    );
    assert_eq!(desk.ask("editor.selection"), json!(["block"]));
}

#[test]
fn an_invalid_push_is_refused_in_words_and_the_last_shape_stays() {
    let mut desk = on_block("face");
    desk.pull([1.0, 2.0, 1.0], [1.0, 0.5, 1.0]);
    desk.aim([1.0, -1.0, 1.0]);
    assert!(desk.shows("No further: its faces enclose no volume"));
    let level = desk.pixel([1.0, -3.0, 1.0]).y;
    desk.send(Event::PointerMoved(Vec2::new(1200.0, level)));
    let view = desk.game.client.game().view.rect();
    let widgets = desk.game.host.ui().widgets();
    let mut readout = widgets.filter(|it| it.label.contains("No further"));
    assert!(readout.next().unwrap().rect.max.x < view.max.x);
    drop(readout);
    desk.button(false);
    assert!(desk.was_told("stopped short") && desk.bounds("block")[1][1] == 0.5);
}

#[test]
fn an_angled_brush_pushed_by_steps_stays_on_the_grid() {
    let mut desk = on_block("face");
    desk.run("brush.clip block 2 1 0 1 2 0");
    for _ in 0..3 {
        let brush = desk.solid("block");
        let slope = brush.face_toward(DVec3::new(1.0, 2.0, 0.0));
        let (from, normal) = (
            brush.face_center(slope),
            brush.faces()[slope].plane.normal(),
        );
        desk.drag(from.into(), (from - normal * 0.4).into());
        assert!(desk.solid("block").volume() < brush.volume());
        desk.assert_on_grid();
    }
}

#[test]
fn an_extrusion_adds_a_brush_outward_and_splits_inward() {
    let mut desk = on_block("face");
    desk.hold_keys("shift");
    desk.drag([2.0, 1.0, 1.0], [3.5, 1.0, 1.0]);
    assert_eq!(desk.bounds("block-2"), [[2.0, 0.0, 0.0], [3.5, 2.0, 2.0]]);
    assert!(desk.bounds("block") == BLOCK && desk.acts() == ["Extrude block"]);
    desk.hold_keys("");
    desk.key("1");
    desk.hold_keys("ctrl+shift");
    desk.drag([3.5, 1.0, 1.0], [2.9, 1.0, 1.0]);
    assert_eq!(desk.bounds("block-3"), [[3.0, 0.0, 0.0], [3.5, 2.0, 2.0]]);
    desk.assert_volume(14.0);
}

#[test]
fn a_vertex_whose_axis_changes_in_mid_drag_stays_on_the_grid() {
    let mut desk = on_block("vertex");
    desk.pull([2.0, 2.0, 2.0], [2.63, 2.0, 2.41]);
    desk.hold_keys("shift");
    desk.aim([2.63, 2.88, 2.41]);
    desk.assert_on_grid();
    assert!(desk.has_vertex("block", [2.5, 3.0, 2.5]));
    desk.hold_keys("");
    desk.key("x");
    desk.aim([3.2, 2.88, 2.41]);
    desk.button(false);
    assert!(desk.is_brush("block") && desk.has_vertex("block", [3.0, 3.0, 2.5]));
    desk.assert_on_grid();
    assert_eq!(
        desk.ask("editor.tool")["state"]["picked"],
        json!([[3.0, 3.0, 2.5]])
    );
    assert_eq!(desk.acts(), ["Reshape block"]);
    desk.key("ctrl+z");
    assert!(!desk.is_brush("block") && desk.pending() == 0);
}

#[test]
fn a_drag_that_comes_home_or_is_cancelled_leaves_a_box_and_no_entry() {
    let mut desk = on_block("vertex");
    desk.pull([2.0, 2.0, 2.0], [3.0, 2.0, 3.0]);
    assert!(desk.is_brush("block"));
    desk.aim([2.0, 2.0, 2.0]);
    desk.button(false);
    assert!(!desk.is_brush("block") && desk.pending() == 0);
    desk.pull([2.0, 2.0, 2.0], [3.0, 2.0, 3.0]);
    desk.key("escape");
    desk.button(false);
    assert!(desk.pending() == 0 && desk.acts().is_empty());
}

#[test]
fn a_box_that_grows_and_then_leans_in_one_drag_is_undone_whole() {
    let mut desk =
        Desk::with(r#"{ "$type": "boxBrush", "id": "unit", "position": [3.5, 0.5, 3.5] },"#);
    desk.run("editor.select unit\neditor.tool brush vertex");
    desk.hold_keys("shift");
    for corner in [
        [3.0, 1.0, 3.0],
        [4.0, 1.0, 3.0],
        [3.0, 1.0, 4.0],
        [4.0, 1.0, 4.0],
    ] {
        desk.click(corner);
    }
    desk.pull([4.0, 1.0, 4.0], [4.0, 2.0, 4.0]);
    desk.hold_keys("");
    desk.aim([5.0, 2.0, 4.0]);
    desk.button(false);
    assert_eq!(desk.bounds("unit"), [[3.0, 0.0, 3.0], [5.0, 2.0, 4.0]]);
    desk.key("ctrl+z");
    assert_eq!(desk.bounds("unit"), [[3.0, 0.0, 3.0], [4.0, 1.0, 4.0]]);
    assert_eq!(desk.pending(), 0);
}

#[test]
fn a_rectangle_picks_edges_and_a_shared_one_moves_in_both_solids() {
    let mut desk = Desk::with(TWIN);
    desk.run("editor.select block twin\neditor.tool brush edge");
    let middle = desk.pixel([0.0, 2.0, 1.0]);
    desk.send(Event::PointerMoved(middle + Vec2::new(15.0, -15.0)));
    desk.button(true);
    desk.send(Event::PointerMoved(middle - Vec2::new(15.0, -15.0)));
    desk.button(false);
    assert_eq!(
        desk.ask("editor.tool")["state"]["picked"],
        json!([[0.0, 2.0, 1.0]])
    );
    desk.hold_keys("shift");
    desk.click([2.0, 2.0, 1.0]);
    desk.drag([0.0, 2.0, 1.0], [0.0, 3.0, 1.0]);
    assert!(desk.has_vertex("twin", [0.0, 3.0, 2.0]) && desk.has_vertex("twin", [-2.0, 2.0, 2.0]));
    desk.assert_volume(22.0);
}

#[test]
fn a_vertex_is_pulled_from_an_edge_and_removed_again() {
    let mut desk = on_block("vertex");
    desk.drag([1.0, 2.0, 2.0], [1.0, 2.0, 3.0]);
    assert!(desk.has_vertex("block", [1.0, 2.0, 3.0]));
    desk.key("delete");
    assert_eq!(desk.solid("block").vertices().len(), 8);
    assert_eq!(
        desk.acts(),
        ["Add a vertex to block", "Remove vertices of block"]
    );

    desk.hold_keys("shift");
    for corner in [
        [0.0, 2.0, 0.0],
        [2.0, 2.0, 0.0],
        [0.0, 2.0, 2.0],
        [2.0, 2.0, 2.0],
    ] {
        desk.click(corner);
    }
    desk.hold_keys("");
    desk.key("delete");
    assert!(desk.was_told("block is unchanged, because") && desk.bounds("block") == BLOCK);
}

#[test]
fn a_clip_by_two_points_keeps_either_side_or_both() {
    let mut desk = on_block("clip");
    let mut kept = Vec::new();
    for _ in 0..3 {
        desk.drag([0.5, 2.0, 0.5], [0.5, 2.0, 1.5]);
        assert_eq!(desk.pending(), 0);
        desk.key("enter");
        let volumes = desk.solids().into_iter().map(|it| it.volume());
        kept.push(volumes.collect::<Vec<_>>());
        assert_eq!(desk.acts(), ["Clip block"]);
        desk.key("ctrl+z");
        desk.key("c");
    }
    assert_eq!(kept, [vec![6.0], vec![2.0], vec![6.0, 2.0]]);
}

#[test]
fn a_clip_by_three_points_cuts_a_corner_and_one_that_misses_is_refused() {
    let mut desk = on_block("clip");
    desk.run("set client.editor.brush.clipKeeps both");
    desk.drag([4.0, 0.0, 0.0], [4.0, 0.0, 3.0]);
    desk.key("enter");
    assert!(desk.was_told("cuts nothing"));
    desk.key("escape");
    for point in [[1.0, 2.0, 1.5], [1.5, 2.0, 1.0], [0.5, 0.5, 2.0]] {
        desk.click(point);
    }
    desk.key("backspace");
    desk.click([2.0, 1.0, 1.5]);
    desk.key("enter");
    assert!(
        desk.has_vertex("block", [2.0, 0.5, 2.0]) && desk.has_vertex("block-2", [0.5, 2.0, 2.0])
    );
    desk.assert_volume(8.0);
}

#[test]
fn a_move_keeps_even_a_fine_grid_through_a_change_of_axis() {
    let mut desk = on_block("move");
    desk.pull([1.0, 2.0, 1.0], [2.6, 2.0, 1.1]);
    desk.hold_keys("shift");
    desk.aim([2.6, 2.9, 1.1]);
    desk.button(false);
    desk.hold_keys("");
    assert_eq!(desk.bounds("block")[0], [1.5, 1.0, 0.0]);
    assert_eq!(desk.acts(), ["Move block"]);
    desk.run("set client.editor.snapTranslate 0.03125");
    desk.drag([2.5, 3.0, 1.0], [3.03125, 3.0, 1.0]);
    assert_eq!(desk.bounds("block")[0], [2.03125, 1.0, 0.0]);
}

#[test]
fn the_arrows_step_the_selection_or_what_is_picked_as_the_camera_sees_it() {
    let mut desk = on_block("draw");
    for key in ["right", "up", "up", "pageup"] {
        desk.key(key);
    }
    assert_eq!(desk.bounds("block")[0], [0.5, 0.5, -1.0]);
    desk.key("5");
    desk.click([2.5, 2.5, 1.0]);
    desk.key("pageup");
    desk.key("right");
    assert!(desk.has_vertex("block", [3.0, 3.0, 1.0]) && desk.acts().len() == 6);
}

#[test]
fn with_texture_lock_off_a_move_or_a_turn_leaves_the_textures_in_the_world() {
    let mut desk = on_block("move");
    desk.run("brush.clip block 2 1 0 1 1 0");
    let top_uv = |desk: &mut Desk| {
        let brush = desk.solid("block");
        let top = &brush.faces()[brush.face_toward(DVec3::Y)].data;
        top.alignment
            .projection(DVec3::Y)
            .uv([0.3, 2.0, 0.4].into())
    };
    for is_locked in [false, true] {
        desk.run(&format!("set client.editor.textureLock {is_locked}"));
        for key in ["drag", "right", ",", "shift+x"] {
            let (before, entries) = (top_uv(&mut desk), desk.acts().len());
            let solid = desk.solid("block");
            let top = solid.face_center(solid.face_toward(DVec3::Y));
            match key {
                "drag" => desk.drag(top.into(), (top + DVec3::X).into()),
                _ => desk.key(key),
            }
            assert_eq!(desk.acts().len(), entries + 1, "{key}");
            assert_eq!(
                top_uv(&mut desk).distance(before) > 1e-6,
                is_locked,
                "{key}"
            );
        }
    }
}

#[test]
fn a_drag_that_outruns_the_server_ends_where_the_hand_let_go() {
    let scratch = Scratch::with_map(YARD);
    let workspace = Workspace::new(scratch.path("cache"), scratch.path("workspace"));
    let source = workspace.locate(scratch.map().to_str().unwrap()).unwrap();
    let built = workspace.load(&source, &Progress::new()).unwrap();
    let scene = Scene::new(source.barcode.clone(), Arc::new(built.library)).unwrap();
    let server = Arc::new(Mutex::new(Server::new(scene)));
    let (link, scene) = LocalLink::join(server.clone(), true);
    let client = Client::new(
        Replica::new(scene, link),
        Preferences::open(&scratch.path("config")),
    );
    let mut game = Stepped {
        host: Offscreen::new([1280, 720], 1.0),
        client: client.with_module(dh_editor::plug(workspace, source)),
    };
    game.run("editor");
    let mut desk = Desk::at(game, scratch);
    let catch_up = |desk: &mut Desk| {
        for _ in 0..8 {
            server.lock().unwrap().advance(TICK * 1.001);
            desk.game.frames(1);
        }
    };
    catch_up(&mut desk);
    desk.run("editor.select block\neditor.tool brush vertex");
    desk.drag([2.0, 2.0, 2.0], [3.0, 2.0, 3.0]);
    catch_up(&mut desk);
    assert!(desk.has_vertex("block", [3.0, 2.0, 3.0]));
    assert_eq!(desk.acts(), ["Reshape block"]);
}

#[test]
fn a_long_drag_leaves_the_renderers_geometry_flat() {
    let mut desk = on_block("face");
    desk.run("brush.clip block 2 1 0 1 1 0\nset client.editor.brush.snap false");
    desk.pull([1.0, 1.0, 2.0], [1.0, 1.0, 3.0]);
    let (start, before) = (desk.pixel([1.0, 1.0, 3.0]), desk.solid("block").volume());
    let mut bytes = Vec::new();
    for step in 0..24 {
        desk.send(Event::PointerMoved(
            start + Vec2::new(-1.0, 1.0) * step as f32,
        ));
        desk.game.host.draw(&mut desk.game.client).unwrap();
        bytes.push(desk.game.client.game().view.stats().geometry_bytes);
    }
    let grown = desk.solid("block").volume() - before;
    assert!(grown > 1.0 && bytes[0] > 0, "{grown} {bytes:?}");
    assert!(
        bytes[12..].iter().max() <= bytes[..12].iter().max(),
        "{bytes:?}"
    );
}

//! The toolbox: its snaps, its two shapes, and what is remembered of it.

use glam::{Vec2, Vec4, Vec4Swizzles, vec2};

use crate::harness::{QUAY, Scratch, Session};

fn bar(editor: &mut Session) -> Vec4 {
    editor.widget("Toolbox").rect
}

/// A point of the plate that no button covers.
fn handle(editor: &mut Session) -> Vec2 {
    bar(editor).xy() + vec2(20.0, 3.0)
}

fn snap(editor: &mut Session) -> String {
    editor.ask("get client.editor.toolboxSnap")
}

/// Every control is whole: inside the plate, and as large as it is in a wide bar.
#[track_caller]
fn assert_holds(editor: &mut Session, wide: &[(String, Vec2)]) {
    let bar = bar(editor);
    for (label, size) in wide {
        let rect = editor.widget(label).rect;
        assert!(rect.zw().abs_diff_eq(*size, 1.0), "{label} is {rect}");
        let inside = rect.xy().cmpge(bar.xy()) & (rect.xy() + *size).cmple(bar.xy() + bar.zw());
        assert!(inside.all(), "{label} at {rect} leaves {bar}");
    }
}

fn controls(editor: &mut Session) -> Vec<(String, Vec2)> {
    let bar = bar(editor);
    let mut widgets = editor.widgets();
    widgets.retain(|widget| {
        let offset = widget.centre() - bar.xy();
        widget.role == "button" && offset.min_element() > 0.0 && offset.cmplt(bar.zw()).all()
    });
    assert!(widgets.len() >= 8, "{widgets:?}");
    let sizes = widgets.into_iter();
    sizes.map(|each| (each.label, each.rect.zw())).collect()
}

#[test]
fn the_plate_drags_it_between_its_snaps_and_a_float_is_remembered() {
    let scratch = Scratch::with_map(QUAY);
    let mut editor = scratch.edit_with(&["--size", "1280x720"]);
    let (home, view) = (bar(&mut editor), editor.view().rect);
    assert_eq!((home.x, home.y + home.w, home.z), (view.x, view.y, view.z));

    let from = handle(&mut editor);
    editor.pull("left", from, vec2(500.0, 32.0));
    assert_eq!(editor.widget("Dock here").rect.z, 1280.0);
    editor.run("input.up left");
    assert_eq!(snap(&mut editor), "editorTop");
    let top = bar(&mut editor);
    assert_eq!((top.x, top.z), (0.0, 1280.0));
    assert!(editor.widget("Game View").rect.y >= top.y + top.w);

    let from = handle(&mut editor);
    editor.pull("left", from, vec2(420.0, 303.0));
    assert!(!editor.shows("Dock here"));
    editor.run("input.up left");
    let float = bar(&mut editor);
    assert_eq!(float.xy(), vec2(400.0, 300.0));
    assert_eq!(editor.view().rect.y, home.y);
    assert_eq!(editor.said(), "", "lifting it logs nothing");
    let line: String = editor.ask("get client.editor.layout");
    assert!(
        line.contains(";400,300,") && line.ends_with(":toolbox"),
        "{line}"
    );

    drop(editor);
    let mut editor = scratch.edit_with(&["--size", "1280x720"]);
    assert_eq!(bar(&mut editor), float);
    let from = handle(&mut editor);
    editor.drag(from, home.xy() + vec2(200.0, 10.0));
    assert_eq!(snap(&mut editor), "viewTop");
    assert_eq!(bar(&mut editor), home);
}

#[test]
fn escape_cancels_a_drag_and_a_button_starts_none() {
    let scratch = Scratch::with_map(QUAY);
    let mut editor = scratch.edit();
    let home = bar(&mut editor);
    let from = handle(&mut editor);
    editor.pull("left", from, vec2(500.0, 400.0));
    assert_ne!(bar(&mut editor), home);
    editor.run("input.key escape\ninput.up left");
    assert_eq!(bar(&mut editor), home);
    assert!(!editor.shows("Resume"));

    let button = editor.widget("Rotate").centre();
    editor.drag(button, vec2(500.0, 400.0));
    assert_eq!(bar(&mut editor), home);
}

#[test]
fn no_width_cuts_a_control_off() {
    let scratch = Scratch::with_map(QUAY);
    let mut editor = scratch.edit_with(&["--size", "1280x720"]);
    let wide = controls(&mut editor);
    for share in [0.3, 0.01] {
        let layout = format!("h[0.5:hierarchy,{share}:gameView,0.5:inspector]");
        editor.run(&format!("set client.editor.layout {layout}"));
        assert_holds(&mut editor, &wide);
        let bar = bar(&mut editor);
        assert_eq!(editor.view().rect.y, bar.y + bar.w);
    }

    editor.run("editor.resetLayout\nset client.editor.toolboxSnap float");
    let row = bar(&mut editor);
    assert_eq!(editor.widget("Move").rect.y, editor.widget("Local").rect.y);
    let edge = row.xy() + vec2(row.z + 2.0, 10.0);
    editor.pull("left", edge, edge);
    for step in 1..=12 {
        editor.point(edge - vec2(row.z * step as f32 / 12.0, 0.0));
        assert_holds(&mut editor, &wide);
    }
    editor.run("input.up left");
    let column = bar(&mut editor);
    assert!(column.w > column.z, "{column}");
    assert!(editor.widget("Rotate").rect.y > editor.widget("Move").rect.y);
}

#[test]
fn one_button_of_each_group_is_lit_and_each_says_its_key() {
    let scratch = Scratch::with_map(QUAY);
    let mut editor = scratch.edit();
    let lit = editor.widget("Move").value;
    for (label, before, tooltip) in [
        ("Scale", "Move", "Scale (R)"),
        ("Local", "Global", "Handle space: Local (X)"),
    ] {
        let button = editor.widget(label).centre();
        editor.point(button);
        editor.run("wait 1");
        assert!(editor.shows(tooltip));
        editor.click(button);
        editor.click(button);
        assert_eq!(editor.widget(label).value, lit);
        assert_ne!(editor.widget(before).value, lit);
    }
}

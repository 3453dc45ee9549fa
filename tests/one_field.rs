//! Saving and discarding one field alone.

use glam::Vec3;

use crate::harness::{BALE, QUAY, Scratch, Session, imported_shed};

fn open_menu(session: &mut Session, row: &str) {
    let name = session.widget(row).centre();
    session.point(name);
    session.run("input.down right\ninput.up right\nwait 0.1");
}

#[test]
fn a_marked_row_saves_or_discards_itself_and_the_rest_stays_pending() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("editor.select bale");
    open_menu(&mut session, "Position");
    assert!(!session.widget("Save Position").enabled);
    assert!(!session.widget("Discard Position").enabled);
    session.run("input.key escape\nscene.transform bale 7 0.5 -1 0 30 0\nscene.delete post");
    open_menu(&mut session, "Position");
    session.run("ui.click \"Save Position\"");
    assert_eq!(scratch.source(), QUAY.replace("[2,  0.5,", "[7,  0.5,"));
    assert_eq!(session.pending(), ["bale", "post"]);

    open_menu(&mut session, "Rotation");
    session.run("ui.click \"Discard Rotation\"");
    assert_eq!(session.pending(), ["post"]);
    session.run("editor.undo");
    assert_eq!(session.field::<Vec3>("bale", "rotation").y, 30.0);
}

#[test]
fn one_field_of_a_component_saves_alone() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("scene.set lamp dh.light intensity 5\nscene.set lamp dh.light range 2");
    session
        .run("scene.set lamp dh.renderer enabled false\neditor.saveField lamp dh.light intensity");
    assert_eq!(scratch.source(), QUAY.replace(": 20 }", ": 5 }"));
    session.run("editor.discardField lamp dh.light range");
    session.run("editor.discardField lamp dh.renderer enabled");
    assert!(session.pending().is_empty());
}

#[test]
fn one_field_of_a_part_joins_its_override() {
    let scratch = imported_shed();
    let mut session = scratch.edit();
    session.run("scene.transform wall 1 0 0 0 45 0\nscene.disable sign\nscene.rename world Shed");
    session.run("editor.saveField wall rotation");
    let mut reopened = scratch.edit();
    assert_eq!(reopened.field::<Vec3>("wall", "rotation").y, 45.0);
    assert_eq!(reopened.position("wall"), Vec3::ZERO);
    assert_eq!(session.pending().len(), 3);
    session.run("editor.saveField wall position");
    assert_eq!(session.pending(), ["world", "world/shed/wall/sign"]);
    assert_eq!(scratch.source().matches("shed/wall").count(), 1);
}

#[test]
fn a_field_of_an_unsaved_object_is_refused() {
    let script = "editor.create dh.box\neditor.saveField box position\n";
    let finished = Scratch::with_map(QUAY).script(script, &[]);
    assert!(finished.status == 1 && finished.said.contains("not in the file yet"));
}

#[test]
fn the_inspector_names_the_parent_map_and_a_row_inherits_again() {
    let child = r#"{ "$type": "dh.map", "inherits": "maps/day", "objects": [{ "id": "bale", "name": "Wet", "position": [0, 0, 0] }] }"#;
    let scratch = Scratch::with_map(child);
    scratch.write("port/maps/day.dh-map", QUAY);
    let mut session = scratch.edit();
    session.run("editor.select bale");
    assert!(session.shows("Inherited from") && session.shows("port:day"));
    open_menu(&mut session, "Position");
    session.run("ui.click \"Inherit Position\"\neditor.saveField bale position");
    assert_eq!(session.position("Wet"), BALE);
    assert_eq!(
        scratch.source(),
        child.replace(r#", "position": [0, 0, 0]"#, "")
    );
}

#[test]
fn saving_one_field_does_not_hide_a_clash_on_another() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit_with(&["--keep-going"]);
    session.run("scene.transform bale 7 0.5 -1\nscene.rename bale Wool");
    let outside = QUAY.replace("\"Bale\"", "\"Hay\"");
    scratch.write("port/maps/quay.dh-map", &outside);
    session.run("editor.build\neditor.saveField bale position\nscene.transform bale 8 0.5 -1");
    session.run("editor.saveField bale position\neditor.save");
    assert_eq!(scratch.source(), outside.replace("[2,  0.5,", "[8,  0.5,"));
    assert!(session.said().contains("\"Hay\" on disk"));
}

//! The Add menu and `editor.create`.

use glam::Vec3;
use serde_json::{Value, json};

use crate::harness::{QUAY, Scratch, Session};

fn create(session: &mut Session, arguments: &str) -> String {
    let made: Value = session.ask(&format!("editor.create {arguments}"));
    made["id"].as_str().unwrap().to_owned()
}

#[test]
fn a_box_is_selected_at_once_and_one_undo_leaves_no_trace() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("editor.select post");
    let id = create(&mut session, "dh.box 1 2 3");
    assert_eq!(session.selection(), [&*id]);
    session.run("editor.undo\neditor.save");
    assert_eq!(session.selection(), ["post"]);
    assert_eq!(scratch.source(), QUAY);

    session.run("editor.redo\neditor.save\neditor.save");
    assert_eq!(session.selection(), [&*id]);
    let line = format!(
        r#"    {{ "$type": "boxBrush", "id": "{id}", "name": "box", "position": [1, 2, 3], "size": [1, 1, 1], "material": "stone" }},"#
    );
    let appended = QUAY.replace("\n  ],", &format!("\n{line}\n  ],"));
    assert_eq!(scratch.source(), appended);
    session.run("editor.build\neditor.undo\neditor.save");
    assert_eq!(scratch.source(), QUAY);
}

#[test]
fn the_menu_adds_on_the_grid_in_front_of_the_camera() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("camera.look 0.2 2.1 9.9 0.2 2.1 0\nui.click Add\nui.click Box");
    assert_eq!(session.position("box"), Vec3::new(0.0, 2.0, 5.0));
    session.run("ui.click Add\nui.click Lights\nui.click \"Spot Light\"");
    assert_eq!(
        session.field::<Value>("light", "components")[0]["light"],
        json!("spot")
    );
    session.run("set client.editor.addDistance 2\nset client.editor.addGrid 0.1");
    session.run("camera.look 1.32 2 9.88 1.32 2 0");
    create(&mut session, "dh.box");
    assert_eq!(session.position("box2"), Vec3::new(1.3, 2.0, 7.9));
    for row in ["Camera", "\"Spawn Point\"", "Folder"] {
        session.run(&format!("ui.click Add\nui.click {row}"));
    }
    session.run("editor.save");
    scratch.edit().run("editor.select camera spawnPoint folder");
}

#[test]
fn an_unknown_kind_is_refused_with_the_nearest() {
    let finished = Scratch::with_map(QUAY).script("editor.create dh.ligth\n", &[]);
    assert_eq!((finished.status, &*finished.out), (1, ""));
    assert!(finished.said.contains("did you mean \"dh.light\""));
}

#[test]
fn a_pallets_own_components_and_an_empty_object_are_in_the_menu() {
    let scratch = Scratch::with_map(QUAY);
    let manifest = r#"{ "id": "port", "components": { "port.crane": { "fields": {} } } }"#;
    scratch.write("port/pallet.dh", manifest);
    let mut session = scratch.edit();
    session.run("ui.click Add\nui.click port\nui.click Crane");
    assert_eq!(
        session.field::<Value>("crane", "components"),
        json!([{ "$type": "port.crane" }])
    );
    session.run("ui.click Add\nui.click \"Empty Object\"");
    assert_eq!(session.field::<Value>("object", "components"), json!([]));
    assert_eq!(session.position("object"), session.position("crane"));
}

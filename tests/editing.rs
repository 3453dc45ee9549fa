//! Duplicate, Delete, filing, the switch and the ledger.

use serde_json::{Value, json};

use crate::harness::{BALE, QUAY, Scratch, Session, imported_shed};
use crate::history::{done, state};

/// The shed as `world`, with an overridden sign, a lamp filed under that, and a folder.
pub(crate) fn shed_with_a_lamp() -> Scratch {
    let scratch = imported_shed();
    let mut session = scratch.edit();
    session.run(concat!(
        "scene.delete Sun\n",
        "scene.transform world/shed/wall/sign 0 1 0\n",
        r#"scene.insert world {"$type":"object","id":"lamp","parent":"world/shed/wall/sign"}"#,
        "\n",
        r#"scene.insert lamp {"$type":"folder","id":"yard"}"#,
        "\neditor.save"
    ));
    scratch
}

/// Every object's name, in authored order.
pub(crate) fn names(session: &mut Session) -> String {
    let list: Vec<Value> = session.ask("scene.list");
    let names: Vec<&str> = list
        .iter()
        .map(|row| row["name"].as_str().unwrap())
        .collect();
    names.join(" ")
}

#[track_caller]
pub(crate) fn assert_filed(session: &mut Session, child: &str, parent: &str) {
    let parent: String = session.field(parent, "id");
    assert_eq!(session.field::<String>(child, "parent"), parent);
}

fn ledger(session: &mut Session) -> Vec<String> {
    let rows: Vec<Value> = session.ask("editor.ledger");
    let word = |row: &Value| format!("{}+{}", row["id"].as_str().unwrap(), row["folded"]);
    rows.iter().map(word).collect()
}

#[test]
fn a_duplicate_has_its_own_subtree_and_follows_the_original() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("scene.rename post Post_09\neditor.select bale lid post\ninput.key ctrl+d");
    assert_eq!(
        names(&mut session),
        "ground Cargo Bale lid Bale2 lid2 Post_09 Post_10 lamp start"
    );
    assert_filed(&mut session, "lid2", "Bale2");
    assert_filed(&mut session, "Bale2", "cargo");
    assert_eq!(session.position("Bale2"), BALE);
    let copies = ["Bale2", "Post_10"].map(|name| session.field::<String>(name, "id"));
    assert_eq!(session.selection(), copies);
}

#[test]
fn an_instance_is_duplicated_with_its_overrides_and_what_is_under_its_parts() {
    let scratch = shed_with_a_lamp();
    let mut session = scratch.edit_with(&["--keep-going"]);
    session.run("editor.select world/shed/wall\ninput.key ctrl+d");
    assert!(session.pending().is_empty() && session.said().contains("A part belongs to its model"));
    session.run("scene.put world/shed/wall parent yard\neditor.select world\ninput.key ctrl+d");
    let copy = session.selection().remove(0);
    let sign = format!("{copy}/shed/wall/sign");
    assert_eq!(session.position(&sign).y, 1.0);
    assert_filed(&mut session, "lamp2", &sign);
    session.run("input.key delete");
    assert_eq!(names(&mut session), "world shed wall sign lamp yard");
}

#[test]
fn a_reference_inside_the_copy_points_at_the_copy() {
    let scratch = Scratch::with_map(QUAY);
    let fields = json!({ "targets": { "type": "list", "of": { "type": "object" } } });
    let manifest = json!({ "id": "port", "components": { "port.rope": { "fields": fields } } });
    scratch.write("port/pallet.dh", manifest.to_string());
    let mut session = scratch.edit();
    session.run("scene.put cargo port.rope {\"targets\":[\"lid\",\"post\"]}");
    session.run("editor.select cargo\ninput.key ctrl+d");
    let lid: String = session.field("lid2", "id");
    assert_eq!(
        session.field::<Value>("Cargo2", "components")[0]["targets"],
        json!([lid, "post"])
    );
}

#[test]
fn siblings_deleted_in_any_order_come_back_with_their_ids_in_their_order() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    let start = state(&mut session);
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..6 {
        let mut ids = ["ground", "post", "lamp", "start"];
        random.shuffle(&mut ids);
        session.run(&format!(
            "editor.select {}\ninput.key delete\neditor.undo",
            ids.join(" ")
        ));
        assert_eq!(state(&mut session), start);
        ids.iter()
            .for_each(|id| session.run(&format!("scene.delete {id}")));
        session.run(&["editor.undo"; 4].join("\n"));
        assert_eq!(
            (state(&mut session), session.pending()),
            (start.clone(), vec![])
        );
    }
}

#[test]
fn a_deleted_subtree_comes_back_with_every_parent() {
    for (scratch, top, left) in [
        (Scratch::with_map(QUAY), "cargo", "ground post lamp start"),
        (shed_with_a_lamp(), "world/shed/wall", "world shed yard"),
    ] {
        let mut session = scratch.edit();
        let start = state(&mut session);
        session.run(&format!("editor.select {top}\ninput.key delete"));
        assert_eq!((&*names(&mut session), session.selection()), (left, vec![]));
        session.run("editor.undo");
        assert_eq!((state(&mut session), session.pending()), (start, vec![]));
    }
}

#[test]
fn a_deleted_duplicate_and_two_undos_give_the_start() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    let start = state(&mut session);
    session.run("editor.select cargo\ninput.key ctrl+d\ninput.key delete");
    assert_eq!(
        done(&mut session)[1..],
        ["Duplicate Cargo", "Delete Cargo2"]
    );
    session.run("input.key ctrl+z\ninput.key ctrl+z");
    assert_eq!((state(&mut session), session.pending()), (start, vec![]));
    assert_eq!(session.selection(), ["cargo"]);
}

#[test]
fn grouping_duplicating_or_pasting_many_is_one_entry_and_older_entries_still_work() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    for (keys, label) in [
        ("ctrl+shift+g", "Group 5 objects"),
        ("ctrl+d", "Duplicate 5 objects"),
        ("ctrl+c\ninput.key ctrl+v", "Paste 5 objects"),
    ] {
        session.run(&format!(
            "scene.transform bale 9 9 9\ninput.key ctrl+a\ninput.key {keys}"
        ));
        assert_eq!(done(&mut session), ["Move Bale", "Select 7 objects", label]);
        session.run(&["editor.undo"; 3].join("\n"));
        assert!(session.pending().is_empty() && session.position("bale") == BALE);
    }
}

#[test]
fn a_group_stands_where_its_first_member_stood_and_ungroup_leaves_no_trace() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("editor.select lamp post\ninput.key ctrl+shift+g");
    assert_eq!(
        names(&mut session),
        "ground Cargo Bale lid group post lamp start"
    );
    assert_filed(&mut session, "lamp", "group");
    session.run("input.key ctrl+shift+u");
    assert_eq!(session.selection(), ["post", "lamp"]);
    assert!(session.pending().is_empty());

    session.run("editor.select ground lamp\neditor.group\neditor.ungroup");
    assert_eq!(names(&mut session), "ground lamp Cargo Bale lid post start");
}

#[test]
fn filing_and_reordering_are_one_act_that_saves_with_the_records_own_spelling() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("editor.select lamp post\neditor.file cargo \"\"\neditor.save");
    assert_eq!(
        names(&mut scratch.edit()),
        "ground Cargo post lamp Bale lid start"
    );
    assert_eq!(done(&mut session)[1..], ["File 2 objects"]);
    session.run("editor.toBack");
    assert_eq!(names(&mut session), "ground Cargo Bale post lamp lid start");
    session.run("editor.undo\neditor.undo\neditor.save");
    assert_eq!(scratch.source(), QUAY);
    session.run("editor.select ground\neditor.toBack\neditor.toFront");
    assert!(session.pending().is_empty());
}

#[test]
fn switching_a_branch_on_returns_what_its_switch_took() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("scene.disable lid\neditor.select cargo\neditor.toggleEnabled");
    session.run("editor.undo\neditor.redo");
    assert_eq!(ledger(&mut session), ["cargo+1", "lid+0"]);
    session.run("editor.toggleEnabled");
    assert_eq!(session.pending(), ["lid"]);

    session.run("editor.toggleEnabled\neditor.save");
    let mut next = scratch.edit();
    assert_eq!(ledger(&mut next), ["cargo+2"]);
    next.run("editor.select cargo\neditor.toggleEnabled");
    assert!(ledger(&mut next).is_empty());
}

#[test]
fn the_ledger_restores_what_is_deleted_until_it_is_saved() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    let start = state(&mut session);
    session.run("scene.delete lid\nscene.disable lamp\neditor.select cargo post\neditor.delete");
    assert_eq!(
        ledger(&mut session),
        ["cargo+1", "lid+0", "post+0", "lamp+0"]
    );
    session.run("editor.restore cargo");
    assert_eq!(names(&mut session), "ground Cargo Bale lamp start");
    session.run("editor.restore");
    assert_eq!((state(&mut session), session.pending()), (start, vec![]));
    session.run("scene.delete post\neditor.save");
    assert!(ledger(&mut session).is_empty());

    let scratch = shed_with_a_lamp();
    let mut session = scratch.edit();
    session.run("editor.select world/shed/wall\neditor.delete");
    assert_eq!(ledger(&mut session), ["world/shed/wall+2"]);
    session.run("editor.restore");
    assert!(session.pending().is_empty());
}

#[test]
fn the_bulk_selections_reach_the_whole_map() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("scene.disable lid\nscene.set post dh.renderer enabled false");
    for (row, wanted) in [
        ("Select Disabled", "lid"),
        ("Select Invisible", "lid post"),
        ("Invert Selection", "ground cargo bale lamp start"),
        ("Deselect All", ""),
    ] {
        session.run(&format!("ui.click Edit\nui.click \"{row}\""));
        assert_eq!(session.selection().join(" "), wanted);
    }
}

#[test]
fn a_part_cannot_be_brought_to_the_front() {
    let scratch = crate::harness::imported_shed();
    let mut session = scratch.edit();
    session.run("editor.select world/shed/wall\nui.click Edit");
    assert!(!session.widget("Bring to Front").enabled && session.widget("Group").enabled);
}

//! Make Prefab, Apply, Revert and Unpack, and objects in the browser and the Inspector.

use std::fs;

use glam::Vec3;
use serde_json::{Value, json};

use crate::frames::Stepped;
use crate::harness::{QUAY, Scratch, Session, assert_near};
use crate::prefabs::{
    CHEST, exported, ids, instance, placing, state, top, two_chests, write_object,
};

fn text(scratch: &Scratch, name: &str) -> String {
    fs::read_to_string(scratch.path(&format!("port/objects/{name}.dh-obj"))).unwrap()
}

fn overridden(session: &mut Session, object: &str) -> Value {
    session.ask::<Value>(&format!("prefab.overrides {object}"))["parts"].take()
}

fn assert_sound(scratch: &Scratch) {
    let checked = scratch.command(&["check", "port"]);
    assert_eq!(
        (checked.status, checked.said.contains("warning")),
        (0, false),
        "{checked:?}"
    );
}

#[test]
fn make_prefab_changes_nothing_that_is_seen_and_is_one_step() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    let (before, rows) = (session.ask::<Value>("scene.stats"), ids(&mut session));
    session.run("editor.select bale\nui.click Edit\nui.click Prefab\nui.click \"Make Prefab\"");
    let made = session.selection().remove(0);
    assert_eq!(session.field::<String>(&made, "parent"), "cargo");
    assert_near(
        top(&mut session, &format!("{made}/Bale/lid")),
        Vec3::new(2.2, 1.1, -0.8),
        1e-5,
    );
    assert_eq!(
        session.ask::<Value>("scene.stats")["bounds"],
        before["bounds"]
    );
    let file = text(&scratch, "Bale");
    assert!(
        file.contains("[0, 0.55, 0]") && file.contains("materials/stone.dh-mat"),
        "{file}"
    );

    session.run("editor.undo");
    assert_eq!((ids(&mut session), session.pending()), (rows, Vec::new()));
    session.run("editor.redo\neditor.save\neditor.build");
    assert_eq!(
        session.ask::<Value>("scene.stats")["triangles"],
        before["triangles"]
    );
    assert_sound(&scratch);
}

#[test]
fn a_folder_becomes_the_instance_and_comes_back_from_it() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("editor.select cargo\nprefab.make");
    let made = session.selection().remove(0);
    assert_eq!(session.position("Cargo"), Vec3::new(2.0, 0.0, -1.0));
    assert_eq!(session.field::<String>("Bale", "parent"), made);
    session.run("prefab.unpack");
    assert_eq!(session.field::<String>("Bale", "parent"), made);
    assert_eq!(session.position("lid"), Vec3::new(2.0, 1.05, -1.0));
}

#[test]
fn wires_across_the_edge_of_a_prefab_survive_making_and_unpacking_it() {
    let button = |id: &str, target: &str, input: &str| {
        json!({ "$type": "object", "id": id, "components": [
        { "$type": "dh.button" }, { "$type": "dh.wiring", "connections": [
            { "output": "onPressed", "actions": [{ "target": target, "input": input }] }] }] })
    };
    let gate =
        json!({ "$type": "boxBrush", "id": "gate", "components": [{ "$type": "dh.mover" }] });
    let scratch = placing(json!([
        button("outer", "inner", "press"),
        button("inner", "gate", "toggle"),
        gate
    ]));
    let mut session = scratch.edit();
    session.run("editor.select inner\nprefab.makeAs switch\nlogic.call outer press\nwait 2");
    assert_eq!(state(&mut session, "gate"), "open");
    assert!(!text(&scratch, "switch").contains("gate"));
    session.run("prefab.apply\nprefab.unpack\nlogic.call outer press\nwait 2\neditor.save");
    assert_eq!(state(&mut session, "gate"), Value::Null);
    assert!(!scratch.source().contains("switch.dh-obj"));
    assert_sound(&scratch);
}

#[test]
fn apply_splices_the_file_reaches_every_instance_and_is_undone_whole() {
    let scratch = two_chests();
    let mut session = scratch.edit_with(&["--size", "1280x900"]);
    session.run(
        "scene.transform a/lid 1 0 0\nscene.transform b/lid 0 2 0\neditor.save\neditor.select b",
    );
    session.run("ui.click Apply");
    assert_eq!(text(&scratch, "chest"), CHEST.replace("1.10", "3.1"));
    assert_near(top(&mut session, "a/lid"), Vec3::new(1.5, 3.2, 0.5), 1e-4);
    assert_near(top(&mut session, "b/lid"), Vec3::new(10.5, 3.2, 0.5), 1e-4);
    assert_eq!(
        (overridden(&mut session, "b"), session.pending()),
        (json!([]), Vec::new())
    );

    session.run("editor.undo");
    assert_eq!(
        (text(&scratch, "chest"), session.pending()),
        (CHEST.into(), Vec::new())
    );
    assert_near(top(&mut session, "a/lid"), Vec3::new(1.5, 1.2, 0.5), 1e-4);
    assert_near(top(&mut session, "b/lid"), Vec3::new(10.5, 3.2, 0.5), 1e-4);
    session.run("editor.redo\neditor.save\neditor.build");
    assert_near(top(&mut session, "b/lid"), Vec3::new(10.5, 3.2, 0.5), 1e-4);
}

#[test]
fn apply_carries_names_fields_materials_and_removals() {
    let scratch = two_chests();
    let mut session = scratch.edit();
    session.run(
        "scene.rename b/lid cover\nscene.set b/lid dh.mover distance 3\nscene.delete b/body/latch",
    );
    session.run(
        "scene.set b/body dh.box material \"stone\"\neditor.save\neditor.select b\nprefab.apply",
    );
    assert_eq!(
        ids(&mut session),
        ["a", "a/body", "a/cover", "b", "b/body", "b/cover"]
    );
    assert_eq!(
        session.field::<Value>("a/cover", "components")[1]["distance"],
        3.0
    );
    session.run("editor.save");
    assert!(
        !scratch.source().contains("children"),
        "{}",
        scratch.source()
    );
    assert_eq!(exported(&scratch)["materials"].as_array().unwrap().len(), 2);
    assert_sound(&scratch);
    session.run("editor.undo");
    assert_eq!(
        overridden(&mut session, "b"),
        json!(["b/body", "b/lid", "b/body/latch"])
    );
}

#[test]
fn apply_and_its_undo_write_over_nobody_elses_change() {
    let scratch = two_chests();
    let mut session = scratch.edit_with(&["--keep-going"]);
    let theirs = CHEST.replace("1.10", "1.5");
    scratch.write("port/objects/chest.dh-obj", &theirs);
    session.run("scene.transform b/lid 0 2 0\neditor.select b\nprefab.apply");
    assert_eq!(
        (text(&scratch, "chest"), overridden(&mut session, "b")),
        (theirs, json!(["b/lid"]))
    );

    scratch.write("port/objects/chest.dh-obj", CHEST);
    session.run("prefab.apply");
    let later = text(&scratch, "chest") + "// Mine.\n";
    scratch.write("port/objects/chest.dh-obj", &later);
    session.run("editor.undo");
    assert_eq!(text(&scratch, "chest"), later);
    assert!(
        session.said().contains("has been changed since"),
        "{}",
        session.said()
    );
}

#[test]
fn revert_takes_a_part_with_what_is_under_it_or_the_whole_instance() {
    let mut b = instance("b", "objects/chest.dh-obj", 0.0);
    b["children"] = json!([{ "id": "gone", "enabled": false }]);
    let scratch = placing(json!([b]));
    let mut session = scratch.edit();
    session.run("scene.transform b/lid 0 2 0\nscene.delete b/body/latch\neditor.select b/body\nprefab.revert");
    assert_eq!(
        session.ask::<Value>("prefab.overrides b"),
        json!({ "parts": ["b/lid"], "lost": ["gone"] })
    );
    session.run("editor.select b\nprefab.revert\neditor.save");
    assert!(
        !scratch.source().contains("children"),
        "{}",
        scratch.source()
    );
    session.run("editor.undo");
    assert_eq!(overridden(&mut session, "b"), json!(["b/lid"]));
}

#[test]
fn any_overrides_look_the_same_once_applied_or_unpacked() {
    let mut random = fastrand::Rng::with_seed(11);
    for act in ["prefab.apply", "prefab.unpack"].repeat(3) {
        let scratch = placing(json!([instance("cart", "objects/cart.dh-obj", 5.0)]));
        let wheel = json!({ "$type": "boxBrush", "id": "wheel", "size": [1, 2, 3], "rotation": [0, 30, 0] });
        write_object(
            &scratch,
            "cart",
            json!([wheel, instance("load", "objects/chest.dh-obj", 1.0)]),
        );
        let mut session = scratch.edit();
        for id in ["cart", "cart/wheel", "cart/load", "cart/load/lid"] {
            let pose = [0; 6].map(|_| random.i8(-40..40).to_string()).join(" ");
            session.run(&format!("scene.transform {id} {pose}"));
        }
        let tops = |session: &mut Session| ["wheel", "body", "lid"].map(|name| top(session, name));
        let before = tops(&mut session);
        for lines in [
            &format!("editor.select cart\n{act}"),
            "editor.save\neditor.build",
            "editor.undo",
        ] {
            session.run(lines);
            for (now, then) in tops(&mut session).into_iter().zip(before) {
                assert_near(now, then, 2e-3);
            }
        }
        assert_eq!(text(&scratch, "chest"), CHEST);
    }
}

#[test]
fn an_unpacked_object_keeps_its_materials_and_its_wires() {
    let scratch = two_chests();
    let mut session = scratch.edit();
    session.run("scene.delete a\neditor.select b\nprefab.unpack\nlogic.call latch press\nwait 1\neditor.save");
    assert_eq!(state(&mut session, "lid"), "open");
    assert_eq!(session.field::<String>("lid", "parent"), "b");
    assert_eq!(exported(&scratch)["materials"][0]["name"], "oak");
    assert_sound(&scratch);
}

#[test]
fn an_object_is_dragged_from_the_browser_and_its_part_shows_what_it_inherits() {
    let scratch = placing(
        json!([{ "$type": "boxBrush", "id": "floor", "position": [0, -0.5, 0], "size": [30, 1, 30] }]),
    );
    let mut session = scratch.edit_with(&["--size", "1280x900"]);
    scratch.write("port/objects/unbuilt.dh-obj", CHEST);
    session.run("assets.reveal objects/unbuilt.dh-obj\nwait 0.2");
    let (from, to) = (
        session.widget("unbuilt").centre(),
        session.pixel(Vec3::new(2.0, 0.0, -1.0)),
    );
    session.run("input.down shift");
    session.drag(from, to);
    session.run("input.up shift");
    let made = session.selection().remove(0);
    assert_near(
        top(&mut session, &format!("{made}/lid")),
        Vec3::new(2.5, 1.2, -0.5),
        0.05,
    );
    assert!(session.shows("Instance of") && session.shows("Object Instance"));

    session.run("scene.set lid dh.mover duration 2\neditor.select lid\nwait 0.2");
    let labels: Vec<String> = session.widgets().into_iter().map(|it| it.label).collect();
    assert!(labels.iter().any(|it| it == "Part of"), "{labels:?}");
    session.run("scene.set lid dh.box size [1,1,1]\nwait 0.2");
    assert!(session.shows("Size inherits 1 0.2 1"));
}

#[test]
fn a_saved_offset_counts_once_whenever_the_map_is_discarded() {
    let steps = ["prefab.apply", "editor.undo", "editor.redo"];
    for last in 0..steps.len() {
        let scratch = two_chests();
        let mut session = scratch.edit();
        session.run("scene.transform b/lid 0 2 0 0 0 0 2 1 1\neditor.save");
        session.run("scene.rename b/lid cover\nscene.transform a 0 0 7\neditor.select b");
        session.run(&steps[..=last].join("\n"));
        session.run("scene.discard\neditor.build");
        let lid = if last == 1 { "b/lid" } else { "b/cover" };
        assert_near(top(&mut session, lid), Vec3::new(11.0, 3.2, 0.5), 1e-4);
        assert_eq!(session.position("a"), Vec3::ZERO);
    }
}

#[test]
fn a_saved_offset_counts_once_when_its_instance_is_reordered_and_unsaved() {
    let scratch = two_chests();
    let mut session = scratch.edit();
    session.run("scene.transform b/lid 0 2 0\neditor.save\neditor.select b\neditor.toFront");
    for step in ["prefab.apply", "editor.undo", "editor.redo"] {
        session.run(step);
        let reopened = &mut scratch.play();
        assert_near(top(reopened, "b/lid"), Vec3::new(10.5, 3.2, 0.5), 1e-4);
        assert_eq!(
            (&*ids(reopened)[0], session.pending()),
            ("a", vec!["b".into()])
        );
    }
    session.run("editor.save");
    assert_eq!(ids(&mut scratch.play())[0], "b");
}

#[test]
fn an_override_switches_on_what_the_prefab_switches_off() {
    let scratch = placing(json!([
        instance("a", "objects/hall.dh-obj", 0.0),
        instance("b", "objects/hall.dh-obj", 5.0)
    ]));
    write_object(
        &scratch,
        "post",
        json!([{ "$type": "boxBrush", "id": "flag", "enabled": false }]),
    );
    write_object(
        &scratch,
        "hall",
        json!([instance("post", "objects/post.dh-obj", 0.0)]),
    );
    let mut session = scratch.edit_with(&["--size", "1280x900"]);
    let shown = |it: &mut Session| {
        it.ask::<Value>("scene.stats")["triangles"]
            .as_u64()
            .unwrap()
            / 12
    };
    assert!(!session.field::<bool>("a/post/flag", "enabled"));
    session.run("editor.select a/post/flag\nwait 0.1\nui.click Enabled\neditor.save\neditor.build");
    assert!(scratch.source().contains("\"switchedOn\": true"));
    assert_eq!(shown(&mut session), 1);
    for (lines, count) in [
        ("scene.disable a/post/flag", 0),
        ("editor.undo\nprefab.apply", 2),
        ("scene.disable b/post/flag", 1),
        ("editor.undo\neditor.undo", 1),
        ("editor.select a\nprefab.unpack", 1),
        ("scene.enable b/post/flag", 2),
    ] {
        session.run(lines);
        assert_eq!(shown(&mut session), count, "{lines}");
    }
}

#[test]
fn wires_and_filing_follow_a_part_that_its_prefab_renames() {
    let button = json!({ "$type": "object", "id": "bell", "parent": "a/lid", "components": [
        { "$type": "dh.button" }, { "$type": "dh.wiring", "connections": [
            { "output": "onPressed", "actions": [{ "target": "a/lid", "input": "open" }] }] }] });
    for is_applied in [true, false] {
        let scratch = placing(json!([instance("a", "objects/chest.dh-obj", 0.0), button]));
        let mut session = scratch.edit();
        if is_applied {
            session.run("scene.rename a/lid cover\neditor.select a\nprefab.apply\neditor.undo");
            assert_eq!(session.pending(), ["a/lid"]);
            session.run("editor.redo");
        } else {
            let renamed = CHEST.replace(r#""id": "lid","#, r#""id": "lid", "name": "cover","#);
            scratch.write("port/objects/chest.dh-obj", renamed);
            session.run("editor.build");
        }
        let said = scratch.command(&["check", "port"]).said;
        assert!(said.contains("\"a/lid\" finds nothing"), "{said}");
        session.run("logic.call bell press\nwait 1");
        assert_eq!(state(&mut session, "a/cover"), "open");
        assert_eq!(session.field::<String>("bell", "parent"), "a/cover");
        session.run("editor.save");
        assert_sound(&scratch);
    }
}

#[test]
fn an_apply_is_undone_after_its_prefab_was_renamed() {
    let scratch = two_chests();
    let mut session = scratch.edit();
    session.run("scene.transform b/lid 0 2 0\neditor.select b\nprefab.apply");
    session.run("asset.rename objects/chest.dh-obj objects/trunk.dh-obj\neditor.undo");
    assert_eq!(text(&scratch, "trunk"), CHEST);
}

#[test]
fn an_edit_that_comes_while_a_prefab_is_written_is_kept() {
    for act in ["prefab.apply", "prefab.makeAs pair"] {
        let scratch = two_chests();
        let mut game = Stepped::edit(&scratch);
        game.run("scene.transform b/lid 0 2 0");
        game.run("editor.select b");
        game.client.run(act).unwrap();
        game.frames(1);
        game.client.run("scene.transform b 12 0 0").unwrap();
        game.until(|game| {
            let said = game.client.run("console.lines").unwrap().unwrap();
            said.contains("while the file was being written") || said.contains("applied to")
        });
        let scene = game.client.game().scene();
        let lid = scene.get(scene.handle("b/lid").unwrap()).unwrap();
        assert_near(lid.pivot(), Vec3::new(12.0, 3.1, 0.0), 1e-4);
        let is_applied = lid.committed().pose.position == Vec3::ZERO;
        assert_eq!(text(&scratch, "chest") != CHEST, is_applied, "{act}");
    }
}

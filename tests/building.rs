//! The build's box, building as the editor opens, and what a build mends or passes over.

use std::fs;

use dh_compiler::{Progress, Workspace};
use serde_json::Value;

use crate::harness::{QUAY, Scratch, Session};
use crate::watching::{STALE, until};

const POST: &str = r#"{ "$type": "boxBrush", "id": "post", "position": [-3, 1, -2], "size": [0.5, 2, 0.5], "material": "stone" },"#;

fn mentions(session: &mut Session, words: &str) -> bool {
    session.widgets().iter().any(|it| it.label.contains(words))
}

#[test]
fn the_bar_never_goes_back_between_pallets() {
    let scratch = Scratch::with_map(QUAY);
    scratch.write(
        "port/pallet.dh",
        r#"{ "id": "port", "dependencies": ["kit"] }"#,
    );
    scratch.write("kit/pallet.dh", r#"{ "id": "kit" }"#);
    for number in 0..600 {
        let pallet = ["kit", "port"][number % 2];
        scratch.write(
            &format!("{pallet}/{number}.dh-mat"),
            r#"{ "$type": "dh.material" }"#,
        );
    }
    let workspace = Workspace::new(scratch.path("cache"), scratch.path("workspace"));
    let source = workspace.locate(scratch.map().to_str().unwrap()).unwrap();
    let (progress, mut seen) = (Progress::new(), vec![0.0]);
    std::thread::scope(|scope| {
        let build = scope.spawn(|| workspace.build(&source, &progress).unwrap());
        while !build.is_finished() {
            seen.push(progress.fraction());
            std::thread::sleep(std::time::Duration::from_micros(200));
        }
    });
    seen.dedup();
    assert!(seen.is_sorted() && progress.fraction() == 1.0, "{seen:?}");
}

#[test]
fn warnings_unfold_inside_the_box() {
    let scratch = Scratch::with_map(&QUAY.replace("\"name\": \"Cargo\"", "\"nmae\": \"Cargo\""));
    let mut session = scratch.edit();
    // The Console would show the warning too.
    session.run("set client.editor.consoleOpen false");
    session.run("input.key ctrl+b");
    assert!(mentions(&mut session, "with 1 warning") && !mentions(&mut session, "nmae"));
    session.run("ui.click \"Show warnings\"");
    assert!(mentions(&mut session, "nmae"));
}

#[test]
fn a_long_failure_scrolls_past_the_ceiling_and_rebuild_tries_again() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit_with(&["--keep-going"]);
    for number in 0..40 {
        scratch.write(&format!("port/bad/{number}.dh-mat"), "{");
    }
    let stone = fs::read(scratch.path("port/materials/stone.dh-mat")).unwrap();
    scratch.write("port/materials/stone.dh-mat", "{");
    session.run("input.key ctrl+b");
    let bottom = |it: &mut Session, ceiling: u32| {
        it.run(&format!("set client.ui.buildFailureMaxHeight {ceiling}"));
        it.widget("Rebuild").rect.y
    };
    // The box is centred, so half of its growth is downward.
    assert_eq!(bottom(&mut session, 300) - bottom(&mut session, 100), 100.0);
    scratch.write("port/materials/stone.dh-mat", stone);
    session.run("ui.click Rebuild");
    assert!(mentions(&mut session, "built in ") && !session.shows("Rebuild"));
}

#[test]
fn the_editor_builds_as_it_opens_only_when_asked_to_and_only_once() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = Session::start(&scratch, &scratch.map(), &["--ask", "--keep-going"]);
    session.run("wait 0.02");
    fs::write(scratch.map(), "{").unwrap();
    until(&mut session, |it| it.said().contains("source is newer"));
    session.run("editor\nwait 0.1");
    assert!(session.shows(STALE) && !session.shows("Rebuild"));
    session.run("editor\nset client.editor.autoRebuild true\nwait 0.1");
    assert!(!session.shows("Rebuild"));
    session.run("editor\nui.click Close\nwait 0.1");
    assert!(session.shows(STALE) && !session.shows("Rebuild"));
    assert_eq!(
        session.said().matches("quay.dh-map(1").count(),
        1,
        "{}",
        session.said()
    );

    fs::write(scratch.map(), QUAY.replace("[-3, 1, -2]", "[4, 1, -2]")).unwrap();
    session.run("editor\neditor");
    assert_eq!(session.position("post").x, 4.0);
}

#[test]
fn twins_are_mended_by_opening_build_and_save_but_never_by_check() {
    let twins = format!(
        "\u{feff}{}",
        QUAY.replace(POST, &POST.repeat(3)).replace('\n', "\r\n")
    );
    let scratch = Scratch::with_map(&twins);
    for command in ["check", "build"] {
        assert_eq!(scratch.command(&[command, "port"]).status, 1);
        assert_eq!(scratch.source(), twins);
    }

    let mut session = scratch.edit();
    let check_mended = |session: &mut Session| {
        let mut text = scratch.source();
        for name in ["post 2", "post 3"] {
            let id: String = session.field(&format!("{name:?}"), "id");
            assert!(
                session
                    .said()
                    .contains(&format!("now \"{name}\", with the id \"{id}\""))
            );
            text = text.replace(&format!("\"{id}\", \"name\": \"{name}\""), "\"post\"");
        }
        assert_eq!(text, twins);
    };
    check_mended(&mut session);
    assert!(mentions(&mut session, "quay.dh-map was repaired"));
    fs::write(scratch.map(), &twins).unwrap();
    session.run("editor.build");
    check_mended(&mut session);

    scratch.write("port/maps/quay.dh-map", QUAY);
    session.run("editor.build\nscene.rename bale Hay");
    fs::write(scratch.map(), &twins).unwrap();
    session.run("editor.save");
    assert!(session.pending().is_empty() && scratch.source().contains("Hay"));
    session.run("scene.rename bale Bale\neditor.save\neditor.build");
    check_mended(&mut session);
}

#[test]
fn a_broken_map_keeps_only_itself_and_its_heirs_from_opening() {
    let scratch = Scratch::with_map(QUAY);
    scratch.write("port/maps/torn.dh-map", "{ \"objects\": [");
    scratch.write(
        "port/maps/lost.dh-map",
        QUAY.replace("stone.dh-mat", "gone.dh-mat"),
    );
    scratch.write(
        "port/maps/heir.dh-map",
        r#"{ "$type": "dh.map", "inherits": "maps/torn" }"#,
    );
    for _ in ["cold", "cached"] {
        let done = scratch.script("editor.build\nscene.get post", &[]);
        assert_eq!(done.status, 0, "{done:?}");
        assert!(
            done.said.contains("torn.dh-map(1") && done.said.contains("left out"),
            "{done:?}"
        );
        assert_eq!(
            serde_json::from_str::<Value>(&done.out).unwrap()["id"],
            "post"
        );
    }
    for (map, cause) in [
        ("torn", "torn.dh-map(1"),
        ("lost", "gone.dh-mat"),
        ("heir", "torn.dh-map(1"),
    ] {
        let done = scratch.command(&["run", &format!("port/maps/{map}.dh-map"), "script.txt"]);
        assert!(done.status == 1 && done.said.contains(cause), "{done:?}");
    }
    assert_eq!(scratch.command(&["build", "port"]).status, 1);
}

#[test]
fn a_broken_material_or_model_stops_only_the_maps_that_lead_to_it() {
    let scratch = Scratch::with_map(QUAY);
    scratch.write("port/materials/torn.dh-mat", "{ \"tint\": [");
    scratch.write("port/models/cut.glb", "glTF");
    scratch.write(
        "port/materials/heir.dh-mat",
        r#"{ "$type": "dh.material", "inherits": "materials/torn.dh-mat" }"#,
    );
    scratch.write("port/maps/pier.dh-map", QUAY.replace("stone.dh", "heir.dh"));
    scratch.write(
        "port/maps/annex.dh-map",
        r#"{ "$type": "dh.map", "inherits": "maps/pier" }"#,
    );
    for _ in ["cold", "cached"] {
        let done = scratch.script("scene.get post", &[]);
        assert_eq!(done.status, 0, "{done:?}");
        let said = ["torn.dh-mat(1", "cut.glb", "left out"];
        assert!(said.iter().all(|it| done.said.contains(it)), "{done:?}");
        for map in ["pier", "annex"] {
            let done = scratch.command(&["run", &format!("port/maps/{map}.dh-map"), "script.txt"]);
            assert!(
                done.status == 1 && done.said.contains("torn.dh-mat(1"),
                "{done:?}"
            );
        }
    }
    assert_eq!(scratch.command(&["build", "port"]).status, 1);

    // A window opens the last build, which lacks the material.
    let mut session = scratch.edit_with(&["--ask"]);
    session.run("map maps/pier");
    assert!(session.shows("port:maps/pier.dh-map"), "{}", session.said());
}

#[test]
fn a_model_whose_picture_is_missing_opens_with_a_placeholder() {
    let scratch = crate::harness::imported_shed();
    let path = scratch.source();
    let path = format!(
        "port/{}",
        path.split('"').find(|it| it.ends_with(".gltf")).unwrap()
    );
    let mut model: Value = serde_json::from_slice(&fs::read(scratch.path(&path)).unwrap()).unwrap();
    model["images"] = serde_json::json!([{ "uri": "lost.png" }]);
    model["textures"] = serde_json::json!([{ "source": 0 }]);
    model["materials"] =
        serde_json::json!([{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }]);
    model["meshes"][0]["primitives"][0]["material"] = 0.into();
    scratch.write(&path, model.to_string());
    let done = scratch.script("scene.get world/shed/wall", &[]);
    let said = "it needs lost.png, but there is no such file; a placeholder is shown";
    assert!(done.status == 0 && done.said.contains(said), "{done:?}");
    assert_eq!(scratch.command(&["build", "port"]).status, 1);
}

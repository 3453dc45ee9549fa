//! A terrain's file: saved with its map or not at all, and taken wherever the map goes.

use std::fs;

use crate::harness::{Scratch, Session};

const LAND: &str = r#"{ "$type": "dh.map",
  "materials": { "stone": "materials/stone.dh-mat" },
  "objects": [
    // The island.
    { "$type": "object", "id": "land", "components": [{ "$type": "dh.terrain", "size": 64, "resolution": 65 }] },
  ] }"#;

const FILE: &str = "port/maps/quay.dh-map.dh-terrain";
const WEST: &str = "terrain.height land -16 -16";
const EAST: &str = "terrain.height land 16 16";

/// A map that is saved with a hill of 3 m in the west.
fn hilly() -> Scratch {
    let scratch = Scratch::with_map(LAND);
    done(
        &scratch,
        "editor\nterrain.raise land -16 -16 8 3\neditor.save",
    );
    scratch
}

#[track_caller]
fn done(scratch: &Scratch, script: &str) -> String {
    let done = scratch.script(script, &[]);
    assert_eq!(done.status, 0, "{}", done.said);
    done.out
}

fn heights(session: &mut Session) -> [f32; 2] {
    [WEST, EAST].map(|query| session.ask(query))
}

fn open(scratch: &Scratch, map: &str) -> Session {
    Session::start(scratch, &scratch.path(map), &[])
}

#[test]
fn heights_are_saved_beside_the_map_and_come_back() {
    let scratch = hilly();
    let (text, bytes) = (scratch.source(), fs::read(scratch.path(FILE)).unwrap());
    assert!(
        text.contains("// The island.") && text.len() < LAND.len() + 60,
        "{text}"
    );
    let written = || {
        fs::metadata(scratch.path(FILE))
            .unwrap()
            .modified()
            .unwrap()
    };
    let (mut session, before) = (scratch.edit(), written());
    assert_eq!(heights(&mut session), [3.0, 0.0]);
    session.run("editor.save\nscene.rename land Isle\neditor.save\neditor.undo\neditor.save");
    assert_eq!(written(), before);

    session.run("terrain.raise land 16 16 8 2\neditor.build");
    assert_eq!(
        (heights(&mut session), session.pending().len()),
        ([3.0, 2.0], 1)
    );
    session.run("editor.save\neditor.undo\neditor.save");
    assert_eq!(
        (scratch.source(), fs::read(scratch.path(FILE)).unwrap()),
        (text, bytes.clone())
    );

    session.run("scene.delete land\neditor.save");
    assert!(!scratch.path(FILE).exists());
    session.run("editor.undo\neditor.save");
    assert_eq!(fs::read(scratch.path(FILE)).unwrap(), bytes);

    session.run("terrain.paint land 0 0 4 stone\neditor.select land\neditor.copy\nwait 0.1\neditor.paste\nwait 0.2\neditor.save");
    let copy = session.selection().remove(0);
    let mut again = scratch.play();
    assert_ne!(copy, "land");
    assert_eq!(
        again.ask::<f32>(&format!("terrain.height {copy} -16 -16")),
        3.0
    );
    assert_eq!(
        again.ask::<[f32; 4]>(&format!("terrain.weights {copy} 0 0")),
        [0.0, 1.0, 0.0, 0.0]
    );
}

#[test]
fn a_missing_or_damaged_file_is_named_and_never_overwritten() {
    let scratch = hilly();
    let (text, mut bytes) = (scratch.source(), fs::read(scratch.path(FILE)).unwrap());
    let mut session = scratch.edit_with(&["--keep-going"]);
    session.run("terrain.raise land 16 16 8 2");
    *bytes.last_mut().unwrap() ^= 1;
    for (held, words) in [(None, "missing"), (Some(bytes), "checksum")] {
        match &held {
            Some(bytes) => scratch.write(FILE, bytes),
            None => fs::remove_file(scratch.path(FILE)).unwrap(),
        }
        let checked = scratch.command(&["check", "port"]);
        assert!(
            checked.status == 1
                && checked
                    .said
                    .contains("quay.dh-map(5): maps/quay.dh-map.dh-terrain"),
            "{checked:?}"
        );
        session.run("editor.save");
        assert!(session.said().contains(words) && session.said().contains(".dh-terrain"));
        assert_eq!(
            (&scratch.source(), fs::read(scratch.path(FILE)).ok()),
            (&text, held)
        );
    }
    session.run("terrain.restoreFile\neditor.save");
    assert!(scratch.path(&format!("{FILE}.old1")).exists());
    assert_eq!(heights(&mut scratch.play()), [3.0, 2.0]);
}

#[test]
fn an_outside_stroke_is_kept_and_one_on_the_same_tile_is_asked_about() {
    let scratch = hilly();
    let mut session = scratch.edit_with(&["--ask"]);
    session.run("terrain.raise land -16 -16 8 1");
    done(
        &scratch,
        "editor\nterrain.raise land 16 16 8 2\neditor.save",
    );
    let mut plain = scratch.edit_with(&["--keep-going"]);
    plain.run("terrain.raise land -16 -16 8 7");
    session.run("editor.save");
    assert_eq!(heights(&mut scratch.play()), [4.0, 2.0]);

    plain.run("editor.save");
    assert!(
        plain
            .said()
            .contains("the ground of \"land\": 1 tile reshaped"),
        "{}",
        plain.said()
    );
    assert_eq!(heights(&mut scratch.play()), [4.0, 2.0]);
}

#[test]
fn a_child_map_keeps_only_its_own_tiles_and_a_copy_has_them_all() {
    let scratch = hilly();
    let parents = fs::read(scratch.path(FILE)).unwrap();
    scratch.write(
        "port/maps/night.dh-map",
        r#"{ "$type": "dh.map", "inherits": "maps/quay" }"#,
    );
    let mut child = open(&scratch, "port/maps/night.dh-map");
    child.run("editor\nterrain.clearLayer land Base\neditor.save");
    assert_eq!(
        heights(&mut open(&scratch, "port/maps/night.dh-map")),
        [0.0, 0.0]
    );
    child.run("editor.undo\neditor.save");
    assert!(!scratch.path("port/maps/night.dh-map.dh-terrain").exists());
    child.run("terrain.raise land 16 16 8 2\neditor.save\nterrain.raise land 16 16 8 2\neditor.saveCopy isle copy");
    assert_eq!(fs::read(scratch.path(FILE)).unwrap(), parents);
    assert_eq!(
        heights(&mut open(&scratch, "isle/maps/copy.dh-map")),
        [3.0, 4.0]
    );

    done(
        &scratch,
        "editor\nterrain.raise land -16 -16 8 1\neditor.save\nterrain.raise land 16 16 8 9\neditor.saveCopy cape copy",
    );
    assert_eq!(
        heights(&mut open(&scratch, "port/maps/night.dh-map")),
        [4.0, 2.0]
    );
    assert_eq!(
        heights(&mut open(&scratch, "cape/maps/copy.dh-map")),
        [4.0, 9.0]
    );
}

#[test]
fn a_heightmap_is_one_act_and_the_ground_bakes_and_exports() {
    let scratch = Scratch::with_map(LAND);
    let ramp = |side: u32| (0..side * side).map(move |at| (at % side * 65535 / (side - 1)) as u16);
    scratch.write(
        "ramp é.r16",
        Vec::from_iter(ramp(100).flat_map(u16::to_le_bytes)),
    );
    let picture =
        image::ImageBuffer::<image::Luma<u16>, _>::from_raw(9, 9, Vec::from_iter(ramp(9)));
    picture.unwrap().save(scratch.path("ramp.png")).unwrap();
    scratch.write("odd.raw", [0; 11]);
    let mut session = scratch.edit_with(&["--keep-going"]);
    for line in [
        "terrain.import land \"ramp é.r16\"",
        "terrain.import land ramp.png 32",
    ] {
        session.run(line);
        let [west, east] = heights(&mut session);
        assert!(
            (west - 8.0).abs() < 0.02 && (east - 24.0).abs() < 0.02,
            "{west} {east}"
        );
        session.run("editor.undo");
        assert!(session.pending().is_empty());
    }
    session.run("terrain.import land odd.raw");
    assert!(session.said().contains("odd.raw: its 11 bytes"));
    session.run("terrain.import land ramp.png 32 Water");
    assert!(session.said().contains("import into another") && session.pending().is_empty());

    let lightmap = r#"{ "enabled": true, "texelDensity": 0.25, "samples": 16, "bounces": 0 }"#;
    let lit = format!(
        r#""lighting": {{ "sky": {{ "color": [1, 1, 1] }}, "lightmap": {lightmap} }}, "objects""#
    );
    scratch.write("port/maps/quay.dh-map", LAND.replace("\"objects\"", &lit));
    done(&scratch, "editor\nterrain.raise land 0 0 9 2\neditor.save");
    for command in [["bake", "--device", "cpu"], ["export", "--out", "land.glb"]] {
        let done = scratch.command(&[command[0], "port/maps/quay.dh-map", command[1], command[2]]);
        assert_eq!(done.status, 0, "{done:?}");
    }
    let light: [f32; 3] = scratch.play().ask("lightmap.sample 0 2 0 0 1 0");
    assert!((light[1] - std::f32::consts::PI).abs() < 0.3, "{light:?}");
    assert!(fs::metadata(scratch.path("land.glb")).unwrap().len() > 65 * 65 * 32);
}

/// Each file is synced before its rename, and its folder after, so this dies on both sides of each.
#[cfg(target_os = "linux")]
#[test]
fn a_crash_at_any_step_of_a_save_leaves_the_old_pair_or_the_new() {
    const DYING: &str = r#"
        static CALLS: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(1);
        unsafe extern "C" { fn _exit(status: i32) -> !; }
        #[unsafe(no_mangle)]
        extern "C" fn fsync(file: i32) -> i32 {
            let path = std::fs::read_link(format!("/proc/self/fd/{file}")).unwrap();
            if path.iter().any(|step| step == "maps") {
                let call = CALLS.fetch_add(1, std::sync::atomic::Ordering::SeqCst);
                if std::env::var("DIE_AT") == Ok(call.to_string()) { unsafe { _exit(9) } }
            }
            0
        }"#;
    let scratch = hilly();
    scratch.write("dying.rs", DYING);
    let mut rustc = std::process::Command::new("rustc");
    rustc.args(["--edition=2024", "--crate-type=cdylib", "--out-dir"]);
    assert!(
        rustc
            .args([scratch.path(""), scratch.path("dying.rs")])
            .status()
            .unwrap()
            .success()
    );
    scratch.write(
        "save.txt",
        "editor\nterrain.raise land 16 16 8 2\nscene.rename land Isle\neditor.save",
    );
    let (text, bytes) = (scratch.source(), fs::read(scratch.path(FILE)).unwrap());
    let mut died_between = false;
    for step in 1.. {
        scratch.write("port/maps/quay.dh-map", &text);
        scratch.write(FILE, &bytes);
        let mut run = scratch.dh();
        run.env("LD_PRELOAD", "./libdying.so")
            .env("DIE_AT", step.to_string());
        let status = run
            .arg("run")
            .arg(scratch.map())
            .arg("save.txt")
            .output()
            .unwrap()
            .status;
        let is_new = scratch.source() != text;
        died_between |= !is_new && fs::read(scratch.path(FILE)).unwrap() != bytes;
        assert_eq!(
            heights(&mut scratch.play()),
            [3.0, 2.0 * f32::from(is_new)],
            "step {step}"
        );
        if status.code() != Some(9) {
            assert!(status.success() && is_new && died_between);
            break;
        }
    }
}

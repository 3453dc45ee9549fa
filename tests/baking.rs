//! The Lighting window and `dh bake`, from the press to the files and back onto the world.

use std::fs;
use std::path::PathBuf;

use glam::Vec3;
use serde_json::{Value, json};

use crate::harness::{Scratch, Session};

pub(crate) const YARD: &str = r#"// A floor, a block and a lamp.
{
  "$type": "dh.map",
  "materials": { "stone": "materials/stone.dh-mat" },
  "lighting": {
    "sky": { "color": [1, 1, 1], "intensity": 0.1 },
    "lightmap": { "texelDensity": 2, /* rough */ "samples": 8, "bounces": 2 },
  },
  "objects": [
    { "$type": "boxBrush", "id": "floor", "position": [0, -0.5, 0], "size": [8, 1, 8], "material": "stone" },
    { "$type": "boxBrush", "id": "block", "position": [2, 0.5, -1], "size": [1, 1, 1], "material": "stone" },
    { "$type": "object", "id": "lamp", "position": [-2, 2, 0], "components": [{ "$type": "dh.light", "mode": "baked" }] },
    { "$type": "object", "id": "air", "position": [0, 1.5, 0], "scale": [2, 2, 2], "components": [{ "$type": "dh.lightProbeVolume" }] },
    { "$type": "object", "id": "start", "position": [0, 0, 3.5], "components": [{ "$type": "dh.spawnPoint" }] },
  ],
}
"#;

const OPEN: &str = "ui.click Map\nui.click Lighting…";
const NOTE: &str = "Preview only — build the pallet to ship this bake";
const UNDER_THE_LAMP: &str = "lightmap.sample -2 0 0 0 1 0";
/// More samples than any test waits for.
const ENDLESS: &str = "map.set lighting.lightmap.samples 1000000";

fn lightmap(scratch: &Scratch) -> PathBuf {
    scratch.path("port/maps/quay.dh-map.dh-lightmap")
}

fn probes(scratch: &Scratch) -> PathBuf {
    scratch.path("port/maps/quay.dh-map.dh-lightprobes")
}

fn bake(scratch: &Scratch, options: &[&str]) -> crate::harness::Finished {
    scratch.command(&[&["bake", "port/maps/quay.dh-map"], options].concat())
}

fn baked() -> Scratch {
    let scratch = Scratch::with_map(YARD);
    let done = bake(&scratch, &["--device", "cpu"]);
    assert_eq!(done.status, 0, "{done:?}");
    scratch
}

/// The lamp gives 10 / 2², and the sky a tenth of π.
#[track_caller]
fn assert_lit(session: &mut Session, lamps: f32) {
    let light = session.ask::<Vec3>(UNDER_THE_LAMP).x;
    assert!(
        (light / (2.5 * lamps + 0.314) - 1.0).abs() < 0.15,
        "{light}"
    );
}

fn status(session: &mut Session) -> Value {
    session.ask("lightmap.status")
}

/// The second line of the progress card.
fn stage(session: &mut Session) -> String {
    let mut widgets = session.widgets().into_iter();
    let card = widgets.find(|it| it.role == "status" && it.label == "Baking quay");
    card.expect("the card is up").value
}

#[track_caller]
fn wait_until(session: &mut Session, holds: impl Fn(&Value) -> bool) {
    let started = std::time::Instant::now();
    while !holds(&status(session)) {
        assert!(started.elapsed().as_secs() < 120, "{}", session.said());
        std::thread::sleep(std::time::Duration::from_millis(20));
        session.run("wait 0.02");
    }
}

#[test]
fn render_bake_authors_the_request_lights_the_world_and_ships_with_a_build() {
    let scratch = Scratch::with_map(YARD);
    let mut session = scratch.edit();
    session.run(OPEN);
    assert!(session.shows("No atlas bound") && !session.widget("View Lightmap").enabled);
    session.run("scene.rename block Block\nui.click \"Render Bake\"");
    assert!(session.shows("Atlas bound") && session.shows(NOTE));
    assert!(session.shows("1 probe in 1 volume"));
    assert_lit(&mut session, 1.0);
    let authored = YARD.replace(r#""bounces": 2 }"#, r#""bounces": 2, "enabled": true }"#);
    assert_eq!(
        (scratch.source(), session.pending()),
        (authored, vec!["block".to_owned()])
    );
    assert!(lightmap(&scratch).exists() && probes(&scratch).exists());

    session.run("editor.build");
    assert!(session.shows("Atlas bound") && !session.shows(NOTE));
    assert_lit(&mut scratch.play(), 1.0);

    session.run("ui.click Lightmap\nui.click \"Clear Bake\"");
    assert!(lightmap(&scratch).exists() && !probes(&scratch).exists());
    session.run("ui.click Lightmap\nui.click \"Clear Bake\"");
    assert!(session.shows("No atlas bound") && !lightmap(&scratch).exists());
    session.run("ui.click \"Clear Bake\"");
    assert!(
        session
            .said()
            .contains("there was no bake beside quay.dh-map")
    );
    // The pallet still carries it.
    session.run("ui.click \"View Lightmap\"");
    assert!(session.shows("Lightmap 1 · quay") && session.shows("Atlas"));
}

#[test]
fn a_bake_refines_in_the_view_switches_pace_and_a_cancel_puts_the_old_one_back() {
    let scratch = baked();
    let before = fs::read(lightmap(&scratch)).unwrap();
    let mut session = scratch.edit_with(&["--ask"]);
    let lit: Vec3 = session.ask(UNDER_THE_LAMP);
    session.run(&format!(
        "{ENDLESS}\nscene.set lamp dh.light intensity 30\n{OPEN}"
    ));
    session.run("ui.click \"Render Bake\"");
    assert!(!session.widget("Baking…").enabled && !session.widget("Clear Bake").enabled);
    wait_until(&mut session, |it| {
        it["baking"]["previews"].as_u64() > Some(0)
    });
    assert_lit(&mut session, 3.0);
    assert!(stage(&mut session).starts_with("gentle pace · "));
    session.run("ui.click Gentle");
    assert!(stage(&mut session).starts_with("full speed · "));
    assert_eq!(session.ask::<String>("get client.editor.bakePace"), "full");
    assert!(session.said().contains("bake pace switched to full speed"));

    session.run("ui.click Cancel");
    wait_until(&mut session, |it| it["baking"].is_null());
    assert_eq!(session.ask::<Vec3>(UNDER_THE_LAMP), lit);
    assert!(fs::read(lightmap(&scratch)).unwrap() == before && !session.shows(NOTE));
}

#[test]
fn leaving_the_map_or_the_program_ends_a_bake_and_writes_nothing() {
    let endless = YARD.replace(r#""samples": 8"#, r#""enabled": true, "samples": 1000000"#);
    let scratch = Scratch::with_map(&endless);
    let mut session = scratch.edit_with(&["--ask"]);
    session.run("lightmap.bake\neditor.open core:maps/flat-map");
    session.run("ui.click \"Keep baking\"\ninput.key ctrl+q");
    assert!(session.shows("quay: a running bake"));
    session.run("input.key escape\neditor.open core:maps/flat-map\nui.click Stop");
    assert_eq!(status(&mut session)["baking"], Value::Null);
    assert!(session.said().contains("since its map was closed"));
    let done = scratch.script("editor\nlightmap.bake\nlightmap.status\n", &["--ask"]);
    assert!(
        done.status == 0 && done.out.contains("fraction"),
        "{done:?}"
    );
    assert!(!lightmap(&scratch).exists());
}

#[test]
fn a_bake_of_geometry_that_has_moved_meanwhile_is_only_a_preview() {
    let scratch = Scratch::with_map(&YARD.replace(r#""samples": 8"#, r#""samples": 512"#));
    let mut session = scratch.edit_with(&["--ask"]);
    session.run("lightmap.bake\nscene.transform block 3 0.5 -1");
    wait_until(&mut session, |it| it["baking"].is_null());
    let expected =
        json!({ "lightmap": "unbound", "probes": false, "previewOnly": true, "baking": null });
    assert_eq!(status(&mut session), expected);
    session.run("lightmap.view");
    assert!(session.said().contains("only a preview") && session.shows("Atlas"));
}

#[test]
fn an_imported_lightmap_is_never_baked_over_and_is_cleared_only_on_a_yes() {
    let scratch = baked();
    let imported = scratch
        .source()
        .replace("/* rough */", r#""origin": "imported","#);
    scratch.write("port/maps/quay.dh-map", imported);
    let before = fs::read(lightmap(&scratch)).unwrap();
    for done in [
        bake(&scratch, &[]),
        scratch.script("editor\nlightmap.bake", &[]),
    ] {
        assert!(
            done.status == 1 && done.said.contains("this lightmap was imported"),
            "{done:?}"
        );
    }
    let mut session = scratch.edit();
    session.run(&format!(
        "{OPEN}\nui.click Lightmap\nui.click \"Clear Bake\""
    ));
    assert!(!probes(&scratch).exists() && !session.shows("Keep"));
    session.run("ui.click \"Render Bake\"\nui.click Lightmap");
    session
        .run("ui.click \"Clear Bake\"\ninput.key escape\nui.click \"Clear Bake\"\nui.click Keep");
    assert!(probes(&scratch).exists() && fs::read(lightmap(&scratch)).unwrap() == before);
    session.run("ui.click \"Clear Bake\"\nui.click \"Clear Bake\"");
    assert!(!lightmap(&scratch).exists());
}

#[test]
fn a_bake_that_would_take_the_editors_memory_is_refused() {
    // These floors need pages of 8192² and 1024² texels.
    for (side, lines, limit) in [
        (3000, "", 4096),
        (400, "set client.editor.bakeMemoryMb 64", 64),
    ] {
        let scratch =
            Scratch::with_map(&YARD.replace("[8, 1, 8]", &format!("[{side}, 1, {side}]")));
        let done = scratch.script(format!("editor\n{lines}\nlightmap.bake"), &[]);
        let refusal = format!("may take {limit} MiB; a texelDensity of");
        assert!(done.said.contains(&refusal), "{done:?}");
        assert!(!lightmap(&scratch).exists());
    }
}

#[test]
fn a_map_with_no_source_has_dead_verbs() {
    let scratch = Scratch::empty();
    let mut session = Session::start(&scratch, "core:maps/flat-map".as_ref(), &[]);
    session.run(&format!("editor\n{OPEN}"));
    assert!(!session.widget("Render Bake").enabled && !session.widget("Clear Bake").enabled);
    let done = scratch.command(&["bake", "core:maps/flat-map"]);
    assert!(
        done.status == 1 && done.said.contains("no source"),
        "{done:?}"
    );
}

#[test]
fn the_command_and_the_editor_write_the_same_files() {
    let (by_command, by_editor) = (baked(), Scratch::with_map(YARD));
    by_editor
        .edit()
        .run("set client.editor.bakeDevice cpu\nlightmap.bake");
    assert_eq!(by_command.source(), by_editor.source());
    for file in [lightmap, probes] {
        assert!(fs::read(file(&by_command)).unwrap() == fs::read(file(&by_editor)).unwrap());
    }
    assert_lit(&mut by_command.play(), 1.0);

    let scratch = Scratch::with_map(YARD);
    let done = bake(&scratch, &["--probes"]);
    assert!(done.out.trim_end().ends_with(".dh-lightprobes"), "{done:?}");
    assert!(scratch.source() == YARD && !lightmap(&scratch).exists());
}

/// Breaks into an endless `dh bake` once it is tracing, and expects a refusal and the old bake.
#[cfg(unix)]
fn check_broken_off(
    scratch: &Scratch,
    mut dh: std::process::Command,
    break_in: impl FnOnce(u32),
    cause: &str,
) {
    use std::io::{BufRead, BufReader, Read};

    let before = fs::read(lightmap(scratch)).unwrap();
    let endless = scratch
        .source()
        .replace(r#""samples": 8"#, r#""samples": 1000000"#);
    scratch.write("port/maps/quay.dh-map", endless);
    dh.arg("bake").arg(scratch.map()).args(["--device", "gpu"]);
    let mut child = dh.stderr(std::process::Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(child.stderr.take().unwrap());
    (&mut said)
        .lines()
        .find(|line| line.as_ref().unwrap().starts_with("baking"));
    break_in(child.id());
    let mut rest = String::new();
    said.read_to_string(&mut rest).unwrap();
    assert!(
        child.wait().unwrap().code() == Some(1) && rest.contains(cause),
        "{rest}"
    );
    assert!(fs::read(lightmap(scratch)).unwrap() == before);
}

#[cfg(unix)]
#[test]
fn an_interrupt_leaves_the_old_bake_whole() {
    let scratch = baked();
    let interrupt = |id| {
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &format!("kill -INT {id}")]);
        shell.status().unwrap();
    };
    check_broken_off(&scratch, scratch.dh(), interrupt, "canceled");
}

#[cfg(target_os = "linux")]
#[test]
fn a_lost_device_leaves_the_old_bake_whole() {
    let scratch = baked();
    let lose = |_| scratch.write("layer/lose-device", "");
    check_broken_off(&scratch, scratch.dh_with_losing_layer(), lose, "lost");
}

#[cfg(unix)]
#[test]
fn the_manuals_lines_for_gnu_parallel_give_the_bytes_of_one_run() {
    let (whole, sharded) = (baked(), Scratch::with_map(YARD));
    let manual = include_str!("../docs/baking.md");
    let (_, lines) = manual.split_once("```sh\nparallel ").unwrap();
    let lines = format!("set -e\nparallel {}", lines.split_once("```").unwrap().0);
    fs::rename(sharded.map(), sharded.path("port/maps/town.dh-map")).unwrap();
    let programs = PathBuf::from(env!("CARGO_BIN_EXE_dh")).with_file_name("");
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &lines]).current_dir(sharded.path("port"));
    shell.env("PATH", path).env("DH_HOME", sharded.path("home"));
    let done = shell
        .env("PARALLEL_HOME", sharded.path(""))
        .output()
        .unwrap();
    assert!(done.status.success(), "{done:?}");
    for (file, extension) in [
        (lightmap(&whole), "dh-lightmap"),
        (probes(&whole), "dh-lightprobes"),
    ] {
        let gathered = sharded.path(&format!("port/maps/town.dh-map.{extension}"));
        assert!(fs::read(file).unwrap() == fs::read(gathered).unwrap());
    }
    assert_eq!(sharded.path("port/maps").read_dir().unwrap().count(), 3);
}

#[test]
fn shards_that_are_missing_mixed_or_of_another_level_are_refused() {
    let scratch = Scratch::with_map(YARD);
    let refusal = |wanted: &str| {
        let done = bake(&scratch, &["--gather"]);
        assert!(done.status == 1 && done.said.contains(wanted), "{done:?}");
    };
    assert_eq!(bake(&scratch, &["--shard", "0/2"]).status, 2);
    refusal("there are no shards");
    bake(&scratch, &["--shard", "1/2"]);
    refusal("make it with --shard 2/2");
    scratch.write(
        "port/maps/quay.dh-map",
        YARD.replace("[-2, 2, 0]", "[-2, 3, 0]"),
    );
    bake(&scratch, &["--shard", "2/2"]);
    refusal("shard 1/2");
    bake(&scratch, &["--shard", "1/3"]);
    refusal("shards of 2 and of 3");
    assert!(!lightmap(&scratch).exists());
}

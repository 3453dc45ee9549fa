//! Opens the frozen samples in `tests/stored/`, and shows each reader a file from its next version.
//!
//! When a test of the first kind fails, a user's files have stopped opening: mend the reader, and never
//! the sample. When one of the second kind does, a version has risen: `stored/README.md` says what to add.

use std::fs;
use std::path::{Path, PathBuf};

use dh_content::bake::{BakedReflections, Sidecar};
use dh_content::{Asset, Barcode, Library, Pallet};
use dh_world::net::Invite;
use glam::vec3;
use halcyon::Theme;
use halcyon::dock::Layout;
use serde_json::{Value, json};

use crate::exits::RESUME;
use crate::generated::{read, repository};
use crate::harness::{Finished, Scratch, Session, assert_near};
use crate::tabs::of_tabs;

const MAIN: &str = "harbour/maps/main.dh-map";
const PIER: &str = "served/core/maps/pier.dh-map";
const FLAT: &str = "core:maps/flat-map.dh-map";
const SESSION: &str = "recovery/session-1-a.json";
const RESTORE: &str = "Restore unsaved edits?";

fn folder_of(version: u32) -> PathBuf {
    repository().join(format!("tests/stored/{version}"))
}

fn copy(from: &Path, to: &Path) {
    if from.is_file() {
        return fs::write(to, fs::read(from).unwrap()).unwrap();
    }
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().flatten() {
        copy(&entry.path(), &to.join(entry.file_name()));
    }
}

/// A copy of one version's samples. Their `home` is the copy's `DH_HOME`.
fn thawed(version: u32) -> Scratch {
    let scratch = Scratch::empty();
    copy(&folder_of(version), &scratch.path(""));
    scratch
}

fn text(scratch: &Scratch, file: &str) -> String {
    fs::read_to_string(scratch.path(file)).unwrap()
}

/// An answer may gain members, and its numbers may round another way.
fn covers(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            (then.iter()).all(|(key, then)| now.get(key).is_some_and(|now| covers(now, then)))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| covers(now, then))
        }
        _ => match (now.as_f64(), then.as_f64()) {
            (Some(now), Some(then)) => (now - then).abs() < 1e-3,
            _ => now == then,
        },
    }
}

/// The questions read every object, the terrain, the voxels, the water and the baked light, and play the logic.
fn check_answers(scratch: &Scratch, map: &str) {
    let run = scratch.command(&["run", map, "questions.txt"]);
    assert_eq!(run.status, 0, "{}", run.said);
    let unexpected = run.said.lines().filter(|it| !it.contains("key \"shift\""));
    assert_eq!(Vec::from_iter(unexpected), [""; 0]);
    let answers = text(scratch, "answers.txt");
    assert_eq!(run.out.lines().count(), answers.lines().count());
    for (now, then) in run.out.lines().zip(answers.lines()) {
        let [read, frozen] = [now, then].map(|it| serde_json::from_str::<Value>(it).unwrap());
        assert!(covers(&read, &frozen), "it was\n{then}\nand is\n{now}");
    }
}

/// What no console line reads.
fn check_assets(file: &Path) {
    let pallet = Pallet::open(file).unwrap();
    for (path, _) in pallet.entries() {
        pallet.decode(path).unwrap();
    }
    let Ok(Asset::Undescribed(kept)) = pallet.decode("maps/main.dh-map#undescribed") else {
        panic!("the unknown key is lost");
    };
    assert!(kept[0].to_string().contains("night"), "{kept:?}");

    let library = Library::new(vec![pallet]);
    let barcode = |path| Barcode::new("harbour", path);
    let wet = library.textured(&barcode("materials/wet.dh-mat")).unwrap();
    assert_eq!((wet.roughness, wet.decals.len()), (0.25, 1));
    let squares = library.texture(&wet.textures.base_color.unwrap()).unwrap();
    assert!(squares.format.is_compressed() && squares.levels.len() == 8);
    let texels = squares.texels(0);
    let mut corner = texels.iter().zip([200, 160, 120]);
    assert!(corner.all(|(read, painted)| read.abs_diff(painted) < 3));

    let crane = library.registry().get("harbour.crane").unwrap();
    assert_eq!((&*crane.label, crane.fields.len()), ("Quay Crane", 11));
    let hints = |key| &crane.field(key).unwrap().hints;
    assert_eq!(hints("reach").unit.as_deref(), Some("m"));
    assert!(hints("hooks").when.is_some() && hints("loads").takes.len() == 1);

    let entry = Sidecar::Reflections.of(&barcode("maps/main.dh-map"));
    let reflections = BakedReflections::from_bytes(&library.sidecar(&entry).unwrap()).unwrap();
    let [cube] = &reflections.cubes[..] else {
        panic!("there is one probe");
    };
    assert_eq!(cube.place.eye, vec3(0.0, 2.0, 0.0));
    assert_eq!(cube.texels.len(), cube.place.texel_count());
    assert!(cube.texels.iter().any(|texel| *texel != cube.texels[0]));
}

#[test]
fn the_first_sources_open_with_their_bakes_bound() {
    let scratch = thawed(1);
    fs::remove_file(scratch.path("harbour.pallet")).unwrap();
    check_answers(&scratch, MAIN);
    let built = scratch.command(&["build", "harbour", "--out", "again.pallet"]);
    assert_eq!(built.status, 0, "{built:?}");
    check_assets(&scratch.path("again.pallet"));
}

#[test]
fn the_first_compiled_pallet_opens_with_no_source_and_its_bakes_bound() {
    let scratch = thawed(1);
    fs::remove_dir_all(scratch.path("harbour")).unwrap();
    check_answers(&scratch, "harbour.pallet");
    check_assets(&scratch.path("harbour.pallet"));
}

#[test]
fn the_first_preferences_delta_and_console_history_apply() {
    let scratch = thawed(1);
    let mut dh = Session::start(&scratch, Path::new("core:maps/flat-map"), &[]);
    let stored: Value = serde_json::from_str(&text(&scratch, "home/preferences.json")).unwrap();
    let stored = stored.as_object().unwrap();
    for (key, value) in stored.iter().filter(|(key, _)| *key != "version") {
        let now: Value = dh.ask(&format!("get {key}"));
        assert!(covers(&now, value), "{key} is {now}");
    }
    assert!(!dh.field::<bool>("sun", "enabled"));
    assert_eq!(dh.ask::<Vec<Value>>("scene.list").len(), 2);

    dh.run("editor\ninput.key ctrl+3\nwait 2");
    let eye = serde_json::from_value(dh.ask::<Value>("camera.get")["eye"].take());
    assert_near(eye.unwrap(), vec3(1.0, 2.0, 3.0), 1e-3);
    let bindings: Value = dh.ask("bindings");
    assert_eq!(bindings["editor.build"], json!(["Ctrl+Alt+B"]));
    assert!(dh.widget("Inspector").rect.x < dh.view().rect.x);
    dh.run("editor.console\neditor.console\ninput.key up");
    assert!(dh.widgets().iter().any(|it| it.value == "echo remembered"));
}

/// Starts on the built-in map, in a home that holds only the sample's `recovery`.
fn start_after_the_crash(scratch: &Scratch) -> Session {
    fs::remove_dir_all(scratch.path("home")).unwrap();
    copy(&scratch.path("recovery"), &scratch.path("home/recovery"));
    // In a checkout, the map's snapshots would be filed under the path of its source there.
    let preferences = json!({ "client.dev.coreSourceDir": "nowhere" });
    scratch.write("home/preferences.json", preferences.to_string());
    Session::start(scratch, Path::new(FLAT), &["--ask"])
}

#[test]
fn the_first_session_resumes_and_the_first_snapshot_restores() {
    let scratch = thawed(1);
    let mut dh = start_after_the_crash(&scratch);
    assert!(dh.shows(RESUME) && dh.shows("editor/src/editor.rs:1: a sample"));
    dh.run("ui.click Resume");
    assert!(dh.shows(RESTORE), "{}", dh.said());
    dh.run("ui.click Restore");
    assert!(dh.said().contains("restored 8 edits\n"), "{}", dh.said());

    let tabs = [FLAT, "core:objects/physicsCube.dh-obj"];
    assert_eq!(of_tabs(&mut dh, "barcode"), tabs);
    assert_eq!(of_tabs(&mut dh, "front"), [false, true]);
    let eye = |dh: &mut Session| {
        serde_json::from_value(dh.ask::<Value>("camera.get")["eye"].take()).unwrap()
    };
    assert_near(eye(&mut dh), vec3(4.0, 5.0, 6.0), 1e-3);
    dh.run("tab.switch flat-map");
    assert_near(eye(&mut dh), vec3(1.0, 2.0, 3.0), 1e-3);

    let listed = json!([{ "name": "Quai d'été" }, { "id": "lamp" }, { "id": "sun" }]);
    assert!(covers(&dh.ask("scene.list"), &listed));
    let components = json!([{}, { "enabled": false }]);
    let floor = json!({ "position": [1, 2, 3], "rotation": [0, 45, 0], "components": components });
    assert!(covers(&dh.ask("scene.get floor"), &floor));
    assert_eq!(dh.field::<Value>("lamp", "components")[0]["intensity"], 40);
    assert!(!dh.field::<bool>("sun", "enabled"));

    let frozen: Value = serde_json::from_str(&text(&scratch, SESSION)).unwrap();
    let crash = json!({ "lastCrash": {
        "release": frozen["program"],
        "end": "panic",
        "time": frozen["updated"].as_u64().unwrap() / 1000,
        "journal": frozen["journal"],
    } });
    assert!(covers(&dh.ask("editor.diagnostics"), &crash));
}

fn serve(scratch: &Scratch, lines: &str) -> Finished {
    scratch.write("lines.txt", format!("{lines}\nquit\n"));
    let input = fs::File::open(scratch.path("lines.txt")).unwrap();
    let mut server = scratch.dh();
    (server.args(["serve", PIER]).stdin(input).output().unwrap()).into()
}

/// Puts the sample where this copy's server looks, which is a folder named after the map's path.
fn install_server(scratch: &Scratch) -> PathBuf {
    assert_eq!(serve(scratch, "").status, 0);
    let mut servers = fs::read_dir(scratch.path("home/servers")).unwrap();
    let folder = servers.next().unwrap().unwrap().path();
    copy(&scratch.path("server"), &folder);
    folder
}

#[test]
fn the_first_server_keeps_its_invites_and_its_unsaved_edits() {
    let scratch = thawed(1);
    install_server(&scratch);
    let served = serve(&scratch, "scene.enable \"Caisse à thé\"\neditor.pending");
    assert!(!served.said.contains("stdin("), "{served:?}");
    let json = |line: &str| serde_json::from_str::<Value>(line).unwrap();
    let [invites, pending] = &Vec::from_iter(served.out.lines().map(json))[..] else {
        panic!("{served:?}");
    };
    for id in ["crate", "barrel", "lamp"] {
        assert!(
            pending.as_array().unwrap().contains(&json!(id)),
            "{served:?}"
        );
    }
    let frozen = json(&text(&scratch, "server/invites.json"));
    for role in ["admin", "guest"] {
        let read = |it: &Value| it[role].as_str().unwrap().parse::<Invite>().unwrap();
        let (now, then) = (read(invites), read(&frozen));
        assert!(now.certificate == then.certificate && now.secret == then.secret);
        assert_eq!(then.to_string(), frozen[role]);
    }
}

#[test]
fn the_first_theme_and_dock_spelling_read() {
    let theme = Theme::load(folder_of(1).join("theme.json")).unwrap();
    assert_eq!(theme.panel, halcyon::Color::hex(0xf4f1ea));
    assert_eq!((theme.body.size, theme.radius), (13.0, 0.0));

    let spelling = fs::read_to_string(folder_of(1).join("dock.txt")).unwrap();
    let layout: Layout = spelling.trim().parse().unwrap();
    assert_eq!(layout.to_string(), spelling.trim());
}

/// A copy of the samples of the version that the manual gives for a format, and the version after it.
fn newest(format: &str, sample: &str) -> (Scratch, u32) {
    let manual = read("docs/formats.md");
    let (_, row) = manual.split_once(&format!("\n| {format} | ")).unwrap();
    let version: u32 = row.split(' ').next().unwrap().parse().unwrap();
    let file = folder_of(version).join(sample);
    assert!(file.exists(), "{} is missing", file.display());
    (thawed(version), version + 1)
}

/// Raises a file's version by one, and gives its new bytes.
fn raise(file: &Path, next: u32) -> Vec<u8> {
    let mut bytes = fs::read(file).unwrap();
    if bytes.starts_with(b"DH") {
        bytes[8] += 1;
        assert_eq!(u32::from(bytes[8]), next, "{}", file.display());
    } else {
        let key = match bytes.starts_with(b"#") {
            true => |version| format!("# dh recovery {version}"),
            false => |version| format!("\"version\": {version}"),
        };
        let text = String::from_utf8(bytes).unwrap();
        assert!(text.contains(&key(next - 1)), "{}", file.display());
        bytes = text.replacen(&key(next - 1), &key(next), 1).into_bytes();
    }
    fs::write(file, &bytes).unwrap();
    bytes
}

#[track_caller]
fn assert_refused(said: &str, next: u32) {
    assert!(
        said.contains(&format!("version {next}")),
        "if version {next} is read now, it needs a sample; dh said: {said}"
    );
}

#[test]
fn a_newer_source_is_refused_in_words() {
    for (format, sample) in [
        ("Pallet manifest", "harbour/pallet.dh"),
        ("Map", MAIN),
        ("Object", "harbour/objects/chest.dh-obj"),
        ("Avatar", "harbour/objects/signal.dh-avatar"),
        ("Material", "harbour/materials/stone.dh-mat"),
        ("Sea state", "harbour/seas/calm.dh-sea"),
        ("Terrain", "harbour/maps/main.dh-map.dh-terrain"),
        ("Voxel container", "harbour/voxels/cairn.dh-vox"),
    ] {
        let (scratch, next) = newest(format, sample);
        raise(&scratch.path(sample), next);
        let checked = scratch.command(&["check", "harbour"]);
        assert_refused(&checked.said, next);
        assert_eq!(checked.status, 1, "{sample}");
    }
}

#[test]
fn a_newer_bake_or_pallet_is_refused_in_words_and_not_replaced() {
    let bake = |part| vec!["bake", MAIN, "--device", "cpu", part];
    let build = vec!["build", "harbour", "--out", "harbour.pallet"];
    let beside = |sidecar: Sidecar| format!("{MAIN}.{}", sidecar.extension());
    let pallet = "harbour.pallet".to_owned();
    for (format, sample, opened, writer) in [
        (
            "Lightmap",
            beside(Sidecar::Lightmap),
            MAIN,
            bake("--lightmap"),
        ),
        (
            "Light probes",
            beside(Sidecar::Probes),
            MAIN,
            bake("--probes"),
        ),
        (
            "Reflections",
            beside(Sidecar::Reflections),
            MAIN,
            bake("--reflections"),
        ),
        ("Compiled pallet", pallet, "harbour.pallet", build),
    ] {
        let (scratch, next) = newest(format, &sample);
        let newer = raise(&scratch.path(&sample), next);
        scratch.write("nothing.txt", "");
        assert_refused(&scratch.command(&["run", opened, "nothing.txt"]).said, next);
        let written = scratch.command(&writer);
        assert_refused(&written.said, next);
        assert_eq!(written.status, 1, "{sample}");
        assert!(
            fs::read(scratch.path(&sample)).unwrap() == newer,
            "{sample}"
        );
    }
}

#[test]
fn newer_preferences_and_deltas_are_passed_over_in_words_and_not_replaced() {
    for (format, sample) in [
        ("Preferences", "home/preferences.json"),
        ("Delta", "home/deltas"),
    ] {
        let (scratch, next) = newest(format, sample);
        let inside = fs::read_dir(scratch.path(sample)).into_iter().flatten();
        let file = (inside.flatten().last()).map_or(scratch.path(sample), |it| it.path());
        let newer = raise(&file, next);
        scratch.write("lines.txt", "set client.fov 90\nscene.save");
        let run = scratch.command(&["run", "core:maps/flat-map", "lines.txt"]);
        assert_refused(&run.said, next);
        assert!(fs::read(file).unwrap() == newer, "{sample}");
    }
}

#[test]
fn a_newer_snapshot_or_session_is_refused_in_words_and_set_aside_whole() {
    let store = "recovery/flat-map-4c39e20192bcc134";
    let files = |folder: &Path| fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());

    let (scratch, next) = newest("Recovery snapshot", store);
    fs::remove_file(scratch.path(SESSION)).unwrap();
    let newer = raise(&files(&scratch.path(store)).next().unwrap(), next);
    let mut dh = start_after_the_crash(&scratch);
    dh.run("editor");
    assert!(!dh.shows(RESTORE));
    assert_refused(&dh.said(), next);
    let kept = scratch.path(&format!("home/{store}"));
    assert!(files(&kept).any(|file| fs::read(file).is_ok_and(|it| it == newer)));

    let (scratch, next) = newest("Session", SESSION);
    let newer = raise(&scratch.path(SESSION), next);
    let mut dh = start_after_the_crash(&scratch);
    dh.run("editor");
    assert!(!dh.shows(RESUME));
    assert_refused(&dh.said(), next);
    assert!(fs::read(scratch.path("home/recovery/session.unread.txt")).unwrap() == newer);
}

#[test]
fn a_newer_server_folder_is_refused_in_words_and_not_replaced() {
    for (format, name) in [("Server identity", "identity"), ("Server room", "room")] {
        let (scratch, next) = newest(format, &format!("server/{name}"));
        let file = install_server(&scratch).join(name);
        let newer = raise(&file, next);
        let served = serve(&scratch, "");
        assert_refused(&served.said, next);
        assert!(served.status == 1 && fs::read(file).unwrap() == newer);
    }
}

#[test]
fn a_newer_invite_theme_or_dock_spelling_is_refused_in_words() {
    let (scratch, next) = newest("Invite", "server/invites.json");
    let invites: Value = serde_json::from_str(&text(&scratch, "server/invites.json")).unwrap();
    let (_, rest) = invites["guest"].as_str().unwrap().split_once(':').unwrap();
    let invite = format!("dh{next}:{rest}").parse::<Invite>();
    assert_refused(&invite.err().unwrap_or_default(), next);

    let (scratch, next) = newest("Theme", "theme.json");
    raise(&scratch.path("theme.json"), next);
    let theme = text(&scratch, "theme.json").replacen('{', "{ \"novelty\": 1,", 1);
    assert_refused(&Theme::parse(&theme).unwrap_err().to_string(), next);

    let (scratch, next) = newest("Dock spelling", "dock.txt");
    let layout = format!("!{next};{}", text(&scratch, "dock.txt")).parse::<Layout>();
    assert_refused(&layout.unwrap_err().to_string(), next);
}

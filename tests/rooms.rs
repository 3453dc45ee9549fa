//! `dh serve`, `dh run --join`, and Host and Join in the editor, on loopback.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use glam::Vec3;
use serde_json::Value;

use crate::harness::{BALE, QUAY, Scratch, Session};

struct Served(Child, Value);

impl Served {
    fn start(scratch: &Scratch) -> Self {
        let mut command = scratch.dh();
        command.arg("serve").arg(scratch.map());
        let mut child = (command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()).unwrap();
        let mut line = String::new();
        let mut output = BufReader::new(child.stdout.as_mut().unwrap());
        output.read_line(&mut line).unwrap();
        Self(child, serde_json::from_str(&line).unwrap())
    }

    fn tell(&mut self, line: &str) {
        writeln!(self.0.stdin.as_mut().unwrap(), "{line}").unwrap();
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

fn join(scratch: &Scratch, invite: &Value, options: &[&str]) -> Session {
    let options = [&[invite.as_str().unwrap()], options].concat();
    Session::start(scratch, Path::new("--join"), &options)
}

#[track_caller]
fn soon(session: &mut Session, holds: impl Fn(&mut Session) -> bool) {
    let began = Instant::now();
    while !holds(session) {
        assert!(
            began.elapsed() < Duration::from_secs(30),
            "{}",
            session.said()
        );
        session.run("wait 0.05");
    }
}

#[test]
fn a_guest_spawns_only_with_cheats_and_a_late_joiner_sees_it() {
    let scratch = crate::harness::imported_shed();
    let served = Served::start(&scratch);
    let mut admin = join(&scratch, &served.1["admin"], &[]);
    let mut guest = join(&scratch, &served.1["guest"], &["--keep-going"]);
    let spawns = |it: &mut Session| {
        let all: Vec<Value> = it.ask("scene.list");
        let is_spawn = |it: &&Value| it["id"].as_str().unwrap().starts_with("@spawn/");
        all.iter().filter(is_spawn).count()
    };
    let source = scratch.source();
    let model = source.split('"').find(|it| it.ends_with(".gltf")).unwrap();
    let line = &format!("spawn {model} 5 0 0");
    guest.run(line);
    assert_eq!(spawns(&mut guest), 0);
    assert!(guest.said().contains("world.cheats 1"), "{}", guest.said());

    admin.run("world.cheats 1");
    soon(&mut guest, |it| it.ask::<u8>("world.cheats") == 1);
    let id = guest.ask::<Value>(line)["id"].as_str().unwrap().to_owned();
    guest.run(&format!(
        "spawn.renderer {id} sign 0\nspawn.persist {id}\nscene.delete world"
    ));
    guest.run(&format!(
        "editor\nspawn.transform {id} 6 0 0\nspawn.transform {id} 7 0 0\neditor.undo"
    ));
    soon(&mut admin, |it| {
        spawns(it) == 4 && it.position(&id).x == 6.0
    });
    let mut late = join(&scratch, &served.1["guest"], &[]);
    assert_eq!(late.position(&id).x, 6.0);
    let sign: Value = late.field(&format!("{id}/shed/wall/sign"), "components");
    assert_eq!(sign[0]["enabled"], false);
    assert_eq!(admin.pending(), [""; 0]);
}

#[test]
fn a_server_keeps_its_edits_and_invites_across_a_restart_and_its_editor_comes_back() {
    let scratch = Scratch::with_map(QUAY);
    let mut served = Served::start(&scratch);
    let mut editor = join(&scratch, &served.1["admin"], &[]);
    editor.run("editor\nscene.transform bale 3 3 3");
    served.tell("scene.delete post\nquit");
    assert!(served.0.wait().unwrap().success());
    let is_away = |it: &mut Session| {
        it.widgets()
            .iter()
            .any(|it| it.label.starts_with("Rejoining"))
    };
    soon(&mut editor, is_away);

    scratch.write(
        "port/maps/quay.dh-map",
        QUAY.replace("[-1, 3, -1]", "[-1, 9, -1]"),
    );
    let again = Served::start(&scratch);
    assert_eq!(again.1, served.1);
    soon(&mut editor, |it| it.position("lamp").y == 9.0);
    assert_eq!(editor.pending(), ["bale", "post"]);
    editor.run("editor.undo");
    assert_eq!(editor.position("bale"), BALE);
    #[cfg(unix)]
    for kept in std::fs::read_dir(scratch.path("home/servers")).unwrap() {
        use std::os::unix::fs::MetadataExt;
        assert_eq!(kept.unwrap().metadata().unwrap().mode() & 0o077, 0);
    }
}

#[test]
fn a_joiners_build_reaches_a_machine_that_has_no_source() {
    let (scratch, mine, bare) = (
        Scratch::with_map(QUAY),
        Scratch::with_map(QUAY),
        Scratch::empty(),
    );
    let served = Served::start(&scratch);
    let mut guest = join(&bare, &served.1["guest"], &[]);
    let mut builder = join(&mine, &served.1["admin"], &["--workspace", "."]);
    mine.write(
        "port/maps/quay.dh-map",
        QUAY.replace("[-1, 3, -1]", "[-1, 9, -1]"),
    );
    builder.run("editor\neditor.build");
    soon(&mut guest, |it| it.position("lamp").y == 9.0);
    assert!(builder.said().contains("Map rebuilt"), "{}", builder.said());
}

#[test]
fn an_editor_hosts_and_another_joins_and_leaves_through_the_boxes() {
    let (theirs, ours) = (Scratch::with_map(QUAY), Scratch::with_map(QUAY));
    let mut host = theirs.edit();
    host.run("scene.transform bale 3 3 3\neditor.host\nui.click \"Start Hosting\"");
    assert!(host.shows("Copy Guest Invite"));
    host.run("ui.click Done");
    let invites: Value = host.ask("room.host");

    let mut visitor = ours.edit();
    visitor.run("editor.join\ninput.text nonsense\ninput.key enter");
    assert!(
        visitor
            .widgets()
            .iter()
            .any(|it| it.label.contains("not a whole invite"))
    );
    visitor.run(&format!(
        "input.key ctrl+a\ninput.text {}\ninput.key enter",
        invites["admin"]
    ));
    assert_eq!(visitor.position("bale"), Vec3::splat(3.0));
    visitor.run("scene.delete post\nroom.leave");
    assert_eq!(visitor.position("bale"), BALE);
    assert_eq!(visitor.ask::<String>("room.connection"), "alone");
    soon(&mut host, |it| it.pending() == ["bale", "post"]);

    visitor.run(&format!("room.join {}", invites["guest"]));
    host.run("room.stopHosting");
    soon(&mut visitor, |it| {
        it.ask::<String>("room.connection") == "out"
    });
}

#[test]
fn a_rooms_barcode_leads_to_no_file_outside_its_pallet() {
    let scratch = Scratch::with_map(QUAY);
    scratch.write("outside.dh-map", QUAY);
    let workspace = dh_compiler::Workspace::new(scratch.path("cache"), scratch.path("none"));
    let file = |path: &str| {
        let barcode = dh_content::Barcode::new("port", path);
        workspace.source_in(Some(&scratch.path("")), &barcode).file
    };
    assert_eq!(file("maps/quay.dh-map"), Some(scratch.map()));
    assert_eq!(file("../outside.dh-map"), None);
    assert_eq!(file("pallet.dh"), None);
}

#[test]
fn an_editor_comes_back_to_a_server_that_crashed() {
    let scratch = Scratch::with_map(QUAY);
    let served = Served::start(&scratch);
    let mut editor = join(&scratch, &served.1["admin"], &["--keep-going"]);
    drop(served);
    let mut again = Served::start(&scratch);
    again.tell("scene.delete post");
    soon(&mut editor, |it| it.pending() == ["post"]);
}

#[test]
fn a_guest_is_sent_the_voxels_and_the_server_stands_it_on_them() {
    let (scratch, elsewhere) = (crate::voxels::yard(), Scratch::empty());
    let served = Served::start(&scratch);
    let mut guest = join(&elsewhere, &served.1["guest"], &[]);
    assert_eq!(guest.ask::<Value>("voxel.stats world")["voxels"], 524);
    // The crate falls on the server alone.
    soon(&mut guest, |it| {
        let lowest = it.field::<Value>("crate", "bounds")["min"][1].as_f64();
        (lowest.unwrap() - 1.0).abs() < 0.03
    });
    guest.run("wait 0.5");
    let feet = guest.ask::<Value>("pawn.get")["feet"][1].as_f64();
    assert!((feet.unwrap() - 1.0).abs() < 0.05, "{feet:?}");
}

#[test]
fn an_apply_reaches_the_room_and_its_undo_spares_a_colleagues_override() {
    use crate::prefabs::{top, two_chests};
    let scratch = two_chests();
    let served = Served::start(&scratch);
    let mut holder = join(&scratch, &served.1["admin"], &["--workspace", "port"]);
    let mut other = join(&scratch, &served.1["admin"], &[]);
    other.run("editor\neditor.select b\nwait 0.2");
    holder.run("editor\nscene.transform b/lid 0 2 0\neditor.select b\nprefab.apply");
    soon(&mut other, |it| top(it, "a/lid").y > 3.0);
    other.run("scene.rename b/body mine");
    assert!(!other.said().contains("deleted"), "{}", other.said());

    holder.run("editor.undo");
    let mut late = join(&scratch, &served.1["guest"], &[]);
    assert_eq!(late.field::<String>("b/body", "name"), "mine");
    assert_eq!(top(&mut late, "a/lid").y, top(&mut late, "b/lid").y);
}

fn role(session: &mut Session) -> String {
    let all: Vec<Value> = session.ask("room.who");
    let me = all.iter().find(|it| it["you"] == true);
    me.map_or("", |it| it["role"].as_str().unwrap()).to_owned()
}

fn is_refused(scratch: &Scratch, invite: &Value) -> bool {
    let done = scratch.command(&["run", "--join", invite.as_str().unwrap()]);
    done.status == 1 && done.said.contains("ask for a new invite")
}

#[test]
fn a_kick_or_a_demotion_replaces_the_invite_that_the_person_came_by() {
    let (scratch, elsewhere) = (Scratch::with_map(QUAY), Scratch::empty());
    let mut host = scratch.edit();
    let first: Value = host.ask("room.host");
    let mut guest = join(&elsewhere, &first["guest"], &[]);
    guest.run("set client.name pest");
    let knows =
        |name| move |it: &mut Session| it.ask::<Value>("room.who").to_string().contains(name);
    soon(&mut host, knows("pest"));
    host.run("room.role pest admin\nroom.role pest guest");
    assert_eq!(host.ask::<Value>("room.host"), first);
    host.run("room.kick pest");
    let second: Value = host.ask("room.host");
    assert_eq!(second["admin"], first["admin"]);
    assert!(is_refused(&elsewhere, &first["guest"]));
    assert!(host.said().contains("no longer works"), "{}", host.said());

    let mut admin = join(&elsewhere, &first["admin"], &[]);
    admin.run("set client.name ada");
    soon(&mut host, knows("ada"));
    host.run("room.role ada guest");
    let third: Value = host.ask("room.host");
    assert!(is_refused(&elsewhere, &first["admin"]));
    assert_eq!(third["guest"], second["guest"]);
    assert_eq!(role(&mut join(&elsewhere, &third["admin"], &[])), "admin");
}

#[test]
fn a_restarted_server_knows_who_was_demoted_and_who_was_not() {
    let (scratch, elsewhere) = (Scratch::with_map(QUAY), Scratch::empty());
    let mut served = Served::start(&scratch);
    let mut wren = join(&scratch, &served.1["admin"], &[]);
    let mut ada = join(&elsewhere, &served.1["admin"], &[]);
    ada.run("set client.name ada");
    soon(&mut wren, |it| {
        let all: Vec<Value> = it.ask("room.who");
        all.iter().any(|it| it["name"] == "ada")
    });
    served.tell("room.role ada guest\nroom.invites\nquit");
    let mut line = String::new();
    let mut output = BufReader::new(served.0.stdout.as_mut().unwrap());
    output.read_line(&mut line).unwrap();
    assert!(served.0.wait().unwrap().success());

    let mut again = Served::start(&scratch);
    assert_eq!(again.1, serde_json::from_str::<Value>(&line).unwrap());
    assert!(is_refused(&elsewhere, &served.1["admin"]));
    again.tell("scene.delete post");
    for (session, wanted) in [(&mut wren, "admin"), (&mut ada, "guest")] {
        soon(session, |it| it.pending() == ["post"] && role(it) == wanted);
    }
}

#[test]
fn a_guest_builds_and_opens_maps_for_themself_alone() {
    let (scratch, mine) = (Scratch::with_map(QUAY), Scratch::with_map(QUAY));
    let served = Served::start(&scratch);
    let mut admin = join(&scratch, &served.1["admin"], &[]);
    admin.run("world.cheats 1\nscene.delete post");
    let mut guest = join(&mine, &served.1["guest"], &["--workspace", "."]);
    let raised = QUAY.replace("[-1, 3, -1]", "[-1, 9, -1]");
    mine.write("port/maps/quay.dh-map", raised);
    guest.run("editor\neditor.build");
    assert!(guest.said().contains("built on this machine"));
    assert_eq!(guest.position("lamp").y, 3.0);

    guest.run("ui.click File\nui.click Open…\ninput.text quay\ninput.key enter");
    assert_eq!(guest.ask::<String>("room.connection"), "alone");
    assert_eq!(guest.position("lamp").y, 9.0);
    guest.run("scene.delete lamp\neditor.save");
    assert_eq!(admin.pending(), ["post"]);
}

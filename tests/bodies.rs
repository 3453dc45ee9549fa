//! Your own body while the camera is away from it, and another player's in the same room.

use std::sync::{Arc, Mutex};

use dh_compiler::{Progress, Workspace};
use dh_content::Property;
use dh_engine::{Client, Preferences};
use dh_world::{Edit, LocalLink, ObjectKind, PawnInput, Refusal, Replica, Request, Scene, Server};
use glam::{Vec2, Vec3};
use halcyon::{Event, Offscreen, PointerButton};
use serde_json::{Value, json};

use crate::frames::Stepped;
use crate::harness::{QUAY, Scratch, Session, assert_near};

const START: Vec3 = Vec3::new(0.0, 0.0, 6.0);
const GUEST: &str = "@live/player2";
const GUEST_FEET: Vec3 = Vec3::new(-1.0, 0.0, 2.0);

fn eye(session: &mut Session) -> Vec3 {
    serde_json::from_value(session.ask::<Value>("pawn.get")["eye"].take()).unwrap()
}

/// Leaves the editor from a camera at head height that looks along +X, and walks a little.
fn leave_and_walk(session: &mut Session) -> Vec3 {
    session.run("input.key f2\nwait 0.3\ninput.down w\nwait 0.3\ninput.up w\nwait 0.3");
    eye(session)
}

#[test]
fn each_row_of_the_body_menu_decides_where_leaving_puts_you() {
    let scratch = Scratch::with_map(QUAY);
    let camera = Vec3::new(6.0, 1.65, 9.0);
    for (row, waits, comes) in [
        ("Follows Camera", false, true),
        ("Brought Along On Exit", true, true),
        ("Left Behind", true, false),
    ] {
        let mut session = scratch.play();
        session.run("wait 0.3\ninput.key f2\nwait 0.5");
        session.run(&format!("ui.click Player\nui.click Body\nui.click {row}"));
        session.run("camera.look 6 1.65 9 12 1.65 9\nwait 0.1");
        let home = START + Vec3::Y * 1.65;
        assert_near(eye(&mut session), if waits { home } else { camera }, 0.02);
        let walked = match comes {
            true => camera + Vec3::X * 1.35,
            false => home + Vec3::NEG_Z * 1.35,
        };
        assert_near(leave_and_walk(&mut session), walked, 0.2);
    }
}

#[test]
fn teleport_self_puts_the_eye_at_the_camera_in_either_stance() {
    let scratch = Scratch::with_map(QUAY);
    for stance in ["wait 0", "input.down ctrl"] {
        let mut session = scratch.play();
        session.run(&format!(
            "set client.editor.exitMode stay\n{stance}\nwait 1"
        ));
        let before = eye(&mut session);
        session.run("editor\ninput.up ctrl\nwait 0.5\neditor.teleportSelf");
        assert_near(eye(&mut session), before, 1e-3);
        session.run("camera.look 4 4 7 2 0.5 -1\nui.click Player\nui.click Teleport Self Here");
        assert_near(eye(&mut session), Vec3::new(4.0, 4.0, 7.0), 1e-3);
        assert!(session.shows("File") && session.pending().is_empty());
    }
}

#[test]
fn a_teleport_is_refused_with_its_reason() {
    let scratch = Scratch::with_map(QUAY);
    for (line, reason) in [
        ("editor.teleportSelf", "enter the editor first"),
        ("teleport 0 1e9 0", "within 100000 m"),
    ] {
        let done = scratch.script(line, &[]);
        assert!(done.status != 0 && done.said.contains(reason), "{done:?}");
    }
}

/// An editor, and a guest who plays on the same server.
struct Room {
    editor: Stepped,
    guest: Option<Replica>,
    server: Arc<Mutex<Server>>,
    scratch: Scratch,
}

impl Room {
    fn new() -> Self {
        let scratch = Scratch::with_map(QUAY);
        let workspace = Workspace::new(scratch.path("cache"), scratch.path("workspace"));
        let source = workspace.locate(scratch.map().to_str().unwrap()).unwrap();
        let built = workspace.load(&source, &Progress::new()).unwrap();
        let scene = Scene::new(source.barcode.clone(), Arc::new(built.library)).unwrap();
        let server = Arc::new(Mutex::new(Server::new(scene)));
        server.lock().unwrap().set_cheats(true);
        let (link, scene) = LocalLink::host(server.clone());
        let preferences = Preferences::open(&scratch.path("config"));
        let client = Client::new(Replica::new(scene, link), preferences);
        let (link, scene) = LocalLink::join(server.clone(), false);
        let mut room = Self {
            editor: Stepped {
                host: Offscreen::new([1100, 600], 1.0),
                client: client.with_module(dh_editor::plug(workspace, source)),
            },
            guest: Some(Replica::new(scene, link)),
            server,
            scratch,
        };
        room.editor.run("set client.softwareDraftRows 0");
        room.editor.run("editor");
        room.editor.run("camera.look 0 2 6 -1 1 2");
        room.guest_asks(Request::Teleport(GUEST_FEET)).unwrap();
        room.editor.frames(40);
        room
    }

    fn guest(&mut self) -> &mut Replica {
        let guest = self.guest.as_mut().unwrap();
        guest.update(0.0);
        guest
    }

    fn guest_asks(&mut self, request: Request) -> Result<(), Refusal> {
        self.guest().send(request);
        let answer = self.guest().take_answers().pop();
        self.editor.frames(3);
        answer.map_or(Ok(()), |answer| answer.result.map(drop))
    }

    fn ask(&mut self, line: &str) -> Value {
        serde_json::from_str(&self.editor.client.run(line).unwrap().unwrap()).unwrap()
    }

    fn scene(&mut self) -> &Scene {
        self.editor.client.game().scene()
    }

    fn point(&mut self, pixel: Vec2) {
        self.editor.host.send(Event::PointerMoved(pixel));
        self.editor.frames(3);
    }

    fn click(&mut self, point: Vec3) {
        let pixel = self.editor.client.game().view.project(point).unwrap();
        self.point(pixel);
        self.hold(true);
        self.hold(false);
    }

    fn hold(&mut self, pressed: bool) {
        let button = PointerButton::Primary;
        self.editor.host.send(Event::Button { button, pressed });
        self.editor.frames(3);
    }

    fn shows(&self, label: &str) -> bool {
        self.editor.host.ui().find(label).is_some()
    }
}

#[test]
fn another_player_is_picked_by_the_chest_listed_shown_and_framed() {
    let mut room = Room::new();
    assert!(room.shows("Player 2") && !room.shows("Player 1"));
    room.click(GUEST_FEET + Vec3::Y * 1.3);
    assert_eq!(room.ask("editor.selection"), json!([GUEST]));
    let handle = room.scene().find(GUEST).unwrap();
    assert_eq!(room.editor.client.game().view.outlined.selected, [handle]);
    assert!(room.shows("-1.00, 0.00, 2.00") && !room.shows("Position X"));

    // Where the X arrow of anything else would be.
    let pivot = room.editor.client.game().view.project(GUEST_FEET).unwrap();
    room.point(pivot + Vec2::X * 60.0);
    room.hold(true);
    room.point(pivot + Vec2::X * 120.0);
    assert_near(room.scene().get(handle).unwrap().pivot(), GUEST_FEET, 0.01);
    room.hold(false);
    assert_eq!(room.scene().pending_count(), 0);

    room.editor.run(&format!("editor.select {GUEST}"));
    room.editor.run("camera.look 9 9 9 20 9 9");
    room.editor.run("editor.frame");
    room.editor.frames(90);
    let view = &room.editor.client.game().view;
    let middle = view.project(GUEST_FEET + Vec3::Y * 0.9).unwrap();
    assert!(middle.distance(view.rect().center()) < 8.0);

    assert_eq!(room.ask("scene.pick -1 1 5 0 0 -1")["id"], GUEST);
    assert_ne!(room.ask("scene.pick -1 1 2 0 0 -1")["id"], GUEST);

    room.guest = None;
    room.editor.frames(3);
    assert!(!room.shows("Player 2"));
    assert_eq!(room.ask("editor.selection"), json!([]));
}

#[test]
fn a_body_is_no_part_of_the_map_and_outlasts_discard_and_build() {
    let mut room = Room::new();
    let handle = room.scene().find(GUEST).unwrap();
    room.guest_asks(Request::Teleport(Vec3::new(-1.0, 0.0, 14.0)))
        .unwrap();
    assert!(!room.ask("scene.list").to_string().contains("player"));
    assert_eq!(room.ask("scene.stats")["objects"], 4);

    room.editor.run(&format!("editor.select {GUEST}"));
    for verb in ["delete", "duplicate", "copy", "cut", "group", "toFront"] {
        let refusal = room.editor.client.run(&format!("editor.{verb}"));
        assert!(refusal.unwrap_err().contains("no part of the map"));
    }
    let mut scene = room.server.lock().unwrap().scene().clone();
    for edit in [
        Edit::set(GUEST, Property::Position, Vec3::ONE),
        Edit::set("bale", Property::Parent, GUEST),
    ] {
        let refusal = scene.apply(&edit).unwrap_err();
        assert!(refusal.to_string().contains("no part of the map"));
    }
    assert_eq!(room.scene().pending_count(), 0);

    room.editor.run("scene.transform bale 5 5 5");
    room.editor.client.game().send(Request::Discard);
    room.editor.frames(3);
    let renamed = QUAY.replace(r#""name": "Bale""#, r#""name": "Sack""#);
    room.scratch.write("port/maps/quay.dh-map", renamed);
    room.editor.run("editor.build");
    for _ in 0..30_000 {
        if room.scene().find("Sack").is_ok() {
            break;
        }
        std::thread::sleep(std::time::Duration::from_millis(1));
        room.editor.frames(1);
    }
    assert!(room.scene().find("Sack").is_ok());
    let body = room.scene().get(handle).unwrap();
    assert_eq!((body.kind(), body.name()), (ObjectKind::Player, "Player 2"));
    assert_eq!(room.ask("editor.selection"), json!([GUEST]));
}

#[test]
fn the_room_sees_flight_and_stance_and_hears_nothing_at_rest() {
    let mut room = Room::new();
    room.editor.run("camera.look 5 6 7 0 6 7");
    let (_, host) = room.guest().scene().transients().next().unwrap();
    assert_near(host.pivot(), Vec3::new(5.0, 6.0 - 1.65, 7.0), 1e-3);
    assert_near(host.world().transform_vector3(Vec3::NEG_Z), -Vec3::X, 1e-3);

    let crouch = PawnInput {
        crouch: true,
        ..PawnInput::default()
    };
    room.guest_asks(Request::Input(crouch)).unwrap();
    room.editor.frames(60);
    let (_, guest) = room.scene().transients().next().unwrap();
    assert!((guest.bounds().unwrap().size().y - 1.1).abs() < 0.01);

    // Your own flight changes nothing in your scene, so no shadow is drawn again for it.
    let version = room.scene().version();
    room.editor.run("camera.look 1 2 3 0 0 0");
    room.editor.frames(30);
    assert_eq!(room.scene().version(), version);
}

#[test]
fn a_body_walks_looks_and_crouches_within_its_hull() {
    let mut room = Room::new();
    // The box around its triangles, in its own frame.
    let mut shape_after = |input: PawnInput, frames| {
        room.guest_asks(Request::Input(input)).unwrap();
        room.editor.frames(frames);
        let (_, guest) = room.scene().transients().next().unwrap();
        guest.posed_mesh().unwrap().bounds
    };
    let rest = PawnInput::default();
    let standing = shape_after(rest, 10);
    assert!((standing.max.y - 1.8).abs() < 0.02 && standing.min.y.abs() < 0.01);
    let looking_down = shape_after(
        PawnInput {
            pitch: -80.0,
            ..rest
        },
        10,
    );
    assert!(looking_down.min.z < standing.min.z - 0.1);
    let crouching = shape_after(
        PawnInput {
            crouch: true,
            ..rest
        },
        60,
    );
    assert!(
        (crouching.max.y - 1.1).abs() < 0.05 && crouching.min.y.abs() < 0.01,
        "{crouching:?}"
    );

    shape_after(rest, 60);
    let walk = glam::Vec2::Y;
    let depths = [0; 8].map(|_| shape_after(PawnInput { walk, ..rest }, 4).size().z);
    assert!(
        depths.iter().any(|it| *it > standing.size().z + 0.3),
        "{depths:?}"
    );
    assert_near(shape_after(rest, 90).size(), standing.size(), 1e-3);
}

#[test]
fn the_server_moves_no_body_that_may_not_be_moved() {
    let mut room = Room::new();
    let (feet, yaw, pitch) = (Vec3::splat(8.0), 0.0, 0.0);
    room.guest_asks(Request::Follow { feet, yaw, pitch })
        .unwrap();
    assert!(room.guest_asks(Request::Teleport(Vec3::NAN)).is_err());
    room.server.lock().unwrap().set_cheats(false);
    let refused = room.guest_asks(Request::Teleport(feet));
    assert_eq!(refused, Err(Refusal::NoTeleport));
    assert_near(room.guest().pawn().feet, GUEST_FEET, 0.02);
}

#[test]
fn your_own_body_fades_in_with_distance_and_is_never_picked() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.play();
    session.run("set client.editor.exitMode stay\nteleport 8 0 6\neditor\ncamera.look 8 1 9 8 1 6");
    assert!(session.ask::<Value>("scene.pick 8 1 9 0 0 -1").is_null());
    assert!(!session.shows("Player 1"));

    let mut game = Stepped::edit(&scratch);
    game.run("set client.editor.exitMode stay");
    game.run("set client.softwareDraftRows 0");
    game.run("teleport 8 0 6");
    // At a thigh, which is all suit.
    game.run("camera.look 8 1.2 7.2 8.07 0.7 6");
    let mut share_of_suit = |near: f32, far: f32| {
        game.run(&format!("set client.editor.bodyFadeNear {near}"));
        game.run(&format!("set client.editor.bodyFadeFar {far}"));
        game.frames(30);
        let middle = game.client.game().view.rect().center().as_uvec2();
        let picture = game.host.capture(&mut game.client).unwrap();
        let pixels = (0..16).map(|at| picture.get_pixel(middle.x + at % 4, middle.y + at / 4));
        let is_suit = |[red, green, blue, _]: [u8; 4]| blue > green && blue / 3 * 2 > red;
        pixels.filter(|pixel| is_suit(pixel.0)).count()
    };
    // The feet are 1.7 m away.
    assert_eq!(share_of_suit(0.5, 1.0), 16);
    assert_eq!(share_of_suit(0.7, 2.7), 8);
    assert_eq!(share_of_suit(4.0, 5.0), 0);
}

#[test]
fn a_first_person_body_is_seen_under_you_and_never_in_front_of_your_eye() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit_with(&["--size", "640x400"]);
    session.run("set client.editor.exitMode teleportOnExit");
    let mut suit = |target: &str, is_on: bool| {
        session.run(&format!("set client.render.firstPersonBody {is_on}"));
        session.run(&format!(
            "camera.look 8 1.65 6 {target}\neditor\nwait 0.5\ncapture own.png\neditor"
        ));
        let picture = image::open(scratch.path("own.png")).unwrap().into_rgb8();
        // Below the horizon, where there is no sky.
        let low = picture.rows().skip(220).flatten();
        low.filter(|it| it[2] > it[1] && it[2] / 3 * 2 > it[0])
            .count()
    };
    let bare = [suit("8 0 5.9", false), suit("8 1.65 0", false)];
    assert!(suit("8 0 5.9", true) > bare[0] + 500);
    assert_eq!(suit("8 1.65 0", true), bare[1]);
}

#[test]
fn another_player_goes_out_of_the_picture_in_the_frame_that_the_camera_enters_them() {
    let mut room = Room::new();
    for (line, opacity) in [
        ("camera.look -1 1 2 0 1 0", 0.0),
        ("camera.look 0 2 6 -1 1 2", 1.0),
    ] {
        room.editor.client.run(line).unwrap();
        room.editor.frames(1);
        let scene = room.scene();
        assert_eq!(
            scene.get(scene.find(GUEST).unwrap()).unwrap().opacity(),
            opacity
        );
    }
}

#[test]
fn the_views_menu_offers_no_delete_for_a_player() {
    let mut room = Room::new();
    let chest = room
        .editor
        .client
        .game()
        .view
        .project(GUEST_FEET + Vec3::Y * 1.3);
    room.point(chest.unwrap());
    for pressed in [true, false] {
        let button = PointerButton::Secondary;
        room.editor.host.send(Event::Button { button, pressed });
        room.editor.frames(3);
    }
    assert!(room.shows("Select") && !room.editor.host.ui().find("Delete").unwrap().enabled);
}

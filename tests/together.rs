//! Several editors in one room, each with a screen and perhaps a disk of its own.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use dh_compiler::{MapSource, Progress, Workspace};
use dh_engine::{Client, Preferences};
use dh_world::{LocalLink, Replica, Scene, Server, TICK};
use glam::{Vec2, Vec3};
use halcyon::{App, Event, Offscreen, PointerButton, Role, Sense, WidgetInfo};
use serde_json::{Value, json};

use crate::frames::Stepped;
use crate::harness::{BALE, QUAY, Scratch};

const NO_AUTHORITY: &str = "editing this map: requires world authority (admin or server console)";

struct Room {
    server: Arc<Mutex<Server>>,
    editors: Vec<Stepped>,
    scratch: Scratch,
}

fn located(scratch: &Scratch) -> (Workspace, MapSource) {
    let workspace = Workspace::new(scratch.path("cache"), scratch.path("workspace"));
    let source = workspace.locate(scratch.map().to_str().unwrap()).unwrap();
    (workspace, source)
}

impl Room {
    /// `wren` has the source, and `ada` has none.
    fn new() -> Self {
        let scratch = Scratch::with_map(QUAY);
        let (workspace, source) = located(&scratch);
        let built = workspace.load(&source, &Progress::new()).unwrap();
        let scene = Scene::new(source.barcode.clone(), Arc::new(built.library)).unwrap();
        let mut room = Self {
            server: Arc::new(Mutex::new(Server::new(scene))),
            editors: Vec::new(),
            scratch,
        };
        room.join("wren", (workspace.clone(), source.clone()));
        let mut sourceless = source;
        (sourceless.file, sourceless.pallet) = (None, None);
        room.join("ada", (workspace, sourceless));
        room
    }

    fn join(&mut self, name: &str, (workspace, source): (Workspace, MapSource)) {
        let (link, scene) = LocalLink::join(self.server.clone(), true);
        let preferences = Preferences::open(&self.scratch.path(name));
        let client = Client::new(Replica::new(scene, link), preferences);
        self.editors.push(Stepped {
            host: Offscreen::new([1280, 1000], 1.0),
            client: client.with_module(dh_editor::plug(workspace, source)),
        });
        let lines = format!("set client.name {name}\nset client.softwareDraftRows 0\neditor");
        self.run(self.editors.len() - 1, &lines);
        self.run(self.editors.len() - 1, "camera.look 4 4 7 2 0.5 -1");
    }

    fn frames(&mut self, count: u32) {
        for _ in 0..count {
            self.editors.iter_mut().for_each(|it| it.frames(1));
            self.server.lock().unwrap().advance(TICK * 1.001);
        }
    }

    fn run(&mut self, who: usize, lines: &str) {
        for line in lines.lines() {
            self.editors[who].client.run(line).unwrap();
            self.frames(6);
        }
    }

    fn ask(&mut self, who: usize, query: &str) -> Value {
        serde_json::from_str(&self.editors[who].client.run(query).unwrap().unwrap()).unwrap()
    }

    fn said(&mut self, who: usize) -> String {
        self.ask(who, "console.lines").to_string()
    }

    #[track_caller]
    fn until_told(&mut self, who: usize, words: &str) {
        for _ in 0..3000 {
            if self.said(who).contains(words) {
                return self.frames(6);
            }
            std::thread::sleep(Duration::from_millis(5));
            self.frames(1);
        }
        panic!("no `{words}` in {}", self.said(who));
    }

    fn send(&mut self, who: usize, event: Event) {
        self.editors[who].host.send(event);
        self.frames(4);
    }

    fn hold(&mut self, who: usize, pressed: bool) {
        let button = PointerButton::Primary;
        self.send(who, Event::Button { button, pressed });
    }

    #[track_caller]
    fn middle(&self, who: usize, label: &str) -> Vec2 {
        let widget = self.editors[who].host.ui().find(label);
        widget.unwrap_or_else(|| panic!("no {label}")).rect.center()
    }

    #[track_caller]
    fn click(&mut self, who: usize, label: &str) {
        self.send(who, Event::PointerMoved(self.middle(who, label)));
        self.hold(who, true);
        self.hold(who, false);
    }

    /// Presses and pulls, and does not let go.
    fn pull(&mut self, who: usize, from: Vec2) {
        self.send(who, Event::PointerMoved(from));
        self.hold(who, true);
        for step in [20.0, 60.0] {
            self.send(who, Event::PointerMoved(from + Vec2::X * step));
        }
    }

    fn pull_the_bale(&mut self, who: usize) {
        let bale = self.bale(who);
        let pixel = self.editors[who].client.game().view.project(bale);
        self.pull(who, pixel.unwrap());
    }

    fn is_live(&self, who: usize, label: &str) -> Option<bool> {
        Some(self.editors[who].host.ui().find(label)?.enabled)
    }

    fn bale(&mut self, who: usize) -> Vec3 {
        let scene = self.editors[who].client.game().scene();
        scene.get(scene.find("bale").unwrap()).unwrap().pivot()
    }

    fn unsaved(&mut self) -> usize {
        let counts = self.editors.iter_mut();
        counts
            .map(|it| it.client.game().scene().unsaved_count())
            .sum()
    }
}

#[test]
fn a_save_is_written_by_the_holder_and_told_to_whoever_asked() {
    let mut room = Room::new();
    room.run(1, "scene.transform post 1 1 1\nscene.rename post Pole");
    room.run(1, "editor.saveField post name");
    room.until_told(1, "saved one field to quay.dh-map");
    assert!(
        room.scratch.source().contains("Pole") && room.scratch.source().contains("[-3, 1, -2]")
    );
    room.run(
        1,
        "material.set port:materials/stone.dh-mat roughness 0.25\neditor.save",
    );
    room.until_told(1, "saved 1 object to quay.dh-map");
    let stone = std::fs::read_to_string(room.scratch.path("port/materials/stone.dh-mat"));
    assert!(stone.unwrap().contains("0.25") && room.scratch.source().contains("[1, 1, 1]"));
    assert_eq!(room.unsaved(), 0);

    assert!(room.editors[1].client.run("editor.build").is_err());
    room.run(0, "editor.build");
    room.until_told(1, "Map rebuilt: ");

    room.run(1, "scene.transform post 2 2 2");
    room.scratch.write(
        "port/maps/quay.dh-map",
        QUAY.replace("[-3, 1, -2]", "[9, 9, 9]"),
    );
    room.run(1, "editor.save");
    room.until_told(1, r#"["error","#);
    assert!(room.scratch.source().contains("[9, 9, 9]") && room.unsaved() == 2);
    assert!(
        room.editors[1].client.close_requested(),
        "the room keeps the edit"
    );
}

#[test]
fn a_later_holder_sees_no_clash_on_the_same_disk_or_on_its_own() {
    for shares_the_disk in [true, false] {
        let (mut room, own) = (Room::new(), Scratch::with_map(QUAY));
        room.join(
            "bo",
            located(if shares_the_disk { &room.scratch } else { &own }),
        );
        room.run(
            0,
            "scene.transform post 1 1 1\nscene.delete lamp\neditor.save\neditor",
        );
        assert_eq!(room.ask(1, "room.who")[2]["holder"], true);
        room.run(1, "scene.transform post 2 2 2\neditor.save");
        room.until_told(1, r#""saved 1 object to quay.dh-map""#);
        let text = if shares_the_disk { &room.scratch } else { &own }.source();
        assert!(text.contains("[2, 2, 2]") && !text.contains("lamp") && room.unsaved() == 0);
    }
}

#[test]
fn one_who_comes_after_a_save_brings_their_copy_up_to_date() {
    let (mut room, own) = (Room::new(), Scratch::with_map(QUAY));
    room.run(0, "scene.transform post 1 1 1\neditor.save\neditor");
    room.join("bo", located(&own));
    room.run(2, "scene.transform post 2 2 2\neditor.save");
    room.until_told(2, "brought quay.dh-map up to date");
    assert!(own.source().contains("[2, 2, 2]") && room.unsaved() == 0);
}

#[test]
fn a_drag_is_seen_live_and_withheld_from_the_others() {
    let mut room = Room::new();
    (0..2).for_each(|who| room.run(who, "editor.select bale"));
    room.pull_the_bale(0);
    let pulled = room.bale(0);
    assert!(pulled != BALE && room.bale(1) == pulled && room.unsaved() == 0);
    assert!(room.is_live(1, "wren is moving this object").is_some());
    assert_eq!(room.is_live(1, "Position X"), Some(false));
    room.pull_the_bale(1);
    assert_eq!(room.bale(1), pulled);
    room.hold(1, false);

    room.hold(0, false);
    assert_eq!(room.bale(1), pulled);
    room.run(1, "editor.select bale\nscene.transform bale 0 3 0");
    assert_eq!(room.is_live(1, "Position X"), Some(true));
    room.until_told(0, "ada moved Bale");
    room.run(0, "editor.undo");
    room.until_told(0, "changed by someone else");
    assert!(room.bale(0) == Vec3::Y * 3.0 && !room.said(1).contains("moved"));
}

#[test]
fn a_role_lost_in_mid_gesture_leaves_nothing_half_made() {
    for (object, field) in [
        ("bale", None),
        ("bale", Some("Position X")),
        ("lamp", Some("Intensity")),
    ] {
        let mut room = Room::new();
        room.run(0, "world.cheats 1");
        room.run(1, &format!("editor.select {object}"));
        match field {
            Some(label) => {
                // A number is scrubbed by its label, or by its axis's letter.
                let widgets = room.editors[1].host.ui().widgets();
                let named = widgets.filter(|it| it.label == label).map(|it| it.rect);
                let rect = named.min_by(|a, b| a.min.x.total_cmp(&b.min.x)).unwrap();
                let inset = if object == "lamp" { 20.0 } else { 4.0 };
                room.pull(1, Vec2::new(rect.min.x + inset, rect.center().y));
            }
            None => room.pull_the_bale(1),
        }
        assert!(
            room.bale(0) != BALE || room.unsaved() > 0,
            "{field:?} did nothing"
        );
        room.run(0, "room.role ada guest");
        room.send(1, Event::PointerMoved(Vec2::splat(400.0)));
        room.hold(1, false);
        assert_eq!(
            (room.bale(0), room.bale(1), room.unsaved()),
            (BALE, BALE, 0)
        );
    }
}

#[test]
fn a_placement_is_seen_live_and_ends_with_the_role() {
    let mut room = Room::new();
    let high = BALE.with_y(6.0);
    room.run(0, "world.cheats 1\nscene.transform bale 2 6 -1");
    room.run(1, "editor.select bale\neditor.place");
    room.frames(20);
    assert!(room.bale(0).y < 5.9);
    room.run(0, "room.role ada guest");
    assert_eq!((room.bale(0), room.bale(1)), (high, high));
    assert_eq!(room.ask(1, "editor.tool")["mode"], Value::Null);
    assert_eq!(room.is_live(1, "Physics Placement"), Some(false));
    let refusal = room.editors[1].client.run("editor.tool placement");
    assert_eq!(refusal, Err(NO_AUTHORITY.to_owned()));
}

#[test]
fn a_colleagues_delete_takes_the_object_out_of_the_hand_and_the_selection() {
    let mut room = Room::new();
    room.run(1, "editor.select bale");
    room.pull_the_bale(1);
    let history = room.ask(1, "editor.history");
    room.run(0, "editor.select bale\neditor.delete");
    room.hold(1, false);
    room.until_told(1, "wren deleted Bale");
    assert_eq!(room.ask(0, "room.who")[1]["selection"], json!([]));
    assert_eq!(room.ask(1, "editor.history"), history);
    room.run(0, "editor.undo");
    assert_eq!((room.bale(0), room.bale(1)), (BALE, BALE));
}

#[test]
fn a_guest_looks_at_everything_and_can_press_nothing_that_writes() {
    let mut room = Room::new();
    room.run(0, "world.cheats 1\nroom.role ada guest");
    for line in [
        "editor.save",
        "editor.discard",
        "editor.undo",
        "scene.discard",
    ] {
        assert_eq!(
            room.editors[1].client.run(line),
            Err(NO_AUTHORITY.to_owned())
        );
    }
    assert!(room.is_live(1, NO_AUTHORITY).is_some());
    for line in [
        "editor.select bale",
        "editor.select lamp",
        "editor.mapSettings",
    ] {
        room.run(1, line);
        let ui = room.editors[1].host.ui();
        let left = ui.find("Inspector").unwrap().rect.min.x - 12.0;
        let inside = |it: &WidgetInfo| it.rect.min.x > left && it.rect.min.y > 70.0;
        let widgets = ui.widgets().filter(inside);
        let (live, dead): (Vec<_>, Vec<_>) = widgets.partition(|it| it.enabled);
        let presses =
            |it: &&WidgetInfo| it.sense.contains(Sense::CLICK) || it.sense.contains(Sense::DRAG);
        for widget in live.iter().filter(presses) {
            let only_looks = matches!(
                widget.role,
                Role::Heading | Role::Label | Role::Image | Role::ScrollBar
            ) || widget.label == "Open"
                || widget.label.ends_with(" Menu");
            assert!(only_looks, "{line}: {widget:?}");
        }
        assert!(dead.len() > 8, "{line}");
    }
    room.run(1, "editor.select bale");
    for label in ["Position X", "Name", "Add Component"] {
        assert_eq!(room.is_live(1, label), Some(false), "{label}");
    }
    room.pull(1, room.middle(1, "Position"));
    room.hold(1, false);
    room.pull_the_bale(1);
    assert_eq!(room.bale(1), BALE);
    assert!(
        !room.said(1).contains("error"),
        "nothing reached the server"
    );
}

#[test]
fn the_bar_lists_who_is_here_and_goes_to_their_view() {
    let mut room = Room::new();
    room.run(1, "camera.look -2 2.5 1 -3 1 -2\neditor.select post");
    assert!(room.is_live(0, "Who is here").is_some());
    room.run(0, "editor.select bale");
    room.click(0, "Who is here");
    room.click(0, "ada · admin");
    let Stepped { host, client } = &mut room.editors[0];
    let picture = host.capture(client).unwrap();
    let view = client.game().view.rect();
    let in_view = |x: u32, y: u32| view.contains(Vec2::new(x as f32, y as f32));
    let pink = |(x, y, it): &(u32, u32, &image::Rgba<u8>)| {
        in_view(*x, *y) && it.0[..3] == [0xff, 0x7e, 0xb6]
    };
    assert!(picture.enumerate_pixels().filter(pink).count() > 300);
    room.click(0, "Go to Their View");
    room.frames(90);
    let eye = room.editors[0].client.game().view.camera.eye;
    assert!(eye.distance(Vec3::new(-2.0, 2.5, 1.0)) < 0.6, "{eye}");

    for label in ["Who is here", "ada · admin", "Kick"] {
        room.click(0, label);
    }
    room.until_told(1, "wren removed you from the room");
    assert!(
        room.is_live(0, "Who is here").is_none() && !room.editors[1].client.game().is_editing()
    );
}

#[test]
fn a_body_has_its_players_name_and_is_not_drawn_from_inside() {
    let mut room = Room::new();
    let opacity = |room: &mut Room| {
        let scene = room.editors[0].client.game().scene();
        let body = scene
            .depicted(scene.find("@live/player2").unwrap())
            .unwrap();
        assert_eq!(body.name(), "ada");
        body.opacity()
    };
    assert_eq!(opacity(&mut room), 0.0);
    room.run(0, "camera.look 9 4 7 2 0.5 -1");
    assert_eq!(opacity(&mut room), 1.0);
}

#[test]
fn a_carved_box_reaches_a_colleague_as_brushes_and_so_does_its_undo() {
    let mut room = Room::new();
    let whole = room.ask(1, "scene.list");
    room.run(0, "brush.hollow bale 0.25\nbrush.clip post -3 1.5 -2 1 1 0");
    assert_ne!(room.ask(1, "scene.list"), whole);
    for query in [
        "scene.list",
        "scene.stats",
        "scene.get post",
        "scene.volume post",
        "scene.pick -3 9 -2 0 -1 0",
    ] {
        assert_eq!(room.ask(1, query), room.ask(0, query), "{query}");
    }
    assert_eq!(room.ask(1, "scene.volume post").as_f64(), Some(0.375));
    room.run(0, "editor.undo\neditor.undo");
    assert_eq!(room.ask(1, "scene.list"), whole);
}

#[test]
fn a_carve_reaches_a_colleague_in_the_step_of_whoever_moved_the_water() {
    let mut room = Room::new();
    room.run(0, "editor.addTerrain");
    let heights = |room: &mut Room| [0, 1].map(|who| room.ask(who, "terrain.height terrain 0 0"));
    let flat = heights(&mut room);
    room.run(1, "editor.create dh.waterBody 0 0 0");
    let carved = heights(&mut room);
    assert!(carved[0] == carved[1] && carved != flat);
    room.run(1, "scene.transform waterBody 40 0 0");
    assert_eq!(heights(&mut room), flat);
    room.run(1, "editor.undo");
    assert_eq!(heights(&mut room), carved);
    room.run(1, "editor.undo");
    assert_eq!(heights(&mut room), flat);
}

#[test]
fn a_stroke_reaches_a_colleague_as_it_goes_and_so_does_its_cancelling() {
    let mut room = Room::new();
    room.run(0, "editor.addTerrain");
    room.run(1, "camera.look 0 30 20 0 0 0\neditor.tool terrain");
    let middle = room.editors[1].client.game().view.project(Vec3::Y * 0.1);
    let heights = |room: &mut Room| {
        [0, 1].map(|who| {
            room.ask(who, "terrain.height terrain 0 0")
                .as_f64()
                .unwrap()
        })
    };
    let flat = heights(&mut room);
    room.pull(1, middle.unwrap());
    assert!(heights(&mut room)[0] > flat[0] + 0.1);
    room.send(1, Event::WindowFocus(false));
    room.hold(1, false);
    room.send(1, Event::WindowFocus(true));
    assert_eq!(heights(&mut room), flat);

    room.pull(1, middle.unwrap());
    room.hold(1, false);
    let [theirs, own] = heights(&mut room);
    assert!(theirs == own && own > flat[0] + 0.1);
    room.run(1, "editor.save");
    room.until_told(1, "saved 1 object");
    let saved: f64 = room.scratch.play().ask("terrain.height terrain 0 0");
    assert_eq!(saved, own);
    room.run(1, "editor.undo");
    assert_eq!(heights(&mut room), flat);
}

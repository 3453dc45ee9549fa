//! What a script cannot stage, because it finishes each line: the game run a frame at a time.

use std::sync::Arc;
use std::time::Duration;

use dh_compiler::{Progress, Workspace};
use dh_engine::{Client, Preferences};
use dh_world::Replica;
use glam::{Vec2, Vec3};
use halcyon::{App, Event, Key, Offscreen, PointerButton};
use image::RgbaImage;

use crate::harness::{BALE, QUAY, Scratch};

pub(crate) struct Stepped {
    pub host: Offscreen,
    pub client: Client,
}

impl Stepped {
    /// The editor, looking at the bale.
    pub(crate) fn edit(scratch: &Scratch) -> Self {
        Self::waking(scratch, halcyon::Waker::new(|| {}))
    }

    fn waking(scratch: &Scratch, waker: halcyon::Waker) -> Self {
        let workspace = Workspace::new(scratch.path("cache"), scratch.path("workspace"));
        let source = workspace.locate(scratch.map().to_str().unwrap()).unwrap();
        let built = workspace.load(&source, &Progress::new()).unwrap();
        let replica = Replica::local(source.barcode.clone(), Arc::new(built.library)).unwrap();
        let client = Client::new(replica, Preferences::open(&scratch.path("config")));
        let mut stepped = Self {
            host: Offscreen::new([800, 450], 1.0),
            client: client.with_module(dh_editor::plug(workspace, source)),
        };
        stepped.host.ui_mut().set_waker(waker);
        stepped.run("editor");
        stepped.run("camera.look 4 4 7 2 0.5 -1");
        stepped
    }

    pub(crate) fn frames(&mut self, count: u32) {
        for _ in 0..count {
            self.host.frame(&mut self.client, 1.0 / 60.0);
        }
    }

    pub(crate) fn run(&mut self, line: &str) {
        self.client.run(line).unwrap();
        self.frames(3);
    }

    fn send(&mut self, event: Event) {
        self.host.send(event);
        self.frames(3);
    }

    fn hold(&mut self, pressed: bool) {
        let button = PointerButton::Primary;
        self.send(Event::Button { button, pressed });
    }

    /// Runs frames until something has happened on another thread.
    #[track_caller]
    pub(crate) fn until(&mut self, mut happened: impl FnMut(&mut Self) -> bool) {
        for _ in 0..60_000 {
            if happened(self) {
                return;
            }
            std::thread::sleep(Duration::from_millis(1));
            self.frames(1);
        }
        panic!("it did not happen");
    }

    fn shows(&self, label: &str) -> bool {
        self.host.ui().find(label).is_some()
    }

    fn click(&mut self, label: &str) {
        let middle = self.host.ui().find(label).unwrap().rect.center();
        self.send(Event::PointerMoved(middle));
        self.hold(true);
        self.hold(false);
    }

    fn picture(&mut self) -> RgbaImage {
        self.host.capture(&mut self.client).unwrap()
    }

    fn bale(&mut self) -> Vec3 {
        let scene = self.client.game().scene();
        scene.get(scene.find("bale").unwrap()).unwrap().pivot()
    }

    fn pending(&mut self) -> usize {
        self.client.game().scene().pending_count()
    }
}

#[test]
fn a_save_during_a_build_is_not_taken_back_by_it() {
    let scratch = Scratch::with_map(QUAY);
    let mut game = Stepped::edit(&scratch);
    game.run("scene.transform bale 5 5 5");
    game.client.run("editor.build").unwrap();
    game.frames(1);
    // The build reads the source as it was, and is not heard of until after the Save.
    std::thread::sleep(Duration::from_millis(300));
    game.run("editor.save");
    let built = |game: &Stepped| {
        let mut widgets = game.host.ui().widgets();
        widgets.any(|widget| widget.label.starts_with("built in"))
    };
    for _ in 0..6000 {
        if built(&game) {
            break;
        }
        std::thread::sleep(Duration::from_millis(10));
        game.frames(1);
    }
    assert!(built(&game));
    game.until(|game| !game.shows("Saved, not built"));
    assert_eq!((game.bale(), game.pending()), (Vec3::splat(5.0), 0));
}

#[test]
fn escape_cancels_a_build_and_the_world_stays() {
    let scratch = Scratch::with_map(QUAY);
    let mut game = Stepped::edit(&scratch);
    // A picture that takes long enough to be caught in the middle.
    let noise = RgbaImage::from_fn(1500, 1500, |_, _| fastrand::u32(..).to_le_bytes().into());
    noise.save(scratch.path("port/noise.png")).unwrap();
    let material = r#"{ "$type": "dh.material", "textures": { "baseColor": "noise.png" } }"#;
    scratch.write("port/noise.dh-mat", material);
    scratch.write(
        "port/maps/quay.dh-map",
        QUAY.replace("[2,  0.5,  -1]", "[5, 5, 5]"),
    );
    let until = |game: &mut Stepped, happened: fn(&halcyon::Ui) -> bool| {
        for _ in 0..60_000 {
            if happened(game.host.ui()) {
                return;
            }
            std::thread::sleep(Duration::from_millis(1));
            game.frames(1);
        }
        panic!("it did not happen");
    };
    for label in ["File", "Build"] {
        let middle = game.host.ui().find(label).unwrap().rect.center();
        game.send(Event::PointerMoved(middle));
        game.hold(true);
        game.hold(false);
    }
    until(&mut game, |ui| ui.find("assets noise.png").is_some());
    let (key, pressed, repeat) = (Key::Escape, true, false);
    game.send(Event::Key {
        key,
        pressed,
        repeat,
    });
    assert!(game.host.ui().find("canceling…").is_some());
    until(&mut game, |ui| ui.find("canceling…").is_none());
    game.frames(3);
    assert!(game.host.ui().find("Build port").is_none() && !game.client.game().is_paused());
    assert_eq!(game.bale(), BALE);
}

/// Writes a pallet's stone as a picture that takes long enough to build to be caught in the middle.
fn write_slow_stone(scratch: &Scratch, pallet: &str, colour: [u8; 3]) {
    let [red, green, blue] = colour;
    let grain = |_, _| {
        [red, green, blue, 255]
            .map(|it| it ^ fastrand::u8(..4))
            .into()
    };
    let aside = scratch.path(&format!("{pallet}/.stone.png"));
    RgbaImage::from_fn(1200, 1200, grain).save(&aside).unwrap();
    std::fs::rename(aside, scratch.path(&format!("{pallet}/stone.png"))).unwrap();
    let material = r#"{ "$type": "dh.material", "textures": { "baseColor": "stone.png" } }"#;
    scratch.write(&format!("{pallet}/materials/stone.dh-mat"), material);
}

#[test]
fn canceling_the_rebuild_of_a_failed_load_brings_the_offer_back() {
    let scratch = Scratch::with_map(QUAY);
    scratch.write("isle/pallet.dh", r#"{ "id": "isle" }"#);
    scratch.write("isle/maps/cove.dh-map", QUAY);
    write_slow_stone(&scratch, "isle", [0; 3]);
    let mut game = Stepped::edit(&scratch);
    game.client.run("editor.open isle:maps/cove").unwrap();
    game.frames(1);
    assert!(game.shows("Opening isle:maps/cove"));
    game.until(|game| game.shows("Rebuild"));
    game.frames(3);
    game.click("Rebuild");
    game.until(|game| game.shows("assets stone.png"));
    game.click("Cancel");
    game.until(|game| game.shows("The map did not load"));
    assert_eq!(game.client.game().scene().barcode().pallet(), "port");
    game.frames(3);
    game.click("Rebuild");
    game.until(|game| game.client.game().scene().barcode().pallet() == "isle");
    assert!(!game.shows("The map did not load") && !game.shows("Build isle"));
}

#[test]
fn a_texture_exported_again_during_a_build_shows_its_last_picture() {
    let scratch = Scratch::with_map(QUAY);
    write_slow_stone(&scratch, "port", [255, 0, 0]);
    let mut game = Stepped::edit(&scratch);
    game.run("camera.look 2 0.5 1 2 0.5 -1");
    let strongest = |game: &mut Stepped| {
        let at = game.client.game().view.project(BALE).unwrap().as_uvec2();
        let pixel = game.picture().get_pixel(at.x, at.y).0;
        (0..3).max_by_key(|&channel| pixel[channel]).unwrap()
    };
    assert_eq!(strongest(&mut game), 0);

    write_slow_stone(&scratch, "port", [0, 0, 255]);
    let exported = Scratch::with_map(QUAY);
    write_slow_stone(&exported, "port", [0, 255, 0]);
    game.click("File");
    game.click("Build");
    game.until(|game| game.shows("assets stone.png"));
    std::fs::rename(
        exported.path("port/stone.png"),
        scratch.path("port/stone.png"),
    )
    .unwrap();
    game.until(|game| game.shows("Build port"));
    game.frames(3);
    game.click("Close");
    game.until(|game| game.shows("Map rebuilt: changed stone.png"));
    // The toasts lie over the bale until they go.
    game.host.frame(&mut game.client, 60.0);
    game.frames(30);
    assert!(!game.shows("Saved, not built"));
    assert_eq!(strongest(&mut game), 1);
}

#[test]
fn a_changed_source_wakes_a_window_at_rest() {
    let scratch = Scratch::with_map(QUAY);
    let (wake, woken) = std::sync::mpsc::channel();
    let waker = halcyon::Waker::new(move || wake.send(()).unwrap_or(()));
    let mut game = Stepped::waking(&scratch, waker);
    // Its own reading of the files must not set it off again and again.
    let wakes = std::iter::from_fn(|| woken.recv_timeout(Duration::from_millis(600)).ok());
    assert!(wakes.take(40).count() < 40);
    scratch.write("port/maps/quay.dh-map", format!("{QUAY}// More.\n"));
    while game.host.ui().find("Saved, not built").is_none() {
        woken.recv_timeout(Duration::from_secs(60)).unwrap();
        game.frames(2);
    }
}

#[test]
fn losing_focus_takes_back_a_drag_and_a_scrub() {
    let scratch = Scratch::with_map(QUAY);
    let mut game = Stepped::edit(&scratch);
    game.run("editor.select bale");
    let view = &game.client.game().view;
    let [pivot, beside] = [BALE, BALE + Vec3::X].map(|point| view.project(point).unwrap());
    let cell = game.host.ui().find("Position X").unwrap().rect;
    for grab in [
        pivot + (beside - pivot).normalize() * 60.0,
        Vec2::new(cell.min.x + 4.0, cell.center().y),
    ] {
        game.send(Event::PointerMoved(grab));
        game.hold(true);
        game.send(Event::PointerMoved(grab + Vec2::X * 20.0));
        game.send(Event::PointerMoved(grab + Vec2::X * 40.0));
        assert!(game.bale().x > BALE.x);
        game.send(Event::WindowFocus(false));
        game.send(Event::WindowFocus(true));
        game.send(Event::PointerMoved(grab + Vec2::X * 60.0));
        game.hold(false);
        assert_eq!((game.bale(), game.pending()), (BALE, 0));
    }
}

#[test]
fn closing_the_window_asks_about_what_is_being_typed() {
    let scratch = Scratch::with_map(QUAY);
    let mut game = Stepped::edit(&scratch);
    game.run("editor.select bale");
    let name = game.host.ui().find("Name").unwrap().rect.center();
    game.send(Event::PointerMoved(name));
    game.hold(true);
    game.hold(false);
    game.send(Event::Text("s".to_owned()));
    assert!(!game.client.close_requested());
    game.frames(3);
    assert_eq!(game.pending(), 1);
    assert!(game.host.ui().find("Discard").is_some());
}

#[test]
fn an_editor_at_rest_asks_for_no_frame() {
    let scratch = Scratch::with_map(QUAY);
    let mut game = Stepped::edit(&scratch);
    game.run("editor.select bale");
    game.run("scene.transform bale 2 1 -1");
    game.send(Event::PointerMoved(Vec2::new(300.0, 300.0)));
    game.picture();
    game.frames(120);
    assert_eq!(game.host.frame(&mut game.client, 1.0).next_frame, None);
}

#[test]
fn with_no_gpu_a_moving_picture_is_a_draft_and_a_resting_one_is_whole() {
    let scratch = Scratch::with_map(QUAY);
    let mut game = Stepped::edit(&scratch);
    game.run("set client.softwareDraftRows 0");
    game.frames(60);
    let whole = game.picture();

    game.run("set client.softwareDraftRows 64");
    game.run("camera.look 4 4 8 2 0.5 -1");
    game.picture();
    game.run("camera.look 4 4 7 2 0.5 -1");
    let is_draft = game.picture() != whole;
    assert_eq!(is_draft, game.host.gpu().unwrap().is_software());
    game.frames(60);
    assert!(game.picture() == whole);
}

#[test]
fn a_body_that_has_stopped_holds_the_picture_still() {
    let scratch = Scratch::with_map(QUAY);
    let mut game = Stepped::edit(&scratch);
    game.run("editor");
    for pressed in [true, false] {
        let (key, repeat) = (Key::W, false);
        game.send(Event::Key {
            key,
            pressed,
            repeat,
        });
        game.frames(60);
    }
    let resting = game.client.game().view.camera;
    for _ in 0..60 {
        game.frames(1);
        assert_eq!(game.client.game().view.camera, resting);
    }
}

#[test]
fn git_is_asked_again_when_the_window_regains_focus_and_then_left_alone() {
    let scratch = Scratch::with_map(QUAY);
    crate::git::run(&scratch, &["init"]);
    let mut game = Stepped::edit(&scratch);
    // A narrow bar leaves the state out.
    game.host.resize([1280, 450], 1.0);
    let comes_to_show = |game: &mut Stepped, word: &str| {
        (0..6000).any(|_| {
            std::thread::sleep(Duration::from_millis(10));
            game.frames(1);
            game.host.ui().find(word).is_some()
        })
    };
    assert!(comes_to_show(&mut game, "untracked"));
    game.send(Event::WindowFocus(false));
    crate::git::run(&scratch, &["add", "."]);
    game.send(Event::WindowFocus(true));
    assert!(comes_to_show(&mut game, "staged"));
    game.picture();
    game.frames(120);
    assert_eq!(game.host.frame(&mut game.client, 1.0).next_frame, None);
}

#[test]
fn a_lost_device_is_replaced_and_every_edit_is_still_there() {
    let scratch = Scratch::with_map(QUAY);
    let mut game = Stepped::edit(&scratch);
    game.run("set client.softwareDraftRows 0");
    game.run("editor.select bale");
    game.run("scene.transform bale 2 1.5 -1");
    game.frames(120);
    let before = game.picture();
    let lost = game.host.gpu().unwrap().clone();
    lost.device.destroy();

    assert!(game.picture() == before);
    assert!(lost.is_lost() && !game.host.gpu().unwrap().is_lost());
    assert_eq!((game.bale().y, game.pending()), (1.5, 1));
    game.run("editor.undo");
    assert_eq!((game.bale(), game.pending()), (BALE, 0));
    assert!(game.picture() != before);
}

#[test]
fn a_flight_turns_under_a_pointer_that_cannot_be_warped_and_then_frees_it() {
    let scratch = Scratch::with_map(QUAY);
    let mut stepped = Stepped::edit(&scratch);
    let (home, button) = (
        stepped.client.game().view.rect().center(),
        PointerButton::Secondary,
    );
    let before = stepped.client.game().view.camera.rotation;
    stepped.send(Event::PointerMoved(home));
    stepped.send(Event::Button {
        button,
        pressed: true,
    });
    assert_eq!(
        stepped.host.ui().output().pointer_mode,
        halcyon::PointerMode::Wrapped
    );
    // What the window sends once it has had to lock the pointer instead.
    for step in 1..=5 {
        stepped.host.send(Event::RawMotion(Vec2::X * 200.0));
        stepped.send(Event::PointerMoved(home + Vec2::X * 200.0 * step as f32));
    }
    stepped.send(Event::Button {
        button,
        pressed: false,
    });
    stepped.send(Event::PointerWarped(home));
    assert_eq!(
        stepped.host.ui().output().pointer_mode,
        halcyon::PointerMode::Free
    );
    let turned = before.angle_between(stepped.client.game().view.camera.rotation);
    assert!((turned.to_degrees() - 172.0).abs() < 0.05);
}

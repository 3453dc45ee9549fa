//! The game view as a window: what is drawn over it, what it costs, and its readouts.

use std::time::Duration;

use glam::{Vec4Swizzles, vec2};
use halcyon::Rect;
use image::RgbaImage;

use crate::frames::Stepped;
use crate::harness::{BALE, QUAY, Scratch};

const READOUTS: [&str; 3] = ["frameStats", "position", "axisGizmo"];

impl Stepped {
    fn draw(&mut self) {
        self.host.draw(&mut self.client).unwrap();
    }

    fn shot(&mut self) -> RgbaImage {
        self.host.capture(&mut self.client).unwrap()
    }

    fn allocations(&mut self) -> u32 {
        self.draw();
        self.client.game().view.stats().targets_allocated
    }

    fn float_view(&mut self, width: u32) {
        self.run(&format!(
            "set client.editor.layout h[0.5:hierarchy,0.5:inspector];200,100,{width},250:gameView"
        ));
    }

    /// Runs the frames that are asked for, and says whether they come to an end.
    fn falls_asleep(&mut self) -> bool {
        let mut wait = Some(Duration::ZERO);
        (0..200).any(|_| {
            let seconds = wait.unwrap_or_default().as_secs_f64().max(1.0 / 60.0);
            wait = self.host.frame(&mut self.client, seconds).next_frame;
            self.draw();
            wait.is_none()
        })
    }
}

/// The rectangle around every pixel in which two pictures differ, below the menu bar.
fn difference(one: &RgbaImage, other: &RgbaImage) -> Rect {
    one.enumerate_pixels()
        .filter(|&(x, y, pixel)| y > 30 && other.get_pixel(x, y) != pixel)
        .map(|(x, y, _)| Rect::new(x as f32, y as f32, 1.0, 1.0))
        .reduce(Rect::union)
        .expect("the pictures differ")
}

/// An editor for comparing pictures. The Console has the pane under the view to itself, since the
/// Assets window fills in from another thread, which can come between two shots.
fn still(scratch: &Scratch) -> Stepped {
    let mut game = Stepped::edit(scratch);
    game.run("set client.softwareDraftRows 0");
    game.run("set client.editor.browserOpen false");
    game
}

#[test]
fn what_is_drawn_over_the_world_stays_in_the_picture_docked_or_torn_out() {
    let scratch = Scratch::with_map(QUAY);
    let mut game = still(&scratch);
    for readout in READOUTS {
        game.run(&format!("set client.debug.{readout} true"));
    }
    game.run("editor.select bale");
    // The bale is at the top of the picture, so its upward arrow would leave it.
    game.run("camera.look 2 0.5 6 2 -3 -1");
    for torn_out in [false, true] {
        if torn_out {
            game.float_view(420);
        }
        let (dressed, view) = (game.shot(), game.client.game().view.rect());
        game.run("editor.cleanView");
        let changed = difference(&dressed, &game.shot());
        assert_eq!(changed.intersect(view), changed);
        assert_eq!(changed.min.y, view.min.y);
        game.run("editor.cleanView");
    }
}

#[test]
fn pausing_dims_the_picture_alone() {
    let scratch = Scratch::with_map(QUAY);
    let mut game = still(&scratch);
    game.host.resize([800, 720], 1.0);
    game.frames(3);
    let before = game.shot();
    game.client.game().pause();
    game.frames(3);
    let view = game.client.game().view.rect();
    assert_eq!(difference(&before, &game.shot()), view);
}

#[test]
fn a_resize_within_the_headroom_is_free_and_memory_goes_back_by_itself() {
    let scratch = Scratch::with_map(QUAY);
    let mut game = Stepped::edit(&scratch);
    game.run("set client.softwareDraftRows 0");
    game.run("set client.editor.toolboxOpen false");
    game.run("set client.editor.gameViewHeadroom 0.5");
    game.run("set client.editor.gameViewSettle 60");
    game.float_view(300);
    assert_eq!(game.allocations(), 1);
    game.float_view(440);
    assert_eq!(game.allocations(), 1);
    game.float_view(500);
    assert_eq!(game.allocations(), 2);
    game.float_view(200);
    assert_eq!(game.allocations(), 2);

    game.run("set client.editor.gameViewSettle 0.3");
    game.float_view(208);
    game.draw();
    while let Some(wait) = game.host.frame(&mut game.client, 0.1).next_frame {
        game.draw();
        assert!(game.host.time() < 10.0, "it never rests");
        std::thread::sleep(wait);
    }
    assert_eq!(game.client.game().view.stats().targets_allocated, 3);
}

#[test]
fn a_view_behind_a_tab_or_with_no_room_is_not_drawn() {
    let scratch = Scratch::with_map(QUAY);
    let mut game = Stepped::edit(&scratch);
    game.run("set client.editor.layout gameView+inspector!1");
    game.run("scene.transform bale 5 5 5");
    assert!(game.falls_asleep());
    game.run("editor.resetLayout");
    game.host.resize([800, 40], 1.0);
    assert!(game.falls_asleep());
    assert_eq!(game.client.game().view.pictures_drawn(), 0);

    game.host.resize([400, 400], 1.0);
    game.frames(3);
    game.draw();
    assert_eq!(game.client.game().view.pictures_drawn(), 1);
    assert!(game.client.game().view.project(BALE).unwrap().is_finite());
}

#[test]
fn a_view_that_goes_behind_a_tab_drops_its_drag_and_answers_no_keys() {
    let scratch = Scratch::with_map(QUAY);
    let mut editor = scratch.edit();
    editor.run("editor.select bale\neditor.positionReadout");
    let arrow = editor.along(BALE, glam::Vec3::X, 70.0);
    editor.pull("left", arrow, arrow + vec2(60.0, 0.0));
    assert_ne!(editor.position("bale"), BALE);
    editor.run("set client.editor.layout gameView+inspector!1\ninput.up left");
    assert_eq!(editor.position("bale"), BALE);

    editor.run("input.key g\neditor.resetLayout");
    assert!(editor.shows("Yaw"));
    editor.run("input.key g");
    assert!(!editor.shows("Yaw"));
}

#[test]
fn the_readouts_let_an_idle_editor_sleep() {
    let scratch = Scratch::with_map(QUAY);
    let mut game = Stepped::edit(&scratch);
    game.run("set client.debug.frameStats true");
    for step in 0..20 {
        let line = format!("camera.look 4 4 {step} 2 0.5 -1");
        game.client.run(&line).unwrap();
        game.frames(1);
    }
    assert!(game.falls_asleep());
    let value = |label| game.host.ui().find(label).unwrap().value;
    assert_eq!(value("Rate"), "60 /s");
    assert!(value("CPU").trim_end_matches(" ms").parse::<f32>().unwrap() > 0.0);
}

#[test]
fn water_keeps_the_editor_awake_only_while_it_is_in_view() {
    let scratch = Scratch::with_map(QUAY);
    let mut game = Stepped::edit(&scratch);
    game.float_view(200);
    game.run("material.set materials/stone water.preset ocean");
    assert!(
        game.falls_asleep(),
        "a processor does not draw for waves alone"
    );
    assert!(game.client.game().view.stats().shows_water);

    game.run("set client.softwareWaves true");
    for _ in 0..3 {
        let drawn = game.client.game().view.pictures_drawn();
        let wait = game.host.frame(&mut game.client, 0.5).next_frame;
        assert!(wait.is_some_and(|it| it < Duration::from_millis(20)));
        game.draw();
        assert_eq!(game.client.game().view.pictures_drawn(), drawn + 1);
    }
    game.run("camera.look 0 500 0 0 900 1");
    assert!(game.falls_asleep());
}

#[test]
fn the_position_readout_keeps_its_corner_of_the_picture_in_the_editor_and_in_play() {
    let scratch = Scratch::with_map(QUAY);
    let mut editor = scratch.edit();
    editor.run("editor.positionReadout\ncamera.look -0.001 3 -1250 -1 2 -1250");
    let values = ["X", "Y", "Z", "Yaw", "Pitch"].map(|label| editor.widget(label).value);
    assert_eq!(values, ["0.00m", "3.00m", "-1250.00m", "90.0°", "-45.0°"]);
    for line in [
        "set client.editor.layout -;300,200,500,300:gameView",
        "editor",
    ] {
        editor.run(line);
        let (plate, view) = (editor.widget("Position").rect, editor.view().rect);
        assert_eq!(plate.xy() - view.xy(), vec2(8.0, view.w - plate.w - 8.0));
        assert_eq!(plate.z, 132.0);
    }
}

#[test]
fn the_position_readout_steps_aside_from_the_frame_readout_in_a_low_picture() {
    let scratch = Scratch::with_map(QUAY);
    let mut editor = scratch.edit();
    editor.run("editor.positionReadout\neditor.frameReadout");
    for (height, is_aside) in [(240, true), (520, false)] {
        editor.run(&format!(
            "set client.editor.layout -;300,100,500,{height}:gameView"
        ));
        let [frame, position] = ["Frame", "Position"].map(|label| editor.widget(label).rect);
        assert_eq!(position.x > frame.x + frame.z, is_aside);
        assert_eq!(position.y > frame.y + frame.w, !is_aside);
    }
}

#[test]
fn the_edge_band_decides_between_a_pane_and_the_whole_edge() {
    let scratch = Scratch::with_map(QUAY);
    let mut editor = scratch.edit_with(&["--size", "1280x720"]);
    let mut tabs = editor.widgets().into_iter();
    let tab = tabs.find(|each| each.role == "tab" && each.label == "Inspector");
    editor.pull("left", tab.unwrap().centre(), vec2(600.0, 680.0));
    assert!(editor.widget("Dock here").rect.z < 1000.0);
    editor.run("set client.editor.dockEdgeBand 60");
    assert_eq!(editor.widget("Dock here").rect.z, 1280.0);
}

#[test]
fn a_window_draws_voxels_as_they_land_and_then_sleeps() {
    let scratch = crate::voxels::yard();
    let mut game = Stepped::edit(&scratch);
    game.float_view(200);
    game.draw();
    let streamed = |game: &mut Stepped| game.client.game().view.stats().voxels;
    assert_eq!(
        (streamed(&mut game).held, streamed(&mut game).awaited),
        (0, 4)
    );
    while streamed(&mut game).awaited > 0 {
        assert!(game.host.frame(&mut game.client, 0.02).next_frame.is_some());
        game.draw();
    }
    assert!(game.falls_asleep() && streamed(&mut game).held == 4);
}

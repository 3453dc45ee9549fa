//! A real window under Xvfb, driven by xdotool. The test runs itself again to be the application.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use halcyon::dock::{Dock, Rules};
use halcyon::{Key, PointerButton, PointerMode, Rect, Ui, Vec2, WindowOptions, vec2};
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt as _, PropMode};
use x11rb::wrapper::ConnectionExt as _;

const IS_APPLICATION: &str = "HALCYON_TEST_APPLICATION";
const PATIENCE: Duration = Duration::from_secs(30);

/// Prints its state every frame. The secondary button wraps the pointer, and F1 locks it.
fn application() {
    let (mut travel, mut locked) = (Vec2::ZERO, false);
    let mut text = String::new();
    let options = WindowOptions::new("halcyon-test").size(vec2(400.0, 300.0));
    let app = |ui: &mut Ui| {
        ui.text_field(&mut text);
        locked ^= ui.take_key(Key::F1);
        let mode = match (locked, ui.input().button_down(PointerButton::Secondary)) {
            (true, _) => PointerMode::Locked,
            (false, true) => PointerMode::Wrapped,
            (false, false) => PointerMode::Free,
        };
        ui.set_pointer_mode(mode);
        if mode != PointerMode::Free {
            travel += ui.input().pointer_delta();
        }
        if ui.take_key(Key::F2) {
            let waker = ui.waker();
            std::thread::spawn(move || waker.wake());
            text = "woken".to_owned();
        }
        if ui.take_key(Key::F3) {
            ui.quit();
        }
        let (size, pointer) = (ui.window_rect().size(), ui.input().pointer());
        let pointer = pointer.unwrap_or_default();
        println!("size {size} pointer {pointer} {mode:?} travel {travel} text [{text}]");
    };
    halcyon::run(options, app).unwrap();
}

/// A dock with a floating field. It prints its state every frame, and F3 quits.
fn docked_application() {
    let mut dock = Dock::new(Rules::new("view;100,100,200,126:notes").unwrap());
    let (mut text, mut body) = (String::new(), Rect::ZERO);
    let options = WindowOptions::new("halcyon-test").size(vec2(400.0, 300.0));
    let app = |ui: &mut Ui| {
        dock.show(
            ui,
            ui.window_rect(),
            &mut |ui: &mut Ui, window: &str, rect: Rect| {
                if window == "notes" {
                    ui.text_field(&mut text);
                    body = rect;
                }
            },
        );
        if ui.shortcut(Key::F3) {
            ui.quit();
        }
        let (size, layout, body) = (ui.window_rect().size(), dock.spelling(), body.size());
        println!("size {size} {layout} body {body} text [{text}]");
    };
    halcyon::run(options, app).unwrap();
}

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

fn spawn(command: &mut Command) -> (Process, Receiver<String>) {
    let mut child = command
        .stdout(Stdio::piped())
        .spawn()
        .expect("install xvfb");
    let output = BufReader::new(child.stdout.take().unwrap());
    let (sender, lines) = channel();
    std::thread::spawn(move || {
        output
            .lines()
            .try_for_each(|line| sender.send(line.ok()?).ok())
    });
    (Process(child), lines)
}

struct Desktop {
    display: String,
    frames: Receiver<String>,
    application: Process,
    _server: Process,
}

impl Desktop {
    fn open(test: &str) -> Self {
        let arguments = "-displayfd 1 -screen 0 800x600x24 -nolisten tcp -terminate";
        let (server, number) = spawn(Command::new("Xvfb").args(arguments.split(' ')));
        let display = format!(":{}", number.recv_timeout(PATIENCE).unwrap());
        let (application, frames) = spawn(
            Command::new(std::env::current_exe().unwrap())
                .args(["--exact", test, "--nocapture"])
                .env(IS_APPLICATION, "1")
                .env("DISPLAY", &display)
                .env("WINIT_X11_SCALE_FACTOR", "1")
                .env_remove("WAYLAND_DISPLAY"),
        );
        let desktop = Self {
            display,
            frames,
            application,
            _server: server,
        };
        desktop.expect("size [400, 300]");
        desktop.run("search --name halcyon-test windowfocus --sync");
        desktop
    }

    fn run(&self, input: &str) {
        let mut xdotool = Command::new("xdotool");
        xdotool.args(input.split(' ')).env("DISPLAY", &self.display);
        assert!(xdotool.status().expect("install xdotool").success());
    }

    #[track_caller]
    fn expect(&self, state: &str) {
        let mut last = String::new();
        while !last.contains(state) {
            let Ok(frame) = self.frames.recv_timeout(PATIENCE) else {
                panic!("expected `{state}`, but the last frame was `{last}`");
            };
            last = frame;
        }
    }

    #[track_caller]
    fn check(&self, input: &str, state: &str) {
        self.run(input);
        self.expect(state);
    }

    /// Marks the window as a window manager does when it minimises or restores one.
    fn set_minimised(&self, minimised: bool) {
        let mut search = Command::new("xdotool");
        search
            .args(["search", "--name", "halcyon-test"])
            .env("DISPLAY", &self.display);
        let window = String::from_utf8(search.output().unwrap().stdout).unwrap();
        let (connection, _) = x11rb::connect(Some(&self.display)).unwrap();
        let atom = |name: &str| {
            connection
                .intern_atom(false, name.as_bytes())
                .unwrap()
                .reply()
                .unwrap()
                .atom
        };
        let states: Vec<u32> = minimised
            .then(|| atom("_NET_WM_STATE_HIDDEN"))
            .into_iter()
            .collect();
        let (window, property) = (window.trim().parse().unwrap(), atom("_NET_WM_STATE"));
        let change = connection.change_property32(
            PropMode::REPLACE,
            window,
            property,
            AtomEnum::ATOM,
            &states,
        );
        change.unwrap().check().unwrap();
    }

    /// Fails unless frames stop coming.
    fn expect_rest(&self) {
        let frame = || self.frames.recv_timeout(Duration::from_millis(700)).ok();
        assert!(std::iter::from_fn(frame).take(20).count() < 20);
    }
}

#[test]
fn a_window_takes_input_wraps_and_locks_the_pointer_and_rests() {
    if std::env::var_os(IS_APPLICATION).is_some() {
        return application();
    }
    let mut desktop =
        Desktop::open("window::a_window_takes_input_wraps_and_locks_the_pointer_and_rests");
    desktop.check("mousemove 300 200", "pointer [300, 200]");
    desktop.expect_rest();

    desktop.check("mousedown 3", "Wrapped");
    desktop.check(
        "mousemove_relative 110 0",
        "[14, 200] Wrapped travel [110, 0]",
    );
    desktop.check(
        "mousemove_relative 5 0",
        "[19, 200] Wrapped travel [115, 0]",
    );
    desktop.check("mousemove 430 200", "[34, 200] Wrapped travel [130, 0]");
    desktop.check("mouseup 3", "[34, 200] Free");

    desktop.check("key F1", "Locked");
    desktop.check("mousemove_relative 900 7", "travel [1030, 7]");
    desktop.check("mousemove_relative 900 7", "travel [1930, 14]");
    desktop.check("key F1", "Free travel [1930, 14]");
    desktop.check("mousemove_relative 1 0", "pointer [35, 200]");

    desktop.check(
        "search --name halcyon-test windowsize 500 350",
        "size [500, 350]",
    );
    desktop.check("mousemove 50 10 click 1 type Crate", "text [Crate]");
    desktop.check("key ctrl+a ctrl+c End ctrl+v Return", "text [CrateCrate]");
    desktop.expect_rest();
    desktop.check("keydown F2", "woken");
    desktop.expect("woken");
    desktop.run("keyup F2 key F3");
    assert!(desktop.application.0.wait().unwrap().success());
}

#[test]
fn a_minimised_window_runs_no_frames_until_it_is_restored() {
    if std::env::var_os(IS_APPLICATION).is_some() {
        return application();
    }
    let desktop = Desktop::open("window::a_minimised_window_runs_no_frames_until_it_is_restored");
    desktop.check("mousemove 300 200", "pointer [300, 200]");
    desktop.expect_rest();
    desktop.set_minimised(true);
    desktop.run("mousemove 310 200 mousemove 320 200");
    let frames =
        std::iter::from_fn(|| desktop.frames.recv_timeout(Duration::from_millis(700)).ok());
    assert_eq!(
        frames
            .filter(|frame| frame.contains("pointer [320"))
            .count(),
        0
    );
    desktop.set_minimised(false);
    desktop.check("mousemove 330 200", "pointer [330, 200]");
}

#[test]
fn a_dock_window_pops_out_into_a_real_window_and_comes_back() {
    if std::env::var_os(IS_APPLICATION).is_some() {
        return docked_application();
    }
    let mut desktop =
        Desktop::open("window::a_dock_window_pops_out_into_a_real_window_and_comes_back");
    let notes = "search --sync --onlyvisible --name ^notes$";
    desktop.check("mousemove 265 113 click 1", "100,100,200,126[200,126");
    desktop.run(&format!("{notes} windowmove 450 50"));
    desktop.check(
        &format!("{notes} windowsize 300 226"),
        "[300,226,450,50]:notes body [300, 200]",
    );
    desktop.run(&format!("{notes} windowfocus --sync"));
    desktop.check("mousemove 500 86 click 1 type Crate", "text [Crate]");
    desktop.check("key ctrl+a ctrl+c End ctrl+v Return", "text [CrateCrate]");
    desktop.expect_rest();

    desktop.check(
        "mousemove 737 63 click 1",
        "126:notes body [200, 100] text [CrateCrate]",
    );
    desktop.expect_rest();
    desktop.check("mousemove 265 113 click 1", "126[200,126");
    desktop.run(&format!("{notes} windowfocus --sync key F3"));
    assert!(desktop.application.0.wait().unwrap().success());
}

/// Without its Wayland feature, arboard builds all the same and reaches only X11's clipboard.
#[test]
fn the_clipboard_is_built_with_wayland() {
    let mut folders = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
    let lock = folders.find_map(|folder| std::fs::read_to_string(folder.join("Cargo.lock")).ok());
    let lock = lock.unwrap();
    let mut packages = lock.split("[[package]]");
    let arboard = packages.find(|package| package.contains("name = \"arboard\""));
    assert!(arboard.unwrap().contains("\"wl-clipboard-rs\""));
}

/// Fills two windows with one colour: red at first, and green once a device has been lost.
/// F1 destroys the device.
#[derive(Default)]
struct Fragile {
    breaks: bool,
    losses: u32,
}

impl halcyon::App for Fragile {
    fn frame(&mut self, ui: &mut Ui) {
        self.breaks |= ui.take_key(Key::F1);
        let color = halcyon::Color::hex(if self.losses == 0 { 0xff0000 } else { 0x00ff00 });
        let fill = |ui: &mut Ui| {
            let all = ui.window_rect();
            ui.canvas(halcyon::Style::new().at(all), |painter| {
                painter.fill(all, 0.0, color)
            });
        };
        fill(ui);
        let further = halcyon::SystemWindow::new(0, "further").size(vec2(100.0, 100.0));
        further.show(ui, fill);
        if self.breaks {
            ui.request_frame();
        }
        println!("size {} losses {}", ui.window_rect().size(), self.losses);
    }

    fn render(&mut self, context: &mut halcyon::RenderContext) {
        if std::mem::take(&mut self.breaks) {
            context.gpu.device.destroy();
        }
    }

    fn device_lost(&mut self) {
        self.losses += 1;
    }
}

#[test]
fn every_window_is_drawn_again_after_the_device_is_lost() {
    if std::env::var_os(IS_APPLICATION).is_some() {
        let options = WindowOptions::new("halcyon-test").size(vec2(400.0, 300.0));
        return halcyon::run(options, Fragile::default()).unwrap();
    }
    let desktop = Desktop::open("window::every_window_is_drawn_again_after_the_device_is_lost");
    desktop.run("search --name halcyon-test windowmove 0 0");
    desktop.run("search --sync --onlyvisible --name further windowmove 500 400");
    desktop.run("search --name halcyon-test windowfocus --sync");
    let (connection, screen) = x11rb::connect(Some(&desktop.display)).unwrap();
    let root = x11rb::connection::Connection::setup(&connection).roots[screen].root;
    let both_become = |blue_green_red: [u8; 3]| {
        let shows = |(x, y)| {
            let format = x11rb::protocol::xproto::ImageFormat::Z_PIXMAP;
            let image = connection.get_image(format, root, x, y, 1, 1, !0).unwrap();
            image.reply().unwrap().data[..3] == blue_green_red
        };
        let start = std::time::Instant::now();
        while ![(200, 150), (550, 450)].into_iter().all(shows) {
            assert!(start.elapsed() < PATIENCE, "never {blue_green_red:?}");
            std::thread::sleep(Duration::from_millis(20));
        }
    };
    both_become([0, 0, 255]);
    desktop.check("key F1", "losses 1");
    both_become([0, 255, 0]);
}

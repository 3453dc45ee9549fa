//! The main job in a real window, under Xvfb, with xdotool for hands.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use glam::{Vec2, Vec3};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ClientMessageEvent, ConnectionExt, EventMask};

use crate::harness::{BALE, QUAY, Scratch, eventually};

const SIZE: &str = "900x520";

/// A process that ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

struct Desktop {
    display: String,
    _server: Running,
}

impl Desktop {
    fn start() -> Self {
        let mut command = Command::new("Xvfb");
        command.args([
            "-displayfd",
            "1",
            "-screen",
            "0",
            "1280x720x24",
            "-nolisten",
            "tcp",
            "-noreset",
        ]);
        let mut server = command
            .stdout(Stdio::piped())
            .spawn()
            .expect("Xvfb is needed; `cargo xtask test` installs it");
        let mut number = String::new();
        BufReader::new(server.stdout.take().unwrap())
            .read_line(&mut number)
            .unwrap();
        Self {
            display: format!(":{}", number.trim()),
            _server: Running(server),
        }
    }

    fn xdotool(&self, words: &str) -> String {
        let output = Command::new("xdotool")
            .args(words.split(' '))
            .env("DISPLAY", &self.display)
            .output();
        String::from_utf8(output.expect("xdotool is needed").stdout)
            .unwrap()
            .trim()
            .to_owned()
    }

    /// What a window manager sends when the close box is clicked.
    fn close(&self, window: &str) {
        let (connection, _) = x11rb::connect(Some(&self.display)).unwrap();
        let atom = |name: &str| {
            connection
                .intern_atom(false, name.as_bytes())
                .unwrap()
                .reply()
                .unwrap()
                .atom
        };
        let window = window.parse().unwrap();
        let message = ClientMessageEvent::new(
            32,
            window,
            atom("WM_PROTOCOLS"),
            [atom("WM_DELETE_WINDOW"), 0, 0, 0, 0],
        );
        connection
            .send_event(false, window, EventMask::NO_EVENT, message)
            .unwrap()
            .check()
            .unwrap();
        connection.flush().unwrap();
    }
}

#[test]
fn f2_click_drag_save_resize_and_close() {
    let scratch = Scratch::with_map(QUAY);
    // A session with no window, of the same size, says where things will be.
    let mut twin = crate::harness::Session::start(&scratch, &scratch.map(), &["--size", SIZE]);
    twin.run("wait 1\neditor");
    let [bale, grab, drop] =
        [0.0, 60.0, 120.0].map(|reach| twin.along(BALE, Vec3::X, reach).round());
    twin.click(bale);
    twin.drag(grab, drop);
    let expected = twin.position("bale");
    assert!(expected.x > 2.5);

    let desktop = Desktop::start();
    let mut command = scratch.dh();
    command.arg(scratch.map()).args(["--size", SIZE]);
    command
        .env("DISPLAY", &desktop.display)
        .env("WINIT_X11_SCALE_FACTOR", "1")
        .env_remove("WAYLAND_DISPLAY");
    let mut game = Running(command.spawn().unwrap());
    let find = || desktop.xdotool("search --onlyvisible --name DigitalHeaven");
    eventually("the window", || !find().is_empty());
    let window = find();
    let titled = |title: &str| desktop.xdotool(&format!("getwindowname {window}")) == title;
    let point = |pixel: Vec2| {
        desktop.xdotool(&format!(
            "mousemove --window {window} {} {}",
            pixel.x, pixel.y
        ))
    };

    desktop.xdotool(&format!("windowfocus --sync {window}"));
    desktop.xdotool("key F2");
    eventually("the editor", || titled("quay - DH.Editor"));
    point(bale);
    desktop.xdotool("click 1");
    point(grab);
    desktop.xdotool("mousedown 1");
    point(grab.midpoint(drop).round());
    point(drop);
    desktop.xdotool("mouseup 1");
    eventually("the unsaved mark", || titled("quay* - DH.Editor"));
    desktop.xdotool("key ctrl+s");
    eventually("the mark to clear", || titled("quay - DH.Editor"));

    desktop.xdotool(&format!("windowsize --sync {window} 1100 640"));
    desktop.xdotool("key F2");
    eventually("play, at the new size", || titled("quay - DigitalHeaven"));
    desktop.close(&window);
    eventually("the program to end", || {
        game.0.try_wait().unwrap().is_some()
    });
    assert!(game.0.wait().unwrap().success());

    let x = scratch.edit().position("bale").x;
    assert!(
        (x - expected.x).abs() < 0.05,
        "the window moved it to {x}, and the script to {expected}"
    );
    let saved = QUAY
        .replace("[2,  0.5,", &format!("[{x},  0.5,"))
        .replace("[2, 1.05,", &format!("[{x}, 1.05,"));
    assert_eq!(scratch.source(), saved);
}

#[test]
fn a_lost_surface_is_made_again_and_no_edit_goes_with_it() {
    let scratch = Scratch::with_map(QUAY);
    let desktop = Desktop::start();
    let mut command = scratch.dh_with_losing_layer();
    command
        .arg(scratch.map())
        .args(["--size", "480x300", "--edit"])
        .env("DISPLAY", &desktop.display)
        .env_remove("WAYLAND_DISPLAY");
    let _game = Running(command.spawn().unwrap());
    let find = |title: &str| desktop.xdotool(&format!("search --onlyvisible --name {title}"));
    eventually("the editor", || !find("DH.Editor").is_empty());
    let window = find("DH.Editor");
    desktop.xdotool(&format!("windowfocus --sync {window}"));
    desktop.xdotool("key ctrl+a Delete");
    eventually("the unsaved mark", || !find(r"quay\*").is_empty());

    scratch.write("layer/lose", "");
    eventually("the loss", || {
        desktop.xdotool("key g");
        !scratch.path("layer/lose").exists()
    });
    // With no further input: the host must come back for a new surface by itself.
    eventually("a picture on a new surface", || {
        scratch.path("layer/recovered").exists()
    });
    desktop.xdotool("key ctrl+s");
    eventually("the edit to be saved", || {
        !scratch.source().contains("bale")
    });
}

#[test]
fn ctrl_c_in_the_terminal_asks_about_unsaved_work() {
    let scratch = Scratch::with_map(QUAY);
    let desktop = Desktop::start();
    let mut command = scratch.dh();
    command
        .arg(scratch.map())
        .args(["--size", "480x300", "--edit"]);
    command
        .env("DISPLAY", &desktop.display)
        .env_remove("WAYLAND_DISPLAY")
        .stderr(Stdio::piped());
    let mut game = Running(command.spawn().unwrap());
    let mut said = BufReader::new(game.0.stderr.take().unwrap()).lines();
    let find = |title: &str| desktop.xdotool(&format!("search --onlyvisible --name {title}"));
    eventually("the editor", || !find("DH.Editor").is_empty());
    desktop.xdotool(&format!("windowfocus --sync {}", find("DH.Editor")));
    desktop.xdotool("key ctrl+a Delete");
    eventually("the unsaved mark", || !find(r"quay\*").is_empty());

    let id = game.0.id().to_string();
    let kill = Command::new("sh")
        .args(["-c", "kill -INT $0", &id])
        .status();
    assert!(kill.unwrap().success());
    assert!(said.any(|line| line.unwrap().starts_with("Quitting")));
    assert_eq!(scratch.source(), QUAY);
    // Enter is the question's Save, and does nothing until that is up.
    eventually("the program to end", || {
        desktop.xdotool("key Return");
        game.0.try_wait().unwrap().is_some()
    });
    assert!(game.0.wait().unwrap().success());
    assert!(!scratch.source().contains("bale"));
}

#[test]
fn a_logout_or_a_closed_terminal_keeps_the_edits_and_says_where() {
    let desktop = Desktop::start();
    for signal in ["TERM", "HUP"] {
        let scratch = Scratch::with_map(QUAY);
        // The tests may be running under `nohup`, which `dh` respects.
        let mut command = Command::new("env");
        command
            .args(["--default-signal=HUP", env!("CARGO_BIN_EXE_dh")])
            .arg(scratch.map())
            .args(["--size", "480x300", "--edit"])
            .env("DH_HOME", scratch.path("home"))
            .env("DISPLAY", &desktop.display)
            .env_remove("WAYLAND_DISPLAY")
            .stderr(Stdio::piped());
        let mut game = Running(command.spawn().unwrap());
        let find = |title: &str| desktop.xdotool(&format!("search --onlyvisible --name {title}"));
        eventually("the editor", || !find("DH.Editor").is_empty());
        desktop.xdotool(&format!("windowfocus --sync {}", find("DH.Editor")));
        desktop.xdotool("key ctrl+a Delete");
        eventually("the unsaved mark", || !find(r"quay\*").is_empty());

        let id = game.0.id().to_string();
        let kill = Command::new("sh")
            .args(["-c", "kill -$0 $1", signal, &id])
            .status();
        assert!(kill.unwrap().success());
        let said = std::io::read_to_string(game.0.stderr.take().unwrap()).unwrap();
        assert!(
            said.contains("The unsaved edits to quay are kept in"),
            "{said}"
        );
        assert!(game.0.wait().unwrap().success());
        assert_eq!(scratch.source(), QUAY);

        let mut next = crate::exits::start(&scratch);
        assert!(next.shows(crate::exits::RESUME));
        next.run("ui.click Resume\nui.click Restore\neditor.save");
        assert!(!scratch.source().contains("bale"));
    }
}

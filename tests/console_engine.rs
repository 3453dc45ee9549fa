//! The console of a game with no editor: copying, and log lines from other threads.

use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use dh_compiler::{Progress, Workspace};
use dh_engine::{Client, Preferences, Severity};
use dh_world::Replica;
use halcyon::{App, Event, Harness, Key, Modifiers, Waker, vec2};

use crate::harness::Scratch;

fn game(scratch: &Scratch) -> Harness<'static, Client> {
    let workspace = Workspace::new(scratch.path("cache"), scratch.path("workspace"));
    let source = workspace.locate("core:maps/flat-map").unwrap();
    let library = workspace.load(&source, &Progress::new()).unwrap().library;
    let replica = Replica::local(source.barcode, Arc::new(library)).unwrap();
    let client = Client::new(replica, Preferences::default());
    Harness::new(vec2(800.0, 600.0), client, |ui, client| client.frame(ui))
}

/// What Ctrl+C puts on the clipboard.
fn copied(game: &mut Harness<Client>) -> Option<String> {
    game.send(Event::Modifiers(Modifiers::CTRL));
    game.send(Event::Key {
        key: Key::C,
        pressed: true,
        repeat: false,
    });
    game.frame();
    game.ui.output().copied.clone()
}

#[test]
fn a_range_of_lines_is_copied_whole_however_it_wraps() {
    let scratch = Scratch::empty();
    let mut game = game(&scratch);
    let long = "long ".repeat(60);
    let message = format!("before\nfirst\n{long}\nlast\nafter");
    game.state.game().console.add(Severity::Info, "", &message);
    game.press("backquote");
    game.click("first");
    game.send(Event::Modifiers(Modifiers::SHIFT));
    game.click("last");
    assert_eq!(copied(&mut game), Some(format!("first\n{long}\nlast")));
}

#[test]
fn a_line_from_another_thread_wakes_the_window() {
    // A process has one logger, which would speak into the other tests' games.
    let alone = Command::new(std::env::current_exe().unwrap())
        .args(["--ignored", "logging_alone_in_a_process"])
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&alone.stdout);
    assert!(said.contains("1 passed; 0 failed"), "{said}");
}

#[test]
#[ignore = "run by a_line_from_another_thread_wakes_the_window"]
fn logging_alone_in_a_process() {
    let logger = env_logger::Builder::new().build();
    dh_engine::log_to_console(logger, log::LevelFilter::Error).unwrap();
    let scratch = Scratch::empty();
    let mut game = game(&scratch);
    let wakes = Arc::new(AtomicUsize::new(0));
    let counter = wakes.clone();
    game.ui.set_waker(Waker::new(move || {
        counter.fetch_add(1, Ordering::Relaxed);
    }));
    game.press("escape");

    let flood = || (0..6_000).for_each(|line| log::warn!(target: "dh::bake", "line {line}"));
    std::thread::spawn(flood).join().unwrap();
    assert_eq!(wakes.load(Ordering::Relaxed), 1);
    game.press("escape");
    game.press("backquote");
    assert_eq!(game.state.game().console.count(Severity::Warning), 5_000);
    assert!(game.shows("[bake] line 5999"));
}

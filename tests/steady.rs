//! A steady frame of the editor allocates nothing, and an idle editor wants no frames.

use std::alloc::{GlobalAlloc, Layout, System};
use std::backtrace::Backtrace;
use std::cell::{Cell, RefCell};

use glam::Vec2;
use halcyon::Event;

use crate::frames::Stepped;
use crate::harness::{QUAY, Scratch};

thread_local! {
    static WATCHING: Cell<bool> = const { Cell::new(false) };
    static CULPRIT: RefCell<Option<Backtrace>> = const { RefCell::new(None) };
}

struct Watchful;

// SAFETY: every call goes to the system allocator. The watch is off before the backtrace allocates.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Watchful {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if WATCHING.replace(false) {
            CULPRIT.set(Some(Backtrace::force_capture()));
        }
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Watchful = Watchful;

/// The pointer crosses the Hierarchy, the world and the Inspector.
fn sweep(game: &mut Stepped) {
    for step in 0..80 {
        let pointer = Vec2::new(10.0 * step as f32, 110.0 + 2.0 * step as f32);
        game.host.send(Event::PointerMoved(pointer));
        game.frames(1);
    }
}

fn check(lines: &[&str]) {
    let scratch = Scratch::with_map(QUAY);
    let mut game = Stepped::edit(&scratch);
    // Nothing is drawn here, so a draft of the picture would never come to rest.
    game.run("set client.softwareDraftRows 0");
    lines.iter().for_each(|line| game.run(line));
    // The first sweeps grow the buffers, and may meet an answer from another thread.
    let mut culprit = None;
    for _ in 0..8 {
        WATCHING.set(true);
        sweep(&mut game);
        WATCHING.set(false);
        culprit = CULPRIT.take();
        if culprit.is_none() {
            break;
        }
    }
    if let Some(culprit) = culprit {
        panic!("a steady frame allocated:\n{culprit}");
    }

    game.host.send(Event::PointerLeft);
    let mut rests = |_| game.host.frame(&mut game.client, 1.0).next_frame.is_none();
    assert!(
        (0..60).any(&mut rests),
        "the editor keeps asking for frames"
    );
}

#[test]
fn with_nothing_selected() {
    check(&[]);
}

#[test]
fn with_an_edited_box() {
    check(&["editor.select bale", "scene.transform bale 2 1 -1"]);
}

#[test]
fn with_a_light() {
    check(&["editor.create dh.light 2 2 -1"]);
}

#[test]
fn with_everything_selected() {
    check(&["editor.selectAll"]);
}

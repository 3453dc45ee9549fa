//! A steady frame allocates nothing, and an idle window wants no frames.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use halcyon::{Card, Event, Harness, Label, Mark, Rect, Row, Style, Ui, icons, vec2};

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call goes straight to the system allocator; the count is a plain thread-local cell.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// How many times `work` allocates on this thread.
pub(crate) fn allocations(work: impl FnOnce()) -> usize {
    let before = ALLOCATIONS.get();
    work();
    ALLOCATIONS.get() - before
}

#[derive(Default)]
struct Editor {
    number: u32,
    divider: f32,
    checked: bool,
}

fn describe(ui: &mut Ui, editor: &mut Editor) {
    ui.bar(|ui| {
        ui.menu("File", |ui| ui.menu_item("Save"));
        ui.icon_button(icons::PLAY, "Play");
    });
    let mut right = Rect::new(0.0, 30.0, 900.0, 870.0);
    let left = right.cut_left(300.0 + editor.divider);
    ui.container(Style::column().at(left), |ui| {
        ui.list("objects", 1_000_000, |ui, index| {
            let marks = [Mark::new(icons::EYE).button("Hide")];
            ui.add(
                Row::new(format_args!("object {index:06}"))
                    .fold(Some(true))
                    .icon(icons::CUBE)
                    .marks(&marks),
            );
        });
    });
    ui.container(Style::column().at(right), |ui| {
        ui.scroll(|ui| {
            Card::new("Transform").show(ui, |ui| {
                ui.checkbox(&mut editor.checked, "Static");
                for row in 0..30 {
                    ui.row(|ui| {
                        ui.button("Reset");
                        for axis in 1..4 {
                            let number = (editor.number * axis * 7 + row) % 1500;
                            ui.add(
                                Label::new(format_args!("{number}")).style(Style::new().grow(1.0)),
                            );
                        }
                    });
                }
            });
        });
    });
}

/// Warms up with `step`, then checks that going on with it allocates nothing and changes the picture.
fn check(step: impl Fn(&mut Harness<Editor>, u32)) {
    assert_eq!(allocations(|| drop(std::hint::black_box(Box::new(1)))), 1);
    let mut harness = Harness::new(vec2(900.0, 900.0), Editor::default(), describe);
    harness.move_to(vec2(100.0, 400.0));
    let mut run = |frames: std::ops::Range<u32>| {
        let changed = frames.filter(|&frame| {
            step(&mut harness, frame);
            harness.frame();
            harness.ui.output().changed
        });
        changed.count()
    };
    run(0..300);
    assert_eq!(allocations(|| assert!(run(300..400) > 10)), 0);
}

#[test]
fn moving_the_pointer_allocates_nothing() {
    check(|harness, frame| {
        let position = vec2((frame % 50 * 17) as f32, (frame % 100 * 9) as f32);
        harness.send(Event::PointerMoved(position));
    });
}

#[test]
fn changing_every_number_allocates_nothing() {
    check(|harness, frame| harness.state.number = frame);
}

#[test]
fn dragging_a_divider_allocates_nothing() {
    check(|harness, frame| harness.state.divider = (frame % 100) as f32);
}

#[test]
fn scrolling_a_million_rows_allocates_nothing() {
    check(|harness, _| harness.send(Event::Scroll(vec2(0.0, -47.0))));
}

#[test]
fn an_idle_window_wants_no_frames_and_repeats_its_picture() {
    let mut harness = Harness::new(vec2(900.0, 900.0), Editor::default(), describe);
    harness.click("Static");
    let picture = harness.ui.paint_list().clone();
    harness.frame();
    assert_eq!(
        (harness.ui.output().next_frame, harness.ui.output().changed),
        (None, false)
    );
    assert!(*harness.ui.paint_list() == picture);
}

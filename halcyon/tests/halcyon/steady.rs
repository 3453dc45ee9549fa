//! A steady frame allocates nothing, and an idle window wants no frames.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use halcyon::dock::{Dock, Rules};
use halcyon::{
    Card, Event, Harness, Label, Mark, PointerButton, Rect, Row, ScalarCell, Style, Ui, icons, vec2,
};

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
    static LIVE_BYTES: Cell<isize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call goes straight to the system allocator; the count is a plain thread-local cell.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        LIVE_BYTES.set(LIVE_BYTES.get() + layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE_BYTES.set(LIVE_BYTES.get() - layout.size() as isize);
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

struct Editor {
    dock: Dock,
    number: f64,
    checked: bool,
}

fn editor() -> Harness<'static, Editor> {
    let editor = Editor {
        dock: Dock::new(Rules::new("h[0.4:objects+history,0.6:inspector]").unwrap()),
        number: 1.0,
        checked: false,
    };
    Harness::new(vec2(900.0, 900.0), editor, |ui, editor| {
        ui.bar(|ui| {
            ui.menu("File", |ui| ui.menu_item("Save"));
            ui.icon_button(icons::PLAY, "Play");
        });
        let mut host = |ui: &mut Ui, window: &str, _: Rect| match window {
            "inspector" => inspector(ui, editor.number, &mut editor.checked),
            _ => objects(ui),
        };
        let area = Rect::new(0.0, 30.0, 900.0, 870.0);
        editor.dock.show(ui, area, &mut host);
    })
}

fn objects(ui: &mut Ui) {
    ui.list("objects", 1_000_000, |ui, index| {
        let marks = [Mark::new(icons::EYE).button("Hide")];
        let name = format_args!("object {index}");
        let row = Row::new(name).fold(Some(true)).icon(icons::CUBE);
        ui.add(row.marks(&marks));
    });
}

/// Its rows hug their height, shrink, and squeeze their numbers to the floor, and its note wraps.
fn inspector(ui: &mut Ui, number: f64, checked: &mut bool) {
    ui.scroll(|ui| {
        Card::new("Transform").show(ui, |ui| {
            ui.checkbox(checked, "Static");
            ui.add(
                Label::new("A note that is long enough to wrap when the pane is narrow.").wrap(),
            );
            for _ in 0..24 {
                ui.row(|ui| {
                    ui.add(Label::new("Position").style(Style::new().width(120.0).shrink()));
                    ui.button("Reset");
                    for (axis, factor) in [0.01, -1.0, 10.0].into_iter().enumerate() {
                        ui.add(ScalarCell::new(number * factor).axis(axis));
                    }
                });
            }
        });
    });
}

/// Warms up with `step`, then checks that going on with it allocates nothing and changes the picture.
fn check(mut harness: Harness<Editor>, step: impl Fn(&mut Harness<Editor>, u32)) {
    assert_eq!(allocations(|| drop(std::hint::black_box(Box::new(1)))), 1);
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
    check(editor(), |harness, frame| {
        // The counted frames reach rows that the pointer has not yet been over.
        let position = vec2((frame * 67 % 900) as f32, (frame * 2 + 60) as f32);
        harness.send(Event::PointerMoved(position));
    });
}

#[test]
fn changing_every_number_allocates_nothing_though_it_gains_digits() {
    check(editor(), |harness, frame| {
        let factor = if frame < 300 { 0.37 } else { 51.37 };
        harness.state.number = f64::from(frame) * factor;
    });
}

#[test]
fn dragging_a_divider_allocates_nothing() {
    let mut harness = editor();
    let edge = |harness: &Harness<Editor>| harness.state.dock.body_rect("objects").unwrap().max.x;
    let start = edge(&harness);
    harness.move_to(vec2(start + 1.0, 400.0));
    harness.send(Event::Button {
        button: PointerButton::Primary,
        pressed: true,
    });
    harness.frame();
    check(harness, |harness, frame| {
        let travel = |frame: u32| (frame % 100 * 3) as f32;
        assert!((edge(harness) - start - travel(frame)).abs() <= 1.0);
        let position = vec2(start + 1.0 + travel(frame + 1), 400.0);
        harness.send(Event::PointerMoved(position));
    });
}

#[test]
fn scrolling_a_million_rows_allocates_nothing() {
    let mut harness = editor();
    harness.move_to(vec2(100.0, 400.0));
    check(harness, |harness, _| {
        harness.send(Event::Scroll(vec2(0.0, -47.0)));
    });
}

#[test]
fn an_idle_window_wants_no_frames_and_repeats_its_picture() {
    let mut harness = editor();
    harness.click("Static");
    let picture = harness.ui.paint_list().clone();
    harness.frame();
    assert_eq!(
        (harness.ui.output().next_frame, harness.ui.output().changed),
        (None, false)
    );
    assert!(*harness.ui.paint_list() == picture);
}

#[test]
fn a_large_canvas_that_comes_and_goes_leaves_no_buffer_in_each_place_that_it_had() {
    // In each round one more node goes before it, and takes the place that it had in the last.
    let mut harness = Harness::new(vec2(400.0, 400.0), None, |ui, round: &mut Option<usize>| {
        let Some(round) = *round else { return };
        for index in 0..=round {
            let place = Rect::new(0.0, 0.0, 300.0, 300.0);
            ui.keyed(index).canvas(Style::new().at(place), |painter| {
                for _ in 0..if index == round { 2000 } else { 0 } {
                    painter.fill(place, 0.0, halcyon::Color::WHITE);
                }
            });
        }
    });
    let live = [0..10, 10..60].map(|rounds| {
        for shown in rounds.flat_map(|round| [None, Some(round)]) {
            harness.state = shown;
            harness.frame();
        }
        assert!(harness.ui.paint_list().primitives.len() >= 2000);
        LIVE_BYTES.get()
    });
    // Fifty such drawings are over 6 MB.
    assert!(live[1] - live[0] < 1 << 20, "{live:?}");
}

#[test]
fn long_labels_that_pass_through_every_place_leave_no_room_there_and_change_no_picture() {
    // In each round, the next ten of a thousand new labels are long.
    let describe = |ui: &mut Ui, round: &mut Option<usize>| {
        let Some(round) = *round else { return };
        for index in 0..1000 {
            let text = "word ".repeat(if index / 10 == round { 100 } else { 1 });
            ui.keyed(index).add(Label::new(&text));
        }
    };
    let size = vec2(400.0, 400.0);
    let mut harness = Harness::new(size, None, describe);
    let mut show = |round| {
        for shown in [None, Some(round)] {
            harness.state = shown;
            harness.frame();
        }
        let drawn = harness.ui.paint_list().primitives.iter();
        let drawn = drawn.filter(|it| !it.bounds.is_empty());
        let drawn: Vec<Rect> = drawn.map(|it| it.bounds).collect();
        (LIVE_BYTES.get(), drawn)
    };
    let (start, picture) = show(0);
    assert!(picture.len() > 100);
    for round in 1..100 {
        // The glyphs of a thousand long labels are 14 MB.
        let grown = show(round).0 - start;
        assert!(grown < 2 << 20, "{grown} bytes in round {round}");
    }
    assert!(show(0).1 == picture);
}

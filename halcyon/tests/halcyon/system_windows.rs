//! Further windows of the operating system, declared from a frame.

use halcyon::{Chord, Harness, Key, PointerButton, SystemWindow, Theme, Vec2, vec2};

#[derive(Default)]
struct Notes {
    closed: bool,
    text: String,
    undone: u32,
    saved: u32,
}

fn notes() -> Harness<'static, Notes> {
    Harness::new(vec2(400.0, 300.0), Notes::default(), |ui, notes| {
        notes.undone += u32::from(ui.shortcut(Chord::ctrl(Key::Z)));
        notes.saved += u32::from(ui.take_key(Chord::ctrl(Key::S)));
        if !notes.closed {
            let window = SystemWindow::new("notes", "Notes").show(ui, |ui| {
                assert!(!ui.supports_system_windows());
                ui.text_field(&mut notes.text);
                if ui.button("Copy").clicked() {
                    ui.copy("copied");
                }
            });
            notes.closed = window.unwrap().close_requested;
        }
    })
}

#[test]
fn it_lives_while_it_is_shown() {
    let mut harness = notes();
    assert!(!harness.shows("Copy"));
    harness.enter("Notes").request_close();
    assert!(harness.shows("Copy"));
    harness.frame();
    harness.settle();
    assert!(harness.state.closed && harness.ui.system_windows().is_empty());
}

#[test]
fn it_has_its_own_caret_and_hands_on_only_the_shortcuts_that_it_does_not_take() {
    let mut harness = notes();
    harness.enter("Notes");
    harness.press("ctrl+z");
    assert_eq!(harness.state.undone, 1);
    assert!(!harness.ui.input().key_down(Key::Z));

    harness.click_at(vec2(50.0, 10.0), PointerButton::Primary);
    harness.type_text("crate");
    assert!(harness.enter("Notes").ui().output().ime.is_some());
    assert_eq!(harness.ui.output().ime, None);
    harness.press("ctrl+s");
    harness.press("ctrl+z");
    assert_eq!((harness.state.undone, harness.state.saved), (1, 1));
}

#[test]
fn it_follows_the_theme_and_works_while_the_main_window_has_no_size() {
    let mut harness = notes();
    let mut theme = Theme::default();
    theme.radius = 9.0;
    harness.ui.set_theme(theme);
    harness.resize(Vec2::ZERO, 1.0);
    harness.enter("Notes");
    harness.click_at(vec2(50.0, 10.0), PointerButton::Primary);
    harness.type_text("crate");
    harness.press("enter");
    assert_eq!(harness.state.text, "crate");
    assert_eq!(harness.enter("Notes").ui().theme().radius, 9.0);
}

#[test]
fn a_size_that_is_no_number_opens_a_window_all_the_same() {
    let mut harness = Harness::new(vec2(400.0, 300.0), (), |ui, ()| {
        let size = vec2(f32::NAN, f32::INFINITY);
        SystemWindow::new(0, "Odd")
            .size(size)
            .show(ui, |ui| ui.label("Text"));
    });
    assert_eq!(harness.enter("Odd").size(), vec2(1.0, 8192.0));
}

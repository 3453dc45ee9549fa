//! Labels that are selected, copied and cut short.

use halcyon::{App, Chord, Key, Label, Role, Style, Ui, vec2};

use crate::typist::Typist;

const PATH: &str = "pallets/core/maps courtyard with a very long name";

#[derive(Default)]
struct Page {
    wraps: bool,
    own_copies: u32,
}

impl App for Page {
    fn frame(&mut self, ui: &mut Ui) {
        self.own_copies += u32::from(ui.shortcut(Chord::ctrl(Key::C)));
        let label = Label::new(PATH)
            .selectable()
            .style(Style::new().width(120.0));
        ui.add(if self.wraps { label.wrap() } else { label });
        ui.label("Short");
    }
}

#[test]
fn a_selectable_label_is_selected_by_word_by_drag_and_whole() {
    let mut typist = Typist::new(Page::default());
    (0..2).for_each(|_| typist.click_at(vec2(50.0, 8.0)));
    assert_eq!(typist.copy().as_deref(), Some("core"));
    typist.press("ctrl+a");
    assert_eq!(typist.copy().as_deref(), Some(PATH));

    typist.move_to(vec2(0.5, 8.0));
    typist.button(true);
    typist.move_to(vec2(200.0, 8.0));
    typist.button(false);
    assert_eq!(typist.copy().as_deref(), Some(PATH));
    assert_eq!(typist.app.own_copies, 0);

    typist.press("escape");
    assert_eq!((typist.copy(), typist.app.own_copies), (None, 1));
}

#[test]
fn a_selection_runs_across_wrapped_lines() {
    let mut typist = Typist::new(Page {
        wraps: true,
        ..Page::default()
    });
    typist.move_to(vec2(0.5, 8.0));
    typist.button(true);
    typist.move_to(vec2(55.0, 24.0));
    typist.button(false);
    assert_eq!(
        typist.copy().as_deref(),
        Some("pallets/core/maps courtyard")
    );
}

#[test]
fn only_a_label_that_was_cut_shows_its_text_as_a_tooltip() {
    for (wraps, label, tooltip) in [
        (false, PATH, Some(PATH)),
        (false, "Short", None),
        (true, PATH, None),
    ] {
        let mut typist = Typist::new(Page {
            wraps,
            ..Page::default()
        });
        typist.move_to(typist.rect(label).center());
        typist.host.frame(&mut typist.app, 2.0);
        let mut widgets = typist.host.ui().widgets();
        let shown = widgets.find(|widget| widget.role == Role::Tooltip);
        assert_eq!(shown.map(|widget| widget.label), tooltip);
    }
}

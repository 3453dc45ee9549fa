//! The text field, through real input events.

use halcyon::{App, Event, Ime, Key, Role, TextField, Ui, vec2};

use crate::typist::Typist;

/// A name that takes only what is committed, a bound search, and a prompt.
#[derive(Default)]
struct Form {
    name: String,
    search: String,
    line: String,
    log: Vec<String>,
}

impl App for Form {
    fn frame(&mut self, ui: &mut Ui) {
        let name = ui.add(TextField::new(&self.name).label("Name"));
        self.log.extend(name.began().then(|| "began".into()));
        self.log
            .extend(name.changed().map(|text| format!("changed {text}")));
        self.log
            .extend(name.cancelled().then(|| "cancelled".into()));
        if let Some(text) = name.committed() {
            self.log.push(format!("committed {text}"));
            self.name = text.to_owned();
        }
        ui.add(TextField::bound(&mut self.search).placeholder("Search"));
        let prompt = ui.add(
            TextField::bound(&mut self.line)
                .label("Prompt")
                .keep_focus(),
        );
        if let Some(line) = prompt.submitted() {
            self.log.push(format!("ran {line}"));
            self.line.clear();
        }
        if ui.shortcut(Key::Delete) {
            self.log.push("shortcut".into());
        }
    }
}

fn editing(name: &str) -> Typist<Form> {
    let name = name.to_owned();
    let mut typist = Typist::new(Form {
        name,
        ..Form::default()
    });
    typist.click("Name");
    typist
}

/// Presses the keys with the caret at the end of `before`, and types a bar to show the selection.
#[track_caller]
fn check(before: &str, keys: &str, after: &str) {
    let mut typist = editing(before);
    typist.press("end");
    typist.press(keys);
    typist.write("|");
    assert_eq!(typist.value("Name"), after);
}

#[test]
fn an_edit_begins_changes_and_is_committed_once() {
    let mut typist = editing("Cr");
    typist.write("ate");
    typist.press("enter enter");
    assert_eq!(
        typist.app.log,
        ["began", "changed Crate", "committed Crate"]
    );
    let widget = typist.host.ui().find("Name").unwrap();
    assert_eq!(
        (widget.role, widget.value, widget.focused),
        (Role::TextInput, "Crate", false)
    );
}

#[test]
fn leaving_by_click_or_tab_commits() {
    let mut typist = editing("a");
    typist.write("b");
    typist.click("Search");
    typist.press("shift+tab");
    assert_eq!(typist.app.name, "ab");
    typist.write("c");
    typist.press("tab");
    typist.write("d");
    assert_eq!((&*typist.app.name, &*typist.app.search), ("c", "d"));
}

#[test]
fn escape_puts_back_the_old_text() {
    let mut typist = editing("a");
    typist.write("b");
    typist.press("escape");
    assert_eq!(
        typist.app.log,
        ["began", "changed ab", "changed a", "cancelled"]
    );
    typist.app.search = "old".into();
    typist.click("Search");
    typist.write("er");
    assert_eq!(typist.app.search, "older");
    typist.press("escape");
    assert_eq!(typist.app.search, "old");
}

#[test]
fn an_untouched_field_follows_its_value_and_writes_nothing_back() {
    let mut typist = editing("Crate");
    typist.press("left shift+home");
    typist.app.name = "Barrel".into();
    typist.settle();
    assert_eq!(typist.value("Name"), "Barrel");
    typist.click("Search");
    assert!(typist.app.log.is_empty());
}

#[test]
fn a_change_from_outside_does_not_take_away_what_was_typed() {
    let mut typist = editing("a");
    typist.write("b");
    typist.app.name = "peer".into();
    typist.press("enter");
    assert_eq!(typist.app.name, "ab");
}

#[test]
fn the_caret_moves_and_erases_by_grapheme_and_word() {
    check("ae\u{301}", "left", "a|e\u{301}");
    check("a👩‍🚀", "backspace", "a|");
    check("🇫🇷🇩🇪", "home delete", "|🇩🇪");
    check(
        "core:maps/old_town",
        "ctrl+left ctrl+left",
        "core:|maps/old_town",
    );
    check("one  two", "home ctrl+right", "one|  two");
    check("one two", "ctrl+backspace", "one |");
    check("one two", "home ctrl+delete", "| two");
    check("one two", "ctrl+shift+left shift+left", "one|");
    check("one two", "ctrl+shift+left left", "one |two");
    check("", "left right backspace delete ctrl+z", "|");
    check("سلم", "right", "سل|م");
}

#[test]
fn the_clipboard_carries_text_and_a_paste_stays_on_one_line() {
    check("one two", "ctrl+shift+left ctrl+x home ctrl+v", "two|one ");
    check("ab", "ctrl+a ctrl+c end shift+insert", "abab|");
    let mut typist = editing("");
    typist.send([
        Event::Paste("a\r\nb\tc\0\n".into()),
        Event::Paste("x".repeat(70_000)),
    ]);
    assert_eq!(typist.value("Name"), "a b c");
}

#[test]
fn undo_takes_back_a_word_at_a_time_and_shortcuts_stand_down() {
    let mut typist = editing("");
    typist.write("old stone wall");
    typist.press("delete ctrl+z");
    assert_eq!(typist.value("Name"), "old stone ");
    typist.press("ctrl+z ctrl+z ctrl+z ctrl+shift+z");
    assert_eq!(typist.value("Name"), "old ");
    assert!(!typist.app.log.contains(&"shortcut".into()));
    typist.press("escape delete");
    assert_eq!(typist.app.log.last().unwrap(), "shortcut");
}

#[test]
fn the_mouse_places_the_caret_and_selects() {
    let after = |gesture: &dyn Fn(&mut Typist<Form>)| {
        let mut typist = editing("mmm mmm mmm");
        gesture(&mut typist);
        typist.write("|");
        typist.value("Name").to_owned()
    };
    // Each letter is about ten and a half pixels wide, and the text starts five pixels in.
    let (first, second) = (vec2(16.0, 10.0), vec2(51.0, 10.0));
    assert_eq!(after(&|typist| typist.click_at(first)), "m|mm mmm mmm");
    let clicks = |count| after(&|typist| (0..count).for_each(|_| typist.click_at(second)));
    assert_eq!(clicks(2), "mmm | mmm");
    assert_eq!(clicks(3), "|");
    let dragged = after(&|typist| {
        typist.move_to(second);
        typist.button(true);
        typist.move_to(first);
        typist.button(false);
    });
    assert_eq!(dragged, "m|mm mmm");
}

#[test]
fn an_input_method_owns_the_keys_while_it_composes() {
    let preedit = |text: &str| {
        Event::Ime(Ime::Preedit {
            text: text.into(),
            cursor: None,
        })
    };
    let mut typist = editing("a");
    let caret = typist.host.ui().output().ime.unwrap();
    typist.send([preedit("もん")]);
    assert!(typist.host.ui().output().ime.unwrap().min.x > caret.min.x);
    typist.press("backspace enter escape");
    assert_eq!(typist.value("Name"), "aもん");
    assert!(typist.app.log.is_empty());
    typist.send([preedit(""), Event::Ime(Ime::Commit("門".into()))]);
    typist.press("enter");
    assert_eq!(typist.app.name, "a門");
    assert_eq!(typist.host.ui().output().ime, None);
}

#[test]
fn long_text_scrolls_to_keep_the_caret_in_view() {
    let mut typist = editing(&"long text ".repeat(30));
    for (key, edge) in [("end", 295.0), ("home", 5.0)] {
        typist.press(key);
        let caret = typist.host.ui().output().ime.unwrap();
        assert!((caret.min.x - edge).abs() < 1.5, "{key}: {caret:?}");
    }
}

#[test]
fn a_prompt_keeps_the_caret_and_takes_a_line_from_outside() {
    let mut typist = editing("");
    typist.click("Prompt");
    let enter = Event::Key {
        key: Key::Enter,
        pressed: true,
        repeat: false,
    };
    typist.send([Event::Text("one".into()), enter, Event::Text("t".into())]);
    assert_eq!(typist.value("Prompt"), "t");
    typist.app.line = "two".into();
    typist.write("!");
    typist.press("enter");
    assert_eq!(typist.app.log, ["ran one", "ran two!"]);
}

#[test]
fn the_caret_blinks_for_five_seconds_and_then_rests_in_sight() {
    let mut typist = editing("a");
    for _ in 0..2 {
        typist.press("end");
        let quads = |typist: &Typist<Form>| typist.host.ui().paint_list().primitives.clone();
        let (lit, start) = (quads(&typist), typist.host.time());
        let mut shown = Vec::new();
        while let Some(wait) = typist.host.ui().output().next_frame {
            typist.host.frame(&mut typist.app, wait.as_secs_f64());
            shown.push(quads(&typist) == lit);
            assert!(typist.host.time() - start < 5.1);
        }
        assert_eq!(shown, [false, true].repeat(5));
    }
}

#[test]
fn arrows_follow_the_screen_through_arabic_latin_and_digits() {
    for text in ["ab سلم 12 cd", "سلم ab 12 عرب", "12 سلم 34"] {
        let mut typist = editing(text);
        let count = text.chars().count();
        typist.press(&vec!["left"; count].join(" "));
        let mut places = Vec::new();
        for _ in 0..=count {
            places.push(typist.host.ui().output().ime.unwrap().min.x);
            typist.press("right");
        }
        assert!(places.is_sorted_by(|a, b| *a <= b + 0.1), "{places:?}");
        places.dedup_by(|a, b| (*a - *b).abs() < 0.1);
        assert!(places.len() >= count - 2, "{text}: {places:?}");
    }
    check("سلم", "right shift+right", "س|م");
    check(
        "ab سلم 12",
        "backspace backspace backspace backspace",
        "ab سل|",
    );
}

/// A search whose Enter opens a form, later in the same frame.
#[derive(Default)]
struct Relay {
    search: String,
    address: Option<String>,
}

impl App for Relay {
    fn frame(&mut self, ui: &mut Ui) {
        let mut opens = false;
        if self.address.is_none() {
            let search = ui.add(TextField::bound(&mut self.search).label("Search"));
            opens = search.submitted().is_some();
            self.address = opens.then(|| "home".to_owned());
        }
        if let Some(address) = &mut self.address {
            ui.row(|ui| ui.add(TextField::bound(address).label("Address").focus(opens)));
        }
    }
}

#[test]
fn keys_that_pile_up_behind_a_slow_frame_go_to_one_field() {
    let mut typist = Typist::new(Relay::default());
    typist.click("Search");
    let enter = Event::Key {
        key: Key::Enter,
        pressed: true,
        repeat: false,
    };
    typist.send([Event::Text("host".to_owned()), enter]);
    assert_eq!(typist.app.search, "host");
    assert_eq!(typist.app.address.as_deref(), Some("home"));
}

//! The text area, through real input events.

use halcyon::{App, Event, Ime, PrimitiveKind, Rect, Style, TextArea, Ui, Vec2, vec2};

use crate::typist::Typist;

/// Twenty monospaced characters wide and five rows high.
struct Notes {
    text: String,
    make: fn(TextArea) -> TextArea,
    log: Vec<&'static str>,
}

impl App for Notes {
    fn frame(&mut self, ui: &mut Ui) {
        let width = ui.theme().mono.size * 0.6 * 20.0 + 17.0;
        let area = TextArea::bound(&mut self.text).label("Notes").mono();
        let area = ui.add((self.make)(area.style(Style::new().width(width))));
        self.log.extend(area.began().then_some("began"));
        self.log.extend(area.committed().map(|_| "committed"));
        self.log.extend(area.cancelled().then_some("cancelled"));
        ui.button("Elsewhere");
    }
}

fn editing_with(text: &str, make: fn(TextArea) -> TextArea) -> Typist<Notes> {
    let (text, log) = (text.to_owned(), Vec::new());
    let mut typist = Typist::new(Notes { text, make, log });
    typist.press("tab");
    typist
}

fn editing(text: &str) -> Typist<Notes> {
    editing_with(text, |area| area)
}

/// Presses the keys with the caret at the start of `before`, and types a bar to show the selection.
#[track_caller]
fn check(before: &str, keys: &str, after: &str) {
    let mut typist = editing(before);
    typist.press(keys);
    typist.write("|");
    assert_eq!(typist.app.text, after);
}

fn caret(typist: &Typist<Notes>) -> Rect {
    typist.host.ui().output().ime.unwrap()
}

fn caret_is_in_view(typist: &Typist<Notes>) -> bool {
    let (area, caret) = (typist.rect("Notes"), caret(typist));
    area.union(caret) == area
}

fn numbered(lines: usize) -> String {
    (0..lines).map(|line| format!("line {line}\n")).collect()
}

/// The line that three presses at `point` select.
fn line_at(typist: &mut Typist<Notes>, point: Vec2) -> String {
    typist.host.frame(&mut typist.app, 1.0);
    (0..3).for_each(|_| typist.click_at(point));
    typist.copy().unwrap_or_default()
}

#[test]
fn up_and_down_remember_the_column() {
    check(
        "abcdef\nx\n\nabcdef",
        "end left down down down",
        "abcdef\nx\n\nabcde|f",
    );
    check(
        "abcdef\nxy\nabcdef",
        "end down left down",
        "abcdef\nxy\na|bcdef",
    );
    check("ab\ncd", "right up", "|ab\ncd");
    check("ab\ncd", "down down", "ab\ncd|");
    check("ab\ncd", "right shift+down", "a|d");
}

#[test]
fn keys_move_by_the_rows_of_wrapped_text() {
    let text = "one two three four five six";
    check(text, "down", "one two three four |five six");
    check(text, "ctrl+end home", "one two three four |five six");
    check(text, "end home", "|one two three four five six");
    let unbroken = "abcdefghijklmnopqrstuvwxyz";
    check(unbroken, "end", "abcdefghijklmnopqrst|uvwxyz");
    let mut typist = editing(unbroken);
    let top = caret(&typist).min.y;
    typist.press("end");
    assert_eq!(caret(&typist).min.y, top);
    typist.press("right");
    assert!(caret(&typist).min.y > top);
}

#[test]
fn arrows_and_erasing_cross_line_ends_of_either_kind() {
    check("a\nb", "right right", "a\n|b");
    check("a\r\nb", "down left", "a|\r\nb");
    check("a\r\nb", "down backspace", "a|b");
    check("a\r\nb", "end enter", "a\r\n|\r\nb");
    check("one\n\ntwo", "end ctrl+right", "one\n\ntwo|");
    check("שלום\nאב", "end left left", "שלום\nא|ב");
}

#[test]
fn an_edit_is_committed_by_leaving_or_ctrl_enter_and_escape_can_be_undone() {
    let mut typist = editing("a");
    typist.press("enter ctrl+enter tab enter");
    typist.click("Elsewhere");
    assert_eq!(typist.app.text, "\n\na");
    assert_eq!(typist.app.log, ["began", "committed", "began", "committed"]);

    let mut typist = editing("a");
    typist.write("draft");
    typist.press("escape");
    assert_eq!(typist.app.text, "a");
    assert_eq!(typist.app.log, ["began", "cancelled"]);
    typist.press("tab ctrl+z");
    assert_eq!(typist.app.text, "drafta");
}

#[test]
fn an_untouched_area_follows_its_value_and_writes_nothing_back() {
    let mut typist = editing(&numbered(50));
    typist.press("ctrl+end shift+up");
    typist.app.text = "é".into();
    typist.settle();
    assert_eq!(typist.value("Notes"), "é");
    assert!(caret_is_in_view(&typist));
    typist.click("Elsewhere");
    assert!(typist.app.log.is_empty());
}

#[test]
fn a_paste_keeps_its_lines_and_a_read_only_area_only_copies() {
    let paste = || [Event::Paste("a\r\n\tb\0\n".into())];
    let mut typist = editing("");
    typist.send(paste());
    assert_eq!(typist.app.text, "a\n\tb\n");

    let mut typist = editing_with("a\nb", |area| area.read_only(true));
    typist.press("enter delete ctrl+a ctrl+x");
    typist.write("c");
    typist.send(paste());
    assert_eq!(typist.copy().as_deref(), Some("a\nb"));
    assert!(typist.app.log.is_empty());
}

#[test]
fn an_input_method_owns_the_keys_while_it_composes() {
    let mut typist = editing("a\nb");
    typist.press("end");
    let (text, cursor) = ("もん".into(), None);
    typist.send([Event::Ime(Ime::Preedit { text, cursor })]);
    typist.press("enter backspace down ctrl+enter escape");
    assert_eq!(typist.value("Notes"), "aもん\nb");
    assert!(typist.app.log.is_empty());
    typist.send([Event::Ime(Ime::Commit("門".into()))]);
    assert_eq!(typist.app.text, "a門\nb");
}

#[test]
fn the_pointer_selects_by_word_and_line_and_scrolls_past_the_edge() {
    let mut typist = editing(&numbered(100));
    let row = |index: f32| vec2(12.0, 10.0 + 15.5 * index);
    typist.click_at(row(0.0));
    typist.button(true);
    typist.move_to(row(1.0));
    typist.button(false);
    assert_eq!(typist.copy().unwrap(), "line 0\nline");
    assert_eq!(line_at(&mut typist, row(2.0)), "line 2\n");

    typist.move_to(vec2(5.0, 10.0));
    typist.button(true);
    typist.move_to(vec2(100.0, 190.0));
    for _ in 0..30 {
        typist.host.frame(&mut typist.app, 0.05);
    }
    typist.button(false);
    assert_eq!(typist.copy().unwrap(), numbered(100));
}

#[test]
fn ten_thousand_lines_scroll_with_the_caret_wheel_and_bar_and_draw_only_what_is_in_view() {
    let mut typist = editing(&numbered(10_000));
    let (area, top) = (typist.rect("Notes"), vec2(12.0, 10.0));
    for keys in ["pagedown pagedown", "ctrl+end", "pageup up up up up up up"] {
        typist.press(keys);
        assert!(caret_is_in_view(&typist), "{keys}");
        let drawn = typist.host.ui().paint_list().primitives.iter();
        let glyphs = drawn.filter(|quad| quad.kind == PrimitiveKind::Glyph);
        assert!((20..70).contains(&glyphs.count()));
    }
    assert_eq!(line_at(&mut typist, top), "line 9990\n");
    typist.send([Event::Wheel(vec2(0.0, 1e5))]);
    assert_eq!(line_at(&mut typist, top), "line 0\n");

    typist.move_to(vec2(area.max.x - 4.0, 6.0));
    typist.button(true);
    typist.move_to(vec2(area.max.x - 4.0, 190.0));
    typist.button(false);
    assert_eq!(line_at(&mut typist, top), "line 9996\n");
}

#[test]
fn an_unwrapped_area_scrolls_sideways() {
    let mut typist = editing_with(&"word ".repeat(40), |area| area.unwrapped());
    let top = caret(&typist).min.y;
    typist.press("end");
    assert!(caret_is_in_view(&typist));
    assert_eq!(caret(&typist).min.y, top);
}

#[test]
fn any_run_of_edits_keeps_the_caret_in_view_and_is_undone_whole() {
    let mut random = fastrand::Rng::with_seed(5);
    let keys = "left right up down shift+up shift+left shift+end home end pageup pagedown \
                ctrl+left ctrl+shift+right backspace delete ctrl+backspace enter ctrl+z ctrl+y";
    let keys: Vec<_> = keys.split(' ').collect();
    let pieces = ["a", "word ", "سلام 12", "e\u{301}", "門\n\n", &numbered(9)];
    for line_end in ["\n", "\r\n"].repeat(5) {
        let original = numbered(20).replace('\n', line_end);
        let mut typist = editing(&original);
        for _ in 0..150 {
            match random.u8(..4) {
                0 => typist.send([Event::Paste(random.choice(pieces).unwrap().into())]),
                _ => typist.press(random.choice(&keys).unwrap()),
            }
            assert_eq!(typist.value("Notes"), typist.app.text);
            assert!(caret_is_in_view(&typist), "{:?}", caret(&typist));
        }
        // What was laid out edit by edit must match the same text laid out at once.
        let mut fresh = editing(&typist.app.text);
        for keys in ["ctrl+home", "pagedown end", "pagedown down", "ctrl+end"] {
            typist.press(keys);
            fresh.press(keys);
            assert_eq!(caret(&typist), caret(&fresh));
        }
        typist.press(["ctrl+z"; 150].join(" ").as_str());
        assert_eq!(typist.app.text, original);
    }
}

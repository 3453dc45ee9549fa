//! What keys, the clipboard and an input method do to text under edit.

use super::buffer::EditKind;
use super::editing::{Editing, Exit, Lines};
use super::sheet::Row;
use crate::text::TextStyle;
use crate::{Chord, Event, Fonts, Ime, Key, Modifiers, Rect, Response, Ui, vec2};

/// An insertion that would make the text longer than this many bytes is refused.
const LONGEST_LINE: usize = 1 << 16;
const LONGEST_TEXT: usize = 1 << 24;

impl Editing {
    /// Acts on this frame's input. `area` is where the text lies in the window.
    ///
    /// One line has no use for Up and Down, which go to `step`.
    pub(crate) fn take_input(
        &mut self,
        ui: &mut Ui,
        response: &Response,
        (area, style): (Rect, TextStyle),
        mut step: impl FnMut(&mut Self, Chord),
    ) -> Option<Exit> {
        if !response.has_focus() {
            self.compose(Ime::Commit(String::new()));
            return Some(Exit::Left);
        }
        self.lay_out(ui, area, style);
        if self.composition.is_empty() {
            self.follow_pointer(ui, response, area);
        }
        if !ui.is_typing_into(response.id) {
            return None;
        }
        let mut index = 0;
        while let Some((event, modifiers)) = ui.input().events().get(index).cloned() {
            let (composing, one_line) = (!self.composition.is_empty(), self.lines == Lines::One);
            match event {
                Event::Key {
                    key, pressed: true, ..
                } => match (key, Chord { modifiers, key }) {
                    (Key::Enter, _) if !(one_line || composing || modifiers.ctrl()) => {
                        self.insert("\n", EditKind::Typing);
                        if ui.take_key(Chord { modifiers, key }) {
                            continue;
                        }
                    }
                    (Key::Enter | Key::Escape, chord) if ui.take_key(chord) => match key {
                        _ if composing => continue,
                        Key::Enter => return Some(Exit::Enter),
                        _ => return Some(Exit::Escape),
                    },
                    _ if composing => {}
                    (Key::Up | Key::Down, chord) if one_line => step(self, chord),
                    _ => self.press(ui, key, modifiers),
                },
                Event::Text(text) if !composing => self.insert(&text, EditKind::Typing),
                Event::Paste(text) if !composing && one_line => {
                    self.insert(text.trim_end_matches(['\r', '\n']), EditKind::Whole);
                }
                Event::Paste(text) if !composing => self.insert(&text, EditKind::Whole),
                Event::Ime(step) if !self.read_only => self.compose(step),
                _ => {}
            }
            index += 1;
        }
        None
    }

    fn press(&mut self, ui: &mut Ui, key: Key, modifiers: Modifiers) {
        self.update_sheet();
        let (ctrl, shift) = (modifiers.ctrl() && !modifiers.alt(), modifiers.shift());
        if let Some(to) = self.destination(ui.fonts_mut(), key, modifiers) {
            self.buffer.move_to(to, shift);
            self.stirred = true;
            return;
        }
        let selection = self.buffer.selection();
        match key {
            Key::A if ctrl => return self.buffer.select_all(),
            Key::C | Key::Insert if ctrl && !selection.is_empty() => {
                return ui.copy(&self.text()[selection]);
            }
            _ if self.read_only => return,
            Key::Z if ctrl && !shift => self.buffer.undo(),
            Key::Z | Key::Y if ctrl => self.buffer.redo(),
            Key::X if ctrl => self.cut(ui),
            Key::Delete if shift && !selection.is_empty() => self.cut(ui),
            Key::Backspace | Key::Delete => {
                let forwards = key == Key::Delete;
                self.buffer.erase(if modifiers.ctrl() || modifiers.alt() {
                    self.buffer.word_boundary(forwards)
                } else {
                    self.buffer.grapheme_boundary(forwards)
                });
            }
            _ => return,
        }
        (self.stirred, self.column) = (true, None);
    }

    /// Where a key takes the caret, if it is one that does.
    fn destination(&mut self, fonts: &mut Fonts, key: Key, modifiers: Modifiers) -> Option<usize> {
        let (row, caret) = self.caret(fonts);
        let whole = modifiers.ctrl() || self.lines == Lines::One;
        let height = self.sheet.line_height();
        let page = ((self.view.size.y / height) as isize - 1).max(1);
        let place = match key {
            Key::Left | Key::Right => self.beside(fonts, key == Key::Right, modifiers),
            Key::Home if whole => self.place_of(fonts, 0),
            Key::End if whole => self.place_of(fonts, self.text().len()),
            Key::Home => (row, self.sheet.row_bytes(fonts, row).start),
            Key::End => (row, self.sheet.row_bytes(fonts, row).end),
            Key::Up => return Some(self.down(fonts, (row, caret), -1)),
            Key::Down => return Some(self.down(fonts, (row, caret), 1)),
            Key::PageUp | Key::PageDown if self.lines != Lines::One => {
                let rows = if key == Key::PageUp { -page } else { page };
                let distance = vec2(0.0, rows as f32 * height);
                self.view.scroll(&mut self.sheet, fonts, distance);
                return Some(self.down(fonts, (row, caret), rows));
            }
            _ => return None,
        };
        self.column = None;
        Some(self.aim(fonts, place))
    }

    /// The place `rows` lower in the remembered column, or the text's end from its last row.
    fn down(&mut self, fonts: &mut Fonts, (row, caret): (Row, usize), rows: isize) -> usize {
        let x = self.sheet.caret_x(fonts, row, caret);
        let x = *self.column.get_or_insert(x);
        let place = match self.sheet.step(fonts, row, rows) {
            next if next != row => (next, self.sheet.byte_at(fonts, next, x)),
            _ => (row, if rows < 0 { 0 } else { self.text().len() }),
        };
        self.aim(fonts, place)
    }

    /// Where Left or Right takes the caret. They follow the screen, whichever way the text runs.
    fn beside(
        &mut self,
        fonts: &mut Fonts,
        rightwards: bool,
        modifiers: Modifiers,
    ) -> (Row, usize) {
        let by_word = modifiers.ctrl() || modifiers.alt();
        let caret = self.caret(fonts);
        let anchor = self.place_of(fonts, self.buffer.anchor());
        if anchor.1 != caret.1 && !modifiers.shift() && !by_word {
            let mut position = |(row, byte)| (row, self.sheet.caret_x(fonts, row, byte));
            let anchor_is_further = (position(anchor) > position(caret)) == rightwards;
            return if anchor_is_further { anchor } else { caret };
        }
        match self.sheet.beside(fonts, caret, rightwards) {
            Some(next) if by_word => self.place_of(fonts, self.buffer.word_boundary(next > caret)),
            Some(next) => next,
            None => caret,
        }
    }

    fn place_of(&mut self, fonts: &mut Fonts, byte: usize) -> (Row, usize) {
        (self.sheet.row_of(fonts, byte), byte)
    }

    fn cut(&mut self, ui: &mut Ui) {
        let selection = self.buffer.selection();
        if !selection.is_empty() {
            ui.copy(&self.text()[selection.clone()]);
            self.buffer.replace(selection, "", EditKind::Whole);
        }
    }

    /// Replaces the selection. Line breaks become the kind that the text has, or spaces in one line.
    fn insert(&mut self, text: &str, kind: EditKind) {
        let first_line = &self.text()[self.buffer.line_at(0)];
        let (longest, line_end, tab) = match self.lines {
            Lines::One => (LONGEST_LINE, " ", " "),
            _ if first_line.ends_with("\r\n") => (LONGEST_TEXT, "\r\n", "\t"),
            _ => (LONGEST_TEXT, "\n", "\t"),
        };
        let selection = self.buffer.selection();
        if self.read_only || self.text().len() - selection.len() + text.len() > longest {
            return;
        }
        let mut clean = String::with_capacity(text.len());
        for character in text.replace("\r\n", "\n").chars() {
            match character {
                '\r' | '\n' | '\u{2028}' | '\u{2029}' => clean.push_str(line_end),
                '\t' => clean.push_str(tab),
                _ if character.is_control() => {}
                _ => clean.push(character),
            }
        }
        if !clean.is_empty() {
            self.buffer.replace(selection, &clean, kind);
            (self.stirred, self.column) = (true, None);
        }
    }

    fn compose(&mut self, step: Ime) {
        self.sheet_revision = None;
        match step {
            Ime::Preedit { text, cursor } => {
                if !text.is_empty() {
                    self.buffer
                        .replace(self.buffer.selection(), "", EditKind::Typing);
                    self.stirred = true;
                }
                self.composition_caret =
                    text.floor_char_boundary(cursor.map_or(text.len(), |(_, end)| end));
                self.composition = text;
            }
            Ime::Commit(text) => {
                self.composition.clear();
                self.composition_caret = 0;
                self.insert(&text, EditKind::Typing);
            }
        }
    }
}

//! A field while it has the caret: what keys, the pointer and an input method do to its text.

use std::ops::Range;

use super::buffer::{Buffer, EditKind};
use super::look::CaretLook;
use crate::text::{Shaped, TextStyle};
use crate::{Chord, Event, Ime, Key, Modifiers, Node, Rect, Response, Ui, vec2};

/// An insertion that would make a field's text longer than this many bytes is refused.
const LONGEST_TEXT: usize = 1 << 16;

/// How editing ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Enter,
    Escape,
    /// The focus went elsewhere.
    Left,
}

/// What the press that gave a field the caret selects, if it turns out to be a click.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum FirstClick {
    #[default]
    PlacesCaret,
    SelectsAll,
}

#[derive(Default)]
pub(crate) struct Editing {
    buffer: Buffer,
    /// The buffer's revision when it last matched the caller's value.
    clean_revision: u64,
    composition: String,
    composition_caret: usize,
    /// The text with the composition in it, and the style and scale that it was shaped in.
    shown: String,
    shaped: Shaped,
    shaped_as: Option<(u64, TextStyle, f32)>,
    scroll: f32,
    first_click: FirstClick,
    /// The word that a double click chose, while a drag goes on from it.
    held_word: Option<Range<usize>>,
}

impl Editing {
    /// Starts on `text`. Arriving by Tab selects it all.
    pub(crate) fn new(text: &str, response: &Response, first_click: FirstClick) -> Box<Self> {
        let mut editing = Box::<Self>::default();
        editing.adopt(text);
        if response.pressed() {
            editing.first_click = first_click;
        } else if response.focus_visible() || first_click == FirstClick::SelectsAll {
            editing.buffer.select_all();
        }
        editing
    }

    pub(crate) fn text(&self) -> &str {
        self.buffer.text()
    }

    /// The text with what an input method is composing, as of the last [`Editing::show`].
    pub(crate) fn shown(&self) -> &str {
        &self.shown
    }

    /// A number that rises with each change of the text.
    pub(crate) fn revision(&self) -> u64 {
        self.buffer.revision()
    }

    /// Whether the user has changed the text since it was last adopted.
    pub(crate) fn is_touched(&self) -> bool {
        self.buffer.revision() != self.clean_revision
    }

    /// Takes the caller's text in place of the user's.
    pub(crate) fn adopt(&mut self, text: &str) {
        if self.text() != text {
            self.buffer.reset(text);
        }
        self.clean_revision = self.buffer.revision();
    }

    /// Acts on this frame's input. `area` is where the text lies in the window.
    pub(crate) fn take_input(
        &mut self,
        ui: &mut Ui,
        response: &Response,
        area: Rect,
        style: TextStyle,
    ) -> Option<Exit> {
        if !response.has_focus() {
            return Some(Exit::Left);
        }
        if self.composition.is_empty() {
            self.shape(ui, style);
            self.follow_pointer(ui, response, area);
        }
        // The key that made the application open this field is not typed into it.
        if !ui.is_typing() {
            return None;
        }
        let mut index = 0;
        while let Some((event, modifiers)) = ui.input().events().get(index).cloned() {
            match event {
                Event::Key {
                    key: key @ (Key::Enter | Key::Escape),
                    pressed: true,
                    ..
                } if ui.take_key(Chord { modifiers, key }) => match key {
                    _ if !self.composition.is_empty() => continue,
                    Key::Enter => return Some(Exit::Enter),
                    _ => return Some(Exit::Escape),
                },
                Event::Key { key, pressed, .. } if pressed && self.composition.is_empty() => {
                    self.shape(ui, style);
                    self.press(ui, key, modifiers);
                }
                Event::Text(text) if self.composition.is_empty() => {
                    self.insert(&text, EditKind::Typing);
                }
                Event::Paste(text) if self.composition.is_empty() => {
                    self.insert(text.trim_end_matches(['\r', '\n']), EditKind::Whole);
                }
                Event::Ime(step) => self.compose(step),
                _ => {}
            }
            index += 1;
        }
        None
    }

    /// Adds the text to the node, scrolled so that the caret is inside `area`.
    pub(crate) fn show(&mut self, node: &mut Node, area: Rect, style: TextStyle) -> CaretLook {
        self.shape(node, style);
        let start = self.buffer.caret();
        let caret = start + self.composition_caret;
        let x = self.shaped.caret_position(caret).x;
        if area.width() > 0.0 {
            let hidden = (self.shaped.size().x - area.width()).max(0.0);
            self.scroll = self.scroll.max(x - area.width()).min(x).min(hidden);
        }
        let left = area.min.x + x - self.scroll;
        node.set_ime(Rect::new(left, area.min.y, 1.0, area.height()));
        CaretLook {
            slot: node.text(&self.shown, style),
            scroll: self.scroll,
            caret,
            selection: self.buffer.selection(),
            composition: start..start + self.composition.len(),
        }
    }

    fn shape(&mut self, ui: &mut Ui, style: TextStyle) {
        let scale = ui.scale();
        let wanted = Some((self.buffer.revision(), style, scale));
        if std::mem::replace(&mut self.shaped_as, wanted) != wanted {
            self.buffer.text().clone_into(&mut self.shown);
            self.shown
                .insert_str(self.buffer.caret(), &self.composition);
            ui.fonts_mut()
                .shape(&self.shown, style, scale, &mut self.shaped);
        }
    }

    fn follow_pointer(&mut self, ui: &Ui, response: &Response, area: Rect) {
        let Some(pointer) = ui.input().pointer() else {
            return;
        };
        let byte = || (self.shaped).byte_at(vec2(pointer.x - area.min.x + self.scroll, 0.0));
        if response.pressed() {
            let byte = byte();
            self.held_word = match response.click_count() {
                1 => None,
                2 => Some(self.buffer.word_at(byte)),
                _ => Some(0..self.text().len()),
            };
            match &self.held_word {
                Some(word) => self.buffer.select(word.start, word.end),
                None => self.buffer.move_to(byte, ui.input().modifiers().shift()),
            }
        } else if response.dragged() {
            let byte = byte();
            let word = self.buffer.word_at(byte);
            match &self.held_word {
                Some(held) if byte < held.start => self.buffer.select(held.end, word.start),
                Some(held) => self.buffer.select(held.start, word.end.max(held.end)),
                None => self.buffer.move_to(byte, true),
            }
        }
        if response.released()
            && std::mem::take(&mut self.first_click) == FirstClick::SelectsAll
            && response.clicked()
        {
            self.buffer.select_all();
        }
    }

    fn press(&mut self, ui: &mut Ui, key: Key, modifiers: Modifiers) {
        let (ctrl, shift) = (modifiers.ctrl() && !modifiers.alt(), modifiers.shift());
        let by_word = modifiers.ctrl() || modifiers.alt();
        let selection = self.buffer.selection();
        match key {
            Key::Left | Key::Right => {
                let to = self.beside(key == Key::Right, by_word, shift);
                self.buffer.move_to(to, shift);
            }
            Key::Home => self.buffer.move_to(0, shift),
            Key::End => self.buffer.move_to(self.text().len(), shift),
            Key::A if ctrl => self.buffer.select_all(),
            Key::Z if ctrl && !shift => self.buffer.undo(),
            Key::Z | Key::Y if ctrl => self.buffer.redo(),
            Key::C | Key::Insert if ctrl && !selection.is_empty() => {
                ui.copy(&self.text()[selection])
            }
            Key::X if ctrl => self.cut(ui),
            Key::Delete if shift && !selection.is_empty() => self.cut(ui),
            Key::Backspace | Key::Delete => {
                let forwards = key == Key::Delete;
                self.buffer.erase(if by_word {
                    self.buffer.word_boundary(forwards)
                } else {
                    self.buffer.grapheme_boundary(forwards)
                });
            }
            _ => {}
        }
    }

    /// Where an arrow key takes the caret. Arrows follow the screen, whichever way the text runs.
    fn beside(&self, rightwards: bool, by_word: bool, extend: bool) -> usize {
        let (anchor, caret) = (self.buffer.anchor(), self.buffer.caret());
        if anchor != caret && !extend && !by_word {
            let x = |byte| self.shaped.caret_position(byte).x;
            let anchor_is_further = (x(anchor) > x(caret)) == rightwards;
            return if anchor_is_further { anchor } else { caret };
        }
        match self.shaped.caret_beside(caret, rightwards) {
            Some(next) if by_word => self.buffer.word_boundary(next > caret),
            Some(next) => next,
            None => caret,
        }
    }

    fn cut(&mut self, ui: &mut Ui) {
        let selection = self.buffer.selection();
        if !selection.is_empty() {
            ui.copy(&self.text()[selection.clone()]);
            self.buffer.replace(selection, "", EditKind::Whole);
        }
    }

    /// Replaces the selection, with line breaks and tabs as spaces and no control characters.
    fn insert(&mut self, text: &str, kind: EditKind) {
        let selection = self.buffer.selection();
        if self.text().len() - selection.len() + text.len() > LONGEST_TEXT {
            return;
        }
        let breaks = ['\r', '\n', '\t', '\u{2028}', '\u{2029}'];
        let mut text = text.replace("\r\n", " ").replace(breaks, " ");
        text.retain(|character| !character.is_control());
        if !text.is_empty() {
            self.buffer.replace(selection, &text, kind);
        }
    }

    fn compose(&mut self, step: Ime) {
        self.shaped_as = None;
        match step {
            Ime::Preedit { text, cursor } => {
                if !text.is_empty() {
                    self.buffer
                        .replace(self.buffer.selection(), "", EditKind::Typing);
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

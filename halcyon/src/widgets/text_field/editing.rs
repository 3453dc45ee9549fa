//! Text under edit: its buffer, its layout and its view, kept in step with one another.

use std::rc::Rc;

use super::blink::Blink;
use super::buffer::{Buffer, EditKind};
use super::grip::Grip;
use super::look::{CaretLook, Page};
use super::sheet::{Row, Setting, Sheet};
use super::view::View;
use crate::text::TextStyle;
use crate::widgets::scroll::Scroll;
use crate::{Fonts, Node, Rect, Response, Ui, Vec2};

/// A drag past the edge scrolls by this many times its overshoot each second.
const DRAG_SCROLL_RATE: f32 = 15.0;
const DRAG_SCROLL_SECONDS: f64 = 1.0 / 60.0;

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

/// How many lines the text may have, and what becomes of a long one.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Lines {
    #[default]
    One,
    Wrapped,
    Unwrapped,
}

#[derive(Default)]
pub(crate) struct Editing {
    pub(super) lines: Lines,
    pub(super) read_only: bool,
    pub(super) buffer: Buffer,
    /// The buffer's revision when it last matched the caller's value.
    clean_revision: u64,
    pub(super) composition: String,
    pub(super) composition_caret: usize,
    /// The text with the composition in it, and the buffer's revision that it was made from.
    pub(super) sheet: Sheet,
    pub(super) sheet_revision: Option<u64>,
    pub(super) view: View,
    /// A place where a line was wrapped, if the caret is to stand at the end of the upper row.
    hanging: Option<usize>,
    /// The position that Up and Down aim for, across rows that are too short for it.
    pub(super) column: Option<f32>,
    /// Whether the user has done something that should bring the caret into view.
    pub(super) stirred: bool,
    first_click: FirstClick,
    grip: Grip,
    dragged_at: f64,
    blink: Blink,
    page: Page,
    look: CaretLook,
}

impl Editing {
    /// Starts on one line of `text`. Arriving by Tab selects it all.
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
        self.sheet.text()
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
            let (anchor, caret) = (self.buffer.anchor(), self.buffer.caret());
            self.buffer.reset(text);
            if self.lines != Lines::One {
                self.buffer.select(anchor, caret);
            }
        }
        self.accept();
    }

    /// Counts the text as the caller's own, and so as untouched.
    pub(crate) fn accept(&mut self) {
        self.clean_revision = self.buffer.revision();
    }

    /// Replaces and selects the whole text, as a change that can be undone.
    pub(crate) fn replace_all(&mut self, text: &str) {
        let everything = 0..self.text().len();
        self.buffer.replace(everything, text, EditKind::Whole);
        self.buffer.select_all();
    }

    /// Describes what is in view in `area`. One line is always scrolled to its caret.
    pub(crate) fn show(&mut self, node: &mut Node, area: Rect, style: TextStyle) -> CaretLook {
        self.lay_out(node, area, style);
        let response = node.response();
        let fonts = node.fonts_mut();
        let (row, caret) = self.caret(fonts);
        let x = self.sheet.caret_x(fonts, row, caret);
        let mut selection = self.buffer.selection();
        // A number that is selected whole must not lose its leading digits.
        let keeps_start = selection.len() == self.text().len() && self.composition.is_empty();
        if self.lines == Lines::One && area.width() > 0.0 {
            let x = if keeps_start { 0.0 } else { x };
            self.view.reveal(&mut self.sheet, fonts, row, x);
        } else if self.stirred && !area.is_empty() {
            self.view.reveal(&mut self.sheet, fonts, row, x);
        }
        self.view.scroll(&mut self.sheet, fonts, Vec2::ZERO);

        if !response.has_focus() {
            selection = 0..0;
        }
        let start = self.buffer.caret();
        let marked = [selection, start..start + self.composition.len()];
        (self.view).fill(&mut self.page, &mut self.sheet, fonts, marked, (row, x));
        self.page.single_line = (self.lines == Lines::One).then(|| self.sheet.line_height());
        if std::mem::take(&mut self.stirred) || !response.has_focus() {
            self.blink.restart();
        }
        let has_caret = response.has_focus() && !self.read_only;
        if has_caret {
            let mut caret = self.page.caret.unwrap_or_default().translate(area.min);
            if self.lines == Lines::One {
                caret.max.y = area.max.y;
            }
            node.set_ime(caret);
        }
        if !(has_caret && self.blink.is_on(node)) {
            self.page.caret = None;
        }
        if *self.look.0 != self.page {
            self.look = CaretLook(Rc::new(self.page.clone()));
        }
        self.look.clone()
    }

    /// Follows the wheel and shows the scroll bar. Says whether there is anything to scroll to.
    pub(super) fn scroll(&mut self, node: &mut Node, area: Rect, style: TextStyle) -> bool {
        self.lay_out(node, area, style);
        let response = node.response();
        let mut distance = -response.scroll();
        if node.input().modifiers().shift() && distance.x == 0.0 {
            distance = Vec2::new(distance.y, 0.0);
        }
        self.view
            .scroll(&mut self.sheet, node.fonts_mut(), distance);
        let offset = self.view.offset(&self.sheet);
        let text = self.sheet.row_count() as f64 * f64::from(self.sheet.line_height());
        let mut scroll = Scroll {
            offset,
            view: response.rect.height().into(),
            length: text + f64::from(response.rect.height() - area.height()),
        };
        scroll.show_bar(node);
        if scroll.offset != offset {
            self.view.set_offset(&self.sheet, scroll.offset);
            // The length is a guess, and the end of the bar must still be the end of the text.
            if scroll.offset >= scroll.end() {
                let fonts = node.fonts_mut();
                let last = self.sheet.row_of(fonts, self.sheet.text().len());
                self.view.reveal(&mut self.sheet, fonts, last, 0.0);
            }
        }
        scroll.end() > 1.0 || self.lines == Lines::Unwrapped
    }

    /// The caret's row, and its byte in the sheet.
    pub(super) fn caret(&mut self, fonts: &mut Fonts) -> (Row, usize) {
        let byte = self.buffer.caret() + self.composition_caret;
        let mut row = self.sheet.row_of(fonts, byte);
        if self.hanging == Some(byte) && self.sheet.row_bytes(fonts, row).start == byte {
            row.line = row.line.saturating_sub(1);
        }
        (row, byte)
    }

    /// Notes which row is meant, in case `byte` ends one row and starts the next.
    pub(super) fn aim(&mut self, fonts: &mut Fonts, (row, byte): (Row, usize)) -> usize {
        self.hanging = (self.sheet.row_of(fonts, byte) != row).then_some(byte);
        byte
    }

    pub(super) fn lay_out(&mut self, ui: &Ui, area: Rect, style: TextStyle) {
        let wraps = self.lines == Lines::Wrapped && area.width() > 0.0;
        self.sheet.set_setting(Setting {
            style,
            scale: ui.scale(),
            wrap: wraps.then_some(area.width()),
        });
        self.view.size = area.size().max(Vec2::ZERO);
        if self.lines == Lines::One {
            self.view.size.y = self.sheet.line_height();
        }
        self.update_sheet();
    }

    pub(super) fn update_sheet(&mut self) {
        let revision = self.buffer.revision();
        if self.sheet_revision.replace(revision) == Some(revision) {
            return;
        }
        self.hanging = None;
        if self.composition.is_empty() {
            self.sheet.set_text(self.buffer.text());
        } else {
            let (before, after) = self.buffer.text().split_at(self.buffer.caret());
            (self.sheet).set_text(&[before, &self.composition, after].concat());
        }
    }

    pub(super) fn follow_pointer(&mut self, ui: &mut Ui, response: &Response, area: Rect) {
        let gripping = response.pressed() || response.dragged();
        if let Some(pointer) = ui.input().pointer().filter(|_| gripping) {
            let point = pointer - area.min;
            let inside = point.min(self.view.size - 0.5).max(Vec2::ZERO);
            let seconds = ui.time() - std::mem::replace(&mut self.dragged_at, ui.time());
            let mut overshoot = (point - inside) * f32::from(!response.pressed());
            overshoot.y *= f32::from(self.lines != Lines::One);
            if overshoot != Vec2::ZERO {
                let distance = overshoot * DRAG_SCROLL_RATE * seconds.min(0.1) as f32;
                self.view.scroll(&mut self.sheet, ui.fonts_mut(), distance);
                ui.request_frame_after(DRAG_SCROLL_SECONDS);
            }
            let extend = ui.input().modifiers().shift();
            let point = Vec2::new(point.x, inside.y);
            let place = self.view.hit(&mut self.sheet, ui.fonts_mut(), point);
            let byte = self.aim(ui.fonts_mut(), place);
            self.grip.follow(&mut self.buffer, response, byte, extend);
            self.column = None;
            self.blink.restart();
        }
        if response.released()
            && std::mem::take(&mut self.first_click) == FirstClick::SelectsAll
            && response.clicked()
        {
            self.buffer.select_all();
        }
    }
}

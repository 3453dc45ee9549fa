//! The two ways in which a number is changed, typing and scrubbing, and what they report.

use super::number::in_full;
use super::scrub::{Scrub, within};
use super::{Number, Quantity, evaluate};
use crate::text::TextStyle;
use crate::widgets::text_field::{Editing, Exit, FirstClick};
use crate::{Chord, Cursor, EditResponse, Key, PointerMode, Rect, Response, Ui};

/// What a cell is in the middle of.
#[derive(Default)]
pub(super) struct Gesture {
    pub(super) editing: Option<Box<Editing>>,
    /// The value that the text was made from.
    edited_value: f64,
    pub(super) scrub: Option<Scrub>,
}

impl Quantity {
    /// The nearest value that the cell can hold.
    fn admitted(&self, value: f64) -> f64 {
        let whole = self.decimals == 0;
        within(if whole { value.round() } else { value }, &self.range)
    }

    /// What Up or Down makes of `value`. No step is too small to be seen.
    fn stepped(&self, value: f64, Chord { key, modifiers }: Chord) -> f64 {
        let least = 0.1_f64.powi(self.decimals.into());
        let coarse = if modifiers.shift() { 10.0 } else { 1.0 };
        let fine = if modifiers.alt() { 0.1 } else { 1.0 };
        let step = (self.step.unwrap_or(least.max(0.1)) * coarse * fine).max(least);
        let sum = value + if key == Key::Up { step } else { -step };
        // Rounding hides the error of binary fractions, so that 0.2 steps up to 0.3.
        self.admitted(Number::new(sum, u8::MAX).rounded())
    }
}

impl Gesture {
    #[inline]
    pub(super) fn is_idle(&self) -> bool {
        self.editing.is_none() && self.scrub.is_none()
    }

    /// Runs one frame of typing, if the cell has or had the caret.
    pub(super) fn type_in(
        &mut self,
        ui: &mut Ui,
        cell: &Quantity,
        (area, font): (Rect, TextStyle),
        response: &mut EditResponse<f64>,
    ) {
        let spelling = || match cell.mixed {
            true => String::new(),
            false => in_full(cell.value),
        };
        if self.editing.is_none() && response.has_focus() {
            self.editing = Some(Editing::new(&spelling(), response, FirstClick::SelectsAll));
            self.edited_value = cell.value;
        }
        let Some(editing) = &mut self.editing else {
            return;
        };
        if !editing.is_touched() && self.edited_value.to_bits() != cell.value.to_bits() {
            editing.adopt(&spelling());
            self.edited_value = cell.value;
        }
        let mut stepped = false;
        let exit = editing.take_input(ui, response, (area, font), |editing, chord| {
            if let Some(value) = evaluate(editing.text()) {
                editing.replace_all(&in_full(cell.stepped(value, chord)));
                stepped = true;
            }
        });
        if exit.is_none() && !stepped {
            return;
        }
        let counts = editing.is_touched() && (stepped || exit != Some(Exit::Escape));
        let typed = evaluate(editing.text()).filter(|_| counts);
        match exit {
            None => editing.accept(),
            Some(Exit::Left) => self.editing = None,
            Some(Exit::Enter | Exit::Escape) => {
                self.editing = None;
                ui.clear_focus();
            }
        }
        // The spelling of an `f32` reads back as a slightly different `f64`, which is no change.
        let typed = typed.filter(|&typed| Some(typed) != evaluate(&spelling()));
        let typed = typed.map(|value| cell.admitted(value));
        if let Some(value) = typed.filter(|&value| cell.mixed || value != cell.value) {
            response.set(value);
        }
    }

    /// Runs one frame of scrubbing. `grip` is the handle's response while it has the pointer.
    pub(super) fn scrub(
        &mut self,
        ui: &mut Ui,
        cell: &Quantity,
        grip: Option<Response>,
        response: &mut EditResponse<f64>,
    ) {
        let grip = grip.filter(|grip| grip.held() || grip.cancelled());
        let escape = Chord::new(Key::Escape);
        let chords = [escape, escape.shift(), escape.alt(), escape.shift().alt()];
        let cancelled = grip.is_some_and(|grip| {
            grip.cancelled() || chords.into_iter().any(|chord| ui.take_key(chord))
        });
        if cancelled {
            ui.cancel_gesture();
            if let Some(scrub) = self.scrub.take() {
                response.change(scrub.start);
                response.cancelled = true;
            }
            return;
        }
        let Some(grip) = grip else {
            if let Some(scrub) = self.scrub.take() {
                response.committed = Some(scrub.value);
            }
            return;
        };
        ui.set_cursor(Cursor::ResizeHorizontal);
        if !grip.dragged() {
            return;
        }
        ui.set_pointer_mode(PointerMode::Wrapped);
        let pixels = grip.drag_delta().x;
        if self.scrub.is_none() && pixels != 0.0 {
            self.scrub = Some(Scrub::new(cell.value, cell.decimals, &cell.range));
            response.began = true;
        }
        let modifiers = ui.input().modifiers();
        let scrub = self.scrub.as_mut();
        let advance =
            |scrub: &mut Scrub| scrub.advance(pixels, modifiers, cell.decimals, &cell.range);
        if let Some(value) = scrub.and_then(advance) {
            response.change(value);
        }
    }
}

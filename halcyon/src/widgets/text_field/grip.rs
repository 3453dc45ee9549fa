//! Selecting with the pointer: by character, by word after two presses, and by line after three.

use std::ops::Range;

use super::buffer::Buffer;
use crate::Response;

/// What the last press chose, which a drag extends.
#[derive(Default)]
pub(crate) struct Grip {
    presses: u8,
    held: Range<usize>,
}

impl Grip {
    /// Acts on a press or a drag with the pointer at `byte`. Shift makes a press `extend`.
    pub(crate) fn follow(
        &mut self,
        buffer: &mut Buffer,
        response: &Response,
        byte: usize,
        extend: bool,
    ) {
        let byte = buffer.text().floor_char_boundary(byte);
        if response.pressed() {
            self.presses = response.click_count();
        }
        let unit = match self.presses {
            0 | 1 => return buffer.move_to(byte, extend || !response.pressed()),
            2 => buffer.word_at(byte),
            _ => buffer.line_at(byte),
        };
        if response.pressed() {
            self.held = unit.clone();
        }
        if byte < self.held.start {
            buffer.select(self.held.end, unit.start);
        } else {
            buffer.select(self.held.start, unit.end.max(self.held.end));
        }
    }
}

//! What a control reports about a change, from its beginning to its end.

use std::ops::Deref;

use crate::{Key, Response, Ui, Vec2};

/// What the user did to a control's value in this frame. It derefs to the plain [`Response`].
///
/// A drag begins, changes many times, and is committed or cancelled. A key press or a choice
/// begins, changes and is committed in one frame. So one commit is one step of an undo history.
#[derive(Clone, Copy, Debug)]
pub struct EditResponse<T> {
    pub(super) response: Response,
    pub(super) began: bool,
    changed: Option<T>,
    pub(super) committed: Option<T>,
    pub(super) cancelled: bool,
    pub(super) offered: Option<T>,
}

impl<T: Copy> EditResponse<T> {
    pub(super) fn new(response: Response) -> Self {
        Self {
            response,
            began: false,
            changed: None,
            committed: None,
            cancelled: false,
            offered: None,
        }
    }

    /// Whether a change began. One commit or one cancel follows.
    pub fn began(&self) -> bool {
        self.began
    }

    /// The value to set: a step of a drag, a chosen value, or the old value after a cancel.
    pub fn changed(&self) -> Option<T> {
        self.changed
    }

    /// The final value, which [`EditResponse::changed`] has also reported.
    pub fn committed(&self) -> Option<T> {
        self.committed
    }

    /// Whether a drag was taken back, by Escape or by the window's losing the keyboard.
    pub fn cancelled(&self) -> bool {
        self.cancelled
    }

    /// What a click would give, while the pointer rests on a slider's track or a dropdown's row.
    pub fn offered(&self) -> Option<T> {
        self.offered
    }

    /// Reports a whole change in one frame.
    pub(super) fn set(&mut self, value: T) {
        self.began = true;
        self.change(value);
        self.committed = Some(value);
    }

    /// Reports as this control's own what happened to one of its parts.
    pub(super) fn adopt<P>(&mut self, part: EditResponse<P>, whole: impl Fn(P) -> T) {
        self.began |= part.began;
        self.cancelled |= part.cancelled;
        if let Some(value) = part.changed {
            self.change(whole(value));
        }
        self.committed = part.committed.map(whole).or(self.committed);
    }

    pub(super) fn change(&mut self, value: T) {
        self.changed = Some(value);
        self.response.mark_changed();
    }
}

impl<T> Deref for EditResponse<T> {
    type Target = Response;

    fn deref(&self) -> &Response {
        &self.response
    }
}

/// A drag that sets a value from where the pointer is: the value it began at, and its latest.
pub(super) struct Drag<T>(Option<(T, T)>);

impl<T> Default for Drag<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Copy + PartialEq> Drag<T> {
    /// Runs one frame. A press that changes nothing reports nothing.
    pub(super) fn follow(
        &mut self,
        ui: &mut Ui,
        response: Response,
        value: T,
        value_at: impl FnOnce(Vec2) -> T,
    ) -> EditResponse<T> {
        let mut edit = EditResponse::new(response);
        if response.cancelled() || response.held() && ui.take_key(Key::Escape) {
            ui.cancel_gesture();
            if let Some((start, _)) = self.0.take() {
                edit.change(start);
                edit.cancelled = true;
            }
            return edit;
        }
        let steers = response.pressed() || response.held();
        if let Some(pointer) = ui.input().pointer().filter(|_| steers) {
            let (start, latest) = self.0.unwrap_or((value, value));
            let next = value_at(pointer);
            if next != latest {
                edit.began = self.0.replace((start, next)).is_none();
                edit.change(next);
            }
        }
        if !response.held() {
            edit.committed = self.0.take().map(|(_, latest)| latest);
        }
        edit
    }
}

/// Takes an arrow key for a control that has the focus. Right and up are positive, and Shift
/// makes the step ten times as long.
pub(super) fn take_arrow(ui: &mut Ui) -> Option<Vec2> {
    let arrows = [
        (Key::Right, Vec2::X),
        (Key::Left, Vec2::NEG_X),
        (Key::Up, Vec2::Y),
        (Key::Down, Vec2::NEG_Y),
    ];
    arrows.into_iter().find_map(|(key, step)| {
        let coarse = ui.shortcut(crate::Chord::new(key).shift());
        (coarse || ui.shortcut(key)).then_some(if coarse { step * 10.0 } else { step })
    })
}

/// Takes a key that moves among `count` choices, and returns the choice that it leads to.
pub(super) fn take_choice_key(ui: &mut Ui, from: usize, count: usize) -> Option<usize> {
    let last = count.checked_sub(1)?;
    let (next, previous) = ((from + 1) % count, (from + last) % count);
    let keys = [
        (Key::Right, next),
        (Key::Down, next),
        (Key::Left, previous),
        (Key::Up, previous),
        (Key::Home, 0),
        (Key::End, last),
    ];
    keys.into_iter()
        .find_map(|(key, to)| ui.shortcut(key).then_some(to))
}

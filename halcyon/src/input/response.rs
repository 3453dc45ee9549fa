//! What the user did to a widget in this frame.

use super::PointerButton;
use super::gesture::{Phases, Travel};
use crate::{Id, Rect, Vec2};

/// How far one notch of the wheel scrolls, in logical pixels.
pub(super) const PIXELS_PER_NOTCH: f32 = 60.0;

/// What the user did to a widget in this frame.
///
/// Presses, clicks and drags are the primary button's, unless [`Response::button`] picks another.
#[derive(Clone, Copy, Debug)]
pub struct Response {
    /// The widget's id.
    pub id: Id,
    /// Its rectangle as last laid out, or this frame's if it was placed with [`crate::Style::at`].
    pub rect: Rect,
    pub(crate) phases: Phases,
    pub(crate) travel: Travel,
    pub(crate) wheel: Vec2,
    pub(crate) button: PointerButton,
    pub(crate) enabled: bool,
    pub(crate) hovered: bool,
    pub(crate) contains_pointer: bool,
    pub(crate) context_clicked: bool,
    pub(crate) has_focus: bool,
    pub(crate) gained_focus: bool,
    pub(crate) lost_focus: bool,
    pub(crate) focus_visible: bool,
    pub(crate) changed: bool,
}

impl Response {
    /// The same response, answering for another button.
    #[inline]
    #[must_use]
    pub fn button(mut self, button: PointerButton) -> Self {
        self.button = button;
        self
    }

    /// Whether the widget takes input.
    #[inline]
    pub fn enabled(&self) -> bool {
        self.enabled
    }

    /// Whether a press now would be this widget's.
    #[inline]
    pub fn hovered(&self) -> bool {
        self.hovered
    }

    /// Whether the pointer is over it or a child, with no other layer between, even in a drag.
    #[inline]
    pub fn contains_pointer(&self) -> bool {
        self.contains_pointer
    }

    /// Whether the button went down on it.
    #[inline]
    pub fn pressed(&self) -> bool {
        self.phases.pressed & self.button.bit() != 0
    }

    /// Whether the button went down on it and is still down, wherever the pointer is now.
    #[inline]
    pub fn held(&self) -> bool {
        self.phases.held & self.button.bit() != 0
    }

    /// Whether the button that went down on it came up, wherever the pointer is now.
    #[inline]
    pub fn released(&self) -> bool {
        self.phases.released & self.button.bit() != 0
    }

    /// Whether it was pressed and released without a drag, or was activated by the keyboard.
    #[inline]
    pub fn clicked(&self) -> bool {
        self.phases.clicked & self.button.bit() != 0
    }

    /// Whether this click is the second of a quick pair. The first was reported as a click.
    #[inline]
    pub fn double_clicked(&self) -> bool {
        self.clicked() && self.phases.click_count == 2
    }

    /// Which of a run of quick presses this one is, from 1.
    #[inline]
    pub fn click_count(&self) -> u8 {
        self.phases.click_count
    }

    /// Whether the secondary button clicked it.
    #[inline]
    pub fn secondary_clicked(&self) -> bool {
        self.button(PointerButton::Secondary).clicked()
    }

    /// Whether the secondary button clicked it or anything in it.
    #[inline]
    pub fn context_clicked(&self) -> bool {
        self.context_clicked
    }

    /// Whether the pointer has just travelled far enough to make the press a drag.
    #[inline]
    pub fn drag_started(&self) -> bool {
        self.phases.drag_started & self.button.bit() != 0
    }

    /// Whether it is being dragged, from the frame that starts the drag.
    #[inline]
    pub fn dragged(&self) -> bool {
        self.phases.dragged & self.button.bit() != 0
    }

    /// Whether its drag ended, or was cancelled.
    #[inline]
    pub fn drag_stopped(&self) -> bool {
        self.phases.drag_stopped & self.button.bit() != 0
    }

    /// Whether its gesture was taken away, as when the window loses the keyboard.
    #[inline]
    pub fn cancelled(&self) -> bool {
        self.phases.cancelled
    }

    /// The drag's travel in this frame. The first includes the way to the threshold.
    #[inline]
    pub fn drag_delta(&self) -> Vec2 {
        if self.dragged() {
            self.travel.delta
        } else {
            Vec2::ZERO
        }
    }

    /// The travel since the press, which goes on counting when the pointer wraps or is locked.
    #[inline]
    pub fn drag_total(&self) -> Vec2 {
        self.travel.total
    }

    /// Where the gesture began.
    #[inline]
    pub fn press_origin(&self) -> Vec2 {
        self.travel.origin
    }

    /// Notches of the wheel over it. Positive Y is away from the user.
    #[inline]
    pub fn wheel(&self) -> Vec2 {
        self.wheel
    }

    /// The wheel as a distance in logical pixels.
    #[inline]
    pub fn scroll(&self) -> Vec2 {
        self.wheel * PIXELS_PER_NOTCH
    }

    /// How far the point between two fingers moved, on a widget that senses `DRAG | WHEEL`.
    ///
    /// While two are down the pointer stays where it is, so the drag has no travel.
    #[inline]
    pub fn pan(&self) -> Vec2 {
        self.travel.pinch.pan
    }

    /// How much further apart those two fingers moved, in logical pixels.
    #[inline]
    pub fn pinch(&self) -> f32 {
        self.travel.pinch.spread
    }

    /// The same pinch as a factor to scale by. It is 1 when there is none.
    #[inline]
    pub fn zoom(&self) -> f32 {
        self.travel.pinch.octaves.exp2()
    }

    /// Whether it has the keyboard.
    #[inline]
    pub fn has_focus(&self) -> bool {
        self.has_focus
    }

    /// Whether it has the keyboard and did not in the last frame.
    #[inline]
    pub fn gained_focus(&self) -> bool {
        self.gained_focus
    }

    /// Whether it had the keyboard in the last frame and does not now.
    #[inline]
    pub fn lost_focus(&self) -> bool {
        self.lost_focus
    }

    /// Whether it was reached by the keyboard, and so should wear a focus ring.
    #[inline]
    pub fn focus_visible(&self) -> bool {
        self.focus_visible
    }

    /// Whether the widget changed the value that it was given.
    #[inline]
    pub fn changed(&self) -> bool {
        self.changed
    }

    /// For a widget to report that it changed its value.
    #[inline]
    pub fn mark_changed(&mut self) {
        self.changed = true;
    }
}

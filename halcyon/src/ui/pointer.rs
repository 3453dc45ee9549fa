//! Decides which widget the pointer is over, and which one it belongs to.

use super::{Layer, Ui};
use crate::input::{Gesture, Setting};
use crate::tree::{Index, Tree};
use crate::{Id, Input, Sense, TouchOptions};

#[derive(Default)]
pub(super) struct Pointer {
    pub(super) gesture: Gesture,
    /// The topmost element that stops the pointer. It is valid until the tree next changes.
    pub(super) hit: Option<Index>,
    /// That element's layer, and the layer's place from back to front.
    layer: Option<Layer>,
    pub(super) rank: usize,
    /// The widget that a press would reach, and the one that the wheel would.
    pub(super) hot: Option<Id>,
    pub(super) wheel: Option<Id>,
}

impl Pointer {
    /// Aims this frame's input at the last frame's layout, which is what the user saw.
    pub(super) fn route(&mut self, input: &Input, tree: &Tree, time: f64) {
        self.hit = input.pointer().and_then(|pointer| tree.hit(pointer));
        let element = self.hit.map(|index| &tree.elements[index]);
        self.rank = element.map_or(0, |element| element.rank);
        self.layer = element.map(|element| tree.roots[element.rank].0);

        let target = element.map(|element| (element.id, element.sense));
        self.gesture.update(input, target, time);
        let captor = self.gesture.captor;
        let is_held = self.gesture.phases.held != 0;
        self.hot = element
            .map(|element| element.id)
            .filter(|&id| !is_held || captor == Some(id));

        let holder = captor.filter(|_| is_held).and_then(|id| tree.index_of(id));
        let mut around = holder
            .or(self.hit)
            .into_iter()
            .flat_map(|index| tree.ancestry(index));
        let view = around.find(|element| element.sense.contains(Sense::WHEEL));
        self.wheel = input.scrolled.or(view.map(|element| element.id));
    }
}

impl Ui {
    /// Fills this frame's input from the queue, and says whether the field with the caret must commit.
    pub(super) fn take_input(&mut self) -> bool {
        let setting = Setting {
            tree: &self.tree,
            time: self.time,
            field: self.keyboard.field(&self.tree),
            trapped: self.keyboard.trap.is_some(),
        };
        let leaves_field = self.queue.take(&mut self.input, &setting);
        if let Some(seconds) = self.queue.fingers.wanted_in(self.time) {
            self.request_frame_after(seconds);
        }
        leaves_field
    }

    /// Sets the least target and the length of a hold.
    pub fn set_touch_options(&mut self, options: TouchOptions) {
        self.queue.fingers.options = options;
    }

    /// Keeps the finger that is down for a plain drag, until it lifts: resting makes no secondary
    /// click, and other fingers are ignored. Call it when a press takes hold of something.
    pub fn keep_finger(&mut self) {
        self.queue.fingers.keep();
    }

    /// Whether a widget is under the pointer or holds it. If not, it is the application's to use.
    pub fn is_pointer_over_ui(&self) -> bool {
        self.pointer.hit.is_some() || self.pointer.gesture.captor.is_some()
    }

    /// The layer of the widget under the pointer.
    pub fn hovered_layer(&self) -> Option<Layer> {
        self.pointer.layer
    }

    /// How far a primary drag of the widget `id` has come, for one that must know before it is placed.
    /// A cancelled drag has come nowhere.
    pub(crate) fn drag_of(&self, id: Id) -> Option<crate::Vec2> {
        let Gesture {
            captor,
            phases,
            travel,
            ..
        } = &self.pointer.gesture;
        let moving =
            (phases.dragged | phases.drag_stopped) & crate::PointerButton::Primary.bit() != 0;
        let total = if phases.cancelled {
            crate::Vec2::ZERO
        } else {
            travel.total
        };
        (*captor == Some(id) && moving).then_some(total)
    }

    /// Ends the press or drag in progress, with no click to follow.
    pub fn cancel_gesture(&mut self) {
        self.pointer.gesture.cancel();
    }
}

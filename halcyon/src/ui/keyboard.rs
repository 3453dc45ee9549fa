//! Decides who has the keyboard: focus, Tab order, the caret, traps and shortcuts.

use super::pointer::Pointer;
use super::{Layer, Ui};
use crate::tree::{Element, Tree};
use crate::{Action, Chord, Id, Input, Key, Rect, Sense};

#[derive(Default)]
pub(super) struct Keyboard {
    pub(super) focus: Option<Id>,
    /// Whether the focus was last moved by a key, and whether that was in this frame.
    pub(super) by_key: bool,
    pub(super) just_moved: bool,
    /// Whether a field had the caret when the frame began.
    pub(super) typing: bool,
    /// The field that this frame's keys were typed into.
    addressee: Option<Id>,
    /// The widget that Enter or Space clicked.
    pub(super) activated: Option<Id>,
    /// The root of the layer that keeps the keys to itself, and this frame's claim to be next.
    pub(super) trap: Option<Id>,
    pub(super) next_trap: Option<(Layer, Id)>,
    /// Whether the application gave the focus in this frame, perhaps to a widget yet to be shown.
    just_given: bool,
    /// Steps through the Tab order that the application asked for.
    step: Option<bool>,
}

impl Keyboard {
    pub(super) fn begin_frame(&mut self, tree: &Tree) {
        self.activated = None;
        self.just_moved = false;
        let trap = self.next_trap.take().map(|(_, root)| root);
        if std::mem::replace(&mut self.trap, trap) != trap
            && self
                .focused(tree)
                .is_some_and(|element| !self.reaches(element, tree))
        {
            self.focus = None;
        }
        if let Some(forward) = self.step.take() {
            self.step_focus(tree, forward);
        }
        self.typing = self.field(tree).is_some();
    }

    pub(super) fn route(&mut self, input: &mut Input, tree: &Tree, pointer: &Pointer) {
        if input.any_button_pressed() {
            let mut around = pointer
                .hit
                .into_iter()
                .flat_map(|index| tree.ancestry(index));
            self.focus = around
                .find(|element| takes_focus(element))
                .map(|element| element.id);
            self.by_key = false;
        }
        if let Some((widget, action)) = input.action()
            && let Some(element) = tree.get(widget)
        {
            self.act(element, action);
        }
        if !(input.events().is_empty() || self.typing && input.is_composing()) {
            self.route_keys(input, tree);
        }
        self.addressee = self.field(tree).and(self.focus);
        self.typing |= self.addressee.is_some();
        if self.typing {
            input.release_keys();
        }
    }

    fn act(&mut self, element: &Element, action: Action) {
        if action == Action::Blur {
            self.focus.take_if(|focus| *focus == element.id);
        }
        if action == Action::Click {
            self.activated = Some(element.id);
        }
        if matches!(action, Action::Click | Action::Focus) && takes_focus(element) {
            self.focus = Some(element.id);
            self.by_key = true;
            self.just_moved = true;
        }
    }

    fn route_keys(&mut self, input: &mut Input, tree: &Tree) {
        let keeps_tab = self
            .focused(tree)
            .is_some_and(|element| element.sense.contains(Sense::TAB));
        for (chord, forward) in [
            (Chord::new(Key::Tab), true),
            (Chord::new(Key::Tab).shift(), false),
        ] {
            if !(forward && keeps_tab) && input.take_key(chord) {
                self.step_focus(tree, forward);
            }
        }
        let clicks = self
            .focused(tree)
            .is_some_and(|element| element.sense.contains(Sense::CLICK));
        // After a click with the mouse, Space still belongs to the application.
        if clicks
            && self.by_key
            && !self.typing
            && (input.take_key(Key::Enter.into()) || input.take_key(Key::Space.into()))
        {
            self.activated = self.focus;
        }
    }

    pub(super) fn end_frame(&mut self, tree: &Tree) {
        let is_gone = self.focused(tree).is_none_or(|element| !element.enabled);
        if !std::mem::take(&mut self.just_given) && is_gone {
            self.focus = None;
        }
    }

    fn step_focus(&mut self, tree: &Tree, forward: bool) {
        let stops = || {
            let elements = tree.order.iter().map(|&index| &tree.elements[index]);
            let stops =
                elements.filter(|element| takes_focus(element) && self.reaches(element, tree));
            stops.map(|element| element.id)
        };
        let is_elsewhere = |id: &Id| Some(*id) != self.focus;
        let next = if forward {
            stops()
                .skip_while(is_elsewhere)
                .nth(1)
                .or_else(|| stops().next())
        } else {
            stops()
                .rev()
                .skip_while(is_elsewhere)
                .nth(1)
                .or_else(|| stops().next_back())
        };
        self.focus = next;
        self.by_key = true;
        self.just_moved = true;
    }

    fn focused<'a>(&self, tree: &'a Tree) -> Option<&'a Element> {
        tree.get(self.focus?)
    }

    /// The visible part of the field that has the caret.
    pub(super) fn field(&self, tree: &Tree) -> Option<Rect> {
        let field = self
            .focused(tree)
            .filter(|element| element.sense.contains(Sense::CARET));
        field.map(|element| element.visible)
    }

    fn reaches(&self, element: &Element, tree: &Tree) -> bool {
        self.trap
            .is_none_or(|trap| tree.elements[element.root].id == trap)
    }
}

fn takes_focus(element: &Element) -> bool {
    element.enabled && element.sense.contains(Sense::FOCUS)
}

impl Ui {
    /// Takes a press of `chord`, if it is the caller's to take.
    ///
    /// It is not while a field has the caret, or a menu or dialog other than the caller's is up.
    /// Escape is also left to a drag in progress. A held Ctrl chord or arrow repeats; others do not.
    pub fn shortcut(&mut self, chord: impl Into<Chord>) -> bool {
        let chord = chord.into();
        let ends_drag = chord.key == Key::Escape && self.pointer.gesture.phases.dragged != 0;
        !self.keyboard.typing && !ends_drag && self.keys_reach_here() && self.input.take_key(chord)
    }

    /// Takes a press of `chord`, whoever has the keyboard.
    pub fn take_key(&mut self, chord: impl Into<Chord>) -> bool {
        self.input.take_key(chord.into())
    }

    /// Whether the place being described is free of any menu or dialog above it that traps the keys.
    pub fn keys_reach_here(&self) -> bool {
        let here = self
            .builder
            .stack
            .last()
            .map(|open| &self.tree.elements[open.index]);
        here.map_or(self.keyboard.trap.is_none(), |here| {
            self.keyboard.reaches(here, &self.tree)
        })
    }

    /// Whether a field has the caret, and so owns the keys.
    pub fn is_typing(&self) -> bool {
        self.keyboard.typing
    }

    /// Whether this frame's keys are the field's, and not those that led to its getting the caret.
    pub(crate) fn is_typing_into(&self, field: Id) -> bool {
        self.keyboard.addressee == Some(field)
    }

    /// The widget that has the keyboard.
    pub fn focused(&self) -> Option<Id> {
        self.keyboard.focus
    }

    /// Gives a widget the keyboard. It must be shown by the end of the next frame.
    pub fn focus(&mut self, id: Id) {
        if self.keyboard.focus.replace(id) != Some(id) {
            self.keyboard.just_given = true;
            self.request_frame();
        }
    }

    /// Takes the keyboard from whichever widget has it.
    pub fn clear_focus(&mut self) {
        if self.keyboard.focus.take().is_some() {
            self.request_frame();
        }
    }

    /// Moves the focus as Tab does, once this frame is laid out.
    pub fn focus_next(&mut self) {
        self.keyboard.step = Some(true);
        self.request_frame();
    }

    /// Moves the focus as Shift+Tab does, once this frame is laid out.
    pub fn focus_previous(&mut self) {
        self.keyboard.step = Some(false);
        self.request_frame();
    }
}

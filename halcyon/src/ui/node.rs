//! An open node: the whole interface that a widget is written against.

use std::any::Any;
use std::ops::{Deref, DerefMut};

use glam::BVec2;

use super::Ui;
use crate::paint::DataLook;
use crate::tree::{Element, Index, Ink, TextSlot};
use crate::{
    Id, Painter, Plate, PointerButton, Rect, Response, Sense, Shaped, Text, TextStyle, Vec2,
};

/// A node that is being described. It derefs to the [`Ui`], through which its children are added.
///
/// ```
/// use halcyon::{Align, Response, Role, Sense, Style, Ui};
///
/// #[track_caller]
/// fn chip(ui: &mut Ui, text: &str) -> Response {
///     let style = Style::new().height(20.0).padding((8.0, 0.0));
///     let mut node = ui.node(Role::Button, style, Sense::CLICK | Sense::FOCUS);
///     let response = node.response();
///     node.text(text, Default::default());
///     node.paint(response.hovered(), |painter, &hovered| {
///         let theme = painter.theme();
///         let fill = if hovered { theme.control_hover } else { theme.control };
///         painter.fill(painter.rect(), 10.0, fill);
///         painter.text(0, painter.content(), Align::Center, theme.ink);
///     });
///     response
/// }
/// ```
pub struct Node<'a> {
    ui: &'a mut Ui,
    index: Index,
}

impl<'a> Node<'a> {
    #[inline]
    pub(super) fn new(ui: &'a mut Ui) -> Self {
        Self {
            index: ui.builder.top().index,
            ui,
        }
    }

    /// The node's id.
    #[inline]
    pub fn id(&self) -> Id {
        self.element().id
    }

    /// What the user did to the node.
    #[inline]
    pub fn response(&self) -> Response {
        let Ui {
            pointer,
            keyboard,
            input,
            builder,
            ..
        } = &*self.ui;
        let element = self.element();
        let id = Some(element.id);
        let was_focused = builder.top().was_focused;
        let mut response = Response {
            id: element.id,
            rect: element.rect,
            phases: Default::default(),
            travel: Default::default(),
            wheel: Vec2::ZERO,
            button: PointerButton::Primary,
            enabled: element.enabled,
            hovered: false,
            contains_pointer: false,
            context_clicked: false,
            has_focus: keyboard.focus == id,
            gained_focus: element.focused && !was_focused,
            lost_focus: was_focused && !element.focused,
            focus_visible: keyboard.focus == id && keyboard.by_key,
            changed: false,
        };
        let gesture = &pointer.gesture;
        let is_inside = input
            .pointer()
            .is_some_and(|point| element.visible.contains(point));
        if is_inside && element.rank >= pointer.rank {
            response.contains_pointer = true;
            response.context_clicked = gesture.phases.clicked & PointerButton::Secondary.bit() != 0;
            response.hovered = element.enabled
                && match element.sense.contains(Sense::BLOCK) {
                    true => pointer.hot == id,
                    false => gesture.phases.held == 0,
                };
        }
        if pointer.wheel == id {
            response.wheel = input.wheel();
        }
        if element.enabled && element.sense.contains(Sense::CLICK) {
            if gesture.captor == id {
                (response.phases, response.travel) = (gesture.phases, gesture.travel);
            }
            if keyboard.activated == id {
                response.phases.clicked |= PointerButton::Primary.bit();
            }
        }
        response
    }

    /// Adds a line of text and returns its slot. Slots count from 0 in the order of the calls.
    ///
    /// The first is the node's content size and its label, unless it is given others.
    #[inline]
    pub fn text(&mut self, text: impl Text, style: TextStyle) -> usize {
        self.add_text(&text, style, false)
    }

    /// As [`Node::text`], but it wraps. In the first slot, it makes the node as tall as it needs.
    pub fn wrapped_text(&mut self, text: impl Text, style: TextStyle) -> usize {
        self.add_text(&text, style, true)
    }

    /// The size of a slot's text, neither wrapped nor elided.
    #[inline]
    pub fn text_size(&self, slot: usize) -> Vec2 {
        self.element().texts[slot].natural
    }

    /// A slot's text as it was last painted, for finding carets.
    pub fn shaped(&self, slot: usize) -> &Shaped {
        &self.element().texts[slot].shaped
    }

    /// Names the node for screen readers and tests.
    #[inline]
    pub fn set_label(&mut self, text: impl Text) {
        let element = &mut self.ui.tree.elements[self.index];
        element.has_label = true;
        element.label.set(&text, &mut self.ui.studio.string);
    }

    /// Says what the node holds, for screen readers and tests.
    #[inline]
    pub fn set_value(&mut self, text: impl Text) {
        let element = &mut self.ui.tree.elements[self.index];
        element.has_value = true;
        element.value.set(&text, &mut self.ui.studio.string);
    }

    /// The room that a node without children wants inside its padding.
    #[inline]
    pub fn set_content_size(&mut self, size: Vec2) {
        let size = if size.is_finite() {
            size.max(Vec2::ZERO)
        } else {
            Vec2::ZERO
        };
        self.ui.builder.top_mut().content = Some(size);
    }

    /// Lifts this node's layer root above those of the same [`Layer`](crate::Layer) with a lower
    /// order, whichever was described first. The default is 0.
    pub fn set_order(&mut self, order: u32) {
        let root = self.element().root;
        self.ui.tree.elements[root].elevation = order;
    }

    /// With `false`, the node and its children take no input. Call it before [`Node::response`].
    #[inline]
    pub fn set_enabled(&mut self, enabled: bool) {
        self.ui.builder.top_mut().enabled &= enabled;
        self.element_mut().enabled &= enabled;
    }

    /// Changes what the node answers to, for a widget that decides from its own state.
    #[inline]
    pub fn set_sense(&mut self, sense: Sense) {
        self.element_mut().sense = sense;
    }

    /// Scrolls the children in the flow. Layout holds the offset to what there is to show.
    pub fn set_scroll(&mut self, offset: Vec2) {
        if offset.is_finite() && self.element().scroll != offset {
            self.element_mut().scroll = offset;
            self.ui.tree.moved = true;
        }
    }

    /// How far the children and padding reached from the top left corner, as last laid out.
    pub fn extent(&self) -> Vec2 {
        self.element().extent
    }

    /// The rectangle of a descendant that a key has just given the focus, to scroll into view.
    pub(crate) fn focus_to_reveal(&self) -> Option<Rect> {
        let Ui { tree, keyboard, .. } = &*self.ui;
        let focused = tree.index_of(keyboard.focus.filter(|_| keyboard.just_moved)?)?;
        let is_inside = tree
            .ancestry(focused)
            .skip(1)
            .any(|element| element.id == self.id());
        is_inside.then_some(tree.elements[focused].rect)
    }

    /// Keeps Tab and shortcuts inside this node's layer, as a menu or dialog does. The topmost wins.
    pub fn trap_keys(&mut self) {
        let layer = self.ui.builder.top().layer;
        let root = self.ui.tree.elements[self.element().root].id;
        let next = &mut self.ui.keyboard.next_trap;
        if next.is_none_or(|(other, _)| other <= layer) {
            *next = Some((layer, root));
        }
    }

    /// A value that lives as long as the node is shown. A node holds one; another type replaces it.
    #[inline]
    pub fn state<T: Default + 'static>(&mut self) -> &mut T {
        let state = &mut self.element_mut().state;
        if !state.as_ref().is_some_and(|state| state.is::<T>()) {
            *state = Some(Box::<T>::default());
        }
        let state = state.as_mut().and_then(|state| state.downcast_mut());
        state.expect("the state was just given this type")
    }

    /// Lends out [`Node::state`] while the node stays usable.
    #[inline]
    pub fn with_state<T: Default + 'static, R>(
        &mut self,
        work: impl FnOnce(&mut Self, &mut T) -> R,
    ) -> R {
        let state = self.element_mut().state.take();
        let mut state: Box<T> = state
            .and_then(|state| state.downcast().ok())
            .unwrap_or_default();
        let result = work(self, &mut state);
        self.element_mut().state = Some(state);
        result
    }

    /// Says how the node looks, behind its children.
    ///
    /// `paint` runs after layout, and only when `data`, a text, the size or the theme has changed.
    /// So it may capture nothing: all that it depends on goes in `data`.
    #[inline]
    pub fn paint<T: PartialEq + 'static>(&mut self, data: T, paint: fn(&mut Painter, &T)) {
        self.ui.builder.top_mut().ink = Ink::Look;
        let look = &mut self.element_mut().look;
        let any = look.as_deref_mut().map(|look| look as &mut dyn Any);
        match any.and_then(|any| any.downcast_mut::<DataLook<T>>()) {
            Some(old) if old.data == data && std::ptr::fn_addr_eq(old.paint, paint) => return,
            Some(old) => *old = DataLook { data, paint },
            None => *look = Some(Box::new(DataLook { data, paint })),
        }
        self.ui.tree.repaint(self.index);
    }

    /// Paints the node as a plate.
    pub fn plate(&mut self, plate: Plate) {
        self.paint(plate, |painter, &plate| {
            painter.plate(painter.rect(), plate)
        });
    }

    /// Draws the node now, in window coordinates, in place of [`Node::paint`].
    ///
    /// `draw` may borrow anything, but runs every frame and sees the response's rectangle.
    pub fn draw(&mut self, draw: impl FnOnce(&mut Painter)) {
        let Ui {
            tree,
            builder,
            studio,
            drawing,
            ..
        } = &mut *self.ui;
        let open = builder.top_mut();
        open.ink = Ink::Drawn;
        let element = &mut tree.elements[self.index];
        let texts = &mut element.texts[..open.text_count];
        draw(&mut Painter::new(
            studio,
            drawing,
            texts,
            element.rect,
            element.style.padding,
        ));
        tree.set_drawing(self.index, drawing);
    }

    #[inline]
    fn add_text(&mut self, text: &impl Text, style: TextStyle, wraps: bool) -> usize {
        let Ui {
            tree,
            builder,
            studio,
            ..
        } = &mut *self.ui;
        let open = builder.top_mut();
        let position = open.text_count;
        open.text_count += 1;
        let texts = &mut tree.elements[self.index].texts;
        if texts.len() == position {
            texts.reserve_exact(1);
            texts.push(TextSlot::default());
        }
        let slot = &mut texts[position];
        let reworded = slot.words.set(text, &mut studio.string);
        if reworded || (slot.style, slot.scale, slot.wraps) != (style, studio.scale, wraps) {
            (slot.style, slot.scale, slot.wraps) = (style, studio.scale, wraps);
            studio
                .fonts
                .shape(&slot.words.string, style, slot.scale, &mut slot.shaped);
            slot.natural = slot.shaped.size();
            tree.repaint(self.index);
            if wraps {
                tree.content_changed(self.index, BVec2::TRUE);
            }
        }
        position
    }

    #[inline]
    fn element(&self) -> &Element {
        &self.ui.tree.elements[self.index]
    }

    #[inline]
    fn element_mut(&mut self) -> &mut Element {
        &mut self.ui.tree.elements[self.index]
    }
}

impl Drop for Node<'_> {
    #[inline]
    fn drop(&mut self) {
        self.ui.close();
    }
}

impl Deref for Node<'_> {
    type Target = Ui;

    #[inline]
    fn deref(&self) -> &Ui {
        self.ui
    }
}

impl DerefMut for Node<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Ui {
        self.ui
    }
}

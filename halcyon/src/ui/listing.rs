//! Lists the widgets on screen, for screen readers, scripts and tests.

use std::panic::Location;

use super::Ui;
use crate::{Id, Rect, Role, Sense};

/// One widget as the last frame left it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WidgetInfo<'a> {
    /// Its id.
    pub id: Id,
    /// What it is.
    pub role: Role,
    /// What it is called.
    pub label: &'a str,
    /// What it holds, or nothing.
    pub value: &'a str,
    /// The part of it that is not clipped, in logical pixels.
    pub rect: Rect,
    /// What it answers to.
    pub sense: Sense,
    /// Whether it takes input.
    pub enabled: bool,
    /// Whether it has the keyboard.
    pub focused: bool,
}

impl Ui {
    /// The visible widgets, back to front. Groups without a label are left out.
    ///
    /// Call it between frames; during one, it is partly this frame's and partly the last's.
    pub fn widgets(&self) -> impl DoubleEndedIterator<Item = WidgetInfo<'_>> {
        let elements = self
            .tree
            .order
            .iter()
            .map(|&index| &self.tree.elements[index]);
        elements
            .filter(|element| !element.visible.is_empty())
            .filter(|element| element.role != Role::Group || !element.label().is_empty())
            .map(|element| WidgetInfo {
                id: element.id,
                role: element.role,
                label: element.label(),
                value: element.value(),
                rect: element.visible,
                sense: element.sense,
                enabled: element.enabled,
                focused: self.keyboard.focus == Some(element.id),
            })
    }

    /// The topmost visible widget with this label. One that takes clicks wins over a caption.
    pub fn find(&self, label: &str) -> Option<WidgetInfo<'_>> {
        let named = self.widgets().filter(|widget| widget.label == label);
        named.max_by_key(|widget| widget.sense.contains(Sense::CLICK))
    }

    /// The call sites of each pair of widgets that asked for the same id in the last frame.
    ///
    /// The second of a pair is given another id, and a debug build logs the pair.
    pub fn id_clashes(&self) -> &[[&'static Location<'static>; 2]] {
        &self.tree.clashes
    }
}

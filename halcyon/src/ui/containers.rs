//! The calls that give an interface its structure: nodes, rows, columns, layers and ids.

use std::hash::Hash;
use std::panic::Location;

use super::{Node, Ui};
use crate::layout::Placement;
use crate::{Id, Plate, Rect, Role, Sense, Style};

/// Something that [`Ui::add`] can show.
pub trait Widget {
    /// What it reports, which is usually a [`Response`](crate::Response).
    type Response;

    /// Describes the widget, usually with one [`Ui::node`].
    #[track_caller]
    fn show(self, ui: &mut Ui) -> Self::Response;
}

/// The planes of a window, back to front. Within one, a later call lies on top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Layer {
    /// The window's own content, and what lies directly on it.
    Panes,
    /// Floating windows.
    Floating,
    /// Dialogs and their scrims.
    Modal,
    /// Menus and dropdowns.
    Popup,
    /// Passing notices.
    Toast,
    /// Tooltips, and whatever is being dragged.
    Tooltip,
}

impl Ui {
    /// Shows a widget.
    #[inline]
    #[track_caller]
    pub fn add<W: Widget>(&mut self, widget: W) -> W::Response {
        widget.show(self)
    }

    /// Opens a node, of which every widget is made. It closes when the result is dropped.
    #[inline]
    #[track_caller]
    pub fn node(&mut self, role: Role, style: Style, sense: Sense) -> Node<'_> {
        self.open(role, &style, sense, Location::caller());
        Node::new(self)
    }

    /// Opens a node in a layer. It is placed in the window, and nothing around the call clips it.
    #[track_caller]
    pub fn layer_node(&mut self, layer: Layer, role: Role, style: Style, sense: Sense) -> Node<'_> {
        self.open_root(layer, role, &style, sense, Location::caller());
        Node::new(self)
    }

    /// Describes content in a layer. The pointer passes through wherever no widget stops it.
    #[track_caller]
    pub fn layer<R>(
        &mut self,
        layer: Layer,
        style: Style,
        content: impl FnOnce(&mut Ui) -> R,
    ) -> R {
        content(&mut self.layer_node(layer, Role::Group, style, Sense::NONE))
    }

    /// Arranges content by a style.
    #[inline]
    #[track_caller]
    pub fn container<R>(&mut self, style: Style, content: impl FnOnce(&mut Ui) -> R) -> R {
        content(&mut self.node(Role::Group, style, Sense::NONE))
    }

    /// Arranges content on a plate or a colour, which stops the pointer.
    #[track_caller]
    pub fn panel<R>(
        &mut self,
        style: Style,
        plate: impl Into<Plate>,
        content: impl FnOnce(&mut Ui) -> R,
    ) -> R {
        let mut node = self.node(Role::Group, style, Sense::BLOCK);
        node.plate(plate.into());
        content(&mut node)
    }

    /// Arranges content from left to right, with the theme's gap.
    #[inline]
    #[track_caller]
    pub fn row<R>(&mut self, content: impl FnOnce(&mut Ui) -> R) -> R {
        self.container(Style::row().gap(self.theme().gap), content)
    }

    /// Arranges content from top to bottom, with the theme's gap.
    #[inline]
    #[track_caller]
    pub fn column<R>(&mut self, content: impl FnOnce(&mut Ui) -> R) -> R {
        self.container(Style::column().gap(self.theme().gap), content)
    }

    /// Takes up the spare room, pushing what follows to the far end.
    #[track_caller]
    pub fn spacer(&mut self) {
        self.node(Role::Group, Style::new().grow(1.0), Sense::NONE);
    }

    /// Leaves this much room along the row or column.
    #[track_caller]
    pub fn space(&mut self, length: f32) {
        let style = Style::new();
        let style = if self.is_in_row() {
            style.width(length)
        } else {
            style.height(length)
        };
        self.node(Role::Group, style, Sense::NONE);
    }

    /// Whether the next widget goes into a row rather than a column.
    pub(crate) fn is_in_row(&self) -> bool {
        self.tree.elements[self.builder.top().index].style.is_row
    }

    /// The nearest rectangle around here that is already known in this frame: that of an ancestor
    /// placed with [`Style::at`], or the window.
    pub fn bounds(&self) -> Rect {
        let mut around = self.tree.ancestry(self.builder.top().index);
        let placed = around.find(|element| element.style.placement == Placement::At);
        placed.map_or(self.window, |element| element.rect)
    }

    /// Describes content that takes no input unless `enabled`.
    pub fn enabled<R>(&mut self, enabled: bool, content: impl FnOnce(&mut Ui) -> R) -> R {
        let outer = self.builder.top().enabled;
        self.builder.top_mut().enabled &= enabled;
        let result = content(self);
        self.builder.top_mut().enabled = outer;
        result
    }

    /// The id that [`Ui::keyed`] would give here.
    #[inline]
    pub fn id_for(&self, salt: impl Hash) -> Id {
        self.builder.top().seed.with(salt)
    }

    /// Names the next widget by `salt` instead of by its call site, so that its state follows it
    /// when its siblings reorder: `ui.keyed(item.id).button(&item.name)`.
    #[inline]
    pub fn keyed(&mut self, salt: impl Hash) -> &mut Self {
        self.identified(self.id_for(salt))
    }

    /// Gives the next widget exactly this id, which it keeps wherever in the window it is shown.
    #[inline]
    pub fn identified(&mut self, id: Id) -> &mut Self {
        self.builder.next_id = Some(id);
        self
    }

    /// Salts the ids of everything in `content`, without adding a node.
    pub fn scope<R>(&mut self, salt: impl Hash, content: impl FnOnce(&mut Ui) -> R) -> R {
        let inner = (self.id_for(salt), self.builder.sites.len());
        let open = self.builder.top_mut();
        let outer = (open.seed, open.first_site);
        (open.seed, open.first_site) = inner;
        let result = content(self);
        self.builder.sites.truncate(inner.1);
        let open = self.builder.top_mut();
        (open.seed, open.first_site) = outer;
        result
    }
}

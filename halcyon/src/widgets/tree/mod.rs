//! A tree of any size over the host's own data.

mod controller;
mod folds;
mod keys;
mod placement;
mod source;

pub use controller::{TreeController, TreeRow};
pub use placement::{TreeDrop, TreeNudge};
pub use source::{TreeIntent, TreeSource};

use super::drag_drop;
use super::lines::{View, show_ring};
use super::row::{CELL, INDENT, INSET};
use crate::{
    Align, Edges, Ghost, Justify, Modifiers, PointerButton, Rect, Response, Role, Row, RowResponse,
    Sense, Style, TextField, Ui,
};

/// Rows that fold, select, rename and drag. Its cost is that of the rows in view.
///
/// It changes nothing of the host's: apply the [`TreeIntent`]s in its response.
///
/// ```
/// # use halcyon::{Tree, TreeController, TreeSource, Ui, icons};
/// # fn panel(ui: &mut Ui, scene: &impl TreeSource<Id = u32>, state: &mut TreeController<u32>) {
/// let tree = Tree::new("Scene", state).show(ui, scene, |ui, _id, row| {
///     ui.add(row.icon(icons::CUBE))
/// });
/// for intent in tree.intents {
///     println!("{intent:?}");
/// }
/// # }
/// ```
#[must_use = "show it with `show`"]
pub struct Tree<'a, Id> {
    name: &'a str,
    controller: &'a mut TreeController<Id>,
    row_height: Option<f32>,
    style: Style,
    types_ahead: bool,
    double_click_renames: bool,
    enter_renames: bool,
    row_padding: f32,
    chevron_width: f32,
}

/// What the user did to a [`Tree`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TreeResponse<Id> {
    /// The tree itself, which has the focus after any press in it.
    pub response: Response,
    /// What the host is asked to do, in order.
    pub intents: Vec<TreeIntent<Id>>,
    /// The node under the pointer. There is none during a drag.
    pub hovered: Option<Id>,
}

/// The payload of rows that are dragged from a [`Tree`], for [`Response::drop_target`] elsewhere.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TreeNodes<Id>(pub Vec<Id>);

/// The node that is being renamed and what was typed, once its field has the caret.
type Draft<Id> = Option<(Id, String)>;

impl<'a, Id: Clone + Eq + std::hash::Hash + 'static> Tree<'a, Id> {
    /// A tree that takes the room there is. `name` is its id among its siblings, and its label.
    pub fn new(name: &'a str, controller: &'a mut TreeController<Id>) -> Self {
        Self {
            name,
            controller,
            row_height: None,
            style: Style::column().grow(1.0).align_self(Align::Stretch),
            types_ahead: true,
            double_click_renames: true,
            enter_renames: false,
            row_padding: INSET,
            chevron_width: CELL,
        }
    }

    /// Sets the height of every row, in place of the theme's. It is rounded to physical pixels.
    pub fn row_height(mut self, height: f32) -> Self {
        self.row_height = Some(height);
        self
    }

    /// Sets every row's inset at each side.
    pub fn row_padding(mut self, padding: f32) -> Self {
        self.row_padding = padding;
        self
    }

    /// Sets the width of the column that a chevron is clicked in.
    pub fn chevron_width(mut self, width: f32) -> Self {
        self.chevron_width = width;
        self
    }

    /// With `true`, Enter renames a row that can be renamed, and F2 stays the application's.
    pub fn enter_renames(mut self, renames: bool) -> Self {
        self.enter_renames = renames;
        self
    }

    /// Sizes and places it. Give it a height or room to grow; its padding and gap are not used.
    pub fn style(mut self, style: Style) -> Self {
        self.style = style;
        self
    }

    /// With `false`, letters stay the application's shortcuts and do not search the names.
    pub fn type_ahead(mut self, types_ahead: bool) -> Self {
        self.types_ahead = types_ahead;
        self
    }

    /// With `false`, a double click activates a row even if it could rename it. F2 still renames.
    pub fn double_click_renames(mut self, renames: bool) -> Self {
        self.double_click_renames = renames;
        self
    }

    /// Calls `row` for each row in view, to dress the [`Row`] with icons and marks and add it.
    #[track_caller]
    pub fn show<S: TreeSource<Id = Id>>(
        mut self,
        ui: &mut Ui,
        source: &S,
        mut row: impl FnMut(&mut Ui, &Id, Row<'_, &str>) -> RowResponse,
    ) -> TreeResponse<Id> {
        let height = self.row_height.unwrap_or(ui.theme().list_row_height);
        let mut view = View::open(ui, self.name, Role::Custom("tree"), self.style, height);
        let mut result = TreeResponse {
            response: view.response,
            intents: Vec::new(),
            hovered: None,
        };
        self.controller.sync(source);
        if view.node.dragged::<TreeNodes<Id>>().is_none() {
            self.controller.cancel_drag();
        }
        let is_dragging = !self.controller.dragged().is_empty();
        if view.response.has_focus() && !is_dragging {
            let intents = &mut result.intents;
            intents.extend(keys::take_key(
                &mut view,
                self.controller,
                source,
                self.enter_renames,
            ));
            if self.types_ahead {
                intents.extend(keys::take_typing(&mut view, self.controller, source));
            }
        }
        view.lines.wanted = self.controller.take_scroll().or(view.lines.wanted);

        self.show_rows(&mut view, source, &mut result, &mut row);
        if is_dragging {
            let intent = self.follow_drag(&mut view, source);
            result.intents.extend(intent);
        }
        if view.response.clicked() && view.node.input().modifiers() == Modifiers::NONE {
            result.intents.push(TreeIntent::Select(Vec::new()));
        }
        view.close(self.controller.cursor().is_some());
        result
    }

    fn show_rows<S: TreeSource<Id = Id>>(
        &mut self,
        view: &mut View,
        source: &S,
        result: &mut TreeResponse<Id>,
        add: &mut impl FnMut(&mut Ui, &Id, Row<'_, &str>) -> RowResponse,
    ) {
        let controller = &mut *self.controller;
        let shown = view.advance(controller.row_count(), !controller.dragged().is_empty());
        let height = view.lines.height as f32;
        let style = Style::column().height(height).justify(Justify::Center);
        let draft = view.node.state::<Draft<Id>>().take();
        let mut draft = draft.filter(|(id, _)| controller.renaming() == Some(id));
        let (mut touched, mut shows_field) = (None, false);
        let mut next = controller.row(source, shown.start);
        for index in shown {
            let Some(current) = next else { break };
            next = controller.row_after(source, &current);
            let TreeRow { id, depth, .. } = &current;
            let fold = (source.child_count(Some(id)) > 0).then(|| controller.is_open(id));
            let mut row = Row::new(source.name(id))
                .role(Role::Custom("treeItem"))
                .height(height)
                .padding(self.row_padding)
                .chevron_width(self.chevron_width)
                .indent(*depth)
                .fold(fold)
                .selected(source.is_selected(id));
            if source.can_drag(id) {
                row = row.draggable();
            }
            let mut slot = view.node.keyed(id).node(Role::Group, style, Sense::NONE);
            let row = add(&mut slot, id, row);
            if row.contains_pointer() && !slot.is_dragging() {
                result.hovered = Some(id.clone());
            }
            if row.toggled || row.clicked() || row.context_clicked() || row.drag_started() {
                touched = Some((index, row));
            }
            if controller.renaming() == Some(id) {
                shows_field = true;
                let margin = Edges::new(row.text_inset - 5.0, 0.0, 2.0, 0.0);
                let field = TextField::new(source.name(id))
                    .label("Rename")
                    .style(Style::new().margin(margin).cover())
                    .select_all_on_focus()
                    .focus(draft.is_none());
                let field = slot.add(field);
                let (_, name) = draft.get_or_insert_with(|| (id.clone(), String::new()));
                if let Some(changed) = field.changed() {
                    changed.clone_into(name);
                }
                if field.cancelled() {
                    controller.cancel_rename();
                } else if field.ended() {
                    result
                        .intents
                        .extend(controller.confirm_rename(source, name));
                }
                if field.cancelled() || field.submitted().is_some() {
                    slot.focus(view.response.id);
                }
            } else if view.response.focus_visible() && controller.cursor() == Some(index) {
                show_ring(&mut slot, 0.0);
            }
        }
        // A field that scrolls out of view is left, and so commits.
        if let Some((_, name)) = draft.take_if(|_| !shows_field || controller.renaming().is_none())
        {
            result
                .intents
                .extend(controller.confirm_rename(source, &name));
        }
        *view.node.state::<Draft<Id>>() = draft;
        if let Some((index, row)) = touched {
            let intent = self.touch(&mut view.node, source, index, &row);
            result.intents.extend(intent);
        }
    }

    /// Acts on what the pointer did to a row.
    fn touch<S: TreeSource<Id = Id>>(
        &mut self,
        ui: &mut Ui,
        source: &S,
        index: usize,
        row: &RowResponse,
    ) -> Option<TreeIntent<Id>> {
        let controller = &mut *self.controller;
        let id = controller.row(source, index)?.id;
        let modifiers = ui.input().modifiers();
        if row.toggled {
            let open = !controller.is_open(&id);
            match modifiers.alt() {
                true => controller.set_open_deep(source, &id, open),
                false => controller.set_open(source, &id, open),
            }
        } else if row.drag_started() {
            controller.begin_drag(source, index);
            let payload = || TreeNodes(controller.dragged().to_vec());
            match controller.dragged() {
                [] => {}
                [id] => row.drag_source(ui, Ghost::new(source.name(id)), payload),
                [id, rest @ ..] => {
                    let words = format!("{} and {} more", source.name(id), rest.len());
                    row.drag_source(ui, Ghost::new(&words), payload);
                }
            }
        } else if row.double_clicked() && modifiers == Modifiers::NONE {
            if !(self.double_click_renames && source.can_rename(&id)) {
                return Some(TreeIntent::Activate(id));
            }
            controller.begin_rename(source, &id);
        } else if row.clicked() {
            return controller.click(source, index, modifiers);
        } else if !source.is_selected(&id) {
            // A context menu acts on the selection, so that must hold the row it was opened on.
            return controller.click(source, index, Modifiers::NONE);
        }
        None
    }

    /// Aims the drag at the pointer, and marks the place or drops there.
    fn follow_drag<S: TreeSource<Id = Id>>(
        &mut self,
        view: &mut View,
        source: &S,
    ) -> Option<TreeIntent<Id>> {
        let View {
            node,
            response,
            lines,
            ..
        } = view;
        if !response.contains_pointer() || drag_drop::is_answered(node) {
            return None;
        }
        let pointer = node.input().pointer()? - response.rect.min;
        let offset = lines.scrolls.y.offset;
        let row = (offset + f64::from(pointer.y)) / lines.height;
        let margin = self.row_padding + self.chevron_width;
        let depth = ((pointer.x - margin) / INDENT) as usize;
        let mark = self.controller.drag_over(source, row, depth);
        drag_drop::answer(node, mark.is_some());
        if node.input().button_released(PointerButton::Primary) {
            return self.controller.finish_drag(source);
        }

        let top = |row: usize| (row as f64 * lines.height - offset) as f32;
        let size = response.rect.size();
        let (rect, label) = match mark? {
            TreeDrop::Into(row) => (
                Rect::new(1.0, top(row), size.x - 2.0, lines.height as f32),
                "Drop here",
            ),
            TreeDrop::Between { gap, depth } => {
                let left = margin + depth as f32 * INDENT - 6.0;
                let top = (top(gap) - 3.0).min(size.y - 6.0).max(0.0);
                (
                    Rect::new(left, top, size.x - left - 4.0, 6.0),
                    "Insert here",
                )
            }
        };
        let style = Style::new().at(rect.translate(response.rect.min));
        let mut marker = node.node(Role::Group, style, Sense::NONE);
        marker.set_label(label);
        marker.paint(matches!(mark?, TreeDrop::Into(_)), |painter, &into| {
            if into {
                return drag_drop::paint_target(painter, true);
            }
            let (mut rect, accent) = (painter.rect(), painter.theme().accent);
            painter.border(rect.cut_left(6.0), 3.0, 1.5, accent);
            painter.fill(rect.inset((0.0, 2.0)), 1.0, accent);
        });
        None
    }
}

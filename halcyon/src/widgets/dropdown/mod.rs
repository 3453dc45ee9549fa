//! A choice from a list that drops down.

mod choices;

use choices::Choices;

use crate::{
    Align, Edges, EditResponse, Key, Painter, Popover, Response, Role, Sense, Style, Text, Ui,
    icons, vec2,
};

const NATURAL_WIDTH: f32 = 112.0;
const CHEVRON_ROOM: f32 = 22.0;
/// A list of more choices than this has a filter, unless it is told otherwise.
const MOST_WITHOUT_FILTER: usize = 10;

/// A choice from a list of any length. Only the rows in view are described.
///
/// Typing narrows the list to the names that hold every word, whatever their case. Arrows, Page Up
/// and Page Down move, Enter chooses and Escape leaves the choice as it was.
///
/// ```
/// # fn panel(ui: &mut halcyon::Ui, names: &[String], chosen: &mut Option<usize>) {
/// let dropdown = halcyon::Dropdown::new("Material", names.len(), *chosen);
/// if let Some(index) = dropdown.show(ui, |index| &names[index]).changed() {
///     *chosen = Some(index);
/// }
/// # }
/// ```
#[must_use = "show it with `show`"]
pub struct Dropdown<'a> {
    label: &'a str,
    count: usize,
    selected: Option<usize>,
    placeholder: &'a str,
    has_filter: bool,
    row_height: Option<f32>,
    style: Option<Style>,
    /// Whether the caller describes the face and the rows, words and all.
    is_described: bool,
}

#[derive(PartialEq)]
struct Look {
    empty: bool,
    enabled: bool,
    hovered: bool,
    active: bool,
}

impl<'a> Dropdown<'a> {
    /// A choice among `count`. `label` names it for screen readers and tests.
    pub fn new(label: &'a str, count: usize, selected: Option<usize>) -> Self {
        Self {
            label,
            count,
            selected: selected.filter(|&index| index < count),
            placeholder: "",
            has_filter: count > MOST_WITHOUT_FILTER,
            row_height: None,
            style: None,
            is_described: false,
        }
    }

    /// What it shows, faintly, while nothing is selected.
    pub fn placeholder(mut self, placeholder: &'a str) -> Self {
        self.placeholder = placeholder;
        self
    }

    /// Whether the list has a filter box. By default, one of more than ten choices has.
    pub fn filter(mut self, has_filter: bool) -> Self {
        self.has_filter = has_filter;
        self
    }

    /// Sets the height of the list's rows, in place of the theme's.
    pub fn row_height(mut self, height: f32) -> Self {
        self.row_height = Some(height);
        self
    }

    /// Sizes and places the face. By default it takes the width there is.
    pub fn style(mut self, style: Style) -> Self {
        self.style = Some(style);
        self
    }

    /// Shows the dropdown, and reports the index of a new choice. `name` spells a choice.
    #[track_caller]
    pub fn show<T: Text>(self, ui: &mut Ui, name: impl Fn(usize) -> T) -> EditResponse<usize> {
        self.show_with_pictures(ui, name, |_, _| ())
    }

    /// As [`Dropdown::show`], with whatever `picture` describes before each name in the list.
    #[track_caller]
    pub fn show_with_pictures<T: Text>(
        self,
        ui: &mut Ui,
        name: impl Fn(usize) -> T,
        picture: impl FnMut(&mut Ui, usize),
    ) -> EditResponse<usize> {
        self.show_parts(ui, name, picture, |_, _| ())
    }

    /// As [`Dropdown::show`], where `row` describes all that a row holds, and `face` all that stands
    /// before the chevron. `face` is told whether the list is open. `name` still serves the filter.
    #[track_caller]
    pub fn show_described<T: Text>(
        mut self,
        ui: &mut Ui,
        name: impl Fn(usize) -> T,
        row: impl FnMut(&mut Ui, usize),
        face: impl FnOnce(&mut Ui, bool),
    ) -> EditResponse<usize> {
        self.is_described = true;
        self.show_parts(ui, name, row, face)
    }

    #[track_caller]
    fn show_parts<T: Text>(
        self,
        ui: &mut Ui,
        name: impl Fn(usize) -> T,
        mut picture: impl FnMut(&mut Ui, usize),
        on_face: impl FnOnce(&mut Ui, bool),
    ) -> EditResponse<usize> {
        let (font, height) = (ui.theme().body, ui.theme().control_height);
        let style = self
            .style
            .unwrap_or(Style::new().grow(f32::from(ui.is_in_row())));
        let style = style.padding(Edges::new(6.0, 0.0, CHEVRON_ROOM, 0.0));
        let mut node = ui.node(Role::ComboBox, style, Sense::CLICK | Sense::FOCUS);
        if !self.is_described {
            node.set_content_size(vec2(NATURAL_WIDTH, height));
        }
        node.set_label(self.label);
        let mut face = node.response();
        if face.has_focus() && node.shortcut(Key::Down) {
            face.mark_clicked();
        }

        let width = face
            .rect
            .width()
            .max(if self.has_filter { 200.0 } else { 120.0 });
        let panel = Style::column().width(width).padding(4.0).gap(4.0);
        let mut hovered = None;
        let shown = Popover::new(&face, "Choices")
            .style(panel)
            .show(&mut node, |ui| {
                let mut body = ui.node(Role::Group, Style::column().gap(4.0), Sense::NONE);
                body.with_state(|ui, choices: &mut Choices| {
                    let chosen = choices.show(ui, &self, &face, &name, &mut picture);
                    hovered = choices.hovered;
                    chosen
                })
            });
        let mut edit = EditResponse::new(node.response());
        edit.offered = hovered;
        if let Some(index) = shown
            .flatten()
            .filter(|&index| Some(index) != self.selected)
        {
            edit.set(index);
        }

        let selected = edit.changed().or(self.selected);
        if self.is_described {
            node.text("", font);
            match selected {
                Some(index) => node.set_value(name(index)),
                None => node.set_value(self.placeholder),
            }
        } else if let Some(index) = selected {
            node.text(name(index), font);
            node.set_value(name(index));
        } else {
            node.text(self.placeholder, font);
        }
        let look = Look {
            empty: selected.is_none(),
            enabled: face.enabled(),
            hovered: face.hovered(),
            active: shown.is_some() || face.focus_visible(),
        };
        node.paint(look, paint);
        on_face(&mut node, shown.is_some());
        edit
    }
}

fn paint(painter: &mut Painter, look: &Look) {
    let (theme, mut rect) = (painter.theme(), painter.rect());
    let border = match (look.active, look.hovered) {
        (true, _) => theme.accent,
        (false, true) => theme.faint,
        (false, false) => theme.line,
    };
    if look.enabled {
        painter.fill(rect, theme.radius, theme.well);
    }
    painter.border(rect, theme.radius, 1.0, border);
    let ink = if look.empty || !look.enabled {
        theme.faint
    } else {
        theme.ink
    };
    // A face that is its chevron alone has no room even for an ellipsis.
    if painter.content().width() >= 1.0 {
        painter.text(0, painter.content(), Align::Start, ink);
    }
    let ink = if look.enabled { theme.dim } else { theme.faint };
    painter.icon(
        icons::CARET_DOWN,
        rect.cut_right(CHEVRON_ROOM).center(),
        12.0,
        ink,
    );
}

impl Ui {
    /// A [`Dropdown`] that sets `value` to one of `choices`.
    #[track_caller]
    pub fn dropdown<V: PartialEq + Clone>(
        &mut self,
        label: &str,
        value: &mut V,
        choices: &[(V, &str)],
    ) -> Response {
        let selected = choices.iter().position(|(choice, _)| choice == value);
        let edit =
            Dropdown::new(label, choices.len(), selected).show(self, |index| choices[index].1);
        if let Some(index) = edit.changed() {
            value.clone_from(&choices[index].0);
        }
        *edit
    }
}

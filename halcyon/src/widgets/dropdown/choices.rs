//! The open list of a dropdown: its filter, its cursor and its rows.

use super::Dropdown;
use crate::{
    Edges, Event, Key, Label, List, Painter, Response, Role, Sense, Style, Text, TextField, Ui,
    Vec2, icons,
};

const MOST_ROWS: usize = 10;
const CHECK_ROOM: f32 = 22.0;

/// Lives from the list's opening to its shutting.
#[derive(Default)]
pub(super) struct Choices {
    filter: String,
    /// The choices that pass the filter, or `None` while all do.
    matches: Option<Vec<usize>>,
    /// How many choices there were when they were last filtered.
    count: Option<usize>,
    /// The row that Enter would choose.
    cursor: usize,
    /// The choice under the pointer.
    pub(super) hovered: Option<usize>,
}

impl Choices {
    /// Returns the choice that the user made.
    pub(super) fn show<T: Text>(
        &mut self,
        ui: &mut Ui,
        dropdown: &Dropdown,
        face: &Response,
        name: &impl Fn(usize) -> T,
        picture: &mut impl FnMut(&mut Ui, usize),
    ) -> Option<usize> {
        self.hovered = None;
        // The keys are taken before the filter box can read them.
        let listens = !ui.input().is_composing();
        let mut take = |key: Key| listens && ui.take_key(key);
        let page = MOST_ROWS as isize;
        let mut travel = 0;
        for (key, step) in [
            (Key::Down, 1),
            (Key::Up, -1),
            (Key::PageDown, page),
            (Key::PageUp, -page),
        ] {
            while take(key) {
                travel += step;
            }
        }
        let (enters, escapes) = (take(Key::Enter), take(Key::Escape));

        let mut refilters = self.count.replace(dropdown.count) != Some(dropdown.count);
        let before = self.cursor;
        if dropdown.has_filter {
            let field = TextField::bound(&mut self.filter)
                .placeholder("Filter")
                .icon(icons::MAGNIFYING_GLASS)
                .focus(!ui.input().any_button_pressed());
            refilters |= ui.add(field).changed().is_some();
        } else if let Some(row) = self.take_jump(ui, dropdown.count, name) {
            self.cursor = row;
        }
        if refilters {
            self.refilter(dropdown, name);
        }
        let rows = self.matches.as_ref().map_or(dropdown.count, Vec::len);
        self.cursor = self
            .cursor
            .saturating_add_signed(travel)
            .min(rows.saturating_sub(1));

        let mut chosen = (enters && rows > 0).then(|| self.choice(self.cursor));
        if rows == 0 {
            let words = if dropdown.count == 0 {
                "Nothing to choose"
            } else {
                "Nothing matches"
            };
            ui.add(
                Label::new(words)
                    .dim()
                    .style(Style::new().padding((6.0, 4.0))),
            );
        } else {
            let height = dropdown.row_height.unwrap_or(ui.theme().row_height);
            let room = face
                .rect
                .min
                .y
                .max(ui.window_rect().max.y - face.rect.max.y);
            let fitting = ((room - 40.0) / height).max(1.0) as usize;
            let view = Style::column().height(height * rows.min(MOST_ROWS).min(fitting) as f32);
            let list = List::new("Choices", rows).row_height(height).style(view);
            let reveal = (refilters || self.cursor != before).then_some(self.cursor);
            let list = list.scroll_to(reveal).show(ui, |ui, row| {
                let index = self.choice(row);
                let style = Style::row().height(height).gap(6.0).padding(Edges::new(
                    6.0,
                    0.0,
                    CHECK_ROOM + 4.0,
                    0.0,
                ));
                let mut node = ui.node(Role::ListItem, style, Sense::CLICK);
                let response = node.response();
                if response.contains_pointer() && node.input().pointer_delta() != Vec2::ZERO {
                    self.cursor = row;
                }
                if response.contains_pointer() {
                    self.hovered = Some(index);
                }
                if response.clicked() || response.contains_pointer() && face.released() {
                    chosen = Some(index);
                }
                let selected = dropdown.selected == Some(index);
                node.set_label(name(index));
                node.set_value(if selected { "selected" } else { "" });
                node.paint((row == self.cursor, selected), paint_row);
                picture(&mut node, index);
                if dropdown.is_described {
                    return;
                }
                let ink = if selected {
                    node.theme().accent
                } else {
                    node.theme().ink
                };
                node.add(
                    Label::new(name(index))
                        .color(ink)
                        .style(Style::new().grow(1.0)),
                );
            });
            // With no filter box a key gives the list the focus, and Enter and Space then click it.
            if list.clicked() && !list.released() {
                chosen = Some(self.choice(self.cursor));
            }
            if list.has_focus() {
                ui.clear_focus();
            }
        }
        if chosen.is_some() || escapes {
            ui.close_popover(face);
        }
        chosen
    }

    fn choice(&self, row: usize) -> usize {
        self.matches.as_ref().map_or(row, |matches| matches[row])
    }

    fn refilter<T: Text>(&mut self, dropdown: &Dropdown, name: &impl Fn(usize) -> T) {
        let filter = self.filter.trim().to_lowercase();
        if filter.is_empty() {
            (self.matches, self.cursor) = (None, dropdown.selected.unwrap_or(0));
            return;
        }
        let (mut matches, mut exact, mut spelling) = (Vec::new(), None, String::new());
        for index in 0..dropdown.count {
            spell_lowercase(name(index), &mut spelling);
            if filter
                .split_whitespace()
                .all(|word| spelling.contains(word))
            {
                exact = exact.or((spelling == filter).then_some(matches.len()));
                matches.push(index);
            }
        }
        (self.matches, self.cursor) = (Some(matches), exact.unwrap_or(0));
    }

    /// With no filter box, Home and End go to the ends, and a letter to the next name that it begins.
    fn take_jump<T: Text>(
        &self,
        ui: &mut Ui,
        count: usize,
        name: &impl Fn(usize) -> T,
    ) -> Option<usize> {
        for (key, row) in [(Key::Home, 0), (Key::End, count)] {
            if ui.take_key(key) {
                return Some(row);
            }
        }
        let typed = ui
            .input()
            .events()
            .iter()
            .find_map(|(event, _)| match event {
                Event::Text(text) => Some(text.to_lowercase()),
                _ => None,
            })?;
        let mut spelling = String::new();
        (1..=count)
            .map(|step| (self.cursor + step) % count)
            .find(|&index| {
                spell_lowercase(name(index), &mut spelling);
                spelling.starts_with(&typed)
            })
    }
}

fn spell_lowercase(name: impl Text, out: &mut String) {
    out.clear();
    name.write(out);
    if out.is_ascii() {
        out.make_ascii_lowercase();
    } else {
        *out = out.to_lowercase();
    }
}

fn paint_row(painter: &mut Painter, &(under_cursor, selected): &(bool, bool)) {
    let (theme, mut rect) = (painter.theme(), painter.rect());
    if under_cursor {
        painter.fill(rect, theme.radius, theme.control_hover);
    }
    if selected {
        painter.icon(
            icons::CHECK,
            rect.cut_right(CHECK_ROOM + 8.0).center(),
            12.0,
            theme.accent,
        );
    }
}

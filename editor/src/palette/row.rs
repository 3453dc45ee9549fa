//! One result in the palette: its mark, its name, where it is found or why it is dead, and its chord.

use std::fmt;

use dh_engine::Game;
use halcyon::{Color, Icon, Label, Plate, Response, Role, Sense, Style, Ui, icons};

use super::search::{Found, Search, Target};
use crate::editor::Editor;
use crate::kinds;

/// A place that is longer than this is a sentence of help, which gives way to why the row is dead.
const LONGEST_MENU: usize = 16;

/// Why a result cannot be picked.
pub(super) fn obstacle(
    search: &Search,
    found: Found,
    editor: &Editor,
    game: &Game,
) -> Option<&'static str> {
    match found {
        Found::Entry(index) => match search.entries[index].target {
            Target::Action(action) => Some(action.hindrance(editor, game)?.reason()),
            Target::Verb(_) | Target::Preference(_) => None,
        },
        Found::Object(slot) => game
            .scene()
            .handle_at(slot)
            .and_then(|handle| game.scene().get(handle))
            .is_none()
            .then_some("It has been deleted"),
    }
}

pub(super) fn show(
    ui: &mut Ui,
    search: &Search,
    found: Found,
    current: bool,
    editor: &Editor,
    game: &Game,
) -> Response {
    let dead = obstacle(search, found, editor, game);
    let mut row = Row {
        current,
        dead,
        icon: icons::CUBE,
        name: "",
        place: "",
    };
    match found {
        Found::Object(slot) => {
            let scene = game.scene();
            let Some(object) = scene.handle_at(slot).and_then(|handle| scene.get(handle)) else {
                return row.show(ui, &"");
            };
            let kind = kinds::kind_of(object, scene);
            let parent = object.parent().and_then(|parent| scene.get(parent));
            (row.icon, row.name) = (kind.icon, object.name());
            row.place = parent.map_or("", |parent| parent.name());
            row.show(ui, &kind.word)
        }
        Found::Entry(index) => {
            let entry = &search.entries[index];
            (row.name, row.place) = (&entry.name, &entry.place);
            match entry.target {
                Target::Action(action) => {
                    let is_on = action.checked.is_some_and(|checked| checked(editor, game));
                    row.icon = if is_on {
                        icons::CHECK
                    } else {
                        icons::CARET_RIGHT
                    };
                    match action.chord(&game.preferences) {
                        Some(chord) => row.show(ui, &chord),
                        None => row.show(ui, &""),
                    }
                }
                Target::Verb(verb) => Row {
                    icon: icons::TERMINAL,
                    ..row
                }
                .show(ui, &verb.usage),
                Target::Preference(_) => Row {
                    icon: icons::SLIDERS_HORIZONTAL,
                    ..row
                }
                .show(ui, &""),
            }
        }
    }
}

struct Row<'a> {
    current: bool,
    dead: Option<&'a str>,
    icon: Icon,
    name: &'a str,
    place: &'a str,
}

impl Row<'_> {
    fn show(&self, ui: &mut Ui, trailing: &dyn fmt::Display) -> Response {
        let style = Style::row()
            .height(super::ROW_HEIGHT)
            .padding((8.0, 0.0))
            .gap(8.0)
            .clip();
        let mut node = ui.node(Role::MenuItem, style, Sense::CLICK);
        let response = node.response();
        node.set_label(self.name);
        node.set_value(if self.current { "selected" } else { "" });
        let theme = node.theme();
        let fill = match (self.current, response.hovered() && self.dead.is_none()) {
            (true, _) => theme.selection,
            (false, true) => theme.hover,
            (false, false) => Color::TRANSPARENT,
        };
        let (ink, quiet) = match self.dead {
            Some(_) => (theme.faint, theme.faint),
            None => (theme.bright, theme.dim),
        };
        let (plate, size) = (Plate::new(fill).radius(theme.radius), theme.icon_size);
        node.plate(plate);
        node.icon_with(self.icon, size, quiet);
        node.add(
            Label::new(self.name)
                .color(ink)
                .style(Style::new().shrink()),
        );
        let reason = fmt::from_fn(|out| match self.dead {
            Some(reason) if self.place.len() < LONGEST_MENU => {
                write!(out, "{}  ·  {reason}", self.place)
            }
            Some(reason) => out.write_str(reason),
            None => out.write_str(self.place),
        });
        let rest = Style::new().grow(1.0).min_width(0.0);
        node.add(
            Label::new(format_args!("{reason}"))
                .color(quiet)
                .style(rest),
        );
        node.add(
            Label::new(format_args!("{trailing}"))
                .color(quiet)
                .style(Style::new().shrink()),
        );
        response
    }
}

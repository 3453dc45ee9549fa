//! The console's view: filters and search over the rows, and the prompt under them.

use std::ops::RangeInclusive;

use halcyon::{
    Align, Chord, Color, Edges, IconButton, Key, Label, List, MenuItem, Plate, Role, Sense, Shaped,
    Style, TextField, Ui, icons,
};

use super::completion::Vocabulary;
use super::rows::{Filter, Row, Rows};
use super::scrollback::{Line, Scrollback};
use super::{Severity, counters};
use crate::Game;

const ROW_HEIGHT: f32 = 18.0;
/// The room for a line's mark, and for the scroll bar.
const GUTTER: f32 = 26.0;
const END_INSET: f32 = 14.0;
const LEAST_COLUMNS: usize = 16;
const COPY: Chord = Chord::ctrl(Key::C);
const SELECT_ALL: Chord = Chord::ctrl(Key::A);

#[derive(Default)]
pub(super) struct View {
    filter: Filter,
    rows: Rows,
    /// The serials of the line where the selection began, and of the one where it ends.
    selected: Option<(u64, u64)>,
    /// The list's width in the last frame.
    width: f32,
    /// A hundred digits in the monospaced face, and the size and scale that they were shaped at.
    digits: (Shaped, [f32; 2]),
    pub to_end: bool,
}

impl Game {
    /// Describes the console, which fills the column that it is in.
    pub fn show_console(&mut self, ui: &mut Ui) {
        let console = &mut self.console;
        let clear = console.view.header(ui, &console.scrollback);
        console.view.list(ui, &console.scrollback);
        let vocabulary = Vocabulary {
            verbs: &self.verbs,
            preferences: &self.preferences,
            scene: self.replica.scene(),
        };
        if let Some(line) = console.prompt.show(ui, &vocabulary) {
            self.queued.push((line, super::Origin::Prompt));
        }
        if clear {
            console.clear();
        }
    }
}

impl View {
    /// Returns whether Clear was clicked.
    fn header(&mut self, ui: &mut Ui, scrollback: &Scrollback) -> bool {
        ui.container(Style::row().padding((6.0, 4.0)).gap(4.0), |ui| {
            for severity in Severity::ALL {
                let hidden = &mut self.filter.hidden[severity as usize];
                counters::filter(ui, severity, scrollback.count(severity), hidden);
            }
            ui.spacer();
            let search = TextField::bound(&mut self.filter.search)
                .label("Search the console")
                .placeholder("Search")
                .icon(icons::MAGNIFYING_GLASS);
            ui.add(search.style(Style::new().width(200.0).min_width(40.0).shrink()));
            self.filter.columns = self.columns(ui);
            self.rows.follow(scrollback, &self.filter);

            let any_shown = !self.rows.all.is_empty();
            let end = IconButton::new(icons::ARROW_LINE_DOWN, "Follow the end");
            self.to_end |= ui.add(end.enabled(any_shown)).clicked();
            let copy = IconButton::new(icons::COPY, "Copy the lines shown");
            if ui.add(copy.enabled(any_shown)).clicked() {
                self.copy(ui, scrollback, 0..=u64::MAX);
            }
            let clear = IconButton::new(icons::BROOM, "Clear the console");
            ui.add(clear.enabled(!scrollback.serials().is_empty()))
                .clicked()
        })
    }

    fn columns(&mut self, ui: &mut Ui) -> usize {
        if self.width <= 0.0 {
            return usize::MAX;
        }
        let (font, scale) = (ui.theme().mono, ui.scale());
        let (digits, shaped_at) = &mut self.digits;
        if std::mem::replace(shaped_at, [font.size, scale]) != [font.size, scale] {
            ui.fonts_mut().shape(&"0".repeat(100), font, scale, digits);
        }
        let fitting = (self.width - GUTTER - END_INSET) * 100.0 / digits.natural_width();
        (fitting as usize).max(LEAST_COLUMNS)
    }

    fn list(&mut self, ui: &mut Ui, scrollback: &Scrollback) {
        let style = Style::column().grow(1.0).align_self(Align::Stretch).clip();
        ui.panel(style, Plate::new(ui.theme().well), |ui| {
            let count = self.rows.all.len();
            let end = count.checked_sub(1);
            let list = List::new("Console lines", count)
                .row_height(ROW_HEIGHT)
                .follow_end()
                .dropped(self.rows.dropped)
                .scroll_to(end.filter(|_| std::mem::take(&mut self.to_end)));
            let response = list.show(ui, |ui, index| self.row(ui, scrollback, index));
            self.width = response.rect.width();
            if response.clicked() {
                self.selected = None;
            }
            if response.has_focus() {
                self.keys(ui, scrollback);
            }
            if count == 0 && !scrollback.serials().is_empty() {
                let middle = Style::new().pin(halcyon::Vec2::splat(0.5), halcyon::Vec2::ZERO);
                ui.add(Label::new("No line passes the filters").dim().style(middle));
            }
        });
    }

    fn keys(&mut self, ui: &mut Ui, scrollback: &Scrollback) {
        if ui.shortcut(SELECT_ALL) {
            let held = scrollback.serials();
            self.selected = held.clone().next_back().map(|last| (held.start, last));
        }
        if let Some(selection) = self.selection() {
            if ui.shortcut(COPY) {
                self.copy(ui, scrollback, selection);
            }
            if ui.shortcut(Key::Escape) {
                self.selected = None;
            }
        }
    }

    fn row(&mut self, ui: &mut Ui, scrollback: &Scrollback, index: usize) {
        let Row { serial, ref bytes } = self.rows.all[index];
        let line = scrollback.line(serial);
        let is_selected = self.selection().is_some_and(|it| it.contains(&serial));
        let response = paint_row(ui, line, bytes.clone(), is_selected);
        if response.pressed() || (response.context_clicked() && !is_selected) {
            let kept = self.selected.filter(|_| ui.input().modifiers().shift());
            self.selected = Some((kept.map_or(serial, |(anchor, _)| anchor), serial));
        }
        response.context_menu(ui, |ui| {
            if ui.add(MenuItem::new("Copy").shortcut(COPY)).clicked() {
                self.copy(ui, scrollback, self.selection().unwrap_or(serial..=serial));
            }
            if ui.menu_item("Copy All Shown").clicked() {
                self.copy(ui, scrollback, 0..=u64::MAX);
            }
        });
    }

    fn selection(&self) -> Option<RangeInclusive<u64>> {
        let (anchor, end) = self.selected?;
        Some(anchor.min(end)..=anchor.max(end))
    }

    /// Copies the shown lines among `serials`, each whole.
    fn copy(&self, ui: &mut Ui, scrollback: &Scrollback, serials: RangeInclusive<u64>) {
        let firsts = self.rows.all.iter().filter(|row| row.bytes.start == 0);
        let lines: Vec<&str> = firsts
            .filter(|row| serials.contains(&row.serial))
            .map(|row| scrollback.line(row.serial).text.as_str())
            .collect();
        ui.copy(lines.join("\n").as_str());
    }
}

fn paint_row(
    ui: &mut Ui,
    line: &Line,
    bytes: std::ops::Range<usize>,
    is_selected: bool,
) -> halcyon::Response {
    let style = Style::new()
        .height(ROW_HEIGHT)
        .align_self(Align::Stretch)
        .padding(Edges::new(GUTTER, 0.0, 0.0, 0.0));
    let mut node = ui.node(Role::ListItem, style, Sense::CLICK);
    let response = node.response();
    let theme = node.theme();
    let (icon, icon_ink, ink) = match (line.typed, line.severity) {
        (true, _) => (icons::CARET_RIGHT, theme.accent, theme.bright),
        (false, Severity::Info) => (Severity::Info.icon(), theme.faint, theme.ink),
        (false, severity) => (severity.icon(), severity.ink(&node), severity.ink(&node)),
    };
    let fill = match (is_selected, response.hovered()) {
        (true, _) => theme.selection,
        (false, true) => theme.hover,
        (false, false) => Color::TRANSPARENT,
    };
    let (font, mark) = (theme.mono, (bytes.start == 0).then_some((icon, icon_ink)));
    let text = &line.text[bytes];
    node.text(text, font);
    node.set_label(text);
    node.paint((fill, ink, mark), |painter, &(fill, ink, mark)| {
        let mut rect = painter.rect();
        painter.fill(rect, 0.0, fill);
        if let Some((icon, ink)) = mark {
            painter.icon(icon, rect.cut_left(GUTTER).center(), 12.0, ink);
        }
        painter.text(0, painter.content(), Align::Start, ink);
    });
    response
}

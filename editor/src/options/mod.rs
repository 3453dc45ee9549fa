//! The Options window: the most used controls, every declared preference, and the shortcuts.

pub(crate) mod catalog;
pub(crate) mod general;
mod keys;
pub(crate) mod row;
mod scale;

use dh_engine::{Game, Preferences, Verb, reply};
use halcyon::{
    Align, Chord, Edges, Key, Label, NavigationRail, ScrollArea, Style, TextField, Ui, icons, vec2,
};

use crate::actions::Action;
use crate::features::Feature;
use crate::transient::{Ticket, Transient};
use catalog::{Entry, SECTIONS};
use row::Row;
pub(crate) use scale::MENU as SCALE_MENU;

pub(crate) const FEATURE: Feature = Feature {
    actions: &[
        &OPTIONS,
        &SHORTCUTS,
        &scale::LARGER,
        &scale::SMALLER,
        &scale::ACTUAL,
    ],
    verbs: &[Verb {
        name: "preferences.manual",
        usage: "",
        help: "Prints the manual's page of every preference.",
        run: |_, game, _| reply(&catalog::markdown(&game.preferences)),
    }],
    transients: &[Transient {
        name: "options",
        floor: vec2(480.0, 194.0),
        is_question: true,
        ticket: |editor, index| {
            (editor.options.ticket.as_ref()).filter(|_| index == 0 && editor.options.open)
        },
        show: |ui, _, editor, game| editor.options.show(ui, game),
        close: |_, editor| editor.options.open = false,
    }],
    ..Feature::EMPTY
};

pub(crate) const OPTIONS: Action = Action {
    verb: "editor.options",
    label: "Options…",
    help: "Opens the window of preferences.",
    shortcuts: &[Chord::ctrl(Key::Comma)],
    run: |editor, _| editor.options.open_at(Page::General),
    ..Action::PLAIN
};

pub(crate) const SHORTCUTS: Action = Action {
    verb: "editor.shortcuts",
    label: "Shortcuts…",
    help: "Opens the page on which shortcuts are changed.",
    run: |editor, _| editor.options.open_at(Page::Shortcuts),
    ..Action::PLAIN
};

const RAIL_WIDTH: f32 = 156.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Hash)]
enum Page {
    #[default]
    General,
    Shortcuts,
    /// The preferences that are not at their defaults.
    Changed,
    Section(usize),
    /// What the search found. It has no place on the rail.
    Found,
}

#[derive(Default)]
pub(crate) struct OptionsWindow {
    pub open: bool,
    ticket: Option<Ticket>,
    page: Page,
    search: String,
    entries: Vec<Entry>,
    /// The entries that the page lists. A row that is reset stays until the page is left.
    listed: Vec<usize>,
    /// The page and the search that `listed` was made for.
    listed_for: Option<(Page, String)>,
    /// The key of the preference whose control is to get the keyboard.
    to_focus: Option<&'static str>,
    keys: keys::Keys,
}

impl OptionsWindow {
    fn open_at(&mut self, page: Page) {
        let ticket = self.ticket.take().filter(|_| self.open);
        let ticket = ticket.unwrap_or_else(|| Ticket::new("Options", vec2(700.0, 520.0)));
        self.ticket.insert(ticket).raise();
        (self.open, self.page, self.listed_for) = (true, page, None);
        self.search.clear();
    }

    /// Opens the window on one preference, and gives its control the keyboard.
    pub(crate) fn reveal(&mut self, key: &'static str) {
        self.open_at(Page::General);
        self.search.push_str(key);
        self.to_focus = Some(key);
    }

    /// Whether it is waiting for the press of a new shortcut, or needs the pointer back from play.
    pub(crate) fn is_asking(&self, editing: bool) -> bool {
        self.open && (!editing || self.keys.is_listening())
    }

    /// Shows the dialog that waits for a new shortcut, which lies over the whole editor.
    pub(crate) fn listen(&mut self, ui: &mut Ui, game: &mut Game) {
        match self.open {
            true => self.keys.listen(ui, game),
            false => self.keys.stop_listening(),
        }
    }

    fn show(&mut self, ui: &mut Ui, game: &mut Game) {
        if self.entries.is_empty() {
            self.entries = catalog::entries(&game.preferences);
        }
        let style = Style::row().grow(1.0).min_height(0.0).padding(10.0);
        ui.container(style.gap(10.0).align(Align::Stretch), |ui| {
            self.rail(ui, &game.preferences);
            ui.container(Style::column().grow(1.0).min_width(0.0).gap(8.0), |ui| {
                let search = TextField::bound(&mut self.search).label("Search options");
                ui.add(search.placeholder("Search").icon(icons::MAGNIFYING_GLASS));
                self.page(ui, game);
            });
        });
    }

    fn shown(&self) -> Page {
        if self.search.trim().is_empty() {
            self.page
        } else {
            Page::Found
        }
    }

    fn rail(&mut self, ui: &mut Ui, preferences: &Preferences) {
        let mut page = self.shown();
        let is_changed = |entry: &&Entry| is_chosen(entry, preferences);
        let changed = self.entries.iter().filter(is_changed).count();
        ScrollArea::new()
            .style(Style::column().width(RAIL_WIDTH))
            .show(ui, |ui| {
                NavigationRail::new("Options pages", &mut page)
                    .style(Style::column().gap(1.0))
                    .show(ui, |rail| {
                        rail.item(Page::General, Some(icons::SLIDERS_HORIZONTAL), "General");
                        rail.item(Page::Shortcuts, Some(icons::KEYBOARD), "Shortcuts");
                        rail.counted_item(Page::Changed, Some(icons::ASTERISK), "Changed", changed);
                        rail.separator();
                        for entries in self
                            .entries
                            .chunk_by(|one, other| one.section == other.section)
                        {
                            let index = entries[0].section;
                            rail.item(
                                Page::Section(index),
                                Some(SECTIONS[index].icon),
                                SECTIONS[index].title,
                            );
                        }
                    });
            });
        if page != self.shown() {
            self.open_at(page);
        }
    }

    fn page(&mut self, ui: &mut Ui, game: &mut Game) {
        let page = self.shown();
        self.list(page, &game.preferences);
        let style = Style::column()
            .grow(1.0)
            .min_height(0.0)
            .gap(2.0)
            .padding(Edges::new(0.0, 0.0, 10.0, 0.0));
        ScrollArea::new()
            .style(style)
            .show(ui.keyed((page, &self.search)), |ui| {
                if page == Page::General {
                    return general::show(ui, &mut game.preferences);
                }
                self.rows(ui, &mut game.preferences);
                if page == Page::Found && !self.keys.is_empty() {
                    heading(ui, "Shortcuts");
                }
                self.keys.show(ui, game);
                if self.listed.is_empty() && self.keys.is_empty() {
                    let words = match page {
                        Page::Changed => "Every preference is at its default.",
                        _ => "No preference or shortcut matches.",
                    };
                    ui.add(Label::new(words).dim().style(Style::new().padding(10.0)));
                }
            });
    }

    fn list(&mut self, page: Page, preferences: &Preferences) {
        let listed_for = self.listed_for.as_ref();
        if listed_for.is_some_and(|(listed, search)| *listed == page && *search == self.search) {
            return;
        }
        self.listed_for = Some((page, self.search.clone()));
        let search = self.search.to_lowercase();
        let is_found = |text: &str| {
            let text = text.to_lowercase();
            search.split_whitespace().all(|word| text.contains(word))
        };
        let belongs = |entry: &Entry| match page {
            Page::General | Page::Shortcuts => false,
            Page::Changed => is_chosen(entry, preferences),
            Page::Section(section) => entry.section == section,
            Page::Found => {
                let known_as = general::name_of(entry.declaration.key()).unwrap_or_default();
                is_found(&format!(
                    "{} {} {known_as}",
                    SECTIONS[entry.section].title, entry.tooltip
                ))
            }
        };
        let indices = 0..self.entries.len();
        self.listed = indices
            .filter(|index| belongs(&self.entries[*index]))
            .collect();
        self.keys.list(preferences, |text| {
            page == Page::Shortcuts || page == Page::Found && is_found(text)
        });
    }

    fn rows(&mut self, ui: &mut Ui, preferences: &mut Preferences) {
        let mut section = None;
        for entry in self.listed.iter().map(|index| &self.entries[*index]) {
            if section.replace(entry.section) != Some(entry.section) {
                heading(ui, SECTIONS[entry.section].title);
            }
            let row = Row {
                declaration: entry.declaration,
                name: &entry.name,
                tooltip: &entry.tooltip,
                span: None,
            };
            let control = row.show(ui, preferences);
            if self
                .to_focus
                .take_if(|key| *key == entry.declaration.key())
                .is_some()
            {
                ui.focus(control);
            }
        }
    }
}

/// Text is what the editor remembers by itself, such as the layout, and so is nobody's choice.
fn is_chosen(entry: &Entry, preferences: &Preferences) -> bool {
    preferences.is_changed(&entry.declaration)
        && !matches!(
            preferences.setting(&entry.declaration),
            dh_engine::Setting::Text(_)
        )
}

fn heading(ui: &mut Ui, title: &str) {
    let style = Style::new().padding(Edges::new(10.0, 8.0, 0.0, 4.0));
    let bright = ui.theme().bright;
    ui.keyed(title)
        .add(Label::new(title).bold().color(bright).style(style));
}

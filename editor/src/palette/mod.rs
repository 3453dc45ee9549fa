//! The command palette: one box that finds any menu row, verb, preference or object.

mod row;
mod score;
mod search;

use dh_engine::{Game, Preference, Preferences, preferences};
use halcyon::{
    Align, Chord, Edges, Key, Label, Layer, List, Plate, Role, Sense, Style, TextField, Ui, icons,
};

use crate::actions::{Action, WhileTyping};
use crate::editor::Editor;
use crate::features::Feature;
use search::{Found, Search, Target};

preferences! {
    const PREFERENCES;
    /// The last picks in the command palette, newest first.
    RECENT: str = Preference::text("client.editor.recentCommands", "");
}

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[PREFERENCES],
    actions: &[&OPEN],
    is_busy: |editor| {
        editor.is_open() && editor.palette.as_ref().is_some_and(Palette::is_searching)
    },
    ..Feature::EMPTY
};

pub(crate) const OPEN: Action = Action {
    verb: "editor.palette",
    label: "Command Palette…",
    help: "Finds any menu row, verb, preference or object.",
    shortcuts: &[Chord::ctrl(Key::P)],
    while_typing: WhileTyping::Commits,
    run: |editor, game| editor.palette = Some(Palette::new(game)),
    ..Action::PLAIN
};

const MOST_RECENT: usize = 8;
const WIDTH: f32 = 600.0;
const MARGIN: f32 = 24.0;
const ROW_HEIGHT: f32 = 26.0;
const ROWS: usize = 12;

/// The height of all but the list.
const CHROME_HEIGHT: f32 = 72.0;

/// The palette, while it is up.
pub(crate) struct Palette {
    text: String,
    search: Search,
    current: usize,
    /// Whether Enter was pressed, which waits for the search to finish.
    entered: bool,
}

enum Answer {
    Dismissed,
    Picked(Found),
}

pub(crate) fn show(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    let Some(mut palette) = editor.palette.take() else {
        return;
    };
    match palette.show(ui, editor, game) {
        None => return editor.palette = Some(palette),
        Some(Answer::Dismissed) => {}
        Some(Answer::Picked(Found::Entry(index))) => {
            run(palette.search.entries[index].target, editor, game)
        }
        Some(Answer::Picked(Found::Object(slot))) => {
            editor.selection = game.scene().handle_at(slot).into_iter().collect();
            editor.viewport.navigation.frame(game, &editor.selection);
        }
    }
    ui.clear_focus();
    ui.request_frame();
}

fn run(target: Target, editor: &mut Editor, game: &mut Game) {
    remember(target.key(), &mut game.preferences);
    match target {
        Target::Action(action) => action.invoke(editor, game),
        Target::Preference(key) => editor.options.reveal(key),
        Target::Verb(verb) => {
            editor.to_raise = Some("console");
            match verb.usage {
                "" => game.queue_line(verb.name),
                _ => game.console.prefill(&format!("{} ", verb.name)),
            }
        }
    }
}

fn remember(key: &str, preferences: &mut Preferences) {
    let older = preferences.text(&RECENT).split_whitespace();
    let keys = [key].into_iter().chain(older.filter(|older| *older != key));
    let recent = keys.take(MOST_RECENT).collect::<Vec<&str>>().join(" ");
    preferences.set(&RECENT, recent);
}

impl Palette {
    fn new(game: &Game) -> Self {
        let mut search = Search::new(game);
        search.ask("", game.preferences.text(&RECENT));
        Self {
            text: String::new(),
            search,
            current: 0,
            entered: false,
        }
    }

    pub(crate) fn is_searching(&self) -> bool {
        !self.search.is_finished()
    }

    fn show(&mut self, ui: &mut Ui, editor: &Editor, game: &Game) -> Option<Answer> {
        let (window, top) = (ui.window_rect(), ui.theme().bar_height + MARGIN);
        let style = Style::column()
            .at(window)
            .align(Align::Center)
            .padding(Edges::new(0.0, top, 0.0, 0.0));
        let mut behind = ui.layer_node(Layer::Modal, Role::Group, style, Sense::BLOCK);
        behind.trap_keys();
        let style = Style::column()
            .width(WIDTH.min(window.width() - MARGIN))
            .padding(6.0)
            .gap(6.0);
        let pressed = behind.input().any_button_pressed();
        let mut panel = behind.node(Role::Dialog, style, Sense::BLOCK);
        let plate = Plate::popup(panel.theme()).shadow(24.0);
        panel.plate(plate);
        panel.set_label("Command palette");
        let missed = pressed && !panel.response().contains_pointer();
        let toggled = OPEN
            .chords(&game.preferences)
            .any(|chord| chord.modifiers.ctrl() && panel.take_key(chord));
        let dismissed = panel.take_key(Key::Escape) || toggled || missed;

        let typed = self.field(&mut panel, game);
        if self.is_searching() {
            self.search.advance(game.scene());
            panel.request_frame();
        }
        let moved = self.step(&mut panel);
        let rows = ((window.height() - top - MARGIN - CHROME_HEIGHT) / ROW_HEIGHT)
            .floor()
            .clamp(1.0, ROWS as f32);
        let list = List::new("Results", self.search.found.len()).row_height(ROW_HEIGHT);
        let list = list.style(Style::column().height(rows * ROW_HEIGHT));
        let mut picked = None;
        list.scroll_to((typed || moved).then_some(self.current))
            .show(&mut panel, |ui, index| {
                let found = self.search.found[index].1;
                if row::show(ui, &self.search, found, index == self.current, editor, game).clicked()
                {
                    picked = Some(found);
                }
            });
        self.foot(&mut panel);

        if !self.is_searching() && std::mem::take(&mut self.entered) {
            picked = self.search.found.get(self.current).map(|(_, found)| *found);
        }
        let picked =
            picked.filter(|found| row::obstacle(&self.search, *found, editor, game).is_none());
        picked
            .map(Answer::Picked)
            .or(dismissed.then_some(Answer::Dismissed))
    }

    /// Returns whether the text changed.
    fn field(&mut self, ui: &mut Ui, game: &Game) -> bool {
        let field = TextField::bound(&mut self.text).label("Search commands");
        let field = field
            .placeholder("Find a command, preference or object")
            .icon(icons::MAGNIFYING_GLASS);
        let field = ui.add(field.style(Style::row().height(ROW_HEIGHT)).keep_focus());
        ui.focus(field.id);
        let typed = field.changed().is_some();
        if typed {
            self.search.ask(&self.text, game.preferences.text(&RECENT));
            (self.current, self.entered) = (0, false);
        }
        self.entered |= field.submitted().is_some();
        typed
    }

    /// Returns whether a key moved the current row. The arrows go round, and the page keys stop.
    fn step(&mut self, ui: &mut Ui) -> bool {
        let (before, count) = (self.current, self.search.found.len().max(1));
        while ui.take_key(Key::Down) {
            self.current = (self.current + 1) % count;
        }
        while ui.take_key(Key::Up) {
            self.current = (self.current + count - 1) % count;
        }
        while ui.take_key(Key::PageDown) {
            self.current = (self.current + ROWS).min(count - 1);
        }
        while ui.take_key(Key::PageUp) {
            self.current = self.current.saturating_sub(ROWS);
        }
        self.current != before
    }

    fn foot(&self, ui: &mut Ui) {
        let current = self.search.found.get(self.current);
        let words = match current.map(|(_, found)| *found) {
            _ if self.is_searching() => "Searching the map…",
            None => "Nothing matches.",
            Some(Found::Object(_)) => "Selects the object and flies to it.",
            Some(Found::Entry(index)) => match self.search.entries[index].target {
                Target::Action(action) => action.help,
                Target::Verb(verb) if verb.usage.is_empty() => "Runs it in the console.",
                Target::Verb(_) => "Puts it at the console's prompt, for its arguments.",
                Target::Preference(key) => key,
            },
        };
        ui.add(
            Label::new(words)
                .dim()
                .style(Style::new().padding((8.0, 2.0))),
        );
    }
}

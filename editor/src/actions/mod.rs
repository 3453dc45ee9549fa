//! What the editor can be told to do. A menu row, a shortcut and a console verb are one [`Action`].

pub(crate) mod edit;
pub(crate) mod file;
pub(crate) mod index;
pub(crate) mod view;

use std::fmt;

use dh_engine::{Game, Module, Notice, Outcome};
use halcyon::{Chord, MenuItem, PointerButton, Ui};

use crate::editor::Editor;
use crate::features;

pub(crate) struct Action {
    pub verb: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    /// Its chords until the user binds others. Read the live ones with [`Self::chords`].
    pub shortcuts: &'static [Chord],
    pub while_typing: WhileTyping,
    /// Whether it is dead in a prefab's tab.
    pub needs_map: bool,
    /// Writes what follows the label, such as a count.
    pub detail: fn(&Editor, &Game, &mut fmt::Formatter) -> fmt::Result,
    /// For a switch, whether it is on.
    pub checked: Option<fn(&Editor, &Game) -> bool>,
    pub obstacle: fn(&Editor, &Game) -> Option<Obstacle>,
    /// The action that its shortcut runs in its place, for now.
    pub stand_in: fn(&Editor, &Game) -> Option<&'static Action>,
    pub run: fn(&mut Editor, &mut Game),
    /// With any, its row only opens a submenu of them.
    pub rows: &'static [&'static Action],
    /// Draws its row and a submenu whose rows are known only as it runs.
    pub submenu: Option<fn(&mut Ui, &mut Editor, &mut Game)>,
}

/// What an action's shortcut does while a field has the caret.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum WhileTyping {
    Withheld,
    /// It runs once the field has committed and let go.
    Commits,
    /// It runs, and the field keeps its caret and its text.
    PassesBy,
}

/// Why an action's row is drawn dead.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Obstacle {
    /// There is nothing for it to do, which is no mistake in a script.
    Idle(&'static str),
    Refused(&'static str),
}

impl Obstacle {
    pub(crate) fn reason(self) -> &'static str {
        let (Self::Idle(reason) | Self::Refused(reason)) = self;
        reason
    }
}

impl Action {
    /// What an action has unless it says otherwise.
    pub(crate) const PLAIN: Self = Self {
        verb: "",
        label: "",
        help: "",
        shortcuts: &[],
        while_typing: WhileTyping::Withheld,
        needs_map: false,
        detail: |_, _, _| Ok(()),
        checked: None,
        obstacle: |_, _| None,
        stand_in: |_, _| None,
        run: |_, _| {},
        rows: &[],
        submenu: None,
    };

    /// Why it cannot run just now, if so.
    pub(crate) fn hindrance(&self, editor: &Editor, game: &Game) -> Option<Obstacle> {
        const NO_MAP: Obstacle = Obstacle::Refused("That is for maps, and this tab holds a prefab");
        let is_misplaced = self.needs_map && editor.map.is_prefab();
        (is_misplaced.then_some(NO_MAP)).or_else(|| (self.obstacle)(editor, game))
    }

    /// Draws the action as a menu row, and runs it when the row is picked.
    pub(crate) fn row(&self, ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
        if let Some(submenu) = self.submenu {
            return submenu(ui, editor, game);
        }
        if !self.rows.is_empty() {
            ui.keyed(self.label).submenu(self.label, |ui| {
                self.rows.iter().for_each(|row| row.row(ui, editor, game));
            });
            return;
        }
        let picked = {
            let detail = fmt::from_fn(|out| (self.detail)(editor, game, out));
            let label = format_args!("{}{detail}", self.label);
            let mut row =
                MenuItem::new(label).dead(self.hindrance(editor, game).map(Obstacle::reason));
            if let Some(chord) = self.chord(&game.preferences) {
                row = row.shortcut(chord);
            }
            if let Some(checked) = self.checked {
                row = row.checked(checked(editor, game));
            }
            ui.keyed(self.verb).add(row).clicked()
        };
        if picked {
            self.invoke(editor, game);
        }
    }

    /// Runs it for a person, who is told why if it cannot run.
    pub(crate) fn invoke(&self, editor: &mut Editor, game: &mut Game) {
        match self.hindrance(editor, game) {
            None => (self.run)(editor, game),
            Some(Obstacle::Idle(reason)) => game.notify(Notice::Info, reason),
            Some(Obstacle::Refused(reason)) => game.notify(Notice::Refusal, reason),
        }
    }

    /// Runs it for a console line.
    pub(crate) fn run_typed(&self, editor: &mut Editor, game: &mut Game) -> Outcome {
        if let Some(Obstacle::Refused(reason)) = self.hindrance(editor, game) {
            return Err(reason.to_owned());
        }
        self.invoke(editor, game);
        Ok(None)
    }
}

/// Runs the actions whose chords were pressed. A hand that is flying or dragging presses none.
pub(crate) fn shortcuts(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    if ui.input().events().is_empty()
        || ui.input().button_down(PointerButton::Secondary)
        || editor.is_carrying()
        || editor.viewport.picker.is_sweeping(ui)
        || editor.is_asking()
        || game.console.has_keyboard(ui)
    {
        return;
    }
    crate::viewport::tools::keys(ui, editor, game);
    // The body's keys include Ctrl and S, which must not save. Nor may an act join a tool's scrub.
    let is_held = game.holds_pointer() || editor.tools.is_pressed() || editor.tools.is_scrubbing();
    let is_for_play = |it: &Action| crate::playing::ROWS.iter().any(|row| row.verb == it.verb);
    let actions = features::actions().filter(|it| !crate::shortcuts::is_fixed(it));
    for action in actions.filter(|action| !is_held || is_for_play(action)) {
        let pressed = action
            .chords(&game.preferences)
            .any(|chord| match action.while_typing {
                WhileTyping::Withheld => ui.shortcut(chord),
                WhileTyping::Commits | WhileTyping::PassesBy => ui.take_key(chord),
            });
        if pressed {
            let action = (action.stand_in)(editor, game).unwrap_or(action);
            if ui.is_typing() && action.while_typing != WhileTyping::PassesBy {
                editor.after_typing = Some(action);
            } else {
                action.invoke(editor, game);
            }
            ui.request_frame();
        }
    }
    if (editor.selection.is_root() || !editor.selection.is_empty())
        && ui.shortcut(halcyon::Key::Escape)
    {
        edit::DESELECT_ALL.invoke(editor, game);
    }
}

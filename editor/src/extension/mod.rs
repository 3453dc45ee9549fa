//! What a game adds to the editor: commands, panels and viewport tools.
//!
//! Each is a type that implements [`Command`], [`Panel`] or [`Tool`], and an [`Extension`] lists
//! them. They become rows of the tables that the editor's own features fill, so menus, the palette,
//! the console, shortcuts, the dock and the history treat both alike.
//!
//! Each has a `NAME`, which is its console verb and what preferences remember it by: words joined
//! by dots, of which the first is the game's own, as in `coins.ring`.

mod command;
mod context;
mod panel;
mod tool;

use dh_engine::{Declaration, Preferences, Verb};

pub use self::command::Command;
pub use self::context::Context;
pub use self::panel::Panel;
pub(crate) use self::panel::Panels;
pub use self::tool::{Pen, Pointer, Target, Tool, ToolContext};
use crate::actions::Action;
use crate::features::{self, Feature};
use crate::panels::{Place, Window};
use crate::shortcuts;
use crate::viewport::tools::Mode;

/// A game's commands, panels, tools and preferences. Hand it to [`Program::extension`](crate::Program::extension).
#[derive(Default)]
#[must_use]
pub struct Extension {
    preferences: Vec<Declaration>,
    commands: Vec<Action>,
    panels: Vec<(Action, Window, Place)>,
    modes: Vec<Mode>,
}

impl Extension {
    /// One that adds nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a row to the Tools menu.
    pub fn command<C: Command>(mut self) -> Self {
        self.commands.push(command::action::<C>());
        self
    }

    /// Adds a window to the dock, and its switch to the View menu.
    pub fn panel<P: Panel>(mut self) -> Self {
        let window = panel::window::<P>();
        (self.preferences).extend(window.open.map(|open| open.declaration()));
        (self.panels).push((panel::switch::<P>(), window, (P::NAME, P::spot)));
        self
    }

    /// Adds a tool to the toolbox and the Tools menu.
    pub fn tool<T: Tool>(mut self) -> Self {
        self.modes.push(tool::mode::<T>());
        self
    }

    /// Adds the list of a [`preferences!`](dh_engine::preferences) block to Options and the console.
    pub fn preferences(mut self, declarations: &[Declaration]) -> Self {
        self.preferences.extend(declarations);
        self
    }

    /// Adds it for good to every editor that this thread [plugs in](crate::plug) from now on.
    /// [`Program`](crate::Program) calls this itself.
    ///
    /// A name that is malformed or taken refuses all of it. A shortcut that is taken is left out,
    /// with a warning, so that a key which the editor gains later does not stop a game.
    pub fn install(mut self) -> Result<(), String> {
        let switches = self.panels.iter_mut().map(|(switch, ..)| switch);
        let entrances = self.modes.iter_mut().map(|mode| &mut mode.action);
        let mut earlier: Vec<&Action> = Vec::new();
        for action in self.commands.iter_mut().chain(switches).chain(entrances) {
            check_name(action.verb, &earlier)?;
            if let Some(why) = chord_conflict(action, &earlier) {
                log::warn!("{} has no shortcut: {why}", action.verb);
                action.shortcuts = &[];
            }
            earlier.push(action);
        }
        features::add(self.into_feature());
        Ok(())
    }

    /// The tables hold their rows for the life of the program.
    fn into_feature(self) -> Feature {
        let (mut switches, mut windows, mut places) = (Vec::new(), Vec::new(), Vec::new());
        for (switch, window, place) in self.panels {
            switches.push(switch);
            windows.push(window);
            places.push(place);
        }
        let (tool_rows, view_rows) = (rows(self.commands), rows(switches));
        Feature {
            preferences: vec![&*self.preferences.leak()].leak(),
            actions: [tool_rows, view_rows].concat().leak(),
            windows: windows.leak(),
            places: places.leak(),
            modes: rows(self.modes),
            tool_rows,
            view_rows,
            ..Feature::EMPTY
        }
    }
}

fn rows<Row: 'static>(all: Vec<Row>) -> &'static [&'static Row] {
    let all: &'static [Row] = all.leak();
    Vec::from_iter(all).leak()
}

fn check_name(name: &str, earlier: &[&Action]) -> Result<(), String> {
    let is_word = |word: &str| {
        let is_letter = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '-');
        !word.is_empty() && word.chars().all(is_letter)
    };
    if !name.contains('.') || !name.split('.').all(is_word) {
        return Err(format!(
            "an extension's name is words joined by dots, such as `game.door`, not `{name}`"
        ));
    }
    let known = crate::verbs::all().map(|verb| verb.name);
    match (known.chain(earlier.iter().map(|it| it.verb))).any(|it| it == name) {
        true => Err(taken(name)),
        false => Ok(()),
    }
}

/// Refuses a name that the engine has too, which shows only in a client's sorted table of verbs.
pub(crate) fn check_verbs(verbs: &[Verb<()>]) -> Result<(), String> {
    let twice = verbs.windows(2).find(|pair| pair[0].name == pair[1].name);
    twice.map_or(Ok(()), |pair| Err(taken(pair[0].name)))
}

fn taken(name: &str) -> String {
    format!("the name `{name}` is taken; give the extension's a prefix of your own")
}

fn chord_conflict(action: &Action, earlier: &[&Action]) -> Option<String> {
    let chord = *action.shortcuts.first()?;
    let sibling = earlier.iter().find(|it| it.shortcuts.contains(&chord));
    (sibling.map(|it| format!("{chord} already runs {} ({})", it.label, it.verb)))
        .or_else(|| shortcuts::conflict(action, chord, &Preferences::default()))
}

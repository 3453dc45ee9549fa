//! A game's panel, as a window of the editor's dock.

use std::any::Any;

use dh_engine::{Game, Preference};
use glam::Vec2;
use halcyon::dock::{Side, Spot};
use halcyon::{Chord, Rect, Ui};
use rustc_hash::FxHashMap;

use super::Context;
use crate::actions::Action;
use crate::editor::Editor;
use crate::features;
use crate::panels::Window;

/// A window that docks, floats and is remembered like the editor's own.
///
/// Each open map has a value of its own, made by `default`, so one may keep that map's handles.
pub trait Panel: Default + 'static {
    /// What the stored layout calls it, and the verb that shows or hides it. The preference of this
    /// name with `Open` after it says whether it is open.
    const NAME: &'static str;
    /// What its tab says.
    const TITLE: &'static str;
    /// The chord that shows or hides it, until the user binds another.
    const SHORTCUT: Option<Chord> = None;
    /// Whether it is open on a first launch, and after Reset Layout.
    const STARTS_OPEN: bool = true;
    /// Its smallest size.
    const MIN_SIZE: Vec2 = Vec2::new(140.0, 80.0);

    /// Where it opens when the layout does not hold it: by default, under the Hierarchy.
    fn spot() -> Spot {
        Spot::beside("hierarchy", Side::Bottom, 0.4)
    }

    /// Describes its body, in each frame that shows it.
    fn show(&mut self, ui: &mut Ui, context: &mut Context);
}

/// The state of each panel that has been shown.
#[derive(Default)]
pub(crate) struct Panels(FxHashMap<&'static str, Box<dyn Any>>);

pub(super) fn window<P: Panel>() -> Window {
    let key: &str = format!("{}Open", P::NAME).leak();
    let doc: &str = format!("Whether the {} window is open.", P::TITLE).leak();
    let open = Preference::switch(key, P::STARTS_OPEN).documented("panels", doc);
    Window {
        name: P::NAME,
        title: P::TITLE,
        floor: P::MIN_SIZE,
        open: Some(Box::leak(Box::new(open))),
        show: show::<P>,
    }
}

pub(super) fn switch<P: Panel>() -> Action {
    Action {
        verb: P::NAME,
        label: P::TITLE,
        help: format!("Shows or hides the {} window.", P::TITLE).leak(),
        shortcuts: const { P::SHORTCUT.as_slice() },
        checked: Some(|_, game| game.preferences.on(open(P::NAME))),
        run: |editor, game| {
            let opens = !game.preferences.on(open(P::NAME));
            game.preferences.set(open(P::NAME), opens);
            editor.to_raise = opens.then_some(P::NAME);
        },
        ..Action::PLAIN
    }
}

fn open(name: &str) -> &'static Preference<bool> {
    let window = features::windows().find(|window| window.name == name);
    (window.and_then(|window| window.open)).expect("a panel is installed with its switch")
}

fn show<P: Panel>(ui: &mut Ui, _: Rect, editor: &mut Editor, game: &mut Game) {
    // It is lent the editor, so it steps out of that meanwhile.
    let kept = editor.panels.0.remove(P::NAME);
    let mut panel: Box<P> = kept.and_then(|it| it.downcast().ok()).unwrap_or_default();
    panel.show(ui, &mut Context { editor, game });
    editor.panels.0.insert(P::NAME, panel);
}

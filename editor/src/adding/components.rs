//! The Add menu's rows for the components that pallets declare.

use dh_content::{Category, Description};
use dh_engine::Game;
use halcyon::{MenuItem, Ui};

use crate::editor::Editor;

/// The prefix of the engine's own components, which the features have rows for.
const ENGINE: &str = "dh";

/// One submenu for each prefix, such as `port` for `port.crane`.
pub(super) fn submenus(ui: &mut Ui, editor: &Editor, game: &mut Game) {
    let dead = super::why_not(editor, game);
    let library = game.scene().library().clone();
    let all = || library.registry().all(Category::Component);
    for (index, first) in all().enumerate() {
        let family = prefix(first);
        if family == ENGINE || all().take(index).any(|earlier| prefix(earlier) == family) {
            continue;
        }
        ui.keyed(family).submenu(family, |ui| {
            for description in all().filter(|it| prefix(it) == family) {
                let row = MenuItem::new(description.label.as_str()).dead(dead);
                if ui.keyed(&*description.kind).add(row).clicked() {
                    super::add(editor, game, &description.kind, |_| {});
                }
            }
        });
    }
}

fn prefix(description: &Description) -> &str {
    description.kind.split('.').next().unwrap_or_default()
}

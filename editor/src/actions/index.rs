//! Every action that can be run, with the menu that it is found in.

use super::Action;
use crate::viewport::tools;
use crate::{bar, features};

pub(crate) struct Listed {
    pub action: &'static Action,
    /// The heading on the bar. Empty for an action that is in no menu.
    pub menu: &'static str,
    /// Its label after those of the submenus on the way to it, as in `Lights › Point`.
    pub name: String,
}

/// The menus' rows in their order, and then the actions that no menu has.
pub(crate) fn all() -> Vec<Listed> {
    let mut all = Vec::new();
    for (menu, groups) in bar::MENUS {
        for action in groups.iter().copied().flatten() {
            add(&mut all, action, menu, "");
        }
    }
    let modes = features::modes().map(|mode| &mode.action);
    for action in modes.chain(features::tool_rows().flatten().copied()) {
        add(&mut all, action, tools::HEADING, "");
    }
    for action in features::view_rows() {
        add(&mut all, action, "View", "");
    }
    for action in features::actions() {
        add(&mut all, action, "", "");
    }
    // The features' rows join the fixed ones of their menu.
    let menus: Vec<&str> = all.iter().map(|listed| listed.menu).collect();
    all.sort_by_cached_key(|listed| menus.iter().position(|menu| *menu == listed.menu));
    all
}

fn add(all: &mut Vec<Listed>, action: &'static Action, menu: &'static str, way: &str) {
    let name = format!("{way}{}", action.label);
    for row in action.rows {
        add(all, row, menu, &format!("{name} › "));
    }
    // A row with no verb only opens something, or stands for a list that is made as it is shown.
    let is_new = |all: &[Listed]| all.iter().all(|listed| listed.action.verb != action.verb);
    if action.rows.is_empty() && !action.verb.is_empty() && is_new(all) {
        all.push(Listed { action, menu, name });
    }
}

//! The manual's page of the shortcuts that a new user has.

use crate::actions::index::{self, Listed};
use crate::features;

const INTRODUCTION: &str = "# Every shortcut\n\n\
    This page is generated from the editor's actions. [Preferences](preferences.md#shortcuts) says how to change\n\
    them. The keys that [fly the camera](camera.md#mouse-and-keys) and [walk the player](playing.md#controls) are fixed.\n";

pub(super) fn markdown() -> String {
    let mut page = String::from(INTRODUCTION);
    let mut listed = index::all();
    listed.retain(|it| !it.action.shortcuts.is_empty());
    for rows in listed.chunk_by(|one, other| one.menu == other.menu) {
        page += &match rows[0].menu {
            "" => "\n## In no menu\n".to_owned(),
            menu => format!("\n## The {menu} menu\n"),
        };
        page += "\n| Keys | Action | Does | Verb |\n| --- | --- | --- | --- |\n";
        for Listed { action, name, .. } in rows {
            let keys = action.shortcuts.iter().map(|it| escaped(&it.to_string()));
            let keys = Vec::from_iter(keys).join(" or ");
            let (help, verb) = (escaped(action.help), action.verb);
            page += &format!("| {keys} | {name} | {help} | `{verb}` |\n");
        }
    }
    page += "\n## Inside a tool\n\n| Tool | Its sub-tools |\n| --- | --- |\n";
    for mode in features::modes() {
        let subtools = (1..).zip(mode.subtools);
        let subtools = Vec::from_iter(subtools.map(|(key, it)| format!("{key} {}", it.label)));
        page += &format!("| {} | {} |\n", mode.action.label, subtools.join(", "));
    }
    page
}

fn escaped(text: &str) -> String {
    (text.replace('\\', "\\\\").replace('|', "\\|")).replace('`', "\\`")
}

//! Holds back the input that would reach outside the monkey's folder, or beyond loopback.

use std::path::Path;

use dh_engine::{Game, Verb};
use halcyon::{Event, Key, Ui};

use crate::fault::Checked;

pub(crate) const PROMPT: &str = "Console prompt";

/// Whether a verb can be given a path or an address. `asset.import` and the like only read, but
/// might be made to read the whole disk.
pub(crate) fn reaches_out(verb: &Verb<()>) -> bool {
    let arguments = ["FILE", "FOLDER", "ADDR", "INVITE"];
    arguments.iter().any(|it| verb.usage.contains(it))
}

/// Whether `event` may be sent to the window whose interface is `ui`.
pub(crate) fn allows(event: &Event, ui: &Ui, game: &Game) -> bool {
    let key = match *event {
        Event::Key { key, pressed, .. } if pressed && key != Key::Escape => Some(key),
        Event::Text(_) | Event::Paste(_) | Event::Ime(_) => None,
        Event::Button { .. } | Event::Touch(_) => None,
        _ => return true,
    };
    let is_pointer = matches!(event, Event::Button { .. } | Event::Touch(_));
    let mut focused = None;
    for widget in ui.widgets() {
        let is_allowed = match widget.label {
            // The Host box may only be accepted as it opens, and the Join box only be left.
            "Listen on" => widget.value == "127.0.0.1" && key == Some(Key::Enter),
            "Invite" | "Sources" | "Name in the invites" => {
                key == Some(Key::Enter) && ui.find("Listen on").is_some()
            }
            // These start a file manager.
            "Reveal Source" | "Show Folder" => {
                let is_clear = |pointer| !widget.rect.expand(2.0).contains(pointer);
                matches!(event, Event::Button { .. }) && ui.input().pointer().is_some_and(is_clear)
            }
            _ => true,
        };
        if !is_allowed {
            return false;
        }
        focused = focused.or(widget.focused.then_some(widget));
    }
    match focused {
        // A field that is scrolled out of sight could be any of those.
        None => is_pointer || !ui.is_typing(),
        Some(prompt) if prompt.label == PROMPT && key == Some(Key::Enter) => {
            let is_named = |verb: &Verb<()>| reaches_out(verb) && prompt.value.contains(verb.name);
            !game.verbs().iter().any(is_named)
        }
        Some(_) => true,
    }
}

/// Checks that it has held.
pub(crate) fn check(game: &Game, open_file: Option<&Path>, root: &Path) -> Checked {
    let is_exposed = (game.listener()).is_some_and(|it| !it.address().ip().is_loopback());
    if is_exposed || game.remote().is_some() {
        return Err("the monkey has left loopback".into());
    }
    match open_file.filter(|file| !file.starts_with(root)) {
        Some(file) => Err(format!("the monkey has opened {}", file.display()).into()),
        None => Ok(()),
    }
}

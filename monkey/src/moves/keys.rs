//! The keyboard: shortcuts, the palette, the console's prompt, Save, Build, undo and play.

use std::sync::Arc;

use halcyon::{Chord, Event, Key, PointerButton, Role};

use super::{modify, nudge, widgets, words};
use crate::desk::{Desk, key};
use crate::fault::Checked;
use crate::fence;

/// The keys that move about in menus, lists, trees and text.
const NAVIGATION: [Key; 14] = {
    use Key::{Backspace, Delete, Down, End, Enter, Home, Left, PageDown, Right, Space, Tab, Up};
    [
        Down, Down, Up, Left, Right, Home, End, PageDown, Tab, Tab, Enter, Space, Backspace, Delete,
    ]
};

/// One of the chords that are bound just now.
pub(super) fn shortcut(desk: &mut Desk) -> Checked {
    let bindings = desk.ask("bindings");
    let actions = bindings.as_object().into_iter().flatten();
    // The camera has a third of all chords, for its bookmarks.
    let has_camera = desk.one_in(4);
    let actions = actions.filter(|(verb, _)| has_camera || !verb.starts_with("camera."));
    let chords: Vec<Chord> = actions
        .filter_map(|(_, chords)| chords.as_array())
        .flatten()
        .filter_map(|chord| chord.as_str()?.parse().ok())
        .collect();
    match desk.random.choice(chords) {
        Some(chord) => desk.press(chord),
        None => Ok(()),
    }
}

pub(super) fn mash(desk: &mut Desk) -> Checked {
    for _ in 0..desk.random.u32(1..8) {
        modify(desk, 5);
        let letter = Key::from_name(&desk.random.alphanumeric().to_string());
        let pressed = letter.filter(|_| desk.one_in(4));
        let pressed = pressed.unwrap_or_else(|| desk.pick(&NAVIGATION));
        if desk.one_in(6) {
            desk.send(Event::Key {
                key: pressed,
                pressed: true,
                repeat: true,
            })?;
        }
        desk.press(pressed)?;
    }
    Ok(())
}

/// Reaches the actions that have no shortcut and lie deep in a menu.
pub(super) fn palette(desk: &mut Desk) -> Checked {
    let (game, random) = (desk.client.game(), &mut desk.random);
    let is_plain = |verb: &&dh_engine::Verb<()>| verb.usage.is_empty();
    let names: Vec<&str> = (game.verbs().iter().filter(is_plain).map(|it| it.name)).collect();
    let name = random.choice(names).unwrap_or_default();
    run_by_name(desk, name)
}

pub(super) fn run_by_name(desk: &mut Desk, name: &str) -> Checked {
    leave_field(desk)?;
    desk.press(Chord::ctrl(Key::P))?;
    desk.write(name)?;
    desk.frames(1)?;
    desk.press(Key::Enter)
}

pub(super) fn console(desk: &mut Desk) -> Checked {
    if desk.ui().find(fence::PROMPT).is_none() {
        leave_field(desk)?;
        desk.press(Key::Backquote)?;
        desk.frames(1)?;
    }
    if let Some(prompt) = widgets::aim(desk, |it| it.label == fence::PROMPT) {
        desk.click(prompt, PointerButton::Primary)?;
    }
    for _ in 0..desk.random.u32(1..4) {
        desk.press(Chord::ctrl(Key::A))?;
        let line = words::line(desk);
        desk.write(&line)?;
        if desk.one_in(8) {
            let key = desk.pick(&[Key::Tab, Key::Up]);
            desk.press(key)?;
        }
        desk.press(Key::Enter)?;
    }
    // Putting it away uncovers the assets, which share its pane.
    desk.press(Key::Backquote)
}

fn leave_field(desk: &mut Desk) -> Checked {
    for _ in 0..2 {
        let has_menu = desk.ui().widgets().any(|it| it.role == Role::Menu);
        if desk.ui().is_typing() || has_menu {
            desk.press(Key::Escape)?;
        }
    }
    Ok(())
}

pub(super) fn undo(desk: &mut Desk) -> Checked {
    leave_field(desk)?;
    for key in [Key::Z, Key::Y] {
        let most = if desk.one_in(8) { 25 } else { 4 };
        for _ in 0..desk.random.u32(..most) {
            let before = desk.game().scene().edit_version();
            desk.press(Chord::ctrl(key))?;
            desk.tally.undos += u64::from(desk.game().scene().edit_version() != before);
        }
    }
    Ok(())
}

pub(super) fn save(desk: &mut Desk) -> Checked {
    let chord = Chord::ctrl(Key::S);
    let chord = desk.pick(&[chord, chord, chord, chord.shift()]);
    desk.press(chord)?;
    desk.frames(3)
}

/// Half of the builds come in under whatever the next steps do.
pub(super) fn build(desk: &mut Desk) -> Checked {
    leave_field(desk)?;
    let before = desk.game().scene().library().clone();
    desk.press(Chord::ctrl(Key::B))?;
    let patience = desk.pick(&[0, 500]);
    for _ in 0..patience {
        let is_running = desk.ui().find("Cancel").is_some() || !desk.game().is_settled();
        if !is_running || !Arc::ptr_eq(&before, desk.game().scene().library()) {
            break;
        }
        desk.idle()?;
    }
    let answer = widgets::aim(desk, |it| it.label == "Reload and keep edits");
    answer.map_or(Ok(()), |it| desk.click(it, PointerButton::Primary))
}

pub(super) fn play(desk: &mut Desk) -> Checked {
    leave_field(desk)?;
    let start = desk.pick(&[Key::F2, Key::F5]);
    desk.press(start)?;
    for _ in 0..desk.random.u32(1..5) {
        let keys = [Key::W, Key::W, Key::A, Key::Space, Key::E, Key::Ctrl];
        let held = desk.pick(&keys);
        desk.trail.add(format!("hold {held:?}"));
        desk.send(key(held, true))?;
        let look = nudge(desk, 400.0);
        desk.queue(Event::RawMotion(look));
        (0..3).try_for_each(|_| desk.frame(0.1))?;
        desk.send(key(held, false))?;
    }
    Ok(())
}

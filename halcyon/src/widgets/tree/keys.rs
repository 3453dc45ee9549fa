//! The keys of a tree that has the keyboard.

use super::{TreeController, TreeIntent, TreeNudge, TreeSource};
use crate::widgets::lines::View;
use crate::{Chord, Event, Key, Modifiers};

/// Acts on this frame's key. A frame has at most one.
pub(super) fn take_key<S: TreeSource>(
    view: &mut View,
    controller: &mut TreeController<S::Id>,
    source: &S,
    enter_renames: bool,
) -> Option<TreeIntent<S::Id>> {
    if let Some(step) = view.step(controller.cursor(), controller.row_count(), 1, true) {
        return controller.go_to(source, step.to, step.modifiers);
    }
    let row = controller.cursor()?;
    if view.key(Key::Right) {
        return controller.go_in(source);
    }
    if view.key(Key::Left) {
        return controller.go_out(source);
    }
    if view.key(Chord::ctrl(Key::Space)) {
        return controller.click(source, row, Modifiers::CTRL);
    }
    for (chord, nudge) in [
        (Chord::new(Key::Up), TreeNudge::Up),
        (Chord::new(Key::Down), TreeNudge::Down),
        (Chord::new(Key::Right).shift(), TreeNudge::In),
        (Chord::new(Key::Left).shift(), TreeNudge::Out),
    ] {
        if view.key(chord.alt()) {
            return controller.nudge(source, nudge);
        }
    }
    let id = controller.row(source, row)?.id;
    for (key, open) in [(Key::Right, true), (Key::Left, false)] {
        if view.key(Chord::new(key).alt()) {
            controller.set_open_deep(source, &id, open);
        }
    }
    let types_a_space = controller.is_searching(view.node.time()) && typed(view).eq([' ']);
    let entered = !types_a_space && view.enter();
    if source.can_rename(&id)
        && (if enter_renames {
            entered
        } else {
            view.key(Key::F2)
        })
    {
        controller.begin_rename(source, &id);
        return None;
    }
    entered.then_some(TreeIntent::Activate(id))
}

/// Searches for what was typed in this frame.
pub(super) fn take_typing<S: TreeSource>(
    view: &mut View,
    controller: &mut TreeController<S::Id>,
    source: &S,
) -> Option<TreeIntent<S::Id>> {
    if view.node.is_typing() || !view.node.keys_reach_here() {
        return None;
    }
    let time = view.node.time();
    let (mut intent, mut key) = (None, None);
    for letter in typed(view) {
        if !letter.is_whitespace() || controller.is_searching(time) {
            intent = controller.type_ahead(source, letter, time).or(intent);
            key = Key::from_name(letter.encode_utf8(&mut [0; 4]));
        }
    }
    // The letter is spent, and must not be a shortcut of the application's as well.
    if let Some(key) = key {
        let modifiers = view.node.input().modifiers();
        view.key(Chord { modifiers, key });
    }
    intent
}

fn typed<'a>(view: &'a View) -> impl Iterator<Item = char> + 'a {
    let events = view.node.input().events().iter();
    let texts = events.filter_map(|(event, _)| match event {
        Event::Text(text) => Some(text),
        _ => None,
    });
    texts.flat_map(|text| text.chars())
}

//! What the tree asks for, carried out on the selection and the map. Each is one act.

use dh_content::{Place, Property};
use dh_engine::{Game, Notice};
use dh_world::{Edit, Handle};
use halcyon::TreeIntent;

use super::entry::Entry;
use super::forest::Forest;
use super::source::Arrangement;
use crate::editing;
use crate::selection::Selection;

pub(super) fn apply(
    intent: TreeIntent<Entry>,
    forest: &Forest,
    arrangement: Arrangement,
    selection: &mut Selection,
    game: &mut Game,
) {
    match intent {
        TreeIntent::Select(entries) if entries == [Entry::Root] => *selection = Selection::root(),
        TreeIntent::Select(entries) => *selection = handles(&entries).collect(),
        TreeIntent::Toggle(Entry::Object(handle)) => *selection = selection.toggled(handle),
        TreeIntent::Toggle(Entry::Root) => *selection = Selection::root(),
        TreeIntent::Rename {
            id: Entry::Object(handle),
            name,
        } => {
            let object = game.scene().id(handle).clone();
            game.edit(vec![Edit::set(object, Property::Name, name.trim())]);
        }
        TreeIntent::Move {
            ids,
            parent: Some(parent),
            index,
        } => {
            let moved: Vec<Handle> = handles(&ids).collect();
            let after = row_before(forest, &ids, parent, index);
            match (parent, arrangement) {
                (Entry::Heading(_), _) => {
                    let first = forest.child(parent, 0).and_then(Entry::handle);
                    reorder(game, &moved, after, first);
                }
                (_, Arrangement::Authored) => editing::file(game, &moved, parent.handle(), after),
                _ => file_unseen(game, &moved, parent.handle()),
            }
        }
        _ => {}
    }
}

fn handles(entries: &[Entry]) -> impl Iterator<Item = Handle> {
    entries.iter().filter_map(|entry| entry.handle())
}

/// The child that stays and comes just before a place, which is counted without those that move.
fn row_before(forest: &Forest, moved: &[Entry], parent: Entry, index: usize) -> Option<Handle> {
    let siblings = moved
        .iter()
        .filter(|entry| forest.parent(**entry) == Some(parent));
    let places = siblings.filter_map(|entry| forest.place(*entry));
    let place = places.fold(index.checked_sub(1)?, |place, taken| {
        place + usize::from(taken <= place)
    });
    forest.child(parent, place)?.handle()
}

/// Under a heading, a drop between two rows changes the order and leaves each parent as it is.
fn reorder(game: &mut Game, moved: &[Handle], after: Option<Handle>, first: Option<Handle>) {
    let scene = game.scene();
    let mut place = match (after, first) {
        (Some(after), _) => Place::After(scene.id(after).clone()),
        (None, Some(first)) => scene.place_of(first),
        (None, None) => return,
    };
    let edits = moved.iter().map(|handle| {
        let object = scene.id(*handle).clone();
        let follows = std::mem::replace(&mut place, Place::After(object.clone()));
        Edit::Reorder { object, follows }
    });
    let edits = edits.collect();
    game.edit(edits);
}

/// Neither the lens nor a search shows what a record is filed under, so the drop is put in words.
fn file_unseen(game: &mut Game, moved: &[Handle], parent: Option<Handle>) {
    let scene = game.scene();
    let (last, place) = match parent {
        Some(parent) => (
            scene.children(parent).next_back(),
            format!("under {}", scene.name(parent)),
        ),
        None => (scene.roots().next_back(), "at the top level".to_owned()),
    };
    let words = match moved {
        [only] => format!("Filed {} {place}", scene.name(*only)),
        _ => format!("Filed {} objects {place}", moved.len()),
    };
    editing::file(game, moved, parent, last);
    game.notify(Notice::Info, &words);
}

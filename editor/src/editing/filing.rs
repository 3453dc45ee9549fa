//! Changing the tree: filing, reordering, grouping and flattening. None of it moves anything.

use dh_content::{ObjectId, Place, Property};
use dh_engine::{Game, Notice};
use dh_world::{Edit, Handle, Object, ObjectKind, Scene, fresh_record};
use glam::Vec3;
use rustc_hash::FxHashSet;

use super::family::tops;
use crate::editor::Editor;
use crate::history::{Act, of_act};

/// Files objects under `parent`, or at the top level, and puts them after its child `after`, or
/// first. It is one act. A part and an inherited record change their parent but keep their order.
pub(crate) fn file(
    game: &mut Game,
    handles: &[Handle],
    parent: Option<Handle>,
    after: Option<Handle>,
) {
    let scene = game.scene();
    let movers = tops(scene, handles);
    let filings = movers.iter().filter_map(|&it| filing(scene, it, parent));
    let mut edits: Vec<Edit> = filings.collect();
    arrange(scene, &movers, parent, after, &mut edits);
    game.edit(edits);
}

/// Puts each selected object first among its siblings, or last.
pub(super) fn to_end(editor: &mut Editor, game: &mut Game, first: bool) {
    let scene = game.scene();
    let parent_of = |handle: &Handle| scene.get(*handle).and_then(Object::parent);
    let mut movers = editor.selection.members().to_vec();
    movers.sort_by_cached_key(|handle| (parent_of(handle), scene.order_key(*handle)));
    let mut edits = Vec::new();
    for siblings in movers.chunk_by(|a, b| parent_of(a) == parent_of(b)) {
        let parent = parent_of(&siblings[0]);
        let last = match parent {
            Some(parent) => scene.children(parent).next_back(),
            None => scene.roots().next_back(),
        };
        arrange(scene, siblings, parent, last.filter(|_| !first), &mut edits);
    }
    if !movers
        .iter()
        .any(|&it| scene.get(it).is_some_and(Object::can_reorder))
    {
        let reason = "A part keeps its model's order, and an inherited record its map's";
        return game.notify(Notice::Warning, reason);
    }
    game.edit(edits);
}

/// Files the selection under a new folder, which stands where its first member stood.
pub(super) fn group(editor: &mut Editor, game: &mut Game) {
    let scene = game.scene();
    let members = tops(scene, editor.selection.members());
    let Some((first, object)) = members.first().and_then(|&it| Some((it, scene.get(it)?))) else {
        return;
    };
    let mut record = fresh_record("folder", Vec3::ZERO, scene).expect("a folder is always known");
    record.properties.name = Some(scene.unused_name("group").into());
    record.properties.parent = object.parent().map(|parent| scene.id(parent).clone());
    let follows = match object.instance() {
        Some(instance) => Place::After(scene.id(instance).clone()),
        None => scene.place_of(first),
    };
    let folder = record.id.clone();
    let mut edits = vec![Edit::Insert { record, follows }];
    let filing = |&it: &Handle| Edit::set(scene.id(it).clone(), Property::Parent, folder.clone());
    edits.extend(members.iter().map(filing));
    let (label, selects) = (of_act("Group", &members, scene), vec![folder]);
    editor.history.perform(Act { label, selects }, edits, game);
}

/// Deletes the selected folders, and puts what they held in their places.
pub(super) fn ungroup(editor: &mut Editor, game: &mut Game) {
    let scene = game.scene();
    let mut folders = editor.selection.members().to_vec();
    folders.retain(|&it| is_folder(scene, it));
    let (edits, selects) = dissolve(scene, &folders);
    let label = of_act("Ungroup", &folders, scene);
    editor.history.perform(Act { label, selects }, edits, game);
}

/// Deletes every folder under the selection, however deep, and puts what they held in their places.
pub(super) fn flatten(editor: &mut Editor, game: &mut Game) {
    let scene = game.scene();
    let members = tops(scene, editor.selection.members());
    let (mut folders, mut waiting) = (Vec::new(), members.clone());
    while let Some(next) = waiting.pop() {
        folders.extend(scene.children(next).filter(|&it| is_folder(scene, it)));
        waiting.extend(scene.children(next));
    }
    if folders.is_empty() {
        return game.notify(Notice::Info, "There is no folder under the selection");
    }
    let (edits, _) = dissolve(scene, &folders);
    let selects = members.iter().map(|&it| scene.id(it).clone()).collect();
    let label = of_act("Flatten", &members, scene);
    editor.history.perform(Act { label, selects }, edits, game);
}

/// The edits that take these folders away, and the objects that they set free.
fn dissolve(scene: &Scene, folders: &[Handle]) -> (Vec<Edit>, Vec<ObjectId>) {
    let doomed: FxHashSet<Handle> = folders.iter().copied().collect();
    let (mut edits, mut selects) = (Vec::new(), Vec::new());
    for &folder in folders {
        let parent = scene.get(folder).and_then(Object::parent);
        if parent.is_some_and(|parent| doomed.contains(&parent)) {
            continue;
        }
        let (mut freed, mut waiting) = (Vec::new(), vec![folder]);
        while let Some(next) = waiting.pop() {
            match doomed.contains(&next) {
                true => waiting.extend(scene.children(next).rev()),
                false => freed.push(next),
            }
        }
        edits.extend(freed.iter().filter_map(|&it| filing(scene, it, parent)));
        arrange(scene, &freed, parent, Some(folder), &mut edits);
        selects.extend(freed.iter().map(|&it| scene.id(it).clone()));
    }
    edits.extend(folders.iter().map(|&it| Edit::Delete {
        object: scene.id(it).clone(),
    }));
    (edits, selects)
}

fn is_folder(scene: &Scene, handle: Handle) -> bool {
    scene
        .get(handle)
        .is_some_and(|object| object.kind() == ObjectKind::Folder)
}

/// The edit that files one object. For a part, the top level means its own place in the model.
fn filing(scene: &Scene, handle: Handle, parent: Option<Handle>) -> Option<Edit> {
    let object = scene.get(handle)?;
    let home = scene.parent_in_model(handle);
    let parent = parent.or(home);
    // With nothing stated, an inherited object has the parent that the other map gives it.
    let inherits_one = object.inherited().is_some_and(|base| base.parent.is_some());
    let stated = || parent.map_or(ObjectId::from(""), |parent| scene.id(parent).clone());
    (object.parent() != parent).then(|| Edit::Set {
        object: object.id().clone(),
        property: Property::Parent,
        value: (parent != home || inherits_one).then(|| stated().into()),
    })
}

/// Lines up `movers` after one of a parent's children. Those that already lie between the two
/// neighbours stay where they are in the file, which keeps a Save's difference small.
fn arrange(
    scene: &Scene,
    movers: &[Handle],
    parent: Option<Handle>,
    after: Option<Handle>,
    edits: &mut Vec<Edit>,
) {
    let moving: FxHashSet<Handle> = movers.iter().copied().collect();
    let can_reorder = |handle: &Handle| scene.get(*handle).is_some_and(Object::can_reorder);
    let is_neighbour = |handle: &Handle| !moving.contains(handle) && can_reorder(handle);
    let above = after.and_then(|after| {
        let mut upward = std::iter::once(after).chain(scene.siblings_before(after));
        upward.find(|handle| !moving.contains(handle))
    });
    let below = match (above, parent) {
        (Some(above), _) => scene.siblings_after(above).find(is_neighbour),
        (None, Some(parent)) => scene.children(parent).find(is_neighbour),
        (None, None) => scene.roots().find(is_neighbour),
    };
    let [mut floor, ceiling] = [above, below].map(|it| it.map(|handle| scene.order_key(handle)));
    let mut previous = above;
    for mover in movers.iter().copied().filter(can_reorder) {
        let key = scene.order_key(mover);
        if floor < Some(key) && ceiling.is_none_or(|ceiling| key < ceiling) {
            floor = Some(key);
        } else {
            let follows = match previous {
                Some(previous) => Place::After(scene.id(previous).clone()),
                None => {
                    floor = ceiling;
                    below.map_or(Place::First, |below| scene.place_of(below))
                }
            };
            let object = scene.id(mover).clone();
            edits.push(Edit::Reorder { object, follows });
        }
        previous = Some(mover);
    }
}

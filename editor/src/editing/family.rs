//! What an act on some objects reaches. Each walk costs what it finds, however the objects nest.

use dh_world::{Handle, Object, Scene};
use rustc_hash::{FxHashMap, FxHashSet};

/// The objects and everything filed under them, each once. Each is followed by its subtree.
pub(crate) fn subtrees(scene: &Scene, handles: &[Handle]) -> Vec<Handle> {
    walk(scene, handles, |_| &[])
}

/// The same, with those parts of an instance that are filed elsewhere, and what is under them.
pub(crate) fn with_parts(scene: &Scene, handles: &[Handle]) -> Vec<Handle> {
    walk(scene, handles, Object::parts)
}

fn walk(scene: &Scene, handles: &[Handle], more: fn(&Object) -> &[Handle]) -> Vec<Handle> {
    let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
    let mut waiting: Vec<Handle> = handles.iter().rev().copied().collect();
    while let Some(handle) = waiting.pop() {
        if let Some(object) = scene.get(handle).filter(|_| seen.insert(handle)) {
            found.push(handle);
            waiting.extend(more(object));
            waiting.extend(scene.children(handle).rev());
        }
    }
    found
}

/// Those of the objects that are not filed under another of them, in authored order.
pub(crate) fn tops(scene: &Scene, handles: &[Handle]) -> Vec<Handle> {
    let mut is_covered: FxHashMap<Handle, bool> = handles.iter().map(|&it| (it, true)).collect();
    let (mut tops, mut passed) = (Vec::new(), Vec::new());
    for &handle in handles.iter().filter(|it| scene.get(**it).is_some()) {
        let known = scene.ancestors(handle).find_map(|ancestor| {
            passed.push(ancestor);
            is_covered.get(&ancestor).copied()
        });
        let covered = known.unwrap_or(false);
        is_covered.extend(passed.drain(..).map(|ancestor| (ancestor, covered)));
        if !covered {
            tops.push(handle);
        }
    }
    tops.sort_by_cached_key(|&handle| scene.order_key(handle));
    tops.dedup();
    tops
}

/// Leaves out the parts whose instance is among the objects, since they follow it by themselves.
pub(super) fn without_followers(scene: &Scene, mut handles: Vec<Handle>) -> Vec<Handle> {
    let all: FxHashSet<Handle> = handles.iter().copied().collect();
    handles.retain(|&handle| {
        let instance = scene.get(handle).and_then(Object::instance);
        instance.is_none_or(|instance| !all.contains(&instance))
    });
    handles
}

pub(super) fn is_record(scene: &Scene, handle: Handle) -> bool {
    scene
        .get(handle)
        .is_some_and(|object| object.instance().is_none() && !object.is_transient())
}

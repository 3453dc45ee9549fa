//! Arranging the selection: dropping it with physics, aligning it and distributing it.

mod align;
mod fall;
mod placement;

use dh_world::{Handle, Object, Scene};
use rustc_hash::FxHashSet;

use crate::editing::family;
use crate::features::Feature;
use crate::kinds::has_place;
use crate::selection::Selection;

pub(crate) const PLACEMENT: Feature = placement::FEATURE;
pub(crate) const ALIGNMENT: Feature = align::FEATURE;

/// What moves as one: each selected object that is not under another, with all that is filed
/// under it and all its parts. Each list begins with that object.
fn units(scene: &Scene, selection: &Selection) -> Vec<Vec<Handle>> {
    let all: FxHashSet<Handle> = selection.with_subtrees(scene).into_iter().collect();
    // A part follows its instance, wherever it is filed.
    let follows = |handle: &Handle| {
        let instance = scene.get(*handle).and_then(Object::instance);
        instance.is_some_and(|instance| all.contains(&instance))
    };
    let is_placed = |handle: &Handle| scene.get(*handle).is_some_and(has_place);
    let tops = family::tops(scene, selection.members()).into_iter();
    let mut taken = FxHashSet::default();
    let units = tops.filter(|top| !follows(top)).map(|top| {
        let mut unit = family::with_parts(scene, &[top]);
        unit.retain(|handle| taken.insert(*handle));
        unit
    });
    units.filter(|unit| unit.iter().any(is_placed)).collect()
}

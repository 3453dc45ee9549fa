//! The overrides that add to what a prefab states, and so must be in just one of the two files.

use std::sync::Arc;

use dh_content::{ObjectId, Properties, Property};
use dh_world::{Handle, Scene};
use rustc_hash::FxHashMap;

use crate::history::Direction;
use crate::inspector::field::Fields;

const RELATIVE: [Property; 4] = [
    Property::Position,
    Property::Rotation,
    Property::Scale,
    Property::LightmapScale,
];

/// Those that an Apply takes off an instance.
#[derive(Clone)]
pub(crate) struct Offsets {
    instance: ObjectId,
    /// By the part's id in its prefab, since the Apply may give it another path: which of
    /// [`RELATIVE`] the map's file had.
    parts: FxHashMap<Arc<str>, [bool; RELATIVE.len()]>,
}

impl Offsets {
    /// Of an instance or a part that is about to be applied.
    pub(crate) fn of(scene: &Scene, subject: Handle) -> Self {
        let instance = scene.get(subject).and_then(|it| it.instance());
        let entry = |part: Handle| {
            let were_saved = RELATIVE.map(|it| is_saved(scene, part, &it));
            Some((scene.get(part)?.part()?.id.clone(), were_saved))
        };
        Self {
            instance: scene.id(instance.unwrap_or(subject)).clone(),
            parts: scene
                .overridden(subject)
                .into_iter()
                .filter_map(entry)
                .collect(),
        }
    }

    /// What the map's file has to lose after the Apply, or to get back after its Undo.
    pub(crate) fn owed(&self, scene: &Scene, direction: Direction) -> Fields {
        let instance = scene
            .handle(&self.instance)
            .filter(|&it| scene.is_in_file(it));
        let parts = instance
            .and_then(|it| scene.get(it))
            .into_iter()
            .flat_map(|it| it.parts());
        let mut fields = Vec::new();
        for &part in parts {
            let own = scene.get(part).and_then(|it| it.part());
            let Some(were_saved) = own.and_then(|it| self.parts.get(&it.id)) else {
                continue;
            };
            for (property, &was_saved) in RELATIVE.into_iter().zip(were_saved) {
                let is_owed = match direction {
                    Direction::Undo => was_saved,
                    Direction::Redo => is_saved(scene, part, &property),
                };
                if is_owed && scene.is_pending(part, &property) {
                    fields.push((Some(part), property));
                }
            }
        }
        Fields(fields)
    }
}

fn is_saved(scene: &Scene, part: Handle, property: &Property) -> bool {
    (scene.baseline(part)).is_some_and(|it| it.get(property) != Properties::default().get(property))
}

//! Keeps a record's own text when it moves, or comes back after a Save that deleted it.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Clash;
use super::record::{self, Versions};
use super::spelling::{self, Spelling};
use crate::jsonc::{self, Node};
use crate::source::Reading;
use crate::splice::{Layout, Piece, Splicer, Surroundings, outdent, text_member};
use crate::{Changes, ObjectId, Record, RecordChange, Value};

impl Changes {
    /// How the map `text` spells each record that these changes delete, for a later [`Self::former`].
    pub fn deleted_texts(&self, text: &str) -> Vec<(ObjectId, Arc<str>)> {
        let deleted = self.records.iter().filter(|change| change.after.is_none());
        let deleted: FxHashSet<_> = deleted
            .filter_map(|change| Some(change.before.as_ref()?.id.as_str()))
            .collect();
        let Some(list) = (!deleted.is_empty()).then(|| records(text)).flatten() else {
            return Vec::new();
        };
        let ids = list.items.iter().map(|item| item.identity.0.as_str());
        ids.enumerate()
            .filter(|(_, id)| deleted.contains(id))
            .map(|(index, id)| (id.into(), Surroundings::with_item(&list, index).into()))
            .collect()
    }
}

/// The deletions of those records that `changes` then add again elsewhere.
pub(super) fn moving(changes: &Changes) -> FxHashMap<&ObjectId, &RecordChange> {
    let (mut deleted, mut moving) = (FxHashMap::default(), FxHashMap::default());
    for change in &changes.records {
        match (&change.before, &change.after) {
            (Some(before), None) => drop(deleted.insert(&before.id, change)),
            (None, Some(after)) => moving.extend(deleted.remove_entry(&after.id)),
            _ => {}
        }
    }
    moving
}

/// The records of a map, with the comments between them.
pub(super) fn records(text: &str) -> Option<Layout<'_>> {
    let name = |record: &Piece| Some(text_member(record, "id").unwrap_or_default());
    let root = Layout::of(&Layout::of_file(text).items.first()?.value, name)?;
    let list = root
        .items
        .iter()
        .find(|item| item.identity.0 == "objects")?;
    Layout::of(&list.value, name)
}

/// The text of the record `old`, edited to read as `after`, unless it is of another kind.
///
/// `before` is what `old` was last known to state, if the file may have changed it since.
pub(super) fn respell(
    spelling: Spelling,
    habits: &Splicer,
    old: &Piece,
    (before, after): (Option<&Record>, &Record),
    clashes: &mut Vec<Clash>,
) -> Option<String> {
    let value = jsonc::parse(old.as_str()).ok()?;
    let held = Reading::new(spelling.pallet, spelling.registry).record(value.clone());
    let held = held.filter(|held| held.kind.can_become(after.kind) && held.id == after.id)?;
    let node = Node::parse(old.text, old.range.clone()).ok()?;
    let mut fields = value.as_object()?.clone();
    let versions = Versions {
        held: &held,
        before: before.unwrap_or(&held),
        after,
    };
    record::merge(spelling, &mut fields, versions, clashes);
    spelling::drop_emptied_lists(&mut fields, &node, old.text);
    let mut splicer = habits.like(old.text);
    splicer.change(&node, &value, &Value::Object(fields));
    let text = splicer.spliced(old.range.clone());
    Some(outdent(&text, old.text, old.range.start))
}

//! Finds the deletions that would leave a record of the file without its parent.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::splice::{Piece, text_member};
use crate::{Changes, Property, Record};

/// The parents that `changes` delete, of those `records` of `text` that they leave where they are.
pub(super) fn lost_parents(text: &str, records: &[Range<usize>], changes: &Changes) -> Vec<String> {
    let (mut deleted, mut leaving) = (FxHashSet::default(), FxHashSet::default());
    let parent = |record: &Record| record.properties.get(&Property::Parent);
    for change in &changes.records {
        match (&change.before, &change.after) {
            (Some(before), None) => {
                deleted.insert(before.id.as_str());
                leaving.insert(before.id.as_str());
            }
            (before, Some(after)) if before.as_ref().map(parent) != Some(parent(after)) => {
                leaving.insert(after.id.as_str());
            }
            _ => {}
        }
    }
    // A record that moves is deleted and written anew.
    for after in changes.records.iter().filter_map(|it| it.after.as_ref()) {
        deleted.remove(after.id.as_str());
    }
    let mut lost = Vec::new();
    for range in records {
        if deleted.is_empty() {
            break;
        }
        let range = range.clone();
        let record = Piece { text, range };
        if record.as_str().contains("parent")
            && let Some(parent) = text_member(&record, "parent")
            && deleted.contains(parent.as_str())
            && text_member(&record, "id").is_some_and(|id| !leaving.contains(id.as_str()))
            && !record.is_removal()
        {
            deleted.remove(parent.as_str());
            lost.push(parent);
        }
    }
    lost
}

//! Remembers how the file spelled the records that Save deleted, in case they are undone.

use std::path::Path;
use std::sync::Arc;

use dh_content::source::read_text;
use dh_content::{Changes, ObjectId};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct Deleted(FxHashMap<ObjectId, Arc<str>>);

impl Deleted {
    /// Notes the records that `changes` will delete from `file`, and gives them those they bring back.
    pub(super) fn exchange(&mut self, file: &Path, mut changes: Changes) -> Changes {
        // If the file cannot be read, the Save that follows says so.
        if changes.records.iter().any(|change| change.after.is_none())
            && let Ok(source) = read_text(file)
        {
            self.0.extend(changes.deleted_texts(source.text()));
        }
        let new = changes.records.iter().filter(|it| it.before.is_none());
        let known = new.filter_map(|change| self.0.get_key_value(&change.after.as_ref()?.id));
        changes.former = known.map(|(id, text)| (id.clone(), text.clone())).collect();
        changes
    }
}

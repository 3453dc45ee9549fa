//! What one version of a map files under what, read from its text alone.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::splice::{Layout, Piece, text_member};

/// The entries of a map's text. A part's is named `instance/path`, as a `parent` names it.
#[derive(Default)]
pub(crate) struct Filing<'a> {
    entries: Vec<Entry<'a>>,
    indices: FxHashMap<String, usize>,
}

/// A record or an override.
pub(crate) struct Entry<'a> {
    pub(crate) name: String,
    pub(crate) piece: Piece<'a>,
    pub(crate) parent: Option<String>,
    /// The comments on its line and right above it.
    pub(crate) comments: Vec<String>,
    is_part: bool,
}

impl<'a> Filing<'a> {
    /// A text that cannot be read has no entries.
    pub(crate) fn of_text(text: &'a str) -> Self {
        let file = Layout::of_file(text);
        let records = (file.items.first()).and_then(|root| list(&root.value, "objects"));
        records.as_ref().map(Self::of).unwrap_or_default()
    }

    pub(super) fn of(records: &Layout<'a>) -> Self {
        let mut filing = Self::default();
        for (index, record) in records.items.iter().enumerate() {
            let id = text_member(&record.value, "id").unwrap_or_default();
            filing.add(id.clone(), records, index, false);
            let Some(parts) = list(&record.value, "children") else {
                continue;
            };
            for (index, part) in parts.items.iter().enumerate() {
                let address = |key| text_member(&part.value, key);
                let address = address("path").or_else(|| address("id"));
                let name = format!("{id}/{}", address.unwrap_or_default());
                filing.add(name, &parts, index, true);
            }
        }
        filing
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = &Entry<'a>> {
        self.entries.iter()
    }

    pub(crate) fn entry(&self, name: &str) -> Option<&Entry<'a>> {
        Some(&self.entries[*self.indices.get(name)?])
    }

    pub(crate) fn parent(&self, name: &str) -> Option<&str> {
        self.entry(name)?.parent.as_deref()
    }

    /// Each entry that is in the world and states a parent, with that parent.
    pub(crate) fn filed(&self) -> impl Iterator<Item = (&Entry<'a>, &str)> {
        let filed = self.entries.iter();
        let filed = filed.filter_map(|entry| Some((entry, entry.parent.as_deref()?)));
        filed.filter(|(entry, _)| !entry.piece.is_removal())
    }

    /// Those of them that `base` does not file there.
    pub(crate) fn filed_since(&self, base: &Filing) -> impl Iterator<Item = (&Entry<'a>, &str)> {
        (self.filed()).filter(|(entry, parent)| base.parent(&entry.name) != Some(parent))
    }

    pub(crate) fn is_record(&self, name: &str) -> bool {
        self.entry(name).is_some_and(|entry| !entry.is_part)
    }

    /// Whether `name`, or its instance, is gone here and was not in `earlier`.
    pub(crate) fn has_lost(
        &self,
        name: &str,
        earlier: &Filing,
        is_inherited: impl Fn(&str) -> bool,
    ) -> bool {
        let is_removed =
            |filing: &Filing, name| filing.entry(name).is_some_and(|it| it.piece.is_removal());
        // An entry with no type only overrides a record, which outlives it.
        let is_dropped = |id: &str| {
            let is_whole = |old: &Entry| !old.is_part && text_member(&old.piece, "$type").is_some();
            self.entry(id).is_none() && earlier.entry(id).is_some_and(is_whole) && !is_inherited(id)
        };
        let holders =
            holders(name).filter(|it| *it == name || earlier.is_record(it) || self.is_record(it));
        holders
            .take(if self.is_record(name) { 1 } else { 2 })
            .any(|it| !is_removed(earlier, it) && (is_removed(self, it) || is_dropped(it)))
    }

    fn add(&mut self, name: String, list: &Layout<'a>, index: usize, is_part: bool) {
        let piece = list.items[index].value.clone();
        let comments = &list.comments[list.close_comments_of(index)];
        self.indices.insert(name.clone(), self.entries.len());
        self.entries.push(Entry {
            name,
            parent: text_member(&piece, "parent"),
            comments: comments.iter().map(|(_, it)| it.words()).collect(),
            piece,
            is_part,
        });
    }
}

/// `name`, and then each path that it lies below, down to an instance's id.
pub(crate) fn holders(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(name), |name| Some(name.rsplit_once('/')?.0))
}

/// The names on the way from `start` back to itself, if its parents lead there.
///
/// A part lies in its instance, which is all that reading a map checks, and under its own parent.
pub(crate) fn loop_from(
    start: &str,
    parent: impl Fn(&str) -> Option<String>,
    is_record: impl Fn(&str) -> bool,
) -> Option<Vec<String>> {
    [false, true].into_iter().find_map(|follows_parts| {
        let (mut way, mut passed) = (vec![start.to_owned()], FxHashSet::default());
        loop {
            let name = way.last()?;
            let stated = (follows_parts || is_record(name)).then(|| parent(name));
            let above = || holders(name).nth(1).filter(|_| !is_record(name));
            let next = stated.flatten().or_else(|| above().map(Into::into))?;
            if next == start {
                return Some(way);
            }
            passed.insert(next.clone()).then_some(())?;
            way.push(next);
        }
    })
}

/// The list that the object `holder` has under `key`.
pub(crate) fn list<'a>(holder: &Piece<'a>, key: &str) -> Option<Layout<'a>> {
    holder.as_str().contains(key).then_some(())?;
    let unnamed = |_: &Piece| Some(String::new());
    let members = Layout::of(holder, unnamed)?;
    let member = members.items.iter().find(|it| it.identity.0 == key)?;
    Layout::of(&member.value, unnamed)
}

/// What is wrong with the filing of `merged` and of neither side, by its offset in `merged`.
pub(super) fn faults(merged: &str, sides: [&str; 2]) -> Vec<(usize, String)> {
    let (merged, sides) = (Filing::of_text(merged), sides.map(Filing::of_text));
    let loops = |filing: &Filing, name: &str| {
        let parent = |name: &str| filing.parent(name).map(Into::into);
        loop_from(name, parent, |name| filing.is_record(name))
    };
    let (mut faults, mut reported) = (Vec::new(), FxHashSet::default());
    for (Entry { name, piece, .. }, parent) in merged.filed() {
        let filers = || sides.iter().filter(|it| it.parent(name) == Some(parent));
        // What both sides file alike, the side that deleted its parent has chosen to leave.
        if filers().count() != 1 || reported.contains(name) {
            continue;
        }
        let fault = if filers().all(|side| merged.has_lost(parent, side, |_| false)) {
            format!("\"{name}\" is filed under \"{parent}\", which the other side deleted")
        } else if let Some(way) = loops(&merged, name)
            && filers().all(|side| loops(side, name).is_none())
        {
            reported.extend(way);
            format!("\"{name}\" is filed under itself, through \"{parent}\"")
        } else {
            continue;
        };
        faults.push((piece.range.start, fault));
    }
    faults
}

//! Finds the clashes that no one value shows, by comparing the file with the text that it once had.

use rustc_hash::{FxHashMap, FxHashSet};

use super::carrying;
use crate::map::pair;
use crate::merge::filing::{Entry, Filing, holders, list, loop_from};
use crate::splice::{Layout, text_member};
use crate::{Changes, Override, Properties, Property, Record};

/// An edit that is sound alone, but not together with something else that the file has gained.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tangle {
    /// The id of the record that was edited.
    pub record: String,
    /// The same, or the path of its part that was edited.
    pub subject: String,
    /// The property, unless it is the whole record.
    pub property: Option<Property>,
    /// What the file has done.
    pub cause: Entanglement,
}

/// The file's side of a [`Tangle`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entanglement {
    /// It has changed what the edit deletes, if only in a comment or an unknown key.
    Changed,
    /// It has filed this under what the edit deletes.
    Holds(String),
    /// It has deleted this, which the edit moves or files something under.
    Deleted(String),
    /// It has filed something so that the edit would close a loop.
    Loop {
        /// What it has filed.
        filed: String,
        /// Where that can go to open the loop: back where it was, or else to the top level.
        refuge: Option<String>,
    },
}

/// What the changes do to one record or part.
struct Edited<'a> {
    record: &'a Record,
    name: String,
    before: Option<&'a Properties>,
    after: Option<&'a Properties>,
    is_part: bool,
    moves: bool,
}

impl Changes {
    /// How these changes, made over the map `known`, cross what has happened to it since.
    ///
    /// `inherited` gives what a parent map states of a record or a part.
    pub fn tangles<'a>(
        &self,
        known: &str,
        now: &str,
        inherited: impl Fn(&str) -> Option<&'a Properties>,
    ) -> Vec<Tangle> {
        let nothing = Properties::default();
        let mut edits = self.edits(&nothing);
        edits.retain(|it| it.moves || it.is_refiled() || !it.losses().is_empty());
        if edits.is_empty() || known == now {
            return Vec::new();
        }
        let (known, now) = (Filing::of_text(known), Filing::of_text(now));
        let placed = edits.iter().filter(|it| it.is_refiled() || it.is_gone());
        let placed: FxHashMap<_, _> = placed.map(|it| (it.name.as_str(), it)).collect();
        let is_record = |name: &str| {
            let is_new = || placed.get(name).is_some_and(|it| !it.is_part);
            now.is_record(name) || is_new() || !name.contains('/')
        };
        let stated = |filing: &Filing, name: &str| {
            let own = filing.parent(name);
            (own.or_else(|| inherited(name)?.parent.as_deref())).map(String::from)
        };
        let parent = |name: &str| match placed.get(name) {
            Some(edit) => edit.parent().map(String::from),
            None => stated(&now, name),
        };
        let mut arrivals = FxHashMap::default();
        for (entry, under) in now.filed_since(&known) {
            let record = holders(&entry.name).find(|it| is_record(it));
            let goes_too = record.and_then(|it| placed.get(it));
            if !placed.contains_key(&*entry.name) && !goes_too.is_some_and(|it| it.is_gone()) {
                for holder in [Some(under), holders(under).find(|it| is_record(it))] {
                    arrivals.entry(holder).or_insert(&entry.name);
                }
            }
        }
        let is_lost = |name: &str| now.has_lost(name, &known, |it| inherited(it).is_some());
        let all = known.entries().flat_map(|entry| &entry.comments);
        let old_comments: FxHashSet<_> = all.collect();

        let mut tangles = Vec::new();
        for edit in &edits {
            let name = edit.name.as_str();
            let mut report = |property, cause| {
                tangles.push(Tangle {
                    record: edit.record.id.to_string(),
                    subject: name.into(),
                    property,
                    cause,
                });
            };
            for property in edit.losses() {
                if let Some(child) = arrivals.get(&Some(name)).filter(|_| edit.is_gone()) {
                    report(property, Entanglement::Holds((*child).clone()));
                } else if let Some(entry) = now.entry(name).filter(|it| !it.piece.is_removal())
                    && edit.loses(&property, known.entry(name), entry, &old_comments)
                {
                    report(property, Entanglement::Changed);
                }
            }
            let under = edit.parent().filter(|_| edit.is_refiled());
            if edit.moves && is_lost(name) {
                report(None, Entanglement::Deleted(name.into()));
            } else if let Some(under) = under.filter(|it| is_lost(it)) {
                report(Some(Property::Parent), Entanglement::Deleted(under.into()));
            } else if under.is_some()
                && let Some(way) = loop_from(name, parent, is_record)
                && let Some(filed) = way.into_iter().find(|it| {
                    !placed.contains_key(&**it) && stated(&now, it) != stated(&known, it)
                })
            {
                let refuge = stated(&known, &filed).filter(|old| {
                    let put_back = |it: &str| (it == filed).then(|| old.clone()).or(parent(it));
                    !is_lost(old) && loop_from(&filed, put_back, is_record).is_none()
                });
                report(Some(Property::Parent), Entanglement::Loop { filed, refuge });
            }
        }
        tangles
    }

    /// Whether these changes override records of a map that `known` inherits and `now` does not.
    pub fn are_uprooted(&self, known: &str, now: &str) -> bool {
        let parent = |text| text_member(&Layout::of_file(text).items.first()?.value, "inherits");
        !self.inherited.records.is_empty() && known != now && parent(known) != parent(now)
    }

    fn edits<'a>(&'a self, nothing: &'a Properties) -> Vec<Edited<'a>> {
        let (moving, mut edits) = (carrying::moving(self), Vec::new());
        for change in &self.records {
            let Some(record) = change.after.as_ref().or(change.before.as_ref()) else {
                continue;
            };
            let deletion = moving.get(&record.id);
            if deletion.is_some() && change.after.is_none() {
                continue;
            }
            let before = deletion.unwrap_or(&change).before.as_ref();
            edits.push(Edited {
                record,
                name: record.id.to_string(),
                before: before.map(|it| &it.properties),
                after: change.after.as_ref().map(|it| &it.properties),
                is_part: false,
                moves: deletion.is_some(),
            });
            let Some(after) = &change.after else { continue };
            let (old, new) = (before.map_or(&[][..], |it| &it.overrides), &after.overrides);
            let part = |entry: &Override, before, after| Edited {
                record,
                name: match &*entry.path {
                    "" => format!("{}/{}", record.id, entry.id),
                    path => format!("{}/{path}", record.id),
                },
                before: Some(before),
                after: Some(after),
                is_part: true,
                moves: false,
            };
            for (entry, twin) in new.iter().zip(pair(new.iter(), old)) {
                let before = twin.map_or(nothing, |index| &old[index].properties);
                edits.push(part(entry, before, &entry.properties));
            }
            let dropped = old.iter().zip(pair(old.iter(), new));
            let dropped = dropped.filter(|(_, twin)| twin.is_none());
            edits.extend(dropped.map(|(entry, _)| part(entry, &entry.properties, nothing)));
        }
        edits
    }
}

impl Edited<'_> {
    fn parent(&self) -> Option<&str> {
        self.after?.parent.as_deref()
    }

    fn is_refiled(&self) -> bool {
        self.parent() != self.before.and_then(|before| before.parent.as_deref())
    }

    fn is_gone(&self) -> bool {
        self.after.is_none_or(|after| after.removed) && self.before.is_some_and(|it| !it.removed)
    }

    /// Whether it is an override that has nothing left to state, and so leaves the file.
    fn is_emptied(&self) -> bool {
        self.is_part && self.after == Some(&Properties::default())
    }

    /// The edits that take more than one value out of the map. `None` is the whole record.
    fn losses(&self) -> Vec<Option<Property>> {
        if self.is_gone() {
            return vec![self.is_part.then_some(Property::Removed)];
        }
        let Some((before, after)) = self.before.zip(self.after) else {
            return Vec::new();
        };
        let is_loss = |property: &Property| {
            let is_component = matches!(property, Property::Component(_));
            self.is_emptied() || (is_component && after.get(property).is_none())
        };
        let differences = before.written_differences(after).into_iter();
        differences.filter(is_loss).map(Some).collect()
    }

    /// Whether one of its losses takes along something that `now` has and `known` had not.
    fn loses(
        &self,
        property: &Option<Property>,
        known: Option<&Entry>,
        now: &Entry,
        old_comments: &FxHashSet<&String>,
    ) -> bool {
        let is_annotated = now.comments.iter().any(|it| !old_comments.contains(it));
        let Some(known) = known else {
            return self.is_gone();
        };
        if self.is_gone() {
            return is_annotated || !known.piece.agrees(&now.piece);
        }
        // An emptied override stays for any key that is left in it, so only its comments are at risk.
        let is_same = known.piece.value() == now.piece.value();
        if self.is_emptied() && is_same && (is_annotated || !known.piece.agrees(&now.piece)) {
            return true;
        }
        let Some(Property::Component(kind)) = property else {
            return false;
        };
        let [old, new] = [known, now].map(|entry| {
            let components = list(&entry.piece, "components")?;
            let mut kinds = (components.items.iter()).map(|it| text_member(&it.value, "$type"));
            let index = kinds.position(|it| it.as_deref() == Some(&**kind))?;
            let comments = components.comments[components.close_comments_of(index)].iter();
            let comments: Vec<_> = comments.map(|(_, comment)| comment.words()).collect();
            Some((components.items[index].value.clone(), comments))
        });
        old.zip(new).is_some_and(|(old, new)| {
            !old.0.agrees(&new.0) || new.1.iter().any(|comment| !old.1.contains(comment))
        })
    }
}

//! The second pass of a merge: the values and items that theirs changed, added, moved and deleted.

use super::versions::Versions;
use crate::Value;
use crate::splice::{Excerpt, Insertion, Piece, Splicer, outdent};

const DELETED_IN_OURS: &str = "is deleted in ours, but theirs changed it or relies on it";
const DELETED_IN_THEIRS: &str = "is deleted in theirs, but ours changed it or relies on it";

/// Something that both sides changed, differently.
pub(super) struct Conflict {
    /// Where in our text it is, or would be.
    pub(super) offset: usize,
    pub(super) message: String,
}

/// Splices their changes into our text.
pub(super) struct Merger<'a> {
    pub(super) splicer: Splicer<'a>,
    pub(super) conflicts: Vec<Conflict>,
    /// Whose way a conflict goes.
    theirs_wins: bool,
    /// The names that lead to the value in hand.
    path: Vec<String>,
}

/// An item on its way into our text.
struct Arrival {
    before: usize,
    excerpt: Excerpt,
    value: Value,
}

impl<'a> Merger<'a> {
    pub(super) fn new(splicer: Splicer<'a>, theirs_wins: bool) -> Self {
        Self {
            splicer,
            conflicts: Vec::new(),
            theirs_wins,
            path: Vec::new(),
        }
    }

    pub(super) fn value(&mut self, key: &str, base: Option<&Piece>, ours: &Piece, theirs: &Piece) {
        let untouched = base.is_some_and(|base| base.as_str() == theirs.as_str());
        if untouched || ours.as_str() == theirs.as_str() {
            return;
        }
        self.path.push(key.into());
        let kept = |side: &Piece| base.is_some_and(|base| base.agrees(side));
        if let Some(versions) = Versions::of(key, base, ours, theirs) {
            self.container(&versions, ours.is_list());
        } else if !ours.agrees(theirs) && !kept(theirs) {
            let [here, there] = [ours, theirs].map(brief);
            let what = format!("is {here} in ours and {there} in theirs");
            if kept(ours) || self.conflict(ours.range.start, None, &what) {
                (self.splicer).overwrite(ours.range.clone(), &theirs.outdented());
            }
        }
        self.path.pop();
    }

    fn container(&mut self, versions: &Versions, is_list: bool) {
        let (ours, theirs) = (&versions.ours.layout, &versions.theirs.layout);
        // The order of an object's keys means nothing, so ours stands.
        let [we_moved, they_moved] = [&versions.ours, &versions.theirs].map(|side| {
            let moved = versions.moved(side).into_iter();
            moved.map(|moved| moved && is_list).collect::<Vec<_>>()
        });
        let mut removed: Vec<_> = (0..ours.items.len())
            .filter(|&index| theirs.find(ours, index).is_none())
            .filter(|&index| self.deleted_by_them(versions, index, is_list))
            .collect();
        // What they put after an item goes after what we put there.
        let past_our_own = |start: usize| {
            let shared = |index: &usize| theirs.find(ours, *index).is_some();
            (start..ours.items.len())
                .find(shared)
                .unwrap_or(ours.items.len())
        };
        let (mut arrivals, mut before) = (Vec::new(), past_our_own(0));
        for (index, item) in theirs.items.iter().enumerate() {
            let base = versions.original(&versions.theirs, index);
            let near = before.checked_sub(1).map(|last| &ours.items[last]);
            let near = near.map_or(ours.inside.start, |last| last.value.range.end);
            let own = ours.find(theirs, index);
            let contested = self.contested_removal(versions, own, Some(index));
            let excerpt = match own {
                None => self.absent_from_ours(versions, index, is_list, near),
                Some(own) if they_moved[index] && !we_moved[own] && contested.is_none() => {
                    removed.push(own);
                    Some(self.lift(versions, own, index, near))
                }
                Some(own) => {
                    let (key, value) = (&item.identity.0, &ours.items[own].value);
                    match contested {
                        None => self.value(key, base, value, &item.value),
                        Some(what) => {
                            if self.conflict(value.range.start, Some(key), what) {
                                (self.splicer)
                                    .overwrite(value.range.clone(), &item.value.outdented());
                            }
                        }
                    }
                    if !we_moved[own] {
                        before = past_our_own(own + 1);
                    }
                    None
                }
            };
            arrivals.extend(excerpt.map(|excerpt| Arrival {
                before,
                excerpt,
                value: item.value.value(),
            }));
        }
        if removed.is_empty() && arrivals.is_empty() {
            return;
        }
        removed.sort_unstable();
        arrivals.sort_by_key(|arrival| arrival.before);
        let insertions = arrivals.iter().map(|arrival| Insertion {
            before: arrival.before,
            key: (!is_list).then_some(""),
            value: &arrival.value,
            excerpt: Some(&arrival.excerpt),
        });
        let insertions: Vec<_> = insertions.collect();
        let spans: Vec<_> = ours.items.iter().map(|item| item.span()).collect();
        let range = ours.inside.start - 1..ours.inside.end + 1;
        self.splicer.rearrange(range, &spans, &removed, &insertions);
    }

    /// What to say if one side marked a record or a part `removed`, and the other still wants it.
    fn contested_removal(
        &self,
        versions: &Versions,
        our_index: Option<usize>,
        their_index: Option<usize>,
    ) -> Option<&'static str> {
        let Versions { ours, theirs, .. } = versions;
        if !matches!(self.path.last()?.as_str(), "objects" | "children") {
            None
        } else if our_index.is_some_and(|index| versions.removal_is_contested(ours, index, theirs))
        {
            Some(DELETED_IN_OURS)
        } else {
            (versions.removal_is_contested(theirs, their_index?, ours)).then_some(DELETED_IN_THEIRS)
        }
    }

    /// Whether an item that only ours has is to go.
    fn deleted_by_them(&mut self, versions: &Versions, index: usize, is_list: bool) -> bool {
        let item = &versions.ours.layout.items[index];
        let Some(base) = versions.original(&versions.ours, index) else {
            let contested = self.contested_removal(versions, Some(index), None);
            return contested
                .is_some_and(|what| self.conflict(item.start, Some(&item.identity.0), what));
        };
        if !versions.needs(&versions.ours, index) {
            return true;
        }
        // Save drops a list or a section with its last entry, which is no verdict on new entries.
        let (key, nothing) = (&item.identity.0, item.value.emptied());
        if !is_list && Versions::of(key, Some(base), &item.value, &nothing).is_some() {
            self.value(key, Some(base), &item.value, &nothing);
            return false;
        }
        let goes = self.conflict(item.start, Some(key), DELETED_IN_THEIRS);
        if goes {
            // The first pass left these in case the item stayed.
            let Versions { ours, theirs, .. } = versions;
            let comments = ours.layout.comments_of(index);
            let gone =
                comments.filter(|comment| Versions::counterpart(ours, *comment, theirs).is_none());
            self.splicer
                .remove_comments_of(item.span(), &ours.layout.ranges(gone));
        }
        goes
    }

    /// The text for an item that only theirs has, if it is to come.
    fn absent_from_ours(
        &mut self,
        versions: &Versions,
        index: usize,
        is_list: bool,
        near: usize,
    ) -> Option<Excerpt> {
        let (theirs, base) = (&versions.theirs, versions.original(&versions.theirs, index));
        let item = &theirs.layout.items[index];
        if !versions.needs(theirs, index) {
            return None;
        }
        let (key, nothing) = (&item.identity.0, item.value.emptied());
        let mut text = theirs.layout.text[item.span()].to_owned();
        text = outdent(&text, theirs.layout.text, item.start);
        if base.is_some() && !is_list && Versions::of(key, base, &nothing, &item.value).is_some() {
            let rest = self.aside(key, base, &nothing, &item.value, near);
            if rest == nothing.as_str() {
                return None;
            }
            text = format!(
                "{}{rest}",
                &theirs.layout.text[item.start..item.value.range.start]
            );
        } else if base.is_some() {
            self.conflict(near, Some(key), DELETED_IN_OURS)
                .then_some(())?;
        } else if let Some(what) = self.contested_removal(versions, None, Some(index)) {
            self.conflict(near, Some(key), what).then_some(())?;
        }
        let comments = theirs.layout.comments_of(index);
        let missing =
            |comment: &usize| Versions::counterpart(theirs, *comment, &versions.ours).is_none();
        Some(theirs.layout.excerpt(text, comments.filter(missing)))
    }

    /// Takes up an element that they moved, merged, with the comments that they did not leave behind.
    fn lift(&mut self, versions: &Versions, own: usize, index: usize, near: usize) -> Excerpt {
        let Versions { ours, theirs, .. } = versions;
        let (item, base) = (&ours.layout.items[own], versions.original(ours, own));
        let their_value = &theirs.layout.items[index].value;
        let text = self.aside(&item.identity.0, base, &item.value, their_value, near);
        let travels = |comment: &usize| {
            Versions::counterpart(ours, *comment, theirs)
                .is_none_or(|other| theirs.layout.comments_of(index).contains(&other))
        };
        let comments = ours.layout.comments_of(own).filter(travels);
        let ranges = ours.layout.ranges(comments.clone());
        self.splicer.remove_comments_of(item.span(), &ranges);
        ours.layout.excerpt(text, comments)
    }

    /// Merges a value that will be inserted at `near`, and gives its text.
    fn aside(
        &mut self,
        key: &str,
        base: Option<&Piece>,
        ours: &Piece,
        theirs: &Piece,
        near: usize,
    ) -> String {
        let mut merger = Merger::new(self.splicer.like(ours.text), self.theirs_wins);
        merger.path.clone_from(&self.path);
        merger.value(key, base, ours, theirs);
        self.conflicts
            .extend(merger.conflicts.into_iter().map(|conflict| Conflict {
                offset: near,
                ..conflict
            }));
        let text = merger.splicer.spliced(ours.range.clone());
        outdent(&text, ours.text, ours.range.start)
    }

    /// Notes a conflict over the value in hand, or its `child`, and says whether theirs wins it.
    fn conflict(&mut self, offset: usize, child: Option<&str>, what: &str) -> bool {
        let names = self.path.iter().skip(1).map(String::as_str).chain(child);
        let names: Vec<_> = names.collect();
        let subject = match names[..] {
            [] => "the whole file".into(),
            ["objects", id] => format!("\"{id}\""),
            ["objects", id, ref rest @ ..] => format!("the {} of \"{id}\"", rest.join(" > ")),
            _ => format!("\"{}\"", names.join(".")),
        };
        let message = format!("{subject} {what}");
        self.conflicts.push(Conflict { offset, message });
        self.theirs_wins
    }
}

/// A value on one line, cut short if it is long.
fn brief(piece: &Piece) -> String {
    const LONGEST: usize = 60;
    let mut text = piece
        .as_str()
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    if let Some((cut, _)) = text.char_indices().nth(LONGEST) {
        text.replace_range(cut.., "…");
    }
    text
}

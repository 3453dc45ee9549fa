//! The three versions of one list or object, and what each side did to it.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::filing::{Filing, holders};
use crate::splice::{Layout, Piece, text_member};

pub(super) struct Versions<'a> {
    pub(super) base: Layout<'a>,
    pub(super) ours: Side<'a>,
    pub(super) theirs: Side<'a>,
}

/// One side's version, in relation to the base.
pub(super) struct Side<'a> {
    pub(super) layout: Layout<'a>,
    /// For each of its comments, the base's that it is. `None` for a new one.
    pub(super) origins: Vec<Option<usize>>,
    /// For each of the base's comments, which it is here. `None` if it was removed.
    pub(super) fates: Vec<Option<usize>>,
    /// The ids that became the parent of a record or a part on this side, or whose parts did.
    new_parents: FxHashSet<String>,
}

impl<'a> Versions<'a> {
    pub(super) fn of_files([base, ours, theirs]: [&'a str; 3]) -> Self {
        Self::new([base, ours, theirs].map(Layout::of_file), false)
    }

    /// The versions of the value under `key`, unless it can only be taken whole.
    pub(super) fn of(
        key: &str,
        base: Option<&Piece<'a>>,
        ours: &Piece<'a>,
        theirs: &Piece<'a>,
    ) -> Option<Self> {
        let nothing = ours.emptied();
        let base = base.filter(|base| base.as_str() != "null");
        let pieces = [base.unwrap_or(&nothing), ours, theirs];
        if pieces.iter().any(|piece| piece.is_list() != ours.is_list()) {
            return None;
        }
        // An override that has only a path means the same part as one with that path and an id.
        let mut ids = FxHashMap::default();
        for piece in pieces.into_iter().filter(|_| key == "children") {
            let layout = Layout::of(piece, |_| Some(String::new()))?;
            ids.extend(layout.items.iter().filter_map(|item| {
                text_member(&item.value, "path").zip(text_member(&item.value, "id"))
            }));
        }
        let name = |element: &Piece| match key {
            "components" => text_member(element, "$type"),
            _ => text_member(element, "id").or_else(|| {
                let path = text_member(element, "path")?;
                Some(ids.get(&path).cloned().unwrap_or(path))
            }),
        };
        let [base, ours, theirs] = pieces.map(|piece| Layout::of(piece, name));
        Some(Self::new([base?, ours?, theirs?], key == "objects"))
    }

    fn new([base, ours, theirs]: [Layout<'a>; 3], records: bool) -> Self {
        Self {
            ours: Side::new(ours, &base, records),
            theirs: Side::new(theirs, &base, records),
            base,
        }
    }

    /// The base's version of an item of `side`.
    pub(super) fn original(&self, side: &Side, index: usize) -> Option<&Piece<'a>> {
        let index = self.base.find(&side.layout, index)?;
        Some(&self.base.items[index].value)
    }

    /// Whether `side` added an item, or did anything to it that deleting it would undo.
    pub(super) fn needs(&self, side: &Side, index: usize) -> bool {
        let item = &side.layout.items[index];
        let original = self.original(side, index);
        original.is_none_or(|original| !original.agrees(&item.value))
            || side.origins[side.layout.comments_of(index)].contains(&None)
            || side.new_parents.contains(&item.identity.0)
    }

    /// Whether `side` marked an item `removed` that `other` changed or filed a record under.
    pub(super) fn removal_is_contested(&self, side: &Side, index: usize, other: &Side) -> bool {
        let (item, base) = (&side.layout.items[index], self.original(side, index));
        if !item.value.is_removal() || base.is_some_and(Piece::is_removal) {
            return false;
        }
        let twin = other.layout.find(&side.layout, index);
        let changed = |twin: &Piece| base.is_none_or(|base| base.value() != twin.value());
        match twin.map(|twin| &other.layout.items[twin].value) {
            Some(twin) if twin.is_removal() => false,
            // Dropping the base's entry is a conflict already.
            None if base.is_some() => false,
            twin => twin.is_some_and(changed) || other.new_parents.contains(&item.identity.0),
        }
    }

    /// Which of the comments of `other` a comment of `side` is, by way of the base.
    pub(super) fn counterpart(side: &Side, comment: usize, other: &Side) -> Option<usize> {
        other.fates[side.origins[comment]?]
    }

    /// For each item of `side`, whether it was moved: the fewest that explain the new order.
    pub(super) fn moved(&self, side: &Side) -> Vec<bool> {
        let places = (0..side.layout.items.len()).map(|index| self.base.find(&side.layout, index));
        let places: Vec<_> = places.collect();
        // The longest rising run: the last item of the best run of each length, and each one's forerunner.
        let (mut ends, mut forerunners) = (Vec::new(), vec![None; places.len()]);
        for index in (0..places.len()).filter(|index| places[*index].is_some()) {
            let length = ends.partition_point(|end: &usize| places[*end] < places[index]);
            forerunners[index] = ends[..length].last().copied();
            match ends.get_mut(length) {
                Some(end) => *end = index,
                None => ends.push(index),
            }
        }
        let mut moved: Vec<_> = places.iter().map(Option::is_some).collect();
        for index in std::iter::successors(ends.last().copied(), |index| forerunners[*index]) {
            moved[index] = false;
        }
        moved
    }
}

impl<'a> Side<'a> {
    fn new(layout: Layout<'a>, base: &Layout, records: bool) -> Self {
        let mut new_parents = FxHashSet::default();
        if records {
            let (now, then) = (Filing::of(&layout), Filing::of(base));
            for (_, parent) in now.filed_since(&then) {
                let record = holders(parent).find(|name| now.is_record(name));
                // An inherited record may have no entry.
                match record {
                    Some(id) => drop(new_parents.insert(id.to_owned())),
                    None => new_parents.extend(holders(parent).map(String::from)),
                }
            }
        }
        let (old, new) = (&base.comments, &layout.comments);
        let mut origins = vec![None; new.len()];
        let mut fates = vec![None; old.len()];
        let seat = |index: usize| new[index].0.map(|item| base.find(&layout, item));
        pair(
            (&mut fates, |index| {
                (Some(old[index].0), old[index].1.words())
            }),
            (&mut origins, |index| (seat(index), new[index].1.words())),
        );
        // An item that is put between a comment and its neighbour does not make the comment new.
        pair(
            (&mut fates, |index| old[index].1.words()),
            (&mut origins, |index| new[index].1.words()),
        );
        Self {
            new_parents,
            layout,
            origins,
            fates,
        }
    }
}

/// Pairs, in order, those of two sets that are still single and have the same key.
fn pair<Key: Hash + Eq>(
    (left, left_key): (&mut [Option<usize>], impl Fn(usize) -> Key),
    (right, right_key): (&mut [Option<usize>], impl Fn(usize) -> Key),
) {
    let mut single: FxHashMap<Key, VecDeque<usize>> = FxHashMap::default();
    for index in (0..left.len()).filter(|index| left[*index].is_none()) {
        single.entry(left_key(index)).or_default().push_back(index);
    }
    for (index, partner) in right.iter_mut().enumerate() {
        if partner.is_none() {
            let waiting = single.get_mut(&right_key(index));
            *partner = waiting.and_then(VecDeque::pop_front);
            partner.inspect(|&found| left[found] = Some(index));
        }
    }
}

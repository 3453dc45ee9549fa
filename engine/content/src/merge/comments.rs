//! The first pass of a merge: the comments that theirs added and removed, on items that ours has.

use rustc_hash::FxHashSet;

use super::versions::Versions;
use crate::splice::{Seat, Splicer};

pub(super) fn merge(splicer: &mut Splicer, versions: &Versions) {
    remove(splicer, versions);
    add(splicer, versions);
    let (ours, theirs) = (&versions.ours.layout, &versions.theirs.layout);
    for (index, item) in ours.items.iter().enumerate() {
        let Some(other) = theirs.find(ours, index) else {
            continue;
        };
        let other = &theirs.items[other].value;
        let base = versions.original(&versions.ours, index);
        if base.is_none_or(|base| base.as_str() != other.as_str())
            && let Some(inner) = Versions::of(&item.identity.0, base, &item.value, other)
        {
            merge(splicer, &inner);
        }
    }
}

fn remove(splicer: &mut Splicer, versions: &Versions) {
    let Versions { ours, theirs, .. } = versions;
    let contested = |item: usize| {
        theirs.layout.find(&ours.layout, item).is_none()
            && versions.original(ours, item).is_some()
            && versions.needs(ours, item)
    };
    for ((seat, comment), origin) in ours.layout.comments.iter().zip(&ours.origins) {
        if origin.is_some_and(|origin| theirs.fates[origin].is_none())
            && !seat.item().is_some_and(contested)
        {
            splicer.remove_comment(comment.range.clone());
        }
    }
}

fn add(splicer: &mut Splicer, versions: &Versions) {
    let Versions { ours, theirs, .. } = versions;
    let (items, comments) = (&ours.layout.items, &ours.layout.comments);
    let our_own = comments.iter().zip(&ours.origins);
    let our_own: FxHashSet<_> = our_own
        .filter(|(_, origin)| origin.is_none())
        .map(|((seat, comment), _)| (*seat, comment.words()))
        .collect();
    for (index, (their_seat, comment)) in theirs.layout.comments.iter().enumerate() {
        let seat = their_seat.map(|item| ours.layout.find(&theirs.layout, item));
        let Some(seat) = seat.filter(|_| theirs.origins[index].is_none()) else {
            continue;
        };
        if our_own.contains(&(seat, comment.words())) {
            continue;
        }
        // A new line in the middle of a paragraph stays in the middle.
        let next = (index + 1..theirs.origins.len())
            .take_while(|later| theirs.layout.comments[*later].0 == *their_seat)
            .filter_map(|later| Versions::counterpart(theirs, later, ours))
            .find(|later| comments[*later].0 == seat);
        let next = next.map(|next| comments[next].1.range.start);
        let (comment, inside) = (comment.outdented(), &ours.layout.inside);
        match seat {
            Seat::Opening => splicer.comment_after(inside.start, &comment),
            Seat::Beside(item) => splicer.comment_after(items[item].value.range.end, &comment),
            Seat::AfterKey(item) => splicer.comment_before(items[item].value.range.start, &comment),
            Seat::Above(item) => {
                splicer.comment_before(next.unwrap_or(items[item].start), &comment)
            }
            Seat::Closing => splicer.comment_before(next.unwrap_or(inside.end), &comment),
        }
    }
}

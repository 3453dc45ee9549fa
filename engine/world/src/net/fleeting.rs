//! The messages of which only the newest matters, and a queue that keeps them from piling up.

use std::collections::VecDeque;

use dh_content::ObjectId;
use rustc_hash::FxHashSet;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::together::{RoomRequest, RoomUpdate};
use crate::{PeerId, Request, Ticket, Update};

/// A queue shorter than this is left as it is, so that a reader who keeps up misses nothing.
pub(super) const THINNED_FROM: usize = 256;

/// Something that a fleeting message tells of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Subject<'a>(&'a str, Option<PeerId>, Option<&'a ObjectId>);

/// What a [`Channel`](super::Channel) carries.
pub trait Message: Clone + Serialize + DeserializeOwned {
    /// Names its subjects, if it is fleeting. It may then overtake a pallet and come twice, and is
    /// skipped by a slow reader once newer messages have told of them all.
    fn subjects<'a>(&'a self, name: impl FnMut(Subject<'a>));
}

impl Message for (Ticket, Request) {
    fn subjects<'a>(&'a self, mut name: impl FnMut(Subject<'a>)) {
        let subject = match &self.1 {
            Request::Input(_) => "input",
            Request::Play(crate::PlayRequest::Inputs { .. }) => "inputs",
            Request::Follow { .. } => "follow",
            Request::Room(RoomRequest::Drag { .. }) => "drag",
            Request::Room(RoomRequest::Look(_)) => "camera",
            _ => return,
        };
        name(Subject(subject, None, None));
    }
}

impl Message for Update {
    fn subjects<'a>(&'a self, mut name: impl FnMut(Subject<'a>)) {
        match self {
            Self::Pawn { .. } => name(Subject("pawn", None, None)),
            Self::Play(crate::PlayUpdate::Acknowledged { .. }) => {
                name(Subject("acknowledged", None, None));
            }
            Self::Water(_) => name(Subject("water", None, None)),
            Self::Body { peer, .. } => name(Subject("body", Some(*peer), None)),
            Self::Played(news) => {
                (news.entries().iter()).for_each(|(id, _)| name(Subject("played", None, Some(id))));
            }
            Self::Room(RoomUpdate::Moved(_)) => name(Subject("drags", None, None)),
            Self::Room(RoomUpdate::Looked(views)) => {
                (views.iter()).for_each(|(peer, _)| name(Subject("camera", Some(*peer), None)));
            }
            _ => {}
        }
    }
}

/// Drops each fleeting message that newer ones replace, and counts what is left of the first `front`.
pub(super) fn thin<Item: Message>(items: &mut VecDeque<Item>, front: usize) -> usize {
    let (mut seen, mut kept) = (FxHashSet::default(), Vec::with_capacity(items.len()));
    for item in items.iter().rev() {
        let (mut is_fleeting, mut is_news) = (false, false);
        item.subjects(|subject| (is_fleeting, is_news) = (true, seen.insert(subject) || is_news));
        kept.push(is_news || !is_fleeting);
    }
    let left = kept.iter().rev().take(front).filter(|kept| **kept).count();
    items.retain(|_| kept.pop() == Some(true));
    left
}

fn is_fleeting(item: &impl Message) -> bool {
    let mut has_subject = false;
    item.subjects(|_| has_subject = true);
    has_subject
}

pub(super) struct Queue<Item> {
    items: VecDeque<Item>,
    /// How many at the front have been looked at for overtaking.
    overtaken: usize,
    /// How long it was after it was last thinned.
    thinned: usize,
}

impl<Item> Default for Queue<Item> {
    fn default() -> Self {
        Self {
            items: VecDeque::new(),
            overtaken: 0,
            thinned: 0,
        }
    }
}

impl<Item: Message> Queue<Item> {
    pub(super) fn len(&self) -> usize {
        self.items.len()
    }

    pub(super) fn push(&mut self, item: Item) {
        self.items.push_back(item);
        self.thinned = self.thinned.min(self.items.len());
        if self.items.len() >= THINNED_FROM.max(self.thinned * 2) {
            self.overtaken = thin(&mut self.items, self.overtaken);
            self.thinned = self.items.len();
        }
    }

    pub(super) fn pop(&mut self) -> Option<Item> {
        self.overtaken = self.overtaken.saturating_sub(1);
        self.items.pop_front()
    }

    /// The next fleeting message that has not gone ahead yet. It keeps its place too, since what it
    /// overtakes may undo it.
    pub(super) fn overtake(&mut self) -> Option<&Item> {
        let mut rest = self.items.range(self.overtaken..);
        let found = rest.position(is_fleeting);
        let found = found.map(|index| self.overtaken + index);
        self.overtaken = found.map_or(self.items.len(), |index| index + 1);
        self.items.get(found?)
    }

    pub(super) fn retain(&mut self, keep: impl FnMut(&Item) -> bool) {
        self.items.retain(keep);
        self.overtaken = 0;
    }
}

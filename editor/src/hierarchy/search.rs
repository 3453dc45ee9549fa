//! The search box's query, and the scan that answers it a slice at a time.

use std::time::{Duration, Instant};

use dh_world::{Handle, Object, Scene};
use halcyon::TreeController;

use super::entry::Entry;
use super::listing::Listing;
use crate::any_case::contains;
use crate::inspector::components::cards_of;

/// How long one frame may scan for.
const SLICE: Duration = Duration::from_millis(2);
/// How many objects are scanned between two looks at the clock.
const STRIDE: usize = 512;

#[derive(Default)]
pub(super) struct Search {
    pub(super) text: String,
    /// The matches so far, all directly under the root.
    pub(super) listing: Listing,
    pub(super) tree: TreeController<Entry>,
    query: Query,
    /// How many handles have been scanned.
    scanned: usize,
}

/// Words, all of which an object must match.
#[derive(Default, PartialEq)]
struct Query {
    names: Vec<String>,
    types: Vec<String>,
}

impl Search {
    pub(super) fn is_active(&self) -> bool {
        self.query != Query::default()
    }

    pub(super) fn is_scanning(&self, scene: &Scene) -> bool {
        self.is_active() && self.scanned < scene.capacity()
    }

    pub(super) fn count(&self) -> usize {
        self.listing.forest.child_count(Entry::Root)
    }

    pub(super) fn matches(&self) -> impl Iterator<Item = Handle> {
        (0..self.count())
            .filter_map(|index| self.listing.forest.child(Entry::Root, index)?.handle())
    }

    pub(super) fn holds(&self, handle: Handle) -> bool {
        self.listing.forest.parent(Entry::Object(handle)).is_some()
    }

    /// Starts again if `text` now asks for something else.
    pub(super) fn read_text(&mut self, scene: &Scene) {
        let query = Query::parse(&self.text);
        if query != self.query {
            (self.query, self.tree) = (query, TreeController::default());
            self.restart(scene);
        }
    }

    /// Follows the scene's changes, and scans on for one slice.
    pub(super) fn advance(&mut self, scene: &Scene) {
        if !self.is_active() {
            return;
        }
        let scanned = self.scanned;
        let wanted = |handle: Handle| {
            (self.query.listing(handle, scene)).filter(|_| handle.index() < scanned)
        };
        if !self.listing.follow(scene, wanted) {
            self.restart(scene);
        }
        let start = Instant::now();
        while self.is_scanning(scene) && start.elapsed() < SLICE {
            self.scan(scene, STRIDE);
        }
    }

    /// Scans all that is left, for an act that needs every match.
    pub(super) fn finish(&mut self, scene: &Scene) {
        self.scan(scene, scene.capacity());
    }

    fn scan(&mut self, scene: &Scene, count: usize) {
        let handles = (self.scanned..)
            .take(count)
            .map_while(|index| scene.handle_at(index));
        let wanted = |handle| self.query.listing(handle, scene);
        self.listing.relist(scene, handles, false, wanted);
        self.scanned = (self.scanned + count).min(scene.capacity());
        if let Some(next) = scene.handle_at(self.scanned) {
            self.listing.forest.reserve(Entry::Object(next));
        }
    }

    fn restart(&mut self, scene: &Scene) {
        self.listing.restart(scene);
        self.scanned = 0;
    }
}

impl Query {
    fn parse(text: &str) -> Self {
        let mut query = Self::default();
        for word in text.split_whitespace() {
            match word.strip_prefix("t:").or(word.strip_prefix("T:")) {
                Some("") => {}
                Some(kind) => query.types.push(kind.to_owned()),
                None => query.names.push(word.to_owned()),
            }
        }
        query
    }

    fn listing(&self, handle: Handle, scene: &Scene) -> Option<Entry> {
        let object = scene.get(handle)?;
        let is_named =
            |word: &String| contains(object.name(), word) || object.id().as_str() == word;
        let is_match = self.names.iter().all(is_named)
            && self.types.iter().all(|word| has_type(object, scene, word));
        is_match.then_some(Entry::Root)
    }
}

fn has_type(object: &Object, scene: &Scene, word: &str) -> bool {
    object.kind().as_str().eq_ignore_ascii_case(word)
        || cards_of(object, scene)
            .any(|card| contains(card.kind, word) || contains(card.title, word))
}

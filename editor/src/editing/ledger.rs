//! The Restore ledger: what is switched off or deleted, and the way back for each.

use dh_engine::Game;
use dh_world::{Cursor, Delta, Edit, Handle, Object, Scene};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Editing;
use super::cascade::{Cascades, is_off};

/// Something that the world is not showing.
pub(crate) struct LedgerRow {
    pub handle: Handle,
    /// Whether it is deleted, and not just switched off.
    pub deleted: bool,
    /// What went with it, and comes back with it.
    pub folded: Vec<Handle>,
}

/// It follows the scene's journal, so a frame in which nothing came or went costs nothing.
#[derive(Default)]
pub(super) struct Ledger {
    cursor: Cursor,
    /// Every object that is off or is not in the map.
    absent: FxHashSet<Handle>,
    rows: Vec<LedgerRow>,
    /// The structure, the pending count and the cascades that the rows were made from.
    made_from: Option<(u64, usize, u64)>,
}

impl Editing {
    /// The ledger's rows, in authored order. [`Scene::name`] and [`Scene::last_parent`] know them.
    pub(crate) fn ledger(&mut self, scene: &Scene) -> &[LedgerRow] {
        self.ledger.follow(scene, &self.cascades);
        &self.ledger.rows
    }

    /// The rows as [`Self::ledger`] last gave them.
    pub(crate) fn last_ledger(&self) -> &[LedgerRow] {
        &self.ledger.rows
    }

    /// Brings back one row of the ledger with what is folded under it, or with `None` all of them.
    pub(crate) fn restore(&mut self, game: &mut Game, only: Option<Handle>) {
        let edits = self.restoring(game.scene(), only);
        game.edit(edits);
    }

    /// The edits that do so.
    pub(crate) fn restoring(&mut self, scene: &Scene, only: Option<Handle>) -> Vec<Edit> {
        let rows = self.ledger(scene).iter();
        let rows = rows.filter(|row| only.is_none_or(|only| row.handle == only));
        let members = rows.flat_map(|row| row.folded.iter().chain([&row.handle]));
        let mut members: Vec<Handle> = members.copied().collect();
        // Each goes right after the record that now stands before it, so the last goes in first.
        members.sort_by_cached_key(|&it| std::cmp::Reverse(scene.order_key(it)));
        let way_back = |handle: Handle| match scene.get(handle) {
            Some(object) => Some(object.switching(true)),
            None => scene.restoring(handle),
        };
        members.into_iter().filter_map(way_back).collect()
    }
}

impl Ledger {
    fn follow(&mut self, scene: &Scene, cascades: &Cascades) {
        let is_absent = |handle: Handle| scene.get(handle).is_none() || is_off(scene, handle);
        match scene.changes(&mut self.cursor) {
            Delta::Everything => {
                self.absent = scene.handles().filter(|&it| is_absent(it)).collect();
                self.made_from = None;
            }
            Delta::Some(changed) => {
                for &handle in changed {
                    let is_news = match is_absent(handle) {
                        true => self.absent.insert(handle),
                        false => self.absent.remove(&handle),
                    };
                    self.made_from.take_if(|_| is_news);
                }
            }
        }
        let now = (
            scene.structure_version(),
            scene.pending_count(),
            cascades.acts,
        );
        if self.made_from.replace(now) != Some(now) {
            self.list(scene, cascades);
        }
    }

    fn list(&mut self, scene: &Scene, cascades: &Cascades) {
        let is_deleted = |handle: Handle| scene.get(handle).is_none();
        let mut listed: Vec<Handle> = self.absent.iter().copied().collect();
        listed.retain(|&it| !is_deleted(it) || scene.is_restorable(it));
        listed.sort_by_cached_key(|&it| scene.order_key(it));
        let members: FxHashSet<Handle> = listed.iter().copied().collect();
        let taker = |handle: Handle| {
            let deleted = is_deleted(handle);
            let took = |top: &Handle| {
                members.contains(top)
                    && is_deleted(*top) == deleted
                    && cascades.took(*top, handle, deleted)
            };
            // An instance's switch throws none of its parts' own.
            let instance = scene.get(handle).and_then(Object::instance);
            match deleted {
                true => scene.last_parent(handle).filter(took),
                false => scene
                    .ancestors(handle)
                    .take_while(|&it| Some(it) != instance)
                    .find(took),
            }
        };
        let mut heads: FxHashMap<Handle, Handle> = FxHashMap::default();
        let mut folded: FxHashMap<Handle, Vec<Handle>> = FxHashMap::default();
        let mut line = Vec::new();
        for &handle in &listed {
            let mut at = Some(handle);
            let mut head = handle;
            while let Some(each) = at {
                if let Some(&known) = heads.get(&each) {
                    head = known;
                    break;
                }
                // Until the walk ends it is its own head, which also ends a walk round a loop.
                heads.insert(each, each);
                line.push(each);
                (head, at) = (each, taker(each));
            }
            heads.extend(line.drain(..).map(|each| (each, head)));
            if head != handle {
                folded.entry(head).or_default().push(handle);
            }
        }
        listed.retain(|handle| heads[handle] == *handle);
        let row = |handle| LedgerRow {
            handle,
            deleted: is_deleted(handle),
            folded: folded.remove(&handle).unwrap_or_default(),
        };
        self.rows = listed.into_iter().map(row).collect();
    }
}
